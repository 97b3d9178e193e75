"""What can be said of any game's length, once it is solved."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.chain.length import LengthAnalysis
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Story
from dicewalk.report.palette import BLUE, INK, ORANGE, SKY

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_SEATS = 20


def story(result: LengthAnalysis) -> Story:
    return Story(
        subject="A solitaire game",
        facts=list(_facts(result)),
        pictures=list(_pictures(result)),
        notes=result.notes,
        inputs=[("Players", str(result.players))],
    )


def _facts(result: LengthAnalysis) -> Iterator[tuple[str, str]]:
    length = result.if_finished or result
    if result.if_finished:
        yield "Mean of games that end", f"{fmt.number(length.mean)} turns"
    if length.quantiles and length.median and length.mode:
        yield "Median", fmt.count(length.median, "turn")
        yield "Likeliest length", fmt.count(length.mode, "turn")
        yield "99% are over by", f"turn {fmt.number(length.quantiles[0.99], ',')}"
    if length.std is not None:
        yield "Standard deviation", f"{fmt.number(length.std)} turns"
    if result.shortest is not None:
        yield "Shortest game", fmt.count(result.shortest, "turn")
    if result.game and result.game.rounds.mean:
        yield f"With {result.players} players", f"{fmt.number(result.game.rounds.mean)} rounds"


def _pictures(result: LengthAnalysis) -> Iterator[Chart]:
    if result.pmf is not None and result.pmf.any():
        caption = "The exact chance of each length for one player. The rarest lengths are left off."
        yield Chart("lengths", "How long the game lasts", caption, partial(_lengths, result))
        caption = "The exact chance that the game has ended by each turn."
        yield Chart("finished", "The chance that it is over", caption, partial(_finished, result))
    if result.seat_wins:
        title = "Who wins" if result.players <= _MOST_SEATS else f"The first {_MOST_SEATS} seats"
        caption = "The exact chance for each seat, in the order of play."
        yield Chart("seats", title, caption, partial(_seats, result))


def _span(result: LengthAnalysis) -> tuple[int, int]:
    """The lengths between which nearly all finished games lie."""
    assert result.pmf is not None
    over = np.cumsum(result.pmf)
    first, last = np.searchsorted(over, over[-1] * np.array([1e-5, 0.998])).tolist()
    return first, last


def _lengths(result: LengthAnalysis, axes: "Axes") -> None:
    assert result.pmf is not None
    bands = charts.Bands.covering(*_span(result), most=250)
    shares = bands.totals(range(len(result.pmf)), result.pmf)
    axes.stairs(shares, bands.edges, fill=True, facecolor=SKY, edgecolor=BLUE, linewidth=1)
    length, whose = result.if_finished or result, " if it ends" * bool(result.if_finished)
    for name, value, colour, dashes in (
        ("Median", length.median, INK, ":"),
        ("Mean", length.mean, ORANGE, "--"),
    ):
        if value is not None:
            label = f"{name}{whose}: {fmt.number(value, ',.2f' if name == 'Mean' else ',')}"
            axes.axvline(value, color=colour, linestyle=dashes, label=label)
    bands.label(axes, "Chance")
    axes.legend(loc="upper right")


def _finished(result: LengthAnalysis, axes: "Axes") -> None:
    games = [("One player", result.pmf, BLUE, "-")]
    if result.game:
        games.append((f"{result.players} players, in rounds", result.game.pmf, ORANGE, "--"))
    last = _span(result)[1] + 2
    for label, pmf, colour, dashes in games:
        over = np.cumsum(np.asarray(pmf)[:last])
        axes.step(range(len(over)), over, dashes, where="post", color=colour, label=label)
    axes.set(xlabel="Turn", ylabel="Chance of having ended", xlim=(0, None), ylim=(0, 1.02))
    axes.grid()
    charts.whole_numbers(axes.xaxis)
    charts.percentages(axes.yaxis)
    if result.game:
        axes.legend(loc="lower right")


def _seats(result: LengthAnalysis, axes: "Axes") -> None:
    wins = (result.seat_wins or ())[:_MOST_SEATS]
    names = [f"Player {seat}" for seat in range(1, len(wins) + 1)]
    charts.bars(axes, names, charts.exact(wins), [fmt.chance(share) for share in wins])
    axes.set_xlabel("Chance of winning")
    charts.percentages(axes.xaxis)

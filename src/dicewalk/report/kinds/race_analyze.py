"""One board, solved exactly."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.race.analysis import Analysis
from dicewalk.report import charts, words
from dicewalk.report.drawing.heat import Heat
from dicewalk.report.drawing.race_board import race_scene, too_large
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.kinds.race_parts import race_story
from dicewalk.report.palette import BLUE, FAINT, INK, ORANGE, SKY
from dicewalk.report.story import Chart, Drawing, Listing, Picture, Slider, Story

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PARTS = 1_000_000
"""The slider's chances are whole numbers out of this."""
_MOST_SEATS = 20


def story(result: Analysis) -> Story:
    return race_story(
        result.board,
        list(_pictures(result)),
        result.notes,
        [("Players", str(result.players))],
        headline=headline(result),
        facts=list(_facts(result)),
        tables=[] if too_large(result.board) else list(_tables(result)),
        slider=partial(_slider, result),
    )


def headline(result: Analysis) -> str:
    if result.mean is not None:
        return f"One player needs {words.number(result.mean)} turns on average."
    if result.shortest is None:
        return "This game never ends: the goal cannot be reached."
    trapped = words.chance(min(max(1 - result.finish_probability, 1e-15), 1 - 1e-15))
    return f"This game may never end: {trapped} of players are trapped."


def heat_scene(result: Analysis, name: str) -> Scene:
    if name == "visits":
        values = np.where(result.visits > 0, result.visits, np.nan)
        heat = Heat("Rolls made from the square in a game, on average", values, "none", "endless")
        subtitle = "Where a token spends its game"
    else:
        values = result.turns_remaining.copy()
        title = "Turns still needed, on average"
        heat = Heat(title, values, "no turn starts here", "may be trapped")
        subtitle = "How far each square is from the goal"
    values[result.board.goal_square] = np.nan
    return _scene(result, subtitle, heat)


def _scene(result: Analysis, subtitle: str, heat: Heat) -> Scene:
    uses = {jump.from_: jump.uses for jump in result.jumps}

    def details(square: int) -> list[str]:
        taken = (
            [f"Times taken in a game: {words.number(uses[square], ',.3f')}"]
            if square in uses
            else []
        )
        visits, left = result.visits[square], result.turns_remaining[square]
        return [
            *taken,
            *[f"Visits in a game: {words.number(visits, ',.3f')}"] * bool(visits or not taken),
            *[f"Turns left: {words.number(left)}"] * (not np.isnan(left)),
        ]

    return race_scene(result.board, subtitle, heat, details)


def _pictures(result: Analysis) -> Iterator[Picture]:
    caption = "Exact visits to each square. A token never rests where a snake or ladder starts."
    yield Drawing("visits", caption, partial(heat_scene, result, "visits"))
    if result.pmf is not None and result.pmf.any():
        caption = "The exact chance of each length for one player. The rarest lengths are left off."
        yield Chart("lengths", "How long the game lasts", caption, partial(_lengths, result))
        caption = "The exact chance that the game has ended by each turn."
        yield Chart("finished", "The chance that it is over", caption, partial(_finished, result))
    caption = "The exact mean for a turn that begins on each square."
    yield Drawing("remaining", caption, partial(heat_scene, result, "remaining"), extra=True)
    if result.seat_wins:
        title = "Who wins" if result.players <= _MOST_SEATS else f"The first {_MOST_SEATS} seats"
        caption = "The exact chance for each seat, in the order of play."
        yield Chart("seats", title, caption, partial(_seats, result))


def _span(result: Analysis) -> tuple[int, int]:
    """The lengths between which nearly all finished games lie."""
    assert result.pmf is not None
    over = np.cumsum(result.pmf)
    first, last = np.searchsorted(over, over[-1] * np.array([1e-5, 0.998])).tolist()
    return first, last


def _lengths(result: Analysis, axes: "Axes") -> None:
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
            label = f"{name}{whose}: {words.number(value, ',.2f' if name == 'Mean' else ',')}"
            axes.axvline(value, color=colour, linestyle=dashes, label=label)
    bands.label(axes, "Chance")
    axes.legend(loc="upper right")


def _finished(result: Analysis, axes: "Axes") -> None:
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


def _seats(result: Analysis, axes: "Axes") -> None:
    wins = (result.seat_wins or ())[:_MOST_SEATS]
    names = [f"Seat {seat}" for seat in range(1, len(wins) + 1)]
    charts.bars(axes, names, charts.exact(wins), [words.chance(share) for share in wins])
    axes.set_xlabel("Chance of winning")
    charts.percentages(axes.xaxis)


def _slider(result: Analysis) -> Slider:
    turns, chances = result.whereabouts
    parts = np.where(chances > 0, np.clip(np.rint(chances * _PARTS), 1, _PARTS - 1), 0)
    parts[chances > 1 - 1e-14] = _PARTS
    first = np.where(chances[0] > 0, 1.0, np.nan)
    heat = Heat("Chance of being on the square", first, "none", text="{:.0%}".format)
    data = {
        "turns": list(turns),
        "chances": parts.astype(int).tolist(),
        "whole": _PARTS,
        "goal": result.board.goal_square,
        "ramp": heat.ramp,
        "absent": FAINT,
    }
    return Slider(_scene(result, "Where the token may be", heat), data)


def _facts(result: Analysis) -> Iterator[tuple[str, str]]:
    length = result.if_finished or result
    if result.if_finished:
        yield "Mean of games that end", f"{words.number(length.mean)} turns"
    if length.quantiles and length.median and length.mode:
        yield "Median", words.count(length.median, "turn")
        yield "Likeliest length", words.count(length.mode, "turn")
        yield "99% are over by", f"turn {words.number(length.quantiles[0.99], ',')}"
    if length.std is not None:
        yield "Standard deviation", f"{words.number(length.std)} turns"
    if result.shortest is not None:
        yield "Shortest game", words.count(result.shortest, "turn")
    if result.game and result.game.rounds.mean:
        yield f"With {result.players} players", f"{words.number(result.game.rounds.mean)} rounds"


def _tables(result: Analysis) -> Iterator[Listing]:
    jumps = [(f"{j.from_} to {j.to}", words.number(j.uses, ",.4f")) for j in result.jumps]
    yield Listing("Every snake and ladder", ("Jump", "Times taken in a game"), jumps)
    figures = enumerate(zip(result.visits, result.turns_remaining, strict=True))
    squares = [
        (n, words.number(visits, ",.4f"), words.number(left)) for n, (visits, left) in figures
    ]
    yield Listing("Every square", ("Square", "Visits in a game", "Turns left"), squares)

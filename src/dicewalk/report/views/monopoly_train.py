"""A learned player, and its learning curve."""

from collections.abc import Iterator
from functools import partial

from dicewalk.monopoly import Training
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Block, Chart, Document, Facts, TextTable
from dicewalk.report.palette import BLUE, MUTED
from dicewalk.report.views.monopoly_parts import game_document, is_gain, may_be_luck

_MOST_ROWS = 10


def view(result: Training) -> Document:
    seats = [result.start, *result.against]
    inputs = {"players": result.players, "start": result.start.name, "varied": result.varied}
    return game_document(result, _headline(result), _blocks(result), seats, inputs, seated=False)


def _headline(result: Training) -> str:
    field = ", ".join(dict.fromkeys(each.name for each in result.against))
    text = f"The trained player won {fmt.estimated(result.wins)} of fresh games against {field}"
    if reverse := result.reverse_wins:
        text += f". With their places swapped, {result.start.name} won {fmt.estimated(reverse)}."
    else:
        text += f", where an equal player would win {fmt.percent(1 / result.players)}."
    change = "no clear gain" if may_be_luck(result.gain) else "a loss"
    return text if is_gain(result.gain) else f"{text} That is {change} on where it started."


def _blocks(result: Training) -> Iterator[Block]:
    ways = ", both ways round" if result.reverse_wins else ""
    gain = (f"Gain on {fmt.clipped(result.start.name, 28)}{ways}", fmt.points(result.gain))
    unfinished = ("Unfinished among its equals", fmt.estimated(result.unfinished))
    yield Facts([gain, unfinished, ("Fresh games", f"{result.final_games:,}")])
    shown = result.curve[:: -(len(result.curve) // _MOST_ROWS + 1)][::-1]
    rows = [(f"{each.games:,}", fmt.estimated(each.wins)) for each in shown]
    wins = [each.wins.value for each in shown]
    yield TextTable(("Games", "Wins"), rows, "Learning curve", align="r", bars=wins)
    caption = "Against the field, on games that it did not learn from, with 95% intervals."
    yield Chart("curve", "Learning curve", caption, partial(_curve, result))


def _curve(result: Training, axes: "charts.Axes") -> None:
    points = {0: result.start_wins, **{each.games: each.wins for each in result.curve}}
    points[result.num_games] = result.wins
    low, high = zip(*(each.ci95 or (0, 1) for each in points.values()), strict=True)
    axes.fill_between([*points], low, high, color=BLUE, alpha=0.2, linewidth=0)
    axes.plot([*points], [each.value for each in points.values()], "o-", color=BLUE, markersize=4)
    axes.axhline(
        1 / result.players, color=MUTED, ls="--", lw=0.9, zorder=0.8, label="An equal player"
    )
    axes.set(xlabel="Games learned from", ylabel="Share of games won", ylim=(0, None))
    charts.share_curve(axes, legend="lower right")

"""What changes to a board do to the length of its game."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.race._sensitivity.changes import Change
from dicewalk.race._sensitivity.sensitivity import Sensitivity
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.answers.race import change_name, effect, mean_text
from dicewalk.report.document import Chart, Picture, Story
from dicewalk.report.format import Listing
from dicewalk.report.palette import BLUE, ORANGE
from dicewalk.report.views.race_parts import plain_board, race_story
from dicewalk.report.views.sensitivity_map import draw_map

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 14
_MOST_ROWS = 500
_MOST_CSV_ROWS = 20_000


def story(result: Sensitivity) -> Story:
    changes = _listed(result)
    rows = [(change_name(c), mean_text(c.mean), effect(result, c)) for c in changes[:_MOST_ROWS]]
    return race_story(
        result.board,
        list(_pictures(result, changes)),
        result.notes,
        facts=list(_facts(result)),
        tables=[Listing("Changes, each taken alone", ("Change", "Mean", "Turns"), rows)],
        offers_csv=len(result.changes) <= _MOST_CSV_ROWS,
    )


def _listed(result: Sensitivity) -> list[Change]:
    """The changes, strongest first. Out of every possible addition, only the notable ones."""
    found = result.highlights
    changes = list(islice(result.changes, max(len(result.changes) - _scanned(result), 0)))
    changes = list(dict.fromkeys([*changes, *(found.changes() if found else ())]))
    if result.mean is None:
        return sorted(changes, key=lambda change: change.mean or math.inf)
    before = result.mean
    return sorted(changes, key=lambda change: -abs((change.mean or math.inf) - before))


def _scanned(result: Sensitivity) -> int:
    """How many changes, at the end of the list, come from trying every addition."""
    additions = result.highlights.additions if result.highlights else 0
    return additions if len(result.changes) >= additions else 0


def _pictures(result: Sensitivity, changes: list[Change]) -> Iterator[Picture]:
    if result.means is not None:
        caption = (
            "Each cell is the board with one more jump: ladders above the diagonal, and snakes "
            "below. The marked ones are the paradoxes. No new jump can start in a grey column."
        )
        title = "What each new snake or ladder would do"
        yield Chart("map", title, caption, partial(draw_map, result), large=True)
        mapped = set(result.highlights.changes() if result.highlights else ())
        changes = [change for change in changes if change not in mapped] or changes
    if changes:
        title = (
            "Each change, taken alone" if len(changes) <= _MOST_BARS else "The strongest changes"
        )
        caption = (
            "Exact effects on the mean length, with each change made to the board as it stands."
        )
        yield Chart("changes", title, caption, partial(_changes, result, changes[:_MOST_BARS]))
    if any(spinner.mean for spinner in result.spinners):
        caption = "The exact mean with a fair spinner in place of the dice. A gap is a trap."
        yield Chart("spinners", "Other spinners", caption, partial(_spinners, result))
    yield plain_board(result.board)


def _changes(result: Sensitivity, changes: Sequence[Change], axes: "Axes") -> None:
    effects = [(change.mean or math.nan) - (result.mean or 0) for change in changes]
    charts.bars(
        axes,
        [change_name(change) for change in changes],
        charts.exact(effects),
        [effect(result, change) or mean_text(change.mean) for change in changes],
        [ORANGE if each > 0 and result.mean else BLUE for each in effects],
    )
    axes.set_xlabel("Change in the mean, in turns" if result.mean else "Mean length in turns")


def _spinners(result: Sensitivity, axes: "Axes") -> None:
    means = np.array([spinner.mean for spinner in result.spinners], dtype=float)
    axes.plot([spinner.sides for spinner in result.spinners], means, "o-", color=BLUE, markersize=4)
    for best in (each for each in result.spinners if each.sides == result.best_spinner):
        label = f"Quickest: {fmt.count(best.sides, 'side')}, {mean_text(best.mean)} turns"
        axes.plot(best.sides, np.nanmin(means), "D", color=ORANGE, markersize=7, label=label)
    axes.set(xlabel="Sides of the spinner", ylabel="Mean length in turns")
    axes.set_ylim(0, 1.08 * np.nanmax(means))
    axes.grid()
    axes.legend()
    charts.whole_numbers(axes.xaxis)


def _facts(result: Sensitivity) -> Iterator[tuple[str, str]]:
    if found := result.highlights:
        yield "Possible new jumps", f"{found.additions:,}"
        for title, group in (
            ("Best short cut", found.shorter),
            ("Worst setback", found.longer),
            ("Slowest ladder", found.slow_ladders),
            ("Quickest snake", found.quick_snakes),
        ):
            for change in group.top[:1]:
                yield f"{title}: {change.from_} to {change.to}", f"{mean_text(change.mean)} turns"

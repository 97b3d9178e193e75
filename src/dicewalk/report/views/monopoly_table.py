"""The table of one turn."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from dicewalk.monopoly import TurnTable
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Block, Chart, Document, Paragraph, TextTable
from dicewalk.report.palette import HEAT
from dicewalk.report.views.monopoly_parts import movement_document

_ROWS, _COLUMNS, _EXACT_COLUMNS = 5, 6, 3


def view(result: TurnTable) -> Document:
    end = int(result.matrix[0].argmax())
    likeliest = f"{result.states[end]} ({result.matrix[0, end]:.2%})"
    headline = f"A turn from {result.states[0]} most often ends on {likeliest}."
    return movement_document(result, headline, _blocks(result))


def _blocks(result: TurnTable) -> Iterator[Block]:
    caption = (
        "Each row adds up to 1. The diagonal band is the dice, and the upright stripes are cards "
        "and jail. The scale is stretched at its low end, and white is impossible."
    )
    yield Chart("table", "Where one turn leads", caption, partial(_table, result), large=True)
    size = len(result.states)
    yield Paragraph(
        f"The chance that a turn begun on one square ends on another: a {size} x {size} table, "
        "whose rows each sum to exactly 1. This is its corner."
    )
    rows: Sequence[Sequence[object]]
    if result.matrix_exact:
        rows = [row[:_EXACT_COLUMNS] for row in result.matrix_exact[:_ROWS]]
    else:
        rows = [[f"{p:.6f}".removeprefix("0") for p in r] for r in result.matrix[:_ROWS, :_COLUMNS]]
    yield TextTable(
        ["From", *(f"to {state}" for state in range(len(rows[0])))],
        [[f"{state} {result.states[state]}", *row] for state, row in enumerate(rows)],
    )
    if result.jail_states:
        first, *later = result.jail_states
        rest = f", and later ones are {' and '.join(map(str, later))}" if later else ""
        yield Paragraph(f"State {first} is the first turn in jail{rest}.")
    yield Paragraph("--csv or --json gives the whole table.", style="hint")


def _table(result: TurnTable, axes: "charts.Axes") -> None:
    from matplotlib.colors import LinearSegmentedColormap, PowerNorm

    colours = LinearSegmentedColormap.from_list("", [*HEAT, "#081d58"])
    chances = np.ma.masked_equal(result.matrix, 0)
    # A second turn in jail is so likely that it would wash out the rest.
    most = float(np.quantile(chances.compressed(), 0.99))
    image = axes.imshow(chances, colours, PowerNorm(0.5, 0, most), interpolation="nearest")
    bar = axes.figure.colorbar(
        image, cax=axes.inset_axes((1.04, 0.1, 0.035, 0.8)), label="Chance", extend="max"
    )
    charts.percentages(bar.ax.yaxis)
    states = range(0, len(result.states), 1 + len(result.states) // 50)
    names = [f"{fmt.clipped(result.states[state], 22)} {state}" for state in states]
    size = min(0.62 * 72 * min(axes.bbox.size) / axes.figure.dpi / len(states), charts.TYPE_SIZE)
    axes.set_yticks(states, names, size=size)
    axes.set_xticks(states, names, size=size, rotation=90)
    axes.tick_params(length=0)
    axes.set(xlabel="The turn ends on", ylabel="The turn begins on")

"""The table of one turn."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.monopoly.exact.table import TurnTable
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Story
from dicewalk.report.palette import HEAT
from dicewalk.report.views.monopoly_parts import movement_inputs

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def story(result: TurnTable) -> Story:
    caption = (
        "Each row adds up to 1. The diagonal band is the dice, and the upright stripes are cards "
        "and jail. The scale is stretched at its low end, and white is impossible."
    )
    chart = Chart("table", "Where one turn leads", caption, partial(_table, result), large=True)
    return Story(
        subject=result.edition.name,
        pictures=[chart],
        inputs=movement_inputs(result),
    )


def _table(result: TurnTable, axes: "Axes") -> None:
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
    size = 0.85 * axes.figure.bbox.height / axes.figure.dpi
    axes.set_yticks(states, names, size=size)
    axes.set_xticks(states, names, size=size, rotation=90)
    axes.tick_params(length=0)
    axes.set(xlabel="The turn ends on", ylabel="The turn begins on")

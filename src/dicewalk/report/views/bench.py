"""This machine's speed."""

from functools import partial
from typing import TYPE_CHECKING

from dicewalk.race._bench.bench import Bench
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Story
from dicewalk.report.format import Listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def story(result: Bench) -> Story:
    rows = [
        (name, f"{each.games_per_second:,.0f}", fmt.between(each.mean, each.ci95, ".2f"))
        for name, each in zip(_names(result), result.speeds, strict=True)
    ]
    caption = "One short timing of each, with its speed-up over plain Python on one core."
    return Story(
        subject=result.machine,
        pictures=[Chart("speeds", "Speed of each method", caption, partial(_speeds, result))],
        tables=[Listing("Each method", ("Method", "Games a second", "Mean turns"), rows)],
        inputs=[("Board", "Matthews"), ("Exact mean", f"{fmt.number(result.exact_mean)} turns")],
    )


def _names(result: Bench) -> list[str]:
    return [f"{speed.method}, {fmt.count(speed.jobs, 'core')}" for speed in result.speeds]


def _speeds(result: Bench, axes: "Axes") -> None:
    millions = [speed.games_per_second / 1e6 for speed in result.speeds]
    texts = [f"{fmt.short(speed.speedup)}\N{MULTIPLICATION SIGN}" for speed in result.speeds]
    charts.bars(axes, _names(result), charts.exact(millions), texts)
    axes.set_xlabel("Millions of games a second")

"""Rule sets on the same dice."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.core.results import Estimate
from dicewalk.monopoly.lab.compare.result import Comparison
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.answers import lab
from dicewalk.report.document import Chart, Story
from dicewalk.report.palette import BLUE, SERIES, SKY
from dicewalk.report.views.monopoly_parts import game_inputs, survival_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


def story(result: Comparison) -> Story:
    baseline = result.variants[0]
    inputs = game_inputs(result, baseline.rules, baseline.strategies)
    if result.sweep:
        inputs += fmt.settings({result.sweep: [each.value for each in result.variants]})
    else:
        inputs += [("Compared with", fmt.setting(v.rules.to_data())) for v in result.variants[1:]]
    return Story(
        subject=result.edition.name,
        pictures=list(_pictures(result)),
        tables=list(lab.comparison_tables(result)),
        inputs=[*inputs, ("Most rounds", f"{result.rounds:,}")],
    )


def _pictures(result: Comparison) -> Iterator[Chart]:
    numeric = all(type(each.value) is int for each in result.variants)
    draw = partial(_line if numeric else _bars, result)
    if any(np.isfinite(each.finished_length.value) for each in result.variants):
        caption = "The mean of the games that finished, with 95% intervals."
        yield Chart("length", "How long a game lasts", caption, partial(draw, "finished_length"))
    caption = "The share of all games, with 95% intervals."
    title = f"Unfinished after {fmt.count(result.rounds, 'round')}"
    yield Chart("unfinished", title, caption, partial(draw, "unfinished"))
    caption = (
        "Game by game on the same dice, with 95% intervals. An unfinished game counts as the cap."
    )
    title = f"Change from {fmt.clipped(result.variants[0].name, 30)}"
    yield Chart("changes", title, caption, partial(_changes, result))
    curves = len(result.variants) <= len(SERIES)
    if curves:
        yield survival_chart(*result.variants)
    caption = "The first seat's share of wins less the last seat's, with 95% intervals."
    seats = partial(draw, "seat_advantage")
    yield Chart("seats", "The advantage of going first", caption, seats, extra=curves)


def _bars(result: Comparison, key: str, axes: "Axes") -> None:
    estimates = [getattr(each, key) for each in result.variants]
    texts = [_text(key, each.value) for each in estimates]
    charts.bars(axes, [each.name for each in result.variants], estimates, texts, SKY)
    _label(result, key, axes.xaxis)


def _text(key: str, value: float) -> str:
    if key == "seat_advantage":
        return fmt.points(Estimate(value, None))
    return fmt.percent(value) if key == "unfinished" else fmt.number(value, ",.1f")


def _label(result: Comparison, key: str, axis: "Axis") -> None:
    axis.set_label_text(lab.measures(result)[key] + ", in points" * (key == "seat_advantage"))
    if not key.endswith("length"):
        charts.percentages(axis, "%" if key == "unfinished" else "")


def _line(result: Comparison, key: str, axes: "Axes") -> None:
    variants = sorted(result.variants, key=lambda each: each.value)
    across, estimates = [v.value for v in variants], [getattr(v, key) for v in variants]
    lows, highs = np.array([each.ci95 or (np.nan, np.nan) for each in estimates]).T
    axes.plot(across, [each.value for each in estimates], "o-", color=BLUE, ms=4, label="Estimate")
    axes.fill_between(across, lows, highs, color=SKY, linewidth=0, label="95% interval")
    axes.set_xlabel(fmt.spaced(result.sweep or "").capitalize())
    axes.grid()
    axes.legend(loc="best")
    charts.whole_numbers(axes.xaxis)
    _label(result, key, axes.yaxis)


def _changes(result: Comparison, axes: "Axes") -> None:
    changed = [(v.name, v.difference.capped_length) for v in result.variants if v.difference]
    names, changes = zip(*changed, strict=True)
    charts.bars(axes, names, changes, [fmt.number(each.value, "+,.1f") for each in changes], SKY)
    axes.set_xlabel(lab.measures(result)["capped_length"])

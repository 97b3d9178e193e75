"""The marks that several charts share."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dicewalk.chain.model import Floats, Indices
from dicewalk.core.results import Estimate
from dicewalk.report import words
from dicewalk.report.palette import BLUE, INK, MUTED, SKY

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_BAND_WIDTHS = [step * 10**power for power in range(13) for step in (1, 2, 5)]
_FEW_BARS = 14


class Bands(NamedTuple):
    """Equal bands of turns, one for each bar of a histogram."""

    first: int
    width: int
    bars: int

    @classmethod
    def covering(cls, first: int, last: int, most: int) -> "Bands":
        width = next(width for width in _BAND_WIDTHS if (last - first + 1) / width <= most)
        first = (first - 1) // width * width + 1
        return cls(first, width, math.ceil((last - first + 1) / width))

    @property
    def edges(self) -> Floats:
        return self.first - 0.5 + self.width * np.arange(self.bars + 1, dtype=np.float64)

    @property
    def middles(self) -> Floats:
        return self.edges[:-1] + self.width / 2

    def totals(self, turns: Sequence[int], amounts: Sequence[float] | Floats) -> Floats:
        return np.histogram(turns, self.edges, weights=np.array(amounts, dtype=np.float64))[0]

    def label(self, axes: "Axes", quantity: str) -> None:
        per = f" (bars of {self.width:,} turns)" if self.width > 1 else ""
        axes.set(xlabel="Length of the game in turns", ylabel=quantity + per)
        axes.set_ylim(bottom=0)
        axes.grid(axis="y")
        whole_numbers(axes.xaxis)
        percentages(axes.yaxis)


def percentages(axis: "Axis") -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def whole_numbers(axis: "Axis") -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axis.set_major_formatter(lambda value, _: words.number(value, ",.0f"))


def bars(
    axes: "Axes",
    names: Sequence[str],
    estimates: Sequence[Estimate],
    texts: Sequence[str],
    colours: str | Sequence[str] = BLUE,
) -> None:
    """Named bars from the top down, each with its interval, if it has one, and its text."""
    size = min(10.0, 10 * _FEW_BARS / max(len(names), 1))
    values = [each.value if math.isfinite(each.value) else 0 for each in estimates]
    axes.barh(range(len(names)), values, 0.68, color=colours)
    for row, (value, estimate, text) in enumerate(zip(values, estimates, texts, strict=True)):
        low, high = estimate.ci95 or (value, value)
        if estimate.ci95:
            axes.plot([low, high], [row, row], "|-", color=INK, linewidth=1.1, markersize=6)
        place = (max(high, 0), row)
        axes.annotate(text, place, (5, 0), textcoords="offset points", va="center", size=size * 0.9)
    axes.set_yticks(range(len(names)), [words.clipped(name, 30) for name in names], size=size)
    margin = 0.6 + max(4 - len(names), 0) / 2
    axes.set_ylim(len(names) - 1 + margin, -margin)
    axes.margins(x=0.18)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def exact(values: Sequence[float]) -> list[Estimate]:
    """Values that need no interval."""
    return [Estimate(value, None) for value in values]


def survival(axes: "Axes", rounds: Indices, shares: Floats, ci95: Floats) -> None:
    """The share of games still going, with a row of `ci95` for each of `rounds`."""
    shown = slice(int(np.count_nonzero(shares)) + 1)
    rounds, shares, (lows, highs) = rounds[shown], shares[shown], ci95[shown].T
    axes.plot(rounds, shares, color=BLUE, label="Estimate")
    axes.fill_between(rounds, lows, highs, color=SKY, linewidth=0, label="95% interval")
    axes.set(xlabel="Rounds played", ylabel="Share of games", xlim=(0, None), ylim=(0, 1.02))
    axes.grid()
    axes.legend(loc="upper right" if shares[-1] < 0.6 else "lower left")
    whole_numbers(axes.xaxis)
    percentages(axes.yaxis)

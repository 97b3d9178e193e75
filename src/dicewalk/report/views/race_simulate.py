"""Simulated races, beside the exact answer."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.race._simulate.result import Simulation
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Picture, Story
from dicewalk.report.format import Listing
from dicewalk.report.palette import BLUE, ORANGE, SKY
from dicewalk.report.views.race_parts import plain_board, race_story
from dicewalk.stats.intervals import share_estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def story(result: Simulation) -> Story:
    runs = [
        (place, f"{run.games:,}", fmt.between(run.mean, run.ci95, ",.2f"))
        for place, run in enumerate(result.runs, 1)
    ]
    return race_story(
        result.board,
        list(_pictures(result)),
        result.notes,
        [("Most turns", f"{result.max_turns:,}")],
        facts=list(_facts(result)),
        tables=[Listing("Each run", ("Run", "Games", "Mean turns"), runs)],
    )


def _pictures(result: Simulation) -> Iterator[Picture]:
    if result.counts:
        title = "How long the game lasts" + ": exact and simulated" * (result.exact_pmf is not None)
        caption = "The share of all games at each length. The rarest lengths are left off."
        yield Chart("lengths", title, caption, partial(_lengths, result))
    yield plain_board(result.board, extra=bool(result.counts))


def _lengths(result: Simulation, axes: "Axes") -> None:
    turns, games = list(result.counts), list(result.counts.values())
    last = turns[int(np.searchsorted(list(accumulate(games)), 0.998 * sum(games)))]
    bands = charts.Bands.covering(turns[0], last, most=70 if sum(games) > 2_000 else 25)
    if (pmf := result.exact_pmf) is not None:
        exact = bands.totals(range(len(pmf)), pmf)
        axes.bar(bands.middles, exact, 0.88 * bands.width, color=SKY, label="Exact")
    shares = [share_estimate(int(n), result.num_games) for n in bands.totals(turns, games)]
    lows, highs = np.array([share.ci95 for share in shares]).T
    values = np.array([share.value for share in shares])
    axes.errorbar(
        bands.middles,
        values,
        np.abs([values - lows, highs - values]),
        fmt="o",
        markersize=3,
        elinewidth=1,
        color=BLUE if pmf is None else ORANGE,
        label="Simulated, with 95% intervals",
    )
    bands.label(axes, "Share of games")
    axes.legend(loc="upper right")


def _facts(result: Simulation) -> Iterator[tuple[str, str]]:
    if result.exact_mean is not None:
        yield "Exact mean", f"{fmt.number(result.exact_mean, ',.4f')} turns"
    if result.shortest and result.longest:
        yield "Shortest game", fmt.count(result.shortest, "turn")
        yield "Longest game", fmt.count(result.longest, "turn")
    if result.unfinished:
        yield "Unfinished", fmt.between(result.unfinished, result.unfinished_ci95, ".3%")
    if result.chi_squared:
        yield "Fit to exact (chi-squared)", f"p = {result.chi_squared.p_value:.2g}"

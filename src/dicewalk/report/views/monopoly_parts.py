"""What the reports on Monopoly share."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Protocol

import numpy as np

from dicewalk.chain.model import Floats
from dicewalk.core.results import Estimate
from dicewalk.monopoly.exact.options import MovementResult
from dicewalk.monopoly.model.edition import Edition
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Facts
from dicewalk.report.drawing.heat import Heat
from dicewalk.report.drawing.ring import ring_scene
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.palette import LILAC, SERIES, set_colours, shades

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dicewalk.monopoly import (
        Comparison,
        Endless,
        Optimization,
        Ruin,
        RuleSet,
        Simulation,
        Strategy,
        Tournament,
    )
    from dicewalk.monopoly.lab.compare.result import Variant

_MOST_EVEN_ROUNDS = 500


class Played(Protocol):
    """A result of whole games."""

    @property
    def edition(self) -> Edition: ...
    @property
    def rules(self) -> "RuleSet": ...
    @property
    def strategies(self) -> Sequence["Strategy"]: ...


def movement_inputs(result: MovementResult) -> Facts:
    keys = ("dice", "jail_turns", "jail_reroll", "shuffle", "held")
    return fmt.settings({"edition": result.edition.name} | {k: getattr(result, k) for k in keys})


def play_subject(result: "Played | Tournament | Optimization") -> str:
    return f"{result.edition.name}, {result.rules.name} rules"


def play_inputs(result: Played) -> Facts:
    seats = fmt.settings({"seats": [each.name for each in result.strategies]})
    return game_inputs(result, result.rules, result.strategies) + seats


def lab_inputs(result: "Tournament | Optimization", strategies: Sequence["Strategy"]) -> Facts:
    game = [("Players", str(result.players)), ("Most rounds", f"{result.rounds:,}")]
    return game_inputs(result, result.rules, strategies) + game


def game_inputs(
    result: "Played | Comparison | Tournament | Optimization",
    rules: "RuleSet",
    strategies: Sequence["Strategy"],
) -> list[tuple[str, str]]:
    position = getattr(result, "position", None)
    described = dict.fromkeys(fmt.setting(each.to_data()) for each in strategies)
    return fmt.settings(
        {
            "edition": result.edition.name,
            "rules": rules.to_data(),
            "position": position and position.to_data(),
        }
    ) + [("Strategy", text) for text in described]


def seat_names(result: Played) -> list[str]:
    """Each player, with their strategy unless all have the same."""
    mixed = len({each.name for each in result.strategies}) > 1
    seats = enumerate(result.strategies, 1)
    return [f"Player {n}" + f" ({fmt.clipped(each.name, 18)})" * mixed for n, each in seats]


def shares_ring(edition: Edition, what: str, shares: Floats, text: Callable[[int], str]) -> Scene:
    """`text` gives a square's share as it is told when the square is pointed at."""
    heat = Heat(what, shares, text="{:.2%}".format, ramp=shades(LILAC))
    return ring_scene(edition, heat, lambda square: [f"{what}: {text(square)}"])


def set_bars(axes: "Axes", edition: Edition, shares: Mapping[str, Estimate], label: str) -> None:
    """A share for each set in its own colour, the greatest first."""
    colours = set_colours(list(edition.sets))
    ranked = sorted(shares, key=lambda name: -shares[name].value)
    named = {fmt.spaced(name): shares[name] for name in ranked}
    charts.share_bars(axes, named, label, [colours[name] for name in ranked])


def survival_chart(*runs: "Simulation | Endless | Ruin | Variant") -> Chart:
    """Friedman's figure 1, with a curve for each run."""

    def draw(axes: "Axes") -> None:
        last = 0
        for run, colour, dashes in zip(runs, SERIES, cycle(("-", "--", "-.", ":")), strict=False):
            shown = slice(int(np.count_nonzero(run.survival)) + 1)
            rounds, shares = run.survival_rounds[shown], run.survival[shown]
            lows, highs = run.survival_ci95[shown].T
            name = fmt.clipped(getattr(run, "name", "Estimate"), 26)
            band = "95% interval" if len(runs) == 1 else None
            axes.plot(rounds, shares, color=colour, linestyle=dashes, linewidth=1.2, label=name)
            axes.fill_between(rounds, lows, highs, color=colour, alpha=0.3, lw=0, label=band)
            last = max(last, rounds[-1])
        axes.set(xlabel="Rounds played", ylabel="Share of games", xlim=(0, None), ylim=(0, 1.02))
        axes.grid()
        axes.legend(loc="best")
        charts.whole_numbers(axes.xaxis)
        charts.percentages(axes.yaxis)
        if last > _MOST_EVEN_ROUNDS:
            axes.set_xlim(1, last)
            charts.log_x(axes)

    caption = "A curve that levels off above 0 points to games that never end."
    return Chart("survival", "Games still going", caption, draw)


def wealth_plane(axes: "Axes", edition: Edition) -> None:
    """Finish a chart of one player's wealth against the other's."""
    first, second = (f"Wealth of player {seat} ({edition.currency})" for seat in (1, 2))
    axes.set(xlabel=first, ylabel=second)
    charts.from_origin(axes)

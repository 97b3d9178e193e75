"""What the reports on Monopoly share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from dicewalk.chain.model import Floats
from dicewalk.core.results import Estimate
from dicewalk.monopoly.edition import Edition
from dicewalk.monopoly.exact.options import MovementResult
from dicewalk.report import charts, words
from dicewalk.report.drawing.heat import Heat
from dicewalk.report.drawing.ring import ring_scene
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.palette import BLUE, LILAC, SKY, set_colours, shades
from dicewalk.report.story import Chart, Facts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dicewalk.monopoly import Endless, Ruin, RuleSet, Simulation, Strategy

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
    return words.settings({"edition": result.edition.name} | {k: getattr(result, k) for k in keys})


def play_subject(result: Played) -> str:
    return f"{result.edition.name}, {result.rules.name} rules"


def play_inputs(result: Played) -> Facts:
    position = getattr(result, "position", None)
    strategies = {each.name: each for each in result.strategies}
    return words.settings(
        {
            "edition": result.edition.name,
            "rules": result.rules.to_data(),
            "seats": [each.name for each in result.strategies],
            "position": position and position.to_data(),
        }
    ) + [("Strategy", words.setting(each.to_data())) for each in strategies.values()]


def seat_names(result: Played) -> list[str]:
    """Each player, with their strategy unless all have the same."""
    mixed = len({each.name for each in result.strategies}) > 1
    seats = enumerate(result.strategies, 1)
    return [f"Player {n}" + f" ({words.clipped(each.name, 18)})" * mixed for n, each in seats]


def shares_ring(edition: Edition, what: str, shares: Floats, text: Callable[[int], str]) -> Scene:
    """`text` gives a square's share as it is told when the square is pointed at."""
    heat = Heat(what, shares, text="{:.2%}".format, ramp=shades(LILAC))
    return ring_scene(edition, heat, lambda square: [f"{what}: {text(square)}"])


def set_bars(axes: "Axes", edition: Edition, shares: Mapping[str, Estimate], label: str) -> None:
    """A share for each set in its own colour, the greatest first."""
    colours = set_colours(list(edition.sets))
    ranked = sorted(shares, key=lambda name: -shares[name].value)
    named = {words.spaced(name): shares[name] for name in ranked}
    charts.share_bars(axes, named, label, [colours[name] for name in ranked])


def survival_chart(result: "Simulation | Endless | Ruin") -> Chart:
    """Friedman's figure 1."""

    def draw(axes: "Axes") -> None:
        shown = slice(int(np.count_nonzero(result.survival)) + 1)
        rounds, shares = result.survival_rounds[shown], result.survival[shown]
        lows, highs = result.survival_ci95[shown].T
        axes.plot(rounds, shares, color=BLUE, linewidth=1.2, label="Estimate")
        axes.fill_between(rounds, lows, highs, color=SKY, linewidth=0, label="95% interval")
        axes.set(xlabel="Rounds played", ylabel="Share of games", xlim=(0, None), ylim=(0, 1.02))
        axes.grid()
        axes.legend(loc="upper right" if shares[-1] < 0.6 else "lower left")
        charts.whole_numbers(axes.xaxis)
        charts.percentages(axes.yaxis)
        if rounds[-1] > _MOST_EVEN_ROUNDS:
            axes.set_xlim(1, rounds[-1])
            charts.log_x(axes)

    caption = "A curve that levels off above 0 points to games that never end."
    return Chart("survival", "Games still going", caption, draw)


def wealth_plane(axes: "Axes", edition: Edition) -> None:
    """Finish a chart of one player's wealth against the other's."""
    first, second = (f"Wealth of player {seat} ({edition.currency})" for seat in (1, 2))
    axes.set(xlabel=first, ylabel=second)
    charts.from_origin(axes)

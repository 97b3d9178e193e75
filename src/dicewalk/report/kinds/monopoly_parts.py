"""What the reports on Monopoly share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from dicewalk.chain.model import Floats
from dicewalk.core.results import Estimate
from dicewalk.monopoly.edition import Edition
from dicewalk.monopoly.exact.options import MovementResult
from dicewalk.report import charts, words
from dicewalk.report.drawing.heat import Heat
from dicewalk.report.drawing.ring import ring_scene
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.palette import LILAC, set_colours, shades
from dicewalk.report.story import Facts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dicewalk.monopoly import Position, RuleSet, Strategy


class Played(Protocol):
    """A result of whole games."""

    @property
    def edition(self) -> Edition: ...
    @property
    def rules(self) -> "RuleSet": ...
    @property
    def strategies(self) -> Sequence["Strategy"]: ...
    @property
    def position(self) -> "Position | None": ...


def movement_inputs(result: MovementResult) -> Facts:
    keys = ("dice", "jail_turns", "jail_reroll", "shuffle", "held")
    return words.settings({"edition": result.edition.name} | {k: getattr(result, k) for k in keys})


def play_inputs(result: Played) -> Facts:
    strategies = {each.name: each for each in result.strategies}
    return words.settings(
        {
            "edition": result.edition.name,
            "rules": result.rules.to_data(),
            "seats": [each.name for each in result.strategies],
            "position": result.position and result.position.to_data(),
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
    charts.bars(
        axes,
        [words.spaced(name) for name in ranked],
        [shares[name] for name in ranked],
        [f"{shares[name].value:.1%}" for name in ranked],
        [colours[name] for name in ranked],
    )
    axes.set_xlabel(label)
    charts.percentages(axes.xaxis)

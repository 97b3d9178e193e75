"""What the views of Monopoly share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations
from typing import TYPE_CHECKING, Any

from dicewalk.core.results import Estimate, Floats
from dicewalk.monopoly import Edition, RuleSet, Strategy
from dicewalk.monopoly.exact.options import MovementResult
from dicewalk.monopoly.match.wording import joined
from dicewalk.monopoly.model.position import Position, player_names, refusal_to_trade
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Block, Document
from dicewalk.report.drawing.heat import Heat
from dicewalk.report.drawing.ring import edition_name, ring_scene
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.palette import LILAC, set_colours, shades

if TYPE_CHECKING:
    from dicewalk.monopoly import Simulation, Trace


_JAIL = {
    0: "paying to leave jail at once",
    1: "one try for doubles in jail",
    2: "two tries for doubles in jail",
    3: "three tries for doubles in jail",
}

_HELD = {
    "chance": "the Chance jail card held",
    "community-chest": "the Community Chest jail card held",
    "both": "both jail cards held",
}


def movement_document(
    result: MovementResult, headline: str, blocks: Iterable[Block], **inputs: object
) -> Document:
    """A document about how one token moves."""
    name = result.edition.name
    rules = [
        result.rules and f"rules {result.rules.name}",
        f"dice {result.dice}",
        result.edition.jail is not None and _JAIL[result.tries_in_jail],
        result.jail_reroll and "another roll after the doubles that free a player",
        result.shuffle == "turn" and "cards kept out until the turn ends",
        _HELD.get(result.held),
        result.rules and result.rules.speed_die and _speed_die(result),
    ]
    opening = f"{name}: {', '.join(rule for rule in rules if rule)}."
    keys = ("dice", "jail_turns", "jail_reroll", "shuffle", "held")
    given = {"edition": name, "rules": result.rules and _described(result.rules)}
    more = {key: getattr(result, key) for key in keys} | inputs
    return Document(
        edition_name(result.edition), opening, headline, list(blocks), fmt.settings(given | more)
    )


def _speed_die(result: MovementResult) -> str:
    names = [result.edition.squares[stop].name for stop in result.stops or ()]
    stops = "every deed" if result.stops is None else " or ".join(names) or "no deed"
    return f"moving by the total with the bus or three alike, Mr. Monopoly stopping at {stops}"


def game_document(
    result: Any,
    headline: str,
    blocks: Iterable[Block],
    strategies: Sequence[Strategy],
    inputs: Mapping[str, object],
    *,
    rules: Sequence[RuleSet] = (),
    seated: bool = True,
) -> Document:
    """A document about whole games, under the result's own rules unless these are several.

    If `seated`, there is one of `strategies` for each seat.
    """
    rules = rules or [result.rules]
    name, position = result.edition.name, getattr(result, "position", None)
    seats = [each.name for each in strategies] if seated else []
    given = {"players": len(seats), "seats": seats, **inputs}
    shared = [
        given["players"] and f"{given['players']} players",
        len(rules) == 1 and f"rules {rules[0].name}",
        seats and f"strategy {' / '.join(dict.fromkeys(seats))}",
        position and "from the given position",
        position and _refusals(position),
    ]
    described = [
        ("Edition", name),
        *(("Rules", _described(each)) for each in rules),
        *dict.fromkeys(("Strategy", _described(each)) for each in strategies),
        *fmt.settings({"position": position and _written(position)} | given),
    ]
    opening = f"{name}: {', '.join(str(part) for part in shared if part)}."
    return Document(edition_name(result.edition), opening, headline, list(blocks), described)


def _written(position: Position) -> object:
    return position.model_dump(mode="json", exclude={"edition", "rules"}, exclude_defaults=True)


def _refusals(position: Position) -> str:
    playing = {seat: each for seat, each in enumerate(position.player) if not each.bankrupt}
    aloof = [position.names[seat] for seat, each in playing.items() if not each.trades]
    pairs = permutations((seat for seat, each in playing.items() if each.trades), 2)
    causes = [f"{joined(aloof)} {'do' if aloof[1:] else 'does'} not trade"] if aloof else []
    causes += filter(None, dict.fromkeys(refusal_to_trade(position, *pair) for pair in pairs))
    return f"where {joined(causes)}" if causes else ""


def _described(preset: RuleSet | Strategy) -> str:
    data = preset.to_data() | {"name": None, "description": None, "network": None}
    return f"{': '.join(filter(None, (preset.name, preset.description)))}\n{fmt.setting(data)}"


def none_finished(rounds: int) -> str:
    return f"No game finished within {fmt.count(rounds, 'round')}."


def may_be_luck(lead: Estimate) -> bool:
    return lead.ci95 is None or lead.ci95[0] <= 0 <= lead.ci95[1]


def is_gain(difference: Estimate) -> bool:
    return difference.value > 0 and not may_be_luck(difference)


def seat_names(result: "Simulation | Trace") -> list[str]:
    """Each player, with their strategy unless all have the same."""
    mixed = len({each.name for each in result.strategies}) > 1
    seats = zip(player_names(result.position, result.players), result.strategies, strict=True)
    return [f"{name} ({fmt.clipped(each.name, 18)})" if mixed else name for name, each in seats]


def shares_ring(edition: Edition, what: str, shares: Floats, text: Callable[[int], str]) -> Scene:
    """`text` gives a square's share as it is told when the square is pointed at."""
    heat = Heat(what, shares, text="{:.2%}".format, ramp=shades(LILAC))
    return ring_scene(edition, heat, lambda square: [f"{what}: {text(square)}"])


def set_bars(
    axes: "charts.Axes", edition: Edition, shares: Mapping[str, Estimate], label: str
) -> None:
    """A share for each set in its own colour, the greatest first."""
    colours = set_colours(list(edition.sets))
    ranked = sorted(shares, key=lambda name: -shares[name].value)
    named = {fmt.spaced(name): shares[name] for name in ranked}
    charts.share_bars(axes, named, label, [colours[name] for name in ranked])


def wealth_plane(
    axes: "charts.Axes", edition: Edition, names: Sequence[str] = ("player 1", "player 2")
) -> None:
    """Finish a chart of one player's wealth against the other's."""
    first, second = (f"Wealth of {name} ({edition.currency})" for name in names)
    axes.set(xlabel=first, ylabel=second)
    charts.from_origin(axes)

"""A sweep: the same game at every combination of the values of one setting or two."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from dicewalk.core.errors import InputError, blame, excerpt
from dicewalk.core.results import plain
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.entries import keyword
from dicewalk.monopoly.model.rules import RuleSet, note_idle_rules

MAX_VARIANTS = 64

Sweep = Mapping[str, Iterable[Any]]
Swept = str | tuple[str, str]
"""The setting that varies, or both. A variant's value is likewise one or a pair."""

_PLAYERS = "players"


class Point(NamedTuple):
    rules: RuleSet
    players: int | None


def grid(
    sweep: Sweep, rules: RuleSet, players: int | None, strategy: object
) -> tuple[Swept, list[Point]]:
    """The second setting goes through its values for each value of the first."""
    with blame("sweep"):
        axes = _axes(sweep)
        if _PLAYERS in axes and players is not None:
            raise InputError("it sets the number of players, so leave that out.")
        if "strategy" in axes and strategy:
            raise InputError("it sets the strategy of every seat, so leave that out.")
        points = []
        for values in islice(product(*axes.values()), MAX_VARIANTS + 1):
            changes = dict(zip(axes, values, strict=True))
            seats = changes.pop(_PLAYERS, players)
            points.append(Point(rules.replace(**changes), seats))
    first, *second = axes
    return (first, second[0]) if second else first, checked(points)


def checked(points: list[Point]) -> list[Point]:
    if len(points) < 2:
        raise InputError("name two rule sets or more, or sweep a setting over two values or more.")
    if len(points) > MAX_VARIANTS:
        raise InputError(f"the limit is {MAX_VARIANTS} rule sets or values. Compare fewer at once.")
    note_idle_rules(*(each.rules for each in points))
    return points


def _axes(sweep: Sweep) -> dict[str, list[Any]]:
    if not isinstance(sweep, Mapping) or not 1 <= len(sweep) <= 2:
        raise InputError("give one setting or two with their values, as in {'salary': [200, 400]}.")
    axes = {}
    for name, given in sweep.items():
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(f"the values must be a list, not {excerpt(given)}.")
        axes[str(keyword(name))] = plain(islice(given, MAX_VARIANTS + 1))
    if len(axes) < len(sweep):
        raise InputError("it names the same setting twice.")
    return axes


def settings(swept: Swept | None) -> Sequence[str]:
    return [swept] if isinstance(swept, str) else swept or ()


def value_in(game: Setup, swept: Swept | None) -> Any:
    if isinstance(swept, tuple):
        return tuple(value_in(game, key) for key in swept)
    return swept and getattr(game if swept == _PLAYERS else game.rules, swept)


def label(game: Setup, swept: Swept | None) -> str:
    """Such as "salary=200, auctions=true", or with no sweep the name of the rules."""
    pairs = (f"{key}={value_in(game, key)}".lower() for key in settings(swept))
    return ", ".join(pairs) or game.rules.name

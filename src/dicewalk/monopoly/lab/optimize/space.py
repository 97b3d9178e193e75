"""Strategies as points of the unit cube, where the optimiser works."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, get_args

from dicewalk.core.errors import InputError, excerpt, suggest
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import keyword
from dicewalk.monopoly.model.strategy import Strategy

_CLASSIC_CASH = 1500


@dataclass(frozen=True)
class _Range:
    low: float
    high: float
    digits: int | None = 2
    """None for a sum of money, whose range grows with the edition's starting cash."""

    def fitted(self, start: float, cash: int) -> "_Range":
        scale = 1 if self.digits else max(cash, 1) / _CLASSIC_CASH
        return _Range(min(self.low * scale, start), max(self.high * scale, start), self.digits)

    def value(self, place: float) -> Any:
        return round(self.low + place * (self.high - self.low), self.digits)

    def place(self, value: Any) -> float:
        return float((value - self.low) / (self.high - self.low))


@dataclass(frozen=True)
class _Options:
    """Each option has an equal stretch of the axis."""

    options: Sequence[Any]

    def value(self, place: float) -> Any:
        return self.options[min(int(place * len(self.options)), len(self.options) - 1)]

    def place(self, value: Any) -> float:
        return (self.options.index(value) + 0.5) / len(self.options)


_WEIGHT = _Range(0, 3)
_AXES: Mapping[str, _Range | _Options] = {
    "reserve": _Range(0, 600, None),
    "reserve_rent": _Range(0, 1.5),
    "deed_value": _Range(0, 3),
    "set_value": _Range(0, 2),
    "blocking": _Range(0, 2),
    "preferences": _WEIGHT,
    "buy_reserve": _Range(0, 1),
    "bid": _Range(0, 2),
    "build_to": _Options(range(6)),
    "building_bid": _Range(0, 4),
    "jail_turns_early": _Options((1, 2, 3)),
    "jail_turns_late": _Options((1, 2, 3)),
    "danger_rent": _Range(0, 1000, None),
    "trade_margin": _Range(-300, 600, None),
    "trade_cash": _Range(0, 1),
}
_CHOICES = (
    *("mortgage_to_buy", "build_order", "whole_rows", "mortgage_to_build", "mortgage_order"),
    *("sell_first", "lift_first", "take_chance", "trades"),
)
SETTINGS = tuple(name for name in Strategy.model_fields if name in _AXES or name in _CHOICES)
"""A strategy's new setting is not among them: it would change every seeded search."""


def _axis(setting: str, start: Any, board: Edition) -> _Range | _Options:
    if axis := _AXES.get(setting):
        return axis.fitted(start, board.starting_cash) if isinstance(axis, _Range) else axis
    words = get_args(Strategy.model_fields[setting].annotation)
    return _Options((False, True) if isinstance(start, bool) else words)


@dataclass(frozen=True)
class Space:
    """An axis for each setting that may vary, and for the preferences one for each set."""

    start: Strategy
    settings: tuple[str, ...]
    axes: Mapping[tuple[str, str], _Range | _Options]

    @classmethod
    def around(cls, start: Strategy, vary: str | Sequence[str] | None, board: Edition) -> Self:
        if start.network:
            raise InputError(f"{start.name} has no settings to search. Improve it with `train`.")
        wanted = [keyword(name) for name in ([vary] if isinstance(vary, str) else vary or SETTINGS)]
        for name in wanted:
            if name not in SETTINGS:
                hint = suggest(str(name), SETTINGS)
                raise InputError(f"vary: a search can vary no setting {excerpt(name)}. {hint}")
        settings = tuple(name for name in SETTINGS if name in wanted)
        keys = [
            (s, part) for s in settings for part in (board.sets if s == "preferences" else [""])
        ]
        return cls(start, settings, {key: _axis(key[0], _read(start, *key), board) for key in keys})

    @property
    def origin(self) -> list[float]:
        return [axis.place(_read(self.start, *key)) for key, axis in self.axes.items()]

    def strategy(self, point: Sequence[float]) -> Strategy:
        changes: dict[str, Any] = {"preferences": dict(self.start.preferences)}
        for ((setting, part), axis), place in zip(self.axes.items(), point, strict=True):
            (changes[setting] if part else changes)[part or setting] = axis.value(float(place))
        return self.start.replace(**changes)


def _read(strategy: Strategy, setting: str, part: str) -> Any:
    return strategy.preferences.get(part, 1.0) if part else getattr(strategy, setting)

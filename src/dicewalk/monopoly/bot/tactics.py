"""Works out a strategy's tastes for each deed and set of an edition."""

from collections.abc import Sequence

import numpy as np

from dicewalk.core.records import blank
from dicewalk.monopoly.bot.records import Tactics
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import Square
from dicewalk.monopoly.model.limits import HOTEL
from dicewalk.monopoly.model.strategy import Strategy

_TELLING_LEVEL = 3  # Rents leap at three houses, so sets are judged there.


def tactics_of(strategy: Strategy, board: Edition, houses_before_hotel: int = HOTEL - 1) -> Tactics:
    tactics: Tactics = blank(Tactics)[0]
    for key in Strategy.model_fields.keys() & Tactics.__annotations__.keys():
        setattr(tactics, key, getattr(strategy, key))
    # Lifting first would undo each mortgage that is taken out to build.
    tactics.lift_first = strategy.lift_first and not strategy.mortgage_to_build
    pips = float(board.dice_pair.mean)
    values: list[int] = []
    ranks: list[float] = []
    scores = np.zeros(len(tactics.build_ranks))
    for group, (name, squares) in enumerate(board.sets.items()):
        deeds = [board.squares[square] for square in squares]
        weight = strategy.preferences.get(name, 1.0)
        values += [round(weight * strategy.deed_value * deed.price) for deed in deeds]
        ranks += [_keep_score(strategy, deed, pips) for deed in deeds]
        tactics.set_values[group] = round(weight * strategy.set_value * _earnings(deeds, pips))
        for level in range(houses_before_hotel + 1 if name in board.colour_sets else 0):
            goals = [*range(level + 1, houses_before_hotel + 1), HOTEL]
            score = _build_score(strategy, deeds, level, goals)
            scores[group * HOTEL + level] = weight * score
    tactics.build_ranks[:] = np.unique(scores, return_inverse=True)[1].tolist()
    tactics.deed_values[: len(values)] = values
    for rank, deed in enumerate(sorted(range(len(ranks)), key=ranks.__getitem__)):
        tactics.mortgage_ranks[deed] = rank
    return tactics


def _rent(deed: Square, step: int, pips: float) -> float:
    return deed.rent_levels[step] * (pips if deed.kind == "utility" else 1)


def _earnings(deeds: Sequence[Square], pips: float) -> float:
    """A whole set's rents: for streets, with three houses each, less half of what those cost."""
    if deeds[0].kind != "street":
        return sum(_rent(deed, len(deeds) - 1, pips) for deed in deeds)
    rents = sum(deed.rents[_TELLING_LEVEL] for deed in deeds)
    return max(rents - _TELLING_LEVEL * sum(deed.house_cost for deed in deeds) / 2, 0)


def _keep_score(strategy: Strategy, deed: Square, pips: float) -> float:
    """The deed with the lowest score is mortgaged first."""
    if strategy.mortgage_order == "lowest_yield":
        return _rent(deed, 0, pips) / max(deed.mortgage_value, 1)
    return deed.price if strategy.mortgage_order == "cheapest" else -deed.price


def _build_score(
    strategy: Strategy, streets: Sequence[Square], level: int, goals: list[int]
) -> float:
    """The set with the highest score gets the next building."""
    if strategy.build_order != "best_return":
        price = max(street.price for street in streets) + 1
        return price if strategy.build_order == "dearest" else 1 / price
    cost = max(sum(street.house_cost for street in streets), 1)
    return max(
        sum(street.rents[goal] - street.rents[level] for street in streets) / rows / cost
        for rows, goal in enumerate(goals, 1)
    )

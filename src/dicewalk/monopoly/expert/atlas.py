"""Works out where tokens land on an edition, and so what each of its sets can earn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.records import blank
from dicewalk.monopoly.exact.movement import Movement
from dicewalk.monopoly.expert.records import Atlas, GroupFacts
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import Square
from dicewalk.monopoly.model.limits import HOTEL, JAIL_TRIES
from dicewalk.monopoly.model.rules import RuleSet

Floats = NDArray[np.float64]

_DEEDS_IN_A_UNIT = 5
_MODEST_SUM = 0.75
_DIGITS = 7  # Fewer than a matrix product gets right, so that every processor agrees.


def _turns(movement: Movement) -> tuple[Floats, Floats]:
    """Each state's long-run share, and a turn's landings from it, with the salary last."""
    gains = np.zeros((movement.size, movement.edition.size + 1))
    ends, again = np.zeros((2, movement.size, movement.size))
    for state in range(movement.size):
        for outcome in movement.outcomes(state):
            chance = float(outcome.probability)
            gains[state, outcome.square] += chance
            gains[state, -1] += chance * outcome.salary
            (again if outcome.next_roll else ends)[state, outcome.state] += chance
    rolls = np.eye(movement.size) + again + again @ again
    # Half a turn at a time, so that the shares settle on a periodic board too.
    turn = (rolls @ ends + again @ again @ again + np.eye(movement.size)) / 2
    return np.linalg.matrix_power(turn, 1024)[0].round(_DIGITS), (rolls @ gains).round(_DIGITS)


def _describe(facts: GroupFacts, atlas: Atlas, deeds: list[Square], odds: Floats) -> None:
    facts.streets, facts.odds = len(deeds), odds.sum()
    facts.house_cost = max(deed.house_cost for deed in deeds)
    facts.per_street, facts.per_cost = (
        1 / facts.streets,
        1 / (facts.house_cost * atlas.scale + 1e-9),
    )
    facts.mortgage = sum(deed.mortgage_value for deed in deeds) * facts.per_street * atlas.scale
    facts.most_houses = facts.streets * atlas.houses_before_hotel
    if deeds[0].kind != "street":
        return
    steps = [*range(1, atlas.houses_before_hotel + 2), *[HOTEL + 1] * HOTEL][: len(facts.rents)]
    rents = [[deed.rent_levels[step] for deed in deeds] for step in steps]
    facts.rents[:] = (np.average(rents, axis=1, weights=odds + 1e-9) * atlas.scale).tolist()
    level = _MODEST_SUM / max(facts.streets * facts.house_cost * atlas.scale, 1e-9)
    facts.promise = facts.odds * facts.rents[3]
    facts.bargain = facts.odds * np.interp(level, range(len(facts.rents)), facts.rents)


def chart(board: Edition, rules: RuleSet, players: int) -> NDArray[Any]:
    """An array of one `Atlas`."""
    array = blank(Atlas)
    atlas: Atlas = array[0]
    prices = [board.squares[square].price for square in board.deeds]
    atlas.scale = max(len(prices), 1) / max(_DEEDS_IN_A_UNIT * sum(prices), 1)
    atlas.houses_before_hotel = rules.houses_before_hotel
    atlas.survivors = max(players - (rules.bankruptcies_to_end or players), 1)
    movement = Movement(board, rules, JAIL_TRIES, itemise_cards=False)
    atlas.jail_spots[: len(movement.jail_states)] = movement.jail_states
    shares, gains = _turns(movement)
    spots = array["spots"][0, : movement.size]
    usual = (shares[:, None] * gains).sum(axis=0)
    atlas.salary = usual[-1] * atlas.scale
    spots["salary"] = gains[:, -1] * atlas.scale
    first = 0
    for number, squares in enumerate(map(list, board.sets.values())):
        deeds = [board.squares[square] for square in squares]
        _describe(atlas.groups[number], atlas, deeds, usual[squares])
        spots["reach"][:, number] = gains[:, squares].sum(axis=1)
        for place, (deed, odds) in enumerate(zip(deeds, usual[squares], strict=True), first):
            pips = float(board.dice_pair.mean) if deed.kind == "utility" else 1
            atlas.odds[place] = odds
            atlas.yields[place] = odds * pips * deed.rent_levels[0] / max(deed.mortgage_value, 1)
        first += len(squares)
    by_value = sorted(range(len(board.colour_sets)), key=lambda n: -atlas.groups[n].bargain)
    for rank, number in enumerate(by_value):
        atlas.ranked[rank], atlas.groups[number].rank = number, int(np.int64(1) << rank)
    return array

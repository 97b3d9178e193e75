"""Works out where tokens land on an edition, and so what each of its sets can earn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.jit_lanes import LANES
from dicewalk.core.records import blank
from dicewalk.core.results import Floats
from dicewalk.monopoly.exact.movement import Movement
from dicewalk.monopoly.expert.feature_layout import TIERS
from dicewalk.monopoly.expert.records import ODDS_UNIT, BoardStats, GroupStats
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import Square
from dicewalk.monopoly.model.limits import HOTEL, JAIL_TRIES
from dicewalk.monopoly.model.rules import RuleSet

_DEEDS_IN_A_UNIT = 5
_MODEST_SUM = 0.75
_DIGITS = 7  # Fewer than a matrix product gets right, so that every processor agrees.


def _turns(movement: Movement) -> tuple[Floats, ...]:
    """Each state's long-run share, and its landings (salary last) in turns 1, 2 and 3 to 5."""
    gains = np.zeros((movement.size, movement.edition.size + 1))
    ends, again = np.zeros((2, movement.size, movement.size))
    for state in range(movement.size):
        for outcome in movement.outcomes(state):
            chance = float(outcome.probability)
            gains[state, outcome.square] += chance
            gains[state, -1] += chance * outcome.salary
            if outcome.next_roll and outcome.next_roll.advancing:  # To follow Mr. Monopoly.
                [outcome] = movement.outcomes(outcome.next_roll)
                gains[state, outcome.square] += chance
                gains[state, -1] += chance * outcome.salary
            (again if outcome.next_roll else ends)[state, outcome.state] += chance
    rolls = np.eye(movement.size) + again + again @ again
    turn, first = rolls @ ends + again @ again @ again, rolls @ gains
    # Half a turn at a time, so that the shares settle on a periodic board too.
    shares = np.linalg.matrix_power((turn + np.eye(movement.size)) / 2, 1024)[0]
    later = turn @ first
    ahead = turn @ (later / 2 + turn @ (later + turn @ later) / 4)
    return tuple(each.round(_DIGITS) for each in (shares, first, later, ahead))


def _describe(facts: GroupStats, stats: BoardStats, deeds: list[Square], odds: Floats) -> None:
    facts.streets, facts.odds = len(deeds), odds.sum()
    facts.house_cost = max(deed.house_cost for deed in deeds)
    facts.cost, facts.per_street = facts.house_cost * stats.scale, 1 / len(deeds)
    facts.per_cost = 1 / (facts.cost + 1e-9)
    facts.mortgage = sum(deed.mortgage_value for deed in deeds) / len(deeds) * stats.scale
    facts.most_houses = facts.streets * stats.houses_before_hotel
    if deeds[0].kind != "street":
        return
    steps = [*range(1, stats.houses_before_hotel + 2), *[HOTEL + 1] * LANES][:LANES]
    rents = [[deed.rent_levels[step] for deed in deeds] for step in steps]
    facts.rents = np.average(rents, axis=1, weights=odds + 1e-9) * stats.scale
    facts.rises = np.diff(facts.rents, append=facts.rents[-1])
    level = _MODEST_SUM / max(facts.streets * facts.house_cost * stats.scale, 1e-9)
    facts.promise = facts.odds * facts.rents[3]
    facts.bargain = facts.odds * np.interp(level, range(LANES), facts.rents)


def board_stats(board: Edition, rules: RuleSet, players: int) -> NDArray[Any]:
    """An array of one `BoardStats`."""
    array = blank(BoardStats)
    stats: BoardStats = array[0]
    prices = [board.squares[square].price for square in board.deeds]
    stats.scale = max(len(prices), 1) / max(_DEEDS_IN_A_UNIT * sum(prices), 1)
    stats.houses_before_hotel = rules.houses_before_hotel
    stats.survivors = max(players - (rules.bankruptcies_to_end or players), 1)
    movement = Movement(board, rules, JAIL_TRIES, itemise_cards=False)
    stats.jail_spots[: len(movement.jail_states)] = movement.jail_states
    shares, gains, later, ahead = _turns(movement)
    usual = (shares[:, None] * gains).sum(axis=0)
    stats.salary = usual[-1] * stats.scale
    stats.salaries[: movement.size] = gains[:, -1] * stats.scale
    first, yields = 0, np.zeros(len(prices))
    for number, squares in enumerate(map(list, board.sets.values())):
        deeds = [board.squares[square] for square in squares]
        _describe(facts := stats.groups[number], stats, deeds, usual[squares])
        facts.reach[: movement.size] = gains[:, squares].sum(axis=1)
        facts.later[: movement.size] = later[:, squares].sum(axis=1)
        facts.ahead[: movement.size] = ahead[:, squares].sum(axis=1)
        for place, (deed, odds) in enumerate(zip(deeds, usual[squares], strict=True), first):
            pips = float(board.dice_pair.mean) if deed.kind == "utility" else 1
            stats.odds[place] = round(odds * ODDS_UNIT)
            yields[place] = odds * pips * deed.rent_levels[0] / max(deed.mortgage_value, 1)
            stats.networks |= int(np.int64(deed.kind != "street") << place)
        first += len(squares)
    stats.poorer[:first] = (yields < yields[:, None]) @ (1 << np.arange(first))
    by_value = sorted(range(len(board.colour_sets)), key=lambda n: -stats.groups[n].bargain)
    for rank, number in enumerate(by_value):
        stats.ranked[rank], stats.groups[number].rank = number, int(np.int64(1) << rank)
        stats.colour_sets |= stats.groups[number].rank
    by_price = sorted(by_value, key=lambda n: (stats.groups[n].mortgage, n))
    for number, tier in zip(by_price, np.linspace(0, TIERS - 1, len(by_price)), strict=True):
        stats.groups[number].tier = round(tier)
    return array

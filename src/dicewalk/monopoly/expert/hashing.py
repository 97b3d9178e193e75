"""Hashes by which an afterstate, or a part of one, is known again."""

from typing import NamedTuple

from dicewalk.monopoly.engine.jit import but_lowest, lowest, packed, rule, stir
from dicewalk.monopoly.expert.records import Afterstate, Expert


class Keys(NamedTuple):
    """One for each part of the features that is kept, of all that it depends on."""

    setting: int
    claims: int
    buildings: int
    whole: int


@rule
def keys_of(expert: Expert, position: Afterstate) -> Keys:
    order = position.playing + (position.roller << 8) + (position.rounds << 12)
    setting = stir(stir(position.mood, order), packed(position.spots))
    setting = stir(setting, packed(position.jail_tries))
    deeds, money = position.mood, stir(1, position.jackpot)
    for seat in range(expert.tables.rules.seats):
        deeds, money = stir(deeds, position.deeds[seat]), stir(money, position.cash[seat])
    built, sets = stir(2, position.mortgaged & position.in_sets), position.sets
    while sets:
        built = stir(built, int(position.groups[expert.stats.ranked[lowest(sets)]].buildings))
        sets = but_lowest(sets)
    rest = position.manager + 1 + (int(position.staying) << 4) + (expert.network << 5)
    rest = stir(stir(stir(setting, rest), packed(position.jail_cards)), position.mortgaged)
    built = stir(built, deeds)
    return Keys(setting, deeds, built, stir(stir(rest, money), built))

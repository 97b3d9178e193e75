"""Changes an afterstate as a move would change the game."""

from typing import Any, cast

from dicewalk.core.records import layout
from dicewalk.monopoly.engine.codes import Worth
from dicewalk.monopoly.engine.deeds import lifting_cost, status
from dicewalk.monopoly.engine.jit import but_lowest, copy_record, count, lowest, routine, rule
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Deed, Group, Mask
from dicewalk.monopoly.expert.records import Afterstate, Expert, Holding

_GROUPS_AT = cast(Any, layout(Afterstate).fields)["groups"][1]
_HOLDING_BYTES = layout(Holding).itemsize
_NEAR_SALE = 25
"""In rounds. With more left, bankruptcy ends most games first."""


@rule
def buildings_on(game: Game, expert: Expert, group: Group) -> int:
    built, top = status(game, group), expert.stats.houses_before_hotel + 1
    return min(built.low, top) * built.row + min(built.high, top) * (
        group.end - group.first - built.row
    )


@rule
def fork(expert: Expert, source: int, target: int) -> Afterstate:
    positions = expert.workspace.positions
    copy_record(positions, source, target, _GROUPS_AT + expert.tables.rules.groups * _HOLDING_BYTES)
    return positions[target]


@rule
def group_of(expert: Expert, deeds: Mask) -> Group:
    """That of the first of these deeds."""
    return expert.tables.groups[expert.tables.deeds[lowest(deeds)].group]


@rule
def ranked(expert: Expert, ranks: Mask) -> Group:
    """The best of these colour sets."""
    return expert.tables.groups[expert.stats.ranked[lowest(ranks)]]


@routine
def held_by(expert: Expert, position: Afterstate, ranks: Mask, seats: Mask) -> Mask:
    """Those of these colour sets in which each of the seats has a street."""
    found = 0
    while ranks:
        holders = position.groups[ranked(expert, ranks).number].holders
        found |= ranks & -ranks if holders & seats == seats else 0
        ranks = but_lowest(ranks)
    return found


@rule
def bare_income(expert: Expert, position: Afterstate, deed: Deed, seat: int) -> int:
    """What a deed outside the whole sets earns from one opponent's turn, in parts of ODDS_UNIT."""
    tables, group = expert.tables, expert.tables.groups[deed.group]
    step = 0 if group.buildable else count(position.deeds[seat] & group.deeds) - 1
    return expert.stats.odds[deed.number] * tables.rents[deed.rents_at + step] * deed.mean_pips


@rule
def debt_on(expert: Expert, position: Afterstate, group: Group) -> int:
    """About what lifting a set's mortgages would cost."""
    return count(position.mortgaged & group.deeds) * lifting_cost(expert.tables.deeds[group.first])


@rule
def _count(
    expert: Expert, position: Afterstate, deed: Deed, seat: int, clear: int, owed: int
) -> None:
    """Add the deed to the seat's sums, so many times as clear and so many times as mortgaged."""
    loose = int(position.in_sets & deed.bit == 0)
    income = loose * bare_income(expert, position, deed, seat)
    position.bare_income[seat] += clear * income
    position.idle_income[seat] += owed * income
    position.credit[seat] += clear * loose * deed.mortgage
    position.pledge[seat] += clear * (1 - loose) * deed.mortgage
    position.debt[seat] += owed * lifting_cost(deed)


@routine
def tally(expert: Expert, position: Afterstate, deeds: Mask, sign: int) -> None:
    """Take deeds out of their owners' sums before they change, or with a sign of 1 put them in."""
    deeds &= position.owned
    while deeds:
        deed, deeds = expert.tables.deeds[lowest(deeds)], but_lowest(deeds)
        seat, owed = position.owners[deed.number], int(position.mortgaged >> deed.number & 1)
        position.face[seat] += sign * deed.price
        _count(expert, position, deed, seat, sign * (1 - owed), sign * owed)
        network = expert.tables.groups[deed.group].deeds & expert.stats.networks
        position.networks[seat] += sign * count(network & position.unsold)
        position.stations[seat] += sign * count(network)


@routine
def survey(expert: Expert, position: Afterstate, group: Group) -> None:
    """Note who holds the group."""
    holders = majors = 0
    for seat in range(expert.tables.rules.seats):
        share = count(position.deeds[seat] & group.deeds)
        holders |= int(share > 0) << seat
        majors |= int(2 * share >= group.end - group.first) << seat
    position.groups[group.number].holders, position.groups[group.number].majors = holders, majors
    rank = expert.stats.groups[group.number].rank * (group.deeds & ~position.owned == 0)
    others = ~expert.stats.groups[group.number].rank
    position.sets = position.sets & others | rank * (count(holders) == 1)
    position.splits = position.splits & others | rank * (count(holders) == 2)


@routine
def hand_over(expert: Expert, position: Afterstate, deeds: Mask, seat: int) -> None:
    """Give bare deeds to the seat, which pays the interest on any that are mortgaged."""
    while deeds:
        group = group_of(expert, deeds)
        whole = group.deeds * (group.deeds & ~(position.deeds[seat] | deeds) == 0)
        linked = group.deeds & (deeds | whole | position.in_sets | expert.stats.networks)
        tally(expert, position, linked, -1)
        while deeds & group.deeds:
            deed, deeds = expert.tables.deeds[lowest(deeds)], but_lowest(deeds)
            position.deeds[max(position.owners[deed.number], 0)] &= ~deed.bit
            position.unsold &= ~deed.bit
            position.owned |= deed.bit
            position.owners[deed.number] = seat
            position.deeds[seat] |= deed.bit
            position.cash[seat] -= deed.interest if position.mortgaged & deed.bit else 0
        position.in_sets = position.in_sets & ~group.deeds | whole & ~expert.stats.networks
        tally(expert, position, linked, 1)
        survey(expert, position, group)


@rule
def toggle_mortgage(expert: Expert, position: Afterstate, deed: Deed, seat: int) -> None:
    step = -1 if position.mortgaged & deed.bit else 1
    position.mortgaged ^= deed.bit
    position.cash[seat] += deed.mortgage if step > 0 else -lifting_cost(deed)
    _count(expert, position, deed, seat, -step, step)


@rule
def houses_in(expert: Expert, group: Group, buildings: int) -> int:
    """How many of a set's buildings stand on it as houses."""
    hotels = max(buildings - expert.stats.groups[group.number].most_houses, 0)
    return buildings - hotels * (expert.stats.houses_before_hotel + 1)


@rule
def add_building(expert: Expert, position: Afterstate, group: Group, step: int) -> None:
    """Move one building from the bank to the set, or with a step of -1 back. No money moves."""
    before = position.groups[group.number].buildings + 0
    position.houses -= houses_in(expert, group, before + step) - houses_in(expert, group, before)
    position.hotels -= step * (
        max(before, before + step) > expert.stats.groups[group.number].most_houses
    )
    position.groups[group.number].buildings += step


@rule
def has_room(expert: Expert, position: Afterstate, group: Group) -> bool:
    """Whether the set can take another building, and the bank has it."""
    facts, built = expert.stats.groups[group.number], position.groups[group.number].buildings
    if built < facts.most_houses:
        return position.houses > 0
    return position.hotels > 0 and built < facts.most_houses + facts.streets


@rule
def poorest(expert: Expert, deeds: Mask) -> Deed:
    """Of these deeds, the one that earns least for its mortgage."""
    while deeds & expert.stats.poorer[lowest(deeds)]:
        deeds &= expert.stats.poorer[lowest(deeds)]
    return expert.tables.deeds[lowest(deeds)]


@rule
def loose_deeds(position: Afterstate, seat: int) -> Mask:
    """The deeds that could be mortgaged without stopping any building."""
    return position.deeds[seat] & ~position.mortgaged & ~position.in_sets


@rule
def draw_on(expert: Expert, position: Afterstate, seat: int, deeds: Mask) -> bool:
    """Sell from and mortgage these deeds until the seat is out of debt, and say whether it is."""
    while (position.cash[seat] < 0 or position.houses < 0) and deeds & ~position.mortgaged:
        deed = poorest(expert, deeds & ~position.mortgaged)
        if position.groups[deed.group].buildings:
            add_building(expert, position, expert.tables.groups[deed.group], -1)
            position.cash[seat] += deed.house_cost // 2
        else:
            toggle_mortgage(expert, position, deed, seat)
    return position.cash[seat] >= 0


@routine
def borrow(expert: Expert, position: Afterstate, seat: int, spared: Mask) -> bool:
    """Mortgage loose deeds, then whole sets with no buildings, and say whether that is enough."""
    if draw_on(expert, position, seat, loose_deeds(position, seat)):
        return True
    bare, sets = 0, position.deeds[seat] & position.in_sets & ~spared
    while sets:
        group = group_of(expert, sets)
        sets ^= group.deeds
        bare |= 0 if position.groups[group.number].buildings else group.deeds
    return draw_on(expert, position, seat, bare)


@rule
def finance(expert: Expert, position: Afterstate, seat: int) -> bool:
    """Raise what the seat is short of, selling buildings last, and say whether that is possible."""
    if position.cash[seat] >= 0 or borrow(expert, position, seat, 0):
        return True
    return draw_on(expert, position, seat, position.deeds[seat])


@rule
def rapport(expert: Expert, position: Afterstate, seat: int, other: int) -> float:
    """How likely these two seem to come to terms, if there is something in it for both."""
    barred = expert.tables.embargoes[seat] >> other & 1
    return 0.0 if barred else position.willing[seat] * position.willing[other]


@rule
def faces_sale(expert: Expert, rounds: int) -> bool:
    """Whether a round limit is near at which deeds and buildings count only for what they raise."""
    rules = expert.tables.rules
    return (rules.worth == Worth.SALE) & (0 < rules.round_limit - rounds <= _NEAR_SALE)

"""Sketches a game, and changes the sketch as a move would change the game."""

from dicewalk.core.records import layout
from dicewalk.monopoly.engine.codes import BANK, Phase
from dicewalk.monopoly.engine.deeds import lifting_cost, status
from dicewalk.monopoly.engine.jail import jail_cards
from dicewalk.monopoly.engine.jit import copy_record, lowest, routine, rule
from dicewalk.monopoly.engine.ledger import seat_after
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Deed, Group, Mask
from dicewalk.monopoly.expert.records import NOW, Expert, SeatSketch, Sketch
from dicewalk.monopoly.model.limits import MAX_PLAYERS

_SEAT_BYTES = layout(SeatSketch).itemsize


@rule
def buildings_on(game: Game, expert: Expert, group: Group) -> int:
    built, top = status(game, group), expert.atlas.houses_before_hotel + 1
    return min(built.low, top) * built.row + min(built.high, top) * (
        group.end - group.first - built.row
    )


@routine
def observe(game: Game, expert: Expert, manager: int) -> Sketch:
    """The game as it lies open, once this seat has done its dealing. Only this reads the state."""
    state, sketch = game.state, expert.mind.sketches[NOW]
    sketch.playing = 0
    for seat in range(game.rules.seats):
        player, mine = state.players[seat], sketch.seats[seat]
        sketch.playing |= int(not player.bankrupt) << seat
        sketch.stale |= -int(mine.deeds != player.deeds)
        sketch.stale |= int(player.deeds & (sketch.mortgaged ^ state.mortgaged) != 0) << seat
        mine.cash, mine.deeds, mine.jail_cards = player.cash, player.deeds, jail_cards(player)
        mine.spot, mine.jail_tries = player.square, player.jailed * (player.jail_tries + 1)
        if player.jailed:
            mine.spot = expert.atlas.jail_spots[player.jail_tries]
    for number in range(game.rules.deeds):
        sketch.owners[number] = state.owners[number]
    for number in range(game.rules.groups):
        built = buildings_on(game, expert, game.tables.groups[number])
        sketch.rebuilt |= -int(built != sketch.buildings[number])
        sketch.buildings[number] = built
    sketch.unsold = state.unsold
    sketch.mortgaged, sketch.in_sets = state.mortgaged, state.in_sets
    sketch.houses, sketch.hotels, sketch.jackpot = state.houses, state.hotels, state.jackpot
    sketch.rounds, sketch.manager, sketch.staying = state.rounds, manager, False
    sketch.roller = state.seat if state.phase <= Phase.ROLL else seat_after(game, state.seat)
    return sketch


@rule
def fork(expert: Expert, source: int, target: int) -> Sketch:
    sketches, empty_seats = expert.mind.sketches, MAX_PLAYERS - expert.tables.rules.seats
    copy_record(sketches, source, target, empty_seats * _SEAT_BYTES)
    return sketches[target]


@rule
def group_of(expert: Expert, deeds: Mask) -> Group:
    """That of the first of these deeds."""
    return expert.tables.groups[expert.tables.deeds[lowest(deeds)].group]


@routine
def hand_over(expert: Expert, sketch: Sketch, deeds: Mask, seat: int) -> None:
    """Give bare deeds to the seat, which pays the interest on any that are mortgaged."""
    receiver = sketch.seats[seat]
    while deeds:
        deed, group = expert.tables.deeds[lowest(deeds)], group_of(expert, deeds)
        deeds ^= deed.bit
        for holder in range(expert.tables.rules.seats):
            sketch.stale |= int(sketch.seats[holder].deeds & group.deeds != 0) << holder
        if sketch.owners[deed.number] != BANK:
            sketch.seats[sketch.owners[deed.number]].deeds ^= deed.bit
        sketch.owners[deed.number] = seat
        sketch.unsold &= ~deed.bit
        receiver.deeds |= deed.bit
        receiver.cash -= deed.interest * (sketch.mortgaged & deed.bit != 0)
        whole = group.buildable and not group.deeds & ~receiver.deeds
        sketch.in_sets = sketch.in_sets & ~group.deeds | group.deeds * whole
        sketch.stale |= 1 << seat


@rule
def toggle_mortgage(sketch: Sketch, deed: Deed, seat: int) -> None:
    sketch.mortgaged ^= deed.bit
    sketch.stale |= 1 << seat
    sketch.seats[seat].cash += deed.mortgage if sketch.mortgaged & deed.bit else -lifting_cost(deed)


@rule
def houses_in(expert: Expert, group: Group, buildings: int) -> int:
    """How many of a set's buildings stand on it as houses."""
    hotels = max(buildings - expert.atlas.groups[group.number].most_houses, 0)
    return buildings - hotels * (expert.atlas.houses_before_hotel + 1)


@rule
def add_building(expert: Expert, sketch: Sketch, group: Group, step: int) -> None:
    """Move one building from the bank to the set, or with a step of -1 back. No money moves."""
    before = sketch.buildings[group.number] + 0
    sketch.houses -= houses_in(expert, group, before + step) - houses_in(expert, group, before)
    sketch.hotels -= step * (
        max(before, before + step) > expert.atlas.groups[group.number].most_houses
    )
    sketch.buildings[group.number] += step
    sketch.rebuilt |= 1 << sketch.owners[group.first]


@rule
def has_room(expert: Expert, sketch: Sketch, group: Group) -> bool:
    """Whether the set can take another building, and the bank has it."""
    facts, built = expert.atlas.groups[group.number], sketch.buildings[group.number]
    if built < facts.most_houses:
        return sketch.houses > 0
    return sketch.hotels > 0 and built < facts.most_houses + facts.streets


@rule
def by_yield(expert: Expert, deeds: Mask, sign: int) -> Deed:
    """Of these deeds, the one that earns least for its mortgage, or with a sign of -1 most."""
    best = lowest(deeds)
    while deeds:
        number = lowest(deeds)
        deeds ^= expert.tables.deeds[number].bit
        if sign * expert.atlas.yields[number] < sign * expert.atlas.yields[best]:
            best = number
    return expert.tables.deeds[best]


@rule
def loose_deeds(sketch: Sketch, seat: int) -> Mask:
    """The deeds that could be mortgaged without stopping any building."""
    return sketch.seats[seat].deeds & ~sketch.mortgaged & ~sketch.in_sets


@routine
def draw_on(expert: Expert, sketch: Sketch, seat: int, deeds: Mask) -> bool:
    """Sell from and mortgage these deeds until the seat is out of debt, and say whether it is."""
    mine = sketch.seats[seat]
    while (mine.cash < 0 or sketch.houses < 0) and deeds & ~sketch.mortgaged:
        deed = by_yield(expert, deeds & ~sketch.mortgaged, 1)
        if sketch.buildings[deed.group]:
            add_building(expert, sketch, expert.tables.groups[deed.group], -1)
            mine.cash += deed.house_cost // 2
        else:
            toggle_mortgage(sketch, deed, seat)
    return mine.cash >= 0


@routine
def borrow(expert: Expert, sketch: Sketch, seat: int, spared: Mask) -> bool:
    """Mortgage loose deeds, then whole sets with no buildings, and say whether that is enough."""
    if draw_on(expert, sketch, seat, loose_deeds(sketch, seat)):
        return True
    bare, sets = 0, sketch.seats[seat].deeds & sketch.in_sets & ~spared
    while sets:
        group = group_of(expert, sets)
        sets ^= group.deeds
        bare |= group.deeds * (not sketch.buildings[group.number])
    return draw_on(expert, sketch, seat, bare)


@rule
def finance(expert: Expert, sketch: Sketch, seat: int) -> bool:
    """Raise what the seat is short of, selling buildings last, and say whether that is possible."""
    if sketch.seats[seat].cash >= 0 or borrow(expert, sketch, seat, 0):
        return True
    return draw_on(expert, sketch, seat, sketch.seats[seat].deeds)

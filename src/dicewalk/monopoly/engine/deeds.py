"""Title deeds: who owns them, what stands on them, their rents and their mortgages.

Only `set_owner`, `set_level` and `toggle_mortgage` change a deed. They keep every sum in step.
"""

import numpy as np

from dicewalk.monopoly.engine.codes import BANK, NONE, Event, Matter, Refusal
from dicewalk.monopoly.engine.jit import count, lowest, routine, rule
from dicewalk.monopoly.engine.ledger import charge, collect, log, put_on_agenda, wealth
from dicewalk.monopoly.engine.state import Game, GroupState, PlayerState
from dicewalk.monopoly.engine.tables import Deed, Group, Mask
from dicewalk.monopoly.model.limits import HOTEL


@rule
def owner_of(game: Game, deed: Deed) -> int:
    return int(np.int64(game.state.owners[deed.number]))


@rule
def level_of(game: Game, deed: Deed) -> int:
    return int(np.int64(game.state.levels[deed.number]))


@rule
def status(game: Game, group: Group) -> GroupState:
    return game.state.groups[group.number]


@rule
def usual_rent(game: Game, deed: Deed) -> int:
    """What the deed charges, which for a utility is that of an average roll."""
    return game.state.rents[deed.number] * deed.mean_pips


@rule
def _rent(game: Game, deed: Deed, owner: PlayerState) -> int:
    group = game.tables.groups[deed.group]
    if game.state.mortgaged & deed.bit:
        return 0
    if group.buildable:
        step = level_of(game, deed) + (status(game, group).holder != NONE)
    else:
        step = count(owner.deeds & group.deeds) - 1
    return game.tables.rents[deed.rents_at + step]


@routine
def _find_top_rent(game: Game, owner: PlayerState) -> None:
    state = game.state
    top, deeds = 0, owner.deeds & ~state.mortgaged
    while deeds:
        deed = game.tables.deeds[lowest(deeds)]
        deeds ^= deed.bit
        top = max(top, usual_rent(game, deed))
    state.rent_falls += top < state.top_rents[owner.seat]
    state.top_rents[owner.seat] = top


@rule
def _reprice(game: Game, deed: Deed, owner: PlayerState) -> None:
    state = game.state
    before, top = usual_rent(game, deed), state.top_rents[owner.seat]
    state.rents[deed.number] = _rent(game, deed, owner)
    owner.openings += owner.sets | owner.deeds & state.mortgaged != 0
    if usual_rent(game, deed) < before and before == top:
        _find_top_rent(game, owner)
    else:
        state.top_rents[owner.seat] = max(top, usual_rent(game, deed))


@rule
def _is_shared(game: Game, group: Group) -> bool:
    state = game.state
    if not group.buildable or status(game, group).holder != NONE or state.unsold & group.deeds:
        return False
    rest = group.deeds & ~state.players[state.owners[group.first]].deeds
    return not rest & ~state.players[state.owners[lowest(rest)]].deeds


@rule
def _enter(game: Game, deed: Deed, sign: int) -> None:
    """Add a bare deed to its owner's books, or with a sign of -1 strike it out."""
    state = game.state
    if owner_of(game, deed) == BANK:
        state.unsold ^= deed.bit
        return
    owner = state.players[owner_of(game, deed)]
    owner.deeds ^= deed.bit
    owner.sets &= ~game.tables.groups[deed.group].bit
    owner.invested += sign * deed.price
    owner.assets += 0 if state.mortgaged & deed.bit else sign * deed.mortgage
    if sign < 0 and usual_rent(game, deed) == state.top_rents[owner.seat]:
        _find_top_rent(game, owner)


@routine
def set_owner(game: Game, deed: Deed, seat: int) -> None:
    """Give a deed of a bare set to a player, or to the bank, which cancels its mortgage."""
    state, group = game.state, game.tables.groups[deed.group]
    held = status(game, group)
    _enter(game, deed, -1)
    state.owners[deed.number], state.rents[deed.number] = seat, 0
    _enter(game, deed, 1)
    held.holder = NONE
    state.in_sets &= ~group.deeds
    if seat == BANK:
        state.mortgaged &= ~deed.bit
    elif not group.deeds & ~state.players[seat].deeds:
        held.holder = seat
        state.players[seat].sets |= group.bit * group.buildable
        state.in_sets |= group.deeds * group.buildable
        if held.first_holder == NONE and not state.anyone_out:
            held.first_holder = seat
    split = _is_shared(game, group)
    state.shared = state.shared & ~group.bit | group.bit * split
    owned = group.deeds & ~state.unsold
    while owned:
        neighbour = game.tables.deeds[lowest(owned)]
        owned ^= neighbour.bit
        owner = state.players[owner_of(game, neighbour)]
        _reprice(game, neighbour, owner)
        owner.openings += split
        owner.new_splits += split


@rule
def survey(game: Game, group: Group) -> None:
    """Note how far the set is built, and which of its streets come next."""
    low, high, row, row_cost, row_end = HOTEL, 0, 0, 0, 0
    for number in range(group.first, group.end):
        deed = game.tables.deeds[number]
        level = level_of(game, deed)
        same, lowest_yet = level >= low, level <= low
        row = row * same + lowest_yet
        row_cost = row_cost * same + deed.house_cost * lowest_yet
        row_end = max(row_end, number * lowest_yet)
        low, high = min(low, level), max(high, level)
    built = status(game, group)
    built.low, built.high = low, high
    built.row, built.row_cost, built.row_end = row, row_cost, row_end


@routine
def set_level(game: Game, deed: Deed, level: int) -> None:
    """Put 0 to 4 houses or a hotel on a street, in place of what stands there."""
    state, before = game.state, level_of(game, deed)
    owner, group = state.players[owner_of(game, deed)], game.tables.groups[deed.group]
    returned = level < before or level == HOTEL
    if returned and min(state.houses, state.hotels) < game.rules.largest_set:
        for seat in range(game.rules.seats):  # They may have been waiting for these buildings.
            state.players[seat].openings += state.players[seat].sets != 0
    state.houses += houses_at(before) - houses_at(level)
    state.hotels += int(before == HOTEL) - int(level == HOTEL)
    added = buildings_at(game, level) - buildings_at(game, before)
    owner.invested += added * deed.house_cost
    owner.assets += added * (deed.house_cost // 2)
    state.levels[deed.number] = level
    survey(game, group)
    state.built_on = state.built_on & ~group.deeds | group.deeds * (status(game, group).high > 0)
    _reprice(game, deed, owner)


@routine
def toggle_mortgage(game: Game, deed: Deed) -> None:
    state, owner = game.state, game.state.players[owner_of(game, deed)]
    state.mortgaged ^= deed.bit
    owner.assets += -deed.mortgage if state.mortgaged & deed.bit else deed.mortgage
    _reprice(game, deed, owner)


@rule
def houses_at(level: int) -> int:
    return 0 if level == HOTEL else level


@rule
def buildings_at(game: Game, level: int) -> int:
    """How many buildings are bought to reach a level. A hotel counts with the houses before it."""
    return game.rules.houses_before_hotel + 1 if level == HOTEL else level


@rule
def level_above(game: Game, level: int) -> int:
    return HOTEL if level == game.rules.houses_before_hotel else level + 1


@rule
def level_below(game: Game, level: int) -> int:
    return buildings_at(game, level) - 1


@rule
def why_not_mortgage(game: Game, deed: Deed) -> Refusal:
    if game.state.mortgaged & deed.bit:
        return Refusal.ALREADY_MORTGAGED
    return Refusal.SET_BUILT_ON if game.state.built_on & deed.bit else Refusal.NONE


@rule
def mortgage(game: Game, player: PlayerState, deed: Deed) -> None:
    toggle_mortgage(game, deed)
    collect(game, Event.MORTGAGE, player, deed.square, deed.mortgage)


@rule
def lifting_cost(deed: Deed) -> int:
    return deed.mortgage + deed.interest


@rule
def why_not_lift(game: Game, player: PlayerState, deed: Deed) -> Refusal:
    if not game.state.mortgaged & deed.bit:
        return Refusal.NOT_MORTGAGED
    return Refusal.CANNOT_AFFORD if player.cash < lifting_cost(deed) else Refusal.NONE


@rule
def lift(game: Game, player: PlayerState, deed: Deed) -> None:
    toggle_mortgage(game, deed)
    charge(game, Event.LIFT, player, BANK, deed.square, lifting_cost(deed))


@rule
def why_not_spend(player: PlayerState, amount: int) -> Refusal:
    """A player may promise more than the cash at hand, but no more than can be raised."""
    return Refusal.CANNOT_AFFORD if amount > wealth(player) else Refusal.NONE


@rule
def sell_deed(game: Game, event: Event, player: PlayerState, deed: Deed, price: int) -> None:
    """The bank sells a deed, and delivers it once it is paid for."""
    put_on_agenda(game, Matter.DELIVER, player.seat, deed.number)
    charge(game, event, player, BANK, deed.square, price)


@routine
def hand_over(game: Game, giver: PlayerState, receiver: int, deeds: Mask) -> None:
    """Pass on deeds. A player must then lift any mortgage on them, or pay its interest."""
    if receiver != BANK and deeds & game.state.mortgaged:
        put_on_agenda(game, Matter.MORTGAGED_DEED, receiver, NONE).deeds = (
            deeds & game.state.mortgaged
        )
    while deeds:
        deed = game.tables.deeds[lowest(deeds)]
        deeds ^= deed.bit
        log(game, Event.DEED, giver.seat, receiver, deed.square, 0)
        set_owner(game, deed, receiver)

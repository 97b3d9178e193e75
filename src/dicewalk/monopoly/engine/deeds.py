"""Title deeds: who owns them, what stands on them, their rents and their mortgages.

Only `set_owner`, `set_level` and `toggle_mortgage` change a deed. They keep every sum in step.
"""

import numpy as np

from dicewalk.monopoly.engine.codes import BANK, NONE, Event, Matter, Refusal
from dicewalk.monopoly.engine.jit import count, highest, lowest, rarely, routine, rule
from dicewalk.monopoly.engine.ledger import charge, collect, log, pay, put_on_agenda, wealth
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
    held = owner.deeds & group.deeds
    level = level_of(game, deed) + (held == group.deeds)
    step = level if group.buildable else count(held) - 1
    return game.tables.rents[deed.rents_at + step] * (game.state.mortgaged & deed.bit == 0)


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
    if (usual_rent(game, deed) < before) & (before == top):
        _find_top_rent(game, owner)
    else:
        state.top_rents[owner.seat] = max(top, usual_rent(game, deed))


@rule
def _can_improve(game: Game, player: PlayerState) -> bool:
    """Whether the player has a set to build on or a mortgage to lift."""
    return player.sets | player.deeds & game.state.mortgaged != 0


@rule
def _note_sharers(game: Game, group: Group) -> None:
    """After a change of hands, note whether a colour set is split between just two players."""
    state = game.state
    sharers = 0
    for seat in range(game.rules.seats):
        sharers += state.players[seat].deeds & group.deeds != 0
    split = (sharers == 2) & group.buildable & (state.unsold & group.deeds == 0)
    state.shared = state.shared & ~group.bit | group.bit * split
    for seat in range(game.rules.seats):
        player = state.players[seat]
        sharer = player.deeds & group.deeds != 0
        player.openings += sharer & (split | _can_improve(game, player))
        player.new_splits += sharer & split
        player.splits = player.splits & ~group.bit | group.bit * (sharer & split)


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
    owner.assets += sign * deed.mortgage * (state.mortgaged & deed.bit == 0)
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
    was_whole = held.holder != NONE
    held.holder = NONE
    state.in_sets &= ~group.deeds
    if seat == BANK:
        state.mortgaged &= ~deed.bit
    elif not group.deeds & ~state.players[seat].deeds:
        held.holder = seat
        state.players[seat].sets |= group.bit * group.buildable
        state.in_sets |= group.deeds * group.buildable
        if held.first_holder == NONE and not state.out:
            held.first_holder = seat
    _note_sharers(game, group)
    alone = group.buildable & (not was_whole) & (held.holder == NONE)
    repriced = (deed.bit if alone else group.deeds) & ~state.unsold
    while repriced:
        neighbour = game.tables.deeds[lowest(repriced)]
        repriced ^= neighbour.bit
        _reprice(game, neighbour, state.players[owner_of(game, neighbour)])


@rule
def _move_level(game: Game, deed: Deed, before: int, level: int) -> None:
    """Note how far the street's set is now built, and which of its streets come next."""
    state, group = game.state, game.tables.groups[deed.group]
    built = status(game, group)
    state.levels[deed.number] = level
    state.at_level[before] ^= deed.bit
    state.at_level[level] ^= deed.bit
    built.tally += (1 << 8 * level) - (1 << 8 * before)
    low, high = lowest(built.tally) >> 3, highest(built.tally) >> 3
    row = state.at_level[low] & group.deeds
    built.low, built.high, built.row, built.row_end = low, high, count(row), highest(row)
    state.built_on = state.built_on & ~group.deeds | group.deeds * (high > 0)


@routine
def set_level(game: Game, deed: Deed, level: int) -> None:
    """Put 0 to 4 houses or a hotel on a street, in place of what stands there."""
    state, before = game.state, level_of(game, deed)
    owner = state.players[owner_of(game, deed)]
    returned = (level < before) | (level == HOTEL)
    if rarely(returned & (min(state.houses, state.hotels) < game.rules.largest_set)):
        for seat in range(game.rules.seats):  # They may have been waiting for these buildings.
            state.players[seat].openings += state.players[seat].sets != 0
    state.houses += houses_at(before) - houses_at(level)
    state.hotels += int(before == HOTEL) - int(level == HOTEL)
    added = buildings_at(game, level) - buildings_at(game, before)
    owner.invested += added * deed.house_cost
    owner.assets += added * (deed.house_cost // 2)
    owner.openings += 1
    _move_level(game, deed, before, level)
    _reprice(game, deed, owner)


@routine
def toggle_mortgage(game: Game, deed: Deed) -> None:
    state, owner = game.state, game.state.players[owner_of(game, deed)]
    state.mortgaged ^= deed.bit
    owner.assets += -deed.mortgage if state.mortgaged & deed.bit else deed.mortgage
    owner.openings += _can_improve(game, owner)
    _reprice(game, deed, owner)


@rule
def houses_at(level: int) -> int:
    return 0 if level == HOTEL else level


@rule
def buildings_at(game: Game, level: int) -> int:
    """How many buildings are bought to reach a level. A hotel counts with the houses before it."""
    return min(level, game.rules.houses_before_hotel + 1)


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
    if player.cash >= price:
        pay(game, event, player, BANK, deed.square, price)
        set_owner(game, deed, player.seat)
    else:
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

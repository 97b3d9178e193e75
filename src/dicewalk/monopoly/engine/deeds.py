"""Title deeds: who owns them, what stands on them, their rents and their mortgages.

Only `set_owner`, `set_level` and `toggle_mortgage` change a deed. They keep every sum in step.
"""

from dicewalk.monopoly.engine.codes import (
    BANK,
    HOTEL,
    MAX_PLAYERS,
    NEVER,
    NONE,
    Event,
    Matter,
    Refusal,
)
from dicewalk.monopoly.engine.jit import count, lowest, rule
from dicewalk.monopoly.engine.ledger import charge, collect, log, put_on_agenda, wealth
from dicewalk.monopoly.engine.state import Deed, Game, Group, Mask, Player


@rule
def _rent(game: Game, deed: Deed, group: Group) -> int:
    if game.mortgaged & deed.bit:
        return 0
    if group.buildable:
        step = deed.level + (group.holder != NONE)
    else:
        step = count(game.players[deed.owner].deeds & group.deeds) - 1
    return game.rents[deed.rents_at + step]


@rule
def _wake_savers(game: Game) -> None:
    """Those who are saving up for something may now need less."""
    for seat in range(MAX_PLAYERS):
        player = game.players[seat]
        player.review_cash *= player.review_cash > NEVER // 2


@rule
def _wake_builders(game: Game) -> None:
    for seat in range(MAX_PLAYERS):
        game.players[seat].review_cash *= not game.players[seat].sets


@rule
def _find_top_rent(game: Game, owner: Player) -> None:
    top, deeds = 0, owner.deeds & ~game.mortgaged
    while deeds:
        deed = game.deeds[lowest(deeds)]
        deeds ^= deed.bit
        top = max(top, deed.usual_rent)
    if top < game.top_rents[owner.seat]:
        _wake_savers(game)
    game.top_rents[owner.seat] = top


@rule
def _reprice(game: Game, deed: Deed, owner: Player) -> None:
    before, top = deed.usual_rent, game.top_rents[owner.seat]
    deed.rent = _rent(game, deed, game.groups[deed.group])
    deed.usual_rent = deed.rent * max(1, game.rules.mean_pips * deed.per_pip)
    owner.review_cash *= not owner.sets | owner.deeds & game.mortgaged
    if deed.usual_rent < before and before == top:
        _find_top_rent(game, owner)
    else:
        game.top_rents[owner.seat] = max(top, deed.usual_rent)


@rule
def _is_shared(game: Game, group: Group) -> bool:
    if not group.buildable or group.holder != NONE or game.unsold & group.deeds:
        return False
    rest = group.deeds & ~game.players[game.deeds[group.first].owner].deeds
    return not rest & ~game.players[game.deeds[lowest(rest)].owner].deeds


@rule
def _enter(game: Game, deed: Deed, sign: int) -> None:
    """Add a bare deed to its owner's books, or with a sign of -1 strike it out."""
    if deed.owner == BANK:
        game.unsold ^= deed.bit
        return
    owner = game.players[deed.owner]
    owner.deeds ^= deed.bit
    owner.sets &= ~game.groups[deed.group].bit
    owner.invested += sign * deed.price
    owner.assets += 0 if game.mortgaged & deed.bit else sign * deed.mortgage
    if sign < 0 and deed.usual_rent == game.top_rents[owner.seat]:
        _find_top_rent(game, owner)


@rule
def set_owner(game: Game, deed: Deed, seat: int) -> None:
    """Give a deed of a bare set to a player, or to the bank, which cancels its mortgage."""
    group = game.groups[deed.group]
    _enter(game, deed, -1)
    deed.owner, deed.rent, deed.usual_rent = seat, 0, 0
    _enter(game, deed, 1)
    group.holder = NONE
    game.in_sets &= ~group.deeds
    if seat == BANK:
        game.mortgaged &= ~deed.bit
    elif not group.deeds & ~game.players[seat].deeds:
        group.holder = seat
        game.players[seat].sets |= group.bit * group.buildable
        game.in_sets |= group.deeds * group.buildable
        if group.first_holder == NONE and not game.anyone_out:
            group.first_holder = seat
    game.shared &= ~group.bit
    if _is_shared(game, group):
        game.shared |= group.bit
    owned = group.deeds & ~game.unsold
    while owned:
        neighbour = game.deeds[lowest(owned)]
        owned ^= neighbour.bit
        owner = game.players[neighbour.owner]
        _reprice(game, neighbour, owner)
        if game.shared & group.bit:
            owner.review_cash, owner.deal_cash = 0, -NEVER


@rule
def survey(game: Game, group: Group) -> None:
    """Note how far the set is built, and which of its streets come next."""
    low, high, row, row_cost, row_end = HOTEL, 0, 0, 0, 0
    for number in range(group.first, group.end):
        deed = game.deeds[number]
        same, lowest_yet = deed.level >= low, deed.level <= low
        row = row * same + lowest_yet
        row_cost = row_cost * same + deed.house_cost * lowest_yet
        row_end = max(row_end, number * lowest_yet)
        low, high = min(low, deed.level), max(high, deed.level)
    group.low, group.high = low, high
    group.row, group.row_cost, group.row_end = row, row_cost, row_end


@rule
def set_level(game: Game, deed: Deed, level: int) -> None:
    """Put 0 to 4 houses or a hotel on a street, in place of what stands there."""
    owner, group = game.players[deed.owner], game.groups[deed.group]
    returned = level < deed.level or level == HOTEL
    if returned and min(game.houses, game.hotels) < game.rules.largest_set:
        _wake_builders(game)
    game.houses += houses_at(deed.level) - houses_at(level)
    game.hotels += int(deed.level == HOTEL) - int(level == HOTEL)
    owner.invested += (level - deed.level) * deed.house_cost
    owner.assets += (level - deed.level) * (deed.house_cost // 2)
    deed.level = level
    survey(game, group)
    game.built_on = game.built_on | group.deeds if group.high else game.built_on & ~group.deeds
    _reprice(game, deed, owner)


@rule
def toggle_mortgage(game: Game, deed: Deed) -> None:
    game.mortgaged ^= deed.bit
    sign = -1 if game.mortgaged & deed.bit else 1
    game.players[deed.owner].assets += sign * deed.mortgage
    _reprice(game, deed, game.players[deed.owner])


@rule
def houses_at(level: int) -> int:
    return 0 if level == HOTEL else level


@rule
def why_not_mortgage(game: Game, deed: Deed) -> Refusal:
    if game.mortgaged & deed.bit:
        return Refusal.ALREADY_MORTGAGED
    return Refusal.SET_BUILT_ON if game.built_on & deed.bit else Refusal.NONE


@rule
def mortgage(game: Game, player: Player, deed: Deed) -> None:
    toggle_mortgage(game, deed)
    collect(game, Event.MORTGAGE, player, deed.square, deed.mortgage)


@rule
def lifting_cost(deed: Deed) -> int:
    return deed.mortgage + deed.interest


@rule
def why_not_lift(game: Game, player: Player, deed: Deed) -> Refusal:
    if not game.mortgaged & deed.bit:
        return Refusal.NOT_MORTGAGED
    return Refusal.CANNOT_AFFORD if player.cash < lifting_cost(deed) else Refusal.NONE


@rule
def lift(game: Game, player: Player, deed: Deed) -> None:
    toggle_mortgage(game, deed)
    charge(game, Event.LIFT, player, BANK, deed.square, lifting_cost(deed))


@rule
def why_not_spend(player: Player, amount: int) -> Refusal:
    """A player may promise more than the cash at hand, but no more than can be raised."""
    return Refusal.CANNOT_AFFORD if amount > wealth(player) else Refusal.NONE


@rule
def sell_deed(game: Game, event: Event, player: Player, deed: Deed, price: int) -> None:
    """The bank sells a deed, and delivers it once it is paid for."""
    put_on_agenda(game, Matter.DELIVER, player.seat, deed.number)
    charge(game, event, player, BANK, deed.square, price)


@rule
def hand_over(game: Game, giver: Player, receiver: int, deeds: Mask) -> None:
    """Pass on deeds. A player must then lift any mortgage on them, or pay its interest."""
    if receiver != BANK and deeds & game.mortgaged:
        put_on_agenda(game, Matter.MORTGAGED_DEED, receiver, NONE).deeds = deeds & game.mortgaged
    while deeds:
        deed = game.deeds[lowest(deeds)]
        deeds ^= deed.bit
        log(game, Event.DEED, giver.seat, receiver, deed.square, 0)
        set_owner(game, deed, receiver)

"""Houses and hotels: building and selling evenly, and the bank's limited stock."""

from dicewalk.monopoly.engine.auctions import bid, call_for_bids
from dicewalk.monopoly.engine.codes import BANK, HOTEL, NONE, Event, Matter, Refusal
from dicewalk.monopoly.engine.deeds import houses_at, set_level
from dicewalk.monopoly.engine.jit import count, lowest, rule
from dicewalk.monopoly.engine.ledger import collect, note, pay, put_on_agenda
from dicewalk.monopoly.engine.state import Deed, Game, Group, Mask, Player


@rule
def hotel_is_next(deed: Deed) -> bool:
    return deed.level == HOTEL - 1


@rule
def stock(game: Game, hotels: bool) -> int:
    return game.hotels if hotels else game.houses


@rule
def why_not_build(game: Game, player: Player, deed: Deed) -> Refusal:
    group = game.groups[deed.group]
    if not group.buildable:
        return Refusal.NOT_A_STREET
    if group.holder != player.seat:
        return Refusal.SET_INCOMPLETE
    if game.mortgaged & group.deeds:
        return Refusal.SET_MORTGAGED
    if deed.level == HOTEL:
        return Refusal.ALREADY_A_HOTEL
    if deed.level > group.low:
        return Refusal.UNEVEN
    if not stock(game, hotel_is_next(deed)):
        return Refusal.BANK_HAS_NONE
    return Refusal.CANNOT_AFFORD if player.cash < deed.house_cost else Refusal.NONE


@rule
def takes_next(game: Game, group: Group, hotels: bool) -> bool:
    """Whether a whole set is ready for a hotel, or if not `hotels`, for a house."""
    ready = group.low == HOTEL - 1 if hotels else group.low < HOTEL - 1
    return ready and not game.mortgaged & group.deeds


@rule
def _demand(game: Game, player: Player, hotels: bool) -> int:
    """How many houses, or hotels, the player has both the room and the cash for."""
    room, cheapest, sets = 0, player.cash + 1, player.sets
    while sets:
        group = game.groups[lowest(sets)]
        sets ^= group.bit
        if takes_next(game, group, hotels):
            rows_after = (HOTEL if hotels else HOTEL - 1) - group.low - 1
            room += group.row + rows_after * (group.end - group.first)
            cheapest = min(cheapest, game.deeds[group.row_end].house_cost)
    return room if room * cheapest <= player.cash else player.cash // cheapest


@rule
def _rivals(game: Game, builder: Player, hotels: bool) -> Mask:
    """The other players who could build, if between them all they could empty the bank."""
    streets = count(game.in_sets)
    if streets <= game.rules.hotels if hotels else streets * (HOTEL - 1) <= game.rules.houses:
        return 0  # There are enough to fill every set.
    rivals = demand = 0
    for seat in range(game.rules.seats):
        if seat != builder.seat and game.players[seat].sets:
            wanted = _demand(game, game.players[seat], hotels)
            rivals |= int(wanted > 0) << seat
            demand += wanted
    return rivals if rivals and demand + _demand(game, builder, hotels) > stock(game, hotels) else 0


@rule
def _erect(game: Game, player: Player, deed: Deed, price: int) -> None:
    pay(game, Event.BUILD, player, BANK, deed.square, price)
    set_level(game, deed, deed.level + 1)


@rule
def build(game: Game, player: Player, deed: Deed) -> None:
    """Buy the next building. A scarce one is auctioned, and the builder opens at its cost."""
    rivals = _rivals(game, player, hotel_is_next(deed)) if game.rules.auctions else 0
    if not rivals:
        _erect(game, player, deed, deed.house_cost)
        return
    note(game, Event.SHORTAGE, player, deed.square)
    put_on_agenda(game, Matter.HAMMER_BUILDING, NONE, NONE)
    call_for_bids(game, Matter.BID_BUILDING, rivals | 1 << player.seat, deed)
    bid(game, Event.BID_BUILDING, player, deed, deed.house_cost)


@rule
def why_not_bid_for_building(game: Game, player: Player, deed: Deed, wanted: Deed) -> Refusal:
    refusal = why_not_build(game, player, deed)
    if refusal != Refusal.NONE:
        return refusal
    if hotel_is_next(deed) != hotel_is_next(wanted):
        return Refusal.WRONG_BUILDING
    if game.choice.amount < deed.house_cost:
        return Refusal.BID_TOO_LOW
    return Refusal.CANNOT_AFFORD if game.choice.amount > player.cash else Refusal.NONE


@rule
def bid_for_building(game: Game, player: Player, deed: Deed, limit: int) -> None:
    if game.auction.leader == player.seat:  # The builder does not bid against the opening.
        game.auction.leader, game.auction.limit = NONE, 0
    bid(game, Event.BID_BUILDING, player, deed, limit)


@rule
def close_building_auction(game: Game) -> None:
    auction = game.auction
    deed = game.deeds[auction.deed]
    price = min(max(auction.price, deed.house_cost), auction.limit)
    _erect(game, game.players[auction.leader], deed, price)


@rule
def why_not_sell(game: Game, deed: Deed) -> Refusal:
    if not deed.level:
        return Refusal.NOTHING_BUILT
    return Refusal.UNEVEN if deed.level < game.groups[deed.group].high else Refusal.NONE


@rule
def sell_down_to(game: Game, player: Player, deed: Deed, level: int) -> None:
    for _ in range(deed.level - level):
        collect(game, Event.SELL, player, deed.square, deed.house_cost // 2)
    set_level(game, deed, level)


@rule
def sell_building(game: Game, player: Player, deed: Deed) -> None:
    if deed.level == HOTEL and game.houses < HOTEL - 1:
        _sell_in_shortage(game, player, game.groups[deed.group])
    else:
        sell_down_to(game, player, deed, deed.level - 1)


@rule
def _sell_in_shortage(game: Game, player: Player, group: Group) -> None:
    """With too few houses to break a hotel, the whole set goes down to the houses there are."""
    houses = game.houses
    for number in range(group.first, group.end):
        houses += houses_at(game.deeds[number].level)
    for number in range(group.first, group.end):
        level = houses // (group.end - number)
        houses -= level
        sell_down_to(game, player, game.deeds[number], level)

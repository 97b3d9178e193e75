"""What a deed or a scarce building is worth: the price at which a rival may as well have it."""

from dicewalk.monopoly.bot.managing import answer
from dicewalk.monopoly.bot.valuation import threat
from dicewalk.monopoly.engine.buildings import hotel_is_next, takes_next
from dicewalk.monopoly.engine.codes import NONE, Action
from dicewalk.monopoly.engine.deeds import status
from dicewalk.monopoly.engine.jit import but_lowest, count, lowest, routine, rule
from dicewalk.monopoly.engine.payments import wealth
from dicewalk.monopoly.engine.state import Answer, Game, PlayerState
from dicewalk.monopoly.engine.tables import Deed
from dicewalk.monopoly.expert.afterstate import (
    add_building,
    faces_sale,
    finance,
    fork,
    hand_over,
    held_by,
    ranked,
)
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.observing import observe
from dicewalk.monopoly.expert.records import NOW, TRIAL, Afterstate, Expert, Reputation

_STEPS, _RUNG = 5, 1.7
_STRETCH = 1.15
"""How far past its own limit a searcher goes to win an auction."""
_BARGAIN, _PER_DISCOUNT = 1.4, 2.0
"""A bargain's worth over its price, and how that rises with the discount on the last deed won."""
_CLOSE = 0.99
"""A losing bid of this share of the expert's limit is hardly chance."""


@routine
def if_sold(expert: Expert, deed: Deed, seat: int, price: int) -> float:
    """The expert's chance if the seat bought this deed, or if it is owned, a building for it."""
    trial = fork(expert, NOW, TRIAL)
    trial.cash[seat] -= price
    finance(expert, trial, seat)  # The price is due before the deed can be mortgaged.
    if trial.unsold & deed.bit:
        hand_over(expert, trial, deed.bit, seat)
    else:
        add_building(expert, trial, expert.tables.groups[deed.group], 1)
    return evaluate(expert, trial)


@rule
def means(position: Afterstate, seat: int) -> int:
    return position.cash[seat] + int(position.credit[seat])


@routine
def keenest_rival(expert: Expert, now: Afterstate, deed: Deed) -> int:
    """Of those who can pay, the one with the most of the set, and then the richest."""
    rival, keenest = NONE, (False, 0, -1)
    for seat in range(expert.tables.rules.seats):
        if now.playing >> seat & 1 and seat != expert.seat:
            held = count(now.deeds[seat] & expert.tables.groups[deed.group].deeds)
            keenness = (means(now, seat) >= deed.price, held, means(now, seat))
            if keenness > keenest:
                rival, keenest = seat, keenness
    return rival


@routine
def limit(
    expert: Expert, mine: Deed, theirs: Deed, rival: PlayerState, start: int, most: int
) -> int:
    """The price, up to `most`, at which buying is as good as letting the rival buy for that.

    Every bidder climbs the same ladder of prices, so most of its rungs have been evaluated before.
    """
    price, last_price, last_gap = min(start, most), 0, 0.0
    for step in range(_STEPS):
        gap = if_sold(expert, mine, expert.seat, price)
        gap -= if_sold(expert, theirs, rival.seat + 0, min(price, wealth(rival)))
        if step and (gap >= 0) != (last_gap >= 0):
            return int(price - gap * (price - last_price) / (gap - last_gap))
        last_price, last_gap = price, gap
        price = min(int(price * _RUNG) + 1, most) if gap >= 0 else int(price / _RUNG)
        if price == last_price or 2 * price < start:
            break
    return price


@routine
def _top_price(game: Game, expert: Expert, deed: Deed) -> int:
    now, most = expert.workspace.positions[NOW], wealth(game.state.players[expert.seat])
    rival = game.state.players[keenest_rival(expert, now, deed)]
    start = deed.price or game.rules.mean_price
    # Up to its mortgage value a deed costs nothing, so long as no house is sold to pay for it.
    free = min(deed.mortgage, means(now, expert.seat))
    return max(limit(expert, deed, deed, rival, start, most), free)


@rule
def _won_last_deed(game: Game, expert: Expert) -> bool:
    last, built_on = game.state.auction, game.state.built_on
    return last.leader == expert.seat and last.price > 0 and not built_on >> last.deed & 1


@rule
def _prefers_auction(game: Game, expert: Expert, deed: Deed, rival: Reputation) -> bool:
    """Two players lack the cash for all the deeds, so a rival who bids by rote is best made to bid.

    It either lets the deed go cheap, or overpays and cannot contest the next. One who has refused
    offers and never haggled is taken for such a rival, until it bids just what the expert does.
    """
    refused = rival.openness < 1 or rival.refusals > 0
    if rival.haggles or rival.bids_alike or not refused:
        return False
    last, bargain = game.state.auction, _BARGAIN
    lot = game.tables.deeds[last.deed]
    if _won_last_deed(game, expert) and last.price < lot.price:
        bargain += _PER_DISCOUNT * (1 - last.price / lot.price)
    observe(game, expert, game.state.seat)
    return _top_price(game, expert, deed) < bargain * deed.price


@rule
def buys(game: Game, expert: Expert, deed: Deed) -> bool:
    if game.state.solvent == 2 and game.rules.auctions:
        last = game.state.auction
        other = expert.workspace.reputations[game.state.players[expert.seat].follower]
        if _won_last_deed(game, expert) and last.limit > game.tables.deeds[last.deed].mortgage:
            other.bids_alike |= last.price > _CLOSE * last.limit
        if _prefers_auction(game, expert, deed, other):
            return False
    state, richest = game.state, 0
    for seat in range(game.rules.seats):
        richest = max(richest, state.players[seat].cash * (seat != expert.seat))
    player = state.players[expert.seat]
    spare = player.cash - (threat(game, player) if state.in_sets else 0)
    plain = state.solvent > 2 and not faces_sale(expert, state.rounds)
    if plain and min(richest, spare) >= deed.price:
        return True  # It can still pay any rent, and an auction would be no cheaper.
    now = observe(game, expert, state.seat)
    if game.rules.auctions:
        rival = keenest_rival(expert, now, deed)
        if wealth(state.players[rival]) < deed.price:
            return False  # The auction will be cheaper.
        left = if_sold(expert, deed, rival, deed.price)
    else:
        left = evaluate(expert, now)
    return if_sold(expert, deed, expert.seat, deed.price) >= left


@rule
def _outbid(game: Game, expert: Expert, deed: Deed, own: int) -> int:
    """A searcher works out the experts' limits. It goes just past them, or else runs them up."""
    tables, stats, weights, work, network, _, trades, _ = expert
    top, rivals = 0, work.positions[NOW].playing ^ 1 << expert.seat
    while rivals:
        rival = Expert(tables, stats, weights, work, network, lowest(rivals), trades, False)
        top, rivals = max(top, _top_price(game, rival, deed)), but_lowest(rivals)
    return min(
        top + 1 if top < _STRETCH * own else top - 1, wealth(game.state.players[expert.seat])
    )


@rule
def bid(game: Game, expert: Expert, deed: Deed, choice: Answer) -> None:
    observe(game, expert, game.state.seat)
    amount = _top_price(game, expert, deed)
    if expert.searches:
        amount = _outbid(game, expert, deed, amount)
    answer(choice, Action.BID if amount > 0 else Action.PASS, deed.number, amount)


@routine
def _street_for(game: Game, expert: Expert, seat: int, hotel: bool) -> int:
    """The next street of the seat's best set that is ready for such a building."""
    now = expert.workspace.positions[NOW]
    sets = held_by(expert, now, now.sets, 1 << seat)
    while sets:
        group, sets = ranked(expert, sets), but_lowest(sets)
        if takes_next(game, group, hotel):
            return status(game, group).next_deed + 0
    return NONE


@rule
def bid_for_building(game: Game, expert: Expert, wanted: Deed, choice: Answer) -> None:
    state, deeds, hotel = game.state, game.tables.deeds, hotel_is_next(game, wanted)
    observe(game, expert, state.manager)
    street, rival = _street_for(game, expert, expert.seat, hotel), state.manager
    theirs = wanted.number
    if rival == expert.seat:
        street = wanted.number
        for seat in range(game.rules.seats):
            if (
                seat != expert.seat
                and not state.players[seat].bankrupt
                and _street_for(game, expert, seat, hotel) != NONE
            ):
                rival, theirs = seat, _street_for(game, expert, seat, hotel)
    if street != NONE and rival != expert.seat:
        cost, cash = deeds[street].house_cost, state.players[expert.seat].cash
        amount = limit(expert, deeds[street], deeds[theirs], state.players[rival], 2 * cost, cash)
        if amount >= cost:
            answer(choice, Action.BID, street, amount)

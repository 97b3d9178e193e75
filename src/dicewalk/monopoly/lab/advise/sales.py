"""Buying a deed from the bank, or bidding for one."""

from bisect import bisect_left

from dicewalk.core.errors import InputError
from dicewalk.monopoly.lab.advise.drafts import Act, Draft
from dicewalk.monopoly.lab.advise.labels import money
from dicewalk.monopoly.lab.advise.trades import round_sum
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.position import Position

_MULTIPLES = (0.6, 1.0, 1.5, 2.5)
"""The prices that are played out, beside 1, as multiples of the network's own limit."""


def check_unsold(position: Position, board: Edition, square: int) -> None:
    name = board.squares[square].name
    if not board.squares[square].is_deed:
        raise InputError(f"{name} cannot be owned.")
    for number, player in enumerate(position.player, 1):
        if square in player.owns:
            raise InputError(f"{name} belongs to player {number}, so only a trade can move it.")


def landed(position: Position, seat: int, square: int) -> Position:
    """The seat's token has come to the square. If the turn was that seat's, the dice pass on."""
    players, turn = list(position.player), position.turn - 1
    if players[seat].in_jail:
        raise InputError(f"player {seat + 1} is in jail, so has not landed on it.")
    players[seat] = players[seat].model_copy(update={"square": square})
    while turn == seat or players[turn].bankrupt:
        turn = (turn + 1) % len(players)
    return position.model_copy(update={"player": tuple(players), "turn": turn + 1})


def purchase(start: Draft, seat: int, square: int) -> list[Draft]:
    """Leaving it to an expert, declining, and buying."""
    deed, means = start.board.squares[square], start.stage.facts.seat(seat).wealth
    if deed.price > means:
        raise InputError(
            f"{deed.name} costs {money(start.board, deed.price)}, and player {seat + 1} can "
            f"raise only {money(start.board, means)}. Ask for the most to bid instead."
        )
    return [_sold(start, Act(seat, verb, square)) for verb in ("land", "decline", "buy")]


def auction(start: Draft, seat: int, square: int) -> list[Draft]:
    """Leaving it to an expert, no bid, winning and losing at each price, and outbidding all."""
    facts = start.stage.facts
    if not start.stage.setup.rules.auctions:
        raise InputError("these rules have no auctions.")
    if not (most := facts.seat(seat).wealth):
        raise InputError(f"player {seat + 1} can raise nothing to bid with.")
    absent, keenest = (_outcome(start, Act(seat, "bid", square, limit)) for limit in (0, most))
    rival = absent.seat if absent.seat != seat else max(start.rivals(seat), key=start.cash)

    def both(price: int) -> list[Draft]:
        paid = (seat, price), (rival, min(price, facts.seat(rival).wealth))
        return [_sold(start, Act(who, "win", square, amount)) for who, amount in paid]

    def too_dear(price: int) -> bool:
        won, lost = both(price)
        return won.chances[seat] < lost.chances[seat]

    guess = max(bisect_left(range(most), True, key=too_dear), start.board.squares[square].price / 2)
    prices = {1, *(min(max(round_sum(guess * each, start), 1), most) for each in _MULTIPLES)}
    return [
        _sold(start, Act(seat, "auction", square)),
        _sold(start, absent),
        *(draft for price in sorted(prices) for draft in both(price)),
        _sold(start, keenest),
    ]


def _outcome(start: Draft, bid: Act) -> Act:
    """Who wins against this bid and at what price, or the bid itself if nobody does."""
    after = start.then(bid)
    owner = after.titles[bid.square].owner
    return bid if owner < 0 else Act(owner, "win", bid.square, after.stage.hammer_price)


def _sold(start: Draft, sale: Act) -> Draft:
    return start.then(sale).developed(start, range(start.stage.setup.players))

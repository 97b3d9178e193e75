"""Finds the trades that serve both sides, and prices them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple, cast

from dicewalk.monopoly.lab.advise.drafts import Act, Draft, IllegalError

_SWAPS_TRIED, _SWAPS_PRICED = 60, 8
_PRICE_STEPS = 6
_LEAST_GAIN = 0.002
_PER_DEED = 0.003
"""What a further deed in a trade must be worth, so that plain trades are preferred."""


def round_sum(amount: float, start: Draft) -> int:
    """In tens on the classic board, and in proportion on any other."""
    dearest = max(start.board.squares[square].price for square in start.titles)
    unit = int(10 ** max(len(str(dearest)) - 2, 0))
    return round(amount / unit) * unit


class _Deal(NamedTuple):
    """A trade, the game once both sides have built on it, and what the network says each gains."""

    trade: Act
    draft: Draft
    mine: float
    theirs: float
    tilt: float
    """What has been moved from `theirs` to `mine`, to allow for the network's error."""


def trades(start: Draft, seat: int) -> Iterator[Draft]:
    """The swaps that do most for both sides together, each at the price that shares it evenly."""
    if not start.stage.setup.rules.trading:
        return
    swaps = sorted(_swaps(start, seat), key=lambda swap: _promise(start, swap))[:_SWAPS_TRIED]
    deals = filter(None, (_weigh(start, swap) for swap in swaps))
    hopeful = _varied(start, deals, lambda deal: deal.mine + deal.theirs, 2)[:_SWAPS_PRICED]
    priced = (_split_evenly(start, deal) for deal in hopeful)
    for deal in _varied(start, priced, lambda deal: min(deal.mine, deal.theirs), 1):
        yield deal.draft


def repriced(start: Draft, acts: Iterable[Act], lead: float, trust: float) -> tuple[Draft, float]:
    """The trade in `acts` at a fairer price, and what the network thinks that gains its proposer.

    In games the proposer gained `lead` more than the partner. `trust` is the weight of those
    games against the network's opinion.
    """
    deal = _weigh(start, next(act for act in acts if act.verb == "trade"))
    assert deal
    tilt = trust * (lead - deal.mine + deal.theirs) / 2
    tilted = deal._replace(mine=deal.mine + tilt, theirs=deal.theirs - tilt, tilt=tilt)
    even = _split_evenly(start, tilted)
    return even.draft, even.mine - tilted.mine


def _varied(
    start: Draft, deals: Iterable[_Deal], worth: Callable[[_Deal], float], alike: int
) -> list[_Deal]:
    """The worthwhile, best first, with only a few `alike` in their partner and the sets made."""
    seen: Counter[object] = Counter()
    kept = []
    for deal in sorted(
        deals, key=lambda d: _PER_DEED * len(d.trade.give + d.trade.take) - worth(d)
    ):
        seats = deal.trade.seat, deal.trade.partner or 0
        kind = seats, *(tuple(deal.draft.new_sets(start, seat)) for seat in seats)
        seen[kind] += 1
        if seen[kind] <= alike and worth(deal) >= _LEAST_GAIN:
            kept.append(deal)
    return kept


def _swaps(start: Draft, seat: int) -> Iterator[Act]:
    """Each side hands over what it holds of up to two groups that the other collects."""

    def value(squares: Iterable[int]) -> int:
        return sum(start.board.squares[square].price for square in squares)

    for partner in start.rivals(seat):
        shared = [
            each
            for each in start.board.sets.values()
            if start.held(seat, each) and start.held(partner, each)
        ]
        parcels = [sum(groups, ()) for size in range(3) for groups in combinations(shared, size)]
        for given, taken in product(parcels, repeat=2):
            if (given or taken) and not set(given) & set(taken):
                give, take = start.held(seat, given), start.held(partner, taken)
                price = min(max(value(take) - value(give), -start.cash(partner)), start.cash(seat))
                yield Act(seat, "trade", 0, price, partner, give, take)


def _promise(start: Draft, swap: Act) -> tuple[int, int]:
    """Swaps that make a set for both sides come first, then for one, and the simpler first."""
    assert swap.partner is not None
    sides = (start.held(swap.seat) + swap.take, start.held(swap.partner) + swap.give)
    made = sum(
        any(set(each) <= set(held) and set(each) & set(got) for each in start.board.sets.values())
        for held, got in zip(sides, (swap.take, swap.give), strict=True)
    )
    return -made, len(swap.give + swap.take)


def _weigh(start: Draft, trade: Act, tilt: float = 0.0) -> _Deal | None:
    assert trade.partner is not None
    seats = trade.seat, trade.partner
    try:
        draft = start.traded(trade).developed(start, seats)
    except IllegalError:
        return None
    mine, theirs = (draft.chances[seat] - start.chances[seat] for seat in seats)
    return _Deal(trade, draft, mine + tilt, theirs - tilt, tilt)


def _split_evenly(start: Draft, deal: _Deal) -> _Deal:
    """Bisect the price, between all the partner's cash and all that the seat can raise."""
    trade, best = deal.trade, deal
    assert trade.partner is not None
    low, high = -start.cash(trade.partner), start.stage.facts.seat(trade.seat).wealth
    price, last = trade.cash, cast(_Deal | None, deal)
    for _ in range(_PRICE_STEPS):
        low, high = (price, high) if last and last.mine > last.theirs else (low, price)
        price = round_sum((low + high) / 2, start)
        if not low < price < high:
            break
        last = _weigh(start, replace(trade, cash=price), deal.tilt)
        if last and min(last.mine, last.theirs) > min(best.mine, best.theirs):
            best = last
    return best

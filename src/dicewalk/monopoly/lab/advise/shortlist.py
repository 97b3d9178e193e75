"""Finds the builds, mortgages and trades that the network thinks worth playing out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple, cast

from dicewalk.monopoly.lab.advise.drafts import Act, Draft, IllegalError, Verb

_BUILDS, _MORTGAGES, _TRADES = 6, 2, 4
_SWAPS_TRIED, _SWAPS_PRICED = 60, 8
_PRICE_STEPS = 6
_LEAST_GAIN = 0.002
_PER_DEED = 0.003
"""What a further deed in a trade must be worth, so that plain trades are preferred."""


def shortlist(start: Draft, seat: int) -> list[Draft]:
    def best(drafts: Iterable[Draft], most: int) -> list[Draft]:
        return sorted(drafts, key=lambda draft: -draft.chances[seat])[:most]

    return [
        _own_business(start, seat),
        *best(_builds(start, seat), _BUILDS),
        *best(_mortgages(start, seat), _MORTGAGES),
        *best(_trades(start, seat), _TRADES),
    ]


def round_sum(amount: float, start: Draft) -> int:
    """In tens on the classic board, and in proportion on any other."""
    dearest = max(start.board.squares[square].price for square in start.titles)
    unit = int(10 ** max(len(str(dearest)) - 2, 0))
    return round(amount / unit) * unit


def _own_business(start: Draft, seat: int) -> Draft:
    """What an expert would do, which may involve several sets."""
    steps = start.stage.copy().own_business(seat)
    return start.then(*(Act(seat, cast(Verb, s.action.name.lower()), s.square or 0) for s in steps))


def _builds(start: Draft, seat: int) -> Iterator[Draft]:
    """For each set: the network's choice, each full row, all the cash, and all that can be had."""
    for streets in start.sets(seat):
        if ladder := list(start.ladder(seat, streets)):
            rows = [each for each in ladder if len({each.titles[s].level for s in streets}) == 1]
            unaided = [each for each in ladder if all(a.verb != "mortgage" for a in each.acts)]
            favourite = max(ladder, key=lambda draft: draft.chances[seat])
            yield from dict.fromkeys([favourite, *rows, *unaided[-1:], ladder[0], ladder[-1]])


def _mortgages(start: Draft, seat: int) -> Iterator[Draft]:
    """Lift one, lift as many as the cash allows, or take one out if the network would."""
    pledged = [square for square in start.held(seat) if start.titles[square].mortgaged]
    singles = []
    for square in pledged:
        with suppress(IllegalError):
            singles.append(start.then(Act(seat, "lift", square)))
    draft = start
    for single in sorted(singles, key=lambda each: -each.chances[seat]):
        with suppress(IllegalError):
            draft = draft.then(*single.acts)
            yield draft
    for square in start.spare(seat)[:1]:
        if (draft := start.then(Act(seat, "mortgage", square))).chances[seat] > start.chances[seat]:
            yield draft


class _Deal(NamedTuple):
    """A trade, the game once both sides have built on it, and what the network says each gains."""

    trade: Act
    draft: Draft
    mine: float
    theirs: float


def _trades(start: Draft, seat: int) -> Iterator[Draft]:
    """The swaps that do most for both sides together, each at the price that shares it evenly."""
    if not start.stage.setup.rules.trading:
        return
    swaps = sorted(_swaps(start, seat), key=lambda swap: _promise(start, swap))[:_SWAPS_TRIED]
    deals = filter(None, (_weigh(start, swap) for swap in swaps))
    hopeful = _varied(start, deals, lambda deal: deal.mine + deal.theirs, 2)[:_SWAPS_PRICED]
    priced = (_split_evenly(start, deal) for deal in hopeful)
    for deal in _varied(start, priced, lambda deal: min(deal.mine, deal.theirs), 1):
        yield deal.draft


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


def _weigh(start: Draft, trade: Act) -> _Deal | None:
    assert trade.partner is not None
    seats = trade.seat, trade.partner
    try:
        draft = start.traded(trade).developed(start, seats)
    except IllegalError:
        return None
    return _Deal(trade, draft, *(draft.chances[seat] - start.chances[seat] for seat in seats))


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
        last = _weigh(start, replace(trade, cash=price))
        if last and min(last.mine, last.theirs) > min(best.mine, best.theirs):
            best = last
    return best

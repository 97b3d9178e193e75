"""Turns the figures of the games into a list of options, or the most to bid."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from dicewalk.core.results import Estimate
from dicewalk.monopoly.lab.advise.labels import money
from dicewalk.monopoly.lab.advise.result import Bidding, Option, Price
from dicewalk.monopoly.lab.advise.scores import NOTHING, Scores
from dicewalk.monopoly.model.edition import Edition

_OVERTURN = 1.5
"""In half-widths, so about three standard errors. Luck then hardly ever picks the best."""


def ranked(scores: Scores, *, in_order: bool) -> list[Option]:
    """Best first. If they are `in_order` from earlier games, only a great lead changes that."""

    def beats(one: int, other: int) -> bool:
        lead = scores.lead(one, other)
        if not in_order:
            return lead.value > 0
        needed = 1 if one == NOTHING else _OVERTURN
        return lead.ci95 is not None and lead.value > needed * (lead.value - lead.ci95[0])

    waiting, order = list(scores.playing[1:]), []
    while waiting:
        order.append(next(n for n in waiting if not any(beats(other, n) for other in waiting)))
        waiting.remove(order[-1])
    best = next(n for n in order if scores.is_acceptable(n) or scores.candidates[n].named)
    return [_option(scores, place, best) for place in order]


def _option(scores: Scores, place: int, best: int) -> Option:
    candidate, seats = scores.candidates[place], range(len(scores.together) - 1)
    return Option(
        **vars(candidate),
        wins=scores.wins(place),
        gain=scores.lead(place, NOTHING),
        behind=scores.lead(best, place),
        partner=candidate.partner,
        seat_gains=tuple(scores.lead(place, NOTHING, seat) for seat in seats),
        acceptable=scores.is_acceptable(place),
        baseline=place == NOTHING,
        course=place,
    )


def bidding(scores: Scores, board: Edition) -> tuple[Bidding, list[Option]]:
    """The limit, and what comes of bidding up to it against experts.

    After making no bid come pairs of candidates, winning and being outbid at each price. Last is
    winning at the price where the experts would stop.
    """
    *pairs, high = range(NOTHING + 1, len(scores.candidates))
    sales = {place: scores.candidates[place].acts[0] for place in (NOTHING, *pairs, high)}
    prices = tuple(
        Price(sales[won].cash, scores.wins(won), scores.wins(won + 1), scores.lead(won, won + 1))
        for won in pairs[::2]
    )
    most = break_even([each.price for each in prices], [each.margin for each in prices])
    deed, limit = board.squares[sales[high].square].name, round(most.value)
    outbid = [NOTHING, *(n for n in pairs[1::2] if sales[n].cash <= limit)]
    place = high if limit >= sales[high].cash else max(outbid, key=lambda n: sales[n].cash)
    advised = replace(
        _option(scores, place, place),
        label=f"Bid up to {money(board, limit)} for {deed}",
        detail=f"Against experts you would {_lowered(scores.candidates[place].label)}.",
        baseline=False,
    )
    options = [advised] * bool(limit) + [_option(scores, NOTHING, place)]
    return Bidding(deed, sales[pairs[1]].seat, most, prices), options


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]


def break_even(prices: Sequence[int], margins: Sequence[Estimate]) -> Estimate:
    """The price at which the margin of winning over being outbid falls to nothing.

    Its interval runs from where the margins' lower ends first reach zero to where their upper
    ends last do, and is open if that is beyond the prices played.
    """

    def crossings(values: Sequence[float]) -> list[float]:
        between = [
            low + (high - low) * above / (above - below)
            for (low, above), (high, below) in pairwise(zip(prices, values, strict=True))
            if above > 0 >= below
        ]
        return [0.0] * (values[0] <= 0) + between + [float(prices[-1])] * (values[-1] > 0)

    value = crossings([each.value for each in margins])[0]
    if not all(each.ci95 for each in margins):
        return Estimate(value, None)
    lows, highs = zip(*(each.ci95 for each in margins if each.ci95), strict=True)
    return Estimate(
        value, (crossings(lows)[0], math.inf if highs[-1] > 0 else crossings(highs)[-1])
    )

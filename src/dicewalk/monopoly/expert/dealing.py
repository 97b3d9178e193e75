"""What a deal does for both sides, whether to take it, and the price that would make it fair.

A deal between two is paid for by the others. One who took any deal that gained a little could be
probed down to that little, so the expert holds out for about half of what the two gain.
"""

from typing import NamedTuple

from dicewalk.monopoly.engine.codes import Action
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import lowest, routine, rule
from dicewalk.monopoly.engine.state import Answer
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.expert.judging import judge
from dicewalk.monopoly.expert.records import NOW, TRIAL, Expert
from dicewalk.monopoly.expert.sketch import by_yield, finance, fork, group_of, hand_over

LEAST_SURPLUS = 0.004
"""What the two sides must gain together for the price to be worth a search."""
FAIRNESS = 0.85
"""The least that one side gains, for each point that the other does."""

_MARGIN, _STAKE_MARGIN = 0.002, 0.004
_OWN_PURSE, _PARTNERS_PURSE = 0.9, 0.6
"""The share of a side's cash that a deal may take before deeds make up the rest."""
_STEPS = 4


class Deal(NamedTuple):
    """The deeds that change hands, and the cash and cards that go to the partner if positive."""

    partner: int
    swap: Mask
    price: int
    cards: int


class Verdict(NamedTuple):
    """A deal, and what it adds to the expert's chance and to the partner's."""

    deal: Deal
    mine: float
    theirs: float


@routine
def weigh(expert: Expert, deal: Deal) -> Verdict:
    """Against NOW, which has been judged."""
    seat, now, trial = expert.seat, expert.mind.sketches[NOW], fork(expert, NOW, TRIAL)
    for taker, giver, sign in ((seat, deal.partner, -1), (deal.partner, seat, 1)):
        hand_over(expert, trial, deal.swap & now.seats[giver].deeds, taker)
        trial.seats[taker].cash += sign * deal.price
        trial.seats[taker].jail_cards += sign * deal.cards
    solvent = finance(expert, trial, seat)
    finance(expert, trial, deal.partner)
    mine = judge(expert, trial) * solvent - now.chances[seat]
    return Verdict(deal, mine, trial.chances[deal.partner] - now.chances[deal.partner])


@routine
def face_value(expert: Expert, deeds: Mask) -> int:
    """The printed prices, less what is owed on them."""
    total, mortgaged = 0, expert.mind.sketches[NOW].mortgaged
    while deeds:
        deed = expert.tables.deeds[lowest(deeds)]
        deeds ^= deed.bit
        total += deed.price - lifting_cost(deed) * (mortgaged & deed.bit != 0)
    return total


@routine
def is_acceptable(expert: Expert, verdict: Verdict) -> bool:
    """The margin allows for the model's errors, so it grows with what is at stake."""
    deal = verdict.deal
    given = deal.swap & expert.mind.sketches[NOW].seats[expert.seat].deeds
    stake = (face_value(expert, given) + max(deal.price, 0)) * expert.atlas.scale
    if (
        not given
        and deal.price <= 0
        and deal.cards <= 0
        and not deal.swap & expert.mind.sketches[NOW].mortgaged
    ):
        return True  # A gift.
    return verdict.mine >= max(_MARGIN + _STAKE_MARGIN * min(stake, 1.0), FAIRNESS * verdict.theirs)


@routine
def fund(expert: Expert, wish: Deal) -> Deal:
    """The deal with a price that can be paid: what cash lacks is made up in deeds and cards."""
    now, sign = expert.mind.sketches[NOW], 1 if wish.price > 0 else -1
    mine, theirs = now.seats[expert.seat], now.seats[wish.partner]
    payer, payee = (mine, theirs) if sign > 0 else (theirs, mine)
    swap, owed, cards = wish.swap, abs(wish.price), wish.cards
    purse = int(payer.cash * (_OWN_PURSE if sign > 0 else _PARTNERS_PURSE))
    spare = payer.deeds & ~now.in_sets & ~swap
    while owed > purse and spare:
        deed = by_yield(expert, spare, 1)
        spare ^= deed.bit
        group = group_of(expert, deed.bit)
        if not group.buildable or not group.deeds & (payee.deeds | wish.swap):
            swap, owed = swap | deed.bit, owed - face_value(expert, deed.bit)
    if owed > purse and payer.jail_cards and not cards:
        cards, owed = sign, owed - expert.tables.rules.jail_fine
    return Deal(wish.partner, swap, sign * max(min(owed, payer.cash), -payee.cash), cards)


@routine
def split_evenly(expert: Expert, wish: Deal, first: Verdict) -> Verdict:
    """Search the price of a deal, already weighed once, for equal gains. By the secant method."""
    best = last = first
    price, slope = wish.price, -0.3 * expert.atlas.scale
    for _ in range(_STEPS):
        gap = last.mine - last.theirs
        if abs(gap) < 0.05 * (last.mine + last.theirs):
            break
        reach = 0.6 / expert.atlas.scale
        step = int(min(max(-gap / slope, -reach), reach))
        deal = fund(expert, Deal(wish.partner, wish.swap, price + step, wish.cards))
        if deal == last.deal:
            break
        last, price = weigh(expert, deal), price + step
        slope = min((last.mine - last.theirs - gap) / (step or 1), slope / 4)
        if min(last.mine, last.theirs) > min(best.mine, best.theirs):
            best = last
        if last.mine + last.theirs < LEAST_SURPLUS:
            break
    return best


@rule
def put(expert: Expert, deal: Deal, choice: Answer) -> None:
    mine = expert.mind.sketches[NOW].seats[expert.seat].deeds
    choice.action, choice.partner, choice.amount = Action.OFFER, deal.partner, deal.price
    choice.gives, choice.takes, choice.jail_cards = deal.swap & mine, deal.swap & ~mine, deal.cards

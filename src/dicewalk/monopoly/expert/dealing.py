"""What a deal does for both sides, whether to take it, and the price that would make it fair.

A deal between two is paid for by the others. One who took any deal that gained a little could be
probed down to that little, so the expert holds out for about half of what the two gain.
"""

from typing import NamedTuple

from dicewalk.monopoly.engine.codes import NONE, Action
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import but_lowest, lowest, routine, rule
from dicewalk.monopoly.engine.state import Answer
from dicewalk.monopoly.engine.tables import Group, Mask
from dicewalk.monopoly.expert.afterstate import (
    finance,
    fork,
    group_of,
    hand_over,
    held_by,
    poorest,
    ranked,
    rapport,
)
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.records import BEST, NOW, SWAPPED, TRIAL, Afterstate, Expert
from dicewalk.monopoly.expert.reputation import judges_alike

FAIRNESS, OWN_FAIRNESS = 0.9, 0.4
"""The least gain for each point of the other side's, in an offer that it takes and one it makes."""
DEMAND = 0.02
"""The gain for which it first names a price."""

_SURCHARGE = 1.5
"""For each deal that a seat has had. With less, one who searches the model beats its share."""
_TOLERANCE = 0.0003
"""How near a named price comes to the gain that it is meant to bring."""
_SLACK, _WIDE_SLACK = 0.08, 0.8
"""How far past a partner's limit a price is aimed, and how far if that limit is a guess."""
_LEAST_LEEWAY = 0.0007
"""A gain too small to be worth haggling over."""
_MARGIN, _STAKE_MARGIN = 0.0005, 0.001
_OWN_PURSE, _PARTNERS_PURSE = 0.9, 0.6
"""The share of a side's cash that a deal may take before deeds make up the rest."""
_LEAST_RAPPORT = 0.3
_MARKUP, _SET_PREMIUM = 1.2, 0.12
_SLOPE, _LONGEST_STEP = 0.6, 0.6
"""In units: a first guess at how fast a price closes the gap between two gains, and a step."""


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


NO_DEAL = Deal(NONE, 0, 0, 0)


@rule
def face_value(expert: Expert, deeds: Mask) -> int:
    """The printed prices, less what is owed on them."""
    total, mortgaged = 0, expert.workspace.positions[NOW].mortgaged
    while deeds:
        deed, deeds = expert.tables.deeds[lowest(deeds)], but_lowest(deeds)
        total += deed.price - lifting_cost(deed) * (mortgaged & deed.bit != 0)
    return total


@routine
def asking_price(expert: Expert, mine: Mask, theirs: Mask, swap: Mask) -> int:
    """What an ordinary player might want: the printed prices, and something for any whole set."""
    premium, rest = 0.0, swap
    while rest:
        group = group_of(expert, rest)
        rest &= ~group.deeds
        facts = expert.stats.groups[group.number]
        sets = int(group.deeds & ~(mine ^ swap) == 0) - int(group.deeds & ~(theirs ^ swap) == 0)
        premium += _SET_PREMIUM * sets * float(facts.rents[3]) * facts.streets / expert.stats.scale
    return int(
        _MARKUP * (face_value(expert, swap & theirs) - face_value(expert, swap & mine)) + premium
    )


@routine
def _exchange(expert: Expert, source: int, seat: int, deal: Deal) -> Afterstate:
    """Evaluate in TRIAL what the seat's deal makes of another position."""
    work = expert.workspace
    if source != NOW or not deal.swap or deal.swap != work.swapped:
        before, swapped = work.positions[source], fork(expert, source, SWAPPED)
        hand_over(expert, swapped, deal.swap & before.deeds[deal.partner], seat)
        hand_over(expert, swapped, deal.swap & before.deeds[seat], deal.partner)
        work.swapped = deal.swap if source == NOW else 0
    trial = fork(expert, SWAPPED, TRIAL)
    for side, sign in ((seat, -1), (deal.partner, 1)):
        trial.cash[side] += sign * deal.price
        trial.jail_cards[side] += sign * deal.cards
    solvent = finance(expert, trial, seat)
    finance(expert, trial, deal.partner)
    evaluate(expert, trial)
    trial.chances[seat] *= solvent
    return trial


@routine
def reweigh(expert: Expert, deal: Deal) -> Verdict:
    """Other terms for the deal that was last weighed."""
    now, sequel = expert.workspace.positions[NOW].chances, expert.workspace.sequel
    seat, partner = expert.seat, deal.partner
    after = _exchange(expert, NOW, seat, deal).chances
    mine, theirs = after[seat] - now[seat], after[partner] - now[partner]
    return Verdict(deal, mine + sequel[seat], theirs + sequel[partner])


@routine
def _look_ahead(expert: Expert, take: Group, buyer: int, seller: int) -> None:
    """Add to `sequel` the buyer's trade from BEST for the rest of a set, if that is worth making.

    It pays with its part of the best set that it shares with the holder, or else in cash.
    """
    now, after = expert.workspace.positions[NOW], expert.workspace.positions[BEST]
    third = after.owners[lowest(take.deeds & ~after.deeds[buyer])] + 0
    mine, theirs, odds = (
        after.deeds[buyer],
        after.deeds[third],
        rapport(expert, after, buyer, third),
    )
    if take.deeds & ~(mine | theirs) or odds < _LEAST_RAPPORT:
        return
    shared = held_by(expert, now, now.splits, 1 << buyer | 1 << third)
    deeds = take.deeds & theirs | (ranked(expert, shared).deeds & mine if shared else 0)
    price = min(
        max(asking_price(expert, mine, theirs, deeds), -after.cash[third]), after.cash[buyer]
    )
    last = _exchange(expert, BEST, buyer, Deal(third, deeds, price, 0)).chances
    surplus = last[buyer] + last[third] - after.chances[buyer] - after.chances[third]
    if surplus > 0:
        expert.workspace.sequel[buyer] += odds * surplus / 2
        expert.workspace.sequel[seller] += odds * (last[seller] - after.chances[seller])


@routine
def weigh(expert: Expert, deal: Deal, hopeless: float) -> Verdict:
    """Against NOW, which has been evaluated.

    Of a set split three ways it sees the next trade, unless the two gains come to under `hopeless`.
    """
    seat, partner, work = expert.seat, deal.partner, expert.workspace
    work.sequel[seat] = work.sequel[partner] = work.swapped = 0
    alone, now, forked = reweigh(expert, deal), work.positions[NOW], False
    mine, theirs = now.deeds[seat] ^ deal.swap, now.deeds[partner] ^ deal.swap
    rest = deal.swap if alone.mine + alone.theirs >= hopeless else 0
    while rest:
        group = group_of(expert, rest)
        rest &= ~group.deeds
        if group.buildable and group.deeds & ~(mine | theirs) and not group.deeds & now.unsold:
            buyer, seller = (seat, partner) if group.deeds & mine else (partner, seat)
            if group.deeds & now.deeds[buyer]:
                if not forked:
                    fork(expert, TRIAL, BEST)
                forked = True
                _look_ahead(expert, group, buyer, seller)
    return Verdict(deal, alone.mine + work.sequel[seat], alone.theirs + work.sequel[partner])


@rule
def margin(expert: Expert, deal: Deal, seat: int) -> float:
    """The least gain that a side should trust. It allows for errors, so grows with the stake."""
    given = deal.swap & expert.workspace.positions[NOW].deeds[seat]
    paid = deal.price if seat == expert.seat else -deal.price
    stake = (face_value(expert, given) + max(paid, 0)) * expert.stats.scale
    return _MARGIN + _STAKE_MARGIN * min(stake, 1.0)


@rule
def fairness_for(expert: Expert, proposer: int, responder: int) -> float:
    """One who keeps coming back with good deals is taking more than its turn, and pays more."""
    seats = expert.workspace.reputations
    return FAIRNESS * (1 + _SURCHARGE * seats[proposer].deals * seats[responder].keeps_count)


@rule
def is_acceptable(expert: Expert, verdict: Verdict, fairness: float) -> bool:
    return verdict.mine >= max(margin(expert, verdict.deal, expert.seat), fairness * verdict.theirs)


@rule
def is_gift(expert: Expert, deal: Deal) -> bool:
    now = expert.workspace.positions[NOW]
    costs = deal.swap & (now.deeds[expert.seat] | now.mortgaged)
    return (costs == 0) & (deal.price <= 0) & (deal.cards <= 0)


@routine
def fund(expert: Expert, wish: Deal) -> Deal:
    """The deal with a price that can be paid: what cash lacks is made up in deeds and cards."""
    now, sign = expert.workspace.positions[NOW], 1 if wish.price > 0 else -1
    payer, payee = (expert.seat, wish.partner) if sign > 0 else (wish.partner, expert.seat)
    swap, owed, cards = wish.swap, abs(wish.price), wish.cards
    purse = int(now.cash[payer] * (_OWN_PURSE if sign > 0 else _PARTNERS_PURSE))
    spare = now.deeds[payer] & ~now.in_sets & ~swap
    while owed > purse and spare:
        deed = poorest(expert, spare)
        spare ^= deed.bit
        group = group_of(expert, deed.bit)
        if not group.buildable or not group.deeds & (now.deeds[payee] | wish.swap):
            swap, owed = swap | deed.bit, owed - face_value(expert, deed.bit)
    if owed > purse and now.jail_cards[payer] and not cards:
        cards, owed = sign, owed - expert.tables.rules.jail_fine
    return Deal(wish.partner, swap, sign * max(min(owed, now.cash[payer]), -now.cash[payee]), cards)


@routine
def haggle(expert: Expert, wish: Deal, first: Verdict, share: float) -> Verdict:
    """Search by the secant method for a price that the partner will just take, or give no deal.

    The partner is to gain `share` of what the expert does.
    """
    best, last, price = Verdict(NO_DEAL, 0.0, 0.0), first, wish.price
    slope, reach = -_SLOPE * expert.stats.scale, _LONGEST_STEP / expert.stats.scale
    differs = expert.workspace.reputations[wish.partner].haggles
    differs &= not judges_alike(expert, wish.partner)
    slack = 0.02 if expert.searches else _WIDE_SLACK if differs else _SLACK
    gap, step = 0.0, 0
    least_share = OWN_FAIRNESS / share / (2 if differs else 1)  # To leave room for the slack.
    for left in range(8 if expert.searches else 6, -1, -1):
        least = margin(expert, last.deal, wish.partner)
        wanted = max(share * last.mine, least)
        leeway = slack * wanted + _LEAST_LEEWAY * (not expert.searches)
        before, gap = gap, wanted + leeway - last.theirs
        if (
            last.theirs >= wanted
            and last.mine > best.mine
            and is_acceptable(expert, last, least_share)
        ):
            best = last
            if -gap < leeway:
                break
        if not left or last.mine + last.theirs < 2 * least:
            break
        if step:
            slope = min((gap - before) / step, slope / 4)
        step = int(min(max(-gap / slope, -reach), reach))
        deal = fund(expert, Deal(wish.partner, wish.swap, price + step, wish.cards))
        if deal == last.deal:
            break
        last, price = reweigh(expert, deal), price + step
    return best


@rule
def is_named_price(gain: float) -> bool:
    """Whether a side gains just what an expert would ask. Few who judge otherwise hit on that."""
    return abs(gain - DEMAND) < _TOLERANCE


@routine
def name_price(expert: Expert, first: Verdict, demand: float) -> Verdict:
    """Terms that gain the expert about so much, whatever they do for the partner, or no deal."""
    best, last, wish, price = Verdict(NO_DEAL, 0.0, 0.0), first, first.deal, first.deal.price
    slope, reach = _SLOPE / 3 * expert.stats.scale, _LONGEST_STEP / expert.stats.scale
    for _ in range(6):
        step = round(min(max((last.mine - demand) / slope, -reach), reach))
        before, price = last.mine, price + step
        last = reweigh(expert, fund(expert, Deal(wish.partner, wish.swap, price, wish.cards)))
        if last.mine > demand / 2 and is_acceptable(expert, last, FAIRNESS):
            best = last
        if abs(last.mine - demand) < _TOLERANCE or not step:
            break
        slope = max((before - last.mine) / step, slope / 4)
    return best


@rule
def put(expert: Expert, deal: Deal, choice: Answer) -> None:
    mine = expert.workspace.positions[NOW].deeds[expert.seat]
    choice.action, choice.partner, choice.amount = Action.OFFER, deal.partner, deal.price
    choice.gives, choice.takes, choice.jail_cards = deal.swap & mine, deal.swap & ~mine, deal.cards

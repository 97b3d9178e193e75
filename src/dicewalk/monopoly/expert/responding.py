"""Answers an offer: it accepts, refuses, or in another's turn makes a counter-offer."""

from dicewalk.monopoly.engine.codes import NONE, Action, Refusal
from dicewalk.monopoly.engine.jit import rule
from dicewalk.monopoly.engine.matters import current
from dicewalk.monopoly.engine.state import Answer, Game
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.expert.dealing import (
    DEMAND,
    FAIRNESS,
    NO_DEAL,
    Deal,
    Verdict,
    fairness_for,
    haggle,
    is_acceptable,
    is_gift,
    is_named_price,
    name_price,
    put,
    weigh,
)
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.observing import observe
from dicewalk.monopoly.expert.records import Expert, ReplayBuffer
from dicewalk.monopoly.expert.replay import is_learning
from dicewalk.monopoly.expert.reputation import note_counter_offer, note_counter_taken, note_trade

_NEAR_MISS = 0.02
"""An offer that would cost it less is worth countering, even if no even split will mend it."""
_SMALL_DEMAND = 0.004
"""The gain that it then asks for."""


@rule
def _counter_offer(expert: Expert, offer: Verdict) -> Verdict:
    """The named price comes before any even split, so that a fellow expert soon stops probing.

    A searcher skips it, to pass for one who judges otherwise and so be offered better terms.
    """
    partner, notes = offer.deal.partner, expert.workspace.notes[expert.seat]
    named, share = Verdict(NO_DEAL, 0.0, 0.0), fairness_for(expert, expert.seat, partner)
    if not expert.searches:
        named = named if notes.named >> partner & 1 else name_price(expert, offer, DEMAND)
        if is_named_price(named.mine):
            notes.named |= 1 << partner
            return named
        share *= FAIRNESS / fairness_for(expert, partner, expert.seat)
    even = haggle(expert, offer.deal, offer, share)
    if even.deal.partner != NONE:
        return even
    if named.deal.partner == NONE and offer.mine > -_NEAR_MISS:
        return name_price(expert, offer, _SMALL_DEMAND)
    return named


@rule
def respond(game: Game, expert: Expert, replay: ReplayBuffer, choice: Answer) -> None:
    state, partner, work = game.state, current(game).other + 0, expert.workspace
    if replay.forcing:
        choice.action, replay.forcing = Action.ACCEPT, False
        return
    if not expert.trades:
        return
    offer, player = state.offer, state.players[expert.seat]
    evaluate(expert, observe(game, expert, state.manager))
    deal = Deal(partner, offer.gives | offer.takes, -offer.amount, -offer.jail_cards)
    verdict = weigh(expert, deal, -1.0)
    notes, reputation = work.notes[expert.seat], work.reputations[partner]
    note_counter_taken(reputation, state.players[partner].deeds)
    work.reputations[expert.seat].keeps_count = True
    fairness = fairness_for(expert, partner, expert.seat)
    if notes.swap:
        note_counter_offer(reputation)
        notes.swap = 0
        alike = is_named_price(verdict.theirs) and verdict.mine < 0  # Else it is an even split.
        reputation.like_minded |= alike << expert.network
    if is_gift(expert, deal) or is_acceptable(expert, verdict, fairness):
        choice.action = Action.ACCEPT
        note_trade(reputation)
        reputation.deals += 1
        if is_learning(expert, replay):
            replay.due = True
    elif state.manager != expert.seat and why_not_approach(game, player, partner) == Refusal.NONE:
        counter = _counter_offer(expert, verdict)
        if counter.deal.partner != NONE:
            put(expert, counter.deal, choice)
            reputation.countered, reputation.stood_to_get = counter.deal.swap, choice.gives

"""Looks for deeds that a rival prices otherwise than the model does, to buy cheap or sell dear.

Between two who judge alike, most deeds have no price that suits both. Anyone else may take an offer
that the model thinks poor for them, and only asking shows which.
"""

from dicewalk.monopoly.engine.codes import Refusal
from dicewalk.monopoly.engine.jit import lowest, routine, rule
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.expert.afterstate import group_of
from dicewalk.monopoly.expert.dealing import (
    NO_DEAL,
    OWN_FAIRNESS,
    Deal,
    asking_price,
    fund,
    is_acceptable,
    weigh,
)
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.observing import observe
from dicewalk.monopoly.expert.proposing import is_held_back, negotiation
from dicewalk.monopoly.expert.records import NOW, Expert, Notes
from dicewalk.monopoly.expert.reputation import judges_alike

_LEAST_OPENNESS = 0.08
_LEAST_CHANCE = 0.02
"""A player with less has next to nothing to trade with."""
_PROFIT, _REACH = 0.06, 1.0
"""In units: the least profit that it sets out from, and how far from printed prices it looks."""
_YIELDING = 0.14
"""How fast it comes down from that profit as offers are refused."""
_SURPLUS = 0.6
"""What it counts that a deal seems good for the two together, which makes it likelier."""
_LEAST_GAIN = 0.003
_REST, _MEMORY = 6, 12
"""The rounds for which a poor probe is put aside, and for which a probe's worth is remembered."""


@rule
def _most_promising(expert: Expert, notes: Notes, partner: int, deeds: Mask, least: float) -> Mask:
    """Of each side's part of each group among these, the one last worth most, if over `least`."""
    now, best = expert.workspace.positions[NOW], 0
    while deeds:
        part = group_of(expert, deeds).deeds & now.deeds[now.owners[lowest(deeds)]]
        deeds ^= part
        talks = negotiation(notes, partner, part, -1)
        worth = talks.worth if talks.stale > now.rounds else 1.0
        if talks.due <= now.rounds and worth > least and not is_held_back(expert, partner, part):
            best, least = part, worth
    return best


@routine
def _sound_out(expert: Expert, notes: Notes, partner: int) -> Deal:
    """The offer of one part for cash with the most expected gain.

    The search is lazy greedy: a part is judged again only if it was last worth more than the best.
    """
    now, scale = expert.workspace.positions[NOW], expert.stats.scale
    mine, theirs = now.deeds[expert.seat], now.deeds[partner]
    best, most, chosen, per_unit = NO_DEAL, 0.0, notes.negotiations[0], 0.0
    rest = (mine | theirs) & ~now.in_sets
    while rest:
        part = _most_promising(expert, notes, partner, rest, most)
        if not part:
            break
        rest ^= part
        talks = negotiation(notes, partner, part, -1)
        if not per_unit:
            cash = Deal(partner, 0, -int(_PROFIT / scale), 0)
            per_unit = max(weigh(expert, cash, 1.0).mine / _PROFIT, 1e-9)
        price = asking_price(expert, mine, theirs, part)
        usual = weigh(expert, fund(expert, Deal(partner, part, price, 0)), 1.0)
        leeway = min(max(usual.mine / per_unit, -_REACH), _REACH)
        profit = max(_PROFIT, leeway) / (1 + _YIELDING * (talks.refusals + 1))
        worth = profit * per_unit + _SURPLUS * (usual.mine + usual.theirs)
        talks.worth, talks.stale = worth, now.rounds + _MEMORY
        if worth < _LEAST_GAIN:
            talks.due = now.rounds + _REST + now.rounds // 8
        elif worth > most:
            best = Deal(partner, part, price + int((leeway - profit) / scale), 0)
            most, chosen = worth, talks
    if not best.swap:
        return NO_DEAL
    offer = weigh(expert, fund(expert, best), -1.0)
    if offer.mine < _LEAST_GAIN or not is_acceptable(expert, offer, OWN_FAIRNESS):
        chosen.due = now.rounds + _REST  # The estimate was too hopeful.
        return NO_DEAL
    chosen.refusals += 1
    return offer.deal


@rule
def probe(game: Game, expert: Expert, notes: Notes) -> Deal:
    """An offer for the first rival who may see things otherwise and still listens, or no deal.

    A searcher asks anyone, to draw counter-offers.
    """
    chances, evaluated = expert.workspace.positions[NOW].chances, False
    for partner in range(game.rules.seats):
        if (
            (judges_alike(expert, partner) and not expert.searches)
            or expert.workspace.reputations[partner].openness < _LEAST_OPENNESS
            or why_not_approach(game, game.state.players[expert.seat], partner) != Refusal.NONE
        ):
            continue
        if not evaluated:
            evaluated = evaluate(expert, observe(game, expert, expert.seat)) >= 0
        if min(chances[expert.seat], chances[partner]) > _LEAST_CHANCE:
            deal = _sound_out(expert, notes, partner)
            if deal.swap:
                return deal
    return NO_DEAL

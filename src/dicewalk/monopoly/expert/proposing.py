"""Finds a deal to offer, and haggles from turn to turn.

Nobody's valuations are known. So the expert opens near what the printed prices suggest, if that
is better for it than an even split, and comes up after each refusal. It soon stops trying that on
an opponent who never bites, and comes up further for one who refuses fair terms too.
"""

from dicewalk.monopoly.engine.codes import Refusal
from dicewalk.monopoly.engine.jit import count, lowest, routine, rule, stir
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.expert.afterstate import group_of
from dicewalk.monopoly.expert.dealing import (
    FAIRNESS,
    NO_DEAL,
    Deal,
    Verdict,
    asking_price,
    fairness_for,
    fund,
    haggle,
    is_acceptable,
    weigh,
)
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.observing import observe
from dicewalk.monopoly.expert.records import MAX_NEGOTIATIONS, NOW, Expert, Negotiation, Notes, Swap
from dicewalk.monopoly.expert.reputation import judges_alike, pliancy_of

_CONCESSION = 0.1
"""In units, after each refusal."""
_WORTH_TRYING, _WORTH_IMPROVING, _WORTH_ADDING = 0.01, 0.02, 0.002
"""The least gain from an opening offer, from a deal to be refined, and from each refinement."""
_PLIANT, _LEAST_PLIANCY = 0.3, 0.06
"""Above the first, any swap is tried."""
_HOPELESS, _AS_GOOD_AS_LOST = -0.01, 0.01
"""A joint gain that no later trade will mend, and a chance that leaves nothing to trade with."""
_REST, _IDLE_REST, _LONG_REST = 6, 10, 40
"""The rounds for which a deal that came to nothing is put aside, if it completes a set and if not.

One who judges alike will bring a good idle deal of its own accord.
"""
_TOGETHER = 4
"""Deals fall due only every so many rounds, so that one look at the position serves them all."""
_WEARINESS = 0.3
"""How much each refusal lowers a deal in the order of trying."""


@routine
def _consider(
    expert: Expert, partner: int, swap: Swap, talks: Negotiation
) -> tuple[Verdict, float]:
    """The terms to offer for this swap, and what the offer is worth."""
    now, pliancy = expert.workspace.positions[NOW], pliancy_of(expert, partner)
    willing, weaker = now.willing[partner], min(now.chances[expert.seat], now.chances[partner])
    if weaker < _AS_GOOD_AS_LOST and judges_alike(expert, partner):
        return Verdict(NO_DEAL, 0.0, 0.0), 0.0
    steps = talks.refusals + expert.workspace.reputations[partner].refusals * swap.completes
    concession = _CONCESSION * steps * (1 + steps * max(0.7 - willing, 0.0)) / expert.stats.scale
    price = asking_price(expert, now.deeds[expert.seat], now.deeds[partner], swap.deeds)
    wish = Deal(partner, swap.deeds, price + int(concession), 0)
    best = opening = weigh(expert, fund(expert, wish), _HOPELESS)
    worth = opening.mine * max(pliancy, _LEAST_PLIANCY * (1 - willing))
    if (
        worth < _WORTH_TRYING
        or expert.searches
        or not is_acceptable(expert, opening, FAIRNESS * min(2 * willing, 1.0))
    ):
        worth = 0.0
    if 2 * worth < (opening.mine + opening.theirs) * willing:
        even = haggle(expert, wish, opening, fairness_for(expert, expert.seat, partner))
        if even.mine * willing > worth:
            best, worth = even, even.mine * willing
    return best, worth / (1 + _WEARINESS * talks.refusals)


@routine
def _improve(expert: Expert, start: Verdict, passes: int) -> Verdict:
    """Hill climbing. Each step adds or drops a seat's part of a group, or on odd passes a deed."""
    now, best, partner = expert.workspace.positions[NOW], start, start.deal.partner
    mine, theirs = now.deeds[expert.seat], now.deeds[partner]
    for number in range(passes):
        rest = (mine | theirs) & ~now.in_sets
        while rest:
            first, group = expert.tables.deeds[lowest(rest)].bit, group_of(expert, rest).deeds
            part = first if number & 1 else group & (mine if first & mine else theirs)
            rest &= ~part
            old, new = best.deal.swap, best.deal.swap ^ part
            if not new or not (expert.searches or (group & mine and group & theirs) or part & old):
                continue
            price = asking_price(expert, mine, theirs, new) - asking_price(
                expert, mine, theirs, old
            )
            wish = Deal(partner, new, best.deal.price + price, best.deal.cards)
            other = weigh(expert, fund(expert, wish), _HOPELESS)
            if other.mine + other.theirs > best.mine + best.theirs + (
                0.0 if expert.searches else _WORTH_ADDING
            ):
                other = haggle(expert, wish, other, fairness_for(expert, expert.seat, partner))
                best = other if other.mine > best.mine else best
    return best


@rule
def in_common(expert: Expert, mine: Mask, theirs: Mask) -> Mask:
    """The deeds of every group that both hold some of."""
    common = 0
    for number in range(expert.tables.rules.groups):
        deeds = expert.tables.groups[number].deeds
        common |= deeds if (deeds & mine != 0) & (deeds & theirs != 0) else 0
    return common


@rule
def is_held_back(expert: Expert, partner: int, swap: Mask) -> bool:
    """A position's deals come up over its first turns, in an order that varies with the game.

    Were they all due at once, every game from it would open with the same run of trades. A few
    dollars can change that run, and with it a player's chance by twenty points.
    """
    work = expert.workspace
    if work.early <= 0:
        return False
    lot = stir(stir(stir(work.salt, expert.seat), partner), swap) >> 24 & 255
    return lot % work.stagger < work.early


@rule
def negotiation(notes: Notes, partner: int, swap: Mask, in_sets: Mask) -> Negotiation:
    """A new set anywhere changes what every deal is worth, so all of them then start afresh."""
    key = stir(stir(stir(1, partner), swap), in_sets)
    found = notes.negotiations[key >> 24 & MAX_NEGOTIATIONS - 1]
    if found.key != key:
        found.key, found.due, found.refusals, found.stale = key, 0, 0, 0
    return found


@rule
def _add(expert: Expert, listed: int, deeds: Mask, completes: bool) -> int:
    swap = expert.workspace.swaps[min(listed, MAX_NEGOTIATIONS - 1)]
    swap.deeds, swap.completes = deeds, completes
    return min(listed + 1, MAX_NEGOTIATIONS)


@rule
def _has_few_sets(game: Game) -> bool:
    return 4 * count(game.state.in_sets) < game.rules.deeds


@rule
def _is_deadlocked(game: Game) -> bool:
    """Only a trade can bring the game on, and cash alone seldom buys one among rich players."""
    return not game.state.unsold and _has_few_sets(game)


@rule
def _list_bare_sets(game: Game, expert: Expert, partner: int) -> int:
    """It buys one from a far poorer player, and sells one to a richer if it has built elsewhere."""
    state, listed = game.state, 0
    me, other = state.players[expert.seat], state.players[partner]
    bare = other.deeds * (me.cash > 3 * other.cash)
    bare |= me.deeds * ((other.cash > me.cash) & (me.deeds & state.built_on != 0))
    bare &= state.in_sets & ~state.built_on
    while bare:
        deeds = group_of(expert, bare).deeds
        bare ^= deeds
        if deeds & me.deeds or me.cash > count(deeds) * game.tables.deeds[lowest(deeds)].price:
            listed = _add(expert, listed, deeds, True)
    return listed


@rule
def _list_swaps(game: Game, expert: Expert, partner: int, wide: bool) -> int:
    """Fill `workspace.swaps` and count them. Each is one group's deeds, for cash or another's."""
    state = game.state
    mine, theirs = state.players[expert.seat].deeds, state.players[partner].deeds
    frugal = judges_alike(expert, partner) & (not wide)
    if frugal and state.in_sets and state.solvent == 2:
        return 0  # There is nobody left to pay for a deal.
    listed = _list_bare_sets(game, expert, partner)
    if frugal and 2 * count(state.in_sets) >= game.rules.deeds:
        return listed  # One set more counts for little by now.
    too_late = frugal & (not _has_few_sets(game))
    wanted = common = in_common(expert, mine, theirs)
    while wanted:
        take = group_of(expert, wanted)
        wanted ^= take.deeds
        completes = take.buildable & (take.deeds & ~(mine | theirs) == 0)
        if completes or not too_late:
            listed = _add(expert, listed, take.deeds & theirs, completes)
        if completes and wide:
            listed = _add(expert, listed, take.deeds & mine, False)
        offered = common ^ take.deeds if completes or wide else 0
        while offered:
            give = group_of(expert, offered)
            offered ^= give.deeds
            if wide or not give.buildable or not give.deeds & ~(mine | theirs):
                listed = _add(expert, listed, take.deeds & theirs | give.deeds & mine, completes)
    return listed


@routine
def find_deal(game: Game, expert: Expert, notes: Notes) -> Verdict:
    """The best of the deals that are due for thought."""
    state, work = game.state, expert.workspace
    best, most, chosen, evaluated = Verdict(NO_DEAL, 0.0, 0.0), 0.0, notes.negotiations[0], False
    notes.due, weighty = state.rounds + _LONG_REST, False
    for partner in range(game.rules.seats):
        if why_not_approach(game, state.players[expert.seat], partner) != Refusal.NONE:
            continue
        wide = (pliancy_of(expert, partner) > _PLIANT) | expert.searches
        wide |= _is_deadlocked(game) and judges_alike(expert, partner)
        idle_rest = _LONG_REST if judges_alike(expert, partner) else _IDLE_REST
        for number in range(_list_swaps(game, expert, partner, wide)):
            swap = work.swaps[number]
            if is_held_back(expert, partner, swap.deeds):
                notes.due = 0
                continue
            pressing = swap.completes | wide
            talks = negotiation(notes, partner, swap.deeds, state.in_sets if pressing else 0)
            if talks.due > state.rounds and not expert.searches:
                notes.due = min(notes.due, talks.due)
                continue
            if not evaluated:
                evaluated = evaluate(expert, observe(game, expert, expert.seat)) >= 0
            verdict, worth = _consider(expert, partner, swap, talks)
            if not worth:
                due = state.rounds + (_REST if pressing else idle_rest) + state.rounds // 8
                talks.due = due - due % _TOGETHER + _TOGETHER // 2
                notes.due = min(notes.due, talks.due)
            elif worth > most:
                best, most, chosen, weighty = verdict, worth, talks, swap.completes
        if expert.searches and evaluated:
            other = _improve(expert, Verdict(Deal(partner, 0, 0, 0), 0.0, 0.0), 2)
            if other.mine > most:
                best, most = other, other.mine
    if not most:
        return best
    notes.due = 0
    chosen.refusals += 1
    chosen.due = state.rounds + 1 + max(chosen.refusals - 4, 0) * (1 + state.rounds // 8)
    fair = best.theirs > 0 and work.reputations[best.deal.partner].refusals < 0.5
    weighty &= best.mine > _WORTH_IMPROVING
    return _improve(expert, best, 4 if expert.searches else int(fair and weighty))

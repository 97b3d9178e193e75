"""Finds a deal to offer, and haggles from turn to turn.

Nobody's valuations are known. So the expert opens near what the printed prices suggest, if that
is better for it than an even split, and comes up after each refusal. It soon stops trying that on
an opponent who never bites.
"""

from dicewalk.monopoly.engine.codes import NONE, Refusal
from dicewalk.monopoly.engine.jit import count, lowest, routine, rule
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Group, Mask
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.expert.dealing import (
    FAIRNESS,
    LEAST_SURPLUS,
    Deal,
    face_value,
    fund,
    is_acceptable,
    split_evenly,
    weigh,
)
from dicewalk.monopoly.expert.diary import uniform
from dicewalk.monopoly.expert.judging import judge
from dicewalk.monopoly.expert.records import MAX_TALKS, NOW, Diary, Expert, Notes, Talk
from dicewalk.monopoly.expert.sketch import group_of, observe

NO_DEAL = Deal(NONE, 0, 0, 0)

_MARKUP, _SET_PREMIUM = 1.1, 0.15
_CONCESSION = 0.1
"""In units, after each refusal."""
_WORTH_TRYING = 0.01
_HOPE_AFTER_REFUSAL, _HOPEFUL = 0.9, 0.4
"""While hope is above the second, even swaps that complete nothing are tried."""
_WEARINESS = 0.3
"""How much each refusal lowers a deal in the order of trying."""
_REST = 4
"""The rounds for which a deal that came to nothing is put aside."""
_PRIME = 1_000_000_007


@routine
def _asking_price(expert: Expert, partner: int, swap: Mask) -> int:
    """What an ordinary player might want: the printed prices, and something for any whole set."""
    now = expert.mind.sketches[NOW]
    mine, theirs = now.seats[expert.seat].deeds, now.seats[partner].deeds
    premium, rest = 0.0, swap
    while rest:
        group = group_of(expert, rest)
        rest &= ~group.deeds
        facts = expert.atlas.groups[group.number]
        whole = facts.rents[3] * facts.streets / expert.atlas.scale
        premium += _SET_PREMIUM * whole * (not group.deeds & ~(mine ^ swap))
        premium -= _SET_PREMIUM * whole * (not group.deeds & ~(theirs ^ swap))
    return int(
        _MARKUP * (face_value(expert, swap & theirs) - face_value(expert, swap & mine)) + premium
    )


@routine
def _consider(
    expert: Expert, talk: Talk, partner: int, swap: Mask, hope: float
) -> tuple[Deal, float]:
    """The terms to offer for this swap, and what the offer is worth."""
    concession = int(_CONCESSION * talk.refusals / expert.atlas.scale)
    wish = Deal(partner, swap, _asking_price(expert, partner, swap) + concession, 0)
    opening = weigh(expert, fund(expert, wish))
    deal, worth = NO_DEAL, 0.0
    if opening.mine * hope > _WORTH_TRYING and is_acceptable(expert, opening):
        deal, worth = opening.deal, opening.mine * hope
    if opening.mine + opening.theirs > LEAST_SURPLUS and 2 * worth < opening.mine + opening.theirs:
        even = split_evenly(expert, wish, opening)
        if (
            even.mine > worth
            and even.theirs >= FAIRNESS * even.mine
            and is_acceptable(expert, even)
        ):
            deal, worth = even.deal, even.mine
    return deal, worth / (1 + _WEARINESS * talk.refusals)


@rule
def _in_common(game: Game, mine: Mask, theirs: Mask) -> Mask:
    """The deeds of every group that both hold some of."""
    common = 0
    for number in range(game.rules.groups):
        deeds = game.tables.groups[number].deeds
        common |= deeds * (deeds & mine != 0) * (deeds & theirs != 0)
    return common


@rule
def _completes(group: Group, both: Mask) -> bool:
    return group.buildable and not group.deeds & ~both


@rule
def _talk(notes: Notes, partner: int, swap: Mask, in_sets: Mask) -> Talk:
    """A new set anywhere changes what every deal is worth, so all talks then start afresh."""
    key = (swap % _PRIME * 40_503 + in_sets % _PRIME * 8 + partner) % _PRIME + 1
    talk = notes.talks[key * 2_654_435_761 >> 20 & MAX_TALKS - 1]
    if talk.key != key:
        talk.key, talk.due, talk.refusals = key, 0, 0
    return talk


@rule
def _add(expert: Expert, listed: int, partner: int, deeds: Mask, completes: bool) -> int:
    swap = expert.mind.swaps[min(listed, MAX_TALKS - 1)]
    swap.partner, swap.deeds, swap.completes = partner, deeds, completes
    return min(listed + 1, MAX_TALKS)


@rule
def _list_swaps(game: Game, expert: Expert) -> int:
    """Fill `mind.swaps` and count them. Each is one group's deeds, for cash or for another's."""
    player, listed = game.state.players[expert.seat], 0
    for partner in range(game.rules.seats):
        if why_not_approach(game, player, partner) != Refusal.NONE:
            continue
        mine, theirs = player.deeds, game.state.players[partner].deeds
        hopeful = expert.mind.notes[expert.seat].hopes[partner] > _HOPEFUL
        wanted = common = _in_common(game, mine, theirs)
        while wanted:
            take = group_of(expert, wanted)
            wanted ^= take.deeds
            completes = _completes(take, mine | theirs)
            listed = _add(expert, listed, partner, take.deeds & theirs, completes)
            if completes:
                listed = _add(expert, listed, partner, take.deeds & mine, False)
            offered = common ^ take.deeds
            while offered:
                give = group_of(expert, offered)
                offered ^= give.deeds
                if completes or hopeful:
                    deeds = take.deeds & theirs | give.deeds & mine
                    listed = _add(expert, listed, partner, deeds, completes)
    return listed


@routine
def find_deal(game: Game, expert: Expert, notes: Notes) -> Deal:
    """The best of the deals that are due for thought."""
    state = game.state
    best, most, chosen, judged = NO_DEAL, 0.0, notes.talks[0], False
    for number in range(_list_swaps(game, expert)):
        swap = expert.mind.swaps[number]
        talk = _talk(notes, swap.partner, swap.deeds, state.in_sets)
        if talk.due > state.rounds:
            continue
        if not judged:
            judged = judge(expert, observe(game, expert, expert.seat)) >= 0
        deal, worth = _consider(expert, talk, swap.partner, swap.deeds, notes.hopes[swap.partner])
        if not worth:
            rest = _REST if swap.completes else 2 * _REST
            talk.due = state.rounds + rest + state.rounds // 8
        elif worth > most:
            best, most, chosen = deal, worth, talk
    if most:
        chosen.refusals += 1
        chosen.due = state.rounds + 1 + max(chosen.refusals - 4, 0) * (1 + state.rounds // 8)
        notes.hopes[best.partner] *= _HOPE_AFTER_REFUSAL
        notes.partner, notes.swap = best.partner, best.swap
        notes.deeds = state.players[expert.seat].deeds
    return best


@rule
def _any_of(diary: Diary, expert: Expert, deeds: Mask) -> Mask:
    """Those of these deeds that are in the group of a random one."""
    if not deeds:
        return 0
    rest = deeds
    for _ in range(int(uniform(diary) * count(deeds))):
        rest ^= expert.tables.deeds[lowest(rest)].bit
    return deeds & group_of(expert, rest).deeds


@routine
def random_deal(game: Game, expert: Expert, diary: Diary) -> Deal:
    """For training, which must see bad deals too. NOW has been judged."""
    state, partner = game.state, int(uniform(diary) * game.rules.seats)
    player = state.players[expert.seat]
    if not diary.learners >> partner & 1 or why_not_approach(game, player, partner) != Refusal.NONE:
        return NO_DEAL
    theirs = state.players[partner].deeds
    among = _in_common(game, player.deeds, theirs) if uniform(diary) < 0.8 else -1
    among &= ~state.built_on
    swap = _any_of(diary, expert, theirs & among)
    if uniform(diary) < 0.6 or not swap:
        swap |= _any_of(
            diary, expert, player.deeds & among & ~(group_of(expert, swap).deeds if swap else 0)
        )
    if not swap:
        return NO_DEAL
    spread = (uniform(diary) + uniform(diary) - 1) * 0.8 / expert.atlas.scale
    return fund(expert, Deal(partner, swap, _asking_price(expert, partner, swap) + int(spread), 0))

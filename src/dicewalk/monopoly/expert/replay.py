"""In training: records positions to learn from, and makes random moves."""

from dicewalk.monopoly.engine.codes import NONE, Refusal
from dicewalk.monopoly.engine.jit import but_lowest, count, lowest, routine, rule
from dicewalk.monopoly.engine.rng import below
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.expert.afterstate import fork, group_of, hand_over
from dicewalk.monopoly.expert.dealing import NO_DEAL, Deal, asking_price, fund
from dicewalk.monopoly.expert.evaluation import read
from dicewalk.monopoly.expert.hashing import keys_of
from dicewalk.monopoly.expert.proposing import in_common
from dicewalk.monopoly.expert.records import BEST, BLOCK, Afterstate, Expert, ReplayBuffer

_FINEST = 2**16
_WITH_GIFT = 0.5


@rule
def is_learning(expert: Expert, replay: ReplayBuffer) -> bool:
    return replay.learners >> expert.seat & 1 != 0


@routine
def uniform(replay: ReplayBuffer) -> float:
    return below(replay.luck, _FINEST) / _FINEST


@rule
def happens(expert: Expert, replay: ReplayBuffer, chance: float) -> bool:
    return is_learning(expert, replay) and uniform(replay) < chance


@routine
def _any_bit(replay: ReplayBuffer, mask: Mask) -> Mask:
    for _ in range(int(uniform(replay) * count(mask))):
        mask = but_lowest(mask)
    return mask ^ but_lowest(mask)


@rule
def _last_deeds(expert: Expert, held: Mask) -> Mask:
    """Each deed that would complete a group."""
    last = 0
    for number in range(expert.tables.rules.groups):
        lacking = expert.tables.groups[number].deeds & ~held
        last |= lacking if count(lacking) == 1 else 0
    return last


@routine
def _append(
    expert: Expert, replay: ReplayBuffer, position: Afterstate, cut: bool, receiver: int
) -> None:
    read(expert, position, keys_of(expert, position))
    sample, seats = replay.samples[replay.length], position.playing
    sample.game, sample.playing, sample.cut, sample.receiver = replay.game, seats, cut, receiver
    replay.length += 1
    while seats:
        row, seat = replay.inputs[replay.rows].values, lowest(seats)
        for word in range(len(row)):
            row[word] = expert.workspace.inputs[seat // BLOCK].values[word * BLOCK + seat % BLOCK]
        replay.rows, seats = replay.rows + 1, but_lowest(seats)


@routine
def record(expert: Expert, replay: ReplayBuffer, slot: int, cut: bool) -> None:
    """Now and then the same position follows with a gift, which must not harm its receiver."""
    position = expert.workspace.positions[slot]
    if replay.length + 2 > len(replay.samples) or replay.rows + 2 * count(position.playing) > len(
        replay.inputs
    ):
        return
    _append(expert, replay, position, cut, NONE)
    replay.due = cut
    if uniform(replay) < _WITH_GIFT:
        gifted, seat = fork(expert, slot, BEST), lowest(_any_bit(replay, position.playing))
        mine, deeds = gifted.deeds[seat], gifted.unsold
        for rival in range(expert.tables.rules.seats):
            deeds |= gifted.deeds[rival] & ~mine & ~gifted.in_sets
        draw, cash = uniform(replay), gifted.cash[seat]
        if draw < 0.7:  # The nearer a deed brings a set, the likelier it is to be misjudged.
            deeds &= _last_deeds(expert, mine) if draw < 0.5 else in_common(expert, mine, deeds)
        deed = _any_bit(replay, deeds) if draw < 0.85 else 0
        hand_over(expert, gifted, deed, seat)  # A gift is free, so any interest is put back.
        gifted.cash[seat] = cash + int(0.3 * uniform(replay) / expert.stats.scale) * (deed == 0)
        _append(expert, replay, gifted, False, seat)


@rule
def _any_group(expert: Expert, replay: ReplayBuffer, deeds: Mask) -> Mask:
    return group_of(expert, _any_bit(replay, deeds)).deeds if deeds else 0


@routine
def random_deal(game: Game, expert: Expert, replay: ReplayBuffer) -> Deal:
    """Training must see bad deals too. NOW has been observed."""
    state, partner = game.state, int(uniform(replay) * game.rules.seats)
    mine, theirs = state.players[expert.seat].deeds, state.players[partner].deeds
    if (
        why_not_approach(game, state.players[expert.seat], partner) != Refusal.NONE
        or not replay.learners >> partner & 1
    ):
        return NO_DEAL
    among = (in_common(expert, mine, theirs) if uniform(replay) < 0.6 else -1) & ~state.built_on
    take = _any_group(expert, replay, theirs & among)
    give = _any_group(expert, replay, mine & among & ~take) * (uniform(replay) < 0.6 or take == 0)
    take *= not give or uniform(replay) < 0.7
    swap = take & theirs | give & mine
    spread = (uniform(replay) + uniform(replay) - 1) * 0.8 / expert.stats.scale
    return fund(
        expert, Deal(partner, swap, asking_price(expert, mine, theirs, swap) + int(spread), 0)
    )

"""The network's forward pass: each seat's chance to win from an afterstate.

It is a Deep Sets model (Zaheer and others, 2017). The same layers read every seat, each seat is
scored from its own part and the sum of everyone's, and a softmax gives the chances. One more
outcome is that nobody wins, so a deal that breaks a stalemate can be good for both sides.
"""

from dicewalk.core.jit_lanes import LANES, Lanes, bits, larger, largest_other, total
from dicewalk.monopoly.engine.jit import count, highest, routine, rule
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.hashing import Keys, keys_of
from dicewalk.monopoly.expert.layers import (
    activate,
    encode,
    head,
    multiply,
    pool,
    update,
)
from dicewalk.monopoly.expert.records import BLOCK, Afterstate, Expert, Stack, Workspace
from dicewalk.monopoly.model.network import HIDDEN

_LOWEST = -40.0


@rule
def _exp(power: Lanes) -> Lanes:
    """For a power of at most 0. The maths library's last bit differs between processors."""
    small = larger(power, _LOWEST) * (1 / 32)
    value = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(5):
        value *= value
    return value


@routine
def evaluate(expert: Expert, position: Afterstate) -> float:
    """Fill in the position's chances, and return the expert's own.

    Bidders, and the two sides of an offer, meet the same positions, so the latest are kept.
    """
    keys, table = keys_of(expert, position), expert.workspace.transpositions
    known = table[keys.whole & len(table) - 1]
    if known.key != keys.whole:
        read(expert, position, keys)
        known.key, known.chances = keys.whole, _chances(expert, position.playing)
    for seat in range(expert.tables.rules.seats):
        position.chances[seat] = known.chances[seat]
    return float(known.chances[expert.seat])


@rule
def _stack(expert: Expert, playing: int) -> Stack:
    return expert.weights.stacks[int(count(playing) == 2)]


@rule
def _start_afresh(work: Workspace) -> None:
    for block in range(len(work.inputs)):
        for word in range(len(work.inputs[block].values)):
            work.inputs[block].values[word] = 0
        for unit in range(BLOCK * HIDDEN):
            work.accumulators[block].sums[unit] = 0


@routine
def read(expert: Expert, position: Afterstate, keys: Keys) -> None:
    """Bring the inputs up to date, and the first layer of each seat that is playing."""
    work, seats = expert.workspace, position.playing
    if work.summed != expert.network << LANES | seats:
        work.summed = expert.network << LANES | seats
        _start_afresh(work)
    describe(expert, position, keys)
    first = _stack(expert, seats).first
    for block in range(highest(seats) // BLOCK + 1):
        inputs, playing = work.inputs[block], seats >> block * BLOCK
        encode(work.features, block, playing, inputs.values, inputs.changes, inputs.changed)
        update(inputs.changes, inputs.changed, first, work.accumulators[block].sums)


@rule
def _chances(expert: Expert, playing: int) -> Lanes:
    work, weights, blocks = expert.workspace, _stack(expert, playing), highest(playing) // BLOCK + 1
    for unit in range(HIDDEN):
        work.pooled[unit] = 0
    for block in range(blocks):
        layer = work.accumulators[block]
        activate(layer.sums, layer.hidden)
        pool(layer.hidden, work.pooled)
        multiply(layer.hidden, weights.own, layer.own)
    multiply(work.pooled, weights.shared, work.shared)
    scores, stalling = (1 - bits(playing)) * -1e9, Lanes(0)
    for block in range(blocks):
        layer, seats = work.accumulators[block], bits(playing & 2**BLOCK - 1 << block * BLOCK)
        scores += seats * head(layer.own, work.shared, weights.winning)
        stalling += seats * head(layer.own, work.shared, weights.stalling)
    stalling = total(stalling) * (1 / count(playing))
    top = larger(larger(scores, stalling), largest_other(scores))
    odds = bits(playing) * _exp(scores - top)
    return odds / (total(odds) + _exp(stalling - top))

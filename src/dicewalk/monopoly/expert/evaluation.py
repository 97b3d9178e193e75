"""The network's forward pass: each seat's chance to win from an afterstate.

It is a Deep Sets model (Zaheer and others, 2017). The same layers read every seat, each seat is
scored from its own part and the sum of everyone's, and a softmax gives the chances. One more
outcome is that nobody wins, so a deal that breaks a stalemate can be good for both sides.
"""

from dicewalk.core.jit_lanes import LANES, Lanes, bits, larger, largest_other, part, total
from dicewalk.monopoly.engine.jit import but_lowest, count, highest, lowest, routine, rule
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.hashing import deeds_hash, position_hash
from dicewalk.monopoly.expert.layers import (
    HIDDEN_SHIFT,
    POOLED_SHIFT,
    activate,
    encode,
    multiply,
    pool,
    update,
)
from dicewalk.monopoly.expert.records import BLOCK, Afterstate, Expert, Stack, Workspace
from dicewalk.monopoly.model.network import HIDDEN, WIDTH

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
    deeds, table = deeds_hash(expert, position), expert.workspace.transpositions
    key = position_hash(expert, position, deeds)
    known = table[key & len(table) - 1]
    if known.key != key:
        read(expert, position, deeds)
        known.key, known.chances = key, _chances(expert, position.playing)
    for seat in range(expert.tables.rules.seats):
        position.chances[seat] = known.chances[seat]
    return position.chances[expert.seat]


@rule
def _stack(expert: Expert, playing: int) -> Stack:
    return expert.weights.stacks[int(count(playing) == 2)]


@rule
def _start_afresh(work: Workspace) -> None:
    for block in range(len(work.inputs)):
        for word in range(len(work.inputs[block].values)):
            work.inputs[block].values[word] = 0
    for seat in range(LANES):
        for unit in range(HIDDEN):
            work.accumulators[seat].sums[unit] = 0


@routine
def read(expert: Expert, position: Afterstate, deeds: int) -> None:
    """Bring the inputs up to date, and the first layer of each seat that is playing."""
    work, seats = expert.workspace, position.playing
    if work.summed != expert.network << LANES | seats:
        work.summed = expert.network << LANES | seats
        _start_afresh(work)
    describe(expert, position, deeds)
    first = _stack(expert, seats).first
    for block in range(highest(seats) // BLOCK + 1):
        inputs = work.inputs[block]
        encode(work.features, block, inputs.values, inputs.changes, inputs.changed)
    while seats:
        seat, seats = lowest(seats), but_lowest(seats)
        inputs, place, sums = work.inputs[seat // BLOCK], seat % BLOCK, work.accumulators[seat].sums
        update(inputs.changes, place, inputs.changed[place], first, sums)


@rule
def _chances(expert: Expert, playing: int) -> Lanes:
    work, weights, seats = expert.workspace, _stack(expert, playing), playing
    for unit in range(HIDDEN):
        work.pooled[unit] = 0
    while seats:
        layer, seats = work.accumulators[lowest(seats)], but_lowest(seats)
        activate(layer.sums, HIDDEN_SHIFT, work.hidden)
        pool(work.hidden, work.pooled)
        multiply(work.hidden, weights.own, layer.own)
    activate(work.pooled, POOLED_SHIFT, work.hidden)
    multiply(work.hidden, weights.shared, work.shared)
    scores, stalling, seats = (1 - bits(playing)) * -1e9, Lanes(0), playing
    while seats:
        own, winning = work.accumulators[lowest(seats)].own, Lanes(0)
        for run in range(WIDTH // LANES):
            joint = larger(part(own, run) + part(work.shared, run) * 2**POOLED_SHIFT, 0)
            winning += joint * part(weights.winning, run)
            stalling += joint * part(weights.stalling, run)
        scores += bits(seats & -seats) * total(winning)
        seats = but_lowest(seats)
    stalling = total(stalling) * (1 / count(playing))
    top = larger(larger(scores, stalling), largest_other(scores))
    odds = bits(playing) * _exp(scores - top)
    return odds / (total(odds) + _exp(stalling - top))

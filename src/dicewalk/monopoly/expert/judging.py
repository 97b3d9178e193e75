"""The network's forward pass: each seat's chance to win from a sketch.

It is a Deep Sets model (Zaheer and others, 2017). The same layers read every seat, each seat is
scored from its own part and the sum of everyone's, and a softmax gives the chances. One more
outcome is that nobody wins, so a deal that breaks a stalemate can be good for both sides.
"""

import numpy as np

from dicewalk.monopoly.engine.jit import count, routine, rule
from dicewalk.monopoly.expert.dense import add, dense, dot, rectify
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.records import Expert, Sketch
from dicewalk.monopoly.model.network import WIDTH

_LOWEST = -40.0


@rule
def _exp(power: float) -> float:
    """For a power of at most 0. The maths library's last bit differs between processors."""
    small = max(power, _LOWEST) / 256
    value = 1 + small * (1 + small * (0.5 + small / 6))
    for _ in range(8):
        value *= value
    return value


@routine
def judge(expert: Expert, sketch: Sketch) -> float:
    """Fill in the sketch's chances, and return the expert's own."""
    mind, weights, chances = expert.mind, expert.weights, sketch.chances
    seats = expert.tables.rules.seats
    describe(expert, sketch)
    for unit in range(WIDTH):
        mind.pooled[unit] = 0
    for seat in range(seats):
        if sketch.playing >> seat & 1:
            dense(sketch.seats[seat].features, weights.first, mind.hidden)
            rectify(mind.hidden)
            dense(mind.hidden, weights.second, mind.mixed[seat])
            add(mind.pooled, mind.mixed[seat].shared)
    stalling, top = 0.0, -np.inf
    for seat in range(seats):
        if sketch.playing >> seat & 1:
            joint = mind.mixed[seat].own
            add(joint, mind.pooled)
            rectify(joint)
            chances[seat] = dot(joint, weights.winning)
            stalling += dot(joint, weights.stalling)
            top = max(top, chances[seat])
    stalling /= count(sketch.playing)
    top = max(top, stalling)
    total = _exp(stalling - top)
    for seat in range(seats):
        chances[seat] = _exp(chances[seat] - top) if sketch.playing >> seat & 1 else 0.0
        total += chances[seat]
    for seat in range(seats):
        chances[seat] *= 1 / total
    return chances[expert.seat]

"""The network's forward pass: each seat's chance to win from a sketch.

It is a Deep Sets model (Zaheer and others, 2017). The same layers read every seat, each seat is
scored from its own part and the sum of everyone's, and a softmax gives the chances.
"""

from typing import cast

import numpy as np

from dicewalk.monopoly.engine.jit import count, routine, rule
from dicewalk.monopoly.expert.dense import dense
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.records import NOBODY, Expert, Sketch
from dicewalk.monopoly.model.network import HIDDEN, WIDTH

_ZERO = cast(float, np.float32(0))
_LOWEST = -40.0


@rule
def _exp(power: float) -> float:
    """For a power of at most 0. The maths library's last bit differs between processors."""
    small = max(power, _LOWEST) / 256
    value = 1 + small * (1 + small * (0.5 + small / 6))
    for _ in range(8):
        value *= value
    return value


@rule
def _softmax(sketch: Sketch) -> None:
    chances, top, total = sketch.chances, -np.inf, 0.0
    for outcome in range(NOBODY + 1):
        top = max(top, chances[outcome])
    for outcome in range(NOBODY + 1):
        chances[outcome] = _exp(chances[outcome] - top) * (chances[outcome] > -np.inf)
    for outcome in range(NOBODY + 1):
        total += chances[outcome]
    for outcome in range(NOBODY + 1):
        chances[outcome] *= 1 / total


@routine
def judge(expert: Expert, sketch: Sketch) -> float:
    """Fill in the sketch's chances, and return the expert's own."""
    mind, weights, seats = expert.mind, expert.weights, expert.tables.rules.seats
    describe(expert, sketch)
    mind.judged += 1
    for unit in range(WIDTH):
        mind.pooled[unit] = 0
    for seat in range(seats):
        if sketch.playing >> seat & 1:
            dense(sketch.seats[seat].features, weights.first, mind.hidden)
            for unit in range(HIDDEN):
                mind.hidden[unit] = max(mind.hidden[unit], _ZERO)
            dense(mind.hidden, weights.second, mind.mixed[seat])
            for unit in range(WIDTH):
                mind.pooled[unit] += mind.mixed[seat].shared[unit]
    stalling = 0.0
    for seat in range(NOBODY):
        sketch.chances[seat] = -np.inf
        if sketch.playing >> seat & 1:
            for unit in range(WIDTH):
                mind.joint[unit] = max(mind.mixed[seat].own[unit] + mind.pooled[unit], _ZERO)
            dense(mind.joint, weights.third, mind.heads)
            sketch.chances[seat] = mind.heads[0]
            stalling += np.float64(mind.heads[1])
    sketch.chances[NOBODY] = stalling / count(sketch.playing)
    _softmax(sketch)
    return sketch.chances[expert.seat]

"""The network's forward pass: each seat's chance to win from a sketch.

It is a Deep Sets model (Zaheer and others, 2017). The same layers read every seat, each seat is
scored from its own part and the sum of everyone's, and a softmax gives the chances. One more
outcome is that nobody wins, so a deal that breaks a stalemate can be good for both sides.
"""

import numpy as np

from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.engine.jit import count, routine, rule
from dicewalk.monopoly.expert.dense import add, dense, dot, rectify
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.records import Expert, Judgement, Sketch
from dicewalk.monopoly.model.network import WIDTH

_LOWEST = -40.0
_ODD = np.uint64(0x9E3779B97F4A7C15)


@rule
def _exp(power: float) -> float:
    """For a power of at most 0. The maths library's last bit differs between processors."""
    small = max(power, _LOWEST) / 256
    value = 1 + small * (1 + small * (0.5 + small / 6))
    for _ in range(8):
        value *= value
    return value


@rule
def _stir(key: np.uint64, number: int) -> np.uint64:
    key = np.multiply(key ^ np.uint64(np.int64(number)), _ODD)
    return np.uint64(key ^ key >> np.uint64(32))


@rule
def _fingerprint(expert: Expert, sketch: Sketch) -> int:
    """A hash of the network, and of all that the features are worked out from."""
    rules, seats, table = expert.tables.rules, _ODD, _stir(~_ODD, sketch.mortgaged)
    for seat in range(rules.seats):
        mine = sketch.seats[seat]
        token = mine.spot + (mine.jail_tries << 16) + (mine.jail_cards << 24)
        seats = _stir(_stir(_stir(seats, mine.cash), mine.deeds), token)
    for group in range(rules.groups):
        table = _stir(table, sketch.buildings[group])
    order = sketch.playing + (sketch.roller << 8) + (sketch.manager - NONE << 16)
    order += (int(sketch.staying) << 24) + (expert.network << 32)
    table = _stir(_stir(_stir(table, order), sketch.rounds), sketch.jackpot)
    return int(np.int64(_stir(seats ^ table, 0) >> np.uint64(1)))


@routine
def judge(expert: Expert, sketch: Sketch) -> float:
    """Fill in the sketch's chances, and return the expert's own.

    One sketch in five has just been judged, often by another seat, so a transposition table
    keeps the latest. The features are brought up to date only if they are needed.
    """
    key = _fingerprint(expert, sketch)
    known = expert.mind.judged[key % len(expert.mind.judged)]
    if known.key != key:
        _evaluate(expert, sketch, known)
        known.key = key
    for seat in range(len(known.chances)):
        sketch.chances[seat] = known.chances[seat]
    return sketch.chances[expert.seat]


@rule
def _evaluate(expert: Expert, sketch: Sketch, known: Judgement) -> None:
    mind, weights, chances = expert.mind, expert.weights, known.chances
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

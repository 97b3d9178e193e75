"""Rolls with exact chances, 64 at a time, from sixteen SFC64 generators (Doty-Humphrey).

A roll is written as its offset above the lowest roll. Weights that add up to 128 or less make one
even die, with some faces alike. A 16-bit draw gives three rolls of a small die or one of a large,
as the digits of a fraction (Lemire's method, batched). With finer weights it gives one roll, by
thresholds. The few draws that would bias either method are replaced, one by one.
"""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int16, int64, uint16, uint64
from numpy.typing import NDArray

from dicewalk.core.jit_rules import rule
from dicewalk.race.kernel.byte_board import BURST
from dicewalk.race.kernel.tally import MAX_LANES
from dicewalk.race.kernel.vector import (
    WIDTH,
    Vector,
    bits,
    load,
    load_double,
    lookup,
    multiply_high,
    narrow,
    rotate_left,
    store,
    vector_of,
    where,
)

MAX_FACES = 128
MAX_ROLLS = BURST * MAX_LANES
"""The most that one call of `roll` gives."""
KEY_WORDS = 65
"""Four for each generator, and one for the generator that replaces draws."""

_DRAWS = 2**16
_MOST_DIGITS = 3
_MAX_SURPLUS = 127
"""A replaced draw costs as much as a hundred others."""
_SPARE = KEY_WORDS - 1
_GOLDEN = uint64(0x9E3779B97F4A7C15)

DICE = np.dtype(
    [
        ("rolls", "u1", MAX_ROLLS + _MOST_DIGITS * WIDTH),
        ("generators", "u8", KEY_WORDS),
        ("key", "u8", KEY_WORDS),
        # The batches with draws to replace: where each starts, and which draws.
        ("flawed_at", "i8", MAX_ROLLS // WIDTH),
        ("flawed_draws", "u8", MAX_ROLLS // WIDTH),
        ("surplus", "u8"),
        # An even die, if there are digits.
        ("sides", "u8"),
        ("digits", "i8"),
        ("faces", "u1", MAX_FACES),
        ("relabelled", "?"),
        # Other dice.
        ("steps", "i8"),
        ("thresholds", "i2", MAX_FACES),
        ("offsets", "i2", MAX_FACES),
        ("offset_mask", "u8"),
        ("remainders", "u8", MAX_FACES),
    ],
    align=True,
)

Dice = Any
State = tuple[Vector, Vector, Vector, Vector]


def set_up(dice: Dice, weights: Mapping[int, int]) -> None:
    """Fill in a blank record for the dice with these weights, by rising roll."""
    lowest, total = min(weights), sum(weights.values())
    span = max(weights) - lowest
    if total <= MAX_FACES:
        sides, faces = total, [r - lowest for r, weight in weights.items() for _ in range(weight)]
        dice["faces"][:sides], dice["relabelled"] = faces, faces != list(range(sides))
        digits = _MOST_DIGITS if _DRAWS % sides**_MOST_DIGITS <= _MAX_SURPLUS else 1
        dice["sides"], dice["digits"], dice["surplus"] = sides, digits, _DRAWS % sides**digits
        return
    # Each roll gets its whole number of draws, and the surplus is shared out by the remainders.
    shares = {roll - lowest: divmod(weight * _DRAWS, total) for roll, weight in weights.items()}
    draws = {offset: whole for offset, (whole, _) in shares.items() if whole}
    dice["steps"] = steps = len(draws)
    dice["surplus"] = surplus = _DRAWS - sum(draws.values())
    dice["thresholds"][:steps] = [*accumulate(draws.values(), initial=surplus - _DRAWS // 2)][:-1]
    dice["offsets"][:steps] = list(draws)
    dice["offset_mask"] = 2 ** span.bit_length() - 1
    scale = 64 - max(remainder for _, remainder in shares.values()).bit_length()
    dice["remainders"][list(shares)] = np.array([r << scale for _, r in shares.values()], uint64)


def key_for(seed: int, first_game: int) -> NDArray[uint64]:
    sequence = np.random.SeedSequence(seed, spawn_key=(first_game,))
    return np.asarray(sequence.generate_state(KEY_WORDS, uint64), uint64)


@rule
def reseed(dice: Dice, epoch: int) -> None:
    """Start the stream of one epoch, which can thus be found again without those before it."""
    for word in range(KEY_WORDS):
        dice.generators[word] = _mixed(dice.key[word] + uint64(epoch) * _GOLDEN)


@rule
def roll(dice: Dice, count: int) -> None:
    """Fill the first `count` of `dice.rolls`."""
    # Each call is compiled knowing its digits, which leaves no loop within the loop.
    if dice.digits == _MOST_DIGITS:
        _roll(dice, count, _MOST_DIGITS)
    elif dice.digits:
        _roll(dice, count, 1)
    else:
        _roll(dice, count, 0)
    if dice.relabelled:
        faces = load_double(dice.faces, 0)
        for at in range(0, count, WIDTH):
            store(dice.rolls, at, lookup(faces, load(dice.rolls, at)))


@rule
def _roll(dice: Dice, count: int, digits: int) -> None:
    words, sides, surplus, flaws = dice.generators, dice.sides, dice.surplus, uint64(0)
    # Two sets of generators, since each step of one must wait for its last.
    left, right = _load_state(words, 0), _load_state(words, 32)
    for at in range(0, count, WIDTH * max(digits, 1)):
        first, left = _next_draws(left)
        second, right = _next_draws(right)
        if digits:
            for digit in range(digits):
                offsets = narrow(multiply_high(first, sides), multiply_high(second, sides))
                store(dice.rolls, at + digit * WIDTH, offsets)
                first, second = first * sides, second * sides
            flawed = bits(first < surplus) | bits(second < surplus) << uint64(32)
        else:
            one, other = _by_thresholds(dice, vector_of(first, int16), vector_of(second, int16))
            store(dice.rolls, at, narrow(one, other))
            flawed = bits(one) | bits(other) << uint64(32)
        # Listed without a branch, which could not be predicted.
        dice.flawed_at[flaws], dice.flawed_draws[flaws] = at, flawed
        flaws += uint64(flawed != 0)
    _store_state(words, 0, left)
    _store_state(words, 32, right)
    for flaw in range(flaws):
        flawed = dice.flawed_draws[flaw]
        while flawed:
            draw, flawed = int64(trailing_zeros(flawed)), flawed & flawed - uint64(1)
            lane = draw % 32 // 8 * 16 + draw // 32 * 8 + draw % 8  # Where `narrow` put it.
            _replace(dice, dice.flawed_at[flaw] + lane, digits)


@rule
def _by_thresholds(dice: Dice, first: Vector, second: Vector) -> tuple[Vector, Vector]:
    """The offsets for some draws, or -1 for those of the surplus."""
    one = other = vector_of(-1, int16)
    for step in range(dice.steps):
        threshold, offset = dice.thresholds[step], vector_of(dice.offsets[step], int16)
        one, other = where(first < threshold, one, offset), where(second < threshold, other, offset)
    return one, other


@rule
def _load_state(words: NDArray[uint64], at: int) -> State:
    return load(words, at), load(words, at + 8), load(words, at + 16), load(words, at + 24)


@rule
def _store_state(words: NDArray[uint64], at: int, state: State) -> None:
    store(words, at, state[0])
    store(words, at + 8, state[1])
    store(words, at + 16, state[2])
    store(words, at + 24, state[3])


@rule
def _next_draws(state: State) -> tuple[Vector, State]:
    a, b, c, counter = state
    words = a + b + counter
    after = b ^ (b >> 11), c + (c << 3), rotate_left(c, 24) + words, counter + 1
    return vector_of(words, uint16), after


@rule
def _replace(dice: Dice, at: int, digits: int) -> None:
    while digits:
        draw = _spare_word(dice) >> uint64(48)
        for digit in range(digits):
            product = draw * dice.sides
            dice.rolls[at + digit * WIDTH] = product >> uint64(16)
            draw = product & uint64(0xFFFF)
        if draw >= dice.surplus:
            return
    # Any offset, accepted in proportion to its remainder.
    while True:
        dice.rolls[at] = offset = _spare_word(dice) & dice.offset_mask
        if _spare_word(dice) < dice.remainders[offset]:
            return


@rule
def _spare_word(dice: Dice) -> uint64:
    dice.generators[_SPARE] += _GOLDEN
    return _mixed(dice.generators[_SPARE])


@rule
def _mixed(word: uint64) -> uint64:
    """The output function of SplitMix64."""
    word = (word ^ word >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> uint64(27)) * uint64(0x94D049BB133111EB)
    return word ^ word >> uint64(31)

"""Rolls with exact chances, 64 at a time, from eight SFC64 generators (Doty-Humphrey).

A roll is written as its offset above the lowest roll. Each 16-bit draw gives several rolls of
an even die, as the digits of a fraction (Lemire's method, batched), or one roll of any other dice,
by thresholds. The few draws that would bias either method are replaced, one by one.
"""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int16, uint16, uint64
from numpy.typing import NDArray

from dicewalk.core.jit import inlined
from dicewalk.race.kernel.vector import (
    WIDTH,
    Vector,
    bits,
    load,
    multiply_high,
    narrow,
    rotate_left,
    store,
    vector_of,
    where,
)

MAX_FACES = 128
MAX_ROLLS = 8192
"""The most that one call of `roll` gives."""
KEY_WORDS = 33
"""Four for each generator, and one for the generator that replaces draws."""

_DRAWS = 2**16
_MAX_DIGITS = 8
_MAX_SURPLUS = 256
"""A replaced draw costs as much as a hundred others."""
_SPARE = KEY_WORDS - 1
_GOLDEN = uint64(0x9E3779B97F4A7C15)

DICE = np.dtype(
    [
        ("rolls", "u1", MAX_ROLLS + _MAX_DIGITS * WIDTH),
        ("generators", "u8", KEY_WORDS),
        ("key", "u8", KEY_WORDS),
        # The vectors with draws to replace: where each starts, and which lanes.
        ("flawed_at", "i8", MAX_ROLLS // WIDTH + 1),
        ("flawed_lanes", "u8", MAX_ROLLS // WIDTH + 1),
        ("surplus", "u8"),
        # An even die, if there are digits.
        ("sides", "u8"),
        ("digits", "i8"),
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


def set_up(dice: Dice, weights: Mapping[int, int]) -> None:
    """Fill in a blank record for the dice with these weights, by rising roll."""
    lowest, sides = min(weights), len(weights)
    span, total = max(weights) - lowest, sum(weights.values())
    if total == sides == span + 1:
        counts = range(1, _MAX_DIGITS + 1)
        digits = max(n for n in counts if _DRAWS % sides**n <= _MAX_SURPLUS)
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
    return np.random.SeedSequence(seed, spawn_key=(first_game,)).generate_state(KEY_WORDS, uint64)


@inlined
def reseed(dice: Dice, epoch: int) -> None:
    """Start the stream of one epoch, which can thus be found again without those before it."""
    for word in range(KEY_WORDS):
        dice.generators[word] = _mixed(dice.key[word] + uint64(epoch) * _GOLDEN)


@inlined
def roll(dice: Dice, count: int) -> None:
    """Fill the first `count` of `dice.rolls`."""
    words, digits, steps = dice.generators, dice.digits, dice.steps
    sides, surplus = dice.sides, dice.surplus
    state = load(words, 0), load(words, 8), load(words, 16), load(words, 24)
    at = flaws = 0
    while at < count:
        first, state = _next_draws(state)
        second, state = _next_draws(state)
        dice.flawed_at[flaws] = at
        if digits:
            for _ in range(digits):
                offsets = narrow(multiply_high(first, sides), multiply_high(second, sides))
                store(dice.rolls, at, offsets)
                first, second, at = first * sides, second * sides, at + WIDTH
            flawed = bits(narrow(first < surplus, second < surplus))
        else:
            first_signed, second_signed = vector_of(first, int16), vector_of(second, int16)
            one = other = vector_of(-1, int16)
            for step in range(steps):
                threshold, offset = dice.thresholds[step], dice.offsets[step]
                one = where(first_signed < threshold, one, vector_of(offset, int16))
                other = where(second_signed < threshold, other, vector_of(offset, int16))
            offsets = narrow(one, other)
            store(dice.rolls, at, offsets)
            flawed, at = bits(offsets), at + WIDTH
        # Listed without a branch, which could not be predicted.
        dice.flawed_lanes[flaws] = flawed
        flaws += flawed != 0
    store(words, 0, state[0])
    store(words, 8, state[1])
    store(words, 16, state[2])
    store(words, 24, state[3])
    for flaw in range(flaws):
        flawed = dice.flawed_lanes[flaw]
        while flawed:
            _replace(dice, dice.flawed_at[flaw] + np.int64(trailing_zeros(flawed)))
            flawed &= flawed - uint64(1)


@inlined
def _next_draws(state: Any) -> tuple[Vector, Any]:
    a, b, c, counter = state
    words = a + b + counter
    after = b ^ (b >> 11), c + (c << 3), rotate_left(c, 24) + words, counter + 1
    return vector_of(words, uint16), after


@inlined
def _replace(dice: Dice, at: int) -> None:
    while dice.digits:
        draw = _spare_word(dice) >> uint64(48)
        for digit in range(dice.digits):
            product = draw * dice.sides
            dice.rolls[at + digit * WIDTH], draw = product >> uint64(16), product & uint64(0xFFFF)
        if draw >= dice.surplus:
            return
    # Any offset, accepted in proportion to its remainder.
    while True:
        dice.rolls[at] = offset = _spare_word(dice) & dice.offset_mask
        if _spare_word(dice) < dice.remainders[offset]:
            return


@inlined
def _spare_word(dice: Dice) -> uint64:
    dice.generators[_SPARE] += _GOLDEN
    return _mixed(dice.generators[_SPARE])


@inlined
def _mixed(word: uint64) -> uint64:
    """The output function of SplitMix64."""
    word = (word ^ word >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> uint64(27)) * uint64(0x94D049BB133111EB)
    return word ^ word >> uint64(31)

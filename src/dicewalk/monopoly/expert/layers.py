"""The network's layers in vector registers, in 16-bit fixed point.

Sums of whole numbers are exact in any order, so every processor gives the same bits, and a layer
can be brought up to date by its changed inputs alone. Each function is also its own plain version.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from dicewalk.core.jit_lanes import ARRAY_DATA, LANES, intrinsic, shuffle
from dicewalk.core.records import blank
from dicewalk.monopoly.engine.jit import teach
from dicewalk.monopoly.expert.feature_layout import LINEAR, SQUASHED
from dicewalk.monopoly.expert.records import BLOCK, Weights
from dicewalk.monopoly.model.network import FEATURES, WIDTH, stack

INPUT_UNIT = 2**12
HIDDEN_SHIFT, POOLED_SHIFT = 13, 2
_LARGEST_INPUT = 7 * INPUT_UNIT  # So that the difference of two fits in 16 bits.
_LARGEST = 2**15 - 1
_WEIGHT_UNIT = 2**12
_SHORT, _INT, _FLOAT = ir.IntType(16), ir.IntType(32), ir.FloatType()
_WORDS, _PAIRS = ir.VectorType(_INT, LANES), ir.VectorType(_SHORT, 2 * LANES)
_RUN = 16
"""The sums that are added to at once: a register of AVX-512, or two of AVX2."""


def quantise(values: NDArray[np.float32]) -> NDArray[Any]:
    """An array of one `Weights`. ReLU layers can be scaled, so unusually large weights fit too."""
    array = blank(Weights)
    for layers, playing in zip(array[0].stacks, (3, 2), strict=True):
        first, second, heads = stack(values, playing)
        units = [min(_WEIGHT_UNIT, _LARGEST / (abs(each).max() + 1e-9)) for each in (first, second)]
        parts = first * units[0], second[:, :WIDTH] * units[1], second[:, WIDTH:] * units[1]
        for name, part in zip(("first", "own", "shared"), parts, strict=True):
            layers[name] = np.rint(part).reshape(-1, 2, part.shape[1]).transpose(0, 2, 1).ravel()
        layers.winning, layers.stalling = heads * (2**HIDDEN_SHIFT / INPUT_UNIT / np.prod(units))
    return array


def encode(features: Any, block: int, values: Any, changes: Any, changed: Any) -> None:
    """Fill in the arrays of a block's `Inputs`. No linear feature is below 0."""
    x = np.frombuffer(features.tobytes(), np.float32).reshape(FEATURES, -1, BLOCK)[:, block]
    linear, squashed, rooted = np.split(x, [LINEAR, LINEAR + SQUASHED])
    x = np.vstack([linear, squashed / (1 + abs(squashed)), np.sqrt(np.maximum(rooted, 0))])
    x = np.rint(np.minimum(x * INPUT_UNIT, _LARGEST_INPUT)).astype(np.int16)
    new = x.reshape(-1, 2, BLOCK).transpose(0, 2, 1).ravel()
    changes[:] = (new - values.view(np.int16)).view(np.int32)
    values[:] = new.view(np.int32)
    changed[:] = 2 ** np.arange(FEATURES // 2) @ (changes.reshape(-1, BLOCK) != 0)


def multiply(inputs: Any, weights: Any, sums: Any) -> None:
    pairs = inputs.astype(np.int64).reshape(-1, 1, 2)
    sums[:] = (pairs * weights.reshape(len(pairs), -1, 2)).sum(axis=(0, 2))


def update(changes: Any, seat: int, changed: int, weights: Any, sums: Any) -> None:
    """Add the seat's changed inputs times their weights."""
    before = sums.copy()
    multiply(changes[seat::BLOCK].copy().view(np.int16), weights, sums)
    sums += before


def activate(sums: Any, shift: int, hidden: Any) -> None:
    hidden[:] = np.clip(sums >> shift, 0, _LARGEST)


def pool(hidden: Any, sums: Any) -> None:
    sums += hidden


class _Memory:
    """An argument of a layer, while that is being compiled."""

    def __init__(self, builder: Any, start: Any, length: int) -> None:
        self.builder, self.start, self.length = builder, start, length

    def _address(self, lanes: int, place: Any) -> Any:
        start = self.builder.gep(self.start, [_INT(place) if isinstance(place, int) else place])
        return self.builder.bitcast(start, ir.VectorType(start.type.pointee, lanes).as_pointer())

    def load(self, lanes: int = 0, place: Any = 0) -> Any:
        return self.builder.load(self._address(lanes or self.length, place), align=2)

    def store(self, vector: Any, place: int = 0) -> None:
        self.builder.store(vector, self._address(vector.type.count, place), align=2)


def _as(lane: Any, vector: Any) -> Any:
    return ir.VectorType(lane, vector.type.count)


def _all(vector: Any, number: float) -> Any:
    return vector.type([number] * vector.type.count)


def _bound(builder: Any, vector: Any, sign: str, limit: float) -> Any:
    compare = builder.fcmp_ordered if vector.type.element == _FLOAT else builder.icmp_signed
    return builder.select(compare(sign, vector, _all(vector, limit)), vector, _all(vector, limit))


def _fixed_point(builder: Any, features: _Memory, number: int) -> Any:
    """Of this feature and the next but one, in the lower half of each word."""
    halves = (features.load(BLOCK, (number + n) * LANES) for n in (0, 2))
    x = builder.shuffle_vector(*halves, _WORDS([*range(LANES)]))
    if LINEAR <= number < LINEAR + SQUASHED:
        x = builder.fdiv(x, builder.fadd(intrinsic(builder, "fabs", x), _all(x, 1)))
    else:
        x = x if number < LINEAR else intrinsic(builder, "sqrt", _bound(builder, x, ">", 0))
        x = _bound(builder, x, "<", _LARGEST_INPUT / INPUT_UNIT)
    # The last bit of a sum so large is worth one part in INPUT_UNIT.
    return builder.bitcast(builder.fadd(x, _all(x, 1.5 * 2**23 / INPUT_UNIT)), _WORDS)


def _encode(
    builder: Any, features: _Memory, block: Any, values: _Memory, changes: _Memory, changed: _Memory
) -> None:
    features.start = builder.gep(features.start, [builder.mul(block, block.type(BLOCK))])
    masks = [_WORDS(None)] * 2
    for pair in range(0, FEATURES // 2, 2):
        low, high = (_fixed_point(builder, features, 2 * pair + n) for n in (0, 1))
        new = builder.or_(builder.and_(low, _all(low, 0xFFFF)), builder.shl(high, _all(high, 16)))
        old = values.load(LANES, pair * BLOCK)
        change = builder.sub(*(builder.bitcast(each, _PAIRS) for each in (new, old)))
        values.store(new, pair * BLOCK)
        changes.store(builder.bitcast(change, _WORDS), pair * BLOCK)
        bits = _WORDS([1 << pair % 32 + lane // BLOCK for lane in range(LANES)])
        bits = builder.select(builder.icmp_signed("!=", new, old), bits, _WORDS(None))
        masks[pair // 32] = builder.or_(masks[pair // 32], bits)
    # Each seat's 64 bits are in four words: for even and odd pairs, and below and above 32.
    words = [n // 2 + n % 2 * LANES for n in range(LANES)]
    evens, odds = (
        builder.shuffle_vector(*masks, _WORDS([n + k for n in words])) for k in (0, BLOCK)
    )
    changed.store(builder.bitcast(builder.or_(evens, odds), changed.load().type))


def _add_rows(builder: Any, pair: Any, number: Any, weights: _Memory, totals: Any) -> None:
    """Add two inputs times their rows, in the form that LLVM makes one instruction of (pmaddwd)."""
    pair = builder.bitcast(pair, ir.VectorType(_INT, 1))
    pairs = builder.bitcast(shuffle(builder, pair, [0] * _RUN), ir.VectorType(_SHORT, 2 * _RUN))
    row, wide = builder.mul(number, _INT(2 * _RUN * len(totals))), _as(_INT, pairs)
    for part, total in enumerate(totals):
        both = weights.load(2 * _RUN, builder.add(row, _INT(2 * _RUN * part), flags=["nsw"]))
        products = builder.mul(builder.sext(pairs, wide), builder.sext(both, wide))
        even, odd = (shuffle(builder, products, range(first, 2 * _RUN, 2)) for first in (0, 1))
        builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)


def _multiply(builder: Any, inputs: _Memory, weights: _Memory, sums: _Memory) -> None:
    """Even and odd pairs are summed apart, since each sum must wait for the one before it."""
    zeros, runs = ir.VectorType(_INT, _RUN)(None), range(sums.length // _RUN)
    halves = [[cgutils.alloca_once_value(builder, zeros) for _ in runs] for _ in range(2)]
    with cgutils.for_range(builder, _INT(inputs.length // 4)) as loop:
        for odd, totals in enumerate(halves):
            number = builder.add(builder.mul(loop.index, _INT(2)), _INT(odd))
            pair = inputs.load(2, builder.mul(number, _INT(2)))
            _add_rows(builder, pair, number, weights, totals)
    for run, pair in enumerate(zip(*halves, strict=True)):
        sums.store(builder.add(*map(builder.load, pair)), run * _RUN)


def _update(
    builder: Any, changes: _Memory, seat: Any, changed: Any, weights: _Memory, sums: _Memory
) -> None:
    left = cgutils.alloca_once_value(builder, changed)
    parts = (sums.load(_RUN, place) for place in range(0, sums.length, _RUN))
    totals = [cgutils.alloca_once_value(builder, part) for part in parts]
    with cgutils.for_range(builder, builder.ctpop(changed)):
        bits = builder.load(left)
        builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), left)
        number = builder.cttz(bits, cgutils.true_bit)
        pair = changes.load(1, builder.add(builder.mul(number, number.type(BLOCK)), seat))
        _add_rows(builder, pair, builder.trunc(number, _INT), weights, totals)
    for run, total in enumerate(totals):
        sums.store(builder.load(total), run * _RUN)


def _activate(builder: Any, sums: _Memory, shift: Any, hidden: _Memory) -> None:
    one = builder.bitcast(builder.trunc(shift, _INT), ir.VectorType(_INT, 1))
    x = builder.ashr(sums.load(), shuffle(builder, one, [0] * sums.length))
    x = _bound(builder, _bound(builder, x, ">", -_LARGEST - 1), "<", _LARGEST)  # One instruction.
    hidden.store(_bound(builder, builder.trunc(x, _as(_SHORT, x)), ">", 0))


def _pool(builder: Any, hidden: _Memory, sums: _Memory) -> None:
    total = sums.load()
    sums.store(builder.add(total, builder.sext(hidden.load(), total.type)))


def _compile_as(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def argument(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return _Memory(builder, builder.extract_value(value, ARRAY_DATA), kind.nitems)
            if isinstance(kind, types.Record):
                return _Memory(builder, builder.bitcast(value, _FLOAT.as_pointer()), FEATURES)
            return value

        body(builder, *map(argument, signature.args, values))
        return context.get_dummy_value()

    teach(function, types.none, emit)


_compile_as(encode, _encode)
_compile_as(multiply, _multiply)
_compile_as(update, _update)
_compile_as(activate, _activate)
_compile_as(pool, _pool)

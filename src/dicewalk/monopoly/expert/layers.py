"""The network's layers in vector registers, in 16-bit fixed point.

Sums of whole numbers are exact in any order, so every processor gives the same bits, and a layer
can be brought up to date by its changed inputs alone. Each function is also its own plain version.
"""

from collections.abc import Callable
from functools import reduce
from itertools import chain, product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from dicewalk.core.jit_lanes import ARRAY_DATA, LANES, LANES_TYPE, Lanes, intrinsic, shuffle
from dicewalk.core.records import blank
from dicewalk.monopoly.engine.jit import teach
from dicewalk.monopoly.expert.feature_layout import LINEAR, SQUASHED
from dicewalk.monopoly.expert.records import BLOCK, Weights
from dicewalk.monopoly.model.network import FEATURES, HIDDEN, WIDTH, stack

INPUT_UNIT = 2**12
_HIDDEN_SHIFT = 13
_LARGEST_INPUT = 7 * INPUT_UNIT  # So that the difference of two fits in 16 bits.
_LARGEST = 2**15 - 1
_WEIGHT_UNIT = 2**12
_SHORT, _INT, _FLOAT = ir.IntType(16), ir.IntType(32), ir.FloatType()
_RUN = 16
"""The sums that are added to at once: a register of AVX-512, or two of AVX2."""
_TOGETHER = BLOCK if "+avx512bw" in cpu_target.target_context.codegen().magic_tuple()[2] else 2
"""The seats whose sums fit in the registers at once."""
_WORDS, _PAIRS = ir.VectorType(_INT, _RUN), ir.VectorType(_SHORT, 2 * _RUN)


def quantise(values: NDArray[np.float32]) -> NDArray[Any]:
    """An array of one `Weights`. ReLU layers can be scaled, so unusually large weights fit too."""
    array = blank(Weights)
    for layers, playing in zip(array[0].stacks, (3, 2), strict=True):
        first, second, heads = stack(values, playing)
        units = [min(_WEIGHT_UNIT, _LARGEST / (abs(each).max() + 1e-9)) for each in (first, second)]
        parts = first * units[0], second[:, :WIDTH] * units[1], second[:, WIDTH:] * units[1]
        for name, part in zip(("first", "own", "shared"), parts, strict=True):
            layers[name] = np.rint(part).reshape(-1, 2, part.shape[1]).transpose(0, 2, 1).ravel()
        layers.winning, layers.stalling = heads * (2**_HIDDEN_SHIFT / INPUT_UNIT / np.prod(units))
    return array


def encode(features: Any, block: int, seats: int, values: Any, changes: Any, changed: Any) -> None:
    """Fill in a block's `Inputs`, with 0 for any seat of it that is not in the mask `seats`.

    No linear feature is below 0.
    """
    x = np.frombuffer(features.tobytes(), np.float32).reshape(FEATURES, -1, BLOCK)[:, block]
    linear, squashed, rooted = np.split(x, [LINEAR, LINEAR + SQUASHED])
    x = np.vstack([linear, squashed / (1 + abs(squashed)), np.sqrt(np.maximum(rooted, 0))])
    x = np.where(seats >> np.arange(BLOCK) & 1, x, 0)
    x = np.rint(np.minimum(x * INPUT_UNIT, _LARGEST_INPUT)).astype(np.int16)
    new = x.reshape(-1, 2, BLOCK).transpose(0, 2, 1).ravel()
    changes[:] = (new - values.view(np.int16)).view(np.int32)
    values[:] = new.view(np.int32)
    changed[:BLOCK] = 2 ** np.arange(FEATURES // 2) @ (changes.reshape(-1, BLOCK) != 0)


def multiply(inputs: Any, weights: Any, sums: Any) -> None:
    """Each seat's row of inputs."""
    matrix = weights.reshape(-1, WIDTH, 2)
    sums[:] = np.einsum("spi,pui", inputs.reshape(-1, len(matrix), 2), matrix, dtype=int).ravel()


def update(changes: Any, changed: Any, weights: Any, sums: Any) -> None:
    """Add each seat's changed inputs times their weights."""
    pairs, matrix = changes.view(np.int16).reshape(-1, BLOCK, 2), weights.reshape(-1, HIDDEN, 2)
    sums += np.einsum("psi,pui->su", pairs, matrix, dtype=int).ravel()


def activate(sums: Any, hidden: Any) -> None:
    hidden[:] = np.clip(sums >> _HIDDEN_SHIFT, 0, _LARGEST)


def pool(hidden: Any, pooled: Any) -> None:
    """Add the mean of a block's seats."""
    pooled[:] = np.minimum(pooled + hidden.reshape(BLOCK, -1).sum(axis=0) // BLOCK, _LARGEST)


def head(own: Any, shared: Any, weights: Any) -> Lanes:
    """The score of each seat in a block, in its lane of every block."""
    x = np.float32(own.reshape(BLOCK, -1)) + np.float32(shared) * BLOCK
    x = np.maximum(x, 0) * weights
    while x.size > BLOCK:
        x = np.add(*np.hsplit(x, 2))
    return Lanes(np.resize(x, LANES))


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


def _joined(builder: Any, first: Any, second: Any) -> Any:
    size = 2 * first.type.count
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, size)([*range(size)]))


def _fixed_point(builder: Any, features: _Memory, numbers: range) -> Any:
    """Of these four features, in the lower half of each word."""
    a, b, c, d = (features.load(BLOCK, number * LANES) for number in numbers)
    x = _joined(builder, _joined(builder, a, b), _joined(builder, c, d))
    kinds = np.digitize(np.repeat(numbers, BLOCK), [LINEAR, LINEAR + SQUASHED])
    squashed = builder.fdiv(x, builder.fadd(intrinsic(builder, "fabs", x), _all(x, 1)))
    x = intrinsic(builder, "sqrt", _bound(builder, x, ">", 0)) if min(kinds) == 2 else x
    x = _bound(builder, x, "<", _LARGEST_INPUT / INPUT_UNIT)
    x = builder.select(_as(cgutils.bool_t, x)((kinds == 1).tolist()), squashed, x)
    # The last bit of a sum so large is worth one part in INPUT_UNIT.
    return builder.bitcast(builder.fadd(x, _all(x, 1.5 * 2**23 / INPUT_UNIT)), _WORDS)


def _encode(builder: Any, features: _Memory, block: Any, seats: Any, *inputs: _Memory) -> None:
    values, changes, changed = inputs
    features.start = builder.gep(features.start, [builder.mul(block, block.type(BLOCK))])
    playing = builder.bitcast(seats, ir.VectorType(cgutils.bool_t, 64))
    playing = shuffle(builder, playing, [lane % BLOCK for lane in range(_RUN)])
    masks, step = [_WORDS(None)] * 2, _RUN // BLOCK
    for pair in range(0, FEATURES // 2, step):
        numbers = range(2 * pair, 2 * (pair + step))
        low, high = (_fixed_point(builder, features, numbers[n::2]) for n in (0, 1))
        new = builder.or_(builder.and_(low, _all(low, 0xFFFF)), builder.shl(high, _all(high, 16)))
        new, old = builder.select(playing, new, _WORDS(None)), values.load(_RUN, pair * BLOCK)
        change = builder.sub(*(builder.bitcast(each, _PAIRS) for each in (new, old)))
        values.store(new, pair * BLOCK)
        changes.store(builder.bitcast(change, _WORDS), pair * BLOCK)
        bits = _WORDS([1 << pair % 32 + lane // BLOCK for lane in range(_RUN)])
        bits = builder.select(builder.icmp_signed("!=", new, old), bits, _WORDS(None))
        masks[pair // 32] = builder.or_(masks[pair // 32], bits)
    # Each seat's 64 bits are in two words, below and above 32, for each pair in a step.
    places = np.arange(2 * _RUN).reshape(2, step, BLOCK).transpose(1, 2, 0).reshape(step, -1)
    parts = (shuffle(builder, _joined(builder, *masks), each.tolist()) for each in places)
    changed.store(builder.bitcast(reduce(builder.or_, parts), changed.load(BLOCK).type))


def _add_rows(builder: Any, pair: Any, number: Any, weights: _Memory, totals: Any) -> None:
    """Add two inputs times their rows, in the form that LLVM makes one instruction of (pmaddwd)."""
    pair = builder.bitcast(pair, ir.VectorType(_INT, 1))
    pairs = builder.bitcast(shuffle(builder, pair, [0] * _RUN), _PAIRS)
    row, wide = builder.mul(number, number.type(2 * _RUN * len(totals))), _as(_INT, pairs)
    for part, total in enumerate(totals):
        both = weights.load(2 * _RUN, builder.add(row, row.type(2 * _RUN * part)))
        products = builder.mul(builder.sext(pairs, wide), builder.sext(both, wide))
        even, odd = (shuffle(builder, products, range(first, 2 * _RUN, 2)) for first in (0, 1))
        builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)


def _multiply(builder: Any, inputs: _Memory, weights: _Memory, sums: _Memory) -> None:
    """Each sum waits for the one before it, so a lone row is cut into as many parts as a block."""
    rows, steps, runs = inputs.length // HIDDEN, inputs.length // 2 // BLOCK, range(WIDTH // _RUN)
    parts = [[cgutils.alloca_once_value(builder, _WORDS(None)) for _ in runs] for _ in range(BLOCK)]
    for together in np.arange(BLOCK).reshape(-1, _TOGETHER).tolist():
        with cgutils.for_range(builder, cgutils.intp_t(steps)) as loop:
            for part in together:
                place = builder.add(loop.index, loop.index.type(part * steps))
                pair = inputs.load(2, builder.add(place, place))
                _add_rows(builder, pair, place if rows == 1 else loop.index, weights, parts[part])
    for row, run in product(range(rows), runs):
        each = (builder.load(totals[run]) for totals in parts[row::rows])
        sums.store(reduce(builder.add, each), row * WIDTH + run * _RUN)


def _update(
    builder: Any, changes: _Memory, changed: _Memory, weights: _Memory, sums: _Memory
) -> None:
    """Much the same inputs change for every seat, so with AVX-512 two seats share a pass."""
    for seats in np.arange(BLOCK).reshape(-1, _TOGETHER * WIDTH // HIDDEN).tolist():
        masks = (builder.extract_element(changed.load(1, seat), _INT(0)) for seat in seats)
        words = reduce(builder.or_, masks)
        left = cgutils.alloca_once_value(builder, words)
        places = [range(seat * HIDDEN, (seat + 1) * HIDDEN, _RUN) for seat in seats]
        totals = {p: cgutils.alloca_once_value(builder, sums.load(_RUN, p)) for p in chain(*places)}
        with cgutils.for_range(builder, builder.ctpop(words)):
            bits = builder.load(left)
            builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), left)
            number = builder.cttz(bits, cgutils.true_bit)
            first = builder.mul(number, number.type(BLOCK))
            for seat, own in zip(seats, places, strict=True):
                pair = changes.load(1, builder.add(first, first.type(seat)))
                _add_rows(builder, pair, number, weights, [totals[place] for place in own])
        for place, total in totals.items():
            sums.store(builder.load(total), place)


def _head(builder: Any, own: _Memory, shared: _Memory, weights: _Memory) -> Any:
    x, pooled = (builder.sitofp(each, _as(_FLOAT, each)) for each in (own.load(), shared.load()))
    pooled, tiled = builder.fmul(pooled, _all(pooled, BLOCK)), [*range(WIDTH)] * BLOCK
    x = _bound(builder, builder.fadd(x, shuffle(builder, pooled, tiled)), ">", 0)
    x = builder.fmul(x, shuffle(builder, weights.load(), tiled))
    while x.type.count > BLOCK:
        halves = np.hsplit(np.arange(x.type.count).reshape(BLOCK, -1), 2)
        x = builder.fadd(*(shuffle(builder, x, half.ravel().tolist()) for half in halves))
    return shuffle(builder, x, [lane % BLOCK for lane in range(LANES)])


def _activate(builder: Any, sums: _Memory, hidden: _Memory) -> None:
    x = builder.ashr(x := sums.load(), _all(x, _HIDDEN_SHIFT))
    x = _bound(builder, _bound(builder, x, ">", -_LARGEST - 1), "<", _LARGEST)  # One instruction.
    hidden.store(_bound(builder, builder.trunc(x, _as(_SHORT, x)), ">", 0))


def _pool(builder: Any, hidden: _Memory, pooled: _Memory) -> None:
    """Quotients and remainders are summed apart, which keeps to 16 bits."""
    rows, x = [hidden.load(HIDDEN, seat * HIDDEN) for seat in range(BLOCK)], pooled.load()
    seats, top = _all(x, BLOCK), _all(x, _LARGEST)
    rest = reduce(builder.add, (builder.urem(row, seats) for row in rows))
    x = reduce(builder.add, (builder.udiv(row, seats) for row in (*rows, rest)), x)
    pooled.store(builder.select(builder.icmp_unsigned("<", x, top), x, top))


def _compile_as(
    function: Callable[..., Any], body: Callable[..., Any], result: Any = types.none
) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def argument(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return _Memory(builder, builder.extract_value(value, ARRAY_DATA), kind.nitems)
            if isinstance(kind, types.Record):
                return _Memory(builder, builder.bitcast(value, _FLOAT.as_pointer()), FEATURES)
            return value

        return body(builder, *map(argument, signature.args, values)) or context.get_dummy_value()

    teach(function, result, emit)


_compile_as(encode, _encode)
_compile_as(multiply, _multiply)
_compile_as(update, _update)
_compile_as(activate, _activate)
_compile_as(pool, _pool)
_compile_as(head, _head, LANES_TYPE)

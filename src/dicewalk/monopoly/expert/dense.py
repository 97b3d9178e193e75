"""The network's layers in vector registers.

Sums are taken in a fixed order, without fused multiply-adds, so all processors give the same bits.
Each function is also its own plain version, and takes records or arrays of float32.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from dicewalk.monopoly.engine.jit import teach
from dicewalk.monopoly.model.network import WIDTH

_FLOAT = ir.FloatType()


def _floats(memory: Any) -> Any:
    return np.asarray(memory).reshape(-1).view(np.float32)


def dense(inputs: Any, weights: Any, outputs: Any) -> None:
    _floats(outputs)[:] = (_floats(inputs)[:, None] * weights).sum(axis=0)


def rectify(values: Any) -> None:
    np.maximum(values, 0, out=values)


def add(values: Any, more: Any) -> None:
    values += more


def dot(values: Any, weights: Any) -> float:
    terms = values * weights
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return float(terms[0])


def _load(builder: Any, start: Any, length: int) -> Any:
    return builder.load(builder.bitcast(start, ir.VectorType(_FLOAT, length).as_pointer()), align=4)


def _store(builder: Any, vector: Any, start: Any) -> None:
    builder.store(vector, builder.bitcast(start, vector.type.as_pointer()), align=4)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _dense(builder: Any, kinds: Any, inputs: Any, weights: Any, outputs: Any) -> None:
    """About half of the inputs are 0, so it visits the set bits of a mask of the others."""
    rows, columns = kinds[1].shape
    given, mask = _load(builder, inputs, rows), ir.IntType(rows)
    live = builder.bitcast(builder.fcmp_ordered("!=", given, given.type(None)), mask)
    left = cgutils.alloca_once_value(builder, live)
    total = cgutils.alloca_once_value(builder, ir.VectorType(_FLOAT, columns)(None))
    with cgutils.for_range(builder, builder.ctpop(live)):
        bits = builder.load(left)
        index = builder.cttz(bits, cgutils.true_bit)
        builder.store(builder.and_(bits, builder.sub(bits, mask(1))), left)
        value = _pick(builder, _load(builder, builder.gep(inputs, [index]), 1), [0] * columns)
        row = _load(builder, builder.gep(weights, [builder.mul(index, mask(columns))]), columns)
        builder.store(builder.fadd(builder.load(total), builder.fmul(value, row)), total)
    # In pieces, as they are read. LLVM takes a part of a longer vector out lane by lane.
    for start in range(0, columns, WIDTH):
        piece = _pick(builder, builder.load(total), [*range(start, start + WIDTH)])
        _store(builder, piece, builder.gep(outputs, [mask(start)]))


def _rectify(builder: Any, kinds: Any, values: Any) -> None:
    vector = _load(builder, values, *kinds[0].shape)
    zero = vector.type(None)
    _store(builder, builder.select(builder.fcmp_ordered(">", vector, zero), vector, zero), values)


def _add(builder: Any, _kinds: Any, values: Any, more: Any) -> None:
    _store(
        builder, builder.fadd(_load(builder, values, WIDTH), _load(builder, more, WIDTH)), values
    )


def _dot(builder: Any, _kinds: Any, values: Any, weights: Any) -> Any:
    terms = builder.fmul(_load(builder, values, WIDTH), _load(builder, weights, WIDTH))
    while (half := terms.type.count // 2) > 0:
        halves = (_pick(builder, terms, [*range(start, start + half)]) for start in (0, half))
        terms = builder.fadd(*halves)
    return builder.fpext(builder.extract_element(terms, cgutils.int32_t(0)), ir.DoubleType())


def _compile_as(function: Callable[..., Any], result: Any, body: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        starts = (
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        )
        pointers = [builder.bitcast(start, _FLOAT.as_pointer()) for start in starts]
        return body(builder, signature.args, *pointers) or context.get_dummy_value()

    teach(function, result, emit)


_compile_as(dense, types.none, _dense)
_compile_as(rectify, types.none, _rectify)
_compile_as(add, types.none, _add)
_compile_as(dot, types.float64, _dot)

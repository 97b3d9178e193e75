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
    return np.frombuffer(memory.data, np.float32)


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
    rows, columns = kinds[1].shape
    total = cgutils.alloca_once_value(builder, ir.VectorType(_FLOAT, columns)(None))
    with cgutils.for_range(builder, cgutils.intp_t(rows)) as loop:
        value = _pick(builder, _load(builder, builder.gep(inputs, [loop.index]), 1), [0] * columns)
        row = builder.gep(weights, [builder.mul(loop.index, cgutils.intp_t(columns))])
        product = builder.fmul(value, _load(builder, row, columns))
        builder.store(builder.fadd(builder.load(total), product), total)
    _store(builder, builder.load(total), outputs)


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

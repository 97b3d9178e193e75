"""A layer of the network, with its sums held in vector registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload


def dense(inputs: Any, weights: Any, outputs: Any) -> None:
    """outputs = inputs @ weights, added up in order, so that all processors give the same bits."""
    x, y = (np.frombuffer(each.data, np.float32) for each in (inputs, outputs))
    y[:] = (x[:, None] * weights).sum(axis=0)


def address_of(context: Any, builder: Any, kind: Any, value: Any, target: Any) -> Any:
    """A pointer to a record, or to an array's first element."""
    if isinstance(kind, types.Array):
        value = context.make_array(kind)(context, builder, value).data
    return builder.bitcast(value, target.as_pointer())


def _typed_dense(_context: Any, inputs: Any, weights: Any, outputs: Any) -> Any:
    rows, columns = weights.shape
    number = ir.FloatType()
    row = ir.VectorType(number, columns)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        x, w, y = (
            address_of(context, builder, *each)
            for each in zip(signature.args, values, (number, row, row), strict=True)
        )
        total = cgutils.alloca_once_value(builder, row(None))
        first = ir.VectorType(ir.IntType(32), columns)(None)
        with cgutils.for_range(builder, cgutils.intp_t(rows)) as loop:
            value = builder.load(builder.gep(x, [loop.index]))
            one = builder.insert_element(row(None), value, cgutils.int32_t(0))
            offset = builder.mul(loop.index, cgutils.intp_t(columns))
            line = builder.gep(builder.bitcast(w, number.as_pointer()), [offset])
            weight = builder.load(builder.bitcast(line, row.as_pointer()), align=4)
            product = builder.fmul(builder.shuffle_vector(one, one, first), weight)
            builder.store(builder.fadd(builder.load(total), product), total)
        builder.store(builder.load(total), y, align=4)

    return types.none(inputs, weights, outputs), emit


_emit_dense = intrinsic(_typed_dense)
overload(dense, jit_options={"_nrt": False, "forceinline": True}, strict=False)(
    lambda inputs, weights, outputs: (
        lambda inputs, weights, outputs: _emit_dense(inputs, weights, outputs)
    )
)

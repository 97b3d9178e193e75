"""How the engine's functions are compiled, and the few instructions that they lean on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from dicewalk.core.jit_lanes import ARRAY_DATA
from dicewalk.core.jit_rules import routine as routine
from dicewalk.core.jit_rules import rule as rule
from dicewalk.core.jit_rules import teach as teach


def lowest(mask: int) -> int:
    """The number of the lowest bit that is set."""
    return (int(mask) & -int(mask)).bit_length() - 1


def highest(mask: int) -> int:
    """The number of the highest bit that is set."""
    return (int(mask) % 2**64).bit_length() - 1


def count(mask: int) -> int:
    """How many of the 64 bits are set."""
    return (int(mask) % 2**64).bit_count()


def but_lowest(mask: int) -> int:
    """The mask without its lowest bit. A loop that steps so knows early whether it is to end."""
    return int(mask) & int(mask) - 1 if count(mask) > 1 else 0


def _compile_as(function: Callable[[int], int], instruction: Callable[[Any, Any], Any]) -> None:
    teach(
        function,
        lambda _mask: types.int64(types.int64),
        lambda _context, builder, _signature, values: instruction(builder, values[0]),
    )


_compile_as(lowest, lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
_compile_as(
    highest, lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit))
)
_compile_as(count, lambda builder, mask: builder.ctpop(mask))
_compile_as(but_lowest, lambda builder, mask: builder.and_(mask, builder.sub(mask, mask.type(1))))


def rarely(condition: object) -> bool:
    """The condition, with a hint that keeps the code for it out of the usual path."""
    return bool(condition)


def _emit_rarely(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    bit = values[0].type
    expect = builder.module.declare_intrinsic(
        "llvm.expect", [bit], ir.FunctionType(bit, [bit, bit])
    )
    return builder.call(expect, [values[0], cgutils.false_bit])


teach(rarely, lambda _condition: types.boolean(types.boolean), _emit_rarely)


def place_in(records: Any, record: Any) -> int:
    """A record's `number`. Compiled code tells it from the address, without waiting for memory."""
    return int(record.number)


def _emit_place(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first = context.make_array(signature.args[0])(context, builder, values[0]).data
    start, address = (builder.ptrtoint(each, cgutils.intp_t) for each in (first, values[1]))
    size = cgutils.intp_t(signature.args[1].size)
    return builder.sdiv(builder.sub(address, start), size, flags=["exact"])


teach(place_in, types.int64, _emit_place)


def packed(octets: Any) -> int:
    """An array of eight bytes in a record, as one number."""
    return int(octets.view(np.int64)[0])


def _emit_packed(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    start = builder.extract_value(values[0], ARRAY_DATA)
    return builder.load(builder.bitcast(start, ir.IntType(64).as_pointer()), align=1)


teach(packed, types.int64, _emit_packed)


_ODD = 0x9E3779B97F4A7C15


def stir(key: int, number: int) -> int:
    """Add a number to a hash, by folding the two halves of a 128-bit product together."""
    high, low = divmod((int(key) ^ int(number)) % 2**64 * _ODD, 2**64)
    return (high ^ low ^ 2**63) - 2**63


def _emit_stir(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    wide, word = ir.IntType(128), ir.IntType(64)
    product = builder.mul(builder.zext(builder.xor(*values), wide), wide(_ODD))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), word)


teach(stir, lambda *_: types.int64(types.int64, types.int64), _emit_stir)


def copy_record(records: Any, source: int, target: int, used: int) -> None:
    """Copy one record to another place. Compiled code copies only the first `used` bytes."""
    records[target] = records[source]


def _emit_copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first = context.make_array(signature.args[0])(context, builder, values[0]).data
    source, target = (builder.gep(first, [place]) for place in values[1:3])
    cgutils.raw_memcpy(builder, target, source, values[3], 1)
    return context.get_dummy_value()


teach(copy_record, types.none, _emit_copy)

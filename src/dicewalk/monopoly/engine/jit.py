"""How the engine's functions are compiled, and the bit counting that they lean on."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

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

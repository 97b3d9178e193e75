"""How the engine's functions are compiled, and the bit counting that they lean on."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from dicewalk.monopoly.engine.pipeline import translate

F = TypeVar("F", bound=Callable[..., Any])


def _widened(kind: Any) -> Any:
    """Every whole number is passed as an int64, so that a function is translated just once."""
    kind = types.unliteral(kind)
    whole = isinstance(kind, types.Integer | types.IntEnumMember) and kind != types.uint64
    return types.int64 if whole else kind


def _register(function: F, *, inline: bool) -> F:
    @cache
    def translated(*kinds: Any) -> Any:
        return translate(function, kinds, inline=inline)

    def signature(*kinds: Any) -> Any:
        return translated(*map(_widened, kinds)).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = translated(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    teach(function, signature, call)
    return function


def teach(function: Any, signature: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Have compiled code call `emit`'s instructions in place of a plain function.

    `signature` maps the types of the arguments to a Numba signature, or is the type of the result.
    """

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Any, _keywords: Any) -> Any:
            return signature(*kinds)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def rule(function: F) -> F:
    """Leave a function as plain Python, and let compiled code call a compiled copy of it.

    The copy is inlined into its callers, and counts no references, so it cannot allocate.
    """
    return _register(function, inline=True)


def routine(function: F) -> F:
    """As `rule`, but not copied into each of its callers."""
    return _register(function, inline=False)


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

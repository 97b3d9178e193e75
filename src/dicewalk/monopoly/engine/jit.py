"""How the engine's functions are compiled, and the bit counting that they lean on.

Numba would optimise each function with all that it calls, and make machine code of it, only to do
the same again in every caller. Here a function is just translated, and the entry point that needs
it optimises the whole program once.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils, compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

F = TypeVar("F", bound=Callable[..., Any])


class _Draft(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _widened(kind: Any) -> Any:
    """Every whole number is passed as an int64, so that a function is translated just once."""
    kind = types.unliteral(kind)
    whole = isinstance(kind, types.Integer | types.IntEnumMember) and kind != types.uint64
    return types.int64 if whole else kind


def _register(function: F, *, inline: bool) -> F:
    @cache
    def translate(*kinds: Any) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
        typing, target = cpu_target.typing_context, cpu_target.target_context
        draft = _Draft(target.codegen(), function.__name__)
        return compiler.compile_extra(typing, target, function, kinds, None, flags, {}, draft)

    def signature(*kinds: Any) -> Any:
        return translate(*map(_widened, kinds)).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = translate(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    _teach(function, signature, call)
    return function


def _teach(function: Any, signature: Callable[..., Any], emit: Callable[..., Any]) -> None:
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


def count(mask: int) -> int:
    """How many of the 64 bits are set."""
    return (int(mask) % 2**64).bit_count()


def _compile_as(function: Callable[[int], int], instruction: Callable[[Any, Any], Any]) -> None:
    _teach(
        function,
        lambda _mask: types.int64(types.int64),
        lambda _context, builder, _signature, values: instruction(builder, values[0]),
    )


_compile_as(lowest, lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
_compile_as(count, lambda builder, mask: builder.ctpop(mask))

"""How the engine's functions are compiled, and the bit counting that they lean on."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.core.cgutils import false_bit
from numba.extending import intrinsic, overload, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}


def rule(function: F) -> F:
    """Leave a function as plain Python, and let compiled code call a compiled copy of it.

    Unlike `core.jit.compiled`, this builds no Python wrapper and no extra copy for a constant
    argument, which keeps the compile short. The copy is inlined into its callers, and counts no
    references, so it cannot allocate.
    """
    return cast(F, register_jitable(**_OPTIONS)(function))


def lowest(mask: int) -> int:
    """The number of the lowest bit that is set."""
    return (int(mask) & -int(mask)).bit_length() - 1


def count(mask: int) -> int:
    """How many of the 64 bits are set."""
    return (int(mask) % 2**64).bit_count()


def _compile_as(function: Callable[[int], int], instruction: Callable[[Any, Any], Any]) -> None:
    def typed(_context: Any, mask: Any) -> Any:
        return mask(mask), lambda _context, builder, _types, args: instruction(builder, args[0])

    emit = intrinsic(typed)
    overload(function, jit_options=_OPTIONS, strict=False)(lambda _: lambda mask: emit(mask))


_compile_as(lowest, lambda builder, mask: builder.cttz(mask, false_bit))
_compile_as(count, lambda builder, mask: builder.ctpop(mask))

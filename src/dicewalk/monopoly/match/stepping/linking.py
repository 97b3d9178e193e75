"""Calls the compiled driver by its address, which spares compiling the engine a second time."""

from typing import Any

import numba
from numba.core import cgutils

from dicewalk.monopoly.engine.jit import teach
from dicewalk.monopoly.match.driver import execute

_dispatcher: Any = execute


def driver_address(arguments: tuple[Any, ...]) -> int:
    """That of `execute` for arguments of these types. The first call compiles or loads it."""
    if numba.config.DISABLE_JIT:
        return 0
    kinds = tuple(map(numba.typeof, arguments))
    _dispatcher.compile(kinds)
    code = _dispatcher.overloads[kinds]
    return int(code.library.get_pointer_to_function(code.fndesc.llvm_func_name))


def call_driver(address: int, arguments: tuple[Any, ...]) -> int:
    return execute(*arguments)


def _signature(address: Any, arguments: Any) -> Any:
    if tuple(arguments) not in _dispatcher.overloads:  # Nothing else checks a call by address.
        raise TypeError(f"the driver was not compiled for {arguments}")
    return numba.int64(address, arguments)


def _emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kinds, convention = (numba.int64, tuple(signature.args[1])), context.call_conv
    function = builder.inttoptr(values[0], convention.get_function_type(*kinds).as_pointer())
    arguments = cgutils.unpack_tuple(builder, values[1])
    status, result = convention.call_function(builder, function, *kinds, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


teach(call_driver, _signature, _emit)

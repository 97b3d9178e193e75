"""Compiles the engine as one program: the entry point optimises all of its rules together, once."""

import gc
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from numba.core import config, types
from numba.core.codegen import JITCodeLibrary

from dicewalk.core.jit_rules import Plain


class _Program(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal  # So LLVM may change how it is called.
                if "dicewalk" not in function.name:  # Numba's own `min`, `int` and so on.
                    function.add_function_attribute("alwaysinline")
        options = llvm.create_pipeline_tuning_options(speed_level=min(config.OPT, 2))
        # The loops go round two or three times, and are quickest as they are written.
        options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
        options.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


def _remembering(resolve: Callable[..., Any]) -> Callable[..., Any]:
    """Numba tries every overload afresh, each time that it meets a call or an operator."""

    @cache
    def signature(function: Any, context: Any, kinds: Any, *keywords: Any) -> Any:
        return resolve(function, context, kinds, dict(keywords))

    return lambda function, context, kinds, keywords: signature(
        function, context, tuple(kinds), *dict(keywords).items()
    )


def _with_room(function: Callable[[Any], Any], argument: Any) -> Any:
    """Its huge frame makes Python keep one chunk of stack for all the calls below it.

    The compiler's deep recursion would otherwise map and unmap a small chunk 100,000 times.
    """
    return function(argument)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**16)


class WholeProgram(Plain):
    """The pipeline of the engine's entry point."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()  # Compiling makes millions of objects, and keeps most of them.
        types.Function.get_call_type = _remembering(resolve := types.Function.get_call_type)
        try:
            return _with_room(super().compile_extra, function)
        finally:
            types.Function.get_call_type = resolve
            if not gc.get_freeze_count():
                gc.freeze()  # With the next line this marks them as old, so that none is searched.
                gc.unfreeze()
            if collecting:
                gc.enable()

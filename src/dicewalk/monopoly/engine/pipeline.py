"""Compiles the engine as one program: the entry point optimises all of its rules together, once."""

import gc
from typing import Any

import llvmlite.binding as llvm
from numba.core import config
from numba.core.codegen import JITCodeLibrary

from dicewalk.core.jit_rules import Plain


class _Program(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = (
                    llvm.Linkage.internal
                )  # So that LLVM may change how it is called.
                if "dicewalk" not in function.name:  # Numba's own `min`, `int` and so on.
                    function.add_function_attribute("alwaysinline")
        options = llvm.create_pipeline_tuning_options(speed_level=min(config.OPT, 2))
        # The loops go round two or three times, and are quickest as they are written.
        options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
        options.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class WholeProgram(Plain):
    """The pipeline of the engine's entry point."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()  # Compiling makes millions of objects, and keeps most of them.
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()

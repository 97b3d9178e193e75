"""Compiles the engine as one program.

Numba would optimise each function with all that it calls, and make machine code of it, only to do
the same again in every caller. Here a function is just translated, and the entry point that needs
it optimises the whole once. This builds on Numba's internals, hence the ceiling on its version.
"""

import gc
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler, config, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target

from dicewalk.monopoly.engine.lowering import RecordLowering


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "record_lowering"
    lowering_class = RecordLowering


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    typed_passes.IRLegalization,
    _Lowering,
    typed_passes.NoPythonBackend,
)


class _Plain(compiler.CompilerBase):  # type: ignore[misc]
    """Without the passes for closures, `with`, array expressions and the like."""

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("plain")
        for each in _PASSES:
            manager.add_pass(each, each.__name__)
        manager.finalize()
        return [manager]


class _Draft(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def translate(function: Callable[..., Any], kinds: tuple[Any, ...], *, inline: bool) -> Any:
    """Numba's result for a function of these argument types, with no machine code."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    typing, target = cpu_target.typing_context, cpu_target.target_context
    draft = _Draft(target.codegen(), function.__name__)
    return compiler.compile_extra(typing, target, function, kinds, None, flags, {}, draft, _Plain)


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


class WholeProgram(_Plain):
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

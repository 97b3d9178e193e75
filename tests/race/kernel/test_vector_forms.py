import ctypes

import numpy as np
import pytest
from llvmlite import binding, ir

from dicewalk.race.kernel.vector_forms import FORMS, I8, I16, I64, form_for, write

X86, ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
TARGETS = {
    "vbmi": (X86, "+avx512vbmi,+avx512vbmi2", "vpermi2b vpcompressb vpmulhuw vpacksswb"),
    "avx2": (X86, "+avx2", "vpshufb vpblendvb vpmulhuw vpacksswb"),
    "neon": (ARM, "+neon", "tbl tbx umull2"),
    "portable": (ARM, "+neon", "ldrb umull2"),
}
FEATURES = binding.get_host_cpu_features().flatten()
BEST = form_for(binding.get_process_triple(), FEATURES)
RUN_HERE = {BEST, "portable", *(["avx2"] if BEST == "vbmi" else [])}

binding.initialize_all_targets()
binding.initialize_all_asmprinters()


def every_operation(form):
    """A function that reads a table, indices, a mask and two factors, and writes four results."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [I8.as_pointer()] * 2), "run")
    builder, (inputs, outputs) = ir.IRBuilder(function.append_basic_block()), function.args

    def read(at, kind):
        address = builder.bitcast(builder.gep(inputs, [I64(at)]), kind.as_pointer())
        return builder.load(address, align=1)

    table, index = read(0, ir.VectorType(I8, 128)), read(128, ir.VectorType(I8, 64))
    factors = [read(at, ir.VectorType(I16, 32)) for at in (0, 64)]
    small = [builder.ashr(factor, factor.type(8)) for factor in factors]
    looked_up = form.lookup(builder, table, index)
    results = [looked_up, form.multiply_high(builder, *factors), form.narrow(builder, *small)]
    for place, result in enumerate(results):
        write(builder, builder.gep(outputs, [I64(64 * place)]), result)
    form.compress(builder, builder.gep(outputs, [I64(192)]), index, read(192, I64))
    builder.ret_void()
    return binding.parse_assembly(str(module))


@pytest.mark.parametrize("name", FORMS)
def test_a_form_compiles_to_its_instructions(name):
    triple, features, wanted = TARGETS[name]
    machine = binding.Target.from_triple(triple).create_target_machine(features=features)
    assembly = machine.emit_assembly(every_operation(FORMS[name])).replace("vpermt2b", "vpermi2b")
    assert set(wanted.split()) <= set(assembly.split())
    assert name == "portable" or form_for(triple, features) == name


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_numpys_answers(name):
    if name not in RUN_HERE:
        pytest.skip("this processor lacks its instructions")
    machine = binding.Target.from_default_triple().create_target_machine(features=FEATURES)
    engine = binding.create_mcjit_compiler(every_operation(FORMS[name]), machine)
    engine.finalize_object()
    run = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 2)(engine.get_function_address("run"))
    rng = np.random.default_rng(1)
    for share in np.linspace(0, 1, 200):
        table, index = (
            rng.integers(256, size=128, dtype="u1"),
            rng.integers(128, size=64, dtype="u1"),
        )
        chosen = rng.random(64) < share
        inputs = np.concatenate([table, index, np.packbits(chosen, bitorder="little")])
        outputs = np.full((5, 64), 200, np.uint8)
        run(inputs.ctypes.data, outputs.ctypes.data)
        factors = table.view("u2").reshape(2, 32).astype(np.int64)
        assert (outputs[0] == table[index]).all()
        assert (outputs[1].view("u2") == factors.prod(axis=0) >> 16).all()
        assert (outputs[2] == (factors >> 8).reshape(2, 4, 8).transpose(1, 0, 2).ravel()).all()
        assert (outputs[3, : chosen.sum()] == index[chosen]).all()
        assert (outputs[4] == 200).all()

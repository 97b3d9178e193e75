"""The vector operations that LLVM finds no good code for, in a form for each kind of processor.

All forms give the same answers, which `vector` describes.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils

Builder = Any
Value = Any
Binary = Callable[[Builder, Value, Value], Value]
Compress = Callable[[Builder, Value, Value, Value], None]

I1, I8, I16, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))


class Form(NamedTuple):
    lookup: Binary
    compress: Compress
    multiply_high: Binary
    narrow: Binary


def form_for(triple: str, features: str) -> str:
    """The name of the best form for a processor, as LLVM describes it."""
    present = set(features.split(","))
    if {"+avx512vbmi", "+avx512vbmi2"} <= present:
        return "vbmi"
    if "+avx2" in present:
        return "avx2"
    return "neon" if triple.startswith(("aarch64", "arm64")) else "portable"


def call(builder: Builder, name: str, *arguments: Value, result: Any = None) -> Value:
    """An LLVM intrinsic whose result has, by default, the type of its first argument."""
    kind = ir.FunctionType(result or arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def pick(builder: Builder, places: Iterable[int], first: Value, second: Value = None) -> Value:
    """The lanes at `places`, counting through `first` and on into `second`."""
    order = list(places)
    second = first if second is None else second
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(order))(order))


def write(builder: Builder, address: Value, value: Value) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


def _split(builder: Builder, vector: Value, size: int) -> list[Value]:
    return [pick(builder, range(n, n + size), vector) for n in range(0, vector.type.count, size)]


def _join(builder: Builder, parts: list[Value]) -> Value:
    while len(parts) > 1:
        both = range(2 * parts[0].type.count)
        parts = [pick(builder, both, *parts[n : n + 2]) for n in range(0, len(parts), 2)]
    return parts[0]


def _vbmi_lookup(builder: Builder, table: Value, index: Value) -> Value:
    low, high = _split(builder, table, 64)
    return call(builder, "llvm.x86.avx512.vpermi2var.qi.512", low, index, high)


def _vbmi_compress(builder: Builder, address: Value, values: Value, mask: Value) -> None:
    # Into a register, since Zen 4 is very slow to compress straight into memory.
    chosen = builder.bitcast(mask, ir.VectorType(I1, 64))
    name = "llvm.experimental.vector.compress.v64i8"
    write(builder, address, call(builder, name, values, chosen, values.type(None)))


def _avx2_lookup(builder: Builder, table: Value, index: Value) -> Value:
    """A shuffle reads one row of 16 bytes, so bits 4 to 6 of an index choose among 8 shuffles."""
    rows = [_join(builder, [row, row]) for row in _split(builder, table, 16)]

    def shuffle(row: Value, index: Value) -> Value:
        return call(builder, "llvm.x86.avx2.pshuf.b", row, index)

    def by_bit(index: Value, bit: int, clear: Value, set_: Value) -> Value:
        pairs = ir.VectorType(I16, 16)  # There is no shift of single bytes.
        raised = builder.shl(builder.bitcast(index, pairs), pairs(7 - bit))
        mask = builder.bitcast(raised, index.type)
        return call(builder, "llvm.x86.avx2.pblendvb", clear, set_, mask)

    def half(index: Value) -> Value:
        # A negative index reads 0, so from 64 up a second shuffle turns row r into row r + 4.
        upper = builder.sub(index, index.type(64))
        a, b, c, d = (
            builder.xor(shuffle(low, index), shuffle(builder.xor(low, high), upper))
            for low, high in zip(rows[:4], rows[4:], strict=True)
        )
        return by_bit(index, 5, by_bit(index, 4, a, b), by_bit(index, 4, c, d))

    return _join(builder, [half(part) for part in _split(builder, index, 32)])


def _neon_lookup(builder: Builder, table: Value, index: Value) -> Value:
    rows = _split(builder, table, 16)

    def quarter(index: Value) -> Value:
        # Each reads 64 bytes, and the second leaves a lane alone if its index is out of range.
        low = call(builder, "llvm.aarch64.neon.tbl4.v16i8", *rows[:4], index)
        upper = builder.sub(index, index.type(64))
        return call(builder, "llvm.aarch64.neon.tbx4.v16i8", low, *rows[4:], upper)

    return _join(builder, [quarter(part) for part in _split(builder, index, 16)])


def _compress_by_shuffles(shuffle: str) -> Compress:
    """Eight bytes at a time, with a stored order for each of their 256 masks."""

    def compress(builder: Builder, address: Value, values: Value, mask: Value) -> None:
        orders = _orders(builder.module)
        for n, eight in enumerate(_split(builder, values, 8)):
            bits = builder.and_(builder.lshr(mask, I64(8 * n)), I64(255))
            order = builder.load(builder.gep(orders, [I64(0), bits]))
            order = builder.bitcast(order, eight.type)
            wide = (pick(builder, range(16), v, v.type(ir.Undefined)) for v in (eight, order))
            write(builder, address, pick(builder, range(8), call(builder, shuffle, *wide)))
            address = builder.gep(address, [builder.ctpop(bits)])

    return compress


def _orders(module: Any) -> Value:
    """For each 8-bit mask, the places of its set bits, one to a byte."""
    places = (bytes(bit for bit in range(8) if mask >> bit & 1) for mask in range(256))
    orders = ir.ArrayType(I64, 256)([int.from_bytes(order, "little") for order in places])
    return cgutils.global_constant(module, module.get_unique_name("orders"), orders)


def _portable_lookup(builder: Builder, table: Value, index: Value) -> Value:
    entries, lanes = (_in_memory(builder, vector) for vector in (table, index))
    with cgutils.for_range(builder, I64(64)) as loop:
        lane = builder.gep(lanes, [loop.index])
        entry = builder.gep(entries, [builder.zext(builder.load(lane), I64)])
        builder.store(builder.load(entry), lane)
    return builder.load(builder.bitcast(lanes, index.type.as_pointer()))


def _portable_compress(builder: Builder, address: Value, values: Value, mask: Value) -> None:
    for lane in range(64):
        builder.store(builder.extract_element(values, I32(lane)), address)
        address = builder.gep(address, [builder.and_(builder.lshr(mask, I64(lane)), I64(1))])


def _in_memory(builder: Builder, vector: Value) -> Value:
    return builder.bitcast(cgutils.alloca_once_value(builder, vector), I8.as_pointer())


def _in_pieces(name: str, lanes: int, narrows: bool = False) -> Binary:
    """An x86 instruction on two vectors of 16-bit lanes, which takes so many at a time."""
    result = ir.VectorType(I8, 2 * lanes) if narrows else None

    def operate(builder: Builder, *operands: Value) -> Value:
        pairs = zip(*(_split(builder, operand, lanes) for operand in operands), strict=True)
        return _join(builder, [call(builder, name, *pair, result=result) for pair in pairs])

    return operate


def _portable_narrow(builder: Builder, first: Value, second: Value) -> Value:
    order = (8 * (lane // 16) + lane % 8 + 32 * (lane // 8 % 2) for lane in range(64))
    return builder.trunc(pick(builder, order, first, second), ir.VectorType(I8, 64))


def _portable_multiply_high(builder: Builder, *factors: Value) -> Value:
    wide = ir.VectorType(I32, 32)
    product = builder.mul(*(builder.zext(factor, wide) for factor in factors))
    return builder.trunc(builder.lshr(product, wide(16)), factors[0].type)


FORMS = {
    "vbmi": Form(
        _vbmi_lookup,
        _vbmi_compress,
        _in_pieces("llvm.x86.avx512.pmulhu.w.512", 32),
        _in_pieces("llvm.x86.avx512.packsswb.512", 32, narrows=True),
    ),
    "avx2": Form(
        _avx2_lookup,
        _compress_by_shuffles("llvm.x86.ssse3.pshuf.b.128"),
        _in_pieces("llvm.x86.avx2.pmulhu.w", 16),
        _in_pieces("llvm.x86.avx2.packsswb", 16, narrows=True),
    ),
    "neon": Form(
        _neon_lookup,
        _compress_by_shuffles("llvm.aarch64.neon.tbl1.v16i8"),
        _portable_multiply_high,
        _portable_narrow,
    ),
    "portable": Form(
        _portable_lookup, _portable_compress, _portable_multiply_high, _portable_narrow
    ),
}

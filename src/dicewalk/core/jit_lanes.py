"""Eight single-precision numbers that compiled code keeps in one vector register (SIMD).

Each step rounds as IEEE 754 says and in a fixed order, so every processor gives the same bits, and
so does plain Python.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

LANES = 8
LaneField = Annotated[Any, (np.float32, LANES)]
"""A record's field to which `Lanes` or a number can be assigned."""
ARRAY_DATA = 4
"""Where Numba's struct for an array has the pointer to its elements."""

_INT, _VECTOR = ir.IntType(32), ir.VectorType(ir.FloatType(), LANES)
_BUTTERFLY = [[lane ^ distance for lane in range(LANES)] for distance in (1, 2, 4)]


def _method(step: Callable[[Any, Any], Any]) -> "Callable[[Lanes, Lanes | float], Lanes]":
    return lambda left, right: Lanes(step(left.values, Lanes(right).values))


class Lanes:
    """Made from one number, or from eight in a record. A comparison gives ones and zeros."""

    __array_ufunc__ = None  # So that NumPy's numbers leave the arithmetic to this class.

    def __init__(self, values: Any) -> None:
        self.values = np.full(LANES, values, np.float32)

    def __array__(self, *_: Any, **__: Any) -> Any:
        return self.values

    __add__ = __radd__ = _method(operator.add)
    __mul__ = __rmul__ = _method(operator.mul)
    __sub__, __rsub__ = _method(operator.sub), _method(lambda left, right: right - left)
    __truediv__, __rtruediv__ = _method(operator.truediv), _method(lambda left, right: right / left)
    __gt__ = _method(operator.gt)


def larger(left: Lanes, right: Lanes | float) -> Lanes:
    return _method(np.maximum)(left, right)


def smaller(left: Lanes, right: Lanes | float) -> Lanes:
    return _method(np.minimum)(left, right)


def floor(lanes: Lanes) -> Lanes:
    return Lanes(np.floor(lanes.values))


def bits(mask: int) -> Lanes:
    """One in each lane whose bit is set."""
    return Lanes(int(mask) >> np.arange(LANES) & 1)


def total(lanes: Lanes) -> Lanes:
    """The sum, in every lane."""
    for places in _BUTTERFLY:
        lanes += Lanes(lanes.values[places])
    return lanes


def largest_other(lanes: Lanes) -> Lanes:
    """For each lane, the largest of the other seven."""
    return Lanes([np.delete(lanes.values, lane).max() for lane in range(LANES)])


def permuted(lanes: Lanes, places: Lanes) -> Lanes:
    return Lanes(lanes.values[places.values.astype(int) % LANES])


def gathered(table: Any, places: Any) -> Lanes:
    """Both are arrays in records."""
    return Lanes(table[places])


def part(array: Any, number: int) -> Lanes:
    """One run of eight from a longer array in a record."""
    return Lanes(array[number * LANES :][:LANES])


class LanesType(types.Type):  # type: ignore[misc]
    pass


LANES_TYPE = LanesType("lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))([*lanes]))


def intrinsic(builder: Any, name: str, vector: Any) -> Any:
    kind, name = ir.FunctionType(vector.type, [vector.type]), f"llvm.{name}.v{vector.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


def _assemble(builder: Any, numbers: Any) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, _INT(lane))
    return vector


@lower_cast(types.Number, LanesType)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, LanesType)  # type: ignore[untyped-decorator]
def _broadcast(context: Any, builder: Any, kind: Any, _lanes: Any, value: Any) -> Any:
    first = _assemble(builder, [context.cast(builder, value, kind, types.float32)])
    return shuffle(builder, first, [0] * LANES)


def _load(builder: Any, array: Any, number: Any) -> Any:
    start = builder.extract_value(array, ARRAY_DATA)
    start = builder.bitcast(start, ir.VectorType(start.type.pointee, LANES).as_pointer())
    vector = builder.load(builder.gep(start, [number]), align=1)
    whole = isinstance(vector.type.element, ir.IntType)
    return builder.sitofp(vector, _VECTOR) if whole else builder.fptrunc(vector, _VECTOR)


@lower_cast(types.NestedArray, LanesType)  # type: ignore[untyped-decorator]
def _read(_context: Any, builder: Any, _kind: Any, _lanes: Any, array: Any) -> Any:
    return _load(builder, array, _INT(0))


def _ones(builder: Any, flags: Any) -> Any:
    return builder.select(flags, _VECTOR([1.0] * LANES), _VECTOR(None))


def _bits(builder: Any, mask: Any) -> Any:
    word = builder.bitcast(builder.trunc(mask, _INT), ir.VectorType(_INT, 1))
    words = shuffle(builder, word, [0] * LANES)
    each = words.type([1 << lane for lane in range(LANES)])
    return _ones(builder, builder.icmp_signed("==", builder.and_(words, each), each))


def _permuted(builder: Any, lanes: Any, places: Any) -> Any:
    places = builder.fptosi(places, ir.VectorType(_INT, LANES))
    each = (builder.extract_element(places, _INT(lane)) for lane in range(LANES))
    return _assemble(builder, [builder.extract_element(lanes, place) for place in each])


def _gathered(builder: Any, table: Any, places: Any) -> Any:
    table, places = (builder.extract_value(each, ARRAY_DATA) for each in (table, places))
    each = (builder.load(builder.gep(places, [_INT(lane)])) for lane in range(LANES))
    each = (builder.zext(place, _INT) for place in each)
    return _assemble(builder, [builder.load(builder.gep(table, [place])) for place in each])


def _choose(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _total(builder: Any, lanes: Any) -> Any:
    for places in _BUTTERFLY:
        lanes = builder.fadd(lanes, shuffle(builder, lanes, places))
    return lanes


def _largest_other(builder: Any, lanes: Any) -> Any:
    best = shuffle(builder, lanes, _BUTTERFLY[0])
    for places in _BUTTERFLY[1:]:
        across = shuffle(builder, _choose(">")(builder, lanes, best), places)
        best = _choose(">")(builder, best, across)
    return best


def _define(function: Any, emit: Callable[..., Any], *kinds: Any) -> None:
    """A kind of None takes any type. With no `kinds`, every argument becomes `Lanes`."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: Any, _keywords: Any) -> Any:
            if kinds:
                return LANES_TYPE(*(k or each for k, each in zip(kinds, given, strict=True)))
            return LANES_TYPE(*[LANES_TYPE] * len(given)) if LANES_TYPE in given else None

    infer_global(function, types.Function(Template))
    for form in [(LanesType,), (LanesType,) * 2] if not kinds else [(types.VarArg(types.Any),)]:
        lower_builtin(function, *form)(lambda _, builder, __, values: emit(builder, *values))


for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _emit))
    _define(getattr(operator, f"i{_name}"), getattr(ir.IRBuilder, _emit))
_define(operator.gt, lambda builder, a, b: _ones(builder, builder.fcmp_ordered(">", a, b)))
_define(larger, _choose(">"))
_define(smaller, _choose("<"))
_define(floor, lambda builder, lanes: intrinsic(builder, "floor", lanes))
_define(total, _total)
_define(largest_other, _largest_other)
_define(permuted, _permuted)
_define(bits, _bits, types.int64)
_define(gathered, _gathered, None, None)
_define(part, _load, None, types.int64)
_define(Lanes, lambda _builder, lanes: lanes, LANES_TYPE)

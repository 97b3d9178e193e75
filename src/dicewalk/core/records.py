"""Layouts in memory for compiled code, declared as annotated classes that are never instantiated.

A field is a number, another such class, `Annotated[int, np.int8]` for a narrow number, or
`Annotated[list[X], N]` for an array.
"""

from functools import cache
from typing import Annotated, Any, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Integers = NDArray[np.int64]

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]
"""Times a float it is a double in compiled code. Take its `float` for plain Python to agree."""
UInt8 = Annotated[int, np.uint8]
UInt16 = Annotated[int, np.uint16]
Index = Annotated[int, np.uint32]
"""Unsigned, which spares compiled code the test for a negative index."""

_LINE = 64
"""The bytes in a cache line."""


class Padded:
    """A base for records that are often indexed. A size that is a power of two makes that quick."""


class Aligned:
    """A base for records that are copied and read as vectors. The size is whole cache lines."""


@cache
def layout(kind: Any, plain: bool = False) -> np.dtype[Any]:
    """The NumPy record that a class declares."""
    if get_origin(kind) is Annotated:
        base, detail = get_args(kind)
        return np.dtype((layout(get_args(base)[0], plain), detail) if get_args(base) else detail)
    if not (fields := get_type_hints(kind, include_extras=True)):
        return cast(np.dtype[Any], np.dtype(kind))
    for name in fields.keys() & dir(np.void):
        raise TypeError(f"plain Python would read NumPy's own '{name}' in place of the field")
    # NumPy forgets the alignment of a `record`, so the offsets come from a plain structure.
    aligned: Any = np.dtype(
        [(name, layout(field, True)) for name, field in fields.items()], align=True
    )
    size = aligned.itemsize + (-aligned.itemsize % _LINE if issubclass(kind, Aligned) else 0)
    spec = {
        "names": [*fields],
        "formats": [layout(field, plain) for field in fields.values()],
        "offsets": [aligned.fields[name][1] for name in fields],
        "itemsize": 1 << (size - 1).bit_length() if issubclass(kind, Padded) else size,
    }
    structure: np.dtype[Any] = np.dtype(cast(Any, spec), align=True)
    return structure if plain else np.dtype((np.record, structure))


def blank(kind: type, count: int = 1) -> Array:
    """An array of such records, all zero."""
    return np.zeros(count, layout(kind))


def aligned_copy(records: Array) -> Array:
    """A copy that starts on a cache line. Vector loads are much slower when they straddle two."""
    room = np.empty(records.nbytes + _LINE, dtype=np.uint8)
    copy = room[-room.ctypes.data % _LINE :][: records.nbytes]
    copy[:] = records.view(np.uint8).ravel()
    return copy.view(records.dtype).reshape(records.shape)

"""The raw outcome of a run, as results and checkpoints store it."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.errors import InputError
from dicewalk.core.results import EXACT_IN_JSON

Tally = Mapping[str, NDArray[Any]]
"""Named arrays of int64 or float64, whose size does not grow with the number of games."""
T = TypeVar("T", bound=Mapping[str, Any])
"""A job's own tally: a TypedDict of such arrays."""


@dataclass(frozen=True, eq=False)
class Record(Generic[T]):
    """A set-up, the games played of it, and their tally."""

    kind: str
    setup: Mapping[str, Any]
    played: Mapping[int, int]
    """For each seed, how many games were played, counting from its first."""
    tally: T
    revision: int = 1

    @property
    def games(self) -> int:
        return sum(self.played.values())

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(self.played)

    def to_data(self) -> dict[str, Any]:
        data = {
            "kind": self.kind,
            "revision": self.revision,
            "setup": portable(self.setup),
            "played": portable(list(self.played.items())),
            "tally": encode_tally(self.tally),
        }
        return {**data, "checksum": checksum(data)}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        with expecting_intact("its record of games is damaged or has been edited."):
            verify(data)
            played = {int(seed): int(games) for seed, games in data["played"]}
            tally = cast(T, decode_tally(data["tally"]))
            return cls(data["kind"], data["setup"], played, tally, data.get("revision", 1))


@contextmanager
def expecting_intact(complaint: str) -> Iterator[None]:
    """Turn whatever stored data of the wrong shape raises into one input error."""
    try:
        yield
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError(complaint) from None


def portable(data: object) -> Any:
    """`data` with text for each whole number that jq or JavaScript would round."""

    def number(text: str) -> int | str:
        return int(text) if abs(int(text)) < EXACT_IN_JSON else text

    return json.loads(json.dumps(data), parse_int=number)


def checksum(data: object) -> str:
    return hashlib.sha256(json.dumps(_canonical(data), sort_keys=True).encode()).hexdigest()[:16]


def verify(data: Mapping[str, Any]) -> None:
    """Raise ValueError unless the entry "checksum" fits the other entries."""
    if data["checksum"] != checksum({k: v for k, v in data.items() if k != "checksum"}):
        raise ValueError("wrong checksum")


def _canonical(data: object) -> Any:
    """`data` as any JSON tool may hand it back: keys as text, tuples as lists, 2.0 as 2."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.loads(json.dumps(data), parse_float=number, parse_constant=str)


def encode_tally(tally: Tally) -> dict[str, Any]:
    return {name: _encode(array) for name, array in sorted(tally.items())}


def decode_tally(data: Mapping[str, Any]) -> Tally:
    return {name: _decode(array) for name, array in data.items()}


def _encode(array: NDArray[Any]) -> dict[str, Any]:
    # As text, which keeps every bit, and infinities too, through any JSON tool.
    return {
        "type": "float" if array.dtype.kind == "f" else "int",
        "shape": list(array.shape),
        "values": " ".join(map(repr, array.ravel().tolist())),
    }


def _decode(data: Mapping[str, Any]) -> NDArray[Any]:
    dtype = {"float": np.float64, "int": np.int64}[data["type"]]
    return np.array(data["values"].split(), dtype=dtype).reshape(data["shape"])

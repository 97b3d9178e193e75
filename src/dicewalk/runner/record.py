"""The raw outcome of a run, as results and checkpoints store it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.errors import InputError

Tally = Mapping[str, NDArray[Any]]
"""Named arrays of int64 or float64, whose size does not grow with the number of games."""


@dataclass(frozen=True, eq=False)
class Record:
    """A set-up, the games played of it, and their tally."""

    kind: str
    setup: Mapping[str, Any]
    played: Mapping[int, int]
    """For each seed, how many games were played, counting from its first."""
    tally: Tally

    @property
    def games(self) -> int:
        return sum(self.played.values())

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(self.played)

    def to_data(self) -> dict[str, Any]:
        data = {
            "kind": self.kind,
            "setup": self.setup,
            "played": [[seed, games] for seed, games in self.played.items()],
            "tally": {name: _encode(array) for name, array in self.tally.items()},
        }
        return {**data, "checksum": checksum(data)}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        try:
            if data["checksum"] != checksum({k: v for k, v in data.items() if k != "checksum"}):
                raise ValueError
            tally = {name: _decode(array) for name, array in data["tally"].items()}
            return cls(data["kind"], data["setup"], dict(data["played"]), tally)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            raise InputError("its record of games is damaged or has been edited.") from None


def checksum(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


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

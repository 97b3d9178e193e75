"""The weights of a learned player, as a strategy file holds them."""

import base64
import binascii
from itertools import accumulate, pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from dicewalk.core.errors import InputError
from dicewalk.core.models import Model
from dicewalk.runner.migrations import FORMER_NETWORK_SIZE, upgrade_network

FEATURES, HIDDEN, WIDTH = 112, 64, 32
_LAYERS = ((FEATURES, HIDDEN), (HIDDEN, 2 * WIDTH), (2, WIDTH))
SHAPES = _LAYERS * 2
"""One stack of layers for three players or more, and one for two. One for all serves each worse."""
_ENDS = [0, *accumulate(rows * columns for rows, columns in SHAPES)]
SIZE = _ENDS[-1]


def matrices(values: NDArray[np.float32]) -> list[NDArray[np.float32]]:
    """As views."""
    return [
        values[a:b].reshape(shape) for (a, b), shape in zip(pairwise(_ENDS), SHAPES, strict=True)
    ]


def stack(values: NDArray[np.float32], playing: int) -> list[NDArray[np.float32]]:
    """The matrices that judge a position with so many seats playing."""
    return matrices(values)[len(_LAYERS) * (playing == 2) :][: len(_LAYERS)]


class Network(Model):
    """`weights` is Base64 of little-endian half-precision floats: each matrix, row by row."""

    version: Literal[1, 2]
    """Stands for the features and the layers."""
    weights: str = Field(repr=False)

    @classmethod
    def of(cls, values: NDArray[np.float32]) -> Self:
        return cls(version=2, weights=base64.b64encode(values.astype("<f2").tobytes()).decode())

    @property
    def values(self) -> NDArray[np.float32]:
        stored = upgrade_network(self._stored, _LAYERS) if self.version == 1 else self._stored
        return np.resize(stored, SIZE)  # A single stack serves as both.

    @property
    def _stored(self) -> NDArray[np.float32]:
        return np.frombuffer(base64.b64decode(self.weights), "<f2").astype(np.float32)

    @model_validator(mode="after")
    def _check(self) -> Self:
        sizes = [FORMER_NETWORK_SIZE] if self.version == 1 else [SIZE, SIZE // 2]
        try:
            if len(self._stored) in sizes and np.isfinite(self._stored).all():
                return self
        except (binascii.Error, ValueError):
            pass
        raise InputError(
            f"'weights' must hold {sizes[0]:,} numbers. The file is damaged: restore it."
        )

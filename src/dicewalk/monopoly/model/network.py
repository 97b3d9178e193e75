"""The weights of a learned player, as a strategy file holds them."""

import base64
import binascii
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from dicewalk.core.errors import InputError
from dicewalk.core.models import Model

FEATURES, HIDDEN, WIDTH = 64, 64, 32
SHAPES = ((FEATURES, HIDDEN), (HIDDEN, 2 * WIDTH), (2, WIDTH))
SIZE = sum(rows * columns for rows, columns in SHAPES)


class Network(Model):
    """`weights` is Base64 of little-endian half-precision floats: each matrix, row by row."""

    version: Literal[1]
    """Stands for the features and the layers."""
    weights: str = Field(repr=False)

    @classmethod
    def of(cls, values: NDArray[np.float32]) -> Self:
        return cls(version=1, weights=base64.b64encode(values.astype("<f2").tobytes()).decode())

    @property
    def values(self) -> NDArray[np.float32]:
        return np.frombuffer(base64.b64decode(self.weights), "<f2").astype(np.float32)

    @model_validator(mode="after")
    def _check(self) -> Self:
        try:
            if len(self.values) == SIZE and np.isfinite(self.values).all():
                return self
        except (binascii.Error, ValueError):
            pass
        raise InputError(f"'weights' must hold {SIZE:,} numbers. The file is damaged: restore it.")

"""The length that a designer wants, and how far a board is from it."""

import math
import numbers
from dataclasses import dataclass
from typing import NamedTuple

from dicewalk.chain.length import LengthSolver
from dicewalk.core.errors import InputError, excerpt, whole_number
from dicewalk.race.board import Board
from dicewalk.race.rules import roll_table

MAX_TURNS = 10**9

_MEAN_WEIGHT = 4
_P95_WEIGHT = 1 / 3
"""The 95th percentile moves about three turns for each turn of the standard deviation."""


class Figures(NamedTuple):
    mean: float
    std: float
    p95: int | None


@dataclass(frozen=True, kw_only=True)
class Target:
    mean: float
    tolerance: float
    std: float | None
    std_tolerance: float
    max_p95: int | None
    """The turn by which 95% of games must be over."""

    def __post_init__(self) -> None:
        _check(self.mean, "the mean", 1)
        _check(self.tolerance, "the tolerance", 0)
        _check(self.std_tolerance, "the tolerance of the standard deviation", 0)
        if self.std is not None:
            _check(self.std, "the standard deviation", 0)
        if self.max_p95 is not None:
            whole_number(self.max_p95, "the cap on the 95th percentile", 1, MAX_TURNS)

    @property
    def is_mean_alone(self) -> bool:
        return self.std is None and self.max_p95 is None

    def misses(self, figures: Figures) -> dict[str, float]:
        """How many turns each figure is outside what is wanted, for those that are."""
        gaps = {"mean": abs(figures.mean - self.mean) - self.tolerance}
        if self.std is not None:
            gaps["std"] = abs(figures.std - self.std) - self.std_tolerance
        if self.max_p95 is not None:
            gaps["p95"] = (figures.p95 or MAX_TURNS + 1) - self.max_p95
        return {name: gap for name, gap in gaps.items() if gap > 0}

    def distance(self, figures: Figures) -> float:
        """Zero if the target is reached."""
        weights = {"mean": _MEAN_WEIGHT, "std": 1, "p95": _P95_WEIGHT}
        return math.fsum(weights[name] * gap for name, gap in self.misses(figures).items())


def measure(board: Board, with_p95: bool) -> Figures | None:
    """The figures that `analyze` gives, from a fresh solve. None if the board has a trap."""
    solver = LengthSolver(roll_table(board).walk)
    if not solver.walk.must_finish or solver.moments is None:
        return None
    length = solver.if_finished if with_p95 else None
    p95 = length.quantiles[0.95] if length and length.quantiles else None
    return Figures(solver.moments.mean, solver.moments.std, p95)


def _check(value: object, what: str, low: int) -> None:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= MAX_TURNS):  # type: ignore[operator]
        raise InputError(f"{what} must be from {low} to {MAX_TURNS:,} turns, not {excerpt(value)}.")

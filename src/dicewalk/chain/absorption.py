"""A walk's chance of finishing, its visits and the moments of its length, in floating point.

With N = (I - Q)^-1 over the transient states, the chance of finishing is h = N r, the visits are
the start's row of N, and the time left, counted over finishing walks only, is m = N (sum p d h).
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicewalk.chain.model import Floats, Indices, Mask
from dicewalk.chain.sparse_solver import Extended, SparseSolver, extended_chances, sum_by
from dicewalk.chain.walk import Walk
from dicewalk.core.errors import InputError

_SMALLEST_CHANCE = 1e-280
_LONG_WALK = 1e9


class Moments(NamedTuple):
    """The length of a walk, given that it finishes."""

    mean: float
    std: float
    remaining: Floats
    """The mean from each state, which is NaN where the walk never is or cannot finish."""


class Absorption:
    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self._chain = walk.chain

    @cached_property
    def recurrent(self) -> Mask:
        """The states that a trapped walk returns to for ever."""
        if self.walk.must_finish:
            return self.walk.trapped
        return self.walk.trapped & (self._chain.closed_classes() >= 0)

    @cached_property
    def finish(self) -> Extended:
        """The chance of finishing from each state that is reached."""
        walk, chain = self.walk, self._chain
        safe = walk.reached & ~walk.at_risk
        if walk.must_finish or not walk.can_finish:
            return safe.astype(np.longdouble)
        ends = self._by_source(self._chances() * (chain.targets == walk.goal))
        finish = self._solver.solve(ends)
        if finish[walk.start] < _SMALLEST_CHANCE:
            raise InputError("the chance of finishing is above 0, but too small for a float.")
        return np.where(safe, 1, np.minimum(finish, 1) * walk.hopeful)

    @cached_property
    def visits(self) -> Floats:
        """The expected number of steps taken from each state."""
        return np.where(self.recurrent, np.inf, self._visits.astype(np.float64))

    def edge_counts(self) -> Floats:
        """The expected number of times that each edge is taken."""
        return self.visits[self._chain.sources] * self._chain.probabilities

    def moments(self, durations: Indices) -> Moments:
        chain, start = self._chain, self.walk.start
        finishing = self._chances() * self.finish[chain.targets]
        totals = self._solver.solve(self._by_source(finishing * durations))
        possible = self.finish > 0
        remaining = np.divide(totals, self.finish, out=np.zeros_like(totals), where=possible)
        mean = remaining[start]

        # Variance adds up over the steps of a finishing walk. Both forms are exact; each is used
        # where its subtraction loses fewer digits.
        counts = finishing * (self._visits / self.finish[start])[chain.sources]
        after = remaining[chain.targets]
        if mean < _LONG_WALK:
            std = math.sqrt(counts @ (durations + after - remaining[chain.sources]) ** 2)
        else:
            square = (counts / mean) @ (durations * (durations + 2 * after) / mean)
            std = float(mean) * math.sqrt(max(square - 1, 0))
        return Moments(float(mean), std, np.where(possible, remaining, np.nan).astype(np.float64))

    @cached_property
    def _visits(self) -> Extended:
        origin = np.zeros(self._chain.size)
        origin[self.walk.start] = 1
        return self._solver.solve(origin, transposed=True)

    @cached_property
    def _solver(self) -> SparseSolver:
        transient = self.walk.reached & ~self.recurrent
        transient[self.walk.goal] = False
        return SparseSolver(self._chain, transient)

    def _chances(self) -> Extended:
        return extended_chances(self._chain)[self._chain.labels]

    def _by_source(self, values: Extended) -> Extended:
        return sum_by(self._chain.sources, values, self._chain.size)

"""Althoen's rank-one update, for every square and every place it might lead to at once.

Let m[s] be the turns left from s, and L[i, s] the mean number of landings on i from there: the
fundamental matrix times the chances of landing. If landings on i come to rest on j instead of o,

    the mean grows by  L[i, start] * (m[j] - m[o]) / (1 + L[i, o] - L[i, j]).

Althoen makes a jump a step of its own, which chains jumps. Diverting the landings does not, so
the formula also holds for jumps that touch. Rolls whose turns depend on where they end add a term.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from dicewalk.chain.model import Floats, Indices, Mask
from dicewalk.race.whatif.fresh import per_state, sure_to_end
from dicewalk.race.whatif.landings import Landings

ACCURACY = 1e-9
"""The largest relative error that an update may be suspected of. Most are a million times less."""


@dataclass(frozen=True, eq=False)
class Fundamental:
    """What the update needs of a solved board. Every array runs over the squares."""

    start: int
    ends: Indices
    safe: Mask
    """The squares from which a token is sure to finish. The rest have zeros below."""
    remaining: Floats
    landings: Floats
    """L, indexed [kind of roll, i, s]."""
    turns: Indices
    rounding: float
    """The relative error of `remaining` and `landings`."""

    @classmethod
    def solve(cls, landings: Landings) -> Self | None:
        """None if the game has a trap, or is so long that rounding would spoil the update."""
        walk, layers = landings.walk, landings.table.layers
        inside = sure_to_end(walk.chain, [walk.goal])
        if not inside[walk.start]:
            return None
        times = np.column_stack([np.ones(len(inside)), per_state(walk.chain, walk.durations)])
        right = np.hstack([times.astype(float), *(each.toarray() for each in landings.chances)])
        moves = walk.chain.matrix[inside][:, inside]
        try:
            factors = splu((sparse.eye_array(moves.shape[0]) - moves).tocsc(), diag_pivot_thresh=0)
        except RuntimeError:
            return None
        right[inside] = factors.solve(right[inside])
        right[~inside] = 0
        rolls = right[inside, 0]
        rounding = float(np.finfo(float).eps * rolls.max())
        if not (rolls.min() > 0.5 and rounding < ACCURACY):
            return None
        inside[walk.goal] = True
        by_square = np.ascontiguousarray(right[::layers].T)
        squares = len(landings.ends)
        return cls(
            start=landings.table.board.start,
            ends=landings.ends,
            safe=inside[::layers],
            remaining=by_square[1],
            landings=by_square[2:].reshape(-1, squares, squares),
            turns=landings.turns,
            rounding=rounding,
        )

    def means(self) -> Floats:
        """The mean [i, j] if landings on i come to rest on j. Traps give nonsense: see `doubts`."""
        _, gains = self._gains(np.arange(len(self.ends)))
        from_start = self.landings[:, :, self.start, None]
        with np.errstate(invalid="ignore"):
            return np.asarray(self.remaining[self.start] + (from_start * gains).sum(axis=0))

    def doubts(self, means: Floats) -> Mask:
        """Where rounding may have spoilt the `means`. That includes every new trap."""
        landings, mean = self.landings.sum(axis=0), self.remaining[self.start]
        from_old = 1 + landings[np.arange(len(self.ends)), self.ends, None]
        sizes = self.remaining + self.remaining[self.ends, None] + self.turns.max()
        with np.errstate(all="ignore"):
            swing = landings[:, self.start, None] * sizes + abs(means - mean) * from_old
            escapes = from_old - landings
            sound = self.rounding * (mean + swing / escapes) < ACCURACY * means
        return np.asarray(~(sound & (self.rounding * from_old < ACCURACY * escapes)))

    def diverted(self, source: int, rest: int) -> Self:
        """The same figures after one change, which must make no trap."""
        escapes, gains = self._gains(np.array([source]))
        through = self.landings[:, source]
        old = self.ends[source]
        shifts = (self.landings[:, :, rest] - self.landings[:, :, old]) / escapes[0, rest]
        ends = self.ends.copy()
        ends[source] = rest
        return replace(
            self,
            ends=ends,
            remaining=self.remaining + gains[:, 0, rest] @ through,
            landings=self.landings + shifts[:, :, None] * through.sum(axis=0),
        )

    def _gains(self, sources: Indices) -> tuple[Floats, Floats]:
        """The denominators [i, j], and the turns that each landing adds, [kind of roll, i, j]."""
        old = self.ends[sources]
        more_landings = self.landings[:, sources] - self.landings[:, sources, old, None]
        escapes = 1 - more_landings.sum(axis=0)
        later = self.remaining - self.remaining[old, None]
        with np.errstate(all="ignore"):
            if not np.ptp(self.turns, axis=1).any():
                return escapes, np.broadcast_to(later / escapes, more_landings.shape)
            extra = self.turns[:, None, :] - self.turns[:, old, None]
            return escapes, extra + (later + (more_landings * extra).sum(axis=0)) / escapes

"""Solves (I - Q) x = b and its transpose, where Q is a chain among its transient states.

A rough solver supplies corrections, and the residual is taken in extended precision until they
die away. The rough solver is sparse LU where its fill is small. Otherwise it is GMRES, helped by
a sweep along the forward edges and by the LU of a coarser chain, in which neighbouring states
are lumped. Where the walk is so long that rounding swamps both, `careful_solver` takes over.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, gmres, splu

from dicewalk.chain.gth import GthSolver
from dicewalk.chain.model import Chain, Floats, Mask

Extended = NDArray[np.longdouble]

_MAX_LU_WORK = 1e9
_MAX_LU_FILL = 4e7
_MAX_CORRECTIONS = 12
_GMRES_RESTART = 40
_GMRES_CYCLES = 3
_EXACT_ENOUGH = 1e-19
_GOOD_ENOUGH = 1e-10
_SMALL_SYSTEM = 6_000
"""Below this many entries the careful solver is quick, so less noise is put up with."""


class SparseSolver:
    """The system of the states in `inside`, each of which must have a way out."""

    def __init__(self, chain: Chain, inside: Mask) -> None:
        self._inside = inside
        size = int(inside.sum())
        number = np.cumsum(inside, dtype=np.int32) - 1
        # Loops are left out and the diagonal is summed from the rest, so that nothing cancels.
        kept = inside[chain.sources] & (chain.sources != chain.targets)
        sources, targets = number[chain.sources[kept]], chain.targets[kept]
        chances = extended_chances(chain)[chain.labels[kept]]
        stays = inside[targets]
        self._exits = sum_by(sources[~stays], chances[~stays], size)
        edges = (sources[stays], number[targets[stays]])
        self._moves = sparse.csr_array((chances[stays], edges), shape=(size, size))
        self._leaving = self._moves @ np.ones(size, dtype=np.longdouble) + self._exits
        self._rounding_wins = False

    def solve(self, right: NDArray[Any], *, transposed: bool = False) -> Extended:
        """The solution for a `right` side of no negative entry. Both span all the states."""
        solution = np.zeros(len(right), dtype=np.longdouble)
        right = right[self._inside].astype(np.longdouble)
        if right.any():
            found = None if self._rounding_wins else self._refine(right, transposed)
            self._rounding_wins = found is None
            solution[self._inside] = (
                self._careful.solve(right, transposed) if found is None else found
            )
        return solution

    def _refine(self, right: Extended, transposed: bool) -> Extended | None:
        moves = self._moves.T if transposed else self._moves
        solution = np.zeros_like(right)
        change = error = np.inf
        with np.errstate(all="ignore"):
            for _ in range(_MAX_CORRECTIONS):
                residual = right + moves @ solution - self._leaving * solution
                try:
                    step = self._rough.solve(residual.astype(np.float64), transposed)
                except RuntimeError:  # Rounding has made the LU singular.
                    return None
                solution += step
                previous, change = change, float(np.abs(step).max() / np.abs(solution).max())
                # While the corrections shrink steadily, the next foretells what error is left.
                converging = change < previous / 2
                error = change * change / previous if converging and previous < np.inf else change
                if error < self._rough.goal or not converging:
                    break
        # Tiny corrections prove little once the residual is itself lost in rounding.
        noise = np.finfo(np.longdouble).eps * np.abs(solution).max() / right.max()
        sound = error < _GOOD_ENOUGH and noise < (1e-14 if moves.nnz < _SMALL_SYSTEM else 1e-8)
        return np.maximum(solution, 0) if sound else None

    @cached_property
    def _rough(self) -> "_RoughSolver":
        diagonal = sparse.diags_array(self._leaving.astype(np.float64))
        return _RoughSolver((diagonal - self._moves.astype(np.float64)).tocsr())

    @cached_property
    def _careful(self) -> GthSolver:
        return GthSolver(self._moves.astype(np.float64), self._exits.astype(np.float64))


class _RoughSolver:
    def __init__(self, matrix: sparse.csr_array) -> None:
        self._matrix = matrix
        self._lump = 1
        coarse = matrix
        while not _suits_lu(coarse):
            self._lump *= 4
            coarse = _lumped(coarse, 4)
        self._coarse = _factor(coarse)
        self._sweep = _factor(sparse.triu(matrix)) if self._lump > 1 else None
        self.goal = _EXACT_ENOUGH if self._sweep is None else _GOOD_ENOUGH / 100
        """The error at which another correction is not worth its cost."""

    def solve(self, right: Floats, transposed: bool) -> Floats:
        side = "T" if transposed else "N"
        if (sweep := self._sweep) is None:
            return np.asarray(self._coarse.solve(right, side))
        matrix, backward = (m.T if transposed else m for m in (self._matrix, self._backward))
        firsts = np.arange(0, len(right), self._lump)

        def approximate(vector: Floats) -> tuple[Floats, Floats]:
            """The coarse chain's solution, and the sweep's correction to it."""
            lumps = self._coarse.solve(np.add.reduceat(vector, firsts), side)
            guess = np.repeat(lumps, self._lump)[: len(vector)]
            return guess, sweep.solve(vector - matrix @ guess, side)

        # The sweep leaves an error on the backward edges alone, so only they need multiplying.
        operator = LinearOperator(
            matrix.shape, lambda v: v + backward @ approximate(v)[1], dtype=float
        )
        found, _ = gmres(operator, right, rtol=1e-7, restart=_GMRES_RESTART, maxiter=_GMRES_CYCLES)
        return np.add(*approximate(found))

    @cached_property
    def _backward(self) -> sparse.coo_array:
        return sparse.tril(self._matrix, -1)


def extended_chances(chain: Chain) -> Extended:
    """The chain's palette of chances, to the full precision of a long double."""
    high = [float(chance) for chance in chain.chances]
    low = [float(c - type(c)(h)) for c, h in zip(chain.chances, high, strict=True)]
    return np.array(high, dtype=np.longdouble) + np.array(low, dtype=np.longdouble)


def sum_by(groups: NDArray[Any], values: NDArray[Any], size: int) -> Extended:
    """Like `np.bincount` with weights, which would drop the extended precision."""
    sums = np.zeros(size, dtype=np.longdouble)
    np.add.at(sums, groups, values.astype(np.longdouble, copy=False))
    return sums


def _factor(matrix: Any) -> Any:
    # An M-matrix needs no pivoting, and in its own order the fill is known beforehand.
    return splu(matrix.tocsc(), permc_spec="NATURAL", diag_pivot_thresh=0, panel_size=1, relax=1)


def _suits_lu(matrix: sparse.csr_array) -> bool:
    rows, columns = _front(matrix), _front(matrix.tocsc())
    return bool(rows @ columns <= _MAX_LU_WORK and rows.sum() + columns.sum() <= _MAX_LU_FILL)


def _front(matrix: Any) -> Floats:
    """For each pivot, the later rows (or columns) that have an entry at or before it."""
    size = matrix.shape[0]
    firsts = np.minimum.reduceat(np.append(matrix.indices, size - 1), matrix.indptr[:-1])
    return np.cumsum(np.bincount(firsts, minlength=size) - 1, dtype=np.float64)


def _lumped(matrix: sparse.csr_array, width: int) -> sparse.csr_array:
    entries = matrix.tocoo()
    size = -(-matrix.shape[0] // width)
    places = (entries.row // width, entries.col // width)
    return sparse.csr_array((entries.data, places), shape=(size, size))

"""The optimiser: CMA-ES from the cma package, made a pure function of its seed and scores."""

import math
from collections.abc import Sequence

import cma
import numpy as np

from dicewalk.monopoly.lab.optimize.space import Space
from dicewalk.monopoly.model.strategy import Strategy

POPULATION = 24

_FIRST_STEP = 0.2
_SMALLEST_STEP = 0.01
_FEWEST_AXES = 2  # cma cannot search a line, so a lone setting gets an idle axis beside it.


class Evolution:
    """Proposes a generation of strategies, and moves towards those that score highest."""

    def __init__(self, space: Space, seed: int) -> None:
        self._space = space
        rng = np.random.default_rng(seed)
        options = {
            "bounds": [0, 1],
            "popsize": POPULATION,
            "minstd": _SMALLEST_STEP,
            # Learns faster from few generations, and needs no eigenvectors, which vary by machine.
            "CMA_diagonal": True,
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": math.nan,  # Leaves NumPy's global generator alone.
            "signals_filename": "",  # It would run what it found in such a file.
            "verbose": -9,
        }
        origin = space.origin + [0.5] * (_FEWEST_AXES - len(space.axes))
        self._search = cma.CMAEvolutionStrategy(origin, _FIRST_STEP, options)
        self._points: list[Sequence[float]] = []

    def propose(self) -> tuple[Strategy, ...]:
        self._points = self._search.ask()
        return tuple(map(self._strategy, self._points))

    def learn(self, scores: Sequence[float]) -> None:
        self._search.tell(self._points, [-score for score in scores])

    @property
    def best(self) -> Strategy:
        """The centre of the search. The top scorer of a noisy trial owes too much to luck."""
        if not self._search.countiter:
            return self._space.start
        return self._strategy(self._search.result.xfavorite)

    def _strategy(self, point: Sequence[float]) -> Strategy:
        return self._space.strategy(point[: len(self._space.axes)])

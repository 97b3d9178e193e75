"""When a run is precise enough to stop.

The intervals are looked at after numbers of games that the job alone fixes. So the run stops at
the same game however it is played.
"""

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from dicewalk.core.results import Estimate

FEWEST_GAMES = 200
"""Before this, an interval that is narrow by luck would stop too many runs."""

_LOOKS_PER_DOUBLING = 32
_PATIENCE = 16  # So many times the games should make an interval a quarter as wide.
_log = logging.getLogger(__name__)
_prefix = ContextVar("prefix", default="")


@contextmanager
def naming_runs(label: str) -> Iterator[None]:
    """For one of several runs, put its label in front of a note that it missed the precision."""
    token = _prefix.set(f"{label}: ")
    try:
        yield
    finally:
        _prefix.reset(token)


@dataclass
class Precision:
    wanted: float
    chunk_games: int
    cycle: int
    least_to_give_up: int
    half_width: float = math.inf
    """The widest headline figure's, at the last look."""
    hopeless: bool = False
    _milestone: tuple[int, float] | None = None

    @property
    def short_runs(self) -> list[int]:
        """Numbers of games within the first chunk, which may be far more than is needed."""
        return halvings(self.chunk_games, self.cycle, FEWEST_GAMES)

    def is_due(self, games: int) -> bool:
        chunks, rest = divmod(games, self.chunk_games)
        if rest or not chunks:
            return games in self.short_runs
        step = 1 << max((chunks // _LOOKS_PER_DOUBLING).bit_length() - 1, 0)
        return games >= FEWEST_GAMES and chunks % step == 0

    def look(self, games: int, headline: Iterable[Estimate]) -> None:
        self.half_width = half_width(headline)
        if self._milestone is None or games >= max(
            _PATIENCE * self._milestone[0], self.least_to_give_up
        ):
            self.hopeless = bool(self._milestone and not self.half_width < self._milestone[1] / 2)
            self._milestone = games, self.half_width

    @property
    def share_done(self) -> float:
        if self.hopeless or self.half_width <= self.wanted:
            return 1.0
        return (self.wanted / self.half_width) ** 2

    def note_if_missed(self, headline: Iterable[Estimate]) -> None:
        if (reached := half_width(headline)) > self.wanted:
            _log.warning(
                "%s%s, short of the precision %g. %s",
                _prefix.get(),
                f"The half-width is {reached:.3g}"
                if reached < math.inf
                else "There is no interval",
                self.wanted,
                "More games were not narrowing it." if self.hopeless else "The run ended first.",
            )


def halvings(games: int, cycle: int, fewest: int = 1) -> list[int]:
    """A half of `games`, a quarter and so on, rounded up to whole cycles, with the least first."""
    halves = (games >> n for n in range(1, games.bit_length()))
    return sorted({half + -half % cycle for half in halves if half >= fewest} - {games})


def half_width(estimates: Iterable[Estimate]) -> float:
    """The largest of their half-widths, which is infinite if one has no interval."""
    return max((each.ci95[1] - each.ci95[0]) / 2 if each.ci95 else math.inf for each in estimates)

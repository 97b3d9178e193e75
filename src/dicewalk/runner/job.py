"""What the runner asks of a game, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.results import Result
from dicewalk.runner.record import Record, Tally


def _never() -> bool:
    return False


@dataclass(frozen=True)
class Chunk:
    """The games numbered `first` to `first + games - 1` of a seed."""

    seed: int
    first: int
    games: int
    cancelled: Callable[[], bool] = _never
    """True once the tally is no longer wanted: a job may then return any tally at once."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Simulated(Result):
    """An answer found by playing games."""

    num_games: int
    seed: int
    elapsed: float
    """Seconds of play, without start-up."""
    interrupted: bool
    """Whether Ctrl-C ended the run early. The figures cover the games finished by then."""
    record: Record = field(repr=False)
    """The raw counts, from which a saved result is merged or reported again."""


R = TypeVar("R", bound=Simulated, covariant=True)


class Job(ABC, Generic[R]):
    """One set-up of a game. A chunk's tally depends on the set-up and the chunk alone."""

    kind: ClassVar[str]
    """The `kind` of the result, such as "race simulate"."""

    default_games: ClassVar[int]

    @property
    @abstractmethod
    def chunk_games(self) -> int:
        """Games in a full chunk: 10 to 100 ms of play, fixed by the set-up and not by a clock."""

    @abstractmethod
    def setup(self) -> dict[str, Any]:
        """Everything but the seed that decides the games, as JSON data."""

    @classmethod
    @abstractmethod
    def from_setup(cls, setup: Mapping[str, Any]) -> Self:
        """The job whose `setup()` this is."""

    @abstractmethod
    def play(self, chunk: Chunk) -> Tally:
        """Play the chunk's games. Several threads call this at once."""

    @abstractmethod
    def report(self, record: Record, **run: Any) -> R:
        """The result of a record. `run` holds the fields of `Simulated`, less the record."""

    def warm_up(self) -> None:
        """Compile or load all that `play` and `report` need, before the clock starts."""
        self.play(Chunk(seed=0, first=0, games=1))

    def combine(self, earlier: Tally, later: Tally) -> Tally:
        """The tally of both, which leaves each as it was. By default, counts are added."""
        return {name: add_padded(counts, later[name]) for name, counts in earlier.items()}

    def result(self, record: Record, elapsed: float, interrupted: bool = False) -> R:
        return self.report(
            record,
            num_games=record.games,
            seed=record.seeds[0],
            elapsed=elapsed,
            interrupted=interrupted,
        )


def add_padded(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """The sum of two arrays of counts, where one may stop short along its first axis."""
    if a.shape == b.shape:
        return np.asarray(a + b)
    short, long = sorted((a, b), key=len)
    total = long.copy()
    total[: len(short)] += short
    return total

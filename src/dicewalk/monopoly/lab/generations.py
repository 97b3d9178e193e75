"""A search that goes generation by generation, within a budget, and can be stopped and resumed."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from dicewalk.core.errors import InputError, blame, whole_number
from dicewalk.monopoly.lab.tournament.job import TournamentJob
from dicewalk.monopoly.lab.tournament.result import Tournament
from dicewalk.runner.checkpoint import DAMAGED, Checkpoint
from dicewalk.runner.job import RunStopped
from dicewalk.runner.record import expecting_intact
from dicewalk.runner.run import MAX_GAMES, MAX_SEED, RunOptions, checked_jobs, checked_seconds

MAX_GENERATIONS = 100_000

_SEED_STEP = 0x1E3779B97F4A7C15
_log = logging.getLogger(__name__)


def trial_seed(seed: int, generation: int) -> int:
    """Fresh dice for each generation. The step is odd, so this never comes round to `seed`."""
    return (seed + (generation + 1) * _SEED_STEP) % (MAX_SEED + 1)


def check_options(options: RunOptions) -> None:
    for unknown in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{unknown}'")
    if options.get("rows") is not None or options.get("precision") is not None:
        raise InputError("a search has no rows or precision. Play a tournament with its strategy.")


def play_trial(job: TournamentJob, games_each: int, seed: int, options: RunOptions) -> Tournament:
    games = games_each * len(job.schedule.tables)
    where: RunOptions = {"jobs": options.get("jobs"), "client": options.get("client")}
    return job.run({**where, "games": games, "seed": seed})


class Generations(ABC):
    size: int
    """The games of one generation."""
    default_games: int
    checkpoint: Checkpoint

    @property
    @abstractmethod
    def times(self) -> Sequence[float]:
        """The seconds spent by the end of each generation so far."""

    @abstractmethod
    def state(self) -> Any:
        """What a checkpoint keeps, as JSON data."""

    @abstractmethod
    def restore(self, state: Any) -> None: ...

    @abstractmethod
    def next_generation(self, options: RunOptions) -> bool:
        """Play one, and say whether it was played in full. If not, it leaves no trace."""

    @property
    def games(self) -> int:
        return len(self.times) * self.size

    @property
    def elapsed(self) -> float:
        return self.times[-1] if self.times else 0.0

    def run(self, options: RunOptions) -> bool:
        """Play the generations that are left, and say whether that was cut short."""
        checked_jobs(options.get("jobs"))
        most, seconds = self._most(options), checked_seconds(options.get("seconds")) or math.inf
        self._resume(most)
        stopped = False
        try:
            while not stopped and len(self.times) < most and self.elapsed < seconds:
                stopped = not self.next_generation(options)
                if progress := options.get("progress"):
                    progress(
                        self.games, min(max(len(self.times) / most, self.elapsed / seconds), 1)
                    )
                if self.checkpoint.due:
                    self.checkpoint.save(self.state())
        except (KeyboardInterrupt, RunStopped) as error:
            if not self.times:
                raise
            if isinstance(error, RunStopped):
                _log.warning("%s", error)
            stopped = True
        finally:
            self.checkpoint.save(self.state())
        if stopped and not self.times:
            raise KeyboardInterrupt
        if stopped:
            _log.warning("The search is stopped. Playing the final games of the best so far.")
        return stopped

    def _most(self, options: RunOptions) -> int:
        if (games := options.get("games")) is None:
            return (
                MAX_GENERATIONS
                if options.get("seconds")
                else max(self.default_games // self.size, 1)
            )
        games = whole_number(games, "the number of games", 1, MAX_GAMES)
        if games < self.size:
            raise InputError(f"one generation takes {self.size:,} games. Allow at least that many.")
        if games // self.size > MAX_GENERATIONS:
            raise InputError(f"that is over {MAX_GENERATIONS:,} generations. Allow fewer games.")
        return games // self.size

    def _resume(self, most: int) -> None:
        if self.checkpoint.state is None:
            self.checkpoint.save(self.state())
            return
        with blame(str(self.checkpoint.path)), expecting_intact(DAMAGED):
            self.restore(self.checkpoint.state)
            if len(self.times) > most:
                raise InputError(
                    f"it holds {self.games:,} games already. Ask for at least as many."
                )
        _log.warning("%s holds %s games of this run.", self.checkpoint.path, f"{self.games:,}")

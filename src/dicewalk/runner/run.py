"""Runs a job for a number of games or seconds."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack

from dicewalk.core.errors import InputError, blame, excerpt, whole_number
from dicewalk.core.files import PathLike
from dicewalk.runner.checkpoint import MAX_SEED as MAX_SEED
from dicewalk.runner.checkpoint import Checkpoint, open_checkpoint
from dicewalk.runner.checkpoint import checked_seed as checked_seed
from dicewalk.runner.job import Chunk, Job, R
from dicewalk.runner.remote import ClusterError
from dicewalk.runner.run_state import RunState
from dicewalk.runner.threads import Tallies, play_on_threads, usable_cores

MAX_GAMES = 10**16
MAX_JOBS = 1024

Progress = Callable[[int, float], None]
"""Called with the games finished and the share of the run that is done."""

_log = logging.getLogger(__name__)


class RunOptions(TypedDict, total=False):
    """The keyword arguments that every simulating function takes."""

    games: int | float | None
    """How many games to play in all."""
    seconds: float | None
    """How long to play. With `games` too, the run ends at whichever comes first."""
    jobs: int | None
    """Threads to use. By default, one for each usable core."""
    seed: int | None
    """By default a fresh one, which the result reports."""
    progress: Progress | None
    checkpoint: PathLike | None
    """A file that keeps the games played, from which the same call goes on."""
    scheduler: str | None
    """The address of a Dask scheduler, whose workers play instead of this machine's threads."""
    client: Any
    """A Dask client, instead of `scheduler`. It is left open."""


def run(job: Job[R, Any], **options: Unpack[RunOptions]) -> R:
    """Play the job. Ctrl-C ends the run early and still gives a result, if any game is done."""
    for unknown in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{unknown}'")
    seconds = checked_seconds(options.get("seconds"))
    games = _checked_games(
        options.get("games"), job.default_games if seconds is None else MAX_GAMES
    )
    threads = checked_jobs(options.get("jobs"))
    path = options.get("checkpoint")
    with open_checkpoint(path, job, options.get("seed")) as checkpoint:
        play = _Play(job, checkpoint, games, seconds or math.inf, options.get("progress"))
        interrupted = False
        if not play.finished():
            with sharing_client(options) as shared:
                interrupted = play.to_the_end(threads, shared.get("client"))
    return job.result(play.state.record(checkpoint), play.state.elapsed, interrupted)


@contextmanager
def sharing_client(options: RunOptions) -> Iterator[RunOptions]:
    """The options with any `scheduler` turned into a `client`, so that many runs connect once."""
    address = options.get("scheduler")
    if address is None:
        yield options
        return
    if options.get("client") is not None:
        raise InputError("give a scheduler's address or a client, not both.")
    from dicewalk.runner.cluster import connect

    with connect(address) as client:
        yield {**options, "scheduler": None, "client": client}


@dataclass
class _Play:
    """A run in progress."""

    job: Job[Any, Any]
    checkpoint: Checkpoint
    games: int
    seconds: float
    progress: Progress | None
    state: RunState = field(init=False)
    started: float = field(init=False)
    overdue: bool = False

    def __post_init__(self) -> None:
        self.state = RunState(self.job.chunk_games)
        if self.checkpoint.state is not None:
            with blame(str(self.checkpoint.path)):
                self.state = RunState.from_data(self.checkpoint.state)
                played = self.state.games
                if not self.finished() or self.games < played:
                    self.state = self.state.towards(self.games, self.job.chunk_games)
            _log.warning("%s holds %s games of this run.", self.checkpoint.path, f"{played:,}")

    def finished(self) -> bool:
        return self._share_done(self.state.elapsed) >= 1

    def to_the_end(self, threads: int, client: Any) -> bool:
        """Play what is left, and say whether that was cut short."""
        tallies = self._prepare(threads, client)
        if self.checkpoint.state is None:
            self._save()
        first = self.state
        self.started = time.perf_counter() - first.elapsed
        try:
            with closing(tallies):
                self._add_up(tallies)
        except (KeyboardInterrupt, ClusterError) as error:
            if not self.state.games:
                raise
            if isinstance(error, ClusterError):
                _log.warning("%s", error)
            return True
        finally:
            if self.state is not first:
                self._save()
        return False

    def _prepare(self, threads: int, client: Any) -> Tallies:
        """Compile here and on any workers. Play starts when the first tally is asked for."""
        size = self.job.chunk_games
        firsts = range(self.state.games, self.games, size)
        chunks = (Chunk(self.checkpoint.seed, n, min(size, self.games - n)) for n in firsts)
        if client is None:
            self.job.warm_up()
            return play_on_threads(self.job, chunks, threads, self._go_on)
        from dicewalk.runner.cluster import Cluster

        cluster = Cluster(self.job, client)
        self.job.warm_up()  # First here, so that workers on the same disk find the machine code.
        cluster.warm_up()
        return cluster.play(chunks, len(firsts), self.seconds - self.state.elapsed, self._go_on)

    def _add_up(self, tallies: Tallies) -> None:
        for chunk, tally in tallies:
            total = self.job.combine(self.state.tally, tally) if self.state.games else tally
            # One assignment, so that Ctrl-C never parts the tally from its count of games.
            self.state = self.state.after(chunk.games, total, self._elapsed())
            if not self._go_on():
                break
        self.state = replace(self.state, elapsed=self._elapsed())

    def _go_on(self) -> bool:
        """Asked after each chunk, and while waiting for one."""
        if self.checkpoint.due:
            self._save()
        if not self.state.games and self._elapsed() > self.seconds + 1 and not self.overdue:
            self.overdue = True
            _log.warning("The time is up, but the first games are still going. Waiting for them.")
        if self.progress:
            self.progress(self.state.games, min(self._share_done(self._elapsed()), 1.0))
        return self._share_done(self._elapsed()) < 1

    def _share_done(self, elapsed: float) -> float:
        played = self.state.games
        return max(played / self.games, elapsed / self.seconds) if played else 0.0

    def _elapsed(self) -> float:
        return time.perf_counter() - self.started

    def _save(self) -> None:
        if self.checkpoint.path is not None:
            self.checkpoint.save(self.state.to_data())


def checked_jobs(jobs: int | None) -> int:
    return usable_cores() if jobs is None else whole_number(jobs, "the number of jobs", 1, MAX_JOBS)


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise InputError(f"the seconds must be a number above 0, not {excerpt(seconds)}.")
    return seconds


def _checked_games(games: int | float | None, default: int) -> int:
    return default if games is None else whole_number(games, "the number of games", 1, MAX_GAMES)

"""Runs a job for a number of games or seconds."""

import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import TypedDict, Unpack

from dicewalk.core.errors import InputError, excerpt, whole_number
from dicewalk.runner.job import Chunk, Job, R
from dicewalk.runner.record import Record
from dicewalk.runner.threads import play_on_threads, usable_cores

MAX_GAMES = 10**16
MAX_JOBS = 1024
MAX_SEED = 2**63 - 1

Progress = Callable[[int, float], None]
"""Called with the games finished and the share of the run that is done."""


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


def run(job: Job[R], **options: Unpack[RunOptions]) -> R:
    """Play the job. Ctrl-C ends the run early and still gives a result, if any game is done."""
    for unknown in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{unknown}'")
    seconds = checked_seconds(options.get("seconds"))
    games = _checked_games(
        options.get("games"), job.default_games if seconds is None else MAX_GAMES
    )
    threads = checked_jobs(options.get("jobs"))
    seed = checked_seed(options.get("seed"))
    progress = options.get("progress")

    job.warm_up()
    record = Record(job.kind, job.setup(), {seed: 0}, {})
    chunks = _chunks(seed, 0, games, job.chunk_games)
    interrupted = False
    started = time.perf_counter()
    try:
        with closing(play_on_threads(job, chunks, threads)) as tallies:
            for chunk, tally in tallies:
                # One assignment, so that Ctrl-C never parts the tally from its count of games.
                record = replace(
                    record,
                    played={seed: chunk.first + chunk.games},
                    tally=job.combine(record.tally, tally) if record.games else tally,
                )
                elapsed = time.perf_counter() - started
                done = max(record.games / games, elapsed / (seconds or math.inf))
                if progress:
                    progress(record.games, min(done, 1.0))
                if done >= 1:
                    break
    except KeyboardInterrupt:
        if not record.games:
            raise
        interrupted = True
    return job.result(record, time.perf_counter() - started, interrupted)


def checked_seed(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else whole_number(seed, "the seed", 0, MAX_SEED)


def checked_jobs(jobs: int | None) -> int:
    return usable_cores() if jobs is None else whole_number(jobs, "the number of jobs", 1, MAX_JOBS)


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise InputError(f"the seconds must be a number above 0, not {excerpt(seconds)}.")
    return seconds


def _checked_games(games: int | float | None, default: int) -> int:
    return default if games is None else whole_number(games, "the number of games", 1, MAX_GAMES)


def _chunks(seed: int, done: int, games: int, size: int) -> Iterator[Chunk]:
    return (Chunk(seed, first, min(size, games - first)) for first in range(done, games, size))

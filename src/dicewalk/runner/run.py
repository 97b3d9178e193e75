"""Runs a job for a number of games or seconds, or to a precision."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any, TypedDict, Unpack

from dicewalk.core.errors import InputError, excerpt, whole_number
from dicewalk.core.reading import PathLike
from dicewalk.runner.checkpoint import MAX_SEED as MAX_SEED
from dicewalk.runner.checkpoint import checked_seed as checked_seed
from dicewalk.runner.checkpoint import open_checkpoint
from dicewalk.runner.job import Job, R
from dicewalk.runner.play import Play
from dicewalk.runner.play import Progress as Progress
from dicewalk.runner.precision import Precision
from dicewalk.runner.rows import open_rows
from dicewalk.runner.threads import usable_cores

MAX_GAMES = 10**16
MAX_JOBS = 1024


class RunOptions(TypedDict, total=False):
    """The keyword arguments that every simulating function takes."""

    games: int | float | None
    """How many games to play in all."""
    seconds: float | None
    """How long to play. With `games` too, the run ends at whichever comes first."""
    precision: float | None
    """Play until the headline figure's 95% half-width is this, or `games` or `seconds` run out."""
    jobs: int | None
    """Threads to use. By default, one for each usable core."""
    seed: int | None
    """By default a fresh one, which the result reports."""
    progress: Progress | None
    checkpoint: PathLike | None
    """A file that keeps the games played, from which the same call goes on."""
    rows: PathLike | None
    """A .csv or .parquet file that gets a row for each game."""
    scheduler: str | None
    """The address of a Dask scheduler, whose workers play instead of this machine's threads."""
    client: Any
    """A Dask client, instead of `scheduler`. It is left open."""


def run(
    job: Job[R, Any], preview: Callable[[R], None] | None = None, /, **options: Unpack[RunOptions]
) -> R:
    """Play the job. Ctrl-C ends the run early and still gives a result, if any game is done.

    `preview` is given the result so far, a few times a second.
    """
    refuse_unknown(options)
    seconds = checked_seconds(options.get("seconds"))
    wanted = checked_precision(options.get("precision"))
    games = with_default_games(options, job.default_games).get("games")
    games = MAX_GAMES if games is None else whole_number(games, "the number of games", 1, MAX_GAMES)
    threads, path = checked_jobs(options.get("jobs")), options.get("checkpoint")
    precision = Precision(wanted, job.chunk_games, job.cycle, job.default_games) if wanted else None
    with (
        open_checkpoint(path, job, options.get("seed")) as checkpoint,
        open_rows(options.get("rows"), path) as rows,
    ):
        limits = games, seconds or math.inf, precision
        play = Play(job, checkpoint, *limits, rows, options.get("progress"), preview)
        if play.needs_games:
            with sharing_client(options) as shared:
                play.to_the_end(threads, shared.get("client"))
        return play.finish()


def refuse_unknown(options: RunOptions) -> None:
    for unknown in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{unknown}'")


def with_default_games(options: RunOptions, games: int) -> RunOptions:
    """The options, with this many games unless they say how long to play."""
    limits = options.get("games"), options.get("seconds"), options.get("precision")
    return {**options, "games": games} if limits == (None, None, None) else options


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


def checked_jobs(jobs: int | None) -> int:
    return usable_cores() if jobs is None else whole_number(jobs, "the number of jobs", 1, MAX_JOBS)


def checked_seconds(seconds: float | None) -> float | None:
    return _above_zero(seconds, "the seconds")


def checked_precision(precision: float | None) -> float | None:
    return _above_zero(precision, "the precision")


def _above_zero(value: float | None, what: str) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{what} must be a number above 0, not {excerpt(value)}.")
    return float(value)

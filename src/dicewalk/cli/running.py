"""The flags and the progress bar that simulating commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, cast

from cyclopts import Group, Parameter
from rich import progress

from dicewalk.report.render.terminal import Screen
from dicewalk.runner.run import RunOptions

_GROUP = Group("Run", sort_key=8)
SECONDS = Parameter(alias="-s", group=_GROUP)
SEED = Parameter(group=_GROUP)

JobsFlag = Annotated[
    int | None,
    Parameter(alias="-j", group=_GROUP, help="Threads to use. Default: all usable cores."),
]
SeedFlag = Annotated[
    int | None,
    SEED,
    Parameter(help="Repeat an earlier run. Default: a fresh seed, which is reported."),
]


@Parameter(name="*", group=_GROUP)
@dataclass(frozen=True, kw_only=True)
class Running:
    games: Annotated[int | None, Parameter(alias="-n")] = None
    """How many games to play in all, such as 1e6."""
    seconds: Annotated[float | None, SECONDS] = None
    """How long to play."""
    precision: float | None = None
    """Play until the headline figure's 95% half-width is this: 0.005 is half a point of a share."""
    jobs: JobsFlag = None
    seed: SeedFlag = None
    checkpoint: Path | None = None
    """Keep the games played in this file, from which the same command resumes."""
    rows: Path | None = None
    """Write a row for each game to this .csv or .parquet file."""
    scheduler: str | None = None
    """Play on the Dask cluster at this address, such as tcp://HOST:8786."""

    @contextmanager
    def options(self, unit: str = "games") -> Iterator[RunOptions]:
        """The library's keyword arguments. A progress bar shows for as long as the block runs."""
        with progress_bar(unit) as update:
            yield cast(RunOptions, vars(self) | {"progress": update})


@Parameter(name="*", group=_GROUP)
@dataclass(frozen=True, kw_only=True)
class Searching(Running):
    """Help leaves out the flags that a search refuses."""

    precision: Annotated[float | None, Parameter(show=False)] = None
    rows: Annotated[Path | None, Parameter(show=False)] = None


@Parameter(name="*", group=_GROUP)
@dataclass(frozen=True, kw_only=True)
class Training(Searching):
    scheduler: Annotated[str | None, Parameter(show=False)] = None


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int | str, float], None]]:
    """A bar on stderr, if that is a terminal, from the first call until the block ends.

    It is told how many of the `unit` are done, or else in words what is being done.
    """
    screen = Screen(sys.stderr)
    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeRemainingColumn(),
        console=screen,
        transient=True,
        refresh_per_second=5,
    )
    task = bar.add_task("", total=1)

    def update(count: int | str, done: float) -> None:
        if screen.is_terminal:
            text = count if isinstance(count, str) else f"{count:,} {unit}"
            bar.update(task, completed=done, description=text)
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()

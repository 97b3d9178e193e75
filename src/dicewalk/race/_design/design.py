"""Searches for a board with a wanted length, under a designer's constraints."""

import time
from dataclasses import dataclass

from dicewalk.core.errors import InputError
from dicewalk.core.results import Result, Table
from dicewalk.race._design.constraints import Constraints
from dicewalk.race._design.local_search import Climb
from dicewalk.race._design.proposals import guide
from dicewalk.race._design.target import Target, measure
from dicewalk.race._sensitivity.landings import refuse_effects
from dicewalk.race._sensitivity.scan import scan_limit
from dicewalk.race.board import Board
from dicewalk.race.boardfile.loading import BoardLike, load
from dicewalk.race.rules import roll_table
from dicewalk.runner.run import Progress, checked_seconds, checked_seed

DEFAULT_SECONDS = 30.0
DEFAULT_TOLERANCE = 0.01
DEFAULT_STD_TOLERANCE = 0.1


@dataclass(frozen=True, kw_only=True, eq=False)
class Design(Result):
    """The best board found, which never has a trap, and its figures from a fresh solve."""

    kind = "race design"

    mean: float
    std: float
    p95: int | None
    """The turn by which 95% of games are over. None if it would take too long to work out."""
    reached: bool
    missed: tuple[str, ...]
    """Which of "mean", "std" and "p95" are not as wanted."""
    target: Target
    board: Board
    seed: int
    scans: int
    """The steps of the search, each of which scans the replacements for one or two jumps."""
    boards_tried: int
    elapsed: float
    interrupted: bool

    def _table(self) -> Table:
        return Table(("from", "to"), self.board.jumps)


def design(
    keep: BoardLike = "empty",
    *,
    mean: float,
    tolerance: float = DEFAULT_TOLERANCE,
    std: float | None = None,
    std_tolerance: float = DEFAULT_STD_TOLERANCE,
    max_p95: int | None = None,
    jumps: int | None = None,
    snakes: int | None = None,
    ladders: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    shared_ends: bool = False,
    seed: int | None = None,
    seconds: float = DEFAULT_SECONDS,
    progress: Progress | None = None,
) -> Design:
    """Add jumps to the board `keep`, whose size, rules and jumps stay, to reach a wanted mean.

    The numbers of jumps, snakes and ladders count those kept, and the lengths bind only new ones.
    The search ends at the target, after `seconds`, or on Ctrl-C. `progress` is called with the
    boards tried and the share of the time that has gone.
    """
    target = Target(
        mean=mean, tolerance=tolerance, std=std, std_tolerance=std_tolerance, max_p95=max_p95
    )
    seed, seconds = checked_seed(seed), checked_seconds(seconds) or DEFAULT_SECONDS
    board = load(keep).replace(name="", description="")
    refuse_effects(board, "race design")
    if limit := scan_limit(roll_table(guide(board))):
        raise InputError(f"the board is too large to design: {limit}.")
    counts, lengths = (jumps, snakes, ladders), (min_length, max_length)
    climb = Climb(Constraints.checked(board, counts, lengths, shared_ends), target, seed)

    started = time.perf_counter()
    interrupted = _search(climb, started, seconds, progress)
    elapsed = time.perf_counter() - started
    figures = climb.best and measure(climb.best.board, with_p95=True)
    if climb.best is None or not figures:
        raise climb.failure()
    missed = tuple(target.misses(figures))
    return Design(
        **figures._asdict(),
        reached=not missed,
        missed=missed,
        target=target,
        board=climb.best.board,
        seed=seed,
        scans=climb.scans,
        boards_tried=climb.boards_tried,
        elapsed=elapsed,
        interrupted=interrupted,
    )


def _search(climb: Climb, started: float, seconds: float, progress: Progress | None) -> bool:
    """Climb until the target is reached or the time is up, and say whether that was cut short."""
    try:
        for _ in climb.steps():
            share = (time.perf_counter() - started) / seconds
            if share >= 1 or (climb.best and not climb.best.distance):
                break
            if progress:
                progress(climb.boards_tried, share)
    except KeyboardInterrupt:
        if climb.best is None:
            raise
        return True
    return False

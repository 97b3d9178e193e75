"""`dicewalk race design`."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Group, Parameter

from dicewalk import race
from dicewalk.cli.output import DEFAULT_OUTPUT, OutFile, Output, Switch
from dicewalk.cli.race.flags import NO_RULE_FLAGS, RuleFlags, read_entries
from dicewalk.cli.running import SECONDS, SeedFlag, progress_bar
from dicewalk.core.errors import InputError
from dicewalk.core.files import check_writable
from dicewalk.race._design.design import DEFAULT_SECONDS, DEFAULT_STD_TOLERANCE, DEFAULT_TOLERANCE
from dicewalk.race._sensitivity.changes import existing_jump
from dicewalk.race.boardfile.writing import board_toml


@Parameter(name="*", group=Group("Target", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class TargetFlags:
    mean: float
    """The wanted mean length of one player's game, in turns."""
    tolerance: float = DEFAULT_TOLERANCE
    """How far from it the mean may be."""
    std: float | None = None
    """The wanted standard deviation."""
    std_tolerance: float = DEFAULT_STD_TOLERANCE
    """How far from it the standard deviation may be."""
    max_p95: Annotated[int | None, Parameter(name="--max-p95")] = None
    """The turn by which 95% of games must be over."""


@Parameter(name="*", group=Group("Jumps (the numbers count those kept)", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class JumpFlags:
    jumps: int | None = None
    """How many snakes and ladders in all. Default: one for every five squares."""
    snakes: int | None = None
    """How many snakes."""
    ladders: int | None = None
    """How many ladders."""
    min_length: int = 1
    """The fewest squares that a new jump spans."""
    max_length: int | None = None
    """The most squares that a new jump spans."""
    shared_ends: Switch = False
    """Let a new jump touch a square that another jump uses."""


_ANY_JUMPS = JumpFlags()


def design(
    *,
    target: TargetFlags,
    limits: JumpFlags = _ANY_JUMPS,
    keep: list[str] | None = None,
    keep_only: str | None = None,
    out: OutFile = None,
    seed: SeedFlag = None,
    seconds: Annotated[float, SECONDS] = DEFAULT_SECONDS,
    flags: RuleFlags = NO_RULE_FLAGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Search for a board with a wanted length.

    Example: `dicewalk race design --mean 30 --snakes 8 --ladders 8 -o mine.toml`

    Parameters
    ----------
    keep
        A built-in board or a board file, whose size, rules and jumps are kept. Repeat it for
        a board in several files.
    keep_only
        Keep only its jumps from these squares, such as 28,80, or none.
    out
        Write the board to this file.
    seconds
        When to give up, and settle for the best board found.
    """
    if out:
        check_writable(out)
    board = _kept(flags, keep, keep_only)
    with progress_bar("boards") as progress:
        result = race.design(
            board, **vars(target), **vars(limits), seed=seed, seconds=seconds, progress=progress
        )
    return output.emit_found(result, out, board_toml(result.board))


def _kept(flags: RuleFlags, keep: list[str] | None, only: str | None) -> "race.Board":
    if keep is None and only is not None:
        raise InputError("--keep-only needs --keep, the board whose jumps to keep.")
    if keep is None:
        return race.Board.parse({"size": 100, **flags.changes()})
    board = race.load(*keep)
    jumps = board.jumps
    if only is not None:
        listed = read_entries(only, r"\d{1,9}", "--keep-only takes squares such as 28,80")
        jumps = tuple({existing_jump(board, square) for (square,) in listed})
    return board.replace(jumps=jumps, **flags.changes())

"""Pieces of terminal output that several race commands share."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from dicewalk.cli.terminal import say

if TYPE_CHECKING:
    from dicewalk.race import Board

_MAX_BANDS = 12
_OVERSHOOT = {
    "stay": "exact roll to finish",
    "win": "any roll past the goal wins",
    "bounce": "bounces off the end",
}
_THIRD_SIX = {
    "void": "a third voids the turn",
    "restart": "a third restarts the game",
    "leela": "Leela's rule for runs",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def amount(value: float) -> str:
    """A length in turns, to two decimals unless it is astronomical."""
    return f"{value:,.2f}" if value < 1e12 else f"{value:.6g}"


def percent(share: float) -> str:
    """A chance that is never rounded to all or nothing."""
    if 0 < share < 5e-5:
        return f"{100 * share:.2g}%"
    return "over 99.99%" if 0.99995 < share < 1 else f"{share:.2%}"


def show_board(board: "Board") -> None:
    """One line on what is being played."""
    name = f"{board.name}: " if board.name else ""
    say(name + ", ".join(_features(board)) + ".", style="dim")


def _features(board: "Board") -> Iterator[str]:
    yield counted(board.size, "square")
    yield counted(len(board.ladders), "ladder")
    yield counted(len(board.snakes), "snake")
    yield board.dice.name if "d" in board.dice.name else f"spinner {board.dice.name[:40]}"
    yield _OVERSHOOT[board.overshoot]
    if board.start:
        yield f"start on {board.start}"
    if board.goal_square != board.size:
        yield f"goal on {board.goal}"
    if board.chain:
        yield "chained jumps"
    if board.enter:
        yield " or ".join(map(str, board.enter)) + " to enter"
    if board.roll_again:
        yield f"roll again on {board.roll_again}"
    if board.third_six != "move":
        yield _THIRD_SIX[board.third_six]
    if board.miss_turn:
        yield counted(len(board.miss_turn), "miss-a-turn square")


def moves_text(moves: Sequence[tuple[int, int]], limit: int) -> str:
    """Such as "1:38 2:40", with the middle left out past `limit` moves."""
    if len(moves) <= limit:
        return " ".join(f"{roll}:{square}" for roll, square in moves)
    half = limit // 2
    return f"{moves_text(moves[:half], half)} ... {moves_text(moves[-half:], half)}"


def squares_text(squares: Sequence[int], limit: int = 12) -> str:
    """Such as "0-10, 14"."""
    runs = [[s for _, s in run] for _, run in groupby(enumerate(squares), lambda e: e[1] - e[0])]
    words = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(words[:limit]) + (", ..." if len(words) > limit else "")


def bands(low: int, high: int) -> list[tuple[str, int, float]]:
    """Round bands of turns, as (label, first, last), that cover `low` to `high` and all above."""
    steps = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = next(step for step in steps if (high - low + 1) / step <= _MAX_BANDS)
    firsts = range((low - 1) // width * width + 1, high + 1, width)
    closed = [(f"{a}-{a + width - 1}" if width > 1 else str(a), a, a + width - 1) for a in firsts]
    return [*closed, (f"{firsts[-1] + width}+", firsts[-1] + width, math.inf)]

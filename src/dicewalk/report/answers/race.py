"""Races in words."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dicewalk.report import format as fmt

if TYPE_CHECKING:
    from dicewalk.chain.length import LengthAnalysis
    from dicewalk.race import Analysis, Board, Change, Design, Sensitivity, Simulation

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


def played(result: "Analysis | Simulation | Sensitivity | Design") -> str:
    return board_line(result.board)


def board_line(board: "Board") -> str:
    name = f"{board.name}: " if board.name else ""
    return name + ", ".join(_features(board)) + "."


def _features(board: "Board") -> Iterator[str]:
    yield fmt.count(board.size, "square")
    yield fmt.count(len(board.ladders), "ladder")
    yield fmt.count(len(board.snakes), "snake")
    yield board.dice.name if "d" in board.dice.name else f"spinner {_faces(board.dice.name)}"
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
        yield fmt.count(len(board.miss_turn), "miss-a-turn square")


def _faces(spinner: str) -> str:
    return spinner if len(spinner) <= 40 else spinner[:40].rpartition(",")[0] + ",..."


def analysis(result: "LengthAnalysis") -> str:
    if result.mean is not None:
        return f"One player needs {fmt.number(result.mean)} turns on average."
    if result.shortest is None:
        return "This game never ends: the goal cannot be reached."
    # So small a difference from 1 may be all rounding error.
    rare = result.finish_probability > 0.99995
    trapped = "under 0.01%" if rare else fmt.chance(min(1 - result.finish_probability, 1 - 1e-15))
    return f"This game may never end: {trapped} of players are trapped."


def simulation(result: "Simulation") -> str:
    if not result.counts:
        return "No game finished."
    games = "Finished games" if result.unfinished else "Games"
    return f"{games} lasted {fmt.between(result.mean, result.ci95, ',.2f')} turns on average."


def design(result: "Design") -> str:
    length = f"takes {fmt.number(result.mean)} turns on average."
    if result.reached:
        return f"Found a board that {length}"
    return f"The target was not reached. The best board found {length}"


def sensitivity(result: "Sensitivity") -> str:
    if result.mean is None:
        return "As it stands, the board has a trap: a game may never end."
    answer = f"As it stands, one player needs {fmt.number(result.mean)} turns on average."
    if found := result.highlights:
        slow, quick = found.slow_ladders.count, found.quick_snakes.count
        ladders, snakes = fmt.count(slow, "new ladder"), fmt.count(quick, "new snake")
        if slow or quick:
            answer += f" Oddly, {ladders} would lengthen the game, and {snakes} would shorten it."
    elif len(result.changes) == 1:
        change = result.changes[0]
        outcome = "there is a trap" if change.trap else f"it is {mean_text(change.mean)}"
        answer += f" If you {change_name(change)}, {outcome}."
    return answer


def jump_name(change: "Change") -> str:
    return f"{'ladder' if change.to > change.from_ else 'snake'} {change.from_}:{change.to}"


def change_name(change: "Change") -> str:
    if change.was:
        return f"move {change.was[0]}:{change.was[1]} to {change.from_}:{change.to}"
    return f"{change.kind} {jump_name(change)}"


def mean_text(mean: float | None) -> str:
    return "trap" if mean is None or math.isinf(mean) else fmt.number(mean)


def effect(result: "Sensitivity", change: "Change") -> str:
    """What the change adds to the mean, unless there is a trap before or after."""
    if change.mean is None or result.mean is None:
        return ""
    return fmt.number(change.mean - result.mean, "+,.2f")

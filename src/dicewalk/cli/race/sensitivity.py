"""`dicewalk race sensitivity`."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

import numpy as np
from cyclopts import Parameter

from dicewalk import race
from dicewalk.cli.answer import answering, show_fraction
from dicewalk.cli.output import DEFAULT_OUTPUT, ExactFlag, Output, Switch
from dicewalk.cli.race.flags import NO_BOARD_FLAGS, BoardFlags, BoardName, read_entries, read_jumps
from dicewalk.cli.terminal import bar, heading, say, table
from dicewalk.core.errors import InputError, excerpt
from dicewalk.race._sensitivity.highlights import possible_additions
from dicewalk.race._sensitivity.rank_one import ACCURACY
from dicewalk.race.boardfile.loading import DEFAULT_BOARD
from dicewalk.report import format as fmt
from dicewalk.report.answers.race import change_name, effect, jump_name, mean_text

if TYPE_CHECKING:
    from dicewalk.race._sensitivity.highlights import Highlights

_JUMPS_SHOWN = 30
_ADDITIONS_SHOWN = 3


def sensitivity(
    board: BoardName = DEFAULT_BOARD,
    /,
    *,
    add: Annotated[list[str] | None, Parameter(metavar="FROM:TO")] = None,
    remove: Annotated[list[str] | None, Parameter(metavar="FROM")] = None,
    move: Annotated[list[str] | None, Parameter(metavar="OLD=FROM:TO")] = None,
    all_additions: Annotated[Switch, Parameter(name="--all")] = False,
    spinners: Annotated[str | None, Parameter(metavar="SIDES")] = None,
    exact: ExactFlag = False,
    flags: BoardFlags = NO_BOARD_FLAGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """What does adding, removing or moving a jump do?

    With no change named: what each jump is worth, the strongest additions, and the paradoxes.
    Changes can be repeated, and each is taken alone.

    Example: `dicewalk race sensitivity --add 46:94 --remove 28`

    Parameters
    ----------
    add
        Add a jump, such as 46:94.
    remove
        Remove the jump that starts on this square.
    move
        Put a jump elsewhere: 28=30:84 makes the one from 28 go from 30 to 84.
    all_additions
        Try every possible new jump.
    spinners
        Try spinners with these numbers of sides, such as 2-30 or 4,6,8.
    """
    additions = [(a, b) for text in add or () for a, b in read_jumps(text, "--add")]
    removals = [square for text in remove or () for square in _read_squares(text)]
    moves = [_read_move(text) for text in move or ()]
    result = race.sensitivity(
        flags.load(board),
        add=additions,
        remove=removals,
        move=moves,
        all_additions=all_additions,
        spinners=() if spinners is None else _read_sides(spinners),
        exact=exact,
    )
    named = len(additions) + len(removals) + len(moves)
    if named or all_additions or spinners:
        return output.emit(result, partial(show_asked, named=named))
    return output.emit(result, show)


def _read_squares(text: str) -> list[int]:
    form = "--remove takes the square where a jump starts, such as 28"
    return [square for (square,) in read_entries(text, r"\d{1,9}", form)]


def _read_move(text: str) -> tuple[int, tuple[int, int]]:
    match = re.fullmatch(r"(\d{1,9})=(\d{1,9}):(\d{1,9})", re.sub(r"\s*([=:])\s*", r"\1", text))
    if not match:
        raise InputError(
            "--move takes the square where a jump starts and its new ends, such as 28=30:84, "
            f"not {excerpt(text)}."
        )
    return int(match[1]), (int(match[2]), int(match[3]))


def _read_sides(text: str) -> list[int]:
    sides: list[int] = []
    for word in text.lower().split(","):
        match = re.fullmatch(r"\s*d?(\d{1,4})(?:\s*(?:-|:|\.\.)\s*d?(\d{1,4}))?\s*", word)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"--spinners takes sizes such as 2-30 or 4,6,8, not {excerpt(text)}.")
        sides += range(int(match[1]), int(match[2] or match[1]) + 1)
    return sides


def show(result: "race.Sensitivity") -> None:
    """The overview."""
    with answering(result):
        removals = [
            c for c in result.changes if c.kind == "remove" and not (c.trap and result.trap)
        ]
        _show_worth(result, removals)
        if result.highlights:
            _show_highlights(result, result.highlights)
        _show_best_spinner(result)
        _show_fractions(result, ())


def show_asked(result: "race.Sensitivity", named: int) -> None:
    """The first `named` changes, then any scan of all additions and any spinners."""
    with answering(result):
        changes = result.changes[:named]
        if changes:
            say()
            rows = (
                (change_name(c), mean_text(c.mean), effect(result, c), _remark(result, c))
                for c in changes
            )
            table(("Change, taken alone", "Mean", "Turns", ""), rows, "lrrl")
        if result.highlights:
            _show_each_square(result)
            _show_highlights(result, result.highlights)
            say()
            say("For every one of them, add --csv or --json.", style="dim")
        if result.spinners:
            _show_best_spinner(result)
            _show_spinners(result)
        _show_fractions(result, changes)


def _show_worth(result: "race.Sensitivity", removals: list["race.Change"]) -> None:
    if not removals:
        return
    removals.sort(key=lambda c: (c.trap == result.trap, -abs((c.mean or 0) - (result.mean or 0))))
    heading("What each jump is worth")
    rows = [
        (jump_name(c), mean_text(c.mean), effect(result, c), _remark(result, c)) for c in removals
    ]
    table(("Jump", "Mean without it", "Turns", ""), rows[:_JUMPS_SHOWN], "lrrl")
    if len(rows) > _JUMPS_SHOWN:
        say(f"and {len(rows) - _JUMPS_SHOWN:,} weaker ones, which --csv lists.", style="dim")


def _show_highlights(result: "race.Sensitivity", found: "Highlights") -> None:
    groups = {
        "remove the trap" if result.trap else "shorten the game": found.shorter,
        "lengthen it": found.longer,
        "are ladders that lengthen it": found.slow_ladders,
        "are snakes that shorten it": found.quick_snakes,
        "make a trap": found.traps,
    }
    rows = [
        (
            f"{group.count:,} {title}" * (place == 0),
            jump_name(change),
            mean_text(change.mean),
            effect(result, change),
        )
        for title, group in groups.items()
        for place, change in enumerate(group.top[:_ADDITIONS_SHOWN])
    ]
    if not found.additions:
        return
    heading(f"Of {fmt.count(found.additions, 'possible new jump')}")
    if rows:
        table(("", "The strongest", "Mean", "Turns"), rows, "llrr")
    else:
        say("None removes the trap." if result.trap else "None changes the mean.")


def _show_each_square(result: "race.Sensitivity") -> None:
    if result.means is None:
        return
    possible = possible_additions(result.board, result.means)
    lows, highs = np.where(possible, result.means, np.inf), np.where(possible, result.means, 0)
    rows = [
        (square, *(cell for to in ends for cell in (to, mean_text(result.means[square, to]))))
        for square, ends in enumerate(zip(lows.argmin(1), highs.argmax(1), strict=True))
        if possible[square, ends[0]]
    ]
    heading("The shortest and the longest game that a new jump can give")
    table(("From", "To", "Shortest", "To", "Longest"), rows, "r")


def _show_best_spinner(result: "race.Sensitivity") -> None:
    for best in (s for s in result.spinners if s.sides == result.best_spinner):
        say()
        span = f"{result.spinners[0].sides} to {result.spinners[-1].sides}"
        tried = f"Of the spinners tried, from {span} sides,"
        say(f"{tried} {best.sides} is quickest: {mean_text(best.mean)} turns.")


def _show_spinners(result: "race.Sensitivity") -> None:
    longest = max(spinner.mean or 1 for spinner in result.spinners)
    rows = ((s.sides, mean_text(s.mean), bar((s.mean or 0) / longest)) for s in result.spinners)
    say()
    table(("Sides", "Mean", ""), rows, "rrl")


def _show_fractions(result: "race.Sensitivity", changes: Sequence["race.Change"]) -> None:
    show_fraction("Exact mean as it stands", result.mean_exact)
    for change in changes:
        show_fraction(f"Exact mean if you {change_name(change)}", change.mean_exact)


def _remark(result: "race.Sensitivity", change: "race.Change") -> str:
    if change.mean is None or result.mean is None:
        return (
            "" if change.trap == result.trap else f"{'makes a' if change.trap else 'ends the'} trap"
        )
    if change.kind == "move" or abs(change.mean - result.mean) <= ACCURACY * result.mean:
        return ""
    lengthens = (change.mean > result.mean) == (change.kind == "add")
    if lengthens != (change.to > change.from_):
        return ""
    return "a ladder that lengthens" if lengthens else "a snake that shortens"

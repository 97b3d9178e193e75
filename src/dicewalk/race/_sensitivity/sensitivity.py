"""What does adding, removing or moving a jump, or another spinner, do to the length of a game?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from dicewalk.chain.model import Floats, Mask
from dicewalk.core.dice import MAX_TOTALS
from dicewalk.core.errors import InputError, excerpt, whole_number
from dicewalk.core.results import NOT_IN_JSON, Result, Table, in_json
from dicewalk.race._sensitivity.changes import (
    Change,
    Changes,
    Edit,
    Jump,
    Moves,
    finite,
    read_edits,
)
from dicewalk.race._sensitivity.fresh import Mean, fresh_mean
from dicewalk.race._sensitivity.highlights import Highlights, highlights, possible_additions
from dicewalk.race._sensitivity.landings import Landings, jumps_only_divert, refuse_effects
from dicewalk.race._sensitivity.scan import scan, scan_limit
from dicewalk.race._sensitivity.update import changed_means, exact_additions
from dicewalk.race.board import Board
from dicewalk.race.boardfile.loading import DEFAULT_BOARD, BoardLike, load
from dicewalk.race.rules import RollTable, roll_table

MAX_EDGES = 50_000_000
"""Rolls in the tables of all the boards that are built one by one."""
MAX_EXACT_EDGES = 15_000_000
MAX_SQUARES_ALL_EXACT = 200

_USUAL_SPINNERS = range(2, 21)


@dataclass(frozen=True, kw_only=True)
class Spinner:
    """The game with a fair spinner of 1 to `sides` instead of its dice."""

    sides: int
    mean: float | None
    trap: bool
    mean_exact: Fraction | None = field(
        default=None, repr=False, metadata=in_json(lambda spinner: spinner.mean_exact)
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Sensitivity(Result):
    """A board's mean length, before and after changes. A mean is None where there is a trap."""

    kind = "race sensitivity"

    mean: float | None
    mean_exact: Fraction | None = field(metadata=in_json(lambda result: result.exact))
    trap: bool
    changes: Sequence[Change]
    """Each is taken alone."""
    highlights: Highlights | None
    """The strongest and the most surprising of all additions, if all were tried."""
    means: Floats | None = field(metadata=NOT_IN_JSON)
    """Entry [i, j] is the mean if square i leads to j, and [i, i] the mean with no jump from i.

    It is infinite for a trap and NaN for an invalid board. None unless all additions were tried.
    """
    spinners: tuple[Spinner, ...]
    best_spinner: int | None
    """The sides, among `spinners`, that give the shortest game."""
    notes: tuple[str, ...]
    """What was left out, and why."""
    exact: bool = field(metadata=NOT_IN_JSON)
    overview: bool = field(default=False, metadata=NOT_IN_JSON)
    """Whether no change was asked for."""
    board: Board

    def _table(self) -> Table:
        columns = ("mean", "trap", "mean_exact")[: 2 + self.exact]
        if not self.changes:
            spinners = ([s.sides, *(getattr(s, name) for name in columns)] for s in self.spinners)
            return Table(("sides", *columns), spinners)
        rows = (
            [c.kind, c.from_, c.to, *(c.was or ("", "")), *(getattr(c, name) for name in columns)]
            for c in self.changes
        )
        return Table(
            ("kind", "from", "to", "was_from", "was_to", *columns), rows, ("kind", "from", "to")
        )


def sensitivity(
    board: BoardLike = DEFAULT_BOARD,
    *,
    add: Iterable[Jump] = (),
    remove: Iterable[int] = (),
    move: Moves = (),
    all_additions: bool = False,
    spinners: Iterable[int] = (),
    exact: bool = False,
) -> Sensitivity:
    """The mean after each change, taken alone.

    `add=[(46, 94)]` adds a jump, `remove=[28]` removes the one from square 28, and
    `move={28: (30, 84)}` puts it elsewhere. `spinners=range(2, 31)` tries those numbers of sides.
    With nothing asked, the changes are the removal of each jump and the most notable additions.
    """
    board = load(board)
    refuse_effects(board, "race sensitivity")
    edits, sides = read_edits(board, add, remove, move), _read_sides(spinners)
    overview = not (edits or sides or all_additions)
    table = roll_table(board)
    limit = scan_limit(table)
    if all_additions and limit:
        raise InputError(f"{limit}. Name the jumps to add instead.")
    if all_additions and exact and board.size > MAX_SQUARES_ALL_EXACT:
        raise InputError(
            f"trying every possible jump in exact fractions is limited to {MAX_SQUARES_ALL_EXACT} "
            "squares. Ask for it without them, or name the jumps to add."
        )
    if overview:
        edits = [Edit(jump, None) for jump in board.jumps]
        if (limit or exact) and len(edits) > (most := _most_changes(table, exact)):
            raise InputError(
                f"the overview tries the board without each of its {len(edits):,} jumps, and the "
                f"limit at this size is {most:,}. Name the jumps to add, remove or move instead."
            )
    mean = fresh_mean(table.walk, exact)

    means, notable = None, None
    changes: Sequence[Change]
    if all_additions or (overview and not limit):
        means = scan(table, float(mean))
        possible = possible_additions(board, means)
        outcomes = partial(_by_update, table, exact) if exact else partial(_looked_up, means)
        # These come first, so that too many for fractions are refused at once.
        listed = outcomes(edits) if overview or exact else _by_update(table, exact, edits)
        notable = highlights(possible, means, float(mean), outcomes)
        if overview:
            changes = (*listed, *notable.changes())
        elif exact:
            changes = (*listed, *_all_in_fractions(table, means, possible))
        else:
            changes = Changes(listed, means, np.flatnonzero(possible))
    else:
        changes = tuple(_by_update(table, exact, edits))

    usual = overview and not limit
    swept, notes = _sweep(table, _USUAL_SPINNERS if usual else sides, exact)
    finishing = [spinner for spinner in swept if spinner.mean]
    return Sensitivity(
        mean=finite(mean),
        mean_exact=mean if isinstance(mean, Fraction) else None,
        trap=not table.walk.must_finish,
        changes=changes,
        highlights=notable,
        means=means,
        spinners=swept,
        best_spinner=min(finishing, key=lambda s: s.mean or 0).sides if finishing else None,
        notes=(f"New jumps are left out: {limit}.",) if overview and limit else notes * (not usual),
        exact=exact,
        overview=overview,
        board=board,
    )


def _all_in_fractions(table: RollTable, means: Floats, possible: Mask) -> list[Change]:
    """The scan has already told the traps from the graph."""
    jumps = [(source, target) for source, target in np.argwhere(possible).tolist()]
    found: dict[Jump, Mean | None] = {jump: None for jump in jumps if means[jump] < np.inf}
    if jumps_only_divert(table.board):
        found = dict(zip(found, exact_additions(Landings(table), list(found)), strict=True))
    left = [jump for jump, mean in found.items() if mean is None]
    _check_work(table, len(left), exact=True)
    solved = changed_means(table, [Edit(None, jump) for jump in left], exact=True)
    found |= dict(zip(left, solved, strict=True))
    return [Edit(None, jump).outcome(found.get(jump) or np.inf) for jump in jumps]


def _by_update(table: RollTable, exact: bool, edits: list[Edit]) -> list[Change]:
    if not edits:
        return []
    _check_work(table, len(edits), exact)
    means = changed_means(table, edits, exact)
    return [edit.outcome(mean) for edit, mean in zip(edits, means, strict=True)]


def _looked_up(means: Floats, edits: list[Edit]) -> list[Change]:
    """The outcomes of additions and removals."""
    places = (edit.new or (edit.old or (0, 0))[:1] * 2 for edit in edits)
    return [edit.outcome(float(means[place])) for edit, place in zip(edits, places, strict=True)]


def _most_changes(table: RollTable, exact: bool) -> int:
    return max((MAX_EXACT_EDGES if exact else MAX_EDGES) // table.landed.size, 1)


def _check_work(table: RollTable, boards: int, exact: bool) -> None:
    if boards > (most := _most_changes(table, exact)):
        raise InputError(
            f"that is {boards:,} changes, and the limit for this board is {most:,}"
            f"{' in exact fractions' * exact}. Name fewer jumps to add, remove or move."
        )


def _read_sides(spinners: Iterable[int]) -> list[int]:
    if isinstance(spinners, str) or not isinstance(spinners, Iterable):
        raise InputError(f"spinners takes sizes such as range(2, 31), not {excerpt(spinners)}.")
    return sorted({whole_number(n, "a spinner's number of sides", 1, MAX_TOTALS) for n in spinners})


def _sweep(
    table: RollTable, sides: Sequence[int], exact: bool
) -> tuple[tuple[Spinner, ...], tuple[str, ...]]:
    """Another spinner changes every roll, so each is solved afresh. Also gives any note."""
    board = table.board
    if sum(sides) * len(table.squares) > (MAX_EXACT_EDGES if exact else MAX_EDGES):
        raise InputError("that is too many large spinners for a board of this size. Name fewer.")
    needed = max(*board.enter, board.roll_again or 1, 1)
    spinners = []
    for count in (count for count in sides if count >= needed):
        mean = fresh_mean(roll_table(board.replace(dice=f"d{count}")).walk, exact)
        fraction = mean if isinstance(mean, Fraction) else None
        spinners.append(
            Spinner(sides=count, mean=finite(mean), trap=finite(mean) is None, mean_exact=fraction)
        )
    note = f"Spinners of under {needed} sides are left out: the rules need a roll of {needed}."
    return tuple(spinners), (note,) * (len(spinners) < len(sides))

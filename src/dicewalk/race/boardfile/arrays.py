"""Boards that have an entry for every square: a printed grid, or one long list."""

from collections.abc import Iterable
from typing import Any

from dicewalk.core.errors import InputError, blame, excerpt
from dicewalk.race.boardfile.draft import USUAL_SIZE, Draft
from dicewalk.race.boardfile.words import Kind, directed, square

_BLANKS = (-1, "-1", None, "", 0)


def is_grid(rows: list[Any]) -> bool:
    if len(rows) < 2 or not all(isinstance(row, list) and len(row) > 2 for row in rows):
        return False
    cells = [cell for row in rows for cell in row]
    return -1 in cells or "-1" in cells or 2 * sum(cell in _BLANKS for cell in cells) > len(cells)


def read_grid(rows: list[list[Any]], kind: Kind | None, draft: Draft) -> None:
    """The rows as printed: square 1 is at the bottom left, and the rows alternate."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {number} of the grid has {len(row)} squares, but row 1 has {len(rows[0])}."
            )
    cells = [cell for up, row in enumerate(reversed(rows)) for cell in row[:: -1 if up % 2 else 1]]
    _add(cells, kind, draft)
    draft.set("size", len(cells))
    draft.note(
        "assumed that the grid has square 1 at the bottom left, and that its rows alternate."
    )


def read_array(entries: list[Any], kind: Kind | None, draft: Draft) -> None:
    """Entry n is where square n leads. Only its length can show that entry 0 is not square 1."""
    size = draft.size or USUAL_SIZE
    plain = sum(entry in (*_BLANKS, index) for index, entry in enumerate(entries))
    if len(entries) != size + 1 or entries[0] not in _BLANKS or 2 * plain < size:
        raise InputError(
            f"the bare list {excerpt(entries)} could be pairs, or squares counted from 0 or from "
            "1. Make it clear: each jump is a pair such as [1, 38]."
        )
    _add(entries[1:], kind, draft)
    draft.suppose_size(size, "one fewer than the list's entries")
    draft.note("assumed that the list starts at square 0, off the board.")


def _add(cells: list[Any], kind: Kind | None, draft: Draft) -> None:
    for source, cell in _jumping(cells):
        with blame(f"square {source}"):
            draft.jumps.append(directed({"source": source, "target": square(cell)}, kind))


def _jumping(cells: list[Any]) -> Iterable[tuple[int, Any]]:
    if 0 in cells and (-1 in cells or 2 * cells.count(0) < len(cells)):
        raise InputError(
            f"square {cells.index(0) + 1} holds 0, so the squares may be counted from 0. "
            "Count them from 1, with -1 for no jump."
        )
    return ((at, cell) for at, cell in enumerate(cells, 1) if cell not in (*_BLANKS, at))

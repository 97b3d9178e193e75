"""Finds a board by name or reads it from a file."""

from pathlib import Path
from typing import Any

from dicewalk.core.errors import blame
from dicewalk.core.files import MEGABYTE, PathLike, built_ins, locate, parse_toml, read_text
from dicewalk.race.board import Board

DEFAULT_BOARD = "milton-bradley"
MAX_FILE_BYTES = 64 * MEGABYTE

BoardLike = Board | PathLike

BUILT_IN = built_ins(Path(__file__).parent / "data")


def load(board: BoardLike = DEFAULT_BOARD, **changes: Any) -> Board:
    """A built-in board or a board file. `changes`, such as `dice="2d6"`, override its keys."""
    if isinstance(board, Board):
        return board.replace(**changes) if changes else board
    path = locate(board, BUILT_IN, "board")
    with blame(str(board)):
        return Board.parse({**parse_toml(read_text(path, MAX_FILE_BYTES)), **changes})


def boards() -> dict[str, Board]:
    """The built-in boards, by name."""
    return {name: load(name) for name in BUILT_IN}

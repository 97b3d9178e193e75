"""Finds a board by name or reads it from a file."""

import os
from pathlib import Path
from typing import Any

from dicewalk.core.errors import InputError, blame, excerpt
from dicewalk.core.files import MEGABYTE, PathLike, built_ins, locate, read_text
from dicewalk.race.board import Board
from dicewalk.race.boardfile.formats import read_board

DEFAULT_BOARD = "milton-bradley"
MAX_FILE_BYTES = 64 * MEGABYTE

BoardLike = Board | PathLike

BUILT_IN = built_ins(Path(__file__).parent / "data")


def load(board: BoardLike = DEFAULT_BOARD, **changes: Any) -> Board:
    """A built-in board, or one in a TOML, JSON, CSV or text file ("-" is standard input).

    `changes`, such as `dice="2d6"`, override its keys. What is assumed is logged as a warning.
    """
    if isinstance(board, Board):
        return board.replace(**changes) if changes else board
    if not isinstance(board, str | os.PathLike):
        raise InputError(
            f"a board is a name, a path or a race.Board(size=..., jumps=...), not {excerpt(board)}."
        )
    path = locate(board, BUILT_IN, "board")
    name = "stdin" if path == "-" else str(board)
    with blame(name):
        return read_board(read_text(path, MAX_FILE_BYTES), name, changes)


def boards() -> dict[str, Board]:
    """The built-in boards, by name."""
    return {name: load(name) for name in BUILT_IN}

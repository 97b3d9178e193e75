"""A race board, whose squares wind up from the bottom left."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, islice

import numpy as np

from dicewalk.race.board import Board
from dicewalk.report import format as fmt
from dicewalk.report.drawing.heat import Heat, frame
from dicewalk.report.drawing.jumps import arrow, ladder, snake
from dicewalk.report.drawing.scene import Box, Polygon, Scene, Shape, Spot, TextLine, ems
from dicewalk.report.palette import GOLD, INK, WHITE

MAX_SQUARES = 2_500

_CELL = 100
_BORDER = 7
_WIDEST = 1.7
_MOST_NUMBERED = 900
"""A larger heat map numbers every tenth square."""
_MOST_SHAPES = 12_000
_MOST_HALOES = 200
_CHEQUER = ("#fdf6e3", "#d7ebe4")
_ANCHOR = 6 + 10j
"""Where jumps end, from a square's centre: away from its number."""


def too_large(board: Board) -> str | None:
    if board.size <= MAX_SQUARES:
        return None
    return f"Boards of up to {MAX_SQUARES:,} squares are drawn, and this has {board.size:,}."


def board_name(board: Board) -> str:
    return board.name or "Snakes and Ladders"


def columns_for(size: int) -> int:
    """The squarest grid that the board fills, or else one with a short top row."""
    least = math.isqrt(size - 1) + 1
    full = (n for n in range(least, size + 1) if size % n == 0 and n * n <= _WIDEST * size)
    return next(full, least)


def race_scene(
    board: Board,
    subtitle: str = "",
    heat: Heat | None = None,
    details: Callable[[int], Sequence[str]] = lambda _: (),
) -> Scene:
    """`details` gives the lines that a square tells when it is pointed at."""
    cells = _cells(board)
    bottom = max(cell.y + cell.height for cell in cells.values())
    right = max(cell.x + cell.width for cell in cells.values())
    scene = Scene(board_name(board), -_BORDER, -_BORDER, right + _BORDER, bottom + _BORDER)
    for _, row in groupby(cells.values(), lambda cell: cell.y):
        first, *others = sorted(row)
        backing = first._replace(width=_CELL * (1 + len(others)), fill=INK)
        scene.shapes.append(backing.inset(-_BORDER))
    for square, cell in cells.items():
        fill = heat.colour(square) if heat else _CHEQUER[square % 2]
        fill = GOLD if square == board.goal_square else fill
        scene.shapes.append(cell.inset(0.9)._replace(fill=fill, square=square))
    scene.shapes.append(_star(cells[board.goal_square].centre + _ANCHOR))
    ends = {square: cell.centre + (_ANCHOR if square else 24) for square, cell in cells.items()}
    scene.shapes += (not heat and _artwork(board, ends)) or _arrows(board, ends)
    remarks = _remarks(board)
    for square, cell in cells.items():
        if not heat or board.size <= _MOST_NUMBERED or square % 10 == 0:
            scene.shapes += _tag(cell.x + 5, cell.y + 5, str(square), 21)
        name = f"Square {square}" if square else "Off the board"
        scene.spots.append(Spot(square, cell, (name, *remarks.get(square, ()), *details(square))))
    scene.shapes += _signs(board, cells)
    counts = (board.size, "square"), (len(board.ladders), "ladder"), (len(board.snakes), "snake")
    return frame(scene, subtitle or ", ".join(fmt.count(*each) for each in counts), heat)


def _artwork(board: Board, ends: dict[int, complex]) -> list[Shape]:
    """Nothing, if there is so much that it would bury the board and swell the file."""
    ladders = (ladder(ends[foot], ends[top]) for foot, top in board.ladders)
    snakes = (snake(ends[a], ends[b], variety) for variety, (a, b) in enumerate(board.snakes))
    shapes = list(islice(chain(*ladders, *snakes), _MOST_SHAPES))
    return shapes if len(shapes) < _MOST_SHAPES else []


def _arrows(board: Board, ends: dict[int, complex]) -> Iterator[Shape]:
    halo = len(board.jumps) <= _MOST_HALOES
    for start, end in (*board.ladders, *board.snakes):
        yield from arrow(ends[start], ends[end], snake=end < start, halo=halo)


def _cells(board: Board) -> dict[int, Box]:
    columns = columns_for(board.size)
    rows = math.ceil(board.size / columns)
    cells = {}
    if board.start == 0 or any(tail == 0 for _, tail in board.snakes):
        cells[0] = Box(0, rows * _CELL, _CELL, 0.64 * _CELL, WHITE)
    for square in range(1, board.size + 1):
        row, step = divmod(square - 1, columns)
        column = columns - 1 - step if row % 2 else step
        cells[square] = Box(column * _CELL, (rows - 1 - row) * _CELL, _CELL, _CELL, WHITE)
    return cells


def _tag(x: float, y: float, text: str, size: float) -> list[Shape]:
    """Text on a plate of its own, which reads over any colour or snake."""
    width = (1.1 * ems(text) + 0.5) * size
    return [
        Box(x, y, width, 1.2 * size, WHITE, 0.4 * size),
        TextLine(x + width / 2, y + 0.96 * size, text, size, bold=True),
    ]


def _signs(board: Board, cells: dict[int, Box]) -> Iterator[Shape]:
    signs = {square: f"Miss {turns}" for square, turns in board.miss_turn}
    for square, text in (signs | {board.start: "Start"}).items():
        cell = cells[square]
        yield from _tag(cell.x + 5, cell.y + cell.height - 25, text, 17)


def _star(centre: complex) -> Polygon:
    points = np.tile([30, 13], 5) * np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5))
    return Polygon(centre + points, "#b9770e")


def _remarks(board: Board) -> dict[int, list[str]]:
    remarks = {foot: [f"Ladder up to {top}"] for foot, top in board.ladders}
    remarks |= {head: [f"Snake down to {tail}"] for head, tail in board.snakes}
    remarks |= {square: [f"Miss {fmt.count(n, 'turn')}"] for square, n in board.miss_turn}
    return remarks | {board.goal_square: ["The goal"]}

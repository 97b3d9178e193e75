"""Text, numbers and tables for a terminal. Nothing printed here is read as markup."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_WIDTH = 100


def console(*, stderr: bool = False) -> Console:
    screen = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    screen.width = min(screen.width, _MAX_WIDTH)
    return screen


def printable(text: str) -> str:
    """`text` without what would steer the terminal, or what its encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    return _CONTROL_CHARACTERS.sub("?", text).encode(encoding, "replace").decode(encoding)


def say(text: str = "", style: str = "") -> None:
    """Print a paragraph, wrapped to the terminal."""
    screen = console()
    for line in Text(printable(text), style=style).wrap(screen, screen.width):
        line.rstrip()
        screen.print(line)


def heading(text: str) -> None:
    say()
    say(text, style="bold")


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


class NoteHandler(logging.Handler):
    """Shows the library's warnings, such as what it assumed about a file."""

    def emit(self, record: logging.LogRecord) -> None:
        complain(f"note: {record.getMessage()}")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> None:
    """Print a table. `align` has an "l" or "r" a column; by default only the first is left."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, side in zip(columns, (align or "l").ljust(len(columns), "r"), strict=True):
        grid.add_column(
            printable(name), justify="left" if side == "l" else "right", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(printable(str(cell)) for cell in row))
    _print_trimmed(grid)


def facts(rows: Iterable[tuple[str, str]]) -> None:
    """Print labelled values, one a line."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for label, value in rows:
        grid.add_row(printable(label), printable(value))
    _print_trimmed(grid)


def _print_trimmed(grid: Table) -> None:
    """Without the spaces that pad each line's last cell."""
    screen = console()
    lines = screen.render_lines(grid, pad=False)
    for line in lines:
        while line and not line[-1].text.strip():
            line.pop()
        if line:
            line[-1] = line[-1]._replace(text=line[-1].text.rstrip())
    screen.print(SegmentLines(lines, new_lines=True), end="")


def bar(share: float, width: int = 30) -> str:
    """A bar that is `width` characters long at a share of 1."""
    eighths = round(share * width * 8)
    if printable("█▏") != "█▏":
        return "#" * (eighths // 8)
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()

"""A document as text for a terminal. Nothing printed here is read as markup."""

import io
import re
import sys
import textwrap
from contextlib import suppress
from typing import IO

from rich import box
from rich.console import Console
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

from dicewalk.report.document import Block, Document, Facts, Paragraph, TextTable

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_MAX_WIDTH, _NARROW_HEADING = 100, 12
_BAR_WIDTHS = (40, 40, 30, 24)
"""By the number of columns beside the bar."""


class Screen(Console):
    """Standard output, or another file."""

    def __init__(self, file: IO[str] | None = None, width: int | None = None) -> None:
        super().__init__(
            file=file, width=width, markup=False, emoji=False, highlight=False, force_jupyter=False
        )
        self.width = min(self.width, _MAX_WIDTH)

    def on_broken_pipe(self) -> None:
        raise  # Rich would end the program, with files still to write.

    def printable(self, text: object) -> str:
        """`text` without what would steer the terminal, or what its encoding lacks."""
        plain = _CONTROL_CHARACTERS.sub("?", str(text))
        return plain.encode(self.encoding, "replace").decode(self.encoding)

    def show(self, document: Document) -> None:
        """What was played and the answer, then the brief blocks, then the notes and the seed."""
        self.say(document.opening, "dim")
        self.say(f"\n{document.headline}", "bold")
        for block in document.brief:
            if isinstance(block, Facts | TextTable | Paragraph):
                self.say(f"\n{block.title}" if block.title else "", "bold")
                self.put(block)
        for note in document.notes:
            self.say(f"\n{note}", "yellow")
        if document.closing:
            self.say(f"\n{document.closing}", "dim")

    def say(self, text: str, style: str = "") -> None:
        """Print a paragraph, wrapped to the terminal."""
        for line in Text(self.printable(text), style=style).wrap(self, self.width):
            line.rstrip()
            self.print(line)

    def put(self, block: Block) -> None:
        match block:
            case Facts(rows):
                grid = Table.grid(padding=(0, 2))
                grid.add_column(style="dim", no_wrap=True)
                grid.add_column(overflow="fold")
                for row in rows:
                    grid.add_row(*map(self.printable, row))
                self._print_trimmed(grid)
            case TextTable():
                self._print_trimmed(self._grid(block))
            case Paragraph(text, style="verbatim"):
                print(self.printable(text), file=self.file)
            case Paragraph(text, style="log"):  # Past Rich, as it may have 100,000 lines.
                wrap = textwrap.TextWrapper(self.width, subsequent_indent="    ").fill
                print(*map(wrap, self.printable(text).split("\n")), sep="\n", file=self.file)
            case Paragraph(text, style=style):
                self.say(text, "dim" if style == "hint" else "")

    def _grid(self, table: TextTable) -> Table:
        columns = list(zip(table.columns, table.sides, strict=True))
        rows = [list(row) for row in table.rows]
        if table.bars:
            width = _BAR_WIDTHS[min(len(columns), len(_BAR_WIDTHS)) - 1]
            columns.append(("", "left"))
            rows = [[*r, self._bar(n * width)] for r, n in zip(rows, table.lengths, strict=True)]
        if table.folded:
            half = (len(rows) + 1) // 2
            columns = [*columns, ("", "left"), *columns]
            rows = [[*a, "", *b] for a, b in zip(rows[:half], [*rows[half:], []], strict=False)]
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        headings = self._headings([self.printable(name) for name, _ in columns], rows)
        for heading, (_, side) in zip(headings, columns, strict=True):
            grid.add_column(heading, justify=side, overflow="fold")
        for row in rows:
            grid.add_row(*map(self.printable, row))
        return grid

    def _headings(self, names: list[str], rows: list[list[object]]) -> list[str]:
        """In a table that is too wide, these wrap first, so that its figures can stay whole."""
        cells = ("\n".join(str(row[n]) for row in rows if row[n:]) for n in range(len(names)))
        widths = [max(map(len, column.split("\n"))) for column in cells]
        pairs = list(zip(names, widths, strict=True))
        if sum(max(len(name), width) + 2 for name, width in pairs) - 2 <= self.width:
            return names
        return [
            textwrap.fill(name, max(width, _NARROW_HEADING), break_long_words=False)
            for name, width in pairs
        ]

    def _bar(self, length: float) -> str:
        whole, eighths = divmod(round(length * 8), 8)
        if self.printable("█▏") != "█▏":
            return "#" * whole
        return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()

    def _print_trimmed(self, grid: Table) -> None:
        """Without the spaces that pad each line's last cell."""
        lines = self.render_lines(grid, pad=False)
        for line in lines:
            while line and not line[-1].text.strip():
                line.pop()
            if line:
                line[-1] = line[-1]._replace(text=line[-1].text.rstrip())
        self.print(SegmentLines(lines, new_lines=True), end="")


def plain_text(document: Document) -> str:
    """What a terminal of 80 columns shows."""
    text = io.StringIO()
    Screen(text, 80).show(document)
    return Text.from_ansi(text.getvalue()).plain.rstrip()  # FORCE_COLOR colours even a string.


def complain(text: str) -> None:
    """Print a message on standard error."""
    with suppress(OSError):  # The work goes on, though nobody is listening.
        print(Screen(sys.stderr).printable(text), file=sys.stderr)

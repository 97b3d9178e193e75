"""Reads CSV and typed text, a line at a time."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.boardfile.draft import USUAL_SIZE, Draft
from dicewalk.race.boardfile.pairs import read_pairs
from dicewalk.race.boardfile.settings import TRIMMINGS, read_setting, refuse_unknown_key
from dicewalk.race.boardfile.tables import Header, find_header, named_cells
from dicewalk.race.boardfile.words import WORKING_FORM, Kind, label, square

_DASHES = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212", "------")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#(?![\d,;\t|])|//).*|^#\d.*")
_WORD, _DIGIT = re.compile(r"[^\W_]"), re.compile(r"\d")
_LONE_NUMBER = re.compile(r"([^\d.-]{0,30})(\d{1,3}(?:,\d{3})+|\d{1,9})([^\d.]{0,30})")
_NO_SQUARES = re.compile(
    r"\b(?:\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d:\d\d(?::\d\d)?|(?:19|20)\d\d)(?!\d)|\d\.\d+"
    r"|(?i:\bages? \d\d?(?:-\d\d?)?|\b\d(?:-| to )\d players)"
)
"""Dates, times, versions, ages and numbers of players."""
_SIZE_IN_TITLE = re.compile(r"(?i)\b(\d{1,4}) ?[x\xd7] ?(\d{1,4})\b|(?<![\d,.])(\d{1,7})[ -]square")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z]")
_TOTAL = re.compile(r"(?i)\W*(?:total|sum)s?[\":]*[,;\t|]")
_MAX_LINES_A_ROW = 20


class _Mark(NamedTuple):
    """A line that holds no jump, and the number of jumps before it."""

    line: int
    text: str
    jumps_before: int


def read_lines(text: str, draft: Draft) -> None:
    reader = _Reader(draft)
    draft.place_of = lambda index: f"line {reader.lines[index]}: "
    for number, line in _lines(text):
        try:
            reader.read(number, line)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    reader.finish()


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines. A quoted cell that runs over several is kept whole."""
    lines = text.translate(_DASHES).split("\n")
    done = 0
    for at, line in enumerate(lines):
        if at < done:
            continue
        if line.count('"') % 2 and re.search(r'(^|[,;\t])"[^"]*$', line):
            ahead = range(at + 1, min(at + _MAX_LINES_A_ROW, len(lines)))
            done = next((later for later in ahead if '"' in lines[later]), at) + 1
            line = " ".join(lines[at:done])
        if _WORD.search(line):
            yield at + 1, line


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.lines: list[int] = []
        """The line of each jump."""
        self._heading: Kind | None = None
        self._header: Header | None = None
        self._header_line = 0
        self._column_a_kind = False
        """Whether the heading has one cell for snakes and one for ladders."""
        self._lone_numbers: list[_Mark] = []
        self._prose: list[_Mark] = []

    def read(self, number: int, line: str) -> None:
        comment = _COMMENT.search(line) if "#" in line or "//" in line else None
        if comment and not (self._header and _SPREADSHEET_ERROR.match(comment[0])):
            if not _WORD.search(line, 0, comment.start()):
                self._read_comment(number, comment[0])
                return
            if '"' not in line and self._may_be_loose:
                self._note_comment(number, comment[0])
                line = line[: comment.start()]
        if not _DIGIT.search(line):
            if not self._read_heading(number, line) and not read_setting(line, self.draft):
                self._skip(number, line)
        elif not read_setting(line[:2000], self.draft):
            self._read_numbers(number, line)

    @property
    def _may_be_loose(self) -> bool:
        return not self._header or self._header.fields.is_plain

    def finish(self) -> None:
        for mark in self._prose:
            self._check_prose(mark)
        ends = [mark.jumps_before for mark in self._lone_numbers[1:]] + [len(self.lines)]
        for mark, end in zip(self._lone_numbers, ends, strict=False):
            self._check_lone_number(mark, end - mark.jumps_before)
        if not self._header and _starts_with_counts(self.draft.jumps, self.lines):
            raise InputError(
                f"line {self.lines[0]}: this may be a jump, or count the snakes and ladders. "
                "Remove it, or put the header 'from,to' above it."
            )

    def _read_comment(self, number: int, comment: str) -> None:
        """Markdown's headings and NumPy's headers look like comments."""
        words = comment.lstrip("#/ ")
        if _DIGIT.search(words):
            self._note_comment(number, comment)
        elif not label(words).unknown:
            self._read_heading(number, words)
        elif named_cells(words)[1:] or len(words.split()) <= 3:
            self._read_header(number, words)

    def _note_comment(self, number: int, comment: str) -> None:
        if _DIGIT.search(comment):
            self.draft.note(f"skipped the comment on line {number}, {excerpt(comment)}.")

    def _read_header(self, number: int, line: str) -> bool:
        if header := find_header(line, self.draft):
            self._header, self._header_line = header, self._header_line or number
        return header is not None

    def _read_heading(self, number: int, line: str) -> bool:
        said = label(line)
        if self._read_header(number, line):
            return True
        if said.end or (said.unknown and not (said.kind and line.rstrip().endswith(":"))):
            return False
        self._heading = said.kind
        self._column_a_kind = {label(cell).kind for cell in named_cells(line)} == {
            "snake",
            "ladder",
        }
        return said.kind is not None or said.is_group

    def _read_numbers(self, number: int, line: str) -> None:
        if self._header and _TOTAL.match(line):
            self.draft.note(f"skipped the total on line {number}.")
            return
        jumps = self._header.jumps(line, self._heading) if self._header else None
        if jumps is None and (pairs := read_pairs(line, self.draft.size or USUAL_SIZE)):
            if not self._may_be_loose:
                raise InputError(f"{excerpt(line)} is not laid out like the header above it.")
            if self._column_a_kind and all(cell.isdigit() for cell in named_cells(line)):
                raise InputError(f"each column needs both ends of its jumps. {WORKING_FORM}")
            jumps, self._heading = pairs.jumps(self._heading)
        if jumps is not None:
            self.draft.jumps += jumps
            self.lines += [number] * len(jumps)
        elif not self._read_lone_number(number, line) and not self._read_header(number, line):
            self._skip(number, line)

    def _read_lone_number(self, number: int, line: str) -> bool:
        found = _LONE_NUMBER.fullmatch(line.strip(TRIMMINGS))
        said = label(f"{found[1]} {found[3]}") if found else None
        if not found or not said or said.unknown or said.end or (said.is_group and not said.kind):
            return False
        if said.kind and not said.is_group:
            return False
        self._heading = said.kind or self._heading
        self._lone_numbers.append(_Mark(number, found[2], len(self.lines)))
        return True

    def _skip(self, number: int, line: str) -> None:
        refuse_unknown_key(line)
        self._prose.append(_Mark(number, line.strip(TRIMMINGS), len(self.lines)))

    def _check_prose(self, mark: _Mark) -> None:
        """Only a title or a footer may be passed over, and only if it cannot be a jump."""
        line, text, jumps_before = mark
        said = label(text)
        numbers = re.findall(r"\d+", _NO_SQUARES.sub("", _SIZE_IN_TITLE.sub("", text)))
        is_above_header = line < self._header_line and not jumps_before
        is_half_a_jump = numbers and not said.unknown and (said.end or not said.is_group)
        if 0 < jumps_before < len(self.lines) or not re.search(r"[^\W\d]", text):
            if numbers or not is_above_header:
                _refuse(mark)
        elif (len(numbers) > 1 or is_half_a_jump) and not is_above_header:
            _refuse(mark)
        if size := _SIZE_IN_TITLE.search(text):
            squares = int(size[3]) if size[3] else int(size[1]) * int(size[2])
            self.draft.suppose_size(squares, f"from line {line}")
        if not self._header and self.lines and self.lines[0] == line + 1 and named_cells(text)[1:]:
            self._check_unknown_header(mark)
        else:
            self.draft.note(f"skipped line {line}, {excerpt(text)}.")

    def _check_unknown_header(self, mark: _Mark) -> None:
        labels = [label(cell) for cell in named_cells(mark.text)]
        if any((said.end or said.is_place) and not said.unknown for said in labels):
            raise InputError(
                f"line {mark.line}: cannot tell a jump's two ends from {excerpt(mark.text)}. "
                "Call the columns from and to."
            )
        self.draft.note(f"skipped line {mark.line}, {excerpt(mark.text)}, and read from, then to.")

    def _check_lone_number(self, mark: _Mark, jumps_after: int) -> None:
        number = square(mark.text)
        highest = max(map(max, self.draft.jumps), default=1) if mark is self._lone_numbers[0] else 0
        if number == jumps_after:
            self.draft.note(f"took the {number} on line {mark.line} for a count of jumps.")
        elif (
            highest
            and not mark.jumps_before
            and number >= highest
            and "size" not in self.draft.keys
        ):
            self.draft.suppose_size(number, f"from line {mark.line}")
        else:
            raise InputError(
                f"line {mark.line}: {number} stands alone, but is neither the size nor the number "
                f"of jumps that follow ({jumps_after}). {WORKING_FORM}"
            )


def _refuse(mark: _Mark) -> None:
    raise InputError(
        f"line {mark.line}: cannot read {excerpt(mark.text)} as jumps. {WORKING_FORM} "
        "Put # before a remark."
    )


def _starts_with_counts(jumps: list[tuple[int, int]], lines: list[int]) -> bool:
    """Whether the first line, such as "3 7", counts the ladders and the snakes below it."""
    if len(jumps) < 3 or lines[0] == lines[1] or sum(jumps[0]) != len(jumps) - 1:
        return False
    runs = [len(list(run)) for _, run in groupby(jumps[1:], lambda jump: jump[0] < jump[1])]
    return sorted(runs) == sorted(jumps[0])

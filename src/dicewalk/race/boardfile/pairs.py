"""The jumps in one line of loose text, such as "Snakes: 17 -> 4, 52 -> 29"."""

import re
from functools import lru_cache
from typing import NamedTuple

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.boardfile.words import WORKING_FORM, Kind, Label, directed, label

_NUMBER = re.compile(r"(\d+)(?:\.(?!000(?!\d))0+(?!\d))?")
_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:[, '\u2019]\d{3}){1,2}(?!\d)")
_LIST_NUMBER = re.compile(r"(\D{0,30}?)[#(]?\d{1,7} ?[.):](?!\d)")
_DECIMAL_COMMAS = re.compile(r"\D*\d+,00?[;\t ]+\d+,00?\D*")
_ARROW = r"(?:-*>|=+>|-+|[\u2192\u21d2\u27f6\u2794\u279c\u27a1]\ufe0f?)"
_WITHIN_PAIR = re.compile(rf"[,;:=|]*|[,;|]?{_ARROW}[,;|]?")
_AROUND_PAIRS = re.compile(r"[-,;:=|/&.*_()\[\]{}\u2022]*")
_MAX_DIGITS = 12


class _Gap(NamedTuple):
    """The text between two numbers."""

    label: Label
    marks: str
    joins: bool
    """It can stand inside a pair."""
    parts: bool
    """It can stand before or after a pair."""


class Line(NamedTuple):
    gaps: list[_Gap]
    numbers: list[int]

    def jumps(self, heading: Kind | None) -> tuple[list[tuple[int, int]], Kind | None]:
        """Its jumps, and the heading that holds after it."""
        labels_trail = self.gaps[-1].label.kind is not None and self.gaps[0].label.kind is None
        jumps = []
        for at in range(0, len(self.numbers), 2):
            before, within, after = (gap.label for gap in self.gaps[at : at + 3])
            own = after if labels_trail else before
            if own.kind and within.kind not in (None, own.kind):
                raise InputError("the jump is called both a snake and a ladder. Keep one.")
            kind = own.kind or within.kind
            if own.is_group:
                heading = own.kind
            elif kind and heading not in (None, kind):
                raise InputError(f"a {kind} is listed among the {heading}s. Move it.")
            ends = {before.end or "source": self.numbers[at]}
            ends[within.end or "target"] = self.numbers[at + 1]
            jumps.append(directed(ends, kind or heading))
        return jumps, heading


def read_pairs(text: str, size: int) -> Line | None:
    """The line as pairs, or None. `size` may settle whether 1,200 is one square or two."""
    apart = _pairs(text)
    joined = _THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    together = _pairs(joined) if joined != text else None
    if apart and together and (max(together.numbers) <= size or max(apart.numbers) > size):
        raise InputError(
            f"{excerpt(text)} reads differently if it has thousands separators. {WORKING_FORM}"
        )
    return apart or together


def _pairs(text: str) -> Line | None:
    pieces = _NUMBER.split(text)
    if len(pieces) % 4 == 3 and (numbered := _LIST_NUMBER.match(text)):
        pieces = _NUMBER.split(f"{numbered[1]} {text[numbered.end() :]}")
    digits = pieces[1::2]
    if not digits or len(digits) % 2 or max(map(len, digits)) > _MAX_DIGITS:
        return None
    gaps = [_gap(piece) for piece in pieces[::2]]
    within, around = gaps[1::2], gaps[::2]
    if not (all(gap.joins for gap in within) and all(gap.parts for gap in around)):
        return None
    if pieces[0].endswith(("-", ".")) or re.search(r"\w\[\d+\]|\d[, ]0\d\d(?!\d)", text):
        return None  # A negative number, a decimal, an index in code, or part of a thousand.
    if len(digits) > 2 and not _clearly_paired(within, around[1:-1], text):
        return None
    return Line(gaps, list(map(int, digits)))


def _clearly_paired(within: list[_Gap], between: list[_Gap], text: str) -> bool:
    """Whether the line is more than a row of numbers, which might be all starts or a grid."""
    inner = {(gap.marks, gap.label.end) for gap in within}
    outer = {(gap.marks, gap.label.end) for gap in between}
    if len(inner) > 1 and any(marks in ("", ",") and not end for marks, end in inner):
        return False
    chained = any(gap.marks == "-" for gap in between) or (
        any(gap.label.end for gap in between) and not any(gap.label.end for gap in within)
    )
    return inner.isdisjoint(outer) and not chained and not _DECIMAL_COMMAS.fullmatch(text)


@lru_cache(maxsize=1024)
def _gap(text: str) -> _Gap:
    said = label(text)
    marks = re.sub(r"[^\W\d_]|[\s\"']", "", text)
    is_minus = text.endswith("-") and text.strip("-") != ""
    is_known = not said.unknown and not is_minus
    is_distance = re.search(r"(?i)\b(up|down)\s*$", text)  # "3 up 19" may end on 19, or on 22.
    return _Gap(
        said,
        marks,
        joins=is_known and not is_distance and _WITHIN_PAIR.fullmatch(marks) is not None,
        parts=is_known and _AROUND_PAIRS.fullmatch(marks) is not None,
    )

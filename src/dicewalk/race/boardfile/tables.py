"""Rows under a header, with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import re
from dataclasses import dataclass

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.boardfile.draft import Draft
from dicewalk.race.boardfile.records import Fields, are_whole, name_ends
from dicewalk.race.boardfile.words import Kind, label

_SEPARATORS = "\t;,|"
_WIDE_SPACE, _SPACE = r"\s{2,}", r"\s+"
_MAX_HEADER = 2_000


@dataclass(frozen=True)
class Header:
    separator: str
    fields: Fields

    def jumps(self, line: str, kind: Kind | None) -> list[tuple[int, int]] | None:
        """The jumps in a row. None if the line is no row, but may be something else."""
        cells = split(line, self.separator)
        width = len(self.fields.names)
        spaced = self.separator not in _SEPARATORS
        if any(cells[width:]) or len(cells) < (width if spaced else 2):
            if self.fields.is_plain or len(cells) == 1:
                return None
            raise InputError(
                f"{excerpt(line.strip())} has {len(cells)} cells, but the header has {width}."
            )
        return self.fields.jumps((cells + [""] * width)[:width], kind)


def find_header(line: str, draft: Draft) -> Header | None:
    """The line as a header, if it names the two ends of a jump."""
    if len(line) > _MAX_HEADER:
        return None
    for separator in (*(mark for mark in _SEPARATORS if mark in line), _WIDE_SPACE, _SPACE):
        names = split(line, separator)
        groups = name_ends(names)
        if any(re.search(r"\d", names[at]) for _, ends in groups for at in ends.values()):
            continue
        if are_whole(groups) and not any(name.isdigit() for name in names):
            # A sentence, such as "Race from here to there", is no header.
            if separator == _SPACE and sum(bool(label(name).unknown) for name in names) > 2:
                return None
            return Header(separator, Fields(names, draft))
    return None


def named_cells(line: str) -> list[str]:
    """The cells that are not empty, by the first separator that the line has."""
    separator = next((mark for mark in _SEPARATORS if mark in line), "\t")
    return [cell for cell in split(line, separator) if cell]


def split(line: str, separator: str) -> list[str]:
    if separator not in _SEPARATORS:
        return [cell.strip('"') for cell in re.split(separator, line.strip())]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise InputError("a cell is far too long, or its quotes do not match.") from None
    return [cell.strip() for cell in cells]

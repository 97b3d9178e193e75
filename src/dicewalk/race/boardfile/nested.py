"""Finds a board in nested data, from TOML, JSON or pasted code."""

import difflib
import re
from collections import defaultdict
from typing import Any

from dicewalk.core.errors import InputError, excerpt, suggest
from dicewalk.race.board import Board
from dicewalk.race.boardfile.arrays import is_grid, read_array, read_grid
from dicewalk.race.boardfile.draft import Draft
from dicewalk.race.boardfile.literals import line_at
from dicewalk.race.boardfile.records import Fields
from dicewalk.race.boardfile.words import Kind, board_key, directed, label, square

_MAX_DEPTH = 6
_SIDES = {"rows": 0, "height": 0, "columns": 1, "cols": 1, "width": 1}
_SUGGESTED = (*Board.model_fields, "snakes", "ladders")


def read_nested(data: Any, text: str, draft: Draft, *, any_name: bool) -> None:
    """`data` was parsed from `text`. With `any_name`, a lone variable may be called anything."""
    if isinstance(data, dict) and "format_version" in data:
        data = _saved_board(data)
    elif any_name and isinstance(data, dict) and len(data) == 1:
        [(name, value)] = data.items()
        said = label(name)
        is_typo = difflib.get_close_matches(name.lower(), _SUGGESTED, cutoff=0.7)
        if said.unknown and not (is_typo or board_key(name)) and isinstance(value, list | dict):
            draft.note(f"took {excerpt(name)} for the jumps.")
            data = value
    reader = _Reader(text, draft)
    draft.place_of = lambda index: reader.place(draft.jumps[index], "")
    reader.read(data, None, ())


def _saved_board(result: dict[str, Any]) -> Any:
    if result.get("kind") == "race boards" and "size" in result:
        return {key: result[key] for key in result if key not in ("format_version", "kind")}
    if not str(result.get("kind")).startswith("race") or not isinstance(result.get("board"), dict):
        raise InputError(f"this saved {excerpt(result.get('kind'))} result holds no race board.")
    return result["board"]


class _Reader:
    def __init__(self, text: str, draft: Draft) -> None:
        self.text = text
        self.draft = draft
        self._fields: dict[tuple[str, ...], Fields] = {}

    def read(self, value: Any, kind: Kind | None, path: tuple[str, ...]) -> None:
        if len(path) > _MAX_DEPTH:
            raise InputError("the keys nest far too deep for a board.")
        if isinstance(value, dict) and not _is_record(value):
            self._read_keys(value, kind, path)
        elif isinstance(value, dict) or _is_pair(value):
            self._add(value, kind, path)
        elif not isinstance(value, list):
            raise InputError(
                f"{_named(path)}it must be a list of pairs such as [[1, 38]], not {excerpt(value)}."
            )
        elif is_grid(value):
            read_grid(value, kind, self.draft)
        elif value and not any(isinstance(entry, list | dict | str) for entry in value):
            read_array(value, kind, self.draft)
        else:
            for number, entry in enumerate(value, 1):
                self._add(entry, kind, path, number)

    def place(self, entry: Any, key: str) -> str:
        """The line of an entry, found by its numbers. Parsers keep no lines."""
        numbers = re.findall(r"\d+", excerpt(entry, 400))
        pattern = re.compile(r"(?<!\d)" + r"[^\d\]})]{1,80}+".join(numbers) + r"(?!\d)")
        found = numbers and pattern.search(self.text, max(self.text.find(key), 0))
        return line_at(self.text, found.start()) if found else ""

    def _read_keys(self, table: dict[str, Any], kind: Kind | None, path: tuple[str, ...]) -> None:
        lists: dict[Kind | None, dict[str, list[Any]]] = defaultdict(dict)
        sides: dict[int, int] = {}
        for key, value in table.items():
            if key.strip().isdigit():
                # The spaces keep the record's own "from", if it has one, from hiding this one.
                entry = {" from ": key, **value} if isinstance(value, dict) else [key, value]
                self._add(entry, kind, path)
                continue
            said, name = label(key), board_key(key)
            if said.end and not said.unknown and isinstance(value, list):
                lists[said.kind or kind][key] = value
            elif name and name != "jumps":
                self.draft.set(name, value)
            elif key.lower() in _SIDES and _SIDES[key.lower()] not in sides:
                sides[_SIDES[key.lower()]] = square(value)
            elif key.lower() == "rules" or (
                (said.kind or said.is_group) and not (said.unknown or said.end)
            ):
                self.read(value, said.kind or kind, (*path, key))
            else:
                mend = suggest(key.lower(), _SUGGESTED)
                raise InputError(f"{_named(path)}unknown key {excerpt(key)}. {mend}")
        self._set_sides(sides)
        for their_kind, columns in lists.items():
            self._add_columns(columns, their_kind, path)

    def _set_sides(self, sides: dict[int, int]) -> None:
        if len(sides) == 1:
            raise InputError("give both the rows and the columns, or only the size.")
        if sides:
            self.draft.set("size", sides[0] * sides[1])

    def _add_columns(
        self, columns: dict[str, list[Any]], kind: Kind | None, path: tuple[str, ...]
    ) -> None:
        """Lists that run side by side, such as `starts` and `ends`."""
        if len(columns) != 2 or len({len(column) for column in columns.values()}) != 1:
            counts = ", ".join(f"{excerpt(key)} has {len(each)}" for key, each in columns.items())
            raise InputError(f"each start needs one end, but {counts}.")
        for row in zip(*columns.values(), strict=True):
            self._add(dict(zip(columns, row, strict=True)), kind, (*path, next(iter(columns))))

    def _add(self, entry: Any, kind: Kind | None, path: tuple[str, ...], number: int = 0) -> None:
        try:
            self.draft.jumps += self._jumps(entry, kind)
        except InputError as error:
            place = self.place(entry, path[-1] if path else "")
            steps = (*path, f"entry {number}") if number else path
            raise InputError(f"{place}{_named(steps)}{error}") from None

    def _jumps(self, entry: Any, kind: Kind | None) -> list[tuple[int, int]]:
        if isinstance(entry, dict):
            names = tuple(entry)
            if names not in self._fields:
                self._fields[names] = Fields(names, self.draft)
            return self._fields[names].jumps(list(entry.values()), kind)
        pair = re.split(r"->|-|:|to", entry) if isinstance(entry, str) else entry
        if isinstance(pair, list) and len(pair) == 3 and not kind:
            for index in (0, 2):
                if isinstance(pair[index], str) and (kind := label(pair[index]).kind):
                    pair = pair[:index] + pair[index + 1 :]
                    break
        if not isinstance(pair, list) or len(pair) != 2:
            raise InputError(f"each jump is a pair such as [1, 38], not {excerpt(entry)}.")
        return [directed({"source": square(pair[0]), "target": square(pair[1])}, kind)]


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(type(x) is int for x in value)


def _is_record(table: dict[str, Any]) -> bool:
    """Whether it is one jump, such as {"from": 3, "to": 22}."""
    return (
        len(table) < 10
        and all(
            not isinstance(value, list | dict) and board_key(key) != "size"
            for key, value in table.items()
        )
        and sum(label(key).end is not None for key in table) == 2
    )


def _named(path: tuple[str, ...]) -> str:
    return f"{', '.join(key[:40] for key in path)}: " if path else ""

"""What a reader has found so far, and the board that it comes to."""

import logging
import re
from collections.abc import Callable, Mapping
from typing import Any

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.board import Board
from dicewalk.race.boardfile.words import square

USUAL_SIZE = 100
_MAX_NOTES = 8


class Draft:
    def __init__(self, name: str, changes: Mapping[str, Any]) -> None:
        """`changes` override the keys of the file called `name`."""
        self.name = name
        self.changes = changes
        self.keys: dict[str, Any] = {}
        self.jumps: list[tuple[int, int]] = []
        self.place_of: Callable[[int], str] = lambda _: ""
        """The start of a message about the jump at an index, such as "line 3: "."""
        self._notes: dict[str, None] = {}
        self._likely_size: tuple[int, str] | None = None

    @property
    def size(self) -> int | None:
        """The size, if it has been stated."""
        size = self.changes.get("size", self.keys.get("size"))
        return size if isinstance(size, int) else None

    def set(self, key: str, value: Any) -> None:
        if key == "size" and isinstance(value, str):
            value = _size(value)
        if key in self.keys and self.keys[key] != value:
            raise InputError(f"the key '{key}' is given twice. Keep one.")
        self.keys[key] = value

    def suppose_size(self, size: int, reason: str) -> None:
        """The size to use if none is stated."""
        self._likely_size = (size, reason)

    def note(self, text: str) -> None:
        self._notes[text] = None

    def board(self) -> Board:
        jumps = self._without_plain_squares()
        keys = {**self.keys, "jumps": jumps, **self.changes}
        if "size" not in keys:
            keys["size"] = self._assumed_size()
        try:
            board = Board.parse(keys)
        except InputError as error:
            raise InputError(f"{self._place_in(str(error))}{error}") from None
        notes = list(self._notes)
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES - 1 : -1] = [f"and {len(notes) - _MAX_NOTES:,} more such notes."]
        for note in notes:
            logging.getLogger(__name__).warning("%s: %s", self.name, note)
        return board

    def _without_plain_squares(self) -> list[tuple[int, int]]:
        """A table with a row for every square has the plain ones lead to themselves."""
        real = [(source, target) for source, target in self.jumps if source != target]
        if 2 * len(real) >= len(self.jumps) or len(self.jumps) < 3:
            return self.jumps
        sources = sorted(source for source, _ in self.jumps)
        if sources[0] not in (0, 1) or sources != [*range(sources[0], sources[0] + len(sources))]:
            return self.jumps
        if sources[0] == 0 and sources[-1] != (self.size or USUAL_SIZE):
            raise InputError(
                f"the squares run from 0 to {sources[-1]}, so they may be counted from 0. "
                "Count them from 1, or give the size."
            )
        self.suppose_size(sources[-1], "the last one listed")
        return real

    def _assumed_size(self) -> int:
        mend = "Add a line 'size = N', or use --size."
        if self._likely_size:
            size, reason = self._likely_size
        elif not self.jumps:
            raise InputError("size: it is missing, and so are the jumps. Add a line 'size = 100'.")
        elif (highest := max(self.jumps, key=max)) and max(highest) > USUAL_SIZE:
            raise InputError(
                f"{self.place_of(self.jumps.index(highest))}square {excerpt(max(highest))} is "
                f"past the usual {USUAL_SIZE}, and no size is given. {mend}"
            )
        else:
            size, reason = USUAL_SIZE, "the usual size"
        self.note(f"assumed {size:,} squares, {reason}. Use --size for another.")
        return size

    def _place_in(self, message: str) -> str:
        """Where the file has the jump that a board's own check complains of."""
        named = re.match(
            r"(?:the jump from|two jumps start on square) (\d+).*? to (\d+)(?! and|\d)", message
        )
        if not named or "jumps" in self.changes:
            return ""
        jump = (int(named[1]), int(named[2]))
        found = [index for index, other in enumerate(self.jumps) if other == jump]
        return self.place_of(found[-1]) if found else ""


def _size(text: str) -> int:
    if sides := re.fullmatch(r"(\d{1,7}) ?(?:[x\xd7*]|by) ?(\d{1,7})", text.strip().lower()):
        return int(sides[1]) * int(sides[2])
    try:
        return square(re.sub(r"(?i)squares|spaces|cells", "", text))
    except InputError:
        raise InputError(f"size: it must be a plain whole number, not {excerpt(text)}.") from None

"""Lines that give the size or a rule, such as "Size: 10x10" or "dice;2d6"."""

import difflib
import re
from typing import Any

from dicewalk.core.errors import InputError, excerpt, suggest
from dicewalk.race.board import Board
from dicewalk.race.boardfile.draft import Draft
from dicewalk.race.boardfile.words import board_key, label

_MARKED = re.compile(r"([^\W\d][\w -]{0,30}?)\"? *([:=,;\t|]|$)(.*)")
_SPACED = re.compile(
    r"(?i)([a-z_ -]{1,30}?) (?:is )?()(d?\d.*|stay|win|bounce|true|false|yes|no|void|restart)$"
)
_SIZE = re.compile(
    r"(?i)(?:(?:board|grid):? )?(\d[\d,]{0,8} (?:squares|spaces|cells)|\d{1,4} ?[x\xd7] ?\d{1,4})"
    r"(?: board| grid)?"
)
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False, "none": False}
TRIMMINGS = " \t,;|\"'"


def read_setting(line: str, draft: Draft) -> bool:
    """Take the line's setting, if it has one."""
    line = line.strip(TRIMMINGS)
    if size := _SIZE.fullmatch(line):
        draft.set("size", size[1])
        return True
    for found in filter(None, (_MARKED.match(line), _SPACED.match(line))):
        key, value = board_key(found[1]), found[3].strip(TRIMMINGS)
        if key is None or key == "jumps" or (key == "start" and not value.isdigit()):
            continue
        if not value:
            raise InputError(f"{excerpt(found[1])} needs its value on the same line.")
        draft.set(key, _value(key, value))
        return True
    return False


def refuse_unknown_key(line: str) -> None:
    """A slip in a rule's name must not pass for a title."""
    found = _MARKED.match(line.strip(TRIMMINGS))
    if not found or not found[3].strip(TRIMMINGS) or not label(found[1]).unknown:
        return
    name = found[1].strip().lower()
    rules = [key for key in Board.model_fields if key not in ("name", "description")]
    if found[2] == "=" or difflib.get_close_matches(name, rules, cutoff=0.7):
        raise InputError(f"unknown key {excerpt(name)}. {suggest(name, Board.model_fields)}")


def _value(key: str, text: str) -> Any:
    if key == "roll_again":
        return _SWITCHES.get(text.lower(), text)
    if key not in ("enter", "miss_turn"):
        return text
    pairs = re.sub(r"\[ ?(\d+), ?(\d+) ?\]", r"\1:\2", text) if "[[" in text else text
    entries = re.findall(r"[^\s,;\[\]]+", re.sub(r" ?: ?", ":", pairs))
    return [
        word.split(":") if ":" in word else word for word in entries if word not in ("or", "and")
    ]

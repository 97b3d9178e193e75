"""The words and numbers that people use for jumps, their ends and a board's keys."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.board import Board

Kind = Literal["ladder", "snake"]

WORKING_FORM = "Write one jump a line, such as 3 -> 22."


def _meanings(**synonyms: str) -> dict[str, str]:
    return {word: meaning for meaning, words in synonyms.items() for word in words.split()}


_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("ladder", "arrow", "up", "l"), "ladder"),
    **dict.fromkeys(("snake", "chute", "shoot", "slide", "serpent", "down", "s", "c"), "snake"),
}
_ENDS = _meanings(
    source="from start starting begin source src origin entry",
    target="to end ending finish destination dest dst target exit goto",
    head="head mouth",
    tail="tail",
    top="top upper high",
    bottom="bottom foot feet base lower low",
)
_PLACES = {"square", "space", "cell", "tile", "position", "pos", "field"}
_GROUPS = {"jump", "board", "move", "transition", "portal", "teleport", "shortcut", "link", "grid"}
_FILLERS = {"the", "a", "an", "and", "n", "at", "on", "of", "is", "are", "you", "go", "goe", "lead"}
_FILLERS |= {"take", "climb", "land", "number", "no", "point", "list", "map", "dict", "all"}
_KEYS = {name.replace("_", ""): name for name in Board.model_fields} | _meanings(
    size="boardsize squares numsquares nsquares numberofsquares totalsquares cells spaces",
    name="title boardname",
    dice="die spinner",
    start="startsquare startingsquare",
    goal="goalsquare winningsquare",
    miss_turn="missaturn missturns loseaturn",
)


class Label(NamedTuple):
    """What a heading, key or label says."""

    kind: Kind | None
    end: str | None
    """Which end of a jump it names: source, target, head, tail, top or bottom."""
    is_group: bool
    """It stands for many jumps, as "Ladders" and "jumps" do."""
    is_place: bool
    """It has a word such as "square"."""
    unknown: tuple[str, ...]


@lru_cache(maxsize=1024)
def label(text: str) -> Label:
    written = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    words = [word.removesuffix("s") if len(word) > 2 else word for word in written]
    kinds = {_KINDS[word] for word in words if word in _KINDS}
    ends = {_ENDS[word] for word in words if word in _ENDS}
    # One heading may serve both kinds, as "Head / bottom" does.
    ends = {"source"} if ends == {"head", "bottom"} else ends
    ends = {"target"} if ends == {"tail", "top"} else ends
    known = (_KINDS, _ENDS if len(ends) == 1 else (), _PLACES, _GROUPS, _FILLERS)
    plural = any(word[:-1] in _KINDS and word.endswith("s") for word in written)
    return Label(
        kind=next(iter(kinds)) if len(kinds) == 1 else None,
        end=next(iter(ends)) if len(ends) == 1 else None,
        is_group=plural or len(kinds) > 1 or not _GROUPS.isdisjoint(words),
        is_place=not _PLACES.isdisjoint(words),
        unknown=tuple(word for word in words if not any(word in group for group in known)),
    )


def board_key(text: str) -> str | None:
    """The key of a board that `text` names, such as "size" for "boardSize"."""
    return _KEYS.get(re.sub(r"[\s_-]", "", text.lower()))


def square(value: object) -> int:
    """A square's number, as a file or a spreadsheet may spell it."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str):
        text = value.strip()
        if re.fullmatch(r"\d{1,3}([, '\u2019]\d{3}){1,2}(\.00?)?", text):
            text = re.sub(r"[, '\u2019]", "", text)
        # Three zeros after a point may be a thousand.
        if whole := re.fullmatch(r"\+?(\d{1,12})([.,](?!000$)0+)?", text):
            return int(whole[1])
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    raise InputError(f"a square must be a plain whole number, not {excerpt(value)}.")


def directed(ends: Mapping[str, int], kind: Kind | None) -> tuple[int, int]:
    """A jump as (from, to), by the names of its two ends, and checked against its label."""
    if "source" in ends and "target" in ends:
        source, target = ends["source"], ends["target"]
    elif "head" in ends and "tail" in ends:
        kind = kind or "snake"
        source, target = ends["head"], ends["tail"]
        if kind == "ladder":  # People call either end of a ladder its head.
            source, target = sorted((source, target))
    elif "top" in ends and "bottom" in ends:
        source, target = _between(ends["top"], ends["bottom"], kind)
    else:
        raise InputError(
            "a jump needs both its ends: from and to, head and tail, or top and bottom."
        )
    if kind and source != target and (target > source) != (kind == "ladder"):
        way = "down" if kind == "ladder" else "up"
        raise InputError(
            f"the {kind} from {excerpt(source)} to {excerpt(target)} goes {way}. "
            "Swap the numbers, or mend the label."
        )
    return source, target


def _between(top: int, bottom: int, kind: Kind | None) -> tuple[int, int]:
    both = f"top {excerpt(top)} and bottom {excerpt(bottom)}"
    if top < bottom:
        raise InputError(f"{both} are upside down. Swap them.")
    if kind is None:
        raise InputError(f"{both} could be a snake or a ladder. Say which.")
    return (bottom, top) if kind == "ladder" else (top, bottom)


def is_pair_of_ends(ends: set[str]) -> bool:
    return ends in ({"source", "target"}, {"head", "tail"}, {"top", "bottom"})

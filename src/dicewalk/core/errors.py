"""The one error that bad input raises, and the wording that such errors share."""

import difflib
import math
import numbers
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, argument or flag that cannot be used. The message names the cause and the mend."""


class Thousands(float):
    """A number written as 1.000 or 2.500, which is a decimal to some and thousands to others."""

    FORM = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")

    def __repr__(self) -> str:
        return f"{self:.3f}"


def refuse_thousands(value: object) -> None:
    """For a value that stands where a whole number belongs."""
    if isinstance(value, Thousands | str) and Thousands.FORM.fullmatch(text := str(value).strip()):
        raise InputError(
            f"the point in {text} may mark thousands or decimals. "
            f"Write a plain whole number, such as {text.replace('.', '')}."
        )


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Put `place`, such as a file's name, in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choices that `word` may stand for, or lists them all."""
    choices = list(choices)
    if 1 <= len(close := near(word, choices)) <= 3:
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return f"Choose from: {', '.join(choices)}."


def near(word: str, choices: Iterable[str]) -> list[str]:
    """The choices that `word` is a slip of the finger for, or else the start of.

    A wrong hint that is followed gives a wrong answer, so a mere likeness is not enough.
    """
    written = _parts(word)
    parts = {choice: _parts(choice) for choice in choices}
    slips = {choice: _slips("".join(written), "".join(meant)) for choice, meant in parts.items()}
    fewest = min(slips.values(), default=math.inf)
    if fewest <= (0 if len(word) < 3 else 1 if len(word) < 8 else 2):
        return [choice for choice in parts if slips[choice] == fewest]
    begun = {choice for choice in parts if "".join(parts[choice]).startswith("".join(written))}
    if len("".join(written)) < 4 or not begun:
        return []
    return [choice for choice in parts if choice in begun or set(written) <= set(parts[choice])]


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def _slips(one: str, other: str) -> float:
    """How many letters are wrong, lost, added or out of place. The first must be right."""
    if one[:1] != other[:1] or abs(len(one) - len(other)) > 2:
        return math.inf
    edits = difflib.SequenceMatcher(None, one, other).get_opcodes()
    count = sum(max(i2 - i1, j2 - j1) for edit, i1, i2, j1, j2 in edits if edit != "equal")
    return count / 2 if sorted(one) == sorted(other) else count


def excerpt(value: object, width: int = 40) -> str:
    """A user's value, quoted and short enough for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return text if len(text) <= width else text[: width - 3] + "..."


def whole_number(value: object, what: str, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`. A float such as 1e6 counts as whole."""
    if isinstance(value, float):
        with blame(what):
            refuse_thousands(value)
        value = int(value) if value.is_integer() else value
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{what} must be a whole number, not {excerpt(value)}.")
    if not low <= int(value) <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {excerpt(int(value))}.")
    return int(value)

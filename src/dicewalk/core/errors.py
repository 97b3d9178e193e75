"""The one error that bad input raises, and the wording that such errors share."""

import difflib
import numbers
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, argument or flag that cannot be used. The message names the cause and the mend."""


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Put `place`, such as a file's name, in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to `word`, or lists them all."""
    choices = list(choices)
    if nearest := difflib.get_close_matches(word, choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(choices)}."


def excerpt(value: object, width: int = 40) -> str:
    """A user's value, quoted and short enough for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return text if len(text) <= width else text[: width - 3] + "..."


def whole_number(value: object, what: str, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`. A float such as 1e6 counts as whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{what} must be a whole number, not {excerpt(value)}.")
    if not low <= int(value) <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {excerpt(int(value))}.")
    return int(value)

"""The flag that varies one setting."""

import re
from collections.abc import Sequence

from dicewalk.core.errors import InputError, excerpt


def read_sweep(text: str, example: str) -> dict[str, Sequence[int | str]]:
    key, _, values = (part.strip() for part in text.partition("="))
    words = [word.strip() for word in values.split(",")]
    # In 1,000 the comma parts no values.
    if not key or not all(words) or any(re.fullmatch(r"0\d\d", word) for word in words):
        raise InputError(f"--sweep takes KEY=VALUES, such as {example}, not {excerpt(text)}.")
    if span := re.fullmatch(r"(\d{1,18}):(\d{1,18})(?::([1-9]\d{0,17}))?", values):
        if int(span[1]) > int(span[2]):
            raise InputError(f"--sweep counts up: write {span[2]}:{span[1]}, or list the values.")
        return {key: range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))}
    return {key: [int(word) if re.fullmatch(r"\d{1,18}", word) else word for word in words]}

"""JSON, and the lists and dicts that people paste from Python, JavaScript or R. Nothing is run."""

import json
import re
from collections import Counter
from functools import partial
from typing import Any

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.boardfile.words import WORKING_FORM

_STRING = r""" "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? """
_COMMENT = re.compile(rf"({_STRING}) | (?:\#|//).* | /\*(?s:.*?)(?:\*/|\Z)", re.VERBOSE)
_NOT_JSON = re.compile(
    rf"{_STRING} | \b(?P<key>\w++)\ *+(?::|=>) | \bc\( | [()] | ,(?=\s*+[\]}})]) "
    r"| \b(?:True|False|None)\b",
    re.VERBOSE,
)
_IN_JSON = {
    "c(": "[",
    "(": "[",
    ")": "]",
    ",": "",
    "True": "true",
    "False": "false",
    "None": "null",
}
_ASSIGNMENT = re.compile(
    r"""(?:(?:export|const|let|var)\ +)* (?:self\.|this\.)? "?([\w.]++)"?
    (?::[^=\n]{0,80})? \ *(?:=|<-)\s*""",
    re.VERBOSE,
)
_BETWEEN = re.compile(r"[\s,;]*")


def parse_literals(text: str) -> Any:
    """One value, a list of several, or a dict of the names that they are assigned to."""
    decoder = json.JSONDecoder(object_pairs_hook=partial(_without_repeats, text))
    try:
        try:
            return decoder.decode(text)
        except json.JSONDecodeError:
            return _statements(decoder, _as_json(text))
    except json.JSONDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        raise InputError(
            f"line {error.lineno}: cannot read {excerpt(line)} as JSON or a pasted list "
            f"({error.msg.lower()}). Mend it, or: {WORKING_FORM}"
        ) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("a number is far too long, or lists nest far too deep.") from None


def _as_json(text: str) -> str:
    """The same values in JSON's spelling, each on the line that it was on."""
    bare = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _NOT_JSON.sub(_respell, bare)


def _respell(found: re.Match[str]) -> str:
    if found["key"]:
        return f'"{found["key"]}":'
    if found[0].startswith("'"):
        return json.dumps(found[0].strip("'").replace("\\'", "'"))
    return _IN_JSON.get(found[0], found[0])


def _statements(decoder: json.JSONDecoder, text: str) -> Any:
    named, unnamed = [], []
    position = 0
    while (between := _BETWEEN.match(text, position)) and between.end() < len(text):
        assignment = _ASSIGNMENT.match(text, between.end())
        value, position = decoder.raw_decode(text, (assignment or between).end())
        if assignment:
            named.append((assignment[1], value))
        else:
            unnamed.append(value)
        if (named and unnamed) or not (assignment or isinstance(value, list | dict)):
            raise json.JSONDecodeError("it has no name", text, between.end())
    if named:
        return _without_repeats(text, named)
    return unnamed[0] if len(unnamed) == 1 else unnamed


def _without_repeats(text: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) == len(pairs):
        return table
    [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
    uses = list(re.finditer(rf"""\b{re.escape(key)}["']? *[:=]""", text))
    place = line_at(text, uses[1].start()) if len(uses) == 2 else ""
    raise InputError(f"{place}the key {excerpt(key)} is given twice. Keep one.")


def line_at(text: str, position: int) -> str:
    """The start of a message about that place in the text."""
    line = text.count("\n", 0, position) + 1
    return f"line {line}: "

"""TOML, JSON, JSON5, YAML and CSV as plain data, within limits. Each parser is imported on use."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import tomli  # The standard library's parser, but compiled: large boards load in half the time.

from dicewalk.core.errors import InputError, Thousands, excerpt

MAX_DEPTH = 32
MAX_ALIASED = 100_000
"""The most values that a YAML file's aliases may stand for."""
MAX_JSON5 = 200_000
"""In characters, as the JSON5 parser is slow. Plain JSON has no limit of its own."""

SEPARATORS = "\t;,|"
_TOO_DEEP = f"lists and tables nest far too deep: the limit is {MAX_DEPTH} levels."
_WORD_PROCESSOR_MARKS = str.maketrans("\u201c\u201d\xa0", '"" ')
_OPENING = re.compile(
    r"(?:\s++|#.*+)*+(?:(?P<json>\{|/[/*]|\[\s*+\{)|(?P<yaml>---|%YAML|-\s|[^=:\n\[,;\t]++:))?"
)
# YAML 1.2's plain scalars. In 1.1, which PyYAML would follow, 3:22 is 202 and 010 is 8.
_YAML_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_YAML_NUMBER = re.compile(r"[-+]?(?:(\d+)|(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?)")
_YAML_TAG = re.compile(r"!|tag:yaml.org,2002:(str|int|float|bool|null|map|seq|python/tuple)")


def parse_data(text: str, name: str) -> Any:
    """TOML, JSON or YAML, as the text's opening shows. A name often misleads, so only hints."""
    opening = _OPENING.match(text := unwrapped(text))
    kind = opening.lastgroup if opening else None
    if kind == "json":
        return parse_yaml(text) if has_yaml_name(name) else parse_json(text)
    is_slip = name.lower().endswith(".toml") and "=" in text
    return parse_yaml(text) if kind == "yaml" and not is_slip else parse_toml(text)


def unwrapped(text: str) -> str:
    """The text without Markdown's fences or Excel's hint, and with its lines where they were."""
    return re.sub(r'(?im)^"?sep=."?$|^```\w*$', "", text)


def has_yaml_name(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def parse_toml(text: str) -> dict[str, Any]:
    """TOML text as a dict, forgiving the curly quotes and hard spaces of a word processor."""
    with _within_limits():
        try:
            return _shallow(tomli.loads(text, parse_float=_decimal))  # type: ignore[no-any-return]
        except tomli.TOMLDecodeError as error:
            if re.search("[\u201c\u201d\xa0]", text):
                return parse_toml(text.translate(_WORD_PROCESSOR_MARKS))
            raise InputError(f"this is not valid TOML: {error}.") from None


def parse_json(text: str, respell: Callable[[str], str] = str, mend: str = "") -> Any:
    """JSON, or JSON5 with its comments, bare keys and trailing commas.

    Text that is not plain JSON first goes through `respell`, which must keep its lines.
    `mend` ends the message about text that is neither.
    """
    hooks: dict[str, Any] = {"parse_float": _decimal, "object_pairs_hook": partial(_table, text)}
    with _within_limits():
        with suppress(json.JSONDecodeError):
            return _shallow(json.loads(text, **hooks))
        relaxed = respell(text.translate(_WORD_PROCESSOR_MARKS))
        try:
            return _shallow(json.loads(relaxed, **hooks))
        except json.JSONDecodeError as error:
            line = error.lineno
        if len(text) <= MAX_JSON5:
            import json5

            data, fault, _ = json5.parse(relaxed, **hooks)
            if not fault:
                return _shallow(data)
            if not (place := re.match(r"<string>:(\d+)", fault)):
                raise InputError(_TOO_DEEP if "recursion" in fault else fault)
            line = int(place[1])
    written = "".join(text.split("\n")[line - 1 : line]).strip()
    raise InputError(f"line {line}: cannot read {excerpt(written)} as JSON.{mend}")


def parse_yaml(text: str) -> Any:
    """One YAML document. It is built from the parser's events, so no tag can make an object."""
    import yaml

    events = yaml.parse(text.replace(":\xa0", ": "), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        with _within_limits():
            documents = _YamlBuilder(events, text).items(0)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 1}: " if mark else ""
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise InputError(f"{place}this is not valid YAML: {problem}.") from None
    documents = [document for document in documents if document is not None]
    if len(documents) > 1:
        raise InputError(f"the file holds {len(documents)} YAML documents. Keep one.")
    return _shallow(documents[0]) if documents else {}


class _YamlBuilder:
    def __init__(self, events: Iterable[Any], text: str) -> None:
        self._events, self._text = iter(events), text
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._written = self._aliased = 0

    def items(self, depth: int) -> list[Any]:
        """The values up to the end of the list, table or file that has just begun."""
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        items = []
        for event in self._events:
            kind = type(event).__name__
            if kind in ("SequenceEndEvent", "MappingEndEvent"):
                break
            if kind == "AliasEvent":
                items.append(self._alias(event))
            elif hasattr(event, "tag"):
                before = self._written + self._aliased
                items.append(self._value(event, kind, depth))
                if event.anchor:
                    self._anchors[event.anchor] = items[-1], self._written + self._aliased - before
        return items

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise InputError(f"line {event.start_mark.line + 1}: the alias has no anchor above it.")
        value, size = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > MAX_ALIASED:
            raise InputError(f"aliases stand for over {MAX_ALIASED:,} values, which is the limit.")
        return value

    def _value(self, event: Any, kind: str, depth: int) -> Any:
        self._written += 1
        if event.tag and not _YAML_TAG.fullmatch(event.tag):
            line = event.start_mark.line + 1
            raise InputError(f"line {line}: {excerpt(event.tag, 60)} is a tag for a program's use.")
        if kind == "ScalarEvent":
            return event.value if event.style else _yaml_scalar(event.value)
        items = self.items(depth + 1)
        if kind == "SequenceStartEvent":
            return items
        table = _table(self._text, list(zip(map(str, items[::2]), items[1::2], strict=True)))
        return table.pop("<<") | table if isinstance(table.get("<<"), dict) else table


def _yaml_scalar(text: str) -> Any:
    if number := _YAML_NUMBER.fullmatch(text):
        return int(text) if number[1] else _decimal(text)
    return _YAML_WORDS.get(text.lower(), text)


def parse_rows(lines: Iterable[str], separator: str) -> list[list[str]]:
    """The trimmed cells of each row of a CSV table."""
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error:
        raise InputError("a cell is far too long, or its quotes do not match.") from None


def line_at(text: str, position: int) -> str:
    """The start of a message about that place in the text."""
    line = text.count("\n", 0, position) + 1
    return f"line {line}: "


def _decimal(text: str) -> float:
    return Thousands(text) if Thousands.FORM.fullmatch(text) else float(text)


def _table(text: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) == len(pairs):
        return table
    [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
    uses = list(re.finditer(rf"""\b{re.escape(key[:100])}["']? *:""", text))
    place = line_at(text, uses[1].start()) if len(uses) == 2 else ""
    raise InputError(f"{place}the key {excerpt(key)} is given twice. Keep one.")


def _shallow(data: Any) -> Any:
    level: list[Any] = [[data]]
    for _ in range(MAX_DEPTH + 1):
        inside = (each.values() if type(each) is dict else each for each in level)
        level = [item for items in inside for item in items if type(item) in (list, dict)]
        if not level:
            return data
    raise InputError(_TOO_DEEP)


@contextmanager
def _within_limits() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:  # Python refuses to read an integer of thousands of digits.
        raise InputError("a number is far too long.") from None

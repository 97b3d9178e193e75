"""The frozen result that every library call returns, and its JSON and CSV forms."""

import csv
import dataclasses
import io
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

FORMAT_VERSION = 1

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, which is None where there is none."""

    value: float
    ci95: Interval | None


class Table(NamedTuple):
    """A result's main table."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(_cell, self.columns))
        writer.writerows(map(_cell, row) for row in self.rows)
        return text.getvalue()


def in_json(when: Callable[[Any], object]) -> dict[str, object]:
    """Field metadata: the JSON has this key only if `when(result)` holds."""
    return {"in_json": when}


NOT_IN_JSON = in_json(lambda _: False)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """An answer. Its fields are the keys of its JSON form, and its arrays are read-only."""

    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        # A dataclass keeps a repr that it finds. Its own would fail on a 4,000-digit fraction.
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __repr__(self) -> str:
        numbers = (f"{k}={v!r}" for k, v in vars(self).items() if isinstance(v, int | float))
        return f"<{type(self).__name__} {', '.join(numbers)}>"

    def to_data(self) -> dict[str, Any]:
        """Plain data: fractions as "p/q", and None for what is infinite or undefined."""
        return {"format_version": FORMAT_VERSION, "kind": self.kind, **_fields(self)}

    def to_json(self) -> str:
        """The JSON object that `--json` prints."""
        return json.dumps(self.to_data(), allow_nan=False)

    def to_csv(self) -> str:
        """The table that `--csv` prints."""
        return self._table().to_csv()

    def __str__(self) -> str:
        """The summary that the command prints."""
        from dicewalk.report import views
        from dicewalk.report.render.terminal import plain_text

        return plain_text(views.document(self)) if views.has_view(self) else repr(self)

    def _repr_html_(self) -> str | None:
        """The answer and its pictures, in a notebook."""
        from dicewalk.report import views
        from dicewalk.report.render.html import notebook_cell

        return notebook_cell(views.document(self)) if views.has_view(self) else None

    def _table(self) -> Table:
        raise NotImplementedError


def fraction_text(value: Fraction) -> str:
    """The text p/q, however long: `str` stops at 4,300 digits, and Decimal does not."""
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"


def plain(value: Any) -> Any:
    """`value` made of JSON's own types."""
    if type(value) in (int, str) or value is None:  # The commonest, and a board may have millions.
        return value
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        cells = value.astype(object)
        cells[~np.isfinite(value)] = None
        return cells.tolist()
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, str | int):
        return value
    if hasattr(value, "to_data"):
        return value.to_data()
    if dataclasses.is_dataclass(value):
        return _fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def _fields(record: Any) -> dict[str, Any]:
    return {
        key: plain(getattr(record, name))
        for key, name, shown in _keys(record.__class__)
        if shown is None or shown(record)
    }


@cache
def _keys(kind: type) -> list[tuple[str, str, Callable[[Any], object] | None]]:
    # A trailing underscore lets a field stand for a keyword, such as "from".
    fields = dataclasses.fields(kind)
    return [(f.name.removesuffix("_"), f.name, f.metadata.get("in_json")) for f in fields]


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # A spreadsheet would run it as a formula.
    return plain(value)

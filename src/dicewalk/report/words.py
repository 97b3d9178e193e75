"""Numbers and settings as a reader would have them."""

import math
from collections.abc import Iterable, Mapping

from dicewalk.core.results import Estimate, Interval

_MOST_LISTED = 60


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def number(value: float | None, spec: str = ",.2f") -> str:
    if value is None or math.isnan(value):
        return "-"
    if math.isinf(value):
        return "infinite"
    return format(value, spec if abs(value) < 1e12 else ".4g")


def chance(share: float) -> str:
    """A percentage that is all or nothing only if the chance is."""
    text = f"{share:.2%}"
    hedged = {"0.00%": "under 0.01%", "100.00%": "over 99.99%"}
    return text if share in (0, 1) else hedged.get(text, text)


def share_format(share: float) -> str:
    """A percentage, unless that would show no digit of `share`."""
    return ".2e" if 0 < share < 0.001 else ".1%"


def between(value: float, ci95: Interval | None, spec: str = ".1%") -> str:
    """Such as "12.3% (12.1% to 12.5%)"."""
    ends = "" if ci95 is None else f" ({number(ci95[0], spec)} to {number(ci95[1], spec)})"
    return number(value, spec) + ends


def estimated(estimate: Estimate, spec: str = ".1%") -> str:
    return between(estimate.value, estimate.ci95, spec)


def short(value: float) -> str:
    """About three digits, for the marks of a scale."""
    if 0.1 <= abs(value) < 10:
        return f"{value:.2f}"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "\N{HORIZONTAL ELLIPSIS}"


def spaced(key: str) -> str:
    return key.replace("_", " ")


def listed(items: Iterable[object]) -> str:
    entries = list(items)
    more = len(entries) - _MOST_LISTED
    shown = ", ".join(map(setting, entries[:_MOST_LISTED])) or "none"
    return f"{shown} and {more:,} more" if more > 0 else shown


def settings(data: Mapping[str, object]) -> list[tuple[str, str]]:
    """Plain data as labelled lines, less what is unset."""
    return [
        (spaced(key).capitalize(), listed(value) if isinstance(value, list) else setting(value))
        for key, value in data.items()
        if value not in (None, "", [], {})
    ]


def setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return "; ".join(f"{label.lower()}: {text}" for label, text in settings(value))
    if isinstance(value, list | tuple):
        return ":".join(map(setting, value))
    return str(value)

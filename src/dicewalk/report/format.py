"""Numbers and settings as a reader would have them, in the terminal and in a report."""

import math
from collections.abc import Iterable, Mapping

from dicewalk.core.results import Estimate, Interval

_MOST_LISTED = 60


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def pace(done: int, noun: str, seconds: float) -> str:
    return f"{count(done, noun)} in {seconds:.2f} s ({done / max(seconds, 1e-9):,.0f} a second)"


def number(value: float | None, spec: str = ",.2f") -> str:
    if value is None or math.isnan(value):
        return "-"
    if math.isinf(value):
        return "infinite"
    return format(value, spec if abs(value) < 1e12 else "+" * spec.startswith("+") + ".6g")


def chance(share: float) -> str:
    """A percentage that is all or nothing only if the chance is."""
    if 0 < share < 5e-5:
        return f"{100 * share:.2g}%"
    return "over 99.99%" if 0.99995 < share < 1 else f"{share:.2%}"


def share_format(share: float) -> str:
    """About three digits: a percentage, unless `share` is tiny."""
    if 0 < share < 0.001:
        return ".2e" if share < 1e-5 else ".4%"
    return ".2%" if 0 < share < 0.1 else ".1%"


def between(value: float, ci95: Interval | None, spec: str = ".1%") -> str:
    """Such as "12.3% (12.1% to 12.5%)".

    It has more decimals if it takes them to part the ends, or a share from all or nothing.
    """
    if ci95 and ci95[0] < ci95[1]:
        spec = _parting(*ci95, spec)
    if spec.endswith("%") and not (ci95 and ci95[0] < 0 < ci95[1]):
        spec = _parting(abs(value), 1, _parting(abs(value), 0, spec))
    return number(value, spec) + (f" ({_ends(*ci95, spec)})" if ci95 else "")


def _ends(low: float, high: float, spec: str) -> str:
    """So few games may leave an end open."""
    if low == -math.inf:
        return "too few games" if high == math.inf else f"{number(high, spec)} or less"
    return f"{number(low, spec)} " + ("or more" if high == math.inf else f"to {number(high, spec)}")


def _parting(one: float, other: float, spec: str) -> str:
    """`spec`, with as few more decimals as tell the two numbers apart, if a few do."""
    head, _, tail = spec.partition(".")
    finer = (f"{head}.{int(tail[:-1]) + extra}{tail[-1]}" for extra in range(7) if tail)
    return next((s for s in finer if number(one, s) != number(other, s)), spec)


def percent(share: float) -> str:
    return between(share, None)


def estimated(estimate: Estimate, spec: str = ".1%") -> str:
    return between(estimate.value, estimate.ci95, spec)


def share(estimate: Estimate) -> str:
    return estimated(estimate, share_format(estimate.value))


def points(difference: Estimate) -> str:
    """A difference of shares in percentage points, such as "+1.2 pts (+0.9 to +1.5)"."""
    value, _, interval = estimated(difference, "+.1%").replace("%", "").partition(" ")
    return f"{value} pts {interval}".strip()


def margin(estimate: Estimate) -> float:
    """The distance to the further of its interval's two ends."""
    return max((abs(end - estimate.value) for end in estimate.ci95 or ()), default=math.nan)


def plus_minus(estimate: Estimate, spec: str) -> str:
    """With its margin, for a narrow column. The margin is rounded up, so never to nothing."""
    text, reach = number(estimate.value, spec), margin(estimate) * (100 if "%" in spec else 1)
    if math.isnan(reach + estimate.value):
        return text
    digits = int(spec[spec.index(".") + 1 : -1])
    reach = math.ceil(round(reach * 10**digits, 6)) / 10**digits if reach < math.inf else reach
    return f"{text} \N{PLUS-MINUS SIGN}{number(reach, f',.{digits}f')}"


def short(value: float) -> str:
    """About three digits, for the marks of a scale."""
    if 0.1 <= abs(value) < 10:
        return f"{value:.2f}"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "\N{HORIZONTAL ELLIPSIS}"


def spaced(key: str) -> str:
    return key.replace("_", " ")


def listed(items: Iterable[object], most: int = _MOST_LISTED) -> str:
    entries = list(items)
    more = len(entries) - most
    shown = ", ".join(map(setting, entries[:most])) or "none"
    return f"{shown} and {more:,} more" if more > 0 else shown


def settings(data: Mapping[str, object]) -> list[tuple[str, str]]:
    """Plain data as labelled lines, less what is unset."""
    return [
        (spaced(key).capitalize(), _whole(value))
        for key, value in data.items()
        if value not in (None, "", [], {})
    ]


def _whole(value: object) -> str:
    if isinstance(value, list):
        return listed(value)
    return f"{value:,}" if type(value) is int else setting(value)


def setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return "; ".join(
            f"{label.lower()} ({text})" if "; " in text else f"{label.lower()}: {text}"
            for label, text in settings(value)
        )
    if isinstance(value, list | tuple):
        return ":".join(map(setting, value))
    return str(value)

"""Answers that belong to neither game."""

from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dicewalk._reproduce import Reproduction
    from dicewalk.race import Bench


def timed(result: "Bench") -> str:
    return f"Matthews's board, on {result.machine}."


def bench(result: "Bench") -> str:
    best = max(speed.games_per_second for speed in result.speeds)
    return f"This machine plays {best:,.0f} games a second."


def sources(result: "Reproduction") -> str:
    return f"Sources: {', '.join(dict.fromkeys(check.source for check in result.checks))}."


def reproduction(result: "Reproduction") -> str:
    verdicts = Counter(check.verdict for check in result.checks)
    return (
        f"Of {len(result.checks)} published figures, {verdicts['agrees']} agree with ours, "
        f"{verdicts['misprint']} are known misprints and {verdicts['differs']} differ."
    )

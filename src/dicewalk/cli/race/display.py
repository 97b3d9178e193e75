"""Pieces of terminal output that several race commands share."""

import math
from collections.abc import Sequence
from itertools import groupby

from dicewalk.chain.model import Floats
from dicewalk.report.charts import Bands

_MAX_BANDS = 12


def moves_text(moves: Sequence[tuple[int, int]], limit: int) -> str:
    """Such as "1:38 2:40", with the middle left out past `limit` moves."""
    if len(moves) <= limit:
        return " ".join(f"{roll}:{square}" for roll, square in moves)
    half = limit // 2
    return f"{moves_text(moves[:half], half)} ... {moves_text(moves[-half:], half)}"


def squares_text(squares: Sequence[int], limit: int = 12) -> str:
    """Such as "0-10, 14"."""
    runs = [[s for _, s in run] for _, run in groupby(enumerate(squares), lambda e: e[1] - e[0])]
    words = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(words[:limit]) + (", ..." if len(words) > limit else "")


def bands(low: int, high: int) -> list[tuple[str, int, float]]:
    """Round bands of turns, as (label, first, last), that cover `low` to `high` and all above."""
    first, width, bars = Bands.covering(low, high, _MAX_BANDS)
    firsts = range(first, first + width * bars, width)
    closed = [(f"{a}-{a + width - 1}" if width > 1 else str(a), a, a + width - 1) for a in firsts]
    return [*closed, (f"{firsts[-1] + width}+", firsts[-1] + width, math.inf)]


def band_chance(pmf: Floats, first: int, last: float) -> float:
    return min(float(pmf[first : int(min(last, len(pmf))) + 1].sum()), 1)

"""Pearson's test of counts against the chances that they should follow."""

from collections.abc import Sequence
from dataclasses import dataclass

_FEWEST_EXPECTED = 10


@dataclass(frozen=True)
class ChiSquared:
    statistic: float
    degrees_of_freedom: int
    p_value: float


def chi_squared(counts: Sequence[int], chances: Sequence[float]) -> ChiSquared | None:
    """Neighbouring classes are pooled until each expects ten. None if that leaves only one."""
    from scipy.special import chdtrc

    total = sum(counts)
    pools = [(0, 0.0)]
    for count, chance in zip(counts, chances, strict=True):
        seen, expected = pools.pop() if pools[-1][1] < _FEWEST_EXPECTED else (0, 0.0)
        pools.append((seen + count, expected + chance * total))
    if len(pools) > 1 and pools[-1][1] < _FEWEST_EXPECTED:
        last, previous = pools.pop(), pools.pop()
        pools.append((last[0] + previous[0], last[1] + previous[1]))
    if len(pools) < 2:
        return None
    statistic = sum((seen - expected) ** 2 / expected for seen, expected in pools)
    freedom = len(pools) - 1
    return ChiSquared(statistic, freedom, float(chdtrc(freedom, statistic)))

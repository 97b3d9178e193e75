"""95% intervals for means, shares and quantiles."""

import math
from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.results import Estimate

Z95 = NormalDist().inv_cdf(0.975)


def mean_estimate(count: int, total: float, total_of_squares: float) -> Estimate:
    """A sample's mean with Student's interval. Pass sums as Python ints to lose no digits."""
    if count < 2:
        return Estimate(total / count if count else math.nan, None)
    from scipy.special import stdtrit

    error = math.sqrt(sample_variance(count, total, total_of_squares) / count)
    mean, margin = total / count, float(stdtrit(count - 1, 0.975)) * error
    return Estimate(mean, (mean - margin, mean + margin))


def power_sums(counts: Mapping[int, int]) -> tuple[int, int, int]:
    """The number of games, the sum of their lengths, and the sum of the squares."""
    games, total, squares = (sum(n * t**power for t, n in counts.items()) for power in range(3))
    return games, total, squares


def sample_variance(count: int, total: float, total_of_squares: float) -> float:
    if count < 2:
        return math.nan
    spread = Fraction(total_of_squares) - Fraction(total) ** 2 / count
    return max(float(spread / (count - 1)), 0.0)


def share_estimate(hits: int, trials: int) -> Estimate:
    """A proportion with Wilson's interval, which stays honest near 0 and 1."""
    hits, trials = int(hits), int(trials)
    if not trials:
        return Estimate(math.nan, None)
    centre = (hits + Z95**2 / 2) / (trials + Z95**2)
    margin = Z95 * math.sqrt(hits * (trials - hits) / trials + Z95**2 / 4) / (trials + Z95**2)
    low = centre - margin if hits else 0.0
    high = centre + margin if hits < trials else 1.0
    return Estimate(hits / trials, (low, high))


def quantile_estimate(
    values: NDArray[np.int64], counts: NDArray[np.int64], level: float, sample_size: int
) -> Estimate:
    """A quantile of rising `values`, with its order-statistic interval.

    Any of the sample that `counts` leaves out lies beyond every value, at infinity.
    """
    at_most = np.cumsum(counts)

    def ranked(rank: float) -> float:
        place = int(np.searchsorted(at_most, max(math.ceil(rank), 1)))
        return float(values[place]) if place < len(values) else math.inf

    centre = level * sample_size
    margin = Z95 * math.sqrt(centre * (1 - level))
    return Estimate(ranked(centre), (ranked(centre - margin), ranked(centre + margin + 1)))

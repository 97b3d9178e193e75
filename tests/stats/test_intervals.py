import math

import numpy as np
import pytest
from scipy import stats

from dicewalk.stats.intervals import (
    length_estimate,
    mean_estimate,
    quantile_estimate,
    sample_variance,
    share_estimate,
)


def test_a_mean_has_students_interval():
    sample = [3, 9, 4, 4, 12, 7]
    estimate = mean_estimate(6, sum(sample), sum(x * x for x in sample))
    assert estimate.value == 6.5
    assert estimate.ci95 == pytest.approx(stats.ttest_1samp(sample, 0).confidence_interval())


def test_too_few_games_give_no_interval():
    assert mean_estimate(1, 5, 25).ci95 is None
    assert math.isnan(mean_estimate(0, 0, 0).value)
    assert share_estimate(0, 0).ci95 is None


def test_variance_loses_no_digits_far_from_zero():
    sample = [10**12, 10**12 + 1, 10**12 + 2]
    assert sample_variance(3, sum(sample), sum(x * x for x in sample)) == 1


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (4, 10), (1, 100), (10, 10), (372, 3100)])
def test_a_share_has_wilsons_interval(hits, trials):
    wilson = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert share_estimate(hits, trials).ci95 == pytest.approx(wilson)


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_a_quantiles_interval_covers_the_truth_at_its_stated_rate(level):
    random, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        values, counts = np.unique(random.integers(10**6, size=400), return_counts=True)
        low, high = quantile_estimate(values, counts, level, 400).ci95
        covered += low <= level * 10**6 <= high
    assert 930 <= covered <= 980


def test_a_quantile_among_unfinished_games_is_infinite():
    assert quantile_estimate(np.array([5]), np.array([40]), 0.5, 100).value == math.inf


def test_an_end_that_the_sample_cannot_bound_is_open():
    assert length_estimate(2, 15 + 33, 15**2 + 33**2).ci95 == (1, math.inf)
    five = np.array([30, 40, 50, 60, 70]), np.ones(5)
    assert quantile_estimate(*five, 0.1, 5).ci95 == (-math.inf, 50)
    assert quantile_estimate(*five, 0.9, 5).ci95 == (50, math.inf)

import math

from dicewalk.core.results import Estimate
from dicewalk.report import format as fmt


def test_numbers():
    values = (1234.5, None, math.nan, math.inf, 3e20)
    assert [fmt.number(x) for x in values] == ["1,234.50", "-", "-", "infinite", "3e+20"]
    assert fmt.number(3e20, "+,.2f") == "+3e+20"


def test_intervals():
    assert fmt.estimated(Estimate(0.5, (0.25, 0.75))) == "50.0% (25.0% to 75.0%)"
    assert fmt.estimated(Estimate(0.5, None)) == "50.0%"
    assert fmt.points(Estimate(0.012, (-0.001, 0.025))) == "+1.2 pts (-0.1 to +2.5)"


def test_open_intervals():
    ends = [(1, math.inf), (-math.inf, 3), (-math.inf, math.inf)]
    texts = [fmt.between(2, each, ".0f") for each in ends]
    assert texts == ["2 (1 or more)", "2 (3 or less)", "2 (too few games)"]


def test_a_chance_is_never_rounded_to_all_or_nothing():
    texts = [fmt.chance(share) for share in (0, 1e-6, 1 - 1e-6, 1)]
    assert texts == ["0.00%", "0.0001%", "over 99.99%", "100.00%"]


def test_a_share_gets_the_decimals_that_part_it_from_all_or_nothing():
    texts = [fmt.percent(share) for share in (0, 3e-4, 2e-6, 0.9998, 1)]
    assert texts == ["0.0%", "0.03%", "0.0002%", "99.98%", "100.0%"]
    assert fmt.estimated(Estimate(3e-4, (1e-4, 9e-4))) == "0.03% (0.01% to 0.09%)"
    assert fmt.share(Estimate(2.3e-4, None)) == "0.0230%"
    assert fmt.points(Estimate(1e-5, (-0.003, 0.003))) == "+0.0 pts (-0.3 to +0.3)"

import itertools
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicewalk import InputError
from dicewalk.core.dice import Dice


@given(st.lists(st.integers(1, 8), min_size=1, max_size=4), st.integers(-3, 3))
def test_totals_agree_with_listing_every_throw(sides, shift):
    dice = Dice.parse("+".join(f"d{n}" for n in sides) + f"{shift:+}")
    throws = list(itertools.product(*(range(1, n + 1) for n in sides)))
    assert dice.weights == Counter(sum(throw) + shift for throw in throws)
    assert list(dice.weights) == sorted(dice.weights)
    assert (dice.combinations, sum(dice.chances.values())) == (len(throws), 1)


@pytest.mark.parametrize(
    "spec",
    [
        [1, 1, 2],
        "1,1,2",
        "[2, 1, 1]",
        "1 1 2",
        "1:2; 2:1",
        "{1 = 4, 2 = 2}",
        {1: 0.2, 2: 0.1, 3: 0},
        {"1": "2/3", "2": "1/3"},
        {1: 2e20, 2: 1e20},
    ],
)
def test_ways_to_write_one_spinner(spec):
    assert Dice.parse(spec).chances == {1: Fraction(2, 3), 2: Fraction(1, 3)}


def test_ways_to_write_one_die():
    assert Dice.parse("d6") == Dice.parse(" 1D6 ") == Dice.parse(range(1, 7))
    assert Dice.parse("6").name == Dice.parse(6).name == "d6"
    assert Dice.parse("2d6") == Dice.parse("d6 + d6") != Dice.parse("d12")


@given(st.dictionaries(st.integers(-9, 9), st.integers(1, 10**6), min_size=1))
def test_dice_are_read_back_from_their_name(weights):
    dice = Dice.parse(weights)
    assert Dice.parse(dice.to_data()) == dice


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("2", "may count dice or sides. Write 2d6 or d2"),
        (1, "may count dice or sides"),
        ("-6", "cannot read"),
        ("two dice", "cannot read"),
        ("d0", "sides"),
        ("d1001", "sides"),
        ("21d6", "number of dice"),
        ("20d100", "number of totals"),
        ("20d20", "finer than"),
        ([], "no face"),
        ({1: 0}, "no face"),
        ([1.5], "whole number"),
        ([True], "whole number"),
        ({1: -1}, "weight of face 1"),
        ({1: "1/0"}, "weight of face 1"),
        ({1: float("nan")}, "weight of face 1"),
        ({1: 10**5000}, "weight of face 1"),
        (range(2000), "different faces"),
    ],
    ids=itertools.count(),
)
def test_bad_dice(spec, cause):
    with pytest.raises(InputError, match=cause):
        Dice.parse(spec)


def test_faces_are_counted_in_any_order():
    assert [Dice.parse("2d6").ways(faces) for faces in ([5, 4], [3, 3], [7, 1], [3])] == [
        2,
        1,
        0,
        0,
    ]
    assert Dice.parse("d4+d6").ways([5, 4]) == 1
    assert Dice.parse("3d6").ways([1, 1, 2]) == 3
    assert Dice.parse("d2+d6").doubles == [(1, 1), (2, 2)]
    assert Dice.parse("d6").doubles == []

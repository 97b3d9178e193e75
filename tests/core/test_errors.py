import numpy as np
import pytest

from dicewalk import InputError
from dicewalk.core.errors import blame, excerpt, suggest, whole_number


def test_places_pile_up_from_the_outside():
    with pytest.raises(InputError, match=r"^a\.toml: line 2: bad\.$"):  # noqa: SIM117
        with blame("a.toml"), blame("line 2"):
            raise InputError("bad.")


def test_a_suggestion_is_the_nearest_choice_or_all_of_them():
    assert suggest("bonce", ["stay", "bounce"]) == "Did you mean 'bounce'?"
    assert suggest("x", ["stay", "bounce"]) == "Choose from: stay, bounce."


@pytest.mark.parametrize(
    ("word", "hint"),
    [
        ("ENTRE", "Did you mean 'enter'?"),
        ("jackpot", "Did you mean 'jackpot_minimum' or 'free_parking_jackpot'?"),
        *(
            (word, "Choose from")
            for word in ("entities", "game", "stats", "minimum", "unmortgaged", "no_auctions", "")
        ),
    ],
)
def test_a_suggestion_is_close_and_never_the_opposite(word, hint):
    choices = [
        "enter",
        "start",
        "name",
        "mortgaged",
        "auctions",
        "jackpot_minimum",
        "free_parking_jackpot",
    ]
    assert suggest(word, choices).startswith(hint)


def test_an_excerpt_is_short_and_harmless():
    assert excerpt("\x1b[2J") == r"'\x1b[2J'"
    assert len(excerpt("x" * 1000)) == 40
    assert excerpt(10**5000) == "a huge number"


@pytest.mark.parametrize("value", [1000, 1e3, np.int32(1000)])
def test_whole_numbers(value):
    number = whole_number(value, "it", 1, 1000)
    assert (number, type(number)) == (1000, int)


@pytest.mark.parametrize("value", [0, 1001, 1.5, True, "3", None, float("inf"), float("nan")])
def test_what_is_no_whole_number_in_range(value):
    with pytest.raises(InputError, match="the size must be"):
        whole_number(value, "the size", 1, 1000)

from typing import Literal

import pytest
from pydantic import ValidationError

from dicewalk import InputError
from dicewalk.core.models import Model, Name, Whole


class Street(Model):
    name: Name
    house_price: Whole = 50
    share: float | None = None


class Town(Model):
    streets: tuple[Street, ...]
    side: Literal["left", "right"] = "left"


def test_keys_in_any_style_and_back_again():
    town = Town.parse({"Streets": [{"NAME": "Cafe\u0301", "House-Price": "60"}]})
    assert town.to_data() == {"streets": [{"name": "Café", "house_price": 60}], "side": "left"}
    assert Town.parse(town.to_data()) == town


def test_a_model_is_frozen():
    with pytest.raises(ValidationError):
        Street.parse({"name": "A"}).name = "B"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"house_prize": 1}, "unknown key 'house_prize'. Did you mean 'house_price'?"),
        ({"house price": 1, "house_price": 2}, "the key 'house_price' is given twice."),
        ({"house_price": True}, "house_price: it must be a whole number, not true."),
        ({"house_price": "1.000"}, "house_price: the point in 1.000 may mark thousands"),
        ({"house_price": 1.5}, "house_price: it must be a whole number"),
        ({"share": float("inf")}, "share: it must be a finite number"),
    ],
)
def test_an_error_names_the_entry(entry, cause):
    with pytest.raises(InputError) as error:
        Town.parse({"streets": [{"name": "A"}, {"name": "B", **entry}]})
    assert str(error.value).startswith("streets, entry 2 (B)")
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "streets: it is missing"),
        ({"streets": 3}, "streets: it must be a list, not 3"),
        ({"streets": [], "side": "up"}, "side: it must be 'left' or 'right', not 'up'"),
        ({"streets": [{"name": "a\nb\x1b"}]}, r"\(a\\nb\\x1b\).*one line"),
        ({"Streets": [{"name": "B", "share": "x"}]}, r"entry 1 \(B\), share"),
    ],
)
def test_other_errors(data, cause):
    with pytest.raises(InputError, match=cause):
        Town.parse(data)

"""Boards with few deeds, whose streets have more levels of rent than the board has deeds."""

import pytest
from monopoly.scenes import Scene, built

from dicewalk import monopoly

STREET = {"kind": "street", "group": "brown", "price": 60, "house_cost": 50}
RENTS = (2, 10, 30, 90, 160, 250)
VILLAGE = monopoly.Edition(
    squares=[
        {"name": "Go", "kind": "go"},
        {"name": "Mill Lane", **STREET, "rents": [1, 2, 3, 4, 5, 6]},
        {"name": "Green", "kind": "free_parking"},
        {"name": "Church Row", **STREET, "rents": RENTS},
    ]
)


@pytest.mark.parametrize(("houses", "rent"), list(enumerate((2 * RENTS[0], *RENTS[1:]))))
def test_every_level_of_rent_is_charged(houses, rent):
    scene = Scene({}, built([1, 3], houses), edition=VILLAGE).roll((1, 2)).finish()
    assert scene.cash == [1500 - rent, 1500 + rent]

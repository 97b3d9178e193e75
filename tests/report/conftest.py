import pytest

from dicewalk import monopoly, race

MARKUP = '</script><img src=x onerror="window.ran=1"> $\\frac{$ & {{ 1 + 1 }}'


@pytest.fixture(scope="session")
def marked_board():
    return race.load(name=MARKUP, description=MARKUP)


@pytest.fixture(scope="session")
def marked_edition():
    data = monopoly.load_edition().to_data() | {"name": MARKUP, "currency": "$<i>$"}
    data["squares"][19] |= {"name": "$\\frac{$ <b>"}
    for square in data["squares"]:
        if square.get("group") == "orange":
            square["group"] = "$\\frac{$<b>"
    return monopoly.Edition.parse(data)

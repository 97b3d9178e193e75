import pickle

import pytest
import tomli_w

from dicewalk import monopoly
from dicewalk.core.errors import InputError
from dicewalk.monopoly.model.edition import Move

CLASSIC = monopoly.load_edition()


@pytest.mark.parametrize("name", monopoly.editions())
def test_a_built_in_is_written_out_and_read_back(cli, tmp_path, name):
    path = tmp_path / "mine.toml"
    assert cli("monopoly editions", name, "-o", path).code == 0
    edition = monopoly.load_edition(path)
    assert edition.dice_pair.mean == 7  # What it has cached is no part of it.
    assert edition == monopoly.load_edition(name) == edition.replace()
    assert edition == pickle.loads(pickle.dumps(edition))
    assert (edition.size, len(edition.chance), len(edition.community_chest)) == (40, 16, 16)
    assert sum(square.price for square in edition.squares) == 5690
    assert cli("monopoly editions", name).out == path.read_text(encoding="utf-8")


def test_the_list_of_editions(cli):
    assert "London" in cli("monopoly editions").out
    assert len(cli("monopoly editions --json").json["editions"]) == 3
    assert "Did you mean 'us-classic'" in cli("monopoly editions us-clasic").error
    assert "name the one" in cli("monopoly editions -o mine.toml").error


def test_an_edited_file_is_not_overwritten(cli, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("salary = 1")
    assert "already exists" in cli("monopoly editions us-2008 -o", path).error
    assert path.read_text() == "salary = 1"


@pytest.mark.parametrize(
    ("name", "number"),
    [(24, 24), (" 24", 24), ("BOARDWALK", 39), ("ill", 24), ("go", 0), ("st charles", 11)],
)
def test_finding_a_square(name, number):
    assert CLASSIC.find(name) == number


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("st", "could be St. Charles Place"),
        ("chance", r"Chance \(7\), Chance \(22\)"),
        ("bordwalk", "Did you mean 'Boardwalk'"),
        ("Conneticut", "Did you mean 'Connecticut'"),
        ("", "no square ''. Choose from: Go"),
        (40, "from 0 to 39"),
    ],
)
def test_a_square_that_cannot_be_found(name, message):
    with pytest.raises(InputError, match=message):
        CLASSIC.find(name)


@pytest.mark.parametrize(
    ("card", "square", "move"),
    [
        ({"effect": "advance", "to": "go"}, 7, Move(0, 1)),
        ({"effect": "advance", "to": 39}, 7, Move(39, 0)),
        ({"effect": "go_back_to", "to": 1}, 33, Move(1, 0)),
        ({"effect": "move_relative", "steps": -3}, 2, Move(39, 0)),
        ({"effect": "move_relative", "steps": -2}, 2, Move(0, 1)),
        ({"effect": "nearest_railroad"}, 36, Move(5, 1)),
        ({"effect": "nearest_utility"}, 22, Move(28, 0)),
        ({"effect": "railroad_of_choice"}, 17, Move(25, 0)),
        ({"effect": "go_to_jail"}, 36, Move(10, 0, jailed=True)),
        ({"effect": "cash", "amount": 5}, 7, None),
    ],
)
def test_where_a_card_leads(card, square, move):
    edition = CLASSIC.replace(chance=[{"label": "A", **card}])
    assert edition.card_move(edition.chance[0], square) == move


@pytest.mark.parametrize(
    ("key", "index", "changes", "message"),
    [
        ("chance", 1, {"to": "Atlantis"}, "chance, entry 2 (Advance to Illinois Avenue): there"),
        ("chance", 1, {"to": 40}, "entry 2 (Advance to Illinois Avenue): a square's number"),
        ("chance", 1, {"to": 22}, "entry 2 (Advance to Illinois Avenue): this card can move"),
        ("community_chest", 0, {"to": 36}, "for ever: Chance (36) > Community Chest (33) > Ch"),
        ("chance", 8, {"steps": 0}, "entry 9 (Go back 3): this card can move a token for ever"),
        ("chance", 8, {"steps": None}, "entry 9 (Go back 3): a card with the effect"),
        ("chance", 8, {"amount": 3}, "'amount' does not apply"),
        ("chance", 8, {"effect": "fly"}, "entry 9 (Go back 3), effect"),
        ("squares", 3, {"rents": [1, 2]}, "entry 4 (Baltic Avenue): a street needs 6 rents"),
        ("squares", 5, {"rents": [1, 2]}, "entry 6 (Reading Railroad): 'rents' needs 4"),
        ("squares", 3, {"prise": 1}, "Did you mean 'price'"),
        ("squares", 3, {"price": -1}, "entry 4 (Baltic Avenue), price"),
        ("squares", 3, {"mortgage": 61}, "at most the price"),
        ("squares", 3, {"name": "Mediterranean Avenue"}, "Give each deed its own"),
        ("squares", 10, {"kind": "free parking"}, "entry 31 (Go To Jail): the board has no"),
        ("squares", 20, {"kind": "jail"}, "at most one"),
        ("squares", 20, {"kind": "go"}, "the first square, and no other"),
    ],
)
def test_an_inconsistent_file_is_refused_by_entry(cli, tmp_path, key, index, changes, message):
    data = CLASSIC.to_data()
    data[key][index] = {k: v for k, v in (data[key][index] | changes).items() if v is not None}
    path = tmp_path / "mine.toml"
    path.write_text(tomli_w.dumps(data))
    error = cli("monopoly odds --edition", path).error
    assert str(path) in error
    assert message in error


def regrouped(**groups):
    squares = CLASSIC.to_data()["squares"]
    for name, group in groups.items():
        squares[CLASSIC.find(name)]["group"] = group
    return CLASSIC.replace(squares=squares)


@pytest.mark.parametrize("spelling", ["lightblue", "LightBlue", "Light-Blue", "light.blue"])
def test_spellings_that_differ_in_case_or_separators_are_one_colour(spelling):
    assert regrouped(oriental=spelling) == CLASSIC


@pytest.mark.parametrize(
    "groups",
    [
        {"park": "Grey", "boardwalk": "Gray"},
        {"vermont": "lt blue"},
        {"illinois": "rde"},
        {"boardwalk": "blue"},
        {"tennessee": "oragne"},
    ],
)
def test_a_colour_that_nearly_matches_another_is_refused(groups):
    with pytest.raises(InputError, match="may be one colour set"):
        regrouped(**groups)


@pytest.mark.parametrize("pair", [("set 1", "set 2"), ("set a", "set b"), ("grey", "gold")])
def test_a_set_may_have_one_street(pair):
    assert len(regrouped(park=pair[0], boardwalk=pair[1]).colour_sets) == 9


def test_limits_of_size():
    spare = {"name": "Spare", "kind": "free_parking"}
    with pytest.raises(InputError, match="squares must be from 2 to 128"):
        CLASSIC.replace(squares=[*CLASSIC.squares, *[spare] * 89])
    with pytest.raises(InputError, match="chance must be from 0 to 64"):
        CLASSIC.replace(chance=CLASSIC.chance * 5)
    steps = [{"label": "On", "effect": "move_relative", "steps": n} for n in (1, 2)]
    row = [{"name": "Chance", "kind": "chance"}] * 60
    with pytest.raises(InputError, match="over 1,000 ways"):
        CLASSIC.replace(squares=[*CLASSIC.squares, *row], chance=steps)


def test_a_chance_taken_in_place_of_a_fine_cannot_lead_back_for_ever():
    squares = [{"name": "Go", "kind": "go"}, {"name": "Chest", "kind": "community_chest"}]
    back = {"label": "Back", "effect": "advance", "to": "Chest"}
    fine = {"label": "Fine", "effect": "pay_or_draw_chance", "amount": -10}
    with pytest.raises(InputError, match=r"chance, entry 1 \(Back\): .* for ever: Chest"):
        monopoly.Edition(squares=squares, chance=[back], community_chest=[fine])


def test_an_ampersand_may_have_spaces():
    assert CLASSIC.find("B & O") == CLASSIC.find("b&o") == 25


def test_arguments_of_the_wrong_type_are_refused():
    with pytest.raises(InputError, match="an edition is a name, a path or an Edition, not 3"):
        monopoly.odds(3)
    with pytest.raises(InputError, match="jail_reroll must be True or False, not 'false'"):
        monopoly.odds(jail_reroll="false")

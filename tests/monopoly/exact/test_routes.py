import pytest

from dicewalk import monopoly
from dicewalk.core.errors import InputError


@pytest.mark.parametrize(("start", "end"), [(0, 30), (41, 5), (30, 40), (34, 33), (0, 1)])
def test_routes_are_distinct_and_add_up_to_the_table(start, end):
    result = monopoly.routes(start, end, jail_turns=3)
    cell = monopoly.table(jail_turns=3, exact=True).matrix_exact[start][end]
    chances = [route.probability_exact for route in result.routes]
    assert sum(chances) == result.probability_exact == cell
    assert chances == sorted(chances, reverse=True)
    assert len({route.description for route in result.routes}) == len(chances)


def test_a_chain_of_cards_is_spelled_out():
    stories = [route.description for route in monopoly.routes("Pacific", "go").routes]
    assert (
        'roll 5 to Chance, draw "Go back 3" (1/16) to Community Chest, draw "Advance to Go" (1/16)'
        in stories
    )


@pytest.mark.parametrize(
    ("name", "state"), [("jail", 10), ("In Jail", 30), ("go to", 30), ("in jail (turn 3)", 41)]
)
def test_jail_states_have_names(name, state):
    assert monopoly.routes(name, 0, jail_turns=3).from_ == state


def test_a_shared_name_is_the_next_such_square_with_a_note(cli):
    outcome = cli("monopoly routes go --json", "community chest")
    assert outcome.json["probability_exact"] == "7/1492992"
    assert "2, 17, 33" in outcome.err
    assert monopoly.routes(20, "chance").to == 22


def test_an_ambiguous_or_missing_square_is_refused(cli):
    assert "Pennsylvania Railroad (15)" in cli("monopoly routes go penn").error
    assert "Chance (36)" in cli("monopoly routes chance go").error
    assert "0 to 39" in cli("monopoly routes 0 40").error


def test_too_many_routes_are_refused():
    with pytest.raises(InputError, match="over the limit of 100,000"):
        monopoly.routes(0, 30, dice="2d50")


def test_the_command_shows_the_likeliest_or_all(cli):
    assert "7/1492992" in cli("monopoly routes 0 2").out
    assert "No turn leads" in cli("monopoly routes 0 1").out
    assert "The other 447" in cli("monopoly routes 0 30").out
    assert "The other" not in cli("monopoly routes 0 30 --all").out
    assert cli("monopoly routes 0 2 --csv --exact").out.count("7/2985984,3,") == 2

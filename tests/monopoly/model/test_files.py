"""Rule sets, strategies and positions, as users write them."""

import pytest
from monopoly.scenes import BROWN, LIGHT_BLUE, ORANGE, built

from dicewalk import InputError, monopoly
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup

LABELS = {"name": "", "description": ""}


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "mine.toml").write_text(text)
        return tmp_path / "mine.toml"

    return write


def test_the_files_of_official_and_default_spell_out_the_defaults():
    assert monopoly.load_rules().replace(**LABELS) == monopoly.RuleSet(**LABELS)
    assert monopoly.load_strategy().replace(**LABELS) == monopoly.Strategy(**LABELS)
    official = monopoly.rule_sets()["official"].read_text(encoding="utf-8")
    keys = monopoly.RuleSet.model_fields.keys() - LABELS.keys()
    assert [key for key in keys if f"{key} =" not in official] == []


def test_a_file_overrides_its_base(write):
    rules = monopoly.load_rules(write('Base = "Cornell"\nJail-Card-Price = 20'))
    assert (rules.name, rules.doubles, rules.jail_card_price) == ("mine", False, 20)


def test_rules_modify_an_edition_once():
    rules = monopoly.load_rules("cornell").replace(salary=0)
    board = rules.modify(monopoly.load_edition())
    assert (len(board.community_chest), board.salary) == (17, 0)
    assert board.squares[4].or_percent_of_worth is None
    assert rules.modify(board) == board


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        ("--rules", "auction = false", "unknown key 'auction'. Did you mean 'auctions'?"),
        ("--rules", "base = 'cornel'", "Did you mean 'cornell'?"),
        ("--rules", "", "the file is empty"),
        ("--rules", "salary = -1", "salary: it must be greater than or equal to 0"),
        ("--rules", "dealt_deeds = 8", "Deal 7 at most"),
        ("--strategy", "build_to = 6", "mine.toml: build_to: it must be less than or equal to 5"),
        ("--strategy", "bid = true", "bid: it must be a number"),
        ("--strategy", "bid = nan", "bid: it must be"),
        ("--strategy", "preferences = { ornage = 2 }", "Did you mean 'orange'?"),
        ("--position", "[[player]]\ncash = 1", "the number of players must be from 2 to 8"),
        ("--position", "[[player]]\n[[player]]", "player, entry 1: 'cash' is missing"),
    ],
)
def test_a_bad_file_names_the_cause(cli, write, flag, text, message):
    assert message in cli(f"monopoly simulate {flag}", write(text)).error


THIRTY_THREE = built([*BROWN, *LIGHT_BLUE, *ORANGE, 37, 39], *[4] * 8, 1, 0)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (
            {"owns": [39]},
            {"owns": ["boardwalk"]},
            "Boardwalk has two owners: player 1 and player 2",
        ),
        (built(BROWN, 1, 3), {}, "player 1: houses: they are uneven"),
        ({"name": "Ann", "owns": [39]}, {"owns": [39]}, "two owners: Ann and player 2"),
        ({}, {"name": "Bo", **built(BROWN, 1, 3)}, "Bo: houses: they are uneven"),
        ({"name": "Ann", "bankrupt": True, "cash": 0}, {}, "turn: Ann is bankrupt"),
        (THIRTY_THREE, {}, "there are 33 houses on the board, and the game has only 32"),
        (built([1], 1), {}, "needs the whole set, so Baltic Avenue too"),
        (built([5], 1), {}, "Reading Railroad is not a street"),
        ({**built(BROWN, 1, 0), "mortgaged": [3]}, {}, "while Baltic Avenue is mortgaged"),
        ({}, {"mortgaged": [3]}, "player 2: mortgaged: the player does not own Baltic"),
        ({"owns": [4]}, {}, "cannot be owned"),
        ({"owns": [3, "Baltic"]}, {}, "listed twice"),
        ({"square": 30}, {}, "no token rests on Go To Jail"),
        ({"square": 5, "in_jail": True}, {}, "must be on the Jail square"),
        ({"jail_cards": ["chance"]}, {"jail_cards": ["chance"]}, "2 from chance are held"),
        ({"bankrupt": True}, {}, "a bankrupt player has no cash"),
        ({}, {"bankrupt": True, "cash": 0}, "the game is over"),
    ],
)
def test_an_impossible_position_names_the_cause(first, second, message):
    players = [{"cash": 100, **first}, {"cash": 100, **second}]
    with pytest.raises(InputError, match=message):
        monopoly.load_position(monopoly.Position.parse({"player": players}))


def test_a_position_survives_the_engine_and_json():
    match = Match(Setup.load("family", players=6, strategy="default"))
    for game in range(5):
        match.reset(1, game)
        match.play(turns=143)
        setup = Setup.load("family", strategy="default", position=match.position())
        resumed = Match(Setup.from_data(setup.to_data()))
        assert (resumed.position(), resumed.wealth()) == (match.position(), match.wealth())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulate --players 9", "from 2 to 8"),
        ("simulate --rounds 0", "from 1 to 1,000,000"),
        ("simulate --set auctions", "KEY=VALUE"),
        ("simulate --set auctions=perhaps", "--set: auctions"),
        ("simulate --players 3 --strategy default --strategy hoarder", "2 strategies for 3"),
        ("trace --game -1", "the game's number"),
    ],
)
def test_bad_flags(cli, words, message):
    assert message in cli(f"monopoly {words}").error


def test_built_ins_are_listed_and_can_be_played_once_written_out(cli, tmp_path):
    assert "hoarder" in cli("monopoly strategies").out
    assert cli("monopoly rules cornell -o", tmp_path / "cornell.toml").code == 0
    assert monopoly.load_rules(tmp_path / "cornell.toml") == monopoly.load_rules("cornell")


def two_players(**first):
    return monopoly.Position(player=[{"cash": 100, **first}, {"cash": 100}])


@pytest.mark.parametrize(("square", "jailed"), [("In Jail", True), ("just visiting", False)])
def test_a_position_may_name_the_side_of_the_jail(square, jailed):
    player = monopoly.load_position(two_players(square=square)).player[0]
    assert (player.square, player.in_jail) == (10, jailed)
    with pytest.raises(InputError, match="contradicts 'in_jail'"):
        monopoly.load_position(two_players(square=square, in_jail=not jailed))


def test_cash_may_grow_past_the_most_that_a_position_can_start_with():
    rules = monopoly.RuleSet(salary=10**9)
    rich = two_players(cash=10**17)
    game = monopoly.trace(rules, strategy="default", seed=1, position=rich, rounds=15)
    assert game.final_position.player[0].cash > 10**17
    with pytest.raises(InputError, match="player 1: cash must be from 0 to 100,000,"):
        monopoly.load_position(two_players(cash=10**17 + 1))


def test_a_position_of_the_wrong_type_is_refused():
    with pytest.raises(InputError, match="a position is a path or a Position"):
        monopoly.load_position({"player": []})


def test_a_rule_set_names_its_strategy_in_any_case(write):
    assert monopoly.load_rules(write("strategy = 'Friedman'")).strategy == "friedman"


@pytest.mark.parametrize("command", ["endless", "compare cornell", "simulate --rules cornell"])
def test_trading_that_no_seat_would_use_gets_one_note(cli, command):
    def notes(words):
        done = cli(f"monopoly {command} -n 2 --rounds 5 {words}")
        assert done.code == 0
        return done.err.count("trading does nothing, since friedman never trades. Name a")

    sweeps = "simulate" not in command
    other = "--sweep salary=100,200" * sweeps
    assert notes(other) == 0
    for words in [f"{other} --set trading=true", *["--sweep trading=false,true"] * sweeps]:
        assert notes(words) == notes(f"{words} --strategy default --strategy friedman") == 1
        assert notes(f"{words} --strategy default") == 0


def test_a_minimum_without_a_jackpot_gets_one_note(cli):
    done = cli("monopoly simulate -n 1 --set jackpot_minimum=432")
    assert done.err.count("jackpot_minimum = 432 does nothing") == 1

import json

import pytest

from dicewalk import InputError, monopoly
from dicewalk.core.reading import Upload
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.position_file import position_toml

PLAYERS = """
[[player]]
name = "Ann"
cash = 900
owns = ["Mayfair", "Park Lane"]
houses = { Mayfair = 2, "Park Lane" = 2 }
[[player]]
name = "Bo"
cash = 700
"""
GAME = 'turn = "bo"\nedition = "uk-classic"\nrules = { base = "cornell", salary = 50 }\n'
QUICK = "--strategy friedman -n 40 --seed 1"


@pytest.fixture
def london(tmp_path):
    path = tmp_path / "london.toml"
    path.write_text(GAME + PLAYERS)
    return path


@pytest.mark.parametrize(
    "command",
    [
        f"simulate {QUICK} --position",
        "trace --strategy friedman --rounds 2 --position",
        "tournament friedman default -n 4 --position",
        "ruin -n 10 --rounds 10",
        "advise -n 2 --rounds 2",
    ],
)
def test_every_command_plays_the_game_that_the_position_names(cli, london, command):
    result = cli(f"monopoly {command} {london} --json").json
    assert (result["edition"]["name"], result["edition"]["salary"]) == ("uk-classic", 50)
    assert (result["rules"]["name"], result["rules"]["cards"]) == ("cornell, salary=50", "replaced")
    assert result["position"]["turn"] == 2


@pytest.mark.parametrize(("rule", "idle"), [("starting_cash", True), ("salary", False)])
def test_a_run_says_when_the_position_leaves_a_rule_idle(cli, london, rule, idle):
    run = cli(f"monopoly compare --position {london} --sweep {rule}=500,900 {QUICK} --json")
    assert (f"{rule} does nothing in a game from a position" in run.err) == idle
    assert (run.json["variants"][1]["difference"]["capped_length"]["value"] == 0) == idle
    for command in ("simulate", "compare --sweep jail_fine=10,20"):
        run = cli(f"monopoly {command} --position {london} --set {rule}=500 {QUICK}")
        assert run.err.count(f"{rule} does nothing in a game from a position") == idle


@pytest.mark.parametrize("command", ["simulate", "compare --sweep jail_fine=10,20"])
@pytest.mark.parametrize("setting", ["starting_cash=lots", "dealt_deeds=0"])
def test_a_setting_that_is_refused_or_changes_nothing_gets_no_note(cli, london, command, setting):
    run = cli(f"monopoly {command} --position {london} --set {setting} {QUICK}")
    assert "does nothing" not in run.err


def test_a_comparison_varies_the_rules_of_the_position(cli, london):
    result = cli(f"monopoly compare --position {london} --sweep jail_fine=0,90 {QUICK} --json").json
    assert [(v["rules"]["salary"], v["rules"]["jail_fine"]) for v in result["variants"]] == [
        (50, 0),
        (50, 90),
    ]
    named = monopoly.compare("cornell", "family", position=london, strategy="friedman", games=4)
    assert [each.rules.name for each in named.variants] == ["cornell", "family"]


@pytest.mark.parametrize("game_in_position", [True, False])
def test_a_saved_result_plays_on_in_its_own_game(cli, tmp_path, game_in_position):
    (tmp_path / "bare.toml").write_text(PLAYERS)
    game = "--edition uk-classic --rules family --set salary=20"
    first = cli(f"monopoly simulate --position {tmp_path}/bare.toml {game} {QUICK} --json").json
    if not game_in_position:
        del first["position"]["edition"], first["position"]["rules"]
    (tmp_path / "saved.json").write_text(json.dumps(first))
    for flags in ("", game):
        again = cli(f"monopoly simulate --position {tmp_path}/saved.json {flags} {QUICK} --json")
        assert again.json["record"]["tally"] == first["record"]["tally"]


def test_a_flag_that_contradicts_the_position_is_refused_but_a_rule_can_be_set(cli, london):
    simulate = f"monopoly simulate --position {london} {QUICK}"
    assert "salary is 50 in one" in " ".join(cli(f"{simulate} --rules cornell").error.split())
    assert "'us-2008' was asked for" in " ".join(cli(f"{simulate} --edition us-2008").error.split())
    rules = cli(f"{simulate} --set jail_fine=7 --json").json["rules"]
    assert (rules["salary"], rules["jail_fine"]) == (50, 7)


def test_the_end_of_a_trace_carries_its_game_and_names(london):
    end = monopoly.trace(position=london, strategy="friedman", rounds=1, seed=1).final_position
    assert (end.edition.name, end.rules.salary, end.names) == ("uk-classic", 50, ("Ann", "Bo"))


@pytest.mark.parametrize(
    "command",
    [
        f"simulate {QUICK} --position",
        f"simulate {QUICK} --csv --position",
        f"compare --sweep jail_fine=0,90 {QUICK} --position",
        "advise -n 2 --rounds 2",
        "trace --rounds 2 --position",
        "ruin -n 10",
        "ruin -n 10 --csv",
    ],
)
def test_players_go_by_their_names(cli, london, command):
    said = cli(f"monopoly {command} {london}").out
    assert "layer 1" not in said
    assert "Ann" in said


@pytest.mark.parametrize("edition", ["uk-classic", {"name": "mine", "jail_fine": 7}])
@pytest.mark.parametrize("rules", ["family", {"base": "family", "auctions": True}, {"salary": 9}])
def test_a_written_position_reads_back_with_its_game(london, edition, rules):
    if isinstance(edition, dict):
        edition = monopoly.load_edition("uk-classic").replace(**edition)
    position = monopoly.load_position(london).replace(edition=edition, rules=rules)
    for text in (position_toml(position), json.dumps(position.to_data())):
        assert monopoly.load_position(Upload("game", text.encode())) == position


def test_only_a_file_on_disk_may_name_files_beside_it(tmp_path):
    (tmp_path / "house.toml").write_text("salary = 9")
    text = f'edition = "uk-classic"\nrules = "house.toml"\n{PLAYERS}'
    (tmp_path / "game.toml").write_text(text)
    assert monopoly.load_position(tmp_path / "game.toml").rules.salary == 9
    with pytest.raises(InputError, match="not a built-in"):
        monopoly.load_position(Upload(str(tmp_path / "game.toml"), text.encode()))


@pytest.mark.parametrize(
    ("names", "turn", "cause"),
    [
        (["Ann", "ann"], 1, "two players"),
        (["Player 2", None], 1, "two players"),
        (["2", "Bo"], 1, "a number"),
        (["Anne", "Bo"], "Anna", "Did you mean 'Anne'"),
    ],
)
def test_names_must_tell_the_players_apart(names, turn, cause):
    with pytest.raises(InputError, match=cause):
        monopoly.Position(player=[{"name": name, "cash": 1} for name in names], turn=turn)


def unwilling(first, second):
    """Every pair could swap its way to two sets."""
    deeds = [16, 18, 21, 26], [19, 23, 24, 31], [27, 29, 32, 34], [37, 39]
    seats = zip("ABCD", deeds, (first, second, {}, {}), strict=True)
    return monopoly.Position(player=[{"name": n, "cash": 900, "owns": d, **s} for n, d, s in seats])


@pytest.mark.parametrize("strategy", ["expert", "default"])
@pytest.mark.parametrize(
    ("first", "second", "barred"),
    [
        ({}, {}, set()),
        ({"trades": False}, {}, {"AB", "AC", "AD"}),
        ({}, {"refuses": "a"}, {"AB"}),
        ({"refuses": [3]}, {"refuses": ["C"]}, {"AC", "BC"}),
    ],
)
def test_offers_pass_only_between_those_who_will_trade(strategy, first, second, barred):
    position, pairs = unwilling(first, second), set()
    match = Match(Setup.load(strategy=strategy, position=position))
    for game in range(6):
        match.reset(1, game)
        while question := match.play(8, manual=range(4)):
            if question.offer:
                pairs.add("".join(sorted("ABCD"[seat] for seat in (question.seat, question.other))))
            match.apply(match.suggest())
    assert pairs or strategy == "default"  # Which trades only to complete a set.
    assert not pairs & barred
    assert barred or pairs >= {"AB", "AC"}
    assert match.position().player[1].refuses == position.player[1].refuses


def test_a_table_where_nobody_trades_plays_the_games_of_rules_without_trading():
    position = unwilling({}, {})
    nobody = position.replace(
        player=[each.to_data() | {"trades": False} for each in position.player]
    )
    run = {"games": 20, "rounds": 30, "seed": 1}
    banned = monopoly.simulate(position=position.replace(rules={"trading": False}), **run)
    assert monopoly.simulate(position=nobody, **run).turns == banned.turns


def test_a_python_player_whose_offer_cannot_be_heard_is_not_at_fault():
    class Pest(monopoly.Player):
        def trade(self, view):
            return monopoly.Offer(1, take=[19], cash=1)

    position = unwilling({}, {"trades": False})
    seats = [Pest(), *["default"] * 3]
    result = monopoly.simulate(position=position, strategy=seats, rounds=1, games=1, seed=1)
    assert "where B does not trade" in " ".join(str(result).split())


def test_those_who_do_not_trade_are_listed_together():
    position = unwilling({"trades": False}, {"trades": False})
    position = position.replace(
        player=[*position.player[:3], position.player[3].replace(refuses="C")]
    )
    result = monopoly.simulate(position=position, strategy="default", rounds=1, games=1)
    opening = "where A and B do not trade and D will not trade with C."
    assert opening in " ".join(str(result).split())


def test_trading_is_idle_on_a_frozen_board(cli, london):
    run = cli(f"monopoly ruin {london} -n 10 --rounds 10 --set trading=true --strategy default")
    assert "trading does nothing on a frozen board" in run.err


@pytest.mark.parametrize(
    ("command", "name", "rows"),
    [
        ("advise -n 2 --rounds 2", "Unfinished", ["Unfinished (player 1)", "\nUnfinished   "]),
        (f"simulate {QUICK} --csv --position", "unfinished", ["unfinished (player 1),"]),
        ("ruin -n 10 --rounds 10 --csv", "either", ["either (player 1),direct", "either,direct"]),
    ],
)
def test_a_player_who_is_named_like_a_row_keeps_their_own(cli, london, command, name, rows):
    london.write_text(london.read_text().replace("Ann", name))
    out = cli(f"monopoly {command} {london}").out
    assert all(row in out for row in rows)


@pytest.mark.parametrize(("refuses", "cause"), [("A", "other players"), (["Z"], "no player 'Z'")])
def test_a_player_can_refuse_only_the_others(refuses, cause):
    with pytest.raises(InputError, match=cause):
        unwilling({"refuses": refuses}, {})


def test_a_name_is_found_however_its_accents_are_stored():
    name = "Zoe\N{COMBINING DIAERESIS}"
    players = [{"cash": 1}, {"cash": 1, "name": name}]
    assert monopoly.Position.parse({"player": players, "turn": name}).turn == 2


def test_a_trace_gives_each_ones_wealth_by_name(cli, london):
    assert "Wealth: Ann £" in cli(f"monopoly trace --rounds 1 --position {london}").out

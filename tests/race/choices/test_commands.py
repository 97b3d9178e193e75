import csv
import json

import pytest

from dicewalk import InputError, race
from dicewalk.race.commands import compare
from dicewalk.race.commands.analyze import choices
from dicewalk.race.exact.limits import Budget
from dicewalk.race.exact.tablebase import planning
from dicewalk.race.strategies import seating

KEYS = {"size": 10, "tokens": 2, "dice": "d4", "collision": "send_back", "stack": False}
SMALL = race.Board(**KEYS, jumps={3: 7, 8: 2})
UR = race.load("ur", tokens=1)


def covers(estimate, exact):
    low, high = estimate.ci95
    return abs(exact - estimate.value) <= high - low


@pytest.mark.parametrize(
    ("board", "strategies", "chance"),
    [
        (UR, None, 0.530049839525),
        (SMALL, "best", 0.518557375569),
        (SMALL, ["best", "random"], 0.649115422496),
    ],
)
def test_two_players_get_the_known_chance(board, strategies, chance):
    solved = race.analyze(board, strategies=strategies)
    assert solved.seat_wins[0] == pytest.approx(chance, abs=1e-11)
    assert solved.error_bound < 1e-10


@pytest.mark.parametrize(("dice", "turns"), [("d4,d6,d8", 22.297309), ("d6,2d6", 18.851659)])
def test_a_choice_of_dice_gives_the_known_length(cli, dice, turns):
    answer = cli("race analyze --json --dice-choice", dice).json
    assert [answer["mean"], answer["turns_remaining"][0]] == pytest.approx([turns] * 2, abs=1e-6)


def test_a_fork_is_solved_in_fractions():
    board = race.Board(size=3, dice="d2", overshoot="win", effects={1: {"choose": [-1, 2]}})
    solved = race.analyze(board, exact=True)
    assert (str(solved.mean_exact), solved.mean_rolls, solved.shortest) == ("3/2", 1.5, 1)
    assert (solved.skill.random, solved.skill.share) == pytest.approx((2, 0.25))


def test_a_game_under_way_is_the_same_analysed_played_and_advised_on(tmp_path):
    [chance, _] = race.advise(UR, "6/9").seat_wins
    for table in (None, tmp_path / "ur.table"):
        assert race.analyze(UR, positions=[6, 9], table=table).seat_wins[0] == pytest.approx(chance)
    assert covers(race.simulate(UR, positions=[6, 9], games=1000, seed=1).seat_wins[0], chance)


def test_skill_is_the_same_solved_and_played(cli):
    solved, played = race.analyze(SMALL), race.simulate(SMALL, games=4000, seed=1)
    assert played.strategies == solved.strategies == ("best", "best")
    for key in ("best", "best_among_greedy", "share"):
        assert covers(getattr(played.skill, key), getattr(solved.skill, key))
    second = race.analyze(SMALL, strategies="random,best").seat_wins[1]
    assert solved.skill.share == pytest.approx(0.649115422496 + second - 1)
    assert "Best beats greedy" in str(played)


def test_a_table_gives_the_chances_and_its_games_give_the_rest(cli, tmp_path):
    table, solved = tmp_path / "ur.table", race.analyze(UR)
    answer = race.analyze(UR, table=table, seconds_per_turn=6)
    assert answer.seat_wins == pytest.approx(solved.seat_wins, abs=1e-10)
    assert (answer.mean, answer.num_positions) == (None, 217)
    assert covers(answer.played.mean, solved.mean)
    assert "0.530049839" in str(answer)
    assert "minutes" in str(answer)
    saved = table.stat().st_mtime_ns
    advice = cli("race advise ur --tokens 1 --json --table", table).json
    assert advice["seat_wins"] == pytest.approx(solved.seat_wins, abs=1e-10)
    assert table.stat().st_mtime_ns == saved


@pytest.fixture
def only_a_table_fits(monkeypatch):
    for module, name in ((seating, "QUICK"), (choices, "THOROUGH"), (compare, "BRIEF")):
        monkeypatch.setattr(module, name, Budget(0, 0, choice_edges=10))


def test_a_table_plays_a_weaker_seat(only_a_table_fits):
    answer = race.analyze(SMALL, strategies="best,random")
    data, wins = json.loads(answer.to_json()), answer.played.seat_wins[0]
    assert data["seat_wins"] is data["error_bound"] is data["finish_probability"] is None
    assert covers(wins, 0.649115422496)
    text = " ".join(str(answer).split())
    assert f"player 1 wins {wins.value:.2%} (" in text
    assert "as it would against best" in text
    assert sum(int(row["games"]) for row in csv.DictReader(answer.to_csv().splitlines())) == 10_000


def test_a_comparison_takes_the_chances_from_a_table(only_a_table_fits):
    rows = race.compare(SMALL, sweep={"tokens": [2, 1]}, games=50)
    assert rows.variants[0].method == "simulated"
    assert rows.variants[0].seat_wins[0].value == pytest.approx(0.518557375569, abs=1e-9)
    assert "exact where they have no interval" in " ".join(str(rows).split())


def test_strong_is_close_to_best_and_plays_where_no_solve_is_quick(monkeypatch):
    wins = {
        s: race.analyze(SMALL, strategies=[s, "best"]).seat_wins[0] for s in ("strong", "greedy")
    }
    assert wins["greedy"] < 0.5 < 0.515 < wins["strong"] < 0.518557375569
    monkeypatch.setattr(seating, "QUICK", Budget(0, 0, choice_edges=10))
    monkeypatch.setattr(planning, "LONG_SECONDS", 0)
    assert race.simulate(SMALL, games=10).strategies == ("strong", "strong")


def test_advice_ranks_the_moves_and_prices_them():
    best = race.advise(SMALL, "2,5/6", roll=1)
    assert [move.label for move in best.options] == ["5 to 6, hit", "2 to 7"]
    first, second = best.options
    assert second.cost == pytest.approx(first.value - second.value)
    assert first.value == pytest.approx(race.advise(SMALL, first.position).seat_wins[0])
    strong = race.advise(SMALL, "2,5/6", roll=1, strategy="strong", seed=1)
    assert strong.options[1].cost.value == pytest.approx(second.cost, abs=0.005)
    assert strong.seat_wins[0].value == pytest.approx(first.value, abs=0.005)
    assert strong.options == race.advise(SMALL, "2,5/6", roll=1, strategy="strong", seed=1).options
    assert strong.to_csv().startswith("label,value,value_low,value_high,cost,")
    assert "should play 5 to 6, hit" in str(best)


def test_advice_before_a_roll_and_for_a_position_that_no_game_comes_to():
    advice = race.advise(SMALL, "3/9,10 seat=2")
    assert [reply.label for reply in advice.replies] == ["9 to 10, home", "pass", "pass", "pass"]
    assert 0.7 < advice.seat_wins[1] < 1
    dice = race.advise(race.load(dice_choice=["d4", "d6"]), "99")
    assert [(move.label, round(move.value, 2)) for move in dice.options] == [
        ("d4", 4),
        ("d6", 4.33),
    ]


@pytest.mark.parametrize(
    ("position", "roll", "message"),
    [
        ("1,2,4/", 1, "2 tokens at most"),
        ("11/", 1, "from 0 to 10"),
        ("4,4/", 1, "stack = false"),
        ("4/4", 1, "one place"),
        ("4/5", 5, "never roll 5"),
        ("4/5 roll=1", 2, "given twice"),
        ("4/5 seat=3", 1, "from 1 to 2"),
        ("10,10/5", None, "won by seat 1"),
        ("4/5 missed=1,0", 1, "sits this turn out"),
        ("4-5", 1, "cannot read"),
    ],
)
def test_an_impossible_position_is_refused(position, roll, message):
    with pytest.raises(InputError, match=message):
        race.advise(SMALL, position, roll=roll)


def test_places_are_played_for_and_survive_a_merge(cli, tmp_path):
    board = race.Board(size=4, dice="d2", overshoot="win", collision="send_back", play_on=True)
    options = {"players": 3, "strategies": "random"}
    solved = race.analyze(board, **options)
    played = race.simulate(board, **options, games=3000, seed=1, rows=tmp_path / "rows.csv")
    assert covers(played.summary.mean, solved.mean)
    assert all(map(covers, played.seat_wins, solved.seat_wins))
    assert [own[0] for own in played.places] == [*played.seat_wins]
    for row in csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()):
        assert sorted(row[f"place_{seat}"] for seat in "123") == [*"123"]
        assert row[f"place_{row['winner']}"] == "1"
    (tmp_path / "a.json").write_text(played.to_json())
    assert (
        cli("merge --json", tmp_path / "a.json").json["places"]
        == json.loads(played.to_json())["places"]
    )


def test_a_seed_gives_the_same_games_on_any_threads_and_after_a_stop(tmp_path):
    options = {"seed": 3, "games": 300, "checkpoint": tmp_path / "run"}
    race.simulate(SMALL, **options | {"games": 100})
    resumed, whole = (
        race.simulate(SMALL, **options),
        race.simulate(SMALL, seed=3, games=300, jobs=1),
    )
    assert (resumed.counts, resumed.skill) == (whole.counts, whole.skill)


@pytest.mark.parametrize(
    "keys",
    [
        {"tokens": 3, "jumps": {4: 1, 5: 1}},
        {
            "effects": {(4): {"choose": [{"go_to": 1}, {"go_to": 2}]}, 5: {"choose": [-4, {}]}},
            "jumps": {6: 5},
        },
    ],
)
def test_games_that_cannot_end_are_stopped(keys):
    board = race.Board(size=9, dice="d2", **keys)
    played = race.simulate(board, strategies="greedy", games=40, seed=1)
    assert played.cut_off_games == 0
    assert covers(played.endings.never, played.solved.endings["never"])


def test_versions_are_compared_for_skill():
    rows = race.compare(SMALL, sweep={"collision": ["send_back", "none"]})
    hits, none = (row.skill.share.value for row in rows.variants)
    assert hits == pytest.approx(race.analyze(SMALL).skill.share)
    assert none != hits
    assert "Skill and luck" in str(rows)
    assert "skill_share" in rows.to_csv()


def test_a_comparison_plays_to_a_precision(cli):
    answer = cli("race compare --sweep dice=d4,d6 --simulate --precision 0.5 --seed 1 --json").json
    for row in answer["variants"]:
        low, high = row["mean"]["ci95"]
        assert 0.5 < high - low <= 1
    assert "above 0" in cli("race compare --sweep dice=d4,d6 --precision -1").error


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyze ludo", "dicewalk race simulate ludo"),
        ("analyze ludo --players 2", "dicewalk race simulate ludo --players 2"),
        ("analyze ur --strategy greedy", "only for the strategy best. Simulate it instead"),
        ("simulate ludo --strategy best", "no one best way"),
        ("simulate ludo --players 2 --strategy best", "strong needs no solve"),
        ("simulate ur --players 3", "seat 2 at most"),
        ("simulate ur --strategy gredy", "Did you mean 'greedy'"),
        ("simulate ludo --strategy greedy,random", "one for each seat"),
        ("analyze ur --tokens 1 --positions 8,8", "rivals cannot share"),
        ("simulate ur --positions 1,2", "race advise"),
        ("simulate --strategy greedy", "nobody has a choice"),
        ("advise goose", "nobody has a choice"),
        ("sensitivity ur", "this board has tokens"),
        ("export ur", "this board has tokens"),
        ("design --tokens 2 --mean 20", "this board has tokens"),
    ],
)
def test_what_cannot_be_done_is_refused_with_what_can(cli, command, message):
    assert message in " ".join(cli(f"race {command}").error.split())

import csv
import json
import math
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from oracles import naive_table

from dicewalk import InputError, race, report
from dicewalk.core.results import Estimate
from dicewalk.race.exact.limits import BRIEF
from dicewalk.race.model.lineup import Lineup
from dicewalk.race.playtime import Evaluator
from dicewalk.stats.intervals import difference

JUNGLE = Path(__file__).parents[1] / "data" / "jungle-dash.toml"


def covers(estimate, value):
    low, high = estimate.ci95
    return low <= value <= high


def test_a_sweep_of_collisions_gives_the_independent_figures(cli):
    data = cli("race compare --sweep collision=none,send_back,swap --players 2 --json").json
    expected = [(0.507911594, 52.1540017), (0.505571689, 55.5888600), (0.505421607, 52.6319809)]
    for row, (wins, mean) in zip(data["variants"], expected, strict=True):
        assert row["seat_wins"][0]["value"] == pytest.approx(wins, abs=1e-9)
        assert row["mean"] == {"value": pytest.approx(mean, abs=1e-7), "ci95": None}
    assert data["variants"][1]["difference"]["value"] == pytest.approx(3.4348583, abs=1e-6)
    assert "seed" not in data


@pytest.mark.parametrize("players", [1, 3])
def test_each_row_is_what_analyze_gives(players):
    table = {"players": players, "seconds_per_turn": 15, "over_minutes": 20}
    for row in race.compare(["leela", "candy-land"], **table).variants:
        alone = race.analyze(row.label, **table)
        assert row.minutes.mean.value == alone.minutes.mean
        assert row.minutes.p95.value == alone.minutes.p95
        assert row.minutes.over[0].share.value == pytest.approx(alone.minutes.over[0].share)
        assert tuple(seat.value for seat in row.seat_wins) == (alone.seat_wins or (1,))


@settings(max_examples=25)
@given(naive_table.boards(), st.integers(1, 2))
def test_any_board_is_timed_as_the_oracle_solves_it(board, players):
    assume(solved := naive_table.solve(board, [board.start] * players, most=400))
    seats, draw, mean = solved
    game = Evaluator(100, 1, 1).evaluate(board, Lineup(players))
    assert [seat.value for seat in game.seat_wins] == pytest.approx(seats, abs=1e-9)
    assert game.mean.value == pytest.approx(mean or math.nan, nan_ok=True)
    assert players == 1 or game.endings.draw.value == pytest.approx(draw, abs=1e-9)


def test_a_game_too_large_to_solve_is_played_and_can_be_repeated():
    result = race.compare(JUNGLE, sweep={"players": [2, 4, 5]}, games=2_000, seed=7, jobs=1)
    two, four, five = result.variants
    assert [row.method for row in result.variants] == ["exact", "simulated", "simulated"]
    assert (four.seed, five.seed, result.num_games) == (7, 8, 4_000)
    assert five.mean.value == race.simulate(JUNGLE, players=5, games=2_000, seed=8, jobs=1).mean
    assert four.difference.ci95 == pytest.approx([end - two.mean.value for end in four.mean.ci95])
    assert "so simulated: players=4; players=5" in " ".join(str(result).split())


def test_simulated_rows_agree_with_exact_ones():
    asked = {"sweep": {"collision": ["block", "swap"]}, "players": 2}
    played = race.compare("goose", **asked, simulate=True, games=20_000, seed=1, jobs=1)
    for row, exact in zip(played.variants, race.compare("goose", **asked).variants, strict=True):
        assert covers(row.mean, exact.mean.value)
        assert covers(row.endings.draw, exact.endings.draw.value)
        assert all(covers(row.quantiles[q], exact.quantiles[q].value) for q in row.quantiles)
        assert not row.trap
    assert "Lead changes" in str(played)


def test_independent_errors_add_in_squares():
    assert difference(Estimate(10, (7, 13)), Estimate(4, (0, 8))) == Estimate(6, (1, 11))


def test_files_are_labelled_briefly_and_flags_change_them_all(cli, tmp_path):
    paths = [tmp_path / "old.toml", tmp_path / "new.toml"]
    for path, size in zip(paths, (6, 12), strict=True):
        path.write_text(f'name = "Mine"\nsize = {size}')
    rows = csv.DictReader(cli("race compare --dice 2,2 --csv", *paths).out.splitlines())
    found = [(row["label"], float(row["mean"]), float(row["difference"])) for row in rows]
    assert found == [("old", 3, 0), ("new", 6, 3)]
    assert [row.label for row in race.compare(["leela"] * 2).variants] == ["leela (1)", "leela (2)"]


def test_none_takes_a_rule_off(cli):
    off, on = cli("race compare --roll-again 6 --sweep roll-again=none,6 --json").json["variants"]
    assert off["mean"]["value"] == race.analyze().mean > on["mean"]["value"]


def test_a_game_that_nobody_wins_is_a_row_too():
    result = race.compare(race.load("empty", size=5), sweep={"dice": ["2,2", "1,1"]})
    assert json.loads(result.to_json())["variants"][0]["mean"]["value"] is None
    assert "Only one of these games can be won. On average it lasts 5.00" in str(result)
    assert "nobody wins" in " ".join(t.get_text() for t in report.figure(result).axes[0].texts)


def test_the_picture_has_a_box_for_each_row_in_minutes():
    result = race.compare(sweep={"players": [2, 3]}, seconds_per_turn=30)
    boxes = report.figure(result, "lengths").axes[0].patches
    assert [(box.get_x(), box.get_x() + box.get_width()) for box in boxes] == [
        (row.quantiles[0.25].value / 2, row.quantiles[0.75].value / 2) for row in result.variants
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("leela", "nothing to compare"),
        ("--sweep colision=none,swap", "Did you mean 'collision'?"),
        ("--sweep size=50,100", "size=50: the jump from 28 to 84 is off the board"),
        ("--sweep dice=none,d6", "cannot read the dice"),
        ("--sweep players=1:1000000000000", "at most 100 games"),
        ("--sweep players=2:3 --positions 3,4", "players=3: 3 players need 3 positions"),
        ("--sweep dice", "takes KEY=VALUES"),
        ("leela goose --over-minutes 5", "give the seconds per turn"),
    ],
)
def test_bad_requests(cli, words, message):
    assert message in cli(f"race compare {words}").error


def test_games_that_are_cut_off_are_not_passed_off_as_a_mean():
    with pytest.raises(InputError, match="some games pass 30 turns"):
        Evaluator(100, 1, 1, budget=None, max_turns=30).evaluate(race.load(), Lineup())


def test_a_game_that_is_slow_to_solve_is_played(monkeypatch):
    monkeypatch.setattr("dicewalk.race.commands.compare.BRIEF", BRIEF._replace(joint_work=1e5))
    rules = {"collision": ["none", "swap"]}
    rows = race.compare(race.Board(size=20), sweep=rules, players=2, games=500, seed=1).variants
    assert [row.method for row in rows] == ["exact", "simulated"]


def test_a_note_of_missed_precision_names_its_row(caplog):
    race.compare(sweep={"overshoot": ["stay", "win"]}, simulate=True, precision=0.001, games=1000)
    rows = [note.partition(": The half-width")[0] for note in caplog.messages]
    assert rows == ["overshoot=stay", "overshoot=win"]

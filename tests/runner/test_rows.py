"""A row for each game, from every command that plays them."""

import csv
import json
import signal
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from runner.toy import Broken, Toy, ctrl_c_at, figures, wait_until

from dicewalk import InputError, monopoly, race
from dicewalk.runner import rows as rows_module
from dicewalk.runner.run import run

parquet = pytest.importorskip("pyarrow.parquet")

POSITION = Path(__file__).with_name("frozen.toml")
FORMS = pytest.mark.parametrize("name", ["rows.csv", "rows.parquet"])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def read(path="rows.csv"):
    if str(path).endswith(".parquet"):
        return parquet.read_table(path).to_pylist()
    with Path(path).open(newline="") as file:
        return [
            {k: json.loads(v or "null") for k, v in row.items()} for row in csv.DictReader(file)
        ]


def column(rows, name):
    return [row[name] for row in rows if row[name] is not None]


def unbroken(games, seed=1):
    run(Toy(), games=games, seed=seed, jobs=1, rows="unbroken.csv")
    return read("unbroken.csv")


def left():
    return sorted(path.name for path in Path().iterdir())


@FORMS
def test_rows_are_the_same_on_any_threads_and_change_no_result(name):
    result = run(Toy(), games=1050, seed=1, jobs=3, rows=name)
    assert left() == [name]
    assert read(name) == unbroken(1050)
    assert column(read(name), "game") == list(range(1050))
    assert figures(result) == figures(run(Toy(), games=1050, seed=1))


@FORMS
@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 600), st.integers(1, 600), st.booleans()), max_size=3))
def test_any_history_leaves_no_gap_and_no_repeat(tmp_path_factory, name, legs):
    folder = tmp_path_factory.mktemp("legs")
    options = {"seed": 1, "checkpoint": folder / "run"}
    for games, stop, with_rows in sorted(legs):
        rows = folder / name if with_rows else None
        result = run(Toy(), games=games, progress=ctrl_c_at(stop), rows=rows, **options)
        assert not rows or len(read(rows)) == result.num_games
    run(Toy(), games=650, rows=folder / name, **options)
    assert read(folder / name) == unbroken(650)


@FORMS
def test_a_resumed_run_plays_again_only_the_rows_that_are_lost(name, caplog):
    options = {"seed": 1, "checkpoint": "run", "rows": name}
    for games in (250, 250, 420):
        run(Toy(), games=games, **options)
    assert "again" not in caplog.text
    run(Toy(), games=500, seed=2, rows=name)
    run(Toy(), games=420, **options)
    assert "lacks 420 of them" in caplog.text
    assert read(name) == unbroken(420)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_kill_9(python, caplog):
    checkpoint = Path("run")
    words = ("-n", 1e9, "--seed", 1, "--checkpoint", checkpoint, "--rows", "rows.csv")
    process = python("-m", "runner.toy", *words)
    wait_until(lambda: checkpoint.exists() and json.loads(checkpoint.read_text())["state"]["games"])
    process.kill()
    assert process.wait() == -signal.SIGKILL
    with Path(".rows.csv.part").open("a") as draft:
        draft.write("123456789,")
    games = json.loads(checkpoint.read_text())["state"]["games"] + 150
    run(Toy(), games=games, checkpoint=checkpoint, rows="rows.csv")
    assert read() == unbroken(games)
    assert "again" not in caplog.text


def test_a_failed_run_leaves_the_old_file():
    Path("rows.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        run(Broken(), rows="rows.csv")
    assert (left(), Path("rows.csv").read_text()) == (["rows.csv"], "old")


def test_a_full_disk_ends_the_run_with_the_rows_so_far(monkeypatch, caplog):
    def filling(columns, *, header, write=rows_module._as_csv):
        yield from write(columns, header=header)
        if columns["game"][0] == 300:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(rows_module, "_as_csv", filling)
        result = run(Toy(), seed=1, rows="rows.csv")
    assert (result.interrupted, result.num_games, read()) == (True, 300, unbroken(300))
    assert "cannot write rows.csv: No space left" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize(
    "play",
    [
        partial(run, Toy()),
        race.simulate,
        partial(monopoly.tournament, ["default", "cautious", "aggressive"], players=2),
    ],
)
def test_so_does_a_disk_with_no_room_for_the_first_chunk(play, monkeypatch):
    import resource

    play(games=6, seed=1)  # Compiling writes files too.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Python would keep a cut-off file.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1500, limits[1]))
    try:
        result = play(games=3000, seed=1, rows="rows.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.interrupted
    assert Path("rows.csv").stat().st_size > 500
    asked = play(games=result.num_games, seed=1, rows="asked.csv")
    assert read() == read("asked.csv")
    assert figures(result) == figures(asked) | {"interrupted": True}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": "rows.xlsx"}, r"\.csv or \.parquet"),
        ({"rows": 3}, r"\.csv or \.parquet"),
        ({"rows": "missing/rows.csv"}, "folder does not exist"),
        ({"rows": "a.csv", "checkpoint": "./a.csv"}, "would both write"),
    ],
)
def test_a_file_that_cannot_be_used(options, message):
    with pytest.raises(InputError, match=message):
        run(Toy(), **options)
    assert not left()


def test_without_pyarrow(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"dicewalk\[parquet\]"):
        run(Toy(), rows="rows.parquet")


@pytest.mark.parametrize("flag", ["--rows rows.csv", "--precision 0.1"])
@pytest.mark.parametrize("search", ["optimize", "train"])
def test_a_search_has_none(cli, search, flag):
    assert "no rows or precision" in cli(f"monopoly {search} {flag}").error
    shown = cli(f"monopoly {search} --help").out
    assert "--seed" in shown
    assert flag.split()[0] not in shown


@pytest.mark.parametrize(
    "board",
    [
        race.load("leela"),
        race.Board(size=20, dice="1,2", jumps=[(10, 12), (13, 12), (14, 12), (11, 16)]),
        race.Board(size=400, dice="0:9,1:1"),
    ],
)
def test_a_races_rows_are_its_games(board):
    options = {"games": 1500, "seed": 1, "runs": 2, "max_turns": 4100}
    result, rows = race.simulate(board, rows="rows.csv", **options), read()
    assert figures(result) == figures(race.simulate(board, **options))
    assert Counter(column(rows, "turns")) == result.counts
    assert fmean(column(rows, "rolls")) == pytest.approx(result.mean_rolls)
    assert fmean(column(rows[:750], "turns")) == pytest.approx(result.runs[0].mean)
    assert sum(column(rows, "trapped")) == result.trapped_games
    assert sum(column(rows, "cut_off")) == result.cut_off_games


def test_a_race_of_several_players():
    result, rows = race.simulate("goose", players=2, games=900, seed=1, rows="rows.csv"), read()
    wins = [column(rows, "winner").count(seat) / 900 for seat in (1, 2)]
    assert wins == [seat.value for seat in result.seat_wins]
    assert Counter(column(rows, "turns")) == result.counts
    assert fmean(column(rows, "drawn")) == pytest.approx(result.endings.draw.value)
    assert fmean(column(rows, "lead_changes")) == pytest.approx(result.fun.lead_changes.value)


def test_the_first_races_are_a_fair_sample():
    """Listed as they ended, the short ones would come first."""
    race.simulate(games=5000, seed=1, rows="rows.csv")
    assert fmean(column(read()[:400], "turns")) == pytest.approx(39.2, abs=4)


@FORMS
def test_monopolys_rows_agree_with_the_summary_and_with_trace(cli, name):
    result = cli(
        f"monopoly simulate -n 300 --seed 1 --rounds 60 --strategy default --json --rows {name}"
    ).json
    rows = read(name)
    assert [column(rows, "winner").count(seat) / 300 for seat in (1, 2, 3, 4)] == result[
        "seat_wins"
    ]
    assert sum(column(rows, "turns")) == result["turns"]
    for group, figure in result["sets"].items():
        assert len(column(rows, f"first_holder_{group}")) / 300 == figure["held"]["value"]
    for row in rows[::30]:
        game = monopoly.trace(seed=1, game=row["game"], rounds=60, strategy="default")
        assert (game.winner, game.rounds, game.turns) == (
            row["winner"],
            row["rounds"],
            row["turns"],
        )
        fallen = [event.player for event in game.events if event.event == "bankrupt"]
        assert [*fallen, None, None, None][:3] == [row[f"bankrupt_{n}"] for n in (1, 2, 3)]


def test_a_python_player_has_the_rows_of_its_strategy():
    monopoly.simulate(strategy=monopoly.Player(), games=5, seed=1, rows="python.csv")
    monopoly.simulate(games=5, seed=1, rows="rows.csv")
    assert read("python.csv") == read()


def test_a_comparison_has_a_row_for_each_variant():
    monopoly.compare(sweep={"players": [2, 3]}, games=40, seed=1, rows="both.csv")
    for variant, players in ((1, 2), (2, 3)):
        monopoly.simulate(players=players, games=40, seed=1, rows="rows.csv")
        alone = [{"variant": variant, "bankrupt_2": None, **row} for row in read()]
        assert read("both.csv")[variant - 1 :: 2] == alone


def test_a_tournaments_rows_say_who_sat_where():
    names = ["default", "cautious", "aggressive"]
    result, rows = monopoly.tournament(names, players=2, games=60, rows="rows.csv", seed=1), read()
    winners = Counter(row[f"entrant_{row['winner']}"] for row in rows if row["winner"])
    assert [winners[n] / 40 for n in (1, 2, 3)] == [each.wins.value for each in result.entrants]
    row = rows[-1]
    seating = [names[row[f"entrant_{seat}"] - 1] for seat in (1, 2)]
    assert monopoly.trace(seed=1, game=row["game"], strategy=seating).turns == row["turns"]


@FORMS
def test_the_estimators_scores(name):
    study = monopoly.endless(games=40, seed=1, rounds=500, rows=name)
    rows = read(name)
    for estimator, estimate in study.never_ends.items():
        assert fmean(column(rows, estimator)) == pytest.approx(estimate.value)
    row = max(rows, key=lambda row: row["turns"] or 0)
    assert monopoly.trace("cornell", players=2, seed=1, game=row["game"]).turns == row["turns"]
    ruin = monopoly.ruin(POSITION, games=40, seed=1, rows=name)
    assert fmean(column(read(name), "joint")) == pytest.approx(ruin.either_ruined.value)

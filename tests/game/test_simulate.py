import re

import distributed
import pandas as pd
import pytest
from oracles import games

import dicewalk
from dicewalk import InputError, game

FILE = """
from dicewalk import game

def build(sides=6):
    def step(total):
        if total > 9:
            return game.ending("bust")
        more = game.chance(game.roll(f"d{sides}", total.__add__))
        return game.choice(0, {"stop": game.ending("=stop", score=total / 2), "roll": more})

    return game.Game(0, step, maximize="score")
"""


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.py").write_text(FILE)
    return path


def holds(estimate, exact):
    """Within about four standard errors."""
    return abs(estimate.value - exact) <= estimate.ci95[1] - estimate.ci95[0]


@pytest.mark.parametrize("strategies", ["best", "random,best", "hold-at-20,random"])
def test_it_agrees_with_the_solver(strategies):
    pig = game.load("pig", goal=10)
    played = game.simulate(pig, strategies=strategies, games=5000, seed=1)
    solved = game.solve(pig, strategies=strategies)
    assert played.exact_seat_wins == solved.seat_wins
    assert holds(played.seat_wins[0], solved.seat_wins[0])
    assert holds(played.mean, solved.mean)
    assert played.chi_squared.p_value > 0.001


def test_a_game_with_no_last_state_is_played():
    def step(n):
        return game.chance({n + 1: 0.25, game.ending(score=n): 0.75}, turn=n > 0)

    played = game.simulate(game.Game(0, step), max_states=99, precision=0.02, seed=1)
    assert played.exact_mean is None
    assert played.score.ci95[1] - played.score.ci95[0] <= 0.04
    assert holds(played.score, 1 / 3)
    assert played.mean.ci95 == pytest.approx(played.score.ci95)


def test_endless_games_are_told_from_those_cut_off():
    def step(n):
        return game.chance(game.equally([game.ending(), -1, 1] if n == 0 else [n + (n > 0)]))

    played = game.simulate(game.Game(0, step), max_states=9, max_steps=300, games=600, seed=1)
    assert holds(played.endings["never"], 1 / 3)
    assert holds(played.endings["cut off"], 1 / 3)
    assert played.mean.value == 1
    assert "cut off after 300 steps" in str(played)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_resumed_run_is_the_unbroken_one(mine, tmp_path, suffix):
    kept = {"checkpoint": tmp_path / "run.json", "rows": tmp_path / f"rows.{suffix}"}
    game.simulate(mine, games=3000, seed=4, **kept)
    resumed, whole = (
        game.simulate(mine, games=6000, **kept),
        game.simulate(mine, games=6000, seed=4, jobs=2),
    )
    assert resumed.record.to_data() == whole.record.to_data()
    assert holds(whole.score, whole.exact_score)
    rows = getattr(pd, f"read_{suffix}")(kept["rows"])
    assert rows.score.sum() / 6000 == pytest.approx(whole.score.value)
    assert (rows.ending == "'=stop").mean() == whole.endings["=stop"].value


def test_a_checkpoint_is_refused_once_the_rules_are_edited(mine, tmp_path):
    game.simulate(mine, games=10, checkpoint=tmp_path / "run.json")
    mine.write_text(FILE.replace("total > 9", "total > 9 or total < -5"))
    with pytest.raises(InputError, match="rules_digest"):
        game.simulate(mine, games=20, checkpoint=tmp_path / "run.json")


def test_saved_runs_merge_without_the_game(mine, tmp_path, cli):
    saved = [tmp_path / f"{seed}.json" for seed in (1, 2)]
    runs = [
        cli(f"game simulate --set sides=4 -n 500 --json --seed {path.stem} --save", path, mine).json
        for path in saved
    ]
    mine.unlink()
    merged = dicewalk.merge(*saved)
    assert merged.score.value == pytest.approx(sum(run["score"]["value"] for run in runs) / 2)
    assert str(merged).startswith("mine (sides 4): 1 player, strategy best, to maximize score.")


def test_a_cluster_plays_the_same_games(mine):
    with distributed.Client(processes=False, n_workers=1, dashboard_address=None) as client:
        for each in (mine, games.ruin(3, 8, (1, 2))):
            there = game.simulate(each, games=4000, seed=2, client=client)
            assert (
                there.record.to_data() == game.simulate(each, games=4000, seed=2).record.to_data()
            )


def shown_endings(chances):
    endings = game.chance({game.ending(name): chance for name, chance in chances.items()})
    return " ".join(str(game.simulate(game.Game(0, lambda _: endings), games=200, seed=1)).split())


def test_endings_whose_labels_are_cut_alike_keep_their_own_exact_chances():
    shown = shown_endings({"x" * 40 + " won": 1 / 4, "x" * 40 + " lost": 3 / 4})
    assert shown.count("exact 25.0") == shown.count("exact 75.0") == 1


def test_each_of_many_endings_has_its_exact_chance_and_so_have_the_rest():
    shown = shown_endings({f"face {n}": n / 465 for n in range(1, 31)})
    listed = re.findall(r"face (\d+) \S+ \(.*?\); exact (\S+)%", shown)
    assert listed == [(str(n), f"{n / 465:.2%}"[:-1]) for n in range(30, 6, -1)]
    assert re.search(rf"6 others \S+ \(\S+ to \S+\); exact {21 / 465:.2%}", shown)

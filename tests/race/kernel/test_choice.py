import shutil
from pathlib import Path

import pytest

import dicewalk
from dicewalk import race

OLD_CHECKPOINT = Path(__file__).parents[2] / "runner" / "stored" / "race-v1.checkpoint"


@pytest.mark.parametrize("board", ["empty", "leela", "matthews", "milton-bradley"])
def test_a_built_in_board_of_jumps_gets_the_byte_kernel(board):
    assert race.simulate(board, games=10).kernel == "byte"


@pytest.mark.parametrize(("size", "kernel"), [(121, "byte"), (122, "table")])
def test_the_largest_board_that_fits(size, kernel):
    assert race.simulate(race.Board(size=size), games=10).kernel == kernel


@pytest.mark.parametrize("effect", [{"move": -3}, {"roll_again": True}, {"move_again": True}])
def test_an_effect_is_played_rightly_whether_or_not_it_fits(effect):
    board = race.Board(size=30, effects=[{"squares": [4, 11, 20], **effect}])
    assert race.simulate(board, games=200_000, seed=1).chi_squared.p_value > 1e-4


def test_a_result_names_its_kernel(cli):
    assert cli("race simulate -n 10 --kernel table --json").json["kernel"] == "table"
    assert "byte" in cli("race simulate -n 10").out
    new, old = race.simulate(games=10, seed=1), race.simulate(games=10, seed=2, kernel="table")
    assert dicewalk.merge(new, race.simulate(games=10, seed=3)).kernel == "byte"
    assert dicewalk.merge(new, old).kernel == "mixed"


def test_a_kernel_that_cannot_play_is_refused(cli):
    assert "does not fit" in cli("race simulate --size 500 --kernel byte").error
    assert "several players" in cli("race simulate --players 2 --kernel table").error
    with pytest.raises(dicewalk.InputError, match="byte or table"):
        race.simulate(kernel="fast")


def test_an_old_checkpoint_goes_on_with_the_table_kernel(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(OLD_CHECKPOINT, "old")
    assert "kernel is 'table'" in cli("race simulate --checkpoint old --kernel byte").error
    resumed = cli("race simulate -n 1000 --checkpoint old --json").json
    assert resumed["kernel"] == "table"
    assert (
        resumed["counts"]
        == cli("race simulate -n 1000 --seed 1 --kernel table --json").json["counts"]
    )


@pytest.mark.parametrize(
    ("weights", "mean"),
    [
        ("1:0.123456789,3:0.5,7:0.376543211", 32.72821),
        ({face: 10**9 + 7919 * face for face in range(1, 21)}, 27.07153),
    ],
)
def test_a_fine_spinner_keeps_the_digits_of_the_first_release(weights, mean):
    board = race.load("matthews").replace(dice=weights)
    assert race.simulate(board, games=100_000, seed=1, kernel="table").mean == mean

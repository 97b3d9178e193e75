import pytest

from dicewalk import race

IBM = {"mean": 66.978705, "jumps": 10, "tolerance": 1e-6}
AMPLE = 600
"""Seconds. Every search that is given them ends at its target, however slow the machine."""


def ends(board):
    return [square for jump in board.jumps for square in jump]


def stop_after(calls):
    """A progress callback that acts as Ctrl-C."""
    left = iter(range(calls))

    def progress(_boards, _share):
        if next(left, None) is None:
            raise KeyboardInterrupt

    return progress


def test_ibms_puzzle_from_the_command_line(cli, tmp_path):
    path = tmp_path / "ibm.toml"
    words = f"race design --mean 66.978705 --jumps 10 --tolerance 1e-6 --seed 1 -s {AMPLE} --json"
    data = cli(words, "-o", path).json
    analysis = race.analyze(path, exact=True)
    assert data["reached"]
    assert (analysis.board.size, len(analysis.board.jumps)) == (100, 10)
    assert abs(analysis.mean_exact - 66.978705) <= 1e-6
    assert data["mean"] == race.analyze(path).mean


def test_ibms_puzzle_takes_few_scans():
    results = [race.design(**IBM, seed=seed, seconds=AMPLE) for seed in range(2, 5)]
    assert all(result.reached for result in results)
    assert sum(result.scans for result in results) < 400


def test_a_seed_gives_the_same_board_again():
    first = race.design(mean=30, seconds=AMPLE)
    assert race.design(mean=30, seed=first.seed, seconds=AMPLE / 2).board == first.board
    assert race.design(mean=30, seed=first.seed + 1, seconds=AMPLE).board != first.board


def test_every_constraint_holds_at_once():
    limits = {"snakes": 7, "ladders": 9, "min_length": 8, "max_length": 35}
    result = race.design(mean=32, std=17, max_p95=66, **limits, seed=1, seconds=AMPLE)
    analysis, board = race.analyze(result.board), result.board
    assert abs(analysis.mean - 32) <= 0.01
    assert abs(analysis.std - 17) <= 0.1
    assert result.p95 == analysis.quantiles[0.95] <= 66
    assert (len(board.snakes), len(board.ladders)) == (7, 9)
    assert all(8 <= abs(source - target) <= 35 for source, target in board.jumps)
    assert len(set(ends(board))) == 32


@pytest.mark.parametrize(
    "rules",
    [
        {"dice": "2d6"},
        {"chain": True, "overshoot": "bounce", "start": 1},
        {"roll_again": 6, "miss_turn": {20: 2}, "enter": 6},
        {"roll_again": 6, "third_six": "void"},
        {"roll_again": 6, "third_six": "restart"},
        {"roll_again": 6, "third_six": "leela", "goal": 47},
    ],
)
@pytest.mark.parametrize("shared_ends", [False, True])
def test_any_rules(rules, shared_ends):
    board = race.Board.parse({"size": 50, **rules})
    result = race.design(board, mean=28, shared_ends=shared_ends, seed=1, seconds=AMPLE)
    assert result.board.replace(jumps=()) == board
    assert abs(race.analyze(result.board).mean - 28) <= 0.01


def test_kept_jumps_stay_and_are_counted(cli):
    classic = set(race.load().jumps)
    words = f"race design --mean 35 --keep milton-bradley --seed 1 -s {AMPLE} --json"
    jumps = {tuple(jump) for jump in cli(words, "--jumps", 21).json["board"]["jumps"]}
    assert len(jumps) == 21
    assert classic < jumps
    data = cli(words, "--keep-only", "28,47", "--snakes", 3, "--size", 90).json
    board = race.Board.parse(data["board"])
    assert {(28, 84), (47, 26)} < set(board.jumps)
    assert (board.size, len(board.snakes), len(board.ladders)) == (90, 3, 3)


def test_one_new_jump_is_the_best_there_is():
    result = race.design("milton-bradley", mean=29.798877, tolerance=1e-6, jumps=20, seed=1)
    assert (46, 94) in result.board.jumps


def test_a_crowded_board_is_filled():
    board = race.Board.parse({"size": 40})
    limits = {"jumps": 20, "min_length": 5, "max_length": 5}
    result = race.design(board, mean=20, tolerance=1e6, **limits, seed=1, seconds=AMPLE)
    assert sorted(ends(result.board)) == list(range(1, 41))


def test_a_missed_target_is_said_plainly_and_the_best_is_written(cli, tmp_path):
    path = tmp_path / "best.toml"
    outcome = cli("race design --mean 500 --snakes 0 --ladders 2 -s 0.2 --seed 1 -o", path)
    assert outcome.code == 0
    assert "The target was not reached" in outcome.out
    assert f"{race.analyze(path).mean:.12g} turns (missed" in outcome.out


def test_ctrl_c_gives_the_best_so_far():
    early, late = (
        race.design(mean=40, tolerance=0, seed=1, seconds=AMPLE, progress=stop_after(calls))
        for calls in (0, 6)
    )
    assert (late.interrupted, late.reached, late.missed) == (True, False, ("mean",))
    assert abs(late.mean - 40) < abs(early.mean - 40)


def test_a_search_for_a_very_long_game_never_settles_for_a_trap():
    board = race.Board.parse({"size": 12, "dice": "d2"})
    result = race.design(board, mean=1e6, jumps=4, seed=1, seconds=AMPLE, progress=stop_after(60))
    assert 50 < race.analyze(result.board).mean == result.mean


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--jumps 51", "room for at most 50"),
        ("--jumps 100 --shared-ends", "room for at most 99"),
        ("--jumps 11 --min-length 90", "room for at most 10"),
        ("--jumps 10 --snakes 4 --ladders 4", "do not add up"),
        ("--jumps 3 --snakes 4", "do not add up"),
        ("--size 6 --jumps 3 --min-length 2 --max-length 2", "no way to place"),
        ("--min-length 9 --max-length 8", "the greatest length"),
        ("--keep milton-bradley --jumps 5", "counts those kept, which are 19"),
        ("--keep milton-bradley --keep-only 2", "no jump starts on square 2"),
        ("--keep-only 28", "needs --keep"),
        ("--dice 2d6 --jumps 0", "has a trap"),
        ("--tolerance nan", "the tolerance must be"),
        ("--size 5000", "too large"),
        ("-s 0", "above 0"),
    ],
)
def test_impossible_constraints_get_a_message(cli, tmp_path, flags, message):
    assert message in cli(f"race design --mean 30 {flags} -o", tmp_path / "none.toml").error
    assert not list(tmp_path.iterdir())


def test_the_default_number_of_jumps_fits_a_tiny_board(cli):
    assert cli("race design --mean 6 --size 3 --seed 1 --json").json["mean"] == pytest.approx(6)
    assert "do not fit" in cli("race design --mean 6 --size 3 --jumps 2").error

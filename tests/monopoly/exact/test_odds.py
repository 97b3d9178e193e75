import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from dicewalk import monopoly
from dicewalk.core.errors import InputError


def plain_board(size, dice, **more):
    squares = [{"name": f"Square {n}", "kind": "free_parking" if n else "go"} for n in range(size)]
    for number, kind in more.pop("kinds", {}).items():
        squares[number]["kind"] = kind
    return monopoly.Edition.parse({"squares": squares, "dice": dice, **more})


def test_a_board_without_jail_or_cards_is_uniform():
    result = monopoly.odds(plain_board(12, "d4+d6"), exact=True, jail_turns=3)
    assert set(result.squares_exact) == {Fraction(1, 12)}
    assert result.in_jail == 0
    assert result.rolls_per_turn_exact == 1 + Fraction(1, 6) + Fraction(1, 36)


def test_a_periodic_board_has_time_averages():
    board = plain_board(6, "2d1")  # Every turn is three steps of 2, from Go to Go.
    assert monopoly.odds(board).squares == pytest.approx([1 / 3, 0] * 3)
    assert monopoly.odds(board, per="turn").squares[0] == 1
    assert monopoly.odds(board, start=1).squares == pytest.approx([0, 1 / 3] * 3)


def test_parts_of_a_board_count_by_the_chance_of_settling_there(caplog):
    # Every roll is a 3. The first card leads to square 1, from which the token is always sent
    # back, or to jail, from which it always lands on Go To Jail.
    cards = [{"effect": "advance", "to": 1}, {"effect": "go_to_jail"}, {"effect": "go_to_jail"}]
    board = plain_board(
        10,
        "1:1+2:1",
        kinds={3: "chance", 4: "community_chest", 5: "jail", 8: "go_to_jail"},
        chance=[{"label": "A", **card} for card in cards],
        community_chest=[{"label": "B", "effect": "go_back_to", "to": 1}],
    )
    result = monopoly.odds(board, exact=True)
    assert (result.squares_exact[1], result.in_jail_exact) == (Fraction(1, 3), Fraction(2, 3))
    assert "one of 2 parts" in caplog.text


def test_the_first_turn_is_a_row_of_the_table():
    row = monopoly.table(exact=True).matrix_exact[24]
    result = monopoly.odds(turns=1, start="illinois", exact=True)
    assert result.squares_exact[:10] == row[:10]
    assert (result.in_jail_exact, result.squares_exact[10]) == (row[30], row[10] + row[30])
    assert monopoly.odds(turns=0, start="in jail").in_jail == 1


def test_decimal_and_exact_odds_after_some_turns_agree():
    exact = monopoly.odds(turns=13, jail_turns=3, exact=True)
    assert sum(exact.squares_exact) == 1
    assert monopoly.odds(turns=13, jail_turns=3).squares == pytest.approx(exact.squares, abs=1e-15)


def test_a_billion_turns_reach_the_long_run():
    late, limit = monopoly.odds(turns=10**9), monopoly.odds(per="turn")
    assert late.squares == pytest.approx(limit.squares, abs=1e-15)


def test_weighted_dice_equal_repeated_faces():
    weighted, listed = monopoly.odds(dice={1: 2, 6: 1}), monopoly.odds(dice="1,1,6+1,6,1")
    assert np.array_equal(weighted.squares, listed.squares)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"turns": 10**6, "exact": True}, "5,000 digits"),
        ({"turns": -1}, "number of turns"),
        ({"turns": 2, "per": "roll"}, "cannot be per roll"),
        ({"per": "round"}, "per cannot be"),
        ({"jail_turns": 4}, "from 1 to 3"),
        ({"jail_turn": 3}, "Did you mean 'jail_turns'"),
        ({"held": "all"}, "held cannot be"),
        ({"dice": "3d6"}, "two dice"),
        ({"dice": "2d6-1"}, "List the faces"),
        ({"dice": "2d6+1"}, "List the faces"),
        ({"dice": "2d101"}, "0 to 100"),
        ({"dice": "0,1"}, "must move"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        monopoly.odds(**options)


def test_the_command(cli):
    assert "Illinois" in cli("monopoly odds").out.splitlines()[2]
    data = cli("monopoly odds --dice 2d4 --per turn --json").json
    assert sum(data["squares"]) == pytest.approx(1)
    assert data["sets"]["dark_blue"] == pytest.approx(data["squares"][37] + data["squares"][39])
    assert "squares_exact" not in data
    assert "2 Community Chest: 7/1492992" in cli("monopoly odds --turns 1 --from go --exact").out
    assert len(cli("monopoly odds --csv").out.splitlines()) == 41


def test_exact_commands_import_neither_numba_nor_scipy():
    script = (
        "import sys; from dicewalk.cli import main;"
        "[main(['monopoly', *c.split()]) for c in ('table', 'routes 0 2', 'odds', 'returns')];"
        "sys.exit('numba' in sys.modules or 'scipy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)

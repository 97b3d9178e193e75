import csv
import io
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles.naive_token import Token, every_turn, place_of
from scipy import stats

from dicewalk import monopoly
from dicewalk.core.errors import InputError
from dicewalk.monopoly.exact import movement


@pytest.mark.parametrize("edition", monopoly.editions())
@pytest.mark.parametrize("jail_turns", [1, 2, 3])
def test_rows_sum_to_exactly_one(edition, jail_turns):
    table = monopoly.table(edition, jail_turns=jail_turns, exact=True)
    assert len(table.states) == len(table.matrix_exact) == 39 + jail_turns
    assert table.jail_states == (30, 40, 41)[:jail_turns]
    assert {sum(row) for row in table.matrix_exact} == {1}
    assert np.array_equal(table.chain.matrix.toarray(), table.matrix)


def test_turns_in_jail_follow_each_other():
    rows = monopoly.table(jail_turns=3, exact=True).matrix_exact
    assert rows[30][40] == rows[40][41] == Fraction(5, 6)
    assert rows[41][13] == Fraction(2, 36)  # The third failed roll moves the token.
    assert rows[30][12] == Fraction(1, 36)  # Doubles free it, and end the turn.


@pytest.mark.parametrize(
    ("edition", "options"),
    [("us-classic", {}), ("uk-classic", {"jail_turns": 3, "shuffle": "turn", "held": "both"})],
)
def test_a_naive_simulation_agrees_with_the_table(edition, options):
    table = monopoly.table(edition, **options)
    token = Token(table.edition, random.Random(1).choice, **options)
    places = [place_of(table, state) for state in range(len(table.states))]
    seen = Counter()
    for _ in range(150_000):
        before = token.square, token.jail_turn
        token.turn()
        seen[before, (token.square, token.jail_turn)] += 1
    counts = np.array([[seen[a, b] for b in places] for a in places])
    expected = counts.sum(axis=1, keepdims=True) * table.matrix
    assert not counts[expected == 0].any()
    common = expected >= 5
    chi_square = ((counts - expected)[common] ** 2 / expected[common]).sum()
    assert stats.chi2.sf(chi_square, common.sum() - len(places)) > 0.001


@st.composite
def small_editions(draw):
    kinds = ["chance", "community_chest", "free_parking", "free_parking"]
    jail = draw(st.booleans())
    others = draw(st.lists(st.sampled_from(kinds + ["go_to_jail"] * jail), min_size=2, max_size=5))
    board = ["go", *draw(st.permutations(others + ["jail"] * jail))]
    names = [f"Square {number}" for number in range(len(board))]
    cards = [{"effect": "jail_free"}, {"effect": "cash", "amount": 5}]
    cards += [{"effect": "move_relative", "steps": -1}] + [{"effect": "go_to_jail"}] * jail
    plain = [name for name, kind in zip(names, board, strict=True) if kind != "chance"]
    cards += [{"effect": "advance", "to": draw(st.sampled_from(plain))}]
    deck = st.lists(st.sampled_from([{"label": "A", **c} for c in cards]), min_size=1, max_size=3)
    data = {
        "dice": draw(st.sampled_from(["2d2", "d2+d3", "1:2,3:1+1,3", "2d1"])),
        "squares": [{"name": n, "kind": k} for n, k in zip(names, board, strict=True)],
        "chance": draw(deck),
        "community_chest": draw(deck),
    }
    try:
        return monopoly.Edition.parse(data)
    except InputError as error:
        assume("for ever" not in str(error))
        raise


OPTIONS = st.fixed_dictionaries(
    {
        "jail_turns": st.integers(1, 3),
        "jail_reroll": st.booleans(),
        "shuffle": st.sampled_from(["draw", "turn"]),
        "held": st.sampled_from(["none", "chance", "community-chest", "both"]),
    }
)


@given(small_editions(), OPTIONS)
def test_the_table_equals_trying_every_die_and_card(edition, options):
    table = monopoly.table(edition, exact=True, **options)
    for state, row in enumerate(table.matrix_exact):
        if state in table.jail_states or state not in edition.of_kind("go_to_jail"):
            ends = {place_of(table, end): chance for end, chance in enumerate(row) if chance}
            assert ends == every_turn(edition, *place_of(table, state), **options)


@given(small_editions(), OPTIONS)
def test_routes_add_up_to_the_table(edition, options):
    table = monopoly.table(edition, exact=True, **options)
    for end, chance in enumerate(table.matrix_exact[0]):
        result = monopoly.routes(0, end, edition, **options)
        if result.to == end:
            assert sum(route.probability_exact for route in result.routes) == chance


@given(small_editions(), OPTIONS, st.sampled_from(["roll", "turn"]))
def test_odds_sum_to_one_and_returns_exist_on_any_board(edition, options, per):
    assert sum(monopoly.odds(edition, per=per, exact=True, **options).squares_exact) == 1
    assert monopoly.returns(edition, per=per, **options).bank.salary >= 0


def test_cards_kept_out_cannot_be_drawn_twice():
    def repeats(shuffle):
        routes = monopoly.routes(5, 8, shuffle=shuffle).routes
        return sum(route.description.count("Advance to Reading") > 1 for route in routes)

    assert repeats("draw") > 0 == repeats("turn")


def test_too_many_outcomes_are_refused(monkeypatch):
    monkeypatch.setattr(movement, "MAX_OUTCOMES", 1_000)
    with pytest.raises(InputError, match="over 1,000 outcomes"):
        monopoly.table()


def test_the_command_gives_an_excerpt_or_the_whole(cli):
    assert ".063019" in cli("monopoly table").out
    assert "7/1492992" in cli("monopoly table --exact").out
    data = cli("monopoly table --jail-turns 3 --exact --json").json
    assert np.shape(data["matrix"]) == (42, 42)
    assert (data["states"][41], data["matrix_exact"][0][2]) == ("In Jail (turn 3)", "7/1492992")
    rows = list(csv.reader(io.StringIO(cli("monopoly table --exact --csv").out)))
    assert [sum(map(Fraction, row[1:])) for row in rows[1:]] == [1] * 40

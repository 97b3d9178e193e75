"""Figures published by Bill Butler (durangobill.com) and Truman Collins (tkcs-collins.com)."""

from fractions import Fraction

import numpy as np
import pytest

from dicewalk import monopoly

# Butler prints .062019 at the end of the third row: a misprint.
BUTLER_CORNER = """
    .011763 .000000 .000005 .055663 .066373 .123566
    .008178 .000016 .000099 .000229 .062966 .063547
    .008389 .000000 .000007 .000016 .007068 .063019
    .004894 .000016 .000096 .000226 .003836 .004721
    .005011 .000000 .000009 .000021 .003508 .004115
"""
BUTLER_PER_ROLL_PAYING_AT_ONCE = """
    0.03096123 0.02131377 0.01884880 0.02162402 0.02328523
    0.02963103 0.02262140 0.00865048 0.02320960 0.02300335
    0.06219515 0.02701658 0.02604038 0.02372090 0.02464888
    0.02919969 0.02792417 0.02594465 0.02935585 0.03085169
    0.02883601 0.02835843 0.01048033 0.02735686 0.03185766
    0.03065905 0.02707204 0.02678858 0.02807418 0.02586049
    0.00000000 0.02677370 0.02625173 0.02366055 0.02500628
    0.02432638 0.00866873 0.02186398 0.02179853 0.02625963
"""
BUTLER_PER_TURN_STAYING_IN_JAIL = """
    0.029102027 0.019008868 0.017769476 0.019495065 0.021398611
    0.027220462 0.021036046 0.007901184 0.021758483 0.021467596
    0.130186645 0.025121658 0.025725937 0.021458554 0.024134399
    0.026232234 0.026887615 0.023116424 0.028374431 0.028464972
    0.028214957 0.025834187 0.010337468 0.025143148 0.029513693
    0.028318849 0.024917838 0.024349124 0.025910715 0.023449158
    0.000000000 0.024412425 0.025050772 0.021451175 0.023770103
    0.021925619 0.007979819 0.019325855 0.020525266 0.023709142
"""
COLLINS_INCOME = {
    "Mediterranean Avenue": [0.0426, 0.0853, 0.2131, 0.6394, 1.9182, 3.4102, 5.3284],
    "New York Avenue": [0.4936, 0.9873, 2.4681, 6.7874, 18.511, 24.6814, 30.8517],
    "Illinois Avenue": [0.6372, 1.2743, 3.1858, 9.5573, 23.8932, 29.4683, 35.0434],
    "Boardwalk": [1.313, 2.626, 5.2519, 15.7558, 36.7635, 44.6414, 52.5193],
}


def numbers(text):
    return np.array(text.split(), dtype=float)


def test_butlers_thirty_cells():
    corner = monopoly.table().matrix[:5, :6]
    assert corner.ravel() == pytest.approx(numbers(BUTLER_CORNER), abs=5e-7)


def test_butlers_two_routes_from_go_to_community_chest():
    result = monopoly.routes("Go", 2)
    assert result.probability_exact == Fraction(7, 1492992)
    throws = [[(roll.total, roll.doubles) for roll in route.rolls] for route in result.routes]
    assert throws == [[(10, True), (12, True), (3, False)], [(12, True), (10, True), (3, False)]]
    rolls = result.routes[0].rolls
    assert [str(roll.probability_exact) for roll in rolls] == ["1/36", "1/36", "1/18"]
    cards = [(card.label, card.probability_exact) for roll in rolls for card in roll.cards]
    assert cards == [("Advance to Boardwalk", Fraction(1, 16)), ("stay", Fraction(14, 16))]


def test_butlers_odds_per_roll():
    result = monopoly.odds()
    assert result.squares == pytest.approx(numbers(BUTLER_PER_ROLL_PAYING_AT_ONCE), abs=5e-9)
    assert result.rolls_per_turn == pytest.approx(1.1866239585, abs=5e-11)


def test_butlers_odds_per_turn():
    result = monopoly.odds(jail_turns=3, per="turn")
    assert result.squares == pytest.approx(numbers(BUTLER_PER_TURN_STAYING_IN_JAIL), abs=5e-10)
    assert result.rolls_per_turn == pytest.approx(1.165896364, abs=5e-10)


@pytest.mark.parametrize(
    ("options", "percent"),
    [({}, 3.9499), ({"jail_turns": 3, "jail_reroll": True}, 9.4569), ({"jail_turns": 3}, 9.3855)],
)
def test_share_of_rolls_in_jail_by_collinss_rule_and_the_official_one(options, percent):
    assert 100 * monopoly.odds(**options).in_jail == pytest.approx(percent, abs=1e-4)


def test_collinss_incomes():
    streets = monopoly.returns().streets
    for name, income in COLLINS_INCOME.items():
        assert streets[name].income == pytest.approx(income, abs=5e-5)

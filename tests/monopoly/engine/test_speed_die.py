"""The Speed Die, in the engine and in the exact odds."""

from fractions import Fraction

import numpy as np
import pytest
from monopoly.scenes import ACCEPT, PASS, Scene
from oracles.naive_token import every_turn, place_of

from dicewalk import monopoly
from dicewalk.core.errors import InputError
from dicewalk.monopoly.engine.codes import Action, Event, Matter, Refusal
from dicewalk.monopoly.match.decisions import Choice
from dicewalk.monopoly.match.events import Narrator
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.limits import BUS, MR_MONOPOLY

RULES = monopoly.RuleSet(speed_die=True, strategy="default")
DEEDS = monopoly.load_edition().deeds


def rolled(player, *rolls, rival=None, **changes):
    return Scene(player, rival or {}, speed_die=True, **changes).roll(*rolls)


def test_each_player_starts_with_a_thousand_more_unless_the_rules_name_the_sum():
    cash = [monopoly.RuleSet(speed_die=True, starting_cash=n) for n in (None, 1500)]
    assert [each.modify(monopoly.load_edition()).starting_cash for each in cash] == [2500, 1500]


def test_it_is_rolled_only_after_go_and_not_in_jail():
    assert rolled({}, (4, 5, 1)).players[0].square == 10
    scene = rolled({"square": 38, "passed_go": False}, (1, 1, 3), (3, 4, 3)).finish()
    assert (scene.players[0].square, scene.players[0].passed_go) == (10, True)
    assert not rolled({"passed_go": False}, (4, 6, 3)).finish().players[0].passed_go
    assert rolled({"in_jail": True}, (5, 5, 3)).finish().players[0].square == 20
    paid = rolled({"in_jail": True}, (3, 4, 3)).answer(Choice(Action.PAY_FINE))
    assert paid.players[0].square == 20


def test_the_bus_offers_either_die_or_both_and_a_utility_charges_for_both():
    scene = rolled({"square": 10}, (2, 5, BUS), rival={"owns": [12]})
    assert (scene.question.matter, scene.match.facts.moves()) == (Matter.MOVE, (2, 5, 7))
    assert scene.refusal(Action.MOVE, amount=3) == Refusal.NO_SUCH_MOVE
    assert scene.answer(Choice(Action.MOVE, amount=2)).cash == [1472, 1528]
    assert rolled({}, (4, 6, BUS)).answer(PASS).players[0].square == 10


def test_three_alike_go_anywhere_and_end_the_turn_even_as_a_third_double():
    scene = rolled({"square": 25}, (2, 2, BUS), (1, 1, BUS), (3, 3, 3), (1, 2, 1), auctions=False)
    scene.answer(PASS, PASS, PASS, PASS)
    assert scene.match.facts.moves() == tuple(range(1, 40))
    scene.answer(Choice(Action.MOVE, amount=29)).finish()
    assert (scene.players[0].square, scene.cash[0]) == (20, 1700)


def test_a_third_double_jails_whatever_else_the_die_shows():
    scene = rolled({}, (4, 4, 2), (4, 4, 2), (4, 4, MR_MONOPOLY)).finish()
    assert (scene.players[0].in_jail, scene.game.state.landings.sum()) == (True, 3)


def test_mr_monopoly_goes_on_to_the_next_unsold_deed_before_doubles_roll_again():
    scene = rolled({}, (3, 3, MR_MONOPOLY), (4, 5, 2), rival={"owns": [6, 8]})
    assert (scene.question.matter, scene.question.square, scene.cash[0]) == (Matter.BUY, 9, 1494)
    assert scene.answer(ACCEPT).finish().players[0].square == 20


@pytest.mark.parametrize(("mortgaged", "square", "cash"), [([], 3, 1696), ([3], 5, 1675)])
def test_once_all_is_sold_he_goes_to_the_next_rent(mortgaged, square, cash):
    own = {"owns": [deed for deed in DEEDS if deed not in (3, 5)]}
    scene = rolled(own, (4, 6, MR_MONOPOLY), rival={"owns": [3, 5], "mortgaged": mortgaged})
    assert (scene.players[0].square, scene.cash[0]) == (square, cash)


def test_he_leaves_alone_a_player_who_owes_nowhere_or_is_jailed_or_bankrupt():
    assert rolled({"owns": DEEDS}, (4, 6, MR_MONOPOLY)).players[0].square == 10
    assert rolled({"square": 20}, (4, 6, MR_MONOPOLY)).players[0].square == 10
    scene = Scene({"cash": 0}, {}, {}, speed_die=True).roll((1, 3, MR_MONOPOLY)).finish()
    assert scene.roll((4, 5, 1)).players[1].square == 10


@pytest.mark.parametrize(
    ("rival", "steps"), [({}, 6), ({"owns": [6]}, 1), ({"owns": [1, 6]}, 5)], ids=str
)
def test_a_rule_of_thumb_takes_the_best_deed_or_else_avoids_rent(rival, steps):
    scene = rolled({"owns": [3, 5, 8, 9]}, (1, 5, BUS), rival=rival)
    assert scene.match.suggest() == Choice(Action.MOVE, amount=steps)


def test_the_white_dice_are_those_of_a_game_without_it():
    def rolls(rules):
        match = Match(Setup.load(rules), tracing=True)
        match.reset(4, 9)
        match.play(20)
        return [e[4] for e in match.log if e[0] in (Event.ROLL, Event.DOUBLES) and e[1] == 2][:15]

    assert rolls(RULES) == rolls(RULES.replace(speed_die=False))


def test_a_python_player_chooses_its_moves():
    class Dawdler(monopoly.Player):
        def move(self, view, steps):
            chosen.append((view.me.square + steps[0]) % 40)
            return steps[0]

    chosen = []
    events = monopoly.trace(RULES, strategy=[Dawdler(), "default"], rounds=30, seed=1).events
    asked = [n for n, e in enumerate(events) if e.event in ("bus", "three_alike") and e.player == 1]
    assert [events[n + 1].square for n in asked] == chosen != []


@pytest.mark.parametrize("state", [4, 29, 30, 37])
@pytest.mark.parametrize(("stay", "stops"), [(1, [5, 12]), (3, [])])
def test_the_turn_table_is_that_of_a_naive_token(state, stay, stops):
    board = monopoly.load_edition().replace(dice="1,3")
    board = board.replace(chance=board.chance[:1], community_chest=board.community_chest[2:3])
    table = monopoly.table(board, rules=RULES, jail_turns=stay, stops=stops, exact=True)
    row = {place_of(table, to): p for to, p in enumerate(table.matrix_exact[state]) if p}
    assert row == every_turn(board, *place_of(table, state), jail_turns=stay, stops=stops)


def test_the_engine_lands_by_the_exact_odds_where_nobody_buys_or_chooses():
    rules = RULES.replace(cards="replaced", jail_card_price=50, auctions=False)
    rules = rules.replace(business_between_turns=False, starting_cash=10**6)
    match = Match(Setup.load(rules, players=2))
    match.reset(1, 0)
    while match.play(2_500, manual=(0, 1)):
        match.apply(Choice(Action.PASS, amount=10**9))
    landings = match.outcome()[4]
    landings[10] += landings[-1]
    odds = monopoly.odds(rules=rules, jail_turns=3)
    expected = odds.squares * landings[:-1].sum()
    assert (abs(landings[:-1] - expected) <= 4 * np.sqrt(expected)).all()
    assert landings[:-1].sum() / 5_000 == pytest.approx(odds.rolls_per_turn, abs=0.04)


def test_the_first_turns_of_a_game_are_without_it():
    first, plain = (monopoly.odds(rules=r, turns=1, exact=True) for r in (RULES, "official"))
    assert sum(first.squares_exact) == 1
    assert first.squares == pytest.approx(plain.squares, abs=1e-3)  # A card may lead past Go.
    assert abs(monopoly.table(rules=RULES).matrix[0] - plain.squares).max() > 0.03
    late, long_run = monopoly.odds(rules=RULES, turns=999), monopoly.odds(rules=RULES, per="turn")
    assert late.squares == pytest.approx(long_run.squares)


def test_routes_and_what_the_chain_leaves_out(cli):
    routes = monopoly.routes(0, 39, rules=RULES, stops=["Boardwalk"])
    told = {route.description: route.probability_exact for route in routes.routes}
    assert told["roll 3 and Mr. Monopoly to Baltic Avenue; on to Boardwalk"] == Fraction(1, 54)
    assert "depend on players' choices" in routes.notes[0]
    text = " ".join(cli("monopoly returns --set speed_die=true --stops 5,illinois").out.split())
    assert "stopping at Reading Railroad or Illinois Avenue" in text
    assert cli("monopoly odds --set speed_die=true --stops none --json").json["stops"] == []
    assert "Go is not a deed" in cli("monopoly odds --set speed_die=true --stops 0").error
    with pytest.raises(InputError, match="cannot go with speed_die = false"):
        monopoly.odds(stops=[5])


def test_a_trace_gives_the_dice_of_the_bus():
    match = rolled({}, (5, 2, BUS)).match
    events = Narrator(match.setup, match.setup.position).narrate(match.log)
    assert [each.text for each in events][-2:] == ["rolls 7", "takes the bus with dice of 2 and 5"]

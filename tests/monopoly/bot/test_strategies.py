"""What each setting of a strategy makes the built-in player do."""

import pytest
from monopoly.scenes import BROWN, DARK_BLUE, LIGHT_BLUE, ORANGE, PASS, Scene, built

from dicewalk import monopoly
from dicewalk.monopoly.engine.codes import Action
from dicewalk.monopoly.match.decisions import Choice


def scene(*players, base="default", **settings):
    return Scene(*players, strategy=monopoly.load_strategy(base).replace(**settings))


def played_out(game):
    while game.question:
        game.answer(game.match.suggest())
    return game


@pytest.mark.parametrize(
    ("players", "settings", "action"),
    [
        ([{"cash": 200}], {}, Action.ACCEPT),
        ([{}], {"preferences": {"Railroads": 0}}, Action.PASS),
        ([{"cash": 100, "owns": [15]}], {}, Action.PASS),
        ([{"cash": 100, "owns": [15]}], {"mortgage_to_buy": True}, Action.ACCEPT),
        ([{"cash": 400}], {"base": "friedman"}, Action.ACCEPT),
        ([{"cash": 399}], {"base": "friedman"}, Action.PASS),
        ([{"cash": 799}, built(DARK_BLUE, 2)], {"base": "friedman"}, Action.PASS),
    ],
)
def test_buying(players, settings, action):
    assert scene(*players, **settings).roll((2, 3)).match.suggest().action == action


def test_bids_rise_to_complete_or_block_a_set():
    def limit(*players, **settings):
        return scene(*players, **settings).roll((2, 4)).answer(PASS).match.suggest().amount

    assert 0 == limit({}, base="friedman") < limit({}) < limit({}, {"owns": [8, 9]})
    assert limit({}, {"owns": [8, 9]}) < limit({"owns": [8, 9]})


@pytest.mark.parametrize(
    ("cash", "settings", "houses"),
    [
        (9000, {}, {1: 5, 3: 5, 37: 5, 39: 5}),
        (9000, {"build_to": 4}, {1: 4, 3: 4, 37: 4, 39: 4}),
        (350, {"build_order": "dearest"}, {39: 1}),
        (350, {"build_order": "cheapest"}, {1: 2, 3: 2}),
        (599, {"base": "friedman"}, {1: 3, 3: 3}),
        (600, {"base": "friedman"}, {37: 1, 39: 1}),
        (150, {}, {}),
        (150, {"mortgage_to_build": True}, {1: 1, 3: 1}),
    ],
)
def test_building(cash, settings, houses):
    game = scene({"cash": cash, "owns": [*BROWN, *DARK_BLUE, 5]}, **settings).manage()
    assert played_out(game).players[0].houses == houses


@pytest.mark.parametrize(("lift_first", "action"), [(False, Action.BUILD), (True, Action.LIFT)])
def test_lifting_or_building_first(lift_first, action):
    game = scene({"owns": [*BROWN, 5], "mortgaged": [5]}, lift_first=lift_first).manage()
    assert game.match.suggest().action == action


@pytest.mark.parametrize(
    ("settings", "action", "square"),
    [
        ({"mortgage_order": "cheapest"}, Action.MORTGAGE, 12),
        ({"mortgage_order": "dearest"}, Action.MORTGAGE, 39),
        ({"mortgage_order": "lowest_yield"}, Action.MORTGAGE, 21),
        ({"sell_first": True}, Action.SELL, 3),
    ],
)
def test_raising_cash(settings, action, square):
    debtor = {"cash": 0, "owns": [*BROWN, 12, 21, 39], "houses": {3: 1}}
    assert scene(debtor, **settings).roll((1, 3)).match.suggest() == Choice(action, square)


@pytest.mark.parametrize(
    ("prisoner", "rival", "settings", "action"),
    [
        ({}, {}, {}, Action.PAY_FINE),
        ({"jail_cards": ["chance"]}, {}, {}, Action.USE_CARD),
        ({}, built(ORANGE, 3), {}, Action.PASS),
        ({}, {}, {"jail_turns_early": 2}, Action.PASS),
        ({"jail_tries": 1}, {}, {"jail_turns_early": 2}, Action.PAY_FINE),
        ({"jail_tries": 2}, {}, {"base": "friedman"}, Action.PASS),
    ],
)
def test_leaving_jail(prisoner, rival, settings, action):
    game = scene({"in_jail": True, **prisoner}, rival, **settings).roll((1, 2))
    assert game.match.suggest().action == action


def test_a_swap_completes_both_sets_and_the_better_set_pays_cash():
    game = scene({"owns": [16, 18, 9]}, {"owns": [19, 6, 8]}, build_to=0).manage()
    mine, theirs = played_out(game).players
    assert (list(mine.owns), list(theirs.owns)) == (ORANGE, LIGHT_BLUE)
    assert mine.cash < 1500 < theirs.cash


def test_friedmans_player_never_trades():
    game = scene({"owns": [16, 18, 9]}, {"owns": [19, 6, 8]}, base="friedman").manage()
    assert played_out(game).players[0].owns == (9, 16, 18)


@pytest.mark.parametrize("name", monopoly.strategies())
def test_no_built_in_player_gives_a_set_away_for_a_utility(name):
    game = scene({"owns": [16, 18, 12]}, {"owns": [19, 28]}, base=name).manage()
    game.answer(Choice(Action.OFFER, partner=1, gives=(12,), takes=(19,)))
    answer = game.match.suggest()
    assert answer == PASS or (name == "expert" and answer.amount < -200)

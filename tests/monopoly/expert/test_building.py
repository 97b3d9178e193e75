import pytest
from monopoly.scenes import (
    ACCEPT,
    DARK_BLUE,
    GREEN,
    LIGHT_BLUE,
    ORANGE,
    YELLOW,
    Scene,
    built,
    seated,
)

from dicewalk import monopoly
from dicewalk.monopoly.engine.codes import Action, Matter
from dicewalk.monopoly.match.decisions import Choice
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.match.staging import Stage


def after_its_business(mine, *others, **rules):
    game = Scene(mine, *others, strategy="expert", trading=False, **rules).manage()
    while game.question:
        game.answer(game.match.suggest())
    return game.players[0]


@pytest.mark.parametrize(("worth", "builds"), [("sale", False), ("printed", True)])
def test_even_far_ahead_it_builds_at_a_deadline_only_if_houses_keep_their_worth(worth, builds):
    mine, rival = {"cash": 3_000, "owns": ORANGE}, {"cash": 1_500, "square": 20}
    player = after_its_business(mine, rival, rival, round_limit=1, worth=worth)
    assert bool(player.houses) == builds


def test_it_mortgages_a_bare_set_to_build_on_a_better_one():
    """Played out, nine houses win 74% of games, and the six that its cash buys win 69%."""
    mine = {"cash": 300, "square": 10, "owns": [*LIGHT_BLUE, *GREEN]}
    rival = {"cash": 400, "square": 1}
    player = after_its_business(mine, built([21, 23, 24], 1) | rival, rival)
    assert set(player.mortgaged) & set(GREEN)
    assert sum(player.houses.values()) > 6


def test_a_cheap_set_does_not_take_the_money_that_a_better_one_is_waiting_for():
    mine = built(DARK_BLUE, 1, 2) | {"cash": 565, "square": 10}
    mine["owns"] = [*mine["owns"], 1, 3, 21, 23, 24]
    rivals = built([11, 13, 14], 5) | {"square": 9}, built(ORANGE, 1, 2, 2) | {"square": 25}
    player = after_its_business(mine, *(each | {"cash": 200} for each in rivals))
    assert not {1, 3} & player.houses.keys()


def test_a_cheap_set_waits_even_for_a_better_one_that_is_still_bare():
    mine = {"cash": 249, "owns": [1, 3, 21, 23, 24, 5, 15, 25, 35]}
    rivals = built(ORANGE, 2, 3, 3) | {"square": 35}, built(DARK_BLUE, 2), built(YELLOW, 1, 1, 2)
    player = after_its_business(mine, *(each | {"cash": 100} for each in rivals))
    assert not {1, 3} & player.houses.keys()


@pytest.mark.parametrize(("limit", "left"), [(0, {32}), (1, {5, 32})])
def test_it_lifts_a_mortgage_whose_rent_soon_covers_the_interest(limit, left):
    """Its set is short of houses, but it cannot afford one."""
    mine = {"cash": 190, "owns": [*DARK_BLUE, 5, 15, 32], "mortgaged": [*DARK_BLUE, 5, 32]}
    player = after_its_business(mine, {}, {}, {}, round_limit=limit)
    assert set(player.mortgaged) - set(DARK_BLUE) == left


@pytest.mark.parametrize(("cash", "limit", "kept"), [(300, 0, 1), (900, 0, 0), (900, 3, 1)])
def test_it_lifts_a_street_only_with_cash_and_time_to_spare(cash, limit, kept):
    mine = {"cash": cash, "owns": [32], "mortgaged": [32]}
    assert len(after_its_business(mine, {}, {}, {}, round_limit=limit).mortgaged) == kept


@pytest.mark.parametrize(
    ("mine", "lifts"),
    [({"cash": 110}, True), ({"cash": 109}, False), ({"cash": 900, "owns": ORANGE}, False)],
)
def test_it_lifts_a_deed_that_arrives_mortgaged_unless_it_has_a_set_to_build_on(mine, lifts):
    game = Scene({"owns": [5], "mortgaged": [5]}, mine, {}, strategy="expert").manage()
    game.answer(Choice(Action.OFFER, partner=1, gives=(5,)), ACCEPT)
    assert game.question.matter == Matter.MORTGAGED_DEED
    assert (game.match.suggest().action == Action.LIFT) == lifts


def test_with_ample_cash_it_builds_on_all_its_bare_sets_at_once():
    """No rival is near any of them."""
    bare = [*LIGHT_BLUE, 11, 13, 14, *ORANGE, 21, 23, 24, *YELLOW]
    mine = built(DARK_BLUE, 5) | {"cash": 20_000, "owns": [*DARK_BLUE, *bare]}
    position = seated(mine | {"square": 10}, {"square": 29}, {"square": 29})
    match = Match(Setup.load(monopoly.RuleSet(building_limit=False), position=position))
    match.reset(1, 0)
    match.play(turns=1)
    assert match.position().player[0].houses.keys() >= set(bare)


def test_a_set_that_the_bank_has_no_hotel_for_holds_up_no_other():
    mine = built(ORANGE, 4) | {"cash": 5_000, "owns": [*ORANGE, 1, 3]}
    rivals = (built([*LIGHT_BLUE, 11, 13, 14], 5), built([*YELLOW, *GREEN], 5))
    player = after_its_business(mine, *(each | {"square": 35} for each in rivals))
    assert player.houses.keys() >= {1, 3}


def test_it_first_builds_the_hotels_that_free_houses_for_another_set():
    """The bank has no house, and its plan has one on dark blue."""
    reds = [21, 23, 24]
    houses = dict.fromkeys(reds, 4) | dict.fromkeys(GREEN, 3)
    mine = {"cash": 9_000, "owns": [*houses, *DARK_BLUE], "houses": houses}
    player = after_its_business(mine, built([*ORANGE, 1, 3], 1, 1, 1, 4, 4), {"cash": 3_000})
    assert [player.houses[street] for street in reds] == [5, 5, 5]
    assert player.houses.keys() >= {*DARK_BLUE}


def test_it_keeps_the_last_houses_from_a_rival():
    mine = built([*LIGHT_BLUE, 11, 13, 14, 1, 3], 4) | {"cash": 600}
    player = after_its_business(mine, {"cash": 3_000, "owns": ORANGE})
    assert set(player.houses.values()) == {4}


def test_it_builds_on_a_bare_set_before_it_lifts_a_mortgage():
    mine = {"cash": 700, "owns": [*ORANGE, 5, 15, 25], "mortgaged": [5, 15, 25]}
    player = after_its_business(mine, {"cash": 900, "square": 11})
    assert len(player.mortgaged) == 3
    assert sum(player.houses.values()) >= 5


@pytest.mark.parametrize(
    ("square", "between_turns", "borrows"), [(10, True, True), (21, True, False), (21, False, True)]
)
def test_it_borrows_to_build_only_at_the_last_moment(square, between_turns, borrows):
    """Its cash goes into houses at once, wherever the next to roll may be."""
    mine = {"cash": 300, "square": 20, "owns": [*ORANGE, 5, 15, 31, 37]}
    position = seated(mine, {"cash": 500, "square": square}).replace(turn=2)
    rules = monopoly.RuleSet(trading=False, business_between_turns=between_turns)
    stage = Stage(Setup.load(rules, position=position))
    steps = {step.action for step in stage.own_business(0)}
    assert (Action.BUILD in steps, Action.MORTGAGE in steps) == (True, borrows)


def sold_out(mine, *others):
    """The first of the others has every deed that is not named."""
    named = {deed for player in (mine, *others) for deed in player.get("owns", [])}
    rest = [deed for deed in monopoly.load_edition().deeds if deed not in named]
    return mine, others[0] | {"owns": rest}, *others[1:]


@pytest.mark.parametrize(
    ("speed_die", "third", "mortgaged"),
    [(False, [], set()), (True, [], {11, 12}), (True, [15], set())],
)
def test_it_mortgages_deeds_that_keep_rivals_from_its_hotels(speed_die, third, mortgaged):
    """With a third player on the way, each rival would stop at a deed of the other."""
    mine = built(ORANGE, 5) | {"cash": 2_000, "owns": [*ORANGE, 11, 12]}
    players = sold_out(mine, {}, {"owns": third, "bankrupt": not third, "cash": 100 * len(third)})
    player = after_its_business(*players, speed_die=speed_die)
    assert set(player.mortgaged) == mortgaged


@pytest.mark.parametrize("speed_die", [False, True])
def test_it_builds_nothing_that_would_stop_mr_monopoly_short_of_a_higher_rent(speed_die):
    mine = built(ORANGE, 5) | {"cash": 5_000, "owns": [*ORANGE, 1, 3]}
    player = after_its_business(*sold_out(mine, {}), speed_die=speed_die)
    assert (1 in player.houses) == (not speed_die)

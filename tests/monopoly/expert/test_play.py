import random
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from monopoly.scenes import (
    ACCEPT,
    DARK_BLUE,
    GREEN,
    LIGHT_BLUE,
    ORANGE,
    PASS,
    YELLOW,
    Scene,
    built,
    seated,
)
from oracles import audit

from dicewalk import monopoly
from dicewalk.core.records import layout
from dicewalk.monopoly.engine import rng
from dicewalk.monopoly.engine.codes import Action, Event, Matter
from dicewalk.monopoly.engine.matters import put_on_agenda
from dicewalk.monopoly.expert.records import Workspace
from dicewalk.monopoly.match.decisions import Choice
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.match.staging import Stage
from dicewalk.monopoly.model.limits import BUS
from dicewalk.monopoly.model.network import Network

EXPERT = monopoly.load_strategy("expert")
STORED = Path(__file__).with_name("network-v1.toml")
RUN = {"games": 400, "seed": 2026}


def wins(player, field, **more):
    return monopoly.tournament(player, against=field, **RUN | more).entrants[0].wins


def workspace(match):
    return match.experts.workspace[0].view(layout(Workspace))[0]


def test_it_wins_most_games_against_three_default_players():
    assert wins("expert", "default").ci95[0] > 0.5


@pytest.mark.parametrize("rival", sorted(monopoly.strategies().keys() - {"expert"}))
def test_no_other_built_in_does_well_against_three_experts(rival):
    assert wins(rival, "expert").ci95[1] < 0.16


def test_its_own_games_end():
    assert monopoly.simulate(strategy="expert", games=800, seed=2026).unfinished_ci95[1] < 0.01


def test_they_trade_their_way_out_once_every_deed_is_sold():
    """The Speed Die sells the board within a few rounds, and often leaves nobody a set."""
    match = Match(Setup.load(monopoly.RuleSet(speed_die=True)))
    assert (match.play_games(2026, 0, 2_000, 80).winner < 0).mean() < 0.03


def test_it_keeps_a_lead_at_a_deadline_where_deeds_and_houses_count_for_half():
    rules = monopoly.RuleSet(round_limit=1, worth="sale")
    leader = {"cash": 1_000, "square": 10, "owns": [*ORANGE, 5, 15, 25, 35, 31, 39]}
    position = seated(leader, {"cash": 1_600, "square": 20}, {"cash": 300, "square": 20})
    assert monopoly.simulate(rules, position=position, **RUN).seat_wins[0] > 0.85
    assert wins("expert", "cautious", rules=rules.replace(round_limit=3)).ci95[0] > 0.6


def test_each_seat_does_better_than_the_next():
    """Bargaining that charged whoever opened it would cost the first seat its lead."""
    shares = monopoly.simulate(games=16_000, seed=2026).seat_wins
    assert min(-np.diff(shares)) > 0.005


def test_it_needs_no_familiar_board():
    """The sides are dealt in another order, and all the money is ten times as large."""
    data = monopoly.load_edition().to_data()
    for square in data["squares"]:
        for key in square.keys() & {"price", "house_cost", "mortgage", "amount"}:
            square[key] = square[key] and 10 * square[key]
        if "rents" in square:
            square["rents"] = [10 * rent for rent in square["rents"]]
    squares = data["squares"]
    squares[1:10], squares[21:30] = squares[21:30], squares[1:10]
    edition = monopoly.Edition.parse(data | {"starting_cash": 15_000, "salary": 2_000})
    assert wins("expert", "default", edition=edition, games=200).ci95[0] > 0.4


def test_it_keeps_the_rules_and_the_books_balance_on_any_table():
    few_houses, seen = monopoly.load_edition().replace(houses=12), set()
    setups = [audit.random_setup(random.Random(number)) for number in range(20)]
    for number, setup in enumerate(setups + [Setup.load(edition=few_houses, players=6)] * 3):
        seats = [each if n % 3 == 2 else EXPERT for n, each in enumerate(setup.strategies)]
        match = Match(replace(setup, strategies=tuple(seats)), tracing=True)
        match.reset(7, number)
        auditor = audit.Auditor(match)
        while not match.over and match.facts.turns < 100:
            match.play(turns=match.facts.turns + 1)
            auditor.check()
        match.play(rounds=300)
        seen |= {Event(entry[0]).name for entry in match.log} | auditor.seen.keys()
    assert seen >= {"TRADE", "SHORTAGE", "SELL", "LIFT", "MORTGAGE", "BANKRUPT"}


def test_it_sees_no_dice_cards_or_settings():
    """At each question, a copy with other luck to come and other opponents must agree."""
    match, asked = Match(Setup.load(strategy=["expert", "default", "champion"])), set()
    others = [match.prepare(monopoly.load_strategy(n)) for n in ("expert", "cautious", "hoarder")]
    for game in range(6):
        match.reset(1, game)
        while question := match.play(rounds=50, manual=[0]):
            twin = match.copy()
            twin.seat(others)
            twin.experts.workspace[:] = match.experts.workspace
            state = twin.game.state
            for stream in (state.luck, *(p.dice for p in state.players)):
                stream.counter ^= 12345
            for player in state.players[:3]:
                rng.throw_ahead(twin.game, player)
            for deck in state.decks:
                deck.order[:16] = deck.order[:16][::-1].copy()
            choice = match.suggest()
            assert twin.suggest() == choice
            assert not match.apply(choice)
            asked.add(question.matter)
    assert len(asked) >= 6


def test_threads_and_a_checkpoint_change_no_game(tmp_path):
    def played(games, **more):
        result = monopoly.simulate(strategy=["expert", "default"] * 2, games=games, seed=1, **more)
        return result.to_data() | {"elapsed": 0}

    played(70, checkpoint=tmp_path / "run")
    assert played(200, checkpoint=tmp_path / "run", jobs=3) == played(200, jobs=1)


def answer_to(offer, *players):
    game = Scene(*players, {}, {}, strategy="expert").manage()
    return game.answer(Choice(Action.OFFER, partner=1, **offer)).match.suggest()


def test_it_takes_a_gift_and_a_fine_price_but_not_a_poor_one():
    players = {"owns": [16, 18, 12]}, {"owns": [19, 28]}
    assert answer_to({"gives": (12,)}, *players) == ACCEPT
    assert answer_to({"takes": (19,), "amount": 1_450}, *players) == ACCEPT
    assert answer_to({"takes": (19,), "amount": 250}, *players) != ACCEPT


def test_its_counter_offer_asks_for_more():
    players = {"owns": [16, 18, 24]}, {"owns": [19, 21, 23]}
    answer = answer_to({"gives": (24,), "takes": (19,), "amount": -900}, *players)
    assert (answer.action, answer.gives, answer.takes) == (Action.OFFER, (19,), (24,))
    assert answer.amount < 300


@pytest.mark.parametrize(("rival", "stays"), [({}, False), (built(ORANGE, 5), True)])
def test_it_leaves_jail_for_an_empty_board_and_stays_for_a_built_one(rival, stays):
    mine = {"in_jail": True, "cash": 500} | (built(YELLOW, 4) if stays else {})
    game = Scene(mine, rival, {}, {}, strategy="expert").roll((1, 2))
    assert (game.match.suggest() == PASS) == stays


def test_it_learns_who_refuses_and_offers_them_more():
    hermit = monopoly.load_strategy("cautious").replace(trades=False)
    players = [{"cash": 3_000, "owns": [16, 18]}, {"owns": [19]}, {}, {}]
    position = seated(*players)
    match, prices = Match(Setup.load(strategy=[EXPERT, *[hermit] * 3], position=position)), []
    match.request.stagger = 0
    match.reset(1, 0)
    while question := match.play(rounds=16, manual=[1]):
        if question.offer and question.offer.takes == (19,) and not question.offer.gives:
            prices.append(question.offer.amount)
        match.apply(match.suggest())
    reputations = workspace(match).reputations
    assert reputations[1].refusals > reputations[0].refusals == 0
    assert max(prices) > 1.25 * prices[0]


def test_it_answers_a_poor_offer_with_its_price_even_when_no_price_would_suit_both():
    answer = answer_to({"takes": (15,), "amount": 20}, {"owns": [1]}, {"owns": [5, 15, 25, 35]})
    assert (answer.action, answer.gives) == (Action.OFFER, (15,))
    assert answer.amount < -200


def offers_by_the_first_seat(*seats):
    match, offers = Match(Setup.load(strategy=seats), tracing=True), 0
    for game in range(20):
        match.reset(1, game)
        match.play(rounds=12)
        offers += sum(entry[:2] == (Event.OFFER, 0) for entry in match.log)
    return offers


def test_it_buys_a_street_of_a_set_that_it_has_none_of_from_one_who_prices_it_low():
    position = seated({}, {"owns": ORANGE[:1]}, {}, {})
    match = Match(Setup.load(strategy=[EXPERT, *["default"] * 3], position=position))
    bought = 0
    for game in range(20):
        match.reset(1, game)
        match.play(rounds=3)
        bought += ORANGE[0] in match.position().player[0].owns
    assert bought > 10


def test_it_buys_a_whole_set_from_one_who_cannot_afford_to_build_on_it():
    poor = {"cash": 20, "owns": [*ORANGE, *LIGHT_BLUE], "mortgaged": [*ORANGE, *LIGHT_BLUE]}
    position = seated({"cash": 2_500}, poor, built([21, 23, 24], 1) | {"cash": 300})
    match, bought = Match(Setup.load(position=position)), 0
    for game in range(40):
        match.reset(1, game)
        match.play(rounds=5)
        owned = set(match.position().player[0].owns)
        bought += owned >= set(ORANGE) or owned >= set(LIGHT_BLUE)
    assert bought > 20


def test_it_sells_a_bare_set_to_build_on_another():
    mine = built(DARK_BLUE, 1, 2) | {"cash": 161, "square": 14, "mortgaged": YELLOW}
    mine["owns"] = [*DARK_BLUE, *YELLOW]
    rivals = built([1, 3], 5) | {"cash": 448}, built([11, 13, 14], 0, 0, 1) | {"cash": 106}
    match, sold = Match(Setup.load(position=seated(mine, *rivals))), 0
    for game in range(40):
        match.reset(1, game)
        match.play(rounds=3)
        seller, buyer, _ = match.position().player
        sold += set(buyer.owns) >= set(YELLOW) and not seller.bankrupt
    assert sold > 4


def all_sets_split(cash=1_316):
    return seated(
        {"cash": 822, "square": 3, "owns": [1, 5, 11, 16, 27, 35]},
        {"cash": cash, "square": 18, "owns": [8, 13, 18, 19, 25, 26]},
        {"cash": 642, "square": 22, "owns": [3, 6, 14, 24, 39]},
        {"cash": 1_050, "square": 10, "in_jail": True, "owns": [12, 23, 29, 31, 32]},
    )


def share_of_the_usual_opening(at_once=False, **rules):
    """Of 60 seeds, those whose first trade begins with the commonest deed to do so."""
    match = Match(Setup.load(monopoly.RuleSet(**rules), position=all_sets_split()), tracing=True)
    match.request.stagger *= not at_once
    openings = Counter()
    for seed in range(60):
        match.reset(seed, 0)
        match.play(rounds=3)
        openings[next((entry[1:4] for entry in match.log if entry[0] == Event.DEED), None)] += 1
    return max(openings.values()) / 60


def test_games_from_a_position_open_with_different_trades_unless_time_is_short():
    share = share_of_the_usual_opening
    assert share() < 0.4 < share(at_once=True)
    assert share(round_limit=3) == share(round_limit=3, at_once=True)


def test_a_gift_of_cash_does_not_set_off_a_worse_run_of_trades():
    """With all deals due at once, these $300 cost their receiver 19 points."""
    before, after = (
        monopoly.simulate(position=all_sets_split(cash), games=3_000, seed=2026).seat_wins[1]
        for cash in (1_316, 1_616)
    )
    assert after > before - 0.02


def test_it_keeps_asking_only_those_who_judge_otherwise():
    alike = offers_by_the_first_seat(*[EXPERT] * 4)
    assert offers_by_the_first_seat(EXPERT, *[STORED] * 3) > 3 * alike


def test_it_gives_up_on_one_who_never_takes_an_offer():
    hermit = monopoly.load_strategy("cautious").replace(trades=False)
    position = seated({"owns": [1, 6, 11, 5]}, {"owns": [16, 21, 26, 31]})
    match, probes = Match(Setup.load(strategy=[EXPERT, hermit], position=position)), 0
    match.reset(1, 0)
    notes = workspace(match).notes[0]
    while question := match.play(rounds=200, manual=[1]):
        probes += bool(question.offer and notes.probing)
        match.apply(match.suggest())
    assert 0 < probes <= 24


@pytest.mark.parametrize("limit", [0, 200])
def test_it_wins_more_than_its_share_against_three_of_a_stored_network(limit):
    rules = monopoly.RuleSet(round_limit=limit)
    assert wins("expert", STORED, rules=rules, games=1_000).ci95[0] > 0.25


def test_a_network_that_is_barely_different_gains_little_by_it():
    values = EXPERT.network.values
    values *= np.random.default_rng(1).normal(1, 0.02, values.shape)
    twin = EXPERT.replace(name="twin", network=Network.of(values))
    assert wins(twin, "expert", games=3_000).value < 0.27


@pytest.mark.parametrize(("answer", "deals"), [(ACCEPT, 2), (PASS, 0)])
def test_a_counter_offer_that_is_taken_counts_against_the_one_who_drew_it(answer, deals):
    game = Scene({}, {"owns": [19]}, {"owns": [12]}, {}, strategy="expert").manage()
    game.answer(Choice(Action.OFFER, partner=2, takes=(12,)))
    game.answer(game.match.suggest()).answer(answer)
    game.answer(Choice(Action.OFFER, partner=1, takes=(19,))).match.suggest()
    assert workspace(game.match).reputations[0].deals == deals


def test_it_asks_more_in_a_counter_offer_to_one_who_has_had_many_deals():
    players = {"owns": [16, 18, 24]}, {"owns": [19, 21, 23]}, {}, {}
    game = Scene(*players, strategy="expert").manage()
    game.answer(Choice(Action.OFFER, partner=1, gives=(24,), takes=(19,), amount=-900))
    game.match.suggest()  # The first answer may be the price that it names to anyone.
    usual = -game.match.suggest().amount
    workspace(game.match).reputations[0].deals = 6
    assert -game.match.suggest().amount >= usual + 50


def test_it_pays_more_for_its_own_past_deals_only_to_one_who_keeps_count():
    def offer(deals, keeps_count):
        players = {"owns": [16, 18, 24]}, {"owns": [19, 21, 23]}, {}, {}
        game = Scene(*players, strategy="expert").manage()
        game.match.suggest(trades=False)
        work = workspace(game.match)
        work.notes[0].in_sets = work.planned_turn = -1  # So that it thinks afresh.
        work.reputations[0].deals = deals
        work.reputations[1].pliancy, work.reputations[1].keeps_count = 0, keeps_count
        return game.match.suggest()

    usual, later = offer(0, True), [offer(deals, True) for deals in (1, 2, 3)]
    assert offer(3, False) == usual
    # It may turn to another bundle, whose price says nothing.
    assert min(each.amount for each in later if each.takes == usual.takes) > usual.amount


def test_it_asks_for_a_little_more_when_an_offer_is_a_near_miss():
    def asked(amount):
        game = Scene({}, {"owns": [5, 15]}, {}, {}, strategy="expert").manage()
        game.answer(Choice(Action.OFFER, partner=1, takes=(15,), amount=amount)).match.suggest()
        return -game.match.suggest().amount  # The first answer is the price named to anyone.

    assert 380 < asked(380) < 470
    assert asked(100) == 0


def test_the_last_deed_of_a_set_hardly_ever_lowers_the_chance_that_it_states():
    def stated(position):
        match = Match(Setup.load(position=position))
        match.reset(1, 0)
        return np.array(match.chances())

    match, edition, gains = Match(Setup.load()), monopoly.load_edition(), []
    for game in range(100):
        match.reset(1, game)
        match.play(turns=30 + game % 40)
        if match.over:
            continue
        position = match.position()
        before = stated(position)
        for (seat, player), name in product(enumerate(position.player), edition.colour_sets):
            if len(last := set(edition.sets[name]) - set(player.owns)) == 1:
                data = position.to_data()
                for each, held in zip(data["player"], position.player, strict=True):
                    each["owns"] = [*set(held.owns) - last]
                    each["mortgaged"] = [*set(held.mortgaged) - last]
                data["player"][seat]["owns"] += last
                gains.append((stated(monopoly.Position.parse(data)) - before)[seat])
    assert len(gains) > 200
    assert min(gains) > -0.02


def buys(square, players=2, last_price=0, **reputation):
    stage = Stage(Setup.load(position=seated({"square": square - 5}, *[{}] * (players - 1))))
    stage.roll(2, 3, 0)
    stage.suggest()
    stage.game.state.auction.leader, stage.game.state.auction.price = 0, last_price
    for name, value in reputation.items():
        workspace(stage).reputations[1][name] = value
    return stage.suggest() == ACCEPT


def test_in_a_duel_it_makes_one_who_refuses_offers_bid_for_all_but_bargains():
    assert not buys(GREEN[0], refusals=0.2)
    assert buys(ORANGE[2], refusals=0.2)
    assert not buys(ORANGE[2], refusals=0.2, last_price=1)
    assert buys(GREEN[0])
    assert buys(GREEN[0], refusals=0.2, haggles=True)
    assert buys(GREEN[0], refusals=0.2, players=4)


def test_it_wins_most_duels_with_one_who_buys_and_overbids_by_rote():
    rival = monopoly.load_strategy("default").replace(trades=False, bid=1.3)
    assert wins("expert", rival, players=2, rules=monopoly.RuleSet(round_limit=200)).ci95[0] > 0.83


def test_in_a_duel_a_copy_that_refuses_to_trade_is_no_better():
    """It bids as well as the expert does, so nothing is to be won by sending deeds to auction."""
    result = monopoly.tournament(
        EXPERT, EXPERT.replace(name="hermit", trades=False), games=2_000, seed=2026
    )
    usual, hermit = (each.wins.value for each in result.entrants)
    assert usual > hermit - 0.07


def test_it_bids_for_a_deed_that_has_no_printed_price():
    data = monopoly.load_edition().to_data()
    data["squares"][19] |= {"price": 0, "mortgage": 0}
    position = seated({"square": 14}, {"owns": [16, 18]}, {})
    stage = Stage(Setup.load(edition=monopoly.Edition.parse(data), position=position))
    stage.roll(2, 3, 0)
    stage.apply(PASS)
    while stage.play(manual=range(3)).seat != 1:
        stage.apply(PASS)
    assert stage.suggest().amount > 200


def test_it_counts_the_houses_that_it_would_sell_to_pay_for_a_deed():
    """Boardwalk cannot be mortgaged before it is paid for. Played out, buying costs ten points."""
    mine = built(YELLOW, 1) | {"cash": 66, "square": 35, "mortgaged": [9, 16, 21, 25]}
    mine["owns"] = [*YELLOW, 28, *mine["mortgaged"]]
    third = built([1, 3], 5) | {"cash": 416, "square": 9, "owns": [1, 3, 12, *GREEN]}
    second = {"cash": 748, "square": 7, "owns": [6, 11, 13, 19, 23, 35, 37]}
    others = second, third | {"mortgaged": [31, 32]}, {"cash": 1_301, "square": 9, "owns": [5, 18]}
    assert Scene(mine, *others, strategy="expert").roll((1, 3)).match.suggest() == PASS


@pytest.mark.parametrize(("cash", "bids"), [(10, False), (400, True)])
def test_it_bids_the_mortgage_value_unless_houses_must_be_sold_for_it(cash, bids):
    mine, rivals = built(ORANGE, 3) | {"cash": cash, "square": 26}, [{"cash": 1_000}] * 3
    game = Scene(mine, *rivals, strategy="expert").roll((1, 4)).answer(PASS)
    assert (game.question.matter, game.question.seat) == (Matter.BID, 0)
    assert (game.match.suggest().amount >= 150) == bids


@pytest.mark.parametrize(("owns", "answer"), [([], PASS), (GREEN, ACCEPT)])
def test_it_expects_a_cheap_auction_only_if_the_rival_cannot_raise_the_price(owns, answer):
    game = Scene({"square": 14, "owns": [16, 18]}, {"cash": 20, "owns": owns}, strategy="expert")
    assert game.roll((2, 3)).match.suggest() == answer


def test_a_searcher_wins_an_auction_at_the_experts_limit_or_runs_them_up_to_it():
    def bids(searchers):
        stage = Stage(
            Setup.load(position=seated({"square": 14}, {"owns": [16, 18]}, {"owns": GREEN}))
        )
        stage.request.searchers, found = searchers, []
        stage.roll(2, 3, 0)
        stage.apply(PASS)
        for _ in range(3):
            stage.play(manual=range(3))
            found.append((choice := stage.suggest()).amount)
            stage.apply(choice)
        return found

    limits = bids(0)
    for seat in range(3):
        top = max(limits[:seat] + limits[seat + 1 :])
        assert bids(1 << seat)[seat] == (top + 1 if top < 1.15 * limits[seat] else top - 1)
    assert 1.15 * min(limits) < max(limits)


def test_a_seller_sees_the_second_trade_for_a_set_that_is_split_three_ways():
    game = Scene(*({"owns": [street]} for street in ORANGE), {}, strategy="expert").manage()
    game.answer(Choice(Action.OFFER, partner=1, takes=(ORANGE[1],), amount=300))
    assert game.match.suggest() != ACCEPT
    buyer, seller, *_ = workspace(game.match).sequel
    assert seller < -0.02 < 0.02 < buyer


def test_one_who_searches_its_model_for_bargains_gains_little():
    match, wins = Match(Setup.load()), 0
    usual = match.play_games(2026, 0, 100, 1_000).winner
    for seat in range(4):
        match.request.searchers = 1 << seat
        winners = match.play_games(2026, 0, 100, 1_000).winner
        assert (winners != usual).any()
        wins += (winners == seat).sum()
    assert wins < 0.32 * 400


@pytest.mark.parametrize(
    ("rival", "takes"), [({}, True), (built([*DARK_BLUE, 21, 23, 24], 5), False)]
)
def test_it_takes_a_chance_on_an_empty_board_and_pays_the_fine_on_a_built_one(rival, takes):
    match = Stage(
        Setup.load(
            edition="uk-classic",
            position=seated({"square": 2, "cash": 900}, rival),
        )
    )
    put_on_agenda(match.game, Matter.FINE_OR_CHANCE, 0, -1).amount = 10
    match.play(turns=0, manual=[0])
    assert (match.suggest() == ACCEPT) == takes


def test_it_takes_the_bus_to_the_last_street_of_its_set():
    players = [{"square": 14, "owns": [16, 18]}, built([21, 23, 24], 3)]
    rules, position = monopoly.RuleSet(speed_die=True), seated(*players)
    stage = Stage(Setup.load(rules, position=position))
    stage.roll(2, 5, BUS)
    assert stage.suggest().amount == 5

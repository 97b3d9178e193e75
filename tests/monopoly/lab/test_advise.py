import csv
import json
import math
import re
from collections import Counter

import numpy as np
import pytest

import dicewalk
from dicewalk import monopoly
from dicewalk.core.results import Estimate
from dicewalk.monopoly import Offer, Plan
from dicewalk.monopoly.lab.advise.afterstate import Afterstate
from dicewalk.monopoly.lab.advise.bidding import break_even
from dicewalk.monopoly.lab.advise.trades import three_way_deal
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.match.staging import Stage

ORANGE = ["St. James", "Tennessee", "New York"]
PINK = ["St. Charles", "States", "Virginia"]
SEATS = (
    {"cash": 900, "square": 20, "owns": [*ORANGE, "Reading", "Water", "Illinois"]},
    {"cash": 600, "square": 10, "owns": ["Kentucky", "Indiana", "B&O", "Park Place"]},
    {"cash": 500, "square": 11, "owns": [*PINK, "Atlantic"], "houses": dict.fromkeys(PINK, 2)},
)
SHORT = monopoly.load_rules().replace(round_limit=3)


def table(*changes, turn=2):
    """Player 1 has the oranges, and both rivals are about to pass them."""
    changes = (*changes, {}, {}, {})
    seats = [seat | change for seat, change in zip(SEATS, changes, strict=False)]
    return monopoly.Position.parse({"turn": turn, "player": seats})


def named(advice):
    return next(each for each in advice.options if each.named)


def said(result):
    return " ".join(str(result).split())


def figures(advice):
    return advice.seat_wins, advice.options, advice.num_games


def expert_wins(position, **run):
    return monopoly.simulate(position=position, strategy="expert", **run).seat_wins


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "table.json"
    path.write_text(json.dumps(table().to_data()))
    return path


def test_it_finds_a_build_that_cannot_wait():
    advice = monopoly.advise(table({}, {"square": 11}), player=1, games=400, seed=1)
    best, nothing = advice.options[0], next(each for each in advice.options if each.baseline)
    assert "on orange" in best.label
    assert best.gain.ci95[0] > 0
    assert (nothing.label, nothing.wins, nothing.gain.value) == (
        "Do nothing",
        advice.seat_wins[0],
        0,
    )
    for each in advice.options:
        assert each.gain.value == pytest.approx(each.wins.value - advice.seat_wins[0].value)
        assert 0 <= each.behind.value == pytest.approx(best.wins.value - each.wins.value)


def test_it_says_when_to_build_while_the_rivals_are_far_away():
    position = table({"cash": 1100}, {"square": 24}, {"square": 26}, turn=1)
    advice = monopoly.advise(position, games=60, seed=1)
    when = " on orange once a rival is anywhere from Income Tax to Community Chest (square 17)."
    assert advice.when_to_build.endswith(when)
    close = monopoly.advise(table({"cash": 1100}, turn=1), games=1, rounds=1)
    assert close.when_to_build.endswith(" on orange just before Player 2 rolls.")
    assert advice.when_to_build in said(advice)
    assert "Do nothing before this roll" in said(advice)


def split_three_ways(*more):
    seats = zip(("Ann", "Bo", "Cy"), ([16, 21, 26], [18, 23, 27], [19, 24, 29]), strict=True)
    return monopoly.Position(
        player=[*({"name": n, "cash": 900, "owns": d} for n, d in seats), *more]
    )


@pytest.mark.parametrize("more", [[], [{"cash": 900, "owns": [37, 39]}]], ids=["3", "4"])
def test_it_finds_a_deal_among_three(more):
    advice = monopoly.advise(split_three_ways(*more), games=30, seed=1)
    found = (*advice.options, *advice.rejected)
    assert any(each.label.startswith("Deal with Bo and Cy: you get") for each in found)
    start = Afterstate(Stage(Setup.load(position=split_three_ways(*more))))
    [after] = three_way_deal(start, 0)
    assert sum(len(after.sets(seat)) for seat in range(3)) >= 2
    assert np.subtract(after.chances, start.chances)[:3].min() > -0.01


def test_a_named_deal_among_three_plays_the_games_of_the_position_after_it(cli, tmp_path):
    before = split_three_ways()
    (tmp_path / "table.json").write_text(json.dumps(before.to_data()))
    words = "--give Indiana=Cy --take Marvin --cash Bo=300 --cash cy=-20 -n 40 --seed 3 --json"
    options = cli(f"monopoly advise {tmp_path}/table.json {words}").json["options"]
    [deal] = [each for each in options if each["named"]]
    assert deal["label"] == (
        "Deal with Bo and Cy: you get Marvin Gardens, and pay $280; Bo gets $300; "
        "Cy gets Indiana Avenue, and pays $20"
    )
    seats = (620, [16, 21, 26, 29]), (1200, [18, 27]), (880, [19, 23, 24])
    after = before.replace(player=[{"cash": cash, "owns": owns} for cash, owns in seats])
    wins = [expert_wins(each, games=40, seed=3) for each in (after, before)]
    assert [each["value"] for each in deal["seat_gains"]] == pytest.approx(np.subtract(*wins))


@pytest.mark.parametrize(
    "words",
    [
        ["--take=Marvin", "--give=Indiana=3,jail card=Smith, Bo", "--cash=smith, bo=1,000,3=-20"],
        ["--give=jail card=Smith, Bo,Marvin=Ann,Indiana=Cy", "--cash=2=1000", "--receive=20"],
        ["--take=Marvin", "--give=Indiana=Cy,jail card", "--cash=3=-20", "--pay=1000", "--with=2"],
    ],
)
def test_a_deal_among_three_may_be_written_in_several_ways(cli, tmp_path, words):
    data = split_three_ways().to_data()
    data["player"][0] |= {"cash": 1500, "jail_cards": ["chance"]}
    data["player"][1]["name"] = "Smith, Bo"
    (file := tmp_path / "table.json").write_text(json.dumps(data))
    options = cli("monopoly advise -n 1 --rounds 1 --json", file, *words).json["options"]
    assert next(each["label"] for each in options if each["named"]) == (
        "Deal with Smith, Bo and Cy: you get Marvin Gardens, and pay $980; "
        "Smith, Bo gets a jail card and $1,000; Cy gets Indiana Avenue, and pays $20"
    )


def test_a_jail_card_is_taken_from_whoever_has_one():
    position, offer = table({}, {}, {"jail_cards": ["chance"]}), Offer(None, cash=5, jail_cards=-1)
    advice = monopoly.advise(position, offer, games=1, rounds=1)
    assert named(advice).label == "Give Player 3 $5 for a jail card"


def test_houses_are_sold_on_either_side_to_trade_a_street():
    position = table({"houses": dict.fromkeys(ORANGE, 1)})
    swap = Offer(2, give=["New York"], take=["Virginia"])
    for plan in (swap, Plan(sell="orange", trade=swap)):
        move = named(monopoly.advise(position, plan, player=1, games=1))
        assert move.label.endswith("for Virginia Avenue, selling 3 houses on orange")
        assert move.detail == "That leaves $1,050. Player 3 sells 6 houses on pink."


def test_a_partner_builds_at_once_on_the_set_that_it_gains_and_on_no_other():
    position = table({"owns": [], "square": 5}, {"owns": [27, 29], "square": 20}, {"cash": 5000})
    move = named(monopoly.advise(position, Offer(2, give=[27, 29], cash=-10), games=1))
    assert re.search(r"Player 3 completes yellow, and builds [\w ]+ on yellow\.", move.detail)
    assert "pink" not in move.detail


def test_no_deal_is_found_or_judged_with_one_who_will_not_trade():
    players = [each.to_data() for each in split_three_ways({"cash": 900}).player]
    players[1]["refuses"] = "Ann"
    position = monopoly.Position(player=players)
    advice = monopoly.advise(position, games=4, seed=1)
    assert all(act.partner != 1 for each in advice.options + advice.rejected for act in each.acts)
    assert "where Bo will not trade with Ann" in said(advice)
    with pytest.raises(dicewalk.InputError, match="Bo will not trade with Ann"):
        monopoly.advise(position, Offer(1, take=[18], cash=500))


def test_the_speed_die_leads_away_from_hotels_and_to_the_street_that_makes_a_set():
    hotels = {"owns": [*PINK], "houses": dict.fromkeys(PINK, 5)}
    position = table({"square": 9, "owns": [16, 18]}, {}, hotels).replace(rules={"speed_die": True})
    bus = monopoly.advise(position, player=1, rolled="4,6,bus", games=100, seed=1)
    assert [each.label for each in bus.options if each.baseline] == ["Move 10 to New York Avenue"]
    assert [each.acts[0].steps for each in bus.options] == [10, 6, 4]
    position = table({"square": 25, "owns": [16, 18]}).replace(rules={"speed_die": True})
    anywhere = monopoly.advise(position, player=1, rolled=(2, 2, 2), games=100, seed=1)
    assert anywhere.options[0].label == "Move 34 to New York Avenue"


def test_it_finds_a_trade_that_serves_both_sides():
    split = table(
        {"owns": ["St. James", "Tennessee", "Illinois"]},
        {"owns": ["New York", "Kentucky", "Indiana"], "cash": 900},
    )
    best = monopoly.advise(split, wait=20, games=150, seed=1).options[0]
    assert best.partner == 0
    assert min(best.seat_gains[0].value, best.gain.ci95[0]) > 0 > best.seat_gains[2].value


@pytest.mark.parametrize(
    ("plan", "changes"),
    [
        (Plan(build="orange=9"), [{"cash": 0, "houses": dict.fromkeys(ORANGE, 3)}]),
        (Plan(mortgage="Reading"), [{"cash": 1000, "mortgaged": ["Reading"]}]),
        (
            Offer(1, take=["B&O"], cash=250),
            [
                {"cash": 650, "owns": [*SEATS[0]["owns"], "B&O"]},
                {"cash": 850, "owns": ["Kentucky", "Indiana", "Park Place"]},
            ],
        ),
    ],
)
def test_a_forced_move_plays_the_games_of_the_position_after_it(plan, changes):
    run = {"games": 80, "seed": 3}
    advice = monopoly.advise(table(), plan, player=1, wait=0, **run)
    before, after = expert_wins(table(), **run), expert_wins(table(*changes), **run)
    assert [each.value for each in advice.seat_wins] == list(before)
    gains = [each.value for each in named(advice).seat_gains]
    assert gains == pytest.approx(np.subtract(after, before))
    assert any(gains)


@pytest.mark.parametrize(("turn", "first_chance"), [(1, 4), (2, 3), (3, 5)])
def test_a_waiting_player_does_no_business_until_each_rival_has_had_a_turn(turn, first_chance):
    rules = monopoly.load_rules().replace(trading=False, business_between_turns=False)
    stage = Stage(Setup.load(rules, strategy="expert", position=table({"cash": 9000}, turn=turn)))
    stage.start_here(0, 1)
    stage.reset(1, 0)
    stage.play(turns=first_chance - 1)
    assert not stage.position().player[0].houses
    stage.play(turns=first_chance)
    assert stage.position().player[0].houses


def test_a_named_build_is_completed_although_rivals_win_scarce_houses():
    edition = monopoly.load_edition().replace(houses=12)
    position = table({"cash": 400, "square": 5}, {"square": 6}, {"cash": 600, "square": 21})
    advice = monopoly.advise(position, Plan(build="orange=2"), player=1, edition=edition, games=1)
    assert named(advice).label.startswith("Build 2 houses on orange")
    assert "auction" in named(advice).detail


@pytest.mark.parametrize("houses", [8, 32])
def test_a_build_that_is_won_at_auction_says_why_it_cost_more(houses):
    edition = monopoly.load_edition().replace(houses=houses)
    position = table({"cash": 9000}, {}, {"cash": 150})
    advice = monopoly.advise(position, Plan(build="orange=1"), player=1, edition=edition, games=1)
    assert ("auction" in named(advice).detail) == (houses == 8)


@pytest.mark.parametrize("way", ["roll", "pay"])
def test_a_build_from_jail_says_whether_to_stay(way):
    position = table({"square": 10, "in_jail": True}, turn=1)
    advice = monopoly.advise(position, Plan(build="orange", jail=way), games=1)
    assert ("stay in jail" in named(advice).label) == (way == "roll")


def test_the_games_that_choose_the_finalists_do_not_measure_them():
    run = {"player": 1, "rules": SHORT, "games": 40, "seed": 1}
    found = monopoly.advise(table(), **run)
    build = next(
        each
        for each in found.options
        if {act.verb for act in each.acts} - {"mortgage"} == {"build"}
    )
    pledged = [act.square for act in build.acts if act.verb == "mortgage"]
    plan = Plan(mortgage=pledged, build={"orange": len(build.acts) - len(pledged)})
    alone = monopoly.advise(table(), plan, **run)
    assert found.trial_games > alone.trial_games == 0
    assert (named(alone).wins, named(alone).gain) == (build.wins, build.gain)


def test_a_lead_that_may_be_luck_is_called_so():
    plans = Plan(mortgage="Water"), Plan(mortgage="Reading")
    for seed in range(1, 6):
        close = monopoly.advise(table(), *plans, player=1, rules=SHORT, games=30, seed=seed)
        assert ("may be luck" in said(close)) == (close.options[0].gain.value > 0)


def test_a_one_sided_trade_is_judged_for_both_sides(cli, file):
    words = "--player 1 --give 16,18,19 --with 2 --receive 10 -n 100 --seed 1"
    advice = cli(f"monopoly advise {file} --json {words}").json
    nothing, trade = advice["options"]
    assert nothing["baseline"]
    assert trade["label"] == (
        "Give Player 2 St. James Place, Tennessee Avenue and New York Avenue for $10"
    )
    assert trade["gain"]["ci95"][1] < 0 < trade["seat_gains"][1]["ci95"][0]
    assert len(advice["seat_wins"]) == 3
    robbery = monopoly.advise(file, Offer(0, take=ORANGE), games=100, seed=1)
    assert not named(robbery).acceptable
    assert "would refuse" in said(robbery)


def test_it_is_better_to_stay_in_jail_than_to_walk_into_hotels():
    streets = [*PINK, *ORANGE]
    jailed = {"owns": [37, 39], "houses": {37: 5, 39: 5}, "in_jail": True, "jail_cards": ["chance"]}
    rival = {"owns": streets, "houses": dict.fromkeys(streets, 3), "square": 31}
    position = monopoly.Position.parse({"player": [{"cash": 50, **s} for s in (jailed, rival)]})
    options = {each.label: each for each in monopoly.advise(position, games=500, seed=1).options}
    assert next(iter(options)) == "Do nothing: stay in jail and roll for doubles"
    assert options["Use a card to leave jail"].gain.ci95[1] < 0
    assert options["Pay $50 to leave jail"].gain.ci95[1] < 0


def test_a_deed_that_completes_a_set_is_worth_more_than_its_price():
    position = table({"owns": ORANGE[:2], "cash": 1200}, {"cash": 1200})
    buying = monopoly.advise(position, player=1, buy="New York", games=200, seed=1)
    assert buying.options[0].label.startswith("Buy New York Avenue for $200, then build")
    bidding = monopoly.advise(position, player=1, bid="New York", games=100, seed=1)
    assert bidding.bidding.most.ci95[0] > 200
    assert bidding.options[0].label.startswith("Bid up to $")
    assert bidding.options[0].gain.value > 0
    assert "Bid up to" in str(bidding)


def test_the_limit_is_where_the_margin_crosses_zero():
    def limit(*margins):
        return break_even([100, 200, 400], [Estimate(m, (m - 1, m + 1)) for m in margins])

    assert limit(4, 2, -2) == Estimate(300, (250, 350))
    assert limit(4, 3, 2) == Estimate(400, (400, math.inf))
    assert limit(-2, -3, -4) == Estimate(0, (0, 0))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--build red", "cannot build on red"),
        ("--player 1 --build Tennessee=2", "more than 1 on Tennessee Avenue"),
        ("--player 1 --build orange=15", "cannot build more than 11 on orange"),
        ("--player 1 --build ornage", "Did you mean 'orange'"),
        ("--player 1 --build orange=x", "the number on orange"),
        ("--take Boardwalk", "Boardwalk belongs to the bank"),
        ("--give Reading --with 3", "belongs to Player 1, not to Player 2"),
        ("--take Reading,Atlantic", "belongs to Player 3, not to Player 1"),
        ("--take Reading,Atlantic --pay 5", "For a deal among three, give what you pay each"),
        ("--give B&O", "which player it is with, by --with"),
        ("--take Reading,Atlantic --give B&O=3 --pay 5", "by --with"),
        ("--take Reading --cash 1=5,3=-1,000", "Player 3 has only $500"),
        ("--take Reading --give jail-card=3", "Player 2 has no such jail card"),
        ("--take Reading,jail-card", "Player 1 has no such jail card"),
        ("--take Reading --cash 1=1,00", "PLAYER=AMOUNT"),
        ("--give B&O --with 1 --receive 901", "cannot trade"),
        ("--take Reading --pay 5000", "cannot trade"),
        ("--take Reading --set trading=false", "cannot trade"),
        ("--lift B&O", "cannot lift the mortgage on B&O Railroad"),
        ("--jail pay", "must be in jail"),
        ("--give B&O=1,B&O=3", "cannot go to two players"),
        ("--cash 1=50 --cash 3=50", "must include a deed"),
        ("--cash 50", "PLAYER=AMOUNT"),
        ("--rolled 2,5,bus", "no Speed Die"),
        ("--rolled 2,5,3 --set speed_die=true", "only the bus"),
        ("--rolled 2,7,bus --set speed_die=true", "cannot show 2 and 7"),
        ("--rolled bus --set speed_die=true", "white dice"),
        ("--buy Reading", "belongs to Player 1"),
        ("--bid Chance", "bid"),
        ("--bid Boardwalk --set auctions=false", "no auctions"),
        ("--bid Boardwalk --build red", "one thing at a time"),
        ("--player 4", "no player '4'"),
        ("--strategy default", "learned player"),
    ],
)
def test_an_illegal_question_is_refused_with_the_cause(cli, file, words, cause):
    assert cause in " ".join(cli(f"monopoly advise {file} {words}").error.split())


@pytest.mark.parametrize(
    ("number", "rules"), list(enumerate(sorted(monopoly.rule_sets()))), ids=str
)
def test_it_advises_on_positions_from_games_of_any_rules_edition_and_size(number, rules):
    edition = sorted(monopoly.editions())[number % len(monopoly.editions())]
    edition = monopoly.load_edition(edition).replace(houses=(32, 10)[number % 2])
    rules = monopoly.load_rules(rules).replace(speed_die=number % 3 == 0)
    match, asked = Match(Setup.load(rules, edition, (2, 5, 3, 4)[number % 4])), 0
    for game, turns in enumerate((15, 50, 85, 120)):
        match.reset(1, game)
        match.play(turns=turns)
        if match.over:
            continue
        position, asked = match.position(), asked + 1
        advice = monopoly.advise(position, rounds=5, games=2, seed=1)
        assert sum(each.value for each in (*advice.seat_wins, advice.unfinished)) == 1
        assert len({each.label for each in advice.options}) == len(advice.options)
        assert sum(each.baseline for each in advice.options) == 1
        assert f"Player {position.turn}" in str(advice)
    assert asked


def test_it_advises_each_player_in_a_house_shortage():
    owns = [1, 3, 6, 8, 9, 11, 13, 14, 15, 21, 23, 24, 25, 26, 27, 28, 29, 31, 32, 34, 35, 37, 39]
    houses = {1: 1, 3: 2, 6: 5, 8: 5, 9: 5, 11: 2, 13: 2, 14: 2, 23: 1, 24: 1, 29: 1, 37: 4, 39: 5}
    rich = {"cash": 220, "square": 28, "owns": owns, "mortgaged": [15, 25, 28, 31, 35]}
    poor = {"cash": 521, "square": 24, "owns": [5, 12, 16, 18, 19], "houses": {16: 3, 18: 3, 19: 4}}
    out = {"bankrupt": True}
    position = monopoly.Position(player=[rich | {"houses": houses}, out, poor, out])
    for player in (1, 3):
        advice = monopoly.advise(position, player=player, games=4, seed=1)
        assert any(each.label.startswith("Build") for each in advice.options)


def test_a_seed_repeats_the_advice_on_any_threads_and_from_a_checkpoint(tmp_path):
    def ask(**run):
        return monopoly.advise(table(), player=1, rules=SHORT, seed=5, **run)

    whole = ask(games=60, jobs=1, checkpoint=tmp_path / "run", rows=tmp_path / "rows.csv")
    assert figures(ask(games=60, jobs=3)) == figures(whole)
    assert figures(ask(games=60, checkpoint=tmp_path / "run")) == figures(whole)
    assert ask(games=90, checkpoint=tmp_path / "run").num_games == 90
    with (tmp_path / "rows.csv").open() as rows:
        wins = Counter(int(row["course"]) for row in csv.DictReader(rows) if row["winner"] == "1")
    assert all(each.wins.value == wins[each.course] / 60 for each in whole.options)


def test_runs_of_one_question_merge():
    one, other = (
        monopoly.advise(table(), Plan(build="orange"), player=1, rules=SHORT, games=50, seed=seed)
        for seed in (1, 2)
    )
    mean = (named(one).gain.value + named(other).gain.value) / 2
    assert named(dicewalk.merge(one, other)).gain.value == pytest.approx(mean)


def test_previews_sharpen_and_can_end_the_run():
    seen = []

    def preview(advice):
        seen.append(advice.num_games)
        if len(seen) == 3:
            raise KeyboardInterrupt

    advice = monopoly.advise(table(), player=1, games=10**6, preview=preview)
    assert advice.interrupted
    assert seen[0] < seen[1] < seen[2] <= advice.num_games

from functools import partial
from operator import attrgetter

import numpy as np
import pytest
from scipy import stats

import dicewalk
from dicewalk import monopoly
from dicewalk.monopoly.games.workload import EXPERT_GAMES, expert_games
from dicewalk.monopoly.lab.compare.result import Pairing, facts, products
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup

CAP = 60
MEASURES = ("capped_length", "finished_length", "unfinished", "seat_advantage")
compare = partial(monopoly.compare, strategy="default")


def played(rules, games, seed):
    return Match(Setup.load(rules, players=2, strategy="default")).play_games(seed, 0, games, CAP)


def by_hand(outcomes):
    winner, rounds = outcomes.winner, outcomes.rounds
    return {
        "capped_length": rounds.mean(),
        "finished_length": rounds[winner >= 0].mean(),
        "unfinished": (winner < 0).mean(),
        "seat_advantage": (winner == 0).mean() - (winner == 1).mean(),
    }


def test_each_variant_plays_the_games_of_simulate():
    run = {"games": 1500, "seed": 1, "rounds": CAP, "strategy": "default"}
    result = monopoly.compare("official", "family", **run)
    for variant in result.variants:
        alone = monopoly.simulate(variant.name, **run)
        assert [seat.ci95 for seat in variant.seat_wins] == list(alone.seat_wins_ci95)
        assert variant.unfinished.value == alone.unfinished
        assert variant.finished_length == alone.mean_length
        assert variant.survival.tolist() == alone.survival.tolist()


def test_a_comparison_of_rules_keeps_the_players_of_the_first(cli):
    result = monopoly.compare("cornell", "family", players=2, games=4000, seed=1)
    assert {each.name for variant in result.variants for each in variant.strategies} == {"friedman"}
    assert result.variants[1].difference.unfinished.ci95[0] > 0
    other_way = monopoly.compare("family", "cornell", games=1).variants
    assert {each.name for variant in other_way for each in variant.strategies} == {"expert"}
    swept = cli("monopoly compare --sweep strategy=cautious,hoarder -n 1").out
    assert "4 players, rules official, strategy cautious / hoarder" in swept


def test_differences_are_those_of_a_paired_t_test():
    result = compare("official", "family", players=2, rounds=CAP, games=3000, seed=2)
    old, new = played("official", 3000, 2), played("family", 3000, 2)
    difference = result.variants[1].difference
    for key in MEASURES:
        assert getattr(difference, key).value == pytest.approx(
            by_hand(new)[key] - by_hand(old)[key]
        )
    expected = stats.ttest_rel(new.rounds, old.rounds).confidence_interval()
    assert difference.capped_length.ci95 == pytest.approx(tuple(expected))


def test_paired_intervals_cover_the_truth_at_their_rate():
    # The pool stands for all games: its own figures are the truth for samples drawn from it.
    old, new = played("official", 20_000, 3), played("family", 20_000, 3)
    truth = {key: by_hand(new)[key] - by_hand(old)[key] for key in MEASURES}
    old, new, rng = facts(old), facts(new), np.random.default_rng(3)
    found = []
    for _ in range(1000):
        sample = rng.integers(20_000, size=1000)
        found.append(Pairing(products(new[sample], old[sample]), CAP, 2, 2).difference())
    for key in MEASURES:
        values, lows, highs = np.array([(e.value, *e.ci95) for e in map(attrgetter(key), found)]).T
        assert ((lows <= truth[key]) & (truth[key] <= highs)).sum() >= 929  # Three deviations.
        # They allow for a game or two of a kind not yet seen, and so are a little wide.
        assert (highs - lows).mean() < 1.15 * 2 * 1.96 * values.std()


def test_pairing_narrows_the_interval():
    first, second = compare(sweep={"jail_fine": [50, 51]}, games=2000, seed=4).variants
    assert np.ptp(second.difference.capped_length.ci95) < np.ptp(first.capped_length.ci95) / 2


def test_no_difference_seen_is_not_certainty():
    same = compare("official", "official", games=100, seed=5).variants[1]
    low, high = same.difference.unfinished.ci95
    assert same.name == "official (2)"
    assert low < same.difference.unfinished.value == 0 < high


def test_threads_checkpoints_and_merging_change_nothing(tmp_path):
    def run(**more):
        return compare(sweep={"players": [2, 3]}, rounds=CAP, seed=6, **more)

    whole = run(games=2500, jobs=1)
    run(games=1200, checkpoint=tmp_path / "run")
    run(games=2500, jobs=3, checkpoint=tmp_path / "run")
    assert dicewalk.merge(tmp_path / "run").to_data()["variants"] == whole.to_data()["variants"]


def test_two_settings_are_swept_over_every_pair_of_values(cli, tmp_path):
    run = {"games": 200, "seed": 1, "rounds": CAP}
    result = compare(sweep={"salary": [100, 300], "players": [2, 3, 4]}, **run)
    assert [each.value for each in result.variants][2:4] == [(100, 4), (300, 2)]
    alone = monopoly.simulate(monopoly.RuleSet(salary=300), players=3, strategy="default", **run)
    assert result.variants[4].finished_length == alone.mean_length
    assert result.variants[4].name == "salary=300, players=3"
    assert result.to_csv().startswith("rules,salary,players,")
    assert len(result.plot("length").get_lines()) == 2
    command = "monopoly compare --sweep salary=100,300 --sweep auctions=true,false -n 9"
    text = cli(command, "--strategy", "default", "--save", tmp_path / "saved.json").out
    assert "Salary  Auctions" in text
    assert dicewalk.merge(tmp_path / "saved.json").variants[3].value == (300, False)


def test_experts_share_their_ten_seconds_between_the_variants():
    official, stalled = (Setup.load(monopoly.RuleSet(trading=t)) for t in (True, False))
    one, two, slow = map(expert_games, ([official], [official] * 2, [official, stalled]))
    assert one == EXPERT_GAMES == 2 * two > 10 * slow
    assert expert_games([Setup.load(strategy=["expert", "default"])]) < two


def test_the_command(cli):
    command = "monopoly compare --sweep salary=100:300:100 -n 10 --seed 1"
    assert [each["value"] for each in cli(command, "--json").json["variants"]] == [100, 200, 300]
    assert "cut off at 1,000" in cli(command).out
    assert len(cli(command, "--csv").out.splitlines()) == 4
    assert cli("monopoly compare official cornell -n 1 --rounds 1").code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("official", "two rule sets"),
        ("--sweep salary", "KEY=VALUES"),
        ("--sweep salary=200,1,000", "KEY=VALUES"),
        ("--sweep salry=1,2", "Did you mean 'salary'"),
        ("--sweep auctions=true,maybe", "auctions"),
        ("--sweep salary=0:999999999999", "limit is 64"),
        ("--sweep salary=300:100", "write 100:300"),
        ("--sweep salary=1:9 --sweep jail_fine=1:9", "limit is 64"),
        ("--sweep salary=1,2 --sweep salary=3,4", "different settings"),
        ("--sweep salary=1,2 --sweep Salary=3,4", "same setting twice"),
        ("--sweep jail_fine=1,2 --set Jail-Fine=3", "leave it out of --set"),
        ("--sweep strategy=cautious,hoarder --strategy default", "every seat, so leave that out"),
        ("--sweep players=2,9", "from 2 to 8"),
        ("official family --sweep salary=1,2", "one rule set"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli(f"monopoly compare {words}").error


def test_a_seat_advantage_is_in_points(cli):
    text = cli("monopoly compare official family -n 50 --seed 1").out
    baseline = text.partition("First seat less last")[2].splitlines()[2]
    assert " pts (" in baseline
    assert "%" not in baseline


def test_a_jackpots_minimum_is_noted_only_if_no_variant_uses_it(cli):
    command = "monopoly compare -n 1 --set jackpot_minimum=321 --sweep"
    assert "does nothing" not in cli(command, "free_parking_jackpot=false,true").err
    assert "321 does nothing" in cli(command, "salary=100,200").err

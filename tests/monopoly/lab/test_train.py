import numpy as np
import pytest

from dicewalk import InputError, monopoly
from dicewalk.monopoly.lab.train import league, learning, train
from dicewalk.monopoly.match.episodes import Episodes, play_episodes
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.network import FEATURES, SIZE

GENERATION = 64


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(train, "_TABLE_GAMES", 4)
    monkeypatch.setattr(train, "_CURVE_GAMES", 12)
    monkeypatch.setattr(train._Trainer, "size", GENERATION)


def trained(generations, **more):
    options = {"varied": True, "final_games": 16, "seed": 1} | more
    return monopoly.train(games=generations * GENERATION, **options)


@pytest.mark.parametrize("seats", [2, 3])
def test_the_gradient_is_the_slope_of_the_loss(seats):
    random = np.random.default_rng(1)
    values, features = random.normal(0, 0.2, SIZE), random.random((seats, 20, FEATURES))
    targets = random.dirichlet(np.ones(seats + 1), 20).T * random.normal(size=20)

    def loss(values):
        return -(targets * np.log(learning.chances(values, features))).sum()

    for direction in random.normal(0, 1e-8, (5, SIZE)):
        change = (loss(values + direction) - loss(values - direction)) / 2
        assert learning.gradient(values, features, targets) @ direction == pytest.approx(change)


def test_targets_blend_later_estimates_and_stop_at_a_random_move():
    values = learning.first_guess()
    features = np.random.default_rng(1).random((10, FEATURES), np.float32)
    cut = np.array([False, True, False, False, False])
    games, winners = np.array([0, 0, 0, 0, 1]), np.array([1, -1])
    [found] = learning.examples(
        values, Episodes(winners, games, np.ones((5, 2), bool), cut, np.full(5, -1), features)
    )
    stated = learning.chances(values, features.reshape(5, 2, -1).transpose(1, 0, 2)).T
    second, nobody = np.eye(3)[1:]
    wanted = [stated[1], 0.85 * second + 0.15 * stated[3], second, nobody]
    assert np.allclose(found.targets.T, wanted, atol=1e-6)


def test_a_gift_that_seems_to_harm_is_pushed_above_the_position_without_it():
    values = learning.first_guess()
    pair = np.random.default_rng(1).random((2, 2, FEATURES), np.float32)
    stated = learning.chances(values, pair.transpose(1, 0, 2))
    harmed = (stated[:2, 1] - stated[:2, 0]).argmin()

    def targets(seat):
        games, cut, receivers = np.zeros(2, int), np.array([True, False]), np.array([-1, seat])
        episodes = Episodes(games, games, np.ones((2, 2), bool), cut, receivers, np.vstack(pair))
        return learning.examples(values, episodes)[0].targets

    assert np.sign(targets(harmed)[harmed]).tolist() == [-1, 1]
    assert targets(1 - harmed).size == 0


def test_two_generations_from_nothing_learn_who_wins():
    """The measure is how far its chances are from those of the expert, which are calibrated."""
    result = monopoly.train("untrained", against="default", games=4_000, final_games=4, seed=1)
    expert = monopoly.load_strategy("expert")
    episodes = play_episodes(Match(Setup.load(strategy=expert)), [0, 1, 2, 3], 2, range(200), 200)
    positions = [each.features for each in learning.examples(expert.network.values, episodes)]

    def chances(strategy):
        return np.hstack([learning.chances(strategy.network.values, x).ravel() for x in positions])

    before, after = (
        np.var(chances(each) - chances(expert)) for each in (result.start, result.strategy)
    )
    assert after < before


@pytest.mark.parametrize("cash", [100, 10**9])
def test_varied_training_meets_only_tables_that_the_edition_allows(cash):
    given = Setup.load(edition=monopoly.load_edition().replace(starting_cash=cash))
    others = list(map(monopoly.load_rules, league.RULE_SETS))
    tables = [league.any_table(given, others, np.random.default_rng(seed)) for seed in range(500)]
    assert len({table.rules.name for table in tables}) > 2
    assert any(table.rules.pay_for_dealt_deeds for table in tables) == (cash > 750)


def test_ctrl_c_keeps_what_was_learned_and_a_checkpoint_goes_on(small, tmp_path):
    def interrupt(games, _share):
        if games == 2 * GENERATION:
            raise KeyboardInterrupt

    path = tmp_path / "training"
    stopped = trained(4, checkpoint=path, progress=interrupt)
    assert stopped.interrupted
    assert stopped.strategy == trained(2).strategy
    resumed, whole = trained(4, checkpoint=path, jobs=3), trained(4, jobs=1)
    assert resumed.to_data() | {"elapsed": 0} == whole.to_data() | {"elapsed": 0}
    assert whole.strategy != stopped.strategy != trained(2, seed=2).strategy
    with pytest.raises(InputError, match="other settings"):
        trained(4, checkpoint=path, rules="family")


def test_the_command_writes_a_player_whose_final_games_can_be_replayed(small, cli, tmp_path):
    out, page, game = tmp_path / "mine.toml", tmp_path / "page.html", "--rules family --players 3"
    command = f"monopoly train expert {game} -n 128 --final-games 30 --seed 1 --json -o"
    result = cli(command, out, "--html", page).json
    again = cli(f"monopoly tournament {game} -n 30 --seed 1 --json", out).json
    assert again["entrants"][0]["wins"] == result["wins"]
    assert [point["games"] for point in result["curve"]] == [GENERATION]
    assert result["strategy"]["network"]["weights"][:40] not in page.read_text(encoding="utf-8")


def test_a_network_that_is_only_different_shows_no_gain_or_loss_among_experts(small, monkeypatch):
    def blurred(learner, *_):
        noise = np.random.default_rng(1).normal(1, 0.003, SIZE).astype(np.float32)
        return learner._replace(average=learner.average * noise)

    monkeypatch.setattr(learning.Learner, "after", blurred)
    result = trained(1, final_games=4_000)
    lead = result.wins.value - result.reverse_wins.value
    assert result.gain.value == pytest.approx(lead / 2, abs=1e-3)
    assert result.gain.ci95[0] < 0 < result.gain.ci95[1]


def test_a_field_without_the_starting_network_is_met_just_once(small):
    result = trained(1, against="default")
    assert result.reverse_wins is None
    assert result.gain.value == pytest.approx(result.wins.value - result.start_wins.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("default", "not a learned player"),
        ("-n 100", "one generation takes 2,000"),
        ("--precision 0.01", "no rows or precision"),
        ("--scheduler tcp://127.0.0.1:1", "this machine alone"),
    ],
)
def test_refusals(cli, flags, message):
    assert message in cli(f"monopoly train {flags}").error

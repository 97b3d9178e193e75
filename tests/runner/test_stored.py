"""Files of format version 1 must open whole in every later release. Never make them anew."""

import json
import shutil
from pathlib import Path

import pytest
from release.test_release import differences

import dicewalk

STORED = Path(__file__).parent / "stored"

# For each kind: its games, a figure, and that figure's value when the file was written.
WRITTEN = {
    "race simulate": (20, lambda result: sum(result.counts.values()), 20),
    "monopoly simulate": (20, lambda result: result.turns, 3375),
    "monopoly compare": (20, lambda result: len(result.variants), 2),
    "monopoly tournament": (20, lambda result: len(result.entrants), 2),
    "monopoly endless": (8, lambda result: result.stage2, 0.25),
    "monopoly ruin": (32, lambda result: round(result.either_ruined.value, 9), 0.641777062),
}
FLAGS = {
    "monopoly compare": "--sweep auctions=true,false",
    "monopoly tournament": "default cautious",
    "monopoly endless": "--rounds 500",
    "monopoly ruin": str(Path(__file__).parents[1] / "release" / "position.toml"),
}
SEARCH = "monopoly optimize --vary reserve,bid --trial-games 40 --final-games 200 --seed 1"


def stored(kind):
    return STORED / f"{kind.replace('race simulate', 'race').replace(' ', '-')}-v1.checkpoint"


def digits(data):
    return {key: value for key, value in data.items() if key not in ("elapsed", "timings")}


@pytest.mark.parametrize("kind", WRITTEN)
def test_a_version_1_checkpoint_is_reported(kind):
    games, figure, value = WRITTEN[kind]
    result = dicewalk.merge(stored(kind))
    assert (result.kind, result.num_games, figure(result)) == (kind, games, value)


@pytest.mark.parametrize("kind", WRITTEN)
def test_a_version_1_checkpoint_resumes_and_merges(cli, tmp_path, kind):
    games, copy = WRITTEN[kind][0], shutil.copy(stored(kind), tmp_path)

    def play(*more):
        return cli(f"{kind} {FLAGS.get(kind, '')} -n {2 * games} --json", *more).json

    its_kernel = ["--kernel", "table"] * (kind == "race simulate")
    assert digits(play("--checkpoint", copy)) == digits(play("--seed", "1", *its_kernel))
    play("--seed", "2", "--save", tmp_path / "new.json")
    assert dicewalk.merge(stored(kind), tmp_path / "new.json").num_games == 3 * games


def test_a_version_1_search_is_reported_and_goes_on(cli, tmp_path):
    copy = shutil.copy(stored("monopoly optimize"), tmp_path)
    written = json.loads((STORED / "monopoly-optimize-v1.json").read_text())
    del written["wins"]["ci95"]  # It counted on more independent games than were played.
    assert not list(differences(written, cli(f"{SEARCH} -n 2880 --json --checkpoint", copy).json))
    longer = f"{SEARCH} -n 3840 --json"
    assert digits(cli(longer, "--checkpoint", copy).json) == digits(cli(longer).json)
    learned = dicewalk.monopoly.load_strategy(STORED / "monopoly-optimize-v1.toml")
    assert learned.reserve == written["strategy"]["reserve"]


GROWN = """
import sys, pytest
from pydantic.fields import FieldInfo
from dicewalk import monopoly, race

for model in (race.Board, monopoly.Edition, monopoly.RuleSet, monopoly.Strategy):
    model.model_fields["novelty"] = FieldInfo(annotation=int, default=3)
    model.model_rebuild(force=True)
assert monopoly.load_rules().to_data()["novelty"] == race.load().to_data()["novelty"] == 3
chosen = "search or (resumes and not (ruin or endless))"  # Those refuse an unknown rule.
sys.exit(pytest.main(["-n0", "-q", sys.argv[1], "-k", chosen]))
"""


def test_new_settings_in_the_models_change_nothing(python):
    process = python("-c", GROWN, __file__)
    output = process.communicate()
    assert process.returncode == 0, output

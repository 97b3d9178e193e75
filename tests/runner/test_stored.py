"""Files of format version 1 must open whole in every later release. Never make them anew."""

from pathlib import Path

import pytest

import dicewalk
from dicewalk._merge import JOBS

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


@pytest.mark.parametrize("kind", JOBS)
def test_a_version_1_checkpoint_is_reported(kind):
    games, figure, value = WRITTEN[kind]
    name = kind.replace("race simulate", "race").replace(" ", "-")
    result = dicewalk.merge(STORED / f"{name}-v1.checkpoint")
    assert (result.kind, result.num_games, figure(result)) == (kind, games, value)

"""Plays games in which the learning seats keep a diary of positions, and reads that diary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.records import blank, layout
from dicewalk.monopoly.expert.records import MAX_ENTRIES, Diary, Features
from dicewalk.monopoly.match.experts import words
from dicewalk.monopoly.match.match import Match, Outcomes
from dicewalk.monopoly.match.tables import mask

FEATURE_NAMES: dict[str, int] = {
    name: offset // 4 for name, (_, offset, *_) in (layout(Features).fields or {}).items()
}
"""The first column of each."""
MOST_POSITIONS = MAX_ENTRIES


class Lesson(NamedTuple):
    """Positions in the order that they arose. `features` has a row for each seat still playing."""

    outcomes: Outcomes
    games: NDArray[np.int64]
    """Each position's row in `outcomes`."""
    playing: NDArray[np.bool_]
    cut: NDArray[np.bool_]
    """Whether a random move followed."""
    features: NDArray[np.float32]


def play_lesson(
    match: Match, learners: list[int], curiosity: float, seed: int, games: range, rounds: int
) -> Lesson:
    diary, match = blank(Diary), match.copy()
    diary[0].learners, diary[0].curiosity = mask(learners), curiosity
    diary[0].luck.counter = np.random.SeedSequence([seed, games.start]).generate_state(
        1, np.uint64
    )[0]
    match.experts = match.experts._replace(diary=words(diary))
    outcomes = match.play_games(seed, games.start, len(games), rounds)
    entries = diary[0].entries[: diary[0].length]
    playing = entries["playing"][:, None] >> np.arange(match.setup.players) & 1 == 1
    features = diary[0].features[: diary[0].rows].view(np.float32).reshape(diary[0].rows, -1)
    return Lesson(
        outcomes, entries["game"] - games.start, playing, entries["cut"].copy(), features.copy()
    )

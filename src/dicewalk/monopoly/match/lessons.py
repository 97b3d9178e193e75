"""Plays games in which the learning seats keep a diary of positions, and reads that diary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.records import blank, layout
from dicewalk.monopoly.expert.records import Diary, Features
from dicewalk.monopoly.match.experts import words
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.tables import mask
from dicewalk.monopoly.model.network import FEATURES

FEATURE_NAMES: dict[str, int] = {
    name: offset // 4 for name, (_, offset, *_) in (layout(Features).fields or {}).items()
}
"""The first column of each."""


class Lesson(NamedTuple):
    """Positions in the order that they arose. `features` has a row for each seat still playing."""

    winners: NDArray[np.int64]
    games: NDArray[np.int64]
    """Each position's place in `winners`."""
    playing: NDArray[np.bool_]
    cut: NDArray[np.bool_]
    """Whether a random move followed."""
    features: NDArray[np.float32]


def play_lesson(match: Match, learners: list[int], seed: int, games: range, rounds: int) -> Lesson:
    diaries, match = blank(Diary), match.copy()
    diary, luck = diaries[0], np.random.SeedSequence([seed, games.start])
    diary.learners, diary.luck.counter = mask(learners), luck.generate_state(1, np.uint64)[0]
    match.experts = match.experts._replace(diary=words(diaries))
    winners = match.play_games(seed, games.start, len(games), rounds).winner
    entries = diary.entries[: diary.length]
    playing = entries["playing"][:, None] >> np.arange(match.setup.players) & 1 == 1
    features = diary.features[: diary.rows].view(np.float32).reshape(-1, FEATURES)
    features[:, FEATURE_NAMES["stranger"]] = ~np.isin(playing.nonzero()[1], learners)
    return Lesson(winners, entries["game"] - games.start, playing, entries["cut"], features)

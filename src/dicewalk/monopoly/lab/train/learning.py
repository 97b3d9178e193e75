"""The network in NumPy, with its gradient, TD(lambda) targets and Adam."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewalk.monopoly.match.lessons import FEATURE_NAMES, Lesson
from dicewalk.monopoly.model.network import FEATURES, SHAPES, SIZE, WIDTH

Floats = NDArray[np.float32]

LAMBDA = 0.8
BATCH = 1024
_DECAY = 0.01
_FIRST_GUESS = {"worth": 2.0, "coming": 1.5, "affordable_root": 1.0, "ready": 0.5, "bargains": 0.5}


def layers(values: Floats) -> list[Floats]:
    """The matrices, as views."""
    ends = np.cumsum([rows * columns for rows, columns in SHAPES])
    return [
        part.reshape(shape) for part, shape in zip(np.split(values, ends[:-1]), SHAPES, strict=True)
    ]


def first_guess(random: np.random.Generator) -> Floats:
    """Small random weights, and one path that likes deeds and rent, so that the first games end."""
    values = np.zeros(SIZE, np.float32)
    first, second, third = layers(values)
    first[:] = random.normal(0, 0.2, first.shape)
    second[:] = random.normal(0, 0.1, second.shape)
    third[:] = random.normal(0, 0.01, third.shape)
    first[:, 0], second[:, [0, WIDTH]] = 0, 0
    second[0, 0] = third[0, 0] = 1
    for name, weight in _FIRST_GUESS.items():
        first[FEATURE_NAMES[name], 0] = weight
    return values


def _forward(values: Floats, features: Floats) -> tuple[Floats, Floats, Floats]:
    """As `expert.judging`, for features by seat and position. The last chance is nobody's."""
    first, second, third = layers(values)
    seats, positions, _ = features.shape
    hidden = np.maximum(features.reshape(-1, FEATURES) @ first, 0)
    pooled = hidden.reshape(seats, positions, -1).sum(axis=0) @ second[:, WIDTH:]
    joint = np.maximum((hidden @ second[:, :WIDTH]).reshape(seats, positions, -1) + pooled, 0)
    heads = (joint.reshape(-1, WIDTH) @ third).reshape(seats, positions, -1)
    scores = np.vstack([heads[..., 0], heads[..., 1].mean(axis=0)])
    odds = np.exp(scores - scores.max(axis=0))
    return hidden, joint, odds / odds.sum(axis=0)


def chances(values: Floats, features: Floats) -> Floats:
    return _forward(values, features)[-1]


def gradient(values: Floats, features: Floats, targets: Floats) -> Floats:
    """Of the summed cross-entropy."""
    _, second, third = layers(values)
    seats, positions, _ = features.shape
    hidden, joint, predicted = _forward(values, features)
    errors = predicted - targets
    heads = np.stack([errors[:-1].ravel(), np.tile(errors[-1] / seats, seats)], axis=1)
    joint = joint.reshape(-1, WIDTH)
    own = (heads @ third.T) * (joint > 0)
    pooled = own.reshape(seats, positions, -1).sum(axis=0)
    back = (own @ second[:, :WIDTH].T).reshape(seats, positions, -1) + pooled @ second[:, WIDTH:].T
    back = back.reshape(hidden.shape) * (hidden > 0)
    together = hidden.reshape(seats, positions, -1).sum(axis=0)
    middle = np.hstack([hidden.T @ own, together.T @ pooled])
    parts = (features.reshape(-1, FEATURES).T @ back, middle, joint.T @ heads)
    return np.concatenate([part.ravel() for part in parts])


class Examples(NamedTuple):
    """Positions with the same number of seats playing. The seat is the first axis."""

    features: Floats
    targets: Floats


def examples(values: Floats, lesson: Lesson, strangers: Sequence[int]) -> list[Examples]:
    """A position's target is its lambda-return: a blend of later estimates and the result."""
    playing, positions = lesson.playing, len(lesson.games)
    lesson.features[:, FEATURE_NAMES["stranger"]] = np.isin(playing.nonzero()[1], strangers)
    counts, outcomes = playing.sum(axis=1), playing.shape[1] + 1
    starts, possible = np.cumsum(counts) - counts, np.c_[playing, np.ones(positions, bool)]
    estimates, groups = np.zeros((positions, outcomes), np.float32), []
    for seats in np.unique(counts):
        rows = np.flatnonzero(counts == seats)
        features = lesson.features[starts[rows] + np.arange(seats)[:, None]]
        places = rows, possible[rows].nonzero()[1].reshape(len(rows), -1).T
        estimates[places] = chances(values, features)
        groups.append((features, places))
    targets = np.eye(outcomes, dtype=np.float32)[lesson.outcomes.winner[lesson.games]]
    from_the_end = np.searchsorted(lesson.games, lesson.games, "right") - np.arange(positions) - 1
    order = np.argsort(from_the_end, kind="stable")
    for rows in np.split(order, np.cumsum(np.bincount(from_the_end))[:-1])[1:]:
        trust = np.where(lesson.cut[rows + 1], 0, LAMBDA)[:, None]
        targets[rows] = trust * targets[rows + 1] + (1 - trust) * estimates[rows + 1]
    return [
        Examples(features.compress(kept, axis=1), targets[places].compress(kept, axis=1))
        for features, places in groups
        for kept in [~lesson.cut[places[0]]]
    ]


@dataclass
class Adam:
    values: Floats
    mean: Floats = field(default_factory=lambda: np.zeros(SIZE, np.float32))
    spread: Floats = field(default_factory=lambda: np.zeros(SIZE, np.float32))
    steps: int = 0

    def step(self, slope: Floats, rate: float) -> None:
        self.steps += 1
        self.mean += 0.1 * (slope - self.mean)
        self.spread += 0.005 * (slope**2 - self.spread)
        scale = (1 - 0.995**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.values -= rate * (
            scale * self.mean / (np.sqrt(self.spread) + 1e-7) + _DECAY * self.values
        )

    def learn(self, found: Sequence[Examples], rate: float, random: np.random.Generator) -> Floats:
        """One pass in random order. Returns the mean of the weights along it, which is steadier."""
        groups = []
        for seats in sorted({len(each.features) for each in found}):
            alike = (each for each in found if len(each.features) == seats)
            groups.append([np.concatenate(part, axis=1) for part in zip(*alike, strict=True)])
        total = sum(targets.shape[1] for _, targets in groups)
        batches = max(total // BATCH, 1)
        shares = [np.array_split(random.permutation(t.shape[1]), batches) for _, t in groups]
        average = np.zeros(SIZE, np.float32)
        for picks in zip(*shares, strict=True):
            slopes = (
                gradient(self.values, features.take(rows, axis=1), targets[:, rows])
                for (features, targets), rows in zip(groups, picks, strict=True)
                if len(rows)
            )
            self.step(sum(slopes, np.zeros(SIZE, np.float32)) * (batches / total), rate)
            average += self.values / batches
        return average

"""The network in NumPy, with its gradient, TD(lambda) targets and Adam."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dicewalk.monopoly.match.lessons import FEATURE_NAMES, Lesson
from dicewalk.monopoly.model.network import FEATURES, SHAPES, SIZE, WIDTH

Floats = NDArray[np.float32]

_LAMBDA = 0.8
_BATCH = 1024
_RATE, _HALF_RATE_AGE = 4e-3, 40
_LONGEST_AVERAGE = 800
_DECAY = 0.01
_FIRST_GUESS = {"worth": 2.0, "coming": 1.5, "affordable_root": 1.0, "ready": 0.5, "bargains": 0.5}


def layers(values: Floats) -> list[Floats]:
    """The matrices, as views."""
    ends = np.cumsum([rows * columns for rows, columns in SHAPES])
    return [
        part.reshape(shape) for part, shape in zip(np.split(values, ends[:-1]), SHAPES, strict=True)
    ]


def first_guess() -> Floats:
    """Small random weights, and one path that likes deeds and rent, so that the first games end."""
    values, random = np.zeros(SIZE, np.float32), np.random.default_rng(0)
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
    heads = (joint.reshape(-1, WIDTH) @ third.T).reshape(seats, positions, -1)
    scores = np.vstack([heads[..., 0], heads[..., 1].mean(axis=0)])
    odds = np.exp(scores - scores.max(axis=0))
    return hidden, joint, odds / odds.sum(axis=0)


def chances(values: Floats, features: Floats) -> Floats:
    return _forward(values, features)[-1]


def gradient(values: Floats, features: Floats, targets: Floats) -> Floats:
    """Of the cross-entropy, summed over the positions."""
    _, second, third = layers(values)
    seats, positions, _ = features.shape
    hidden, joint, predicted = _forward(values, features)
    errors = predicted - targets
    heads = np.stack([errors[:-1].ravel(), np.tile(errors[-1] / seats, seats)], axis=1)
    joint = joint.reshape(-1, WIDTH)
    own = (heads @ third) * (joint > 0)
    pooled = own.reshape(seats, positions, -1).sum(axis=0)
    back = (own @ second[:, :WIDTH].T).reshape(seats, positions, -1) + pooled @ second[:, WIDTH:].T
    back = back.reshape(hidden.shape) * (hidden > 0)
    together = hidden.reshape(seats, positions, -1).sum(axis=0)
    middle = np.hstack([hidden.T @ own, together.T @ pooled])
    parts = (features.reshape(-1, FEATURES).T @ back, middle, heads.T @ joint)
    return np.concatenate([part.ravel() for part in parts])


class Examples(NamedTuple):
    """Positions with the same number of seats playing. The seat is the first axis."""

    features: Floats
    targets: Floats


def examples(values: Floats, lesson: Lesson) -> list[Examples]:
    """A position's target is its lambda-return: a blend of later estimates and the result."""
    playing, positions = lesson.playing, len(lesson.games)
    counts, outcomes = playing.sum(axis=1), playing.shape[1] + 1
    starts, possible = np.cumsum(counts) - counts, np.c_[playing, np.ones(positions, bool)]
    estimates, groups = np.zeros((positions, outcomes), np.float32), []
    for seats in np.unique(counts):
        rows = np.flatnonzero(counts == seats)
        features = lesson.features[starts[rows] + np.arange(seats)[:, None]]
        places = rows, possible[rows].nonzero()[1].reshape(len(rows), -1).T
        estimates[places] = chances(values, features)
        groups.append((features, places))
    targets = np.eye(outcomes, dtype=np.float32)[lesson.winners[lesson.games]]
    from_the_end = np.searchsorted(lesson.games, lesson.games, "right") - np.arange(positions) - 1
    order = np.argsort(from_the_end, kind="stable")
    for rows in np.split(order, np.cumsum(np.bincount(from_the_end))[:-1])[1:]:
        trust = np.where(lesson.cut[rows + 1], 0, _LAMBDA)[:, None]
        targets[rows] = trust * targets[rows + 1] + (1 - trust) * estimates[rows + 1]
    return [
        Examples(features.compress(kept, axis=1), targets[places].compress(kept, axis=1))
        for features, places in groups
        for kept in [~lesson.cut[places[0]]]
    ]


def _batches(found: Sequence[Examples], random: np.random.Generator) -> Iterator[list[Examples]]:
    """Every position once, in batches that each have their share of each size of table."""
    steps, shuffled = max(sum(each.targets.shape[1] for each in found) // _BATCH, 1), []
    for size in sorted({len(each.features) for each in found}):
        alike = (each for each in found if len(each.features) == size)
        features, targets = (np.concatenate(parts, axis=1) for parts in zip(*alike, strict=True))
        shuffled.append((features, targets, random.permutation(targets.shape[1])))
    for step in range(steps):
        yield [
            Examples(features.take(order[step::steps], 1), targets.take(order[step::steps], 1))
            for features, targets, order in shuffled
            if step < len(order)
        ]


class Learner(NamedTuple):
    """The weights, their running average, which is what plays, and Adam's two moments."""

    values: Floats
    average: Floats
    momentum: Floats
    variance: Floats

    @classmethod
    def starting_from(cls, values: Floats) -> Self:
        return cls(values, values, np.zeros_like(values), np.full_like(values, 1e-4))

    def after(self, found: Sequence[Examples], age: int, random: np.random.Generator) -> Self:
        """One pass of AdamW. With `age`, in generations, steps shrink and the average lengthens."""
        values, average, momentum, variance = self
        rate, memory = _RATE / (1 + age / _HALF_RATE_AGE), min(20 * age, _LONGEST_AVERAGE)
        for batch in _batches(found, random):
            slope = np.sum([gradient(values, *each) for each in batch], axis=0) / _BATCH
            momentum = momentum + 0.1 * (slope - momentum)
            variance = variance + 0.005 * (slope * slope + 1e-14 - variance)
            values = values - rate * (momentum / np.sqrt(variance) + _DECAY * values)
            average = average + (values - average) / memory
        return type(self)(values, average, momentum, variance)

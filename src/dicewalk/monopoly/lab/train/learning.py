"""The network in NumPy, with its gradient, TD(lambda) targets and the optimiser."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dicewalk.monopoly.match.episodes import FEATURE_NAMES, Episodes
from dicewalk.monopoly.model.network import FEATURES, SHAPES, SIZE, WIDTH, matrices, stack

Floats = NDArray[np.float32]

_LAMBDA = 0.85
_BATCH = 1024
_RATE, _HALF_RATE_AGE = 3e-3, 40
_LONGEST_AVERAGE = 2_500
_DECAY = 0.01
_GIFT_PENALTY, _SLIGHT_HARM = 5.0, 0.01
_FIRST_GUESS = {"worth": 2.0, "coming": 1.5, "affordable_root": 1.0, "ready": 0.5, "claims": 0.5}


def first_guess() -> Floats:
    """Small random weights, and one path that likes deeds and rent, so that the first games end."""
    values, random = np.zeros(SIZE, np.float32), np.random.default_rng(0)
    first, second, third = stack(values, 3)
    first[:] = random.normal(0, 0.2, first.shape)
    second[:] = random.normal(0, 0.1, second.shape)
    third[:] = random.normal(0, 0.01, third.shape)
    first[:, 0], second[:, [0, WIDTH]] = 0, 0
    second[0, 0] = third[0, 0] = 1
    for name, weight in _FIRST_GUESS.items():
        first[FEATURE_NAMES[name], 0] = weight
    return np.tile(values[: SIZE // 2], 2)


def _forward(values: Floats, features: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """As `expert.evaluation`, for features by seat and position. The last chance is nobody's."""
    seats, positions, _ = features.shape
    first, second, third = stack(values, seats)
    hidden = features.reshape(-1, FEATURES) @ first
    np.maximum(hidden, 0, out=hidden)
    pooled = hidden.reshape(seats, positions, -1).sum(axis=0)
    joint = (hidden @ second[:, :WIDTH]).reshape(seats, positions, -1)
    joint += pooled @ second[:, WIDTH:]
    rows = np.maximum(joint, 0, out=joint).reshape(-1, WIDTH)
    winning, stalling = (third @ rows.T).reshape(2, seats, positions)
    scores = np.vstack([winning, stalling.mean(axis=0)])
    odds = np.exp(scores - scores.max(axis=0))
    return hidden, pooled, rows, odds / odds.sum(axis=0)


def chances(values: Floats, features: Floats) -> Floats:
    return _forward(values, features)[-1]


def gradient(values: Floats, features: Floats, targets: Floats) -> Floats:
    """Of the cross-entropy, summed over the positions. Targets may have any weight or sign."""
    seats, positions, _ = features.shape
    _, second, third = stack(values, seats)
    hidden, pooled, joint, predicted = _forward(values, features)
    errors = predicted * targets.sum(axis=0) - targets
    heads = np.stack([errors[:-1].ravel(), np.tile(errors[-1] / seats, seats)])
    own = heads.T @ third
    own *= joint > 0
    shared = own.reshape(seats, positions, -1).sum(axis=0)
    back = own @ second[:, :WIDTH].T
    back.reshape(seats, positions, -1)[:] += shared @ second[:, WIDTH:].T
    back *= hidden > 0
    middle = np.hstack([hidden.T @ own, pooled.T @ shared])
    parts = (features.reshape(-1, FEATURES).T @ back, middle, heads @ joint)
    slope = np.zeros_like(values)
    for matrix, part in zip(stack(slope, seats), parts, strict=True):
        matrix[:] = part
    return slope


class Examples(NamedTuple):
    """Positions with the same number of seats playing. The seat is the first axis."""

    features: Floats
    targets: Floats


def _returns(episodes: Episodes, estimates: Floats, rows: NDArray[np.int64]) -> Floats:
    """For each of these positions its lambda-return: a blend of later estimates and the result."""
    games, cut, estimates = episodes.games[rows], episodes.cut[rows], estimates[rows]
    targets = np.eye(estimates.shape[1], dtype=np.float32)[episodes.winners[games]]
    from_the_end = np.searchsorted(games, games, "right") - np.arange(len(rows)) - 1
    order, trust = np.argsort(from_the_end, kind="stable"), np.where(cut, 0, _LAMBDA)[:, None]
    for after in np.split(order + 1, np.cumsum(np.bincount(from_the_end))[:-1])[1:]:
        targets[after - 1] = trust[after] * targets[after] + (1 - trust[after]) * estimates[after]
    return targets


def examples(values: Floats, episodes: Episodes) -> list[Examples]:
    """Lambda-returns, and a penalty on each gift that the network thinks harms its receiver."""
    playing, positions = episodes.playing, len(episodes.games)
    counts, outcomes = playing.sum(axis=1), playing.shape[1] + 1
    starts, possible = np.cumsum(counts) - counts, np.c_[playing, np.ones(positions, bool)]
    estimates, targets = np.zeros((2, positions, outcomes), np.float32)
    groups = []
    for seats in np.unique(counts):
        rows = np.flatnonzero(counts == seats)
        features = episodes.features[starts[rows] + np.arange(seats)[:, None]]
        places = rows, possible[rows].nonzero()[1].reshape(len(rows), -1).T
        estimates[places] = chances(values, features)
        groups.append((features, places))
    real, gifts = np.flatnonzero(episodes.receivers < 0), np.flatnonzero(episodes.receivers >= 0)
    targets[real] = _returns(episodes, estimates, real) * ~episodes.cut[real, None]
    receivers = episodes.receivers[gifts]
    harm = estimates[gifts - 1, receivers] - estimates[gifts, receivers]
    push = _GIFT_PENALTY * np.clip(harm / _SLIGHT_HARM, 0, 2)
    targets[gifts, receivers] += push
    targets[gifts - 1, receivers] -= push
    return [
        Examples(features.compress(kept, axis=1), targets[places].compress(kept, axis=1))
        for features, places in groups
        for kept in [targets[places].any(axis=0)]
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


def _rotated(values: Floats, bases: Sequence[Sequence[Floats]]) -> Floats:
    pairs = zip(bases, matrices(values), strict=True)
    return np.concatenate([(left.T @ part @ right).ravel() for (left, right), part in pairs])


class Learner(NamedTuple):
    """The weights, their running average, which is what plays, and the optimiser's moments.

    That is SOAP (Vyas and others, 2024): AdamW along the eigenvectors of each matrix's gradient
    covariances. The features are so correlated that Adam alone needs over twice the games.
    """

    values: Floats
    average: Floats
    momentum: Floats
    variance: Floats
    covariances: Floats
    """For each matrix, of its rows and of its columns, padded to one size."""

    @classmethod
    def starting_from(cls, values: Floats) -> Self:
        covariances = np.zeros((len(SHAPES), 2, FEATURES, FEATURES), np.float32)
        return cls(values, values, np.zeros_like(values), np.full_like(values, 1e-4), covariances)

    def after(self, found: Sequence[Examples], age: int, random: np.random.Generator) -> Self:
        """One pass. With `age`, in generations, steps shrink and the average lengthens."""
        values, average, momentum, variance, covariances = *self[:-1], self.covariances.copy()
        sides = [
            (rows[:height, :height], columns[:width, :width])
            for (rows, columns), (height, width) in zip(covariances, SHAPES, strict=True)
        ]
        bases = [[np.linalg.eigh(side).eigenvectors for side in pair] for pair in sides]
        inverses = [[basis.T for basis in pair] for pair in bases]
        rate, memory = _RATE / (1 + age / _HALF_RATE_AGE), min(20 * age, _LONGEST_AVERAGE)
        for batch in _batches(found, random):
            slope = np.sum([gradient(values, *each) for each in batch], axis=0) / _BATCH
            momentum = momentum + 0.1 * (slope - momentum)
            for (rows, columns), part in zip(sides, matrices(slope), strict=True):
                rows += 0.005 * (part @ part.T - rows)
                columns += 0.005 * (part.T @ part - columns)
            squares = _rotated(slope, bases) ** 2 + 1e-14
            # The bound keeps steps short when the bases have just turned.
            variance = np.maximum(variance + 0.01 * (squares - variance), 0.02 * squares)
            step = _rotated(_rotated(momentum, bases) / variance**0.5, inverses)
            values = values - rate * (step + _DECAY * values * (slope != 0))
            average = average + (values - average) / memory
        return type(self)(values, average, momentum, variance, covariances)

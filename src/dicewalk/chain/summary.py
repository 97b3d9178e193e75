"""The figures that describe a length, and a contest between several walkers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from dicewalk.chain.distribution import TAIL, Distribution
from dicewalk.chain.model import Floats
from dicewalk.core.results import in_json

LEVELS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999)

_ROUNDING = 1e-13


@dataclass(frozen=True, kw_only=True)
class Length:
    """How long something lasts. A figure is None where it is infinite or was left out."""

    mean: float | None
    std: float | None
    median: int | None
    mode: int | None
    quantiles: Mapping[float, int | None] | None
    """For each share, the least length by which that share of all games is over."""
    mean_exact: Fraction | None = field(
        default=None, repr=False, metadata=in_json(lambda length: length.mean_exact is not None)
    )


@dataclass(frozen=True, kw_only=True)
class Contest:
    """A game of several players, which ends when the first of them finishes."""

    players: int
    finish_probability: float
    rounds: Length
    """The turns of the winner."""
    mean_turns: float | None
    """The turns of all players together."""
    pmf: Floats = field(repr=False, compare=False)
    """The chance that the game ends in each round."""


def describe(
    mean: float | None, std: float | None, pmf: Floats | None, exact: Fraction | None = None
) -> Length:
    if pmf is None or not pmf.any():
        return Length(mean=mean, std=std, median=None, mode=None, quantiles=None, mean_exact=exact)
    over = np.cumsum(pmf)
    places = np.searchsorted(over, np.array(LEVELS) - _ROUNDING).tolist()
    quantiles = {q: n if n < len(pmf) else None for q, n in zip(LEVELS, places, strict=True)}
    mode = int(np.argmax(pmf >= pmf.max() * (1 - TAIL)))
    return Length(
        mean=mean, std=std, median=quantiles[0.5], mode=mode, quantiles=quantiles, mean_exact=exact
    )


def contest(
    lengths: Distribution, finish: float, certain: bool, players: int
) -> tuple[Contest, tuple[float, ...]]:
    """The contest and each seat's chance to win it, from one player's length if they finish."""
    pmf = lengths.pmf * finish
    # Summed from the far end, so that the small chances there keep their digits.
    before = np.cumsum(pmf[::-1])[::-1] + (lengths.tail * finish + (1 - finish))
    after = np.append(before[1:], before[-1] - pmf[-1])
    rounds = np.arange(len(pmf))
    ends, seat_wins, turns = np.zeros_like(pmf), [], 0.0
    for seat in range(players):
        # Earlier seats have had this turn and not finished; later ones have had a turn fewer.
        wins = pmf * after**seat * before ** (players - 1 - seat)
        seat_wins.append(math.fsum(wins))
        turns += float(wins @ ((rounds - 1) * players + seat + 1))
        ends += wins
    mean = math.fsum(ends * rounds)
    std = math.sqrt(ends @ (rounds - mean) ** 2)
    game = Contest(
        players=players,
        finish_probability=1.0 if certain else math.fsum(seat_wins),
        rounds=describe(mean, std, ends) if certain else describe(None, None, ends),
        mean_turns=turns if certain else None,
        pmf=ends,
    )
    return game, tuple(seat_wins)

"""The courses that are played out, and the figures of their games."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.results import Estimate
from dicewalk.monopoly.lab.advise.drafts import Act
from dicewalk.stats.intervals import share_estimate
from dicewalk.stats.paired import share_difference

FREE, NOTHING = 0, 1
"""The first candidates are always these: leaving everything to the experts, and doing nothing."""

_NO_GAP = Estimate(0.0, (0.0, 0.0))


@dataclass(frozen=True)
class Candidate:
    label: str
    detail: str
    acts: tuple[Act, ...]
    named: bool = False

    @property
    def partner(self) -> int | None:
        return next((act.partner for act in self.acts if act.verb == "trade"), None)


@dataclass(frozen=True)
class Scores:
    """Candidates go by their places. A figure is the advised seat's, unless another is given."""

    seat: int
    candidates: tuple[Candidate, ...]
    playing: tuple[int, ...]
    together: NDArray[np.int64]
    games: int

    def wins(self, place: int, seat: int | None = None) -> Estimate:
        return share_estimate(self._both(place, place, seat), self.games)

    def lead(self, one: int, other: int, seat: int | None = None) -> Estimate:
        if one == other:
            return _NO_GAP
        first, second = self._both(one, one, seat), self._both(other, other, seat)
        differing = first + second - 2 * self._both(one, other, seat)
        return share_difference(self.games, (first - second, differing))

    def is_acceptable(self, place: int) -> bool:
        """False for a trade that clearly costs the partner."""
        partner = self.candidates[place].partner
        return partner is None or not is_loss(self.lead(place, NOTHING, partner))

    def _both(self, one: int, other: int, seat: int | None) -> int:
        table = self.together[self.seat if seat is None else seat]
        return int(table[self.playing.index(one), self.playing.index(other)])


def is_loss(difference: Estimate) -> bool:
    return difference.ci95 is not None and difference.ci95[1] < 0

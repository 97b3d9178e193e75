"""From rolls to whole turns, and from turns to the long run, all in exact fractions.

A turn is at most three rolls, so the expected sum of any score over a turn follows backwards:
E(stage) = sum of p(outcome) (score(outcome) + E(the outcome's next roll)). Scoring the state in
which a turn ends gives the turn table. Scoring every roll gives landing odds and rents.
"""

import logging
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from flint import fmpq, fmpq_mat

from dicewalk.chain.long_run import long_run_exact
from dicewalk.chain.model import Chain
from dicewalk.monopoly.exact.options import Per
from dicewalk.monopoly.movement import Movement, Outcome, Stage

Score = Callable[[Outcome], Iterable[tuple[int, int | Fraction]]]
"""What a roll adds to which columns."""

Rows = list[list[Fraction]]

_log = logging.getLogger(__name__)


def per_turn(movement: Movement, columns: int, score: Score) -> Any:
    """A rational matrix: the expected score of one turn, with a row for each state it starts in."""

    @cache
    def expected(stage: Stage) -> Any:
        own = [fmpq()] * columns
        onward: dict[Stage, Any] = {}
        for outcome in movement.outcomes(stage):
            chance = rational(outcome.probability)
            for column, points in score(outcome):
                own[column] = own[column] + chance * rational(points)
            if outcome.next_roll:
                onward[outcome.next_roll] = onward.get(outcome.next_roll, 0) + chance
        return sum((expected(s) * p for s, p in onward.items()), fmpq_mat(1, columns, own))

    return fmpq_mat([expected(Stage(state)).entries() for state in range(movement.size)])


def turn_matrix(movement: Movement) -> Any:
    return per_turn(movement, movement.size, lambda o: () if o.next_roll else [(o.state, 1)])


def chain_of(rows: Rows) -> Chain:
    return Chain.from_rows([dict(enumerate(row)) for row in rows])


class LongRun:
    """Averages over endless play from the state `start`."""

    def __init__(self, movement: Movement, matrix: Any, start: int = 0) -> None:
        self._movement = movement
        chain = chain_of(fractions(matrix))
        self.turn_shares = long_run_exact(chain, start)
        rolls = per_turn(movement, 1, lambda _: [(0, 1)])
        self.rolls_per_turn = fractions(_row(self.turn_shares) * rolls)[0][0]
        self._weights = {"turn": _row(self.turn_shares), "roll": fmpq_mat(1, movement.size)}
        # A token settles in one closed class for good, and rolls at that class's own rate.
        classes = chain.closed_classes()
        settled = {classes[state] for state, share in enumerate(self.turn_shares) if share}
        for number in settled:
            shares = [s * int(c == number) for s, c in zip(self.turn_shares, classes, strict=True)]
            turns_per_roll = rational(sum(shares)) / (_row(shares) * rolls)[0, 0]
            self._weights["roll"] += _row(shares) * turns_per_roll
        if len(settled) > 1:
            _log.warning(
                "a token ends up confined to one of %d parts of this board. "
                "The figures are averaged over which.",
                len(settled),
            )

    def mean(self, per: Per, columns: int, score: Score) -> list[Fraction]:
        """The average score of a roll or of a turn."""
        return fractions(self._weights[per] * per_turn(self._movement, columns, score))[0]


def rational(value: int | Fraction) -> Any:
    return fmpq(value.numerator, value.denominator)


def fractions(matrix: Any) -> Rows:
    return [[Fraction(int(x.p), int(x.q)) for x in row] for row in matrix.tolist()]


def _row(values: Sequence[Fraction]) -> Any:
    return fmpq_mat([[rational(value) for value in values]])

"""Means found by solving the changed board from the beginning."""

import math
from fractions import Fraction

import numpy as np

from dicewalk.chain.compensated import per_state
from dicewalk.chain.exact import ExactWalk
from dicewalk.chain.model import Chain, Floats, Indices, Mask
from dicewalk.chain.sparse_solver import SparseSolver
from dicewalk.chain.walk import Walk
from dicewalk.race.board import Board
from dicewalk.race.rules import NOWHERE, Numbers, Rules

Mean = float | Fraction


def fresh_mean(walk: Walk, exact: bool = False) -> Mean:
    if not walk.must_finish:
        return math.inf
    if exact:
        return ExactWalk(walk).mean(walk.durations)
    turns = per_state(walk.chain, walk.durations)
    return float(SparseSolver(walk.chain, walk.live).solve(turns)[walk.start])


def sure_to_finish(walk: Walk) -> Mask:
    """The states, reached or not, from which the walk is sure to finish. The goal is not one."""
    return sure_to_end(walk.chain, walk.hopeful, [walk.goal])


def sure_to_end(chain: Chain, hopeful: Mask, ends: list[int]) -> Mask:
    """The other states that are sure to lead to one of `ends`, given those that might."""
    sure = hopeful.copy() if hopeful.all() else ~chain.leading_to(np.flatnonzero(~hopeful))
    sure[ends] = False
    return sure


def fresh_means(board: Board, ends: Numbers) -> Floats:
    """The mean of each variant of the board, whose `jump_ends` are a row of `ends`."""
    walk, starts = _side_by_side(board, ends)
    finishing = walk.live & ~walk.at_risk
    turns = SparseSolver(walk.chain, finishing).solve(per_state(walk.chain, walk.durations))
    return np.where(finishing[starts], turns[starts], np.inf)


class _VariantRules(Rules):
    """The same rules, applied to a row of tokens for each variant."""

    def __init__(self, board: Board, ends: Numbers) -> None:
        super().__init__(board)
        self.origins = np.broadcast_to(self.origins, ends.shape)
        self.ends = ends.ravel()
        self._firsts = np.arange(0, ends.size, ends.shape[1], dtype=np.int32)[:, None]

    def rest(self, squares: Numbers, landed: Numbers) -> Numbers:
        return super().rest(squares, np.where(landed == NOWHERE, landed, landed + self._firsts))


def _side_by_side(board: Board, ends: Numbers) -> tuple[Walk, Indices]:
    """One walk whose first step, which takes no time, picks a variant. And each variant's start."""
    rules = _VariantRules(board, ends)
    rolls = board.dice.weights
    outcomes = [rules.outcome(sixes, roll) for sixes in range(rules.layers) for roll in rolls]
    shape = (len(ends), -1, len(rolls))
    targets = np.stack([outcome.state for outcome in outcomes], axis=-1).reshape(shape)
    turns = np.stack([outcome.turns for outcome in outcomes], axis=-1).reshape(shape)

    variants, states, _ = targets.shape
    firsts = np.arange(variants) * states
    entrance, goal = variants * states, variants * states + 1
    won = targets == board.goal_square * rules.layers
    targets = np.where(won, goal, targets + firsts[:, None, None])
    starts = firsts + board.start * rules.layers
    chain = Chain(
        size=goal + 1,
        sources=np.append(np.arange(entrance).repeat(len(rolls)), np.full(variants, entrance)),
        targets=np.append(targets, starts),
        labels=np.append(np.tile(np.arange(len(rolls)), entrance), np.full(variants, len(rolls))),
        chances=(*board.dice.chances.values(), Fraction(1, variants)),
    )
    return Walk(chain, entrance, goal, np.append(turns, np.zeros_like(starts))), starts

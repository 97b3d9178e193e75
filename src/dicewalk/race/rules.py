"""The rules of play, as a table of what each roll does. The solver and the simulator share it.

A state is `square * layers + sixes`. With no rule about a third six there is one layer, and the
state is the token's square. Otherwise it is the square where the turn began and the run of sixes
since then, which together fix where the token is.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewalk.chain.model import Chain
from dicewalk.chain.walk import Walk
from dicewalk.core.errors import InputError
from dicewalk.race.board import Board

MAX_TABLE_ENTRIES = 24_000_000
NOWHERE = -1

Numbers = NDArray[np.int32]
Move = tuple[int, int]
"""A roll, and the token's square after it."""


@dataclass(frozen=True, eq=False)
class RollTable:
    """Every roll from every state. The two-dimensional arrays are indexed [state, roll]."""

    board: Board
    layers: int
    squares: Numbers
    """Where the token stands in each state."""
    next_state: Numbers
    turns: Numbers
    """The turns that a roll completes: 0 if another roll follows, more if some are missed."""
    landed: Numbers
    """The square that the token lands on, before any jump. NOWHERE if it does not land."""

    @property
    def rolls(self) -> list[int]:
        return list(self.board.dice.weights)

    @property
    def start(self) -> int:
        return self.board.start * self.layers

    @property
    def goal(self) -> int:
        return self.board.goal_square * self.layers

    @property
    def turns_are_rolls(self) -> bool:
        return self.board.roll_again is None and not self.board.miss_turn

    @cached_property
    def walk(self) -> Walk:
        """The game as a walk in which each edge is a roll, labelled by its place in `rolls`."""
        states, rolls = self.next_state.shape
        moving = self._moving_states()
        chain = Chain(
            size=states,
            sources=np.repeat(moving, rolls),
            targets=self.by_edge(self.next_state),
            labels=np.tile(np.arange(rolls, dtype=np.int16), len(moving)),
            chances=tuple(self.board.dice.chances.values()),
        )
        return Walk(chain, self.start, self.goal, self.by_edge(self.turns))

    def by_edge(self, values: Numbers) -> Numbers:
        """An array indexed [state, roll], in the order of the walk's edges."""
        return values[self._moving_states()].ravel()

    def _moving_states(self) -> Numbers:
        return np.delete(np.arange(len(self.squares), dtype=np.int32), self.goal)


class Outcome(NamedTuple):
    """What one roll does, for every square at once."""

    state: Numbers
    turns: Numbers
    landed: Numbers


def roll_table(board: Board) -> RollTable:
    rules = Rules(board)
    shape = (board.size + 1, rules.layers, len(board.dice.weights))
    next_state, turns, landed = (np.empty(shape, dtype=np.int32) for _ in range(3))
    squares = np.empty(shape[:2], dtype=np.int32)
    for sixes in range(rules.layers):
        squares[:, sixes] = rules.square_after(sixes)
        for column, roll in enumerate(board.dice.weights):
            at = (slice(None), sixes, column)
            next_state[at], turns[at], landed[at] = rules.outcome(sixes, roll)
    flat = (array.reshape(-1, shape[2]) for array in (next_state, turns, landed))
    return RollTable(board, rules.layers, squares.ravel(), *flat)


def jump_ends(board: Board) -> Numbers:
    """For each square, where a token that lands on it comes to rest."""
    ends = np.arange(board.size + 1, dtype=np.int32)
    sources, targets = np.array(board.jumps, dtype=np.int32).reshape(-1, 2).T
    ends[sources] = targets
    while board.chain and not np.array_equal(further := ends[ends], ends):
        ends = further
    return ends


class Rules:
    """Each rule, applied to a token on every square at once."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.layers = _count_layers(board)
        entries = (board.size + 1) * self.layers * len(board.dice.weights)
        if entries > MAX_TABLE_ENTRIES:
            raise InputError(
                f"these rules give {entries:,} pairs of a position and a roll, and the limit is "
                f"{MAX_TABLE_ENTRIES:,}. Use fewer squares, or dice with fewer totals."
            )
        self.origins = np.arange(board.size + 1, dtype=np.int32)
        self.ends = jump_ends(board)
        self.missed = np.zeros_like(self.origins)
        for square, turns in board.miss_turn:
            self.missed[square] = turns

    def outcome(self, sixes: int, roll: int) -> Outcome:
        board = self.board
        if board.third_six == "leela":
            return self._leela_outcome(sixes, roll)
        if roll == board.roll_again and sixes == 2:
            home = self.origins if board.third_six == "void" else self._all(board.start)
            return Outcome(home * self.layers, self._all(1), self._all(NOWHERE))

        squares = self.square_after(sixes)
        moved = self._end_turn(squares, self._landing(squares, roll))
        if roll != board.roll_again:
            return moved
        # Winning or missing a turn ends the turn, even on a six.
        again = (moved.turns == 1) & (moved.state != board.goal_square * self.layers)
        onward = moved.state if self.layers == 1 else self.origins * self.layers + sixes + 1
        return Outcome(np.where(again, onward, moved.state), moved.turns * ~again, moved.landed)

    def square_after(self, sixes: int) -> Numbers:
        """Where the token stands after a run of sixes."""
        squares = self.origins
        if self.board.roll_again is not None and self.board.third_six != "leela":
            for _ in range(sixes):
                squares = self.rest(squares, self._landing(squares, self.board.roll_again))
        return squares

    def _leela_outcome(self, sixes: int, roll: int) -> Outcome:
        """Sixes are added up and moved with the roll that ends the run. Exactly three are void."""
        six = self.board.roll_again or 0
        if roll == six:
            longer = self.origins * self.layers + min(sixes + 1, self.layers - 1)
            return Outcome(longer, self._all(0), self._all(NOWHERE))
        landed = self._advance(self.origins, roll + (0 if sixes == 3 else sixes * six))
        entering_roll = six if sixes else roll
        return self._end_turn(self.origins, self._gate(self.origins, landed, entering_roll))

    def _landing(self, squares: Numbers, roll: int) -> Numbers:
        return self._gate(squares, self._advance(squares, roll), roll)

    def _advance(self, squares: Numbers, steps: int) -> Numbers:
        board = self.board
        target = squares + steps
        past_the_end = target > board.size
        if board.overshoot == "win":
            target = np.where((target > board.goal_square) & (steps > 0), board.goal_square, target)
        elif board.overshoot == "bounce":
            target = np.where(past_the_end, 2 * board.size - target, target)
        else:
            target = np.where(past_the_end, squares, target)
        target = np.maximum(target, np.minimum(squares, min(board.start, 1)))
        bounced = past_the_end & (board.overshoot == "bounce")
        return np.where((target != squares) | bounced, target, NOWHERE)

    def _gate(self, squares: Numbers, landed: Numbers, roll: int) -> Numbers:
        """Only an entering roll gets a token off the starting square."""
        board = self.board
        if board.enter and roll not in board.enter:
            return np.where(squares == board.start, NOWHERE, landed)
        if board.enter_square is not None:
            return np.where(squares == board.start, board.enter_square, landed)
        return landed

    def rest(self, squares: Numbers, landed: Numbers) -> Numbers:
        return np.where(landed == NOWHERE, squares, self.ends[landed])

    def _end_turn(self, squares: Numbers, landed: Numbers) -> Outcome:
        rest = self.rest(squares, landed)
        return Outcome(rest * self.layers, 1 + self.missed[rest] * (landed != NOWHERE), landed)

    def _all(self, value: int) -> Numbers:
        return np.full_like(self.origins, value)


def _count_layers(board: Board) -> int:
    """How many different runs of sixes the rules must tell apart."""
    if board.roll_again is None or board.third_six == "move":
        return 1
    if board.third_six != "leela":
        return 3
    # From this many sixes on, every move runs off the board in the same way.
    span = board.size * (2 if board.overshoot == "bounce" else 1) - min(0, *board.dice.weights)
    return max(span // board.roll_again + 1, 4) + 1

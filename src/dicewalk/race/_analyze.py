"""How long a race lasts, solved exactly."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dicewalk.chain.length import LengthAnalysis, LengthSolver
from dicewalk.chain.model import Floats
from dicewalk.chain.summary import Length
from dicewalk.race.board import Board
from dicewalk.race.boardfile.loading import DEFAULT_BOARD, BoardLike, load
from dicewalk.race.occupancy import Occupancy, occupancy
from dicewalk.race.rules import NOWHERE, Move, RollTable, roll_table


@dataclass(frozen=True)
class JumpUse:
    from_: int
    to: int
    uses: float
    """How often the jump is taken in a game, on average."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis(LengthAnalysis):
    """One player's game on a board. The arrays by square run from 0 to the last."""

    kind = "race analyze"

    mean_rolls: float | None
    rolls: Length | None
    """The length of finished games in rolls, where the rules make that differ from turns."""
    shortest_game: tuple[Move, ...] | None
    trap_squares: tuple[int, ...]
    """The squares that a token can reach, but never finish from."""
    visits: Floats
    """The rolls made from each square in a game, on average."""
    turns_remaining: Floats
    """From a turn that begins on each square: NaN if none does, infinite if it may be trapped."""
    jumps: tuple[JumpUse, ...] = field(repr=False)
    board: Board

    @cached_property
    def whereabouts(self) -> Occupancy:
        """Where the token may be after each turn, until 99% of the games that end have ended."""
        length = self.if_finished or self
        over = length.quantiles and length.quantiles[0.99]
        last_turn = over or 3 * (length.mean or self.board.size)
        return occupancy(roll_table(self.board), int(last_turn))


def analyze(board: BoardLike = DEFAULT_BOARD, *, exact: bool = False, players: int = 1) -> Analysis:
    """Solve a board's Markov chain. `exact` adds fractions, and `players` each seat's chances."""
    board = load(board)
    table = roll_table(board)
    turns = LengthSolver(table.walk, exact=exact)
    fields = turns.fields(players)
    rolls = None
    if not table.turns_are_rolls:
        rolls = LengthSolver(table.walk.in_steps(), exact=exact, like=turns).if_finished
    return Analysis(
        **fields,
        mean_rolls=rolls.mean if rolls and table.walk.must_finish else fields["mean"],
        rolls=rolls,
        shortest_game=_moves(table, turns.shortest.edges) if turns.shortest else None,
        trap_squares=tuple(np.flatnonzero(table.walk.trapped[:: table.layers]).tolist()),
        visits=np.bincount(table.squares, turns.absorption.visits, board.size + 1).astype(float),
        turns_remaining=_turns_remaining(turns)[:: table.layers],
        jumps=_jump_uses(table, turns.absorption.edge_counts()),
        board=board,
    )


def _moves(table: RollTable, edges: list[int]) -> tuple[Move, ...]:
    chain = table.walk.chain
    rolls = np.array(table.rolls)[chain.labels[edges]]
    return tuple(zip(rolls.tolist(), table.squares[chain.targets[edges]].tolist(), strict=True))


def _turns_remaining(turns: LengthSolver) -> Floats:
    remaining = turns.moments.remaining if turns.moments else np.nan
    return np.where(turns.walk.at_risk, np.inf, remaining)


def _jump_uses(table: RollTable, edge_counts: Floats) -> tuple[JumpUse, ...]:
    board = table.board
    landed = table.by_edge(table.landed)
    lands = landed != NOWHERE
    landings = np.bincount(landed[lands], edge_counts[lands], board.size + 1)
    uses = {source: float(landings[source]) for source, _ in board.jumps}
    if board.chain:
        _pass_along_chains(uses, dict(board.jumps))
    return tuple(JumpUse(source, target, uses[source]) for source, target in board.jumps)


def _pass_along_chains(uses: dict[int, float], jumps: dict[int, int]) -> None:
    """Whoever takes a jump also takes the one that starts where it ends."""
    feeders = Counter(jumps.values())
    ready = [source for source in jumps if not feeders[source]]
    while ready:
        source = ready.pop()
        if (target := jumps[source]) in jumps:
            uses[target] += uses[source]
            feeders[target] -= 1
            if not feeders[target]:
                ready.append(target)

"""A board's Markov chain, for other tools."""

from dataclasses import dataclass

from dicewalk.chain.export import ChainExport, walk_fields
from dicewalk.chain.model import Indices
from dicewalk.race.board import Board
from dicewalk.race.boardfile.loading import DEFAULT_BOARD, BoardLike, load
from dicewalk.race.rules import roll_table


@dataclass(frozen=True, kw_only=True, eq=False)
class Export(ChainExport):
    """One player's game on a board. A step is one roll."""

    kind = "race export"

    board: Board

    @property
    def squares(self) -> Indices:
        """Where the token stands in each state."""
        return self.variables["square"]


def export(board: BoardLike = DEFAULT_BOARD) -> Export:
    """The chain of the states that a token can reach, to take as a matrix or write to a file."""
    table = roll_table(load(board))
    fields, states = walk_fields(table.walk)
    variables: dict[str, Indices] = {"square": table.squares[states]}
    if table.layers > 1:
        # In this order, as PRISM wants states sorted by their variables.
        began, sixes = divmod(states, table.layers)
        variables = {"turn_began": began, "sixes": sixes, **variables}
    return Export(**fields, variables=variables, board=table.board)

"""The chance of going from each state to each other in one whole turn."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Unpack

import numpy as np

from dicewalk.chain.model import Chain, Floats
from dicewalk.core.results import NOT_IN_JSON, Table
from dicewalk.monopoly.edition import DEFAULT_EDITION, EditionLike
from dicewalk.monopoly.exact.options import (
    IF_EXACT,
    MovementOptions,
    MovementResult,
    inputs,
    movement_for,
)
from dicewalk.monopoly.exact.turns import chain_of, fractions, turn_matrix


@dataclass(frozen=True, kw_only=True, eq=False)
class TurnTable(MovementResult):
    """`matrix[i, j]` is the chance that a turn begun in state i ends in state j."""

    kind = "monopoly table"

    states: tuple[str, ...]
    jail_states: tuple[int, ...]
    matrix: Floats
    matrix_exact: tuple[tuple[Fraction, ...], ...] | None = field(metadata=IF_EXACT)
    chain: Chain = field(metadata=NOT_IN_JSON)

    def _table(self) -> Table:
        # Names repeat, so each carries its number.
        names = [f"{number} {name}" for number, name in enumerate(self.states)]
        rows = self.matrix_exact or self.matrix.tolist()
        return Table(["from", *names], ([n, *row] for n, row in zip(names, rows, strict=True)))


def table(
    edition: EditionLike = DEFAULT_EDITION,
    *,
    exact: bool = False,
    **options: Unpack[MovementOptions],
) -> TurnTable:
    """The state-to-state table of a whole turn, with doubles, jail and chains of cards."""
    movement = movement_for(edition, options)
    rows = fractions(turn_matrix(movement))
    return TurnTable(
        **inputs(movement, exact),
        states=movement.state_names,
        jail_states=movement.jail_states,
        matrix=np.array(rows, dtype=np.float64),
        matrix_exact=tuple(map(tuple, rows)) if exact else None,
        chain=chain_of(rows),
    )

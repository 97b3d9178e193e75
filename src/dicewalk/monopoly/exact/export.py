"""The table of a whole turn as a Markov chain, for other tools."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from dicewalk.chain.export import ChainExport
from dicewalk.monopoly.exact.options import MovementOptions
from dicewalk.monopoly.exact.table import table
from dicewalk.monopoly.model.edition import DEFAULT_EDITION, EditionLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Export(ChainExport):
    """One token's movement, from Go. A step is one turn, and the states are those of `table`."""

    kind = "monopoly export"

    states: tuple[str, ...]
    notes: tuple[str, ...]


def export(edition: EditionLike = DEFAULT_EDITION, **options: Unpack[MovementOptions]) -> Export:
    """The chain of `table`, to take as a matrix or write to a file."""
    turns = table(edition, **options)
    return Export(
        start=0,
        goal=None,
        variables={"state": np.arange(len(turns.states))},
        states=turns.states,
        notes=turns.notes,
        _chain=turns.chain,
        _durations=np.ones_like(turns.chain.sources),
    )

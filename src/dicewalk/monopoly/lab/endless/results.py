"""What `ruin` and `endless` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.records import Integers
from dicewalk.core.results import Estimate, Floats, Interval, Table
from dicewalk.monopoly.games.figures import Survival, cells, headings
from dicewalk.monopoly.lab.endless.tallies import Timings
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.position import Position, apart_from, row_names
from dicewalk.monopoly.model.rules import RuleSet
from dicewalk.monopoly.model.strategy import Strategy
from dicewalk.runner.job import Simulated


@dataclass(frozen=True, kw_only=True)
class PlayerRuin:
    """One player's prospects, if both play on for ever."""

    seat: int
    wealth: int
    drift: float
    """The exact mean gain in a round."""
    theta: float
    """0 if ruin is certain. Infinite if there is no root, because losses cannot run on."""
    tilted_drift: float
    hotels: int
    ruin: Mapping[str, Estimate]
    """The chance of ever being ruined: "brownian", "asymptotic" and "importance"."""
    direct: Estimate
    """The chance of being ruined within the result's `rounds`."""


class Ruin(Survival, Simulated):
    """The chance of ruin on a frozen board. Each of `num_games` is one set of tilted paths."""

    kind: ClassVar[str] = "monopoly ruin"

    players: tuple[PlayerRuin, ...]
    either_ruined: Estimate
    """The joint estimate, which is unbiased."""
    estimates: Mapping[str, Estimate]
    """Each of the five estimates that either is ruined."""
    timings: Timings
    plain_paths: int
    """The untilted paths behind "direct", "brownian" and the survival curve."""
    capped_paths: int
    notes: tuple[str, ...]
    rounds: int
    batch_size: int
    batches: int
    position: Position | None
    rules: RuleSet
    strategies: tuple[Strategy, ...]
    edition: Edition = field(repr=False)

    def _table(self) -> Table:
        names = apart_from("either", row_names(self.position, len(self.strategies)))
        groups = {names[p.seat - 1]: {"direct": p.direct, **p.ruin} for p in self.players}
        rows = [
            (who, name, *cells(estimate))
            for who, estimates in {**groups, "either": self.estimates}.items()
            for name, estimate in estimates.items()
        ]
        labels = ("ruined", "estimator")
        return Table((*labels, *headings("chance")), rows, labels)


@dataclass(frozen=True, kw_only=True, eq=False)
class _Figure:
    def __post_init__(self) -> None:
        for array in vars(self).values():
            array.flags.writeable = False


@dataclass(frozen=True, kw_only=True, eq=False)
class WealthPaths(_Figure):
    """The paper's figure 3: the first few games that reached Stage 2, from their start."""

    rounds: Integers
    wealth: Integers
    """By game, entry of `rounds` and player. Once a game is over, its last figures repeat."""
    stage2_round: Integers


@dataclass(frozen=True, kw_only=True, eq=False)
class BoardDrifts(_Figure):
    """Figures 4 and 5: a row for each of the first boards of Stage 2, and a column a player."""

    chain: Floats
    simulated: Floats
    simulated_error: Floats
    """One standard error."""
    tilted: Floats
    """Under the player's own tilt, where there is one."""
    hotels: Integers
    changed: NDArray[np.bool_]
    """For each board, whether the players changed it along the simulated path."""


@dataclass(frozen=True, kw_only=True, eq=False)
class CloseCalls(_Figure):
    """Figure 6: the chance of ending, on the first boards where "asymptotic" is 0.01 to 0.99."""

    brownian: Floats
    asymptotic: Floats
    importance: Floats
    joint: Floats


class Endless(Survival, Simulated):
    """The chance that a game never ends. `survival` is the paper's figure 1."""

    kind: ClassVar[str] = "monopoly endless"

    never_ends: Mapping[str, Estimate]
    """By estimator. One that is left out has an undefined value.

    "importance" is the paper's, which caps each pair of paths at 1. Where players are in danger
    in Stage 2, that makes it too high.
    """
    best_estimator: str
    """The one to quote: "joint", or "direct" if the run saw cause to doubt it."""
    left_out: Mapping[str, str]
    """Why, for each estimator whose assumptions fail."""
    timings: Timings
    stage2: float
    """The share of games that reached Stage 2."""
    stage2_ci95: Interval | None
    undecided_games: int
    """Those that neither ended nor reached Stage 2."""
    doomed_boards: int | None
    """Boards of Stage 2 on which a player's drift was zero or less."""
    changed_boards: int | None
    """Boards of Stage 2 that the players went on to change, though not short of cash."""
    capped_paths: int
    notes: tuple[str, ...]
    wealth_paths: WealthPaths
    drifts: BoardDrifts
    close_calls: CloseCalls
    players: int
    threshold: int
    rounds: int
    batch_size: int
    batches: int
    rules: RuleSet
    strategies: tuple[Strategy, ...]
    edition: Edition = field(repr=False)

    def _table(self) -> Table:
        why = self.left_out
        rows = [(name, *cells(each), why.get(name, "")) for name, each in self.never_ends.items()]
        return Table(("estimator", *headings("never_ends"), "left_out"), rows)

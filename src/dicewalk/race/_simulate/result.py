"""The result of simulating a race, and its check against the exact answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

import numpy as np

from dicewalk.chain.absorption import Absorption
from dicewalk.chain.distribution import MAX_WORK, distribution
from dicewalk.chain.model import Floats
from dicewalk.core.errors import InputError
from dicewalk.core.results import Interval, Table
from dicewalk.race.board import Board
from dicewalk.race.kernel.simulator import Counts
from dicewalk.race.rules import Move, RollTable
from dicewalk.runner.job import RunFacts, Simulated
from dicewalk.runner.record import Record
from dicewalk.stats.chi_squared import ChiSquared, chi_squared
from dicewalk.stats.intervals import mean_estimate, power_sums, sample_variance, share_estimate

_MAX_CHECKED_ENTRIES = 1_500_000


class RaceTally(TypedDict):
    lengths: Counts
    unfinished: Counts
    roll_sums: Floats
    shortest_game: Counts
    longest_game: Counts
    run_sums: Floats
    run_shortest: Floats
    run_longest: Floats


class ExactCheck(NamedTuple):
    mean: float | None
    finish_probability: float
    pmf: Floats | None


@dataclass(frozen=True)
class Run:
    """One row of the table of runs. The lengths are those of its finished games."""

    games: int
    mean: float
    ci95: Interval | None
    shortest: int | None
    longest: int | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Simulation(Simulated):
    """Games of one player. Lengths are in turns, and are those of the finished games."""

    kind = "race simulate"

    mean: float
    """NaN if no game finished."""
    ci95: Interval | None
    std: float
    mean_rolls: float
    mean_rolls_ci95: Interval | None
    counts: Mapping[int, int]
    """The number of games of each length."""
    unfinished: float
    """The share of games that were trapped, or cut off at `max_turns`."""
    unfinished_ci95: Interval | None
    trapped_games: int
    cut_off_games: int
    max_turns: int
    shortest: int | None
    longest: int | None
    shortest_game: tuple[Move, ...]
    longest_game: tuple[Move, ...]
    runs: tuple[Run, ...]
    exact_mean: float | None
    """The solver's mean over finished games. This and the next three are None on a huge board."""
    exact_finish_probability: float | None
    exact_pmf: Floats | None = field(repr=False)
    chi_squared: ChiSquared | None
    """The test of `counts` and the unfinished games against the exact distribution."""
    notes: tuple[str, ...]
    board: Board

    def _table(self) -> Table:
        pmf = () if self.exact_pmf is None else self.exact_pmf
        rows = (
            (turns, games, games / self.num_games, pmf[turns] if turns < len(pmf) else None)
            for turns, games in self.counts.items()
        )
        return Table(("turns", "games", "share", "exact_probability"), rows)


def exact_check(table: RollTable) -> ExactCheck | None:
    """What the solver says, if it can say so within a second or two."""
    walk = table.walk
    if not walk.can_finish:
        return ExactCheck(None, 0.0, None)
    if table.next_state.size > _MAX_CHECKED_ENTRIES:
        return None
    try:
        absorption = Absorption(walk)
        moments = absorption.moments(walk.durations)
    except InputError:  # Too slow a game to solve can still be played.
        return None
    finish = float(absorption.finish[walk.start])
    lengths = distribution(absorption, walk.durations, moments, MAX_WORK / 4)
    return ExactCheck(moments.mean, finish, None if lengths is None else lengths.pmf * finish)


def summarize(
    record: Record[RaceTally],
    table: RollTable,
    max_turns: int,
    exact: ExactCheck | None,
    run: RunFacts,
) -> Simulation:
    tally = record.tally
    counts: dict[int, int] = dict(tally["lengths"].tolist())
    finished, total, squares = power_sums(counts)
    turns = mean_estimate(finished, total, squares)
    rolls = (
        turns if table.turns_are_rolls else mean_estimate(finished, *tally["roll_sums"].tolist())
    )
    trapped, cut_off = tally["unfinished"].tolist()
    unfinished = share_estimate(trapped + cut_off, record.games)
    longest_game = tuple(map(tuple, tally["longest_game"].tolist()))
    notes = []
    if exact is None:
        notes.append("The exact answer is left out, as it would be slow. Try `race analyze`.")
    if cut_off and finished:
        notes.append("The games that were cut off are left out of the mean, which is thus too low.")
    if longest_game and longest_game[-1][1] != table.board.goal_square:
        notes.append(f"A game is listed only as far as roll {len(longest_game):,}.")
    return Simulation(
        **run,
        record=record,
        mean=turns.value,
        ci95=turns.ci95,
        std=math.sqrt(sample_variance(finished, total, squares)),
        mean_rolls=rolls.value,
        mean_rolls_ci95=rolls.ci95,
        counts=counts,
        unfinished=unfinished.value,
        unfinished_ci95=unfinished.ci95,
        trapped_games=trapped,
        cut_off_games=cut_off,
        max_turns=max_turns,
        shortest=min(counts, default=None),
        longest=max(counts, default=None),
        shortest_game=tuple(map(tuple, tally["shortest_game"].tolist())),
        longest_game=longest_game,
        runs=_runs(tally),
        exact_mean=exact and exact.mean,
        exact_finish_probability=exact and exact.finish_probability,
        exact_pmf=exact and exact.pmf,
        chi_squared=_fit(counts, record.games, exact, max_turns),
        notes=tuple(notes),
        board=table.board,
    )


def _runs(tally: RaceTally) -> tuple[Run, ...]:
    runs = []
    columns = (a.tolist() for a in (tally["run_sums"], tally["run_shortest"], tally["run_longest"]))
    for (unfinished, finished, total, squares), low, high in zip(*columns, strict=True):
        mean = mean_estimate(int(finished), total, squares)
        ends = (int(low), int(high)) if finished else (None, None)
        if games := int(unfinished + finished):
            runs.append(Run(games, mean.value, mean.ci95, *ends))
    return tuple(runs)


def _fit(
    counts: Mapping[int, int], games: int, exact: ExactCheck | None, max_turns: int
) -> ChiSquared | None:
    if exact is None or exact.pmf is None:
        return None
    pmf = exact.pmf[: max_turns + 1]
    observed = [counts.get(turns, 0) for turns in range(len(pmf))]
    # All else, whether longer or never finished, makes one more class.
    chances = np.append(pmf, max(1 - math.fsum(pmf), 0))
    return chi_squared([*observed, games - sum(observed)], chances.tolist())

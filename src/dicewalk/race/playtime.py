"""How long a whole table plays on board after board: solved where it can be, and else played."""

import math
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from typing import Any, Literal, Self

from dicewalk.core.errors import InputError, whole_number
from dicewalk.core.results import NOT_IN_JSON, Estimate, in_json
from dicewalk.game.summary import Summary, estimate
from dicewalk.race.exact.limits import QUICK, Budget, TooLargeError
from dicewalk.race.exact.solve import solve
from dicewalk.race.figures import Endings, Minutes, Skill, endings, minutes
from dicewalk.race.model.board import Board
from dicewalk.race.model.lineup import BEST, Lineup
from dicewalk.race.simulation.fun import Fun
from dicewalk.race.simulation.result import Simulation
from dicewalk.runner.run import (
    MAX_GAMES,
    MAX_SEED,
    RunOptions,
    checked_jobs,
    checked_precision,
    checked_seed,
    run,
    with_default_games,
)

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)

_IF_SIMULATED = in_json(lambda playtime: playtime.method == "simulated")
_IF_CHOICES = in_json(lambda playtime: playtime.strategies)


@dataclass(frozen=True, kw_only=True)
class Playtime:
    """Lengths are in the turns of all players, and are those of the games that somebody wins.

    An exact figure has no interval. If nobody wins, the lengths are NaN.
    """

    method: Literal["exact", "simulated"]
    mean: Estimate
    std: float
    quantiles: dict[float, Estimate]
    """For each share, the least length by which that share of the games is over."""
    minutes: Minutes[Estimate] | None = field(metadata=in_json(lambda playtime: playtime.minutes))
    seat_wins: tuple[Estimate, ...]
    endings: Endings[Estimate]
    trap: bool
    """Whether a game may never end or, if simulated, whether one did not."""
    fun: Fun | None = field(default=None, metadata=_IF_SIMULATED)
    strategies: tuple[str, ...] = field(default=(), metadata=_IF_CHOICES)
    skill: Skill[Estimate] | None = field(default=None, metadata=_IF_CHOICES)
    summary: Summary[Any] = field(repr=False, compare=False, metadata=NOT_IN_JSON)
    num_games: int = field(default=0, metadata=_IF_SIMULATED)
    seed: int | None = field(default=None, metadata=_IF_SIMULATED)

    @classmethod
    def of(cls, summary: Summary[Any], lineup: Lineup, **more: Any) -> Self:
        if not (summary.games or len(summary.lengths)):
            raise InputError("games on this board last too long to be timed.")
        return cls(
            method="simulated" if summary.games else "exact",
            mean=estimate(summary.mean),
            std=summary.std,
            quantiles={level: estimate(summary.quantile(level)) for level in LEVELS},
            minutes=minutes(summary, lineup, estimate),
            seat_wins=tuple(map(estimate, summary.seat_wins)),
            endings=endings(summary, estimate),
            trap=not summary.must_end,
            summary=summary,
            num_games=summary.games,
            **more,
        )

    @classmethod
    def played(cls, games: Simulation, lineup: Lineup) -> Self:
        if games.interrupted:
            raise KeyboardInterrupt
        more = {key: getattr(games, key) for key in ("fun", "seed", "strategies", "skill")}
        return cls.of(games.summary, lineup, **more)

    @property
    def is_sound(self) -> bool:
        """Whether every game ends, and some are won."""
        return not (self.trap or math.isnan(self.mean.value))


class Evaluator:
    """Takes boards in turn. Each that is played has the next seed, so their errors are apart."""

    def __init__(
        self,
        games: int | None,
        seed: int | None,
        jobs: int | None,
        budget: Budget | None = QUICK,
        max_turns: int = 100_000,
        precision: float | None = None,
    ) -> None:
        """With no `budget`, nothing is solved."""
        if games is not None:
            games = whole_number(games, "the number of games", 1, MAX_GAMES)
        self._games, self._precision = games, checked_precision(precision)
        self._first_seed, self._jobs = checked_seed(seed), checked_jobs(jobs)
        self._budget, self._max_turns = budget, max_turns
        self._runs = self.num_games = 0

    @property
    def seed(self) -> int | None:
        """None until a board is played."""
        return self._first_seed if self._runs else None

    def evaluate(self, board: Board, lineup: Lineup, effort: int = 1) -> Playtime:
        """If the board must be played, it gets `effort` times the usual number of games."""
        with suppress(TooLargeError):
            if self._budget:
                return _solved(board, lineup, self._budget)
        return self._play(board, lineup, self._games and min(self._games * effort, MAX_GAMES))

    def _play(self, board: Board, lineup: Lineup, games: int | None) -> Playtime:
        from dicewalk.race.simulation.job import RaceJob  # An exact answer must not wait for Numba.

        job = RaceJob(board, self._max_turns, None, lineup)
        job = job.seated((), self._jobs, None) if board.choice_keys else job.on_best_kernel()
        seed = (self._first_seed + self._runs) % (MAX_SEED + 1)
        options = RunOptions(games=games, precision=self._precision, seed=seed, jobs=self._jobs)
        result = run(job, **with_default_games(options, job.quick_games))
        game = Playtime.played(result, lineup)
        self._runs += 1
        if result.cut_off_games:
            raise InputError(f"some games pass {self._max_turns:,} turns, too long to be timed.")
        self.num_games += result.num_games
        if self._budget and result.strategies and result.exact_seat_wins:  # A table gave them.
            return replace(game, seat_wins=tuple(map(estimate, result.exact_seat_wins)))
        return game


def _solved(board: Board, lineup: Lineup, budget: Budget) -> Playtime:
    if not board.choice_keys:
        return Playtime.of(solve(board, lineup.squares(board), budget).summary, lineup)
    from dicewalk.race.strategies.seating import Seating

    if lineup.players > 2:
        raise TooLargeError("best play is solved for one or two players.")
    seating, names = Seating(board, lineup), lineup.strategies or (BEST,) * lineup.players
    summary, solved = seating.summary(names, budget), seating.skill(budget)
    skill = Skill[Estimate](BEST, *map(estimate, astuple(solved)[1:])) if solved else None
    return Playtime.of(summary, lineup, strategies=names, skill=skill)

"""Searches a strategy's settings for the highest share of wins against a field."""

import logging
import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack

from dicewalk.core.errors import InputError, blame, whole_number
from dicewalk.monopoly.lab.optimize.cma_es import POPULATION, Evolution
from dicewalk.monopoly.lab.optimize.result import Generation, Optimization
from dicewalk.monopoly.lab.optimize.space import Space
from dicewalk.monopoly.lab.tournament.job import TournamentJob, load_tournament
from dicewalk.monopoly.lab.tournament.result import Tournament
from dicewalk.monopoly.match.setup import Seating
from dicewalk.monopoly.model.edition import DEFAULT_EDITION, EditionLike
from dicewalk.monopoly.model.rules import DEFAULT_RULES, RulesLike, load_rules
from dicewalk.monopoly.model.strategy import DEFAULT_STRATEGY, Strategy, StrategyLike
from dicewalk.monopoly.players.seating import listed, refuse_players
from dicewalk.runner.checkpoint import DAMAGED, Checkpoint, open_checkpoint
from dicewalk.runner.job import RunStopped
from dicewalk.runner.record import checksum, expecting_intact
from dicewalk.runner.run import (
    MAX_GAMES,
    MAX_SEED,
    RunOptions,
    checked_jobs,
    checked_seconds,
    sharing_client,
)
from dicewalk.runner.settings import RunSettings

DEFAULT_GAMES = 1_000_000
TRIAL_GAMES = 1_000
FINAL_GAMES = 100_000
MAX_GENERATIONS = 100_000

_SEED_STEP = 0x1E3779B97F4A7C15
_log = logging.getLogger(__name__)


def trial_seed(seed: int, generation: int) -> int:
    """Fresh dice for each generation. The step is odd, so this never comes round to `seed`."""
    return (seed + (generation + 1) * _SEED_STEP) % (MAX_SEED + 1)


@dataclass(frozen=True)
class _Plan(RunSettings):
    base: TournamentJob
    """The starting strategy against the field."""
    vary: tuple[str, ...]
    trial_games: int

    kind = Optimization.kind

    @property
    def revision(self) -> int:
        return self.base.revision


class _Trial(TypedDict):
    candidates: str
    wins: list[float]
    elapsed: float


@dataclass
class _Search:
    """A search in progress. Its scores are all that a checkpoint needs to keep."""

    plan: _Plan
    evolution: Evolution
    checkpoint: Checkpoint
    generations: int
    seconds: float
    trials: list[_Trial] = field(default_factory=list)
    best: Strategy = field(init=False)

    def __post_init__(self) -> None:
        self.best = self.evolution.best
        if self.checkpoint.state is None:
            self.checkpoint.save([])
            return
        with blame(str(self.checkpoint.path)), expecting_intact(DAMAGED):
            self._replay(self.checkpoint.state)
        _log.warning("%s holds %s games of this run.", self.checkpoint.path, f"{self.games:,}")

    @property
    def games(self) -> int:
        return len(self.trials) * POPULATION * self.plan.trial_games

    @property
    def elapsed(self) -> float:
        return self.trials[-1]["elapsed"] if self.trials else 0.0

    @property
    def history(self) -> tuple[Generation, ...]:
        return tuple(
            Generation(
                n * POPULATION * self.plan.trial_games, statistics.fmean(t["wins"]), max(t["wins"])
            )
            for n, t in enumerate(self.trials, 1)
        )

    def job(self, *entrants: Strategy) -> TournamentJob:
        return replace(self.plan.base, strategies=(*entrants, *self.plan.base.strategies[1:]))

    def to_the_end(self, options: RunOptions) -> bool:
        """Play the generations that are left, and say whether that was cut short."""
        self.plan.base.warm_up()  # Before the clock starts.
        try:
            while self._share_done() < 1:
                if not self._next_generation(options):
                    return True
                if progress := options.get("progress"):
                    progress(self.games, min(self._share_done(), 1.0))
                if self.checkpoint.due:
                    self.checkpoint.save(self.trials)
        except (KeyboardInterrupt, RunStopped) as error:
            if not self.trials:
                raise
            if isinstance(error, RunStopped):
                _log.warning("%s", error)
            return True
        finally:
            self.checkpoint.save(self.trials)
        return False

    def _share_done(self) -> float:
        return max(len(self.trials) / self.generations, self.elapsed / self.seconds)

    def _next_generation(self, options: RunOptions) -> bool:
        began = time.perf_counter()
        candidates = self.evolution.propose()
        seed = trial_seed(self.checkpoint.seed, len(self.trials))
        result = _play(self.job(*candidates), self.plan.trial_games, seed, options)
        if not result.interrupted:
            wins = [entrant.wins.value for entrant in result.entrants[:POPULATION]]
            elapsed = self.elapsed + time.perf_counter() - began
            self._learn(_Trial(candidates=self._digest(candidates), wins=wins, elapsed=elapsed))
        return not result.interrupted

    def _learn(self, trial: _Trial) -> None:
        self.evolution.learn(trial["wins"])
        self.best, self.trials = self.evolution.best, [*self.trials, trial]

    def _replay(self, trials: list[_Trial]) -> None:
        if len(trials) > self.generations:
            games = len(trials) * POPULATION * self.plan.trial_games
            raise InputError(f"it holds {games:,} games already. Ask for at least as many.")
        for trial in trials:
            if trial["candidates"] != self._digest(self.evolution.propose()):
                raise InputError(
                    "the optimiser now proposes other strategies than it did then. Resume with "
                    "the same versions of dicewalk, cma and NumPy, or name a new file."
                )
            self._learn(trial)

    def _digest(self, candidates: Sequence[Strategy]) -> str:
        """Built on the start as it was stored, so that no new name or setting changes it."""
        start, vary = self.checkpoint.settings["strategies"][0], set(self.plan.vary)
        return checksum([start | each.model_dump(mode="json", include=vary) for each in candidates])


def _play(job: TournamentJob, games_each: int, seed: int, options: RunOptions) -> Tournament:
    games = games_each * len(job.schedule.tables)
    where: RunOptions = {"jobs": options.get("jobs"), "client": options.get("client")}
    return job.run({**where, "games": games, "seed": seed})


def _generations(options: RunOptions, trial_games: int) -> int:
    games, size = options.get("games"), POPULATION * trial_games
    if games is None:
        return MAX_GENERATIONS if options.get("seconds") else max(DEFAULT_GAMES // size, 1)
    games = whole_number(games, "the number of games", 1, MAX_GAMES)
    if games < size:
        raise InputError(
            f"one generation takes {size:,} games: {trial_games:,} for each of {POPULATION} "
            "candidates. Allow at least that many, or ask for fewer trial games."
        )
    if games // size > MAX_GENERATIONS:
        raise InputError(f"that is over {MAX_GENERATIONS:,} generations. Ask for more trial games.")
    return games // size


def _describe(base: TournamentJob) -> str:
    names = ", ".join(dict.fromkeys(strategy.name for strategy in base.strategies[1:]))
    return f"Learned in {base.game.players}-player {base.game.rules.name} games against {names}"[
        :200
    ]


def _judge(search: _Search, final_games: int, options: RunOptions) -> dict[str, Any]:
    """Play the learned and the starting strategy on the run's own seed, which no trial had."""
    learned = search.best.replace(name="optimized", description=_describe(search.plan.base))
    job = search.job(learned, search.plan.base.strategies[0])
    final = _play(job, final_games, search.checkpoint.seed, options)
    new, old = final.entrants[:2]
    return {
        "strategy": learned,
        "wins": new.wins,
        "unfinished": new.unfinished,
        "start_wins": old.wins,
        "gain": job.scorer(final.record).gap(0, 1),
        "final_games": new.games,
        "interrupted": final.interrupted,
    }


def optimize(
    start: StrategyLike = DEFAULT_STRATEGY,
    *,
    against: Seating = None,
    vary: str | Sequence[str] | None = None,
    rules: RulesLike = DEFAULT_RULES,
    edition: EditionLike = DEFAULT_EDITION,
    players: int | None = None,
    rounds: int | None = None,
    trial_games: int | float = TRIAL_GAMES,
    final_games: int | float = FINAL_GAMES,
    **options: Unpack[RunOptions],
) -> Optimization:
    """Search a strategy's settings for the most wins against a field.

    The search is CMA-ES, whose candidates play on the same dice. What it finds is then judged on
    fresh ones. Ctrl-C ends the search early, and keeps the best so far.

    Parameters
    ----------
    start
        The strategy to start from: a name, a file or a `Strategy`.
    against
        One strategy, or one for each opponent. By default the rule set's own.
    vary
        The settings to search. By default all that can be.
    trial_games, final_games
        The games that each candidate plays, and those that judge the result.
    rules, edition, players, rounds, **options
        As in `simulate`, without `rows` and `precision`. `games` and `seconds` limit the search.

    Returns
    -------
    Optimization
        The `strategy`, its `wins`, and its `gain` over the start.

    Examples
    --------
    >>> found = monopoly.optimize(vary="bid", games=960, trial_games=40, final_games=200, seed=1)
    >>> found.vary, len(found.history)
    (('bid',), 1)
    """
    for unknown in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{unknown}'")
    if options.get("rows") is not None or options.get("precision") is not None:
        raise InputError("a search has no rows or precision. Play a tournament with its strategy.")
    rules = load_rules(rules)
    opponents = listed(against) or [rules.strategy]
    refuse_players([start, *opponents], "a search")
    base = load_tournament([start], opponents, rules, edition, players, None, rounds)
    space = Space.around(base.strategies[0], vary, base.game.board)
    trial = base.whole_cycles(whole_number(trial_games, "the number of trial games", 1, 10**12))
    final = base.whole_cycles(whole_number(final_games, "the number of final games", 1, 10**12))
    checked_jobs(options.get("jobs"))
    budget = _generations(options, trial), checked_seconds(options.get("seconds")) or math.inf
    plan = _Plan(base, space.settings, trial)
    path, seed = options.get("checkpoint"), options.get("seed")
    with (
        open_checkpoint(path, plan, seed) as checkpoint,
        sharing_client(options) as shared,
    ):
        search = _Search(plan, Evolution(space, checkpoint.seed), checkpoint, *budget)
        stopped = search.to_the_end(shared)
        if stopped and not search.trials:
            raise KeyboardInterrupt
        if stopped:
            _log.warning("The search is stopped. Playing the final games of the best so far.")
        figures = _judge(search, final, {"jobs": options.get("jobs")} if stopped else shared)
    return Optimization(
        **{**figures, "interrupted": stopped or figures["interrupted"]},
        num_games=search.games,
        trial_games=trial,
        history=search.history,
        seed=checkpoint.seed,
        elapsed=search.elapsed,
        start=space.start,
        vary=space.settings,
        against=base.strategies[1:],
        players=base.game.players,
        rounds=base.rounds,
        rules=rules,
        edition=base.game.board,
    )

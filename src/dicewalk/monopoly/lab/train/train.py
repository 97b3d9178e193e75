"""Plays a generation of games, learns from them, and does so again."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from dicewalk.core.errors import InputError
from dicewalk.core.results import Estimate
from dicewalk.monopoly.games.simulate import simulate
from dicewalk.monopoly.games.workload import EXPERT_GAMES
from dicewalk.monopoly.lab.generations import (
    Budget,
    Generations,
    check_options,
    games_each,
    load_field,
    play_trial,
    trial_seed,
)
from dicewalk.monopoly.lab.tournament.job import TournamentJob
from dicewalk.monopoly.lab.train.league import RULE_SETS, any_table, league_match
from dicewalk.monopoly.lab.train.learning import Examples, Learner, examples, first_guess
from dicewalk.monopoly.lab.train.result import Milestone, Training
from dicewalk.monopoly.match.episodes import play_episodes
from dicewalk.monopoly.match.setup import Seating
from dicewalk.monopoly.model.edition import DEFAULT_EDITION, EditionLike
from dicewalk.monopoly.model.network import Network
from dicewalk.monopoly.model.rules import DEFAULT_RULES, RulesLike, load_rules
from dicewalk.monopoly.model.strategy import EXPERT, Strategy, StrategyLike
from dicewalk.runner.checkpoint import Checkpoint, former_defaults, open_checkpoint
from dicewalk.runner.record import decode_tally, encode_tally
from dicewalk.runner.run import RunOptions, checked_jobs
from dicewalk.runner.settings import RunSettings
from dicewalk.stats.intervals import difference, scaled

UNTRAINED = "untrained"
_BUDGET = Budget(search=EXPERT_GAMES // 4, final=EXPERT_GAMES // 40)

_TABLES, _TABLE_GAMES = 16, 125
_TABLE_ROUNDS = 200
"""A game that is still going by then is one that nobody wins."""
_CURVE_GAMES = 1_000
_PAST_SELVES = 6
_WARM_START = 100
"""The generations that a given player counts as having had, so that it is changed gently."""


@dataclass(frozen=True)
class _Plan(RunSettings):
    base: TournamentJob
    """The starting player against the field."""
    varied: bool
    warm: bool

    kind = Training.kind

    @property
    def revision(self) -> int:
        return self.base.revision


def _player(values: Any, name: str = "trained") -> Strategy:
    return Strategy(name=name, network=Network.of(values))


class _Trainer(Generations):
    size = _TABLES * _TABLE_GAMES

    def __init__(self, plan: _Plan, checkpoint: Checkpoint) -> None:
        self.plan, self.base, self.checkpoint = plan, plan.base, checkpoint
        self.rule_sets = [*map(load_rules, RULE_SETS)]
        network = plan.base.strategies[0].network
        assert network is not None
        self.learner = Learner.starting_from(network.values)
        self.past: list[Strategy] = []
        self.curve: list[Milestone] = []
        self._times: list[float] = []

    @property
    def times(self) -> Sequence[float]:
        return self._times

    def state(self) -> dict[str, Any]:
        return {
            "learner": encode_tally(self.learner._asdict()),
            "past": [each.to_data() for each in self.past],
            "curve": [[each.games, each.wins.value, each.wins.ci95] for each in self.curve],
            "times": self._times,
        }

    def restore(self, state: Any) -> None:
        arrays = decode_tally(state["learner"])
        self.learner = Learner(**{name: each.astype(np.float32) for name, each in arrays.items()})
        self.past = [Strategy.parse(each) for each in state["past"]]
        self.curve = [Milestone(n, Estimate(wins, tuple(ci95))) for n, wins, ci95 in state["curve"]]
        self._times = state["times"]

    def next_generation(self, options: RunOptions) -> bool:
        began, number = time.perf_counter(), len(self.times) + 1
        seed, player = trial_seed(self.checkpoint.seed, number), _player(self.learner.average)
        with ThreadPoolExecutor(checked_jobs(options.get("jobs"))) as pool:
            tables = list(pool.map(partial(self._play_table, player, seed), range(_TABLES)))
        found = [each for table in tables for each in table]
        age, past, curve = number + _WARM_START * self.plan.warm, self.past, self.curve
        learner = self.learner.after(found, age, np.random.default_rng(seed))
        if round(number**0.5) ** 2 == number:  # Less often as it changes less.
            past = [*past, _player(learner.average, "past")][-_PAST_SELVES:]
            dice = trial_seed(self.checkpoint.seed, 0)
            trial = play_trial(self.job(past[-1]), _CURVE_GAMES, dice, options)
            if trial.interrupted:
                return False
            curve = [*curve, Milestone(number * self.size, trial.entrants[0].wins)]
        times = [*self._times, self.elapsed + time.perf_counter() - began]
        self.learner, self.past, self.curve, self._times = learner, past, curve, times
        return True

    def judge_both_ways(self, learned: Strategy, games: int, options: RunOptions) -> dict[str, Any]:
        """Players who share a network deal more freely, which costs any other at their table.

        So if the field has the starting network, the two also meet a field that has the new one.
        """
        _, figures = self.judge(learned, games, options)
        start, *field = self.base.strategies
        turned = [
            each.replace(network=learned.network) if each.network == start.network else each
            for each in field
        ]
        if turned == field:
            return figures
        job = replace(self.base, strategies=(learned, start, *turned))
        again = play_trial(job, games, trial_seed(self.checkpoint.seed, 0), options)
        return figures | {
            "gain": scaled(difference(figures["gain"], job.scorer(again.record).gap(1, 0)), 0.5),
            "reverse_wins": again.entrants[1].wins,
            "interrupted": figures["interrupted"] or again.interrupted,
        }

    def _play_table(self, player: Strategy, seed: int, number: int) -> list[Examples]:
        random, table = np.random.default_rng([seed, number]), self.base.game
        table = any_table(table, self.rule_sets, random) if self.plan.varied else table
        match = league_match(table, player, self.past, self.plan.varied, random)
        games = range(number * _TABLE_GAMES, (number + 1) * _TABLE_GAMES)
        rounds = match.setup.rules.round_limit or _TABLE_ROUNDS
        learners = [seat for seat, each in enumerate(match.setup.strategies) if each is player]
        return examples(self.learner.average, play_episodes(match, learners, seed, games, rounds))


def train(
    start: StrategyLike | None = EXPERT,
    *,
    against: Seating = None,
    rules: RulesLike = DEFAULT_RULES,
    edition: EditionLike = DEFAULT_EDITION,
    players: int | None = None,
    rounds: int | None = None,
    varied: bool = False,
    final_games: int | float | None = None,
    **options: Unpack[RunOptions],
) -> Training:
    """Learn a player like `expert` for an edition and rules, and judge it on fresh games.

    A network learns each seat's chance to win by TD(lambda), from games against itself, its past
    selves, the built-in strategies and players that lowball, overpay, hoard, refuse to trade or
    search its own model for bargains.

    Parameters
    ----------
    start
        A learned player to go on from, or "untrained" to start from nothing.
    against
        The field that judges it: one strategy, or one for each seat. By default the rules' own.
    rules, edition, players
        The game to learn.
    rounds
        A judging game is unfinished after this many rounds.
    varied
        Whether it also meets other numbers of players, and other house rules.
    final_games
        The fresh games that judge the result. By default 1,000.
    **options
        `games` (by default 10,000) and `seconds` limit the training, and Ctrl-C keeps what it has
        learned. Also `seed`, `jobs`, `checkpoint` and `progress`.

    Returns
    -------
    Training
        The player as `strategy`, its share of `wins`, and the learning `curve`.

    Examples
    --------
    >>> brief = monopoly.RuleSet(dealt_deeds=4, round_limit=10)
    >>> result = monopoly.train("expert", rules=brief, games=2_000, final_games=40, seed=1)
    >>> games = monopoly.simulate(brief, strategy=result.strategy, games=40, seed=1)
    """
    check_options(options)
    if options.get("scheduler") or options.get("client"):
        raise InputError("training plays on this machine alone. Leave out the cluster.")
    former = former_defaults(options.get("checkpoint"))
    first = _player(first_guess(), UNTRAINED) if start in (UNTRAINED, None) else start
    base = load_field(first, against, rules, edition, players, rounds, former)
    game, final = base.game, games_each(base, final_games, _BUDGET.final, "final")
    if base.strategies[0].network is None:
        name = base.strategies[0].name
        raise InputError(f"{name} is not a learned player. Start from `expert`, or `untrained`.")
    plan = _Plan(base, varied, first is start)
    with open_checkpoint(options.get("checkpoint"), plan, options.get("seed")) as checkpoint:
        trainer = _Trainer(plan, checkpoint)
        trainer.run(options, _BUDGET.search)
    where = "at many tables" if varied else f"in {game.players}-player {game.rules.name} games"
    about = f"Learned by self-play on {game.edition.name}, {where}"[:200]
    learned = _player(trainer.learner.average).replace(description=about)
    figures = trainer.judge_both_ways(learned, final, options)
    equals = simulate(
        game.rules,
        edition=game.edition,
        strategy=[learned] * game.players,
        rounds=base.rounds,
        games=max(final // game.players, 1),
        seed=checkpoint.seed,
        jobs=options.get("jobs"),
    )
    figures["interrupted"] |= equals.interrupted
    return Training(
        **figures,
        unfinished=Estimate(equals.unfinished, equals.unfinished_ci95),
        curve=tuple(trainer.curve),
        varied=varied,
    )

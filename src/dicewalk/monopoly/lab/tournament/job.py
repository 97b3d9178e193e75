"""Plays a tournament."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self, Unpack

import numpy as np

from dicewalk.core.errors import InputError, whole_number
from dicewalk.core.results import Estimate
from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.games import workload
from dicewalk.monopoly.games.job import GamesJob
from dicewalk.monopoly.games.rows import add_rows, outcome_rows
from dicewalk.monopoly.lab.tournament.result import CyclesTally, Scorer, Tournament, tally_cycles
from dicewalk.monopoly.lab.tournament.schedule import MAX_STRATEGIES, Schedule
from dicewalk.monopoly.match.match import Match, Prepared
from dicewalk.monopoly.match.setup import DEFAULT_PLAYERS, Rounds, Setup
from dicewalk.monopoly.model.edition import EditionLike
from dicewalk.monopoly.model.position import PositionLike
from dicewalk.monopoly.model.rules import RulesLike
from dicewalk.monopoly.model.strategy import EXPERT, Strategy
from dicewalk.monopoly.model.strategy import strategies as built_in_strategies
from dicewalk.monopoly.players.host import Host
from dicewalk.monopoly.players.seating import (
    NO_PYTHON_PLAYERS,
    Contender,
    Contenders,
    PythonPlayers,
    listed,
    strategy_of,
)
from dicewalk.runner.checkpoint import former_defaults
from dicewalk.runner.job import Chunk, RunFacts
from dicewalk.runner.record import Record
from dicewalk.runner.run import MAX_GAMES, RunOptions, run, with_default_games


@dataclass(frozen=True)
class TournamentJob(GamesJob[Tournament, CyclesTally]):
    """Game n is game n % cycle of the schedule, on the dice of number n // cycle."""

    game: Setup
    """All but the strategies."""
    strategies: tuple[Strategy, ...]
    field: int
    """How many of the last strategies are the field. With none, everyone meets everyone."""
    players: int
    rounds: Rounds
    python_players: PythonPlayers = NO_PYTHON_PLAYERS

    kind: ClassVar[str] = Tournament.kind
    default_games: ClassVar[int] = 100_000

    @cached_property
    def schedule(self) -> Schedule:
        entrants = len(self.strategies) - self.field
        if self.field:
            return Schedule.gauntlet(entrants, self.field, self.players)
        return Schedule.round_robin(entrants, self.players)

    @property
    def contenders(self) -> Sequence[Strategy]:
        return self.strategies

    @property
    def chunk_games(self) -> int:
        return self.whole_cycles(super().chunk_games)

    @property
    def cycle(self) -> int:
        return self.schedule.cycle

    def whole_cycles(self, games: int) -> int:
        """The games rounded up, so that every entrant has every seat equally often."""
        return min(games + -games % self.cycle, MAX_GAMES - MAX_GAMES % self.cycle)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        job = super().from_data({**data, "strategies": data["strategies"][:1] * data["players"]})
        return replace(job, strategies=tuple(map(Strategy.parse, data["strategies"])))

    @cached_property
    def _entrants(self) -> list[Prepared]:
        return [*map(self.matches[0].prepare, self.strategies)]

    def _seated(self, seating: Sequence[int]) -> Match:
        match = self.matches[0].copy()
        match.seat([self._entrants[entrant] for entrant in seating])
        return match

    def warm_up(self) -> None:
        for entrant in range(len(self.strategies)):
            self._seated([entrant] * self.players).play_games(0, 0, 1, 1)

    def play(self, chunk: Chunk) -> CyclesTally:
        games = math.ceil(chunk.games / self.cycle)
        dice = replace(chunk, first=chunk.first // self.cycle, games=games)
        winners, parts = np.full((games, self.cycle), NONE), []
        for game, seating in enumerate(self.schedule.seatings.tolist()):
            if chunk.cancelled():
                break
            host = Host(self._seated(seating), self.python_players.seated(seating))
            outcomes = host.play_games(dice, self.rounds)
            winners[:, game] = outcomes.winner
            parts.append(({f"entrant_{s}": n + 1 for s, n in enumerate(seating, 1)}, outcomes))
        else:
            add_rows(dice, ((seats, outcome_rows(each, self.game.board)) for seats, each in parts))
        return tally_cycles(self.schedule, winners)

    def headline(self, result: Tournament) -> Iterable[Estimate]:
        return (entrant.wins for entrant in result.entrants)

    def scorer(self, record: Record[CyclesTally]) -> Scorer:
        return Scorer(self.schedule, record.tally, record.games // self.schedule.cycle)

    def report(self, record: Record[CyclesTally], run: RunFacts) -> Tournament:
        return Tournament(
            players=self.players,
            rounds=self.rounds,
            **self.scorer(record).figures(self.strategies, self.field),
            rules=self.game.rules,
            position=self.game.position,
            edition=self.game.board,
            **run,
        )

    def run(self, options: RunOptions) -> Tournament:
        table = replace(self.game, strategies=self.strategies)
        usual = workload.expert_games([table]) if self.has_experts else self.default_games
        options = with_default_games(self.python_players.restrict(options), usual)
        if (games := options.get("games")) is not None:
            games = self.whole_cycles(whole_number(games, "the number of games", 1, MAX_GAMES))
        whole: RunOptions = {**options, "games": games}
        return run(self, **whole)


def load_tournament(
    entrants: Sequence[Contender],
    field: Sequence[Contender],
    game: Setup,
    players: int | None,
    rounds: int | None,
) -> TournamentJob:
    if len(entrants) > MAX_STRATEGIES:
        raise InputError(f"the limit is {MAX_STRATEGIES} strategies, not {len(entrants):,}.")
    if len(entrants) == 1 and not field:
        field = [game.rules.strategy]
    if players is None and game.position is None:
        players = len(field) + 1 if len(field) > 1 else DEFAULT_PLAYERS
        players = players if field else min(players, len(entrants))
    everyone = [*entrants, *field]
    strategies = tuple(strategy_of(each, game.rules) for each in everyone)
    game = game.seated(players, strategies[0])
    for strategy in strategies[1:]:  # Each must suit the edition.
        game.seated(game.players, strategy)
    python_players = PythonPlayers.among(everyone)
    return TournamentJob(
        game, strategies, len(field), game.players, game.cap(rounds), python_players
    )


def tournament(
    *strategies: Contenders,
    against: Contenders = None,
    rules: RulesLike | None = None,
    edition: EditionLike | None = None,
    players: int | None = None,
    position: PositionLike | None = None,
    rounds: int | None = None,
    **options: Unpack[RunOptions],
) -> Tournament:
    """Play strategies against each other.

    A cycle plays every table in every rotation of its seats, all on the same dice.

    Parameters
    ----------
    *strategies
        Names, files, `Strategy` or `Player` objects. By default, all the built-in ones.
    against
        A field, of one strategy or one for each opponent, that each entrant then faces alone.
        Without it, every group of `players` meets, and a lone entrant faces the rule set's own.
    players
        The seats at a table. By default four, or all the entrants if they are fewer.
    rules, edition, position, rounds, **options
        As in `simulate`. `games` is the total, and is rounded up to whole cycles.

    Returns
    -------
    Tournament
        Each entrant's share of wins, overall and head to head.

    Examples
    --------
    >>> monopoly.tournament("default", "cautious", games=1000, seed=1).leader
    'default'
    """
    former = former_defaults(options.get("checkpoint"))
    entrants = [each for given in strategies for each in listed(given)] or [
        name for name in built_in_strategies() if not (former and name == EXPERT)
    ]
    game = Setup.unseated(rules, edition, position, former)
    return load_tournament(entrants, listed(against), game, players, rounds).run(options)

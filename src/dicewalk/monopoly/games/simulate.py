"""Many whole games: who wins, how long it takes, and where the tokens land."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, TypedDict, Unpack

import numpy as np

from dicewalk.core.records import Integers
from dicewalk.core.results import Estimate, Floats, Interval, Table
from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.games import figures
from dicewalk.monopoly.games.figures import SetWins, Survival, cells, headings
from dicewalk.monopoly.games.job import GamesJob
from dicewalk.monopoly.games.rows import add_rows, outcome_rows
from dicewalk.monopoly.match.match import Outcomes
from dicewalk.monopoly.match.setup import Rounds, Setup
from dicewalk.monopoly.model.edition import Edition, EditionLike
from dicewalk.monopoly.model.position import Position, PositionLike, apart_from, row_names
from dicewalk.monopoly.model.rules import RuleSet, RulesLike
from dicewalk.monopoly.model.strategy import Strategy
from dicewalk.monopoly.players.seating import (
    NO_PYTHON_PLAYERS,
    Contenders,
    PythonPlayers,
    seat_table,
)
from dicewalk.runner.checkpoint import former_defaults
from dicewalk.runner.job import Chunk, RunFacts, Simulated
from dicewalk.runner.record import Record
from dicewalk.runner.run import RunOptions


class Simulation(Survival, Simulated):
    """The outcome of many games. Shares are of all games, unless they say otherwise."""

    kind: ClassVar[str] = "monopoly simulate"

    players: int
    rounds: int
    """The cap, at which a game counts as unfinished."""
    turns: int
    seat_wins: tuple[float, ...]
    seat_wins_ci95: tuple[Interval | None, ...]
    unfinished: float
    unfinished_ci95: Interval | None
    mean_length: Estimate
    """In rounds, of the games that finished."""
    length_quantiles: Mapping[str, Estimate]
    """In rounds, by per cent of all games. One that lies past the cap is infinite."""
    landings: Integers
    """The rolls that ended on each square. Jail includes those that ended in jail."""
    landing_shares: Floats
    landing_shares_ci95: Floats
    in_jail: Estimate
    """The share of rolls that ended in jail."""
    sets: Mapping[str, SetWins]
    rules: RuleSet
    strategies: tuple[Strategy, ...]
    position: Position | None
    edition: Edition = field(repr=False)

    def _table(self) -> Table:
        names = apart_from("unfinished", row_names(self.position, self.players))
        summary = self.summary
        seats = zip(names, self.strategies, summary.seat_wins, strict=True)
        rows = [(name, strategy.name, *cells(wins)) for name, strategy, wins in seats]
        rows.append(("unfinished", "", *cells(summary.endings[figures.UNFINISHED])))
        return Table(("outcome", "strategy", *headings("share")), rows)


class GamesTally(TypedDict):
    turns: Integers
    wins: Integers
    lengths: Integers
    sets_held: Integers
    sets_won: Integers
    landings: Integers
    landing_moments: Floats


@dataclass(frozen=True)
class SimulationJob(GamesJob[Simulation, GamesTally]):
    game: Setup
    rounds: Rounds
    python_players: PythonPlayers = NO_PYTHON_PLAYERS

    kind: ClassVar[str] = Simulation.kind
    default_games: ClassVar[int] = 100_000

    def play(self, chunk: Chunk) -> GamesTally:
        [outcomes] = played = self.outcomes(chunk)
        add_rows(chunk, (({}, outcome_rows(each, self.game.board)) for each in played))
        return _tally(outcomes, self.game)

    def headline(self, result: Simulation) -> Iterable[Estimate]:
        return result.summary.seat_wins

    def report(self, record: Record[GamesTally], run: RunFacts) -> Simulation:
        tally, games = record.tally, record.games
        summary = figures.summarize(tally["lengths"], tally["wins"], games, self.rounds)
        unfinished = summary.endings[figures.UNFINISHED]
        return Simulation(
            players=self.game.players,
            rounds=self.rounds,
            turns=int(tally["turns"].sum()),
            seat_wins=tuple(seat.value for seat in summary.seat_wins),
            seat_wins_ci95=tuple(seat.ci95 for seat in summary.seat_wins),
            unfinished=unfinished.value,
            unfinished_ci95=unfinished.ci95,
            mean_length=summary.mean,
            length_quantiles=figures.quantiles(summary),
            **figures.survival_fields(summary, self.rounds),
            **figures.landings(tally["landings"], tally["landing_moments"], games),
            sets=figures.sets(self.game.board, tally["sets_held"], tally["sets_won"], games),
            rules=self.game.rules,
            strategies=self.game.strategies,
            position=self.game.position,
            edition=self.game.board,
            **run,
        )


def _tally(outcomes: Outcomes, setup: Setup) -> GamesTally:
    finished = outcomes.winner != NONE
    held = outcomes.first_holders != NONE
    landings = outcomes.landings
    rolls = landings.sum(axis=1)
    if setup.board.jail is not None:
        landings[:, setup.board.jail] += landings[:, -1]
    # Rolls within a game are not independent, so the intervals need each game's own counts.
    counts = np.column_stack([landings, rolls]).astype(np.float64)
    return {
        "turns": outcomes.turns.sum(keepdims=True),
        "wins": np.bincount(outcomes.winner[finished], minlength=setup.players),
        "lengths": np.bincount(outcomes.rounds[finished], minlength=1),
        "sets_held": held.sum(axis=0),
        "sets_won": (held & (outcomes.first_holders == outcomes.winner[:, None])).sum(axis=0),
        "landings": landings.sum(axis=0),
        "landing_moments": np.stack(
            [np.einsum("gs,gs->s", counts, counts), np.einsum("gs,g->s", counts, counts[:, -1])]
        ),
    }


def simulate(
    rules: RulesLike | None = None,
    *,
    edition: EditionLike | None = None,
    players: int | None = None,
    strategy: Contenders = None,
    position: PositionLike | None = None,
    rounds: int | None = None,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play whole games of Monopoly from random rolls.

    Each game's dice and cards follow from the seed and its number, so `trace` can replay it. By
    default experts play about ten seconds' worth of games on two cores, and others play 100,000.

    Parameters
    ----------
    rules, edition
        Each a built-in's name, a file, or the loaded `RuleSet` or `Edition`. By default the
        position's own, or else `official` and `us-classic`.
    players
        From 2 to 8. By default four, unless the position or the strategies say otherwise.
    strategy
        A name, file, `Strategy` or `Player` for every seat, or a list with one for each. By
        default the rule set's own, which is `expert` but for a paper's rules.
    position
        A `Position` or its file, to start from.
    rounds
        A game that lasts longer is unfinished. By default 1,000, or the rules' round limit.
    **options
        `games`, `seconds` or `precision`, and `seed`, `jobs`, `checkpoint`, `rows`, `progress`,
        `scheduler` or `client`: see `docs/long-runs.md`.

    Returns
    -------
    Simulation
        Who wins, how long it takes and where the tokens land, with 95% intervals.

    Examples
    --------
    >>> games = monopoly.simulate(players=2, games=100, seed=1)
    >>> len(games.seat_wins), games.num_games
    (2, 100)
    """
    game = Setup.unseated(rules, edition, position, former_defaults(options.get("checkpoint")))
    setup, python_players = seat_table(game, players, strategy)
    return SimulationJob(setup, setup.cap(rounds), python_players).run(options)

"""Plays the same games under several rule sets."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Unpack

import numpy as np
from pydantic import PlainValidator

from dicewalk.core.errors import InputError
from dicewalk.core.results import Estimate
from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.games import figures
from dicewalk.monopoly.games.job import GamesJob
from dicewalk.monopoly.games.rows import add_rows, outcome_rows
from dicewalk.monopoly.lab.compare.result import Comparison, Pairing, Variant, facts, products
from dicewalk.monopoly.lab.sweep import Point, Sweep, Swept, checked, grid, label, value_in
from dicewalk.monopoly.lab.tournament.schedule import distinct_names
from dicewalk.monopoly.match.setup import Rounds, Setup
from dicewalk.monopoly.model.edition import EditionLike, load_edition
from dicewalk.monopoly.model.position import PositionLike
from dicewalk.monopoly.model.position_file import read_position
from dicewalk.monopoly.model.rules import (
    DEFAULT_RULES,
    RuleSet,
    RulesLike,
    load_rules,
    note_idle_opening,
    note_idle_trading,
)
from dicewalk.monopoly.players.seating import Contenders, PythonPlayers, seat_table
from dicewalk.runner.checkpoint import former_defaults
from dicewalk.runner.job import Chunk, RunFacts
from dicewalk.runner.record import Record, Tally
from dicewalk.runner.run import RunOptions
from dicewalk.stats.intervals import scaled


@dataclass(frozen=True)
class ComparisonJob(GamesJob[Comparison, Tally]):
    variants: tuple[Annotated[Setup, PlainValidator(Setup.from_data)], ...]
    """The first is the baseline."""
    sweep: Swept | None
    rounds: Rounds
    python_players: PythonPlayers
    """Those of the largest table."""

    kind: ClassVar[str] = Comparison.kind
    default_games: ClassVar[int] = 50_000

    @property
    def setups(self) -> Sequence[Setup]:
        return self.variants

    def play(self, chunk: Chunk) -> Tally:
        played, board = self.outcomes(chunk), self.variants[0].edition
        add_rows(chunk, (({"variant": n}, outcome_rows(o, board)) for n, o in enumerate(played, 1)))
        baseline = facts(played[0])
        lengths = {
            f"lengths_{n}": np.bincount(each.rounds[each.winner != NONE], minlength=1)
            for n, each in enumerate(played)
        }
        return {
            "products": np.stack([products(facts(each), baseline) for each in played]),
            **lengths,
        }

    def headline(self, result: Comparison) -> Iterable[Estimate]:
        """The shares unfinished, and each change of length as a share of the first's length."""
        changes = [each.difference for each in result.variants if each.difference]
        yield from (each.unfinished for each in (*result.variants, *changes))
        base = result.variants[0].capped_length.value
        yield from (scaled(each.capped_length, 1 / base) for each in changes)

    def report(self, record: Record[Tally], run: RunFacts) -> Comparison:
        names = distinct_names([label(game, self.sweep) for game in self.variants])
        return Comparison(
            rounds=self.rounds,
            sweep=self.sweep,
            variants=tuple(self._variant(n, name, record) for n, name in enumerate(names)),
            position=self.variants[0].position,
            edition=self.variants[0].edition,
            **run,
        )

    def _variant(self, place: int, name: str, record: Record[Tally]) -> Variant:
        game, tally = self.variants[place], record.tally
        pairing = Pairing(
            tally["products"][place], self.rounds, game.players, self.variants[0].players
        )
        summary = figures.summarize(
            tally[f"lengths_{place}"], pairing.wins(), record.games, self.rounds
        )
        return Variant(
            **vars(pairing.measures(summary)),
            name=name,
            value=value_in(game, self.sweep),
            difference=pairing.difference() if place else None,
            length_quantiles=figures.quantiles(summary),
            **figures.survival_fields(summary, self.rounds),
            rules=game.rules,
            strategies=game.strategies,
        )


def compare(
    *rules: RulesLike | Sequence[RulesLike],
    sweep: Sweep | None = None,
    edition: EditionLike | None = None,
    players: int | None = None,
    strategy: Contenders = None,
    position: PositionLike | None = None,
    rounds: int | None = None,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Measure what other rules change, against the first.

    Each game is played under every rule set on the same dice (common random numbers), so the
    differences have paired intervals. Unless `strategy` names them, the players are those of the
    first rule set throughout.

    Parameters
    ----------
    *rules
        Two rule sets or more, each a name, a file or a `RuleSet`. With `sweep`, one at most,
        and by default the position's own.
    sweep
        One setting of the rule set, or "players", with the values to try. With two settings,
        every pair of values is tried.
    edition, players, strategy, position, rounds, **options
        As in `simulate`.

    Returns
    -------
    Comparison
        In `variants`, each one's figures and their `difference` from the first's.

    Examples
    --------
    >>> salaries = monopoly.compare(sweep={"salary": [200, 1000]}, games=100, seed=1)
    >>> salaries.variants[1].difference.unfinished.ci95[0] > 0
    True
    """
    start = None if position is None else read_position(position)
    groups = (
        each if isinstance(each, Sequence) and not isinstance(each, str | os.PathLike) else [each]
        for each in rules or [(start and start.rules) or DEFAULT_RULES]
    )
    former = former_defaults(options.get("checkpoint"))
    sources = (source for group in groups for source in group)
    rule_sets = [former.rules(RuleSet.load(each), place) for place, each in enumerate(sources)]
    if rule_sets and not former:  # Only the rules may differ, or it is not they that are compared.
        player = {"strategy": rule_sets[0].strategy}
        rule_sets = [each.model_copy(update=player) for each in rule_sets]
    if sweep is None:
        swept, points = None, checked([Point(each, players) for each in rule_sets])
    elif len(rule_sets) > 1:
        raise InputError(f"a sweep varies one rule set, not {len(rule_sets)}. Name one, or none.")
    else:
        swept, points = grid(sweep, rule_sets[0] if rule_sets else load_rules(), players, strategy)
    if start:
        note_idle_opening(*(each.rules for each in points))
    edition = None if edition is None else load_edition(edition)
    start = start and start.replace(rules=None)  # Other rules are what is asked about.
    tables = (seat_table(Setup.unseated(each, edition, start), n, strategy) for each, n in points)
    games, python_players = zip(*tables, strict=True)
    everyone = max(python_players, key=lambda each: len(each.players))
    if len({game.rules.trading for game in games}) > 1 and not everyone:
        note_idle_trading(*(game.strategies for game in games))
    cap = max(game.cap(rounds) for game in games)
    return ComparisonJob(games, swept, cap, everyone).run(options)

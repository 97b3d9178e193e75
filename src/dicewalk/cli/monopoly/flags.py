"""The flags that mean the same in several Monopoly commands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, cast

from cyclopts import Group, Parameter

from dicewalk.cli.output import Switch
from dicewalk.cli.sweep import read_sweep
from dicewalk.core.errors import InputError, blame, excerpt
from dicewalk.monopoly.exact.movement import Held, Shuffle
from dicewalk.monopoly.exact.options import MovementOptions
from dicewalk.monopoly.lab.endless import defaults
from dicewalk.monopoly.model.edition import DEFAULT_EDITION, load_edition
from dicewalk.monopoly.model.entries import keyword
from dicewalk.monopoly.model.position import Position
from dicewalk.monopoly.model.position_file import load_position, read_position
from dicewalk.monopoly.model.rules import (
    DEFAULT_RULES,
    RuleSet,
    note_idle_opening,
    note_idle_rules,
    note_idle_trading,
)

_GAME = Parameter(name="*", group=Group("Rules and edition", sort_key=4))
_TABLE = Parameter(name="*", group=Group("Table", sort_key=5))
_RulesFlag = Annotated[
    str, Parameter(help="official, cornell, family, or a rule file of your own.")
]

StrategyFlag = Annotated[
    tuple[str, ...],
    Parameter(
        show_default=False,
        help="A built-in strategy or a file. Give one for all seats, or repeat it for each seat. "
        "Default: expert, but friedman in the paper's studies and under its rules.",
    ),
]

AgainstFlag = Annotated[
    StrategyFlag,
    Parameter(help="The field of opponents: one strategy for all of them, or repeat it for each."),
]

SweepFlag = Annotated[
    tuple[str, ...],
    Parameter(
        show_default=False,
        help="Vary a rule, or players: `salary=200,400`, or `salary=0:400:100` for 0 to 400 by "
        "100. Give it twice to try every pair of values.",
    ),
]

PositionFlag = Annotated[str | None, Parameter(help="Start from the position in this file.")]


def swept(flags: tuple[str, ...]) -> dict[str, Sequence[int | str]] | None:
    sweep = {k: v for text in flags for k, v in read_sweep(text, "salary=200,1000").items()}
    if not len(flags) == len(sweep) <= 2:
        raise InputError("--sweep may be given once, or twice with different settings.")
    return sweep or None


@_GAME
@dataclass(frozen=True, kw_only=True)
class _SetFlag:
    settings: Annotated[tuple[str, ...], Parameter(name="--set", show_default=False)] = ()
    """Change one rule, as in `--set auctions=false`. May be repeated."""

    def _changes(self) -> Iterator[tuple[str, str]]:
        for setting in self.settings:
            key, equals, value = (part.strip() for part in setting.partition("="))
            if not (key and equals and value):
                raise InputError(
                    f"--set takes KEY=VALUE, such as salary=400, not {excerpt(setting)}."
                )
            yield key, value

    def changed(self, rules: str | RuleSet, swept: Iterable[str] | None = None) -> RuleSet:
        """The rule set of this name, with each `--set KEY=VALUE` applied."""
        rule_set = RuleSet.load(rules)
        for key, value in self._changes():
            if keyword(key) in map(keyword, swept or ()):
                raise InputError(f"--sweep varies {excerpt(key)}, so leave it out of --set.")
            with blame("--set"):
                rule_set = rule_set.replace(**{key: value})
        return rule_set.replace(name=", ".join([rule_set.name, *self.settings])[:200])

    def played(self, rules: str | RuleSet) -> RuleSet:
        """The same where no other rule set takes part, with a note on any idle setting."""
        note_idle_rules(changed := self.changed(rules))
        return changed

    def turns_on_trading(self, rules: RuleSet) -> bool:
        """Most rules allow it anyway, so only the flag shows that the user expects trades."""
        return rules.trading and any(keyword(key) == "trading" for key, _ in self._changes())

    def note_trading(self, result: Any) -> None:
        """Given the result of a run, or of one with variants."""
        games = getattr(result, "variants", [result])
        if self.turns_on_trading(games[0].rules):
            note_idle_trading(*(each.strategies for each in games))


@_GAME
@dataclass(frozen=True, kw_only=True)
class EditionFlags(_SetFlag):
    """For a command that takes a position, which may carry an edition of its own."""

    edition: str | None = None
    """us-classic, us-2008, uk-classic, or an edition file of your own. Default: the position's,
    or us-classic."""


@_GAME
@dataclass(frozen=True, kw_only=True)
class PositionGameFlags(EditionFlags):
    rules: str | None = None
    """A built-in rule set or a rule file. Default: the position's, or else official (cornell for
    ruin)."""

    def start(self, path: str, usual: str = DEFAULT_RULES) -> Position:
        """The position in its game. `--set` changes its rules, so only `--rules` can clash."""
        position = read_position(path)
        named = RuleSet.load(self.rules or position.rules or usual)
        note_idle_opening(named, rules := self.played(named))
        position = position.replace(rules=position.rules and self.changed(position.rules))
        edition = None if self.edition is None else load_edition(self.edition)
        with blame(path):
            return load_position(position, edition, rules)

    def options(self, path: str | None) -> dict[str, Any]:
        if path is not None:
            return {"position": self.start(path)}
        return {"rules": self.played(self.rules or DEFAULT_RULES), "edition": self.edition}


@_GAME
@dataclass(frozen=True, kw_only=True)
class GameFlags(_SetFlag):
    edition: str = DEFAULT_EDITION
    """us-classic, us-2008, uk-classic, or an edition file of your own."""
    rules: _RulesFlag = DEFAULT_RULES

    def options(self) -> dict[str, Any]:
        return {"rules": self.played(self.rules), "edition": self.edition}


@_GAME
@dataclass(frozen=True, kw_only=True)
class StudyGameFlags(GameFlags):
    rules: _RulesFlag = defaults.RULES


@_TABLE
@dataclass(frozen=True, kw_only=True)
class SeatFlags:
    players: int | None = None
    """2 to 8. Default: 4, or as many as the position or the strategies imply."""
    rounds: int | None = None
    """Leave a game unfinished after this many rounds. Default: 1000."""


@_TABLE
@dataclass(frozen=True, kw_only=True)
class TableFlags(SeatFlags):
    strategy: StrategyFlag = ()


@Parameter(name="*", group=Group("Estimators", sort_key=6))
@dataclass(frozen=True, kw_only=True)
class EstimatorFlags:
    rounds: int = defaults.ROUNDS
    """The rounds that the direct estimator waits."""
    batch_size: int = defaults.BATCH_SIZE
    """Rounds in each batch of the path that the Brownian estimator fits."""
    batches: int = defaults.BATCHES
    """The number of those batches."""


@Parameter(name="*", group=Group("Movement", sort_key=5))
@dataclass(frozen=True, kw_only=True)
class MovementFlags:
    jail_turns: int | None = None
    """1 pays at once; 2 tries once for doubles, then pays; 3 tries three times. Default: 1, or
    as the strategy of the rules plays."""
    dice: str | None = None
    """Other dice: 2d4, d4+d8, or the faces of both, such as 1,1,2,3 or 1:3,6:1."""
    jail_reroll: Switch = False
    """The doubles that free a player earn another roll (Collins's variant)."""
    shuffle: Shuffle = "draw"
    """Shuffle the decks before each draw, or only before each turn."""
    held: Held = "none"
    """The decks whose Get Out of Jail Free card is in a player's hand."""
    stops: str | None = None
    """With the Speed Die, the deeds at which Mr. Monopoly stops, such as 5,illinois, or none.
    Default: every deed."""

    def options(self, game: GameFlags) -> MovementOptions:
        usual = game.rules == DEFAULT_RULES and not game.settings
        rules = None if usual else game.played(game.rules)
        stops = None if self.stops is None else self.stops.split(",")
        if stops == ["none"]:
            stops = []
        return cast(MovementOptions, vars(self) | {"rules": rules, "stops": stops})

"""The result of training, and the strategy file that it writes."""

from dataclasses import dataclass, field
from typing import ClassVar

import tomli_w

from dicewalk.core.results import Estimate, Result, Table
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.rules import RuleSet
from dicewalk.monopoly.model.strategy import Strategy


@dataclass(frozen=True)
class Milestone:
    games: int
    """Of training, so far."""
    wins: Estimate
    """Against the field, on games that were not learned from."""


class Training(Result):
    """A learned player. Every estimate is from games that it never learned from."""

    kind: ClassVar[str] = "monopoly train"

    strategy: Strategy
    wins: Estimate
    """The share of all its final games against the field that it won."""
    start_wins: Estimate
    """The same for the player that it started from, on the same dice."""
    reverse_wins: Estimate | None = None
    """If the field has the starting network: the start's share once it has the new one instead."""
    gain: Estimate
    """`wins` less `start_wins`. With `reverse_wins`, it is the mean gain over the two fields."""
    unfinished: Estimate
    """The share of games between copies of itself that do not end."""
    final_games: int
    num_games: int
    """Played to learn from."""
    curve: tuple[Milestone, ...]
    seed: int
    elapsed: float
    interrupted: bool
    start: Strategy
    against: tuple[Strategy, ...]
    varied: bool
    players: int
    rounds: int
    rules: RuleSet
    edition: Edition = field(repr=False)

    def to_toml(self) -> str:
        """The player that was learned, as a strategy file.

        Returns
        -------
        str
            It takes its name from the file's.

        Examples
        --------
        >>> brief = monopoly.RuleSet(round_limit=2)
        >>> result = monopoly.train(rules=brief, games=2_000, final_games=4, seed=1)
        >>> "[network]" in result.to_toml()
        True
        """
        settings = self.strategy.model_dump(include={"description", "network"})
        origin = f"seed {self.seed} and {self.num_games} games{', --varied' if self.varied else ''}"
        return f"# From dicewalk monopoly train, with {origin}.\n{tomli_w.dumps(settings)}"

    def _table(self) -> Table:
        rows = ((each.games, each.wins.value, *(each.wins.ci95 or ("", ""))) for each in self.curve)
        return Table(("games", "wins", "ci95_low", "ci95_high"), rows)

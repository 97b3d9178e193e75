"""What every run of whole games has in common."""

import math
from collections.abc import Sequence
from functools import cached_property

from dicewalk.monopoly.games import workload
from dicewalk.monopoly.match.match import Match, Outcomes
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.strategy import Strategy
from dicewalk.monopoly.players.host import Host
from dicewalk.monopoly.players.seating import NO_PYTHON_PLAYERS, PythonPlayers
from dicewalk.runner.job import Chunk, Job, R
from dicewalk.runner.record import T
from dicewalk.runner.run import RunOptions, run, with_default_games

_TURNS_PER_CHUNK, _EXPERT_TURNS_PER_CHUNK = 4_000_000, 600_000
"""If every game ran to the cap, which few do."""
_MAX_CHUNK_GAMES = 2_000


class GamesJob(Job[R, T]):
    """Plays each game under every one of `setups`, on the same dice."""

    game: Setup
    rounds: int
    python_players: PythonPlayers = NO_PYTHON_PLAYERS

    @property
    def setups(self) -> Sequence[Setup]:
        return [self.game]

    @property
    def contenders(self) -> Sequence[Strategy]:
        return [each for setup in self.setups for each in setup.strategies]

    @property
    def has_experts(self) -> bool:
        return any(each.network for each in self.contenders)

    @property
    def revision(self) -> int:
        return 8 if self.has_experts else 1  # Only the games of learned players have changed.

    @property
    def chunk_games(self) -> int:
        turns = _EXPERT_TURNS_PER_CHUNK if self.has_experts else _TURNS_PER_CHUNK
        games = math.ceil(turns / (max(each.players for each in self.setups) * self.rounds))
        games = 1 if self.python_players else min(games, _MAX_CHUNK_GAMES)
        return math.ceil(games / len(self.setups))

    @cached_property
    def matches(self) -> Sequence[Match]:
        return [Match(setup) for setup in self.setups]

    def warm_up(self) -> None:
        for match in self.matches:
            match.copy().play_games(0, 0, 1, 1)  # Without the Python players, who would notice.

    def outcomes(self, chunk: Chunk) -> list[Outcomes]:
        seated = self.python_players.seated
        hosts = (Host(each.copy(), seated(range(each.setup.players))) for each in self.matches)
        return [host.play_games(chunk, self.rounds) for host in hosts]

    def run(self, options: RunOptions) -> R:
        usual = workload.expert_games(self.setups) if self.has_experts else self.default_games
        return run(self, **with_default_games(self.python_players.restrict(options), usual))

"""Plays the same games on from each of several options."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypedDict

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.results import Estimate
from dicewalk.monopoly.games.rows import interleaved, outcome_rows
from dicewalk.monopoly.lab.advise.drafts import Draft
from dicewalk.monopoly.lab.advise.ranking import bidding, ranked
from dicewalk.monopoly.lab.advise.result import Advice
from dicewalk.monopoly.lab.advise.scores import FREE, Candidate, Scores
from dicewalk.monopoly.match.setup import Rounds, Setup
from dicewalk.monopoly.match.staging import Stage
from dicewalk.runner.job import Chunk, Job, RunFacts
from dicewalk.runner.record import Record

_GAMES_PER_CHUNK = 100


class Wins(TypedDict):
    together: NDArray[np.int64]
    """For each seat and then nobody, the games won after both of each pair of candidates."""


@dataclass(frozen=True)
class AdviceJob(Job[Advice, Wins]):
    game: Setup
    seat: int
    rounds: Rounds
    wait: int
    candidates: tuple[Candidate, ...]
    playing: tuple[int, ...]
    """The places of those that are played: free play, and then the options."""
    in_order: bool = False
    """Whether the options were ranked before these games."""
    trial_games: int = 0

    kind: ClassVar[str] = Advice.kind
    default_games: ClassVar[int] = 2_000

    @property
    def chunk_games(self) -> int:
        return math.ceil(_GAMES_PER_CHUNK / len(self.playing))

    @cached_property
    def _stages(self) -> list[Stage]:
        start = Draft(Stage(self.game))
        stages = [start.then(*self.candidates[place].acts).stage for place in self.playing]
        for place, stage in zip(self.playing, stages, strict=True):
            stage.start_here(self.seat, 0 if place == FREE else self.wait)
        return stages

    def warm_up(self) -> None:
        self._stages[0].copy().play_games(0, 0, 1, 1)

    def play(self, chunk: Chunk) -> Wins:
        games = chunk.seed, chunk.first, chunk.games, self.rounds
        played = [stage.copy().play_games(*games) for stage in self._stages]
        if chunk.rows is not None:
            rows = (outcome_rows(each, self.game.board) for each in played)
            parts = [
                {"game": chunk.numbers, "course": np.full(chunk.games, place), **each}
                for place, each in zip(self.playing, rows, strict=True)
            ]
            chunk.rows.update(interleaved(parts))
        winners = np.array([each.winner for each in played])
        won = np.eye(self.game.players + 1, dtype=np.int64)[winners]  # Nobody is seat -1.
        return {"together": np.einsum("ags,bgs->sab", won, won)}

    def headline(self, result: Advice) -> Iterable[Estimate]:
        return (*result.seat_wins, *(each.gain for each in result.options))

    def scores(self, record: Record[Wins]) -> Scores:
        together = record.tally["together"]
        return Scores(self.seat, self.candidates, self.playing, together, record.games)

    def report(self, record: Record[Wins], run: RunFacts) -> Advice:
        scores = self.scores(record)
        if is_auction := any(act.verb == "auction" for act in self.candidates[FREE].acts):
            limit, options = bidding(scores, self.game.board)
        else:
            options = ranked(scores, in_order=self.in_order)
        assert self.game.position
        return Advice(
            player=self.seat + 1,
            seat_wins=tuple(scores.wins(FREE, seat) for seat in range(self.game.players)),
            unfinished=scores.wins(FREE, -1),
            options=tuple(each for each in options if each.acceptable or each.named),
            rejected=tuple(each for each in options if not (each.acceptable or each.named)),
            bidding=limit if is_auction else None,
            considered=len(self.candidates) - 1,
            trial_games=self.trial_games,
            wait=self.wait,
            rounds=self.rounds,
            rules=self.game.rules,
            strategy=self.game.strategies[self.seat],
            position=self.game.position,
            edition=self.game.board,
            record=record,
            **run,
        )

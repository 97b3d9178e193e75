"""Ranks the candidates on games of their own, and then measures the best on fresh ones."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dicewalk.core.errors import blame, whole_number
from dicewalk.core.results import Estimate
from dicewalk.monopoly.lab.advise.job import AdviceJob
from dicewalk.monopoly.lab.advise.result import Advice, Option
from dicewalk.monopoly.lab.advise.scores import FREE, NOTHING, Candidate, is_loss
from dicewalk.monopoly.match.match import Match
from dicewalk.runner.checkpoint import DAMAGED, parse_checkpoint, read_json
from dicewalk.runner.record import expecting_intact
from dicewalk.runner.run import MAX_GAMES, RunOptions, checked_seconds, checked_seed, run

_FOUND = 4
"""How many of the moves that were found reach the fresh games."""
_DEFAULT_TURNS = 1_300_000
"""In all the games together, which takes about ten seconds on two cores."""
_PILOT_GAMES = 50
_FEWEST_GAMES, _MOST_GAMES = 200, 20_000
_HEATS = 2
"""Each takes half as many games or seconds as the final."""
_NETWORK_GAMES = 150
"""In the trials, the network's opinion of a candidate counts as this many games."""
_SHIFT_BELIEVED = 0.5
"""The network tends to overrate a change of price."""


class Field(NamedTuple):
    """What the trials know of the candidates, which go by their places."""

    opinions: Sequence[float]
    """The network's chance for the advised seat after each."""
    sure: set[int]
    """Those that are never dropped or changed."""
    reprice: Callable[[Candidate, float, float], tuple[Candidate, float]]
    """A trade at a fairer price, and what the network thinks the change gains the seat."""


@dataclass
class Contest:
    job: AdviceJob
    options: RunOptions
    preview: Callable[[Advice], None] | None
    played: int = 0
    share_done: float = 0.0
    sharpest: Advice | None = None

    def measure(self) -> Advice:
        """Play every candidate, with no trials."""
        games = self._games(len(self.job.playing))
        return self._run({**self.options, "games": games}, 1.0)

    def decide(self, field: Field) -> Advice:
        """Hold the trials, and play the best."""
        self.job = replace(self.job, in_order=True)
        places = min(len(field.sure) + _FOUND, len(field.opinions))
        games, seconds = self._games(2 * places), checked_seconds(self.options.get("seconds"))
        final: RunOptions = {**self.options, "games": games}
        path = self.options.get("checkpoint")
        if isinstance(path, str | os.PathLike) and os.path.isfile(path):  # noqa: PTH113
            self.job = _resumed(self.job, path)
        else:
            final["seed"] = seed = checked_seed(self.options.get("seed"))
            each = min(games or (_MOST_GAMES if seconds else self.job.default_games), _MOST_GAMES)
            try:
                self._heats(field, each * places / _HEATS, seconds, seed)
            except KeyboardInterrupt:
                return self._cut_short()
        return self._run({**final, "seconds": seconds and seconds / 2}, 1 - self.share_done)

    def _games(self, courses: int) -> int | None:
        """The default is a number of turns, so that no clock decides what a seed gives."""
        if (given := self.options.get("games")) is not None:
            return whole_number(given, "the number of games", 1, MAX_GAMES)
        if self.options.get("seconds") is not None or self.options.get("precision") is not None:
            return None
        pilot = Match(self.job.game).play_games(0, 0, _PILOT_GAMES, self.job.rounds)
        games = _DEFAULT_TURNS / float(pilot.turns.mean()) / courses
        return int(min(max(round(games, -2), _FEWEST_GAMES), _MOST_GAMES))

    def _heats(self, field: Field, games: float, seconds: float | None, seed: int) -> None:
        gains = [each - field.opinions[NOTHING] for each in field.opinions]
        weights = [_NETWORK_GAMES] * len(gains)
        self._rank(self.job.playing[1:], gains)
        for heat in range(1, _HEATS + 1):
            options: RunOptions = {
                "games": math.ceil(games / len(self.job.playing)),
                "seconds": seconds and seconds / 2 / _HEATS,
                "seed": seed ^ heat << 61,  # So the heats and the final share no game.
                "jobs": self.options.get("jobs"),
                "client": self.options.get("client"),
            }
            result = self._run(options, 0.5 / _HEATS)
            if result.interrupted:
                raise KeyboardInterrupt
            found = []
            for option in (*result.options, *result.rejected):
                place = option.course
                weights[place] += result.num_games
                trust = result.num_games / weights[place]
                gains[place] += trust * (option.gain.value - gains[place])
                if place in field.sure:
                    continue
                if option.partner is None:
                    found.append(place)
                elif not _is_hopeless(option, theirs := option.seat_gains[option.partner]):
                    shift = self._reprice(field, place, option.gain.value - theirs.value, trust)
                    gains[place] += _SHIFT_BELIEVED * shift
                    weights[place] = _NETWORK_GAMES
                    found.append(place)
            best = sorted(found, key=lambda place: -gains[place])[:_FOUND]
            self._rank([*field.sure, *best], gains)

    def _reprice(self, field: Field, place: int, lead: float, trust: float) -> float:
        candidates = list(self.job.candidates)
        candidates[place], shift = field.reprice(candidates[place], lead, trust)
        self.job = replace(self.job, candidates=tuple(candidates))
        return shift

    def _rank(self, places: Sequence[int], gains: Sequence[float]) -> None:
        order = sorted(places, key=lambda place: (-gains[place], place))
        self.job = replace(self.job, playing=(FREE, *order), trial_games=self.played)

    def _run(self, options: RunOptions, share: float) -> Advice:
        def progress(games: int, done: float) -> None:
            if tell := self.options.get("progress"):
                tell(self.played + games * len(self.job.playing), self.share_done + done * share)

        def offer(result: Advice) -> None:
            if not self.sharpest or result.num_games > self.sharpest.num_games:
                self.sharpest = result
                if self.preview:
                    self.preview(result)

        watched: RunOptions = {**options, "progress": progress}
        try:
            result = run(self.job, offer, **watched)
        except KeyboardInterrupt:
            return self._cut_short()
        self.played += result.num_games * len(self.job.playing)
        self.share_done += share
        if result.interrupted and self.sharpest and self.sharpest.num_games > result.num_games:
            return self._cut_short()
        return result

    def _cut_short(self) -> Advice:
        if self.sharpest is None:
            raise KeyboardInterrupt
        return replace(self.sharpest, interrupted=True)


def _is_hopeless(trade: Option, theirs: Estimate) -> bool:
    """No price mends a trade that costs one side more than it gives the other."""
    return trade.gain.value + theirs.value < 0 and (is_loss(trade.gain) or is_loss(theirs))


def _resumed(job: AdviceJob, path: str | os.PathLike[str]) -> AdviceJob:
    """The job with a checkpoint's finalists and prices.

    `run` refuses one that differs in anything else.
    """
    with blame(str(path)), expecting_intact(DAMAGED):
        stored = parse_checkpoint(read_json(path), path)
        if stored.kind != job.kind:
            return job
        earlier = AdviceJob.restore(stored.settings)
    if len(earlier.candidates) != len(job.candidates):
        return job
    pairs = zip(job.candidates, earlier.candidates, strict=True)
    priced = tuple(new if new.named or new.partner is None else old for new, old in pairs)
    return replace(job, candidates=priced, playing=earlier.playing, trial_games=earlier.trial_games)

"""How long a race lasts, found by playing it."""

from dataclasses import replace
from typing import Unpack

from dicewalk.core.errors import InputError, whole_number
from dicewalk.race._simulate.job import RaceJob
from dicewalk.race._simulate.result import Simulation
from dicewalk.race.boardfile.loading import DEFAULT_BOARD, BoardLike, load
from dicewalk.runner.run import MAX_GAMES, RunOptions, run

DEFAULT_MAX_TURNS = 10**7
MAX_MAX_TURNS = 10**9
MAX_RUNS = 1_000


def simulate(
    board: BoardLike = DEFAULT_BOARD,
    *,
    runs: int | None = None,
    max_turns: int = DEFAULT_MAX_TURNS,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play one player's game many times over, by default a million.

    `runs` shares the games out evenly and adds a row for each run. A game that passes
    `max_turns` is cut off and counted as unfinished.
    """
    max_turns = whole_number(max_turns, "the most turns in a game", 1, MAX_MAX_TURNS)
    job = RaceJob(load(board), max_turns, runs=None)
    if options.get("games") is None and options.get("seconds") is None:
        options["games"] = job.quick_games
    if runs is not None:
        if options.get("games") is None:
            raise InputError("runs share out a number of games, so give that rather than seconds.")
        games = whole_number(options["games"], "the number of games", 1, MAX_GAMES)
        runs = whole_number(runs, "the number of runs", 1, min(games, MAX_RUNS))
        job = replace(job, runs=(runs, games))
    return run(job, **options)

"""Sets up the kernel for a board, and turns what it counted into arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewalk.race.kernel import table_lanes as kernel
from dicewalk.race.kernel.multistep_table import fold
from dicewalk.race.kernel.rng import LANES, seeded_generators
from dicewalk.race.rules import RollTable

MAX_LISTED_MOVES = 100_000

_FEWEST_LANES = 32
_GAMES_PER_LANE = 4
_STRIDES_PER_CALL = 2**22
_MAX_ROLLS = 2 * 10**9

Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Batch:
    """What happened in some games."""

    lengths: Counts
    """Rows of (turns, games) for the finished games, by rising length."""
    trapped: int
    cut_off: int
    roll_sums: tuple[float, float]
    """The sum of the finished games' rolls and of their squares, where rolls are not turns."""
    shortest: Counts
    """Rows of (roll, square), which are empty if no game finished."""
    longest: Counts
    strides: int
    """The look-ups that were made in all."""


class Simulator:
    """Plays one board. Any number of threads may share it."""

    def __init__(self, table: RollTable, max_turns: int) -> None:
        self._table = table
        self.strides = strides = fold(table)
        self._blank = np.zeros(1, dtype=kernel.TRACK)
        settings = {
            "max_turns": max_turns,
            # A turn has no end of its own while the sixes keep coming.
            "max_rolls": min(100 * max_turns + 10**6, _MAX_ROLLS),
            "idle": strides.idle,
            "finished": 2 ** (strides.state_bits - 1),
            "state_mask": 2**strides.state_bits - 1,
            "state_bits": strides.state_bits,
            "roll_bits": strides.roll_bits,
            "columns": strides.columns,
            "surplus": 2**16 % strides.columns,
        }
        for name, value in settings.items():
            self._blank[name] = value
        self._blank["shortest"]["turns"] = max_turns + 1

    def play(
        self,
        seed: int,
        first: int,
        games: int,
        cancelled: Callable[[], bool],
        listed: NDArray[np.uint32] | None = None,
    ) -> Batch:
        """Play `games` games on the random streams that belong to (`seed`, `first`).

        `listed` is three rows for each game's turns, rolls and whether it missed the goal.
        """
        generators = seeded_generators(seed, first)
        tracks = self.fresh_track(generators)
        track = tracks[0]
        # Few lanes for few games, or most would stand idle while the longest game ends.
        playing = min(games, LANES, max(_FEWEST_LANES, games // _GAMES_PER_LANE))
        track["playing"], track["unstarted"] = playing, games - playing
        track["lanes"] = lanes = playing + playing % 2
        track["entries"][playing:] = self.strides.idle
        track["numbers"] = np.arange(LANES)

        long_games = np.empty(games, dtype=np.uint32)
        rounds = _STRIDES_PER_CALL // max(lanes, _FEWEST_LANES)
        while track["playing"] and not cancelled():
            kernel.play(
                tracks, self.strides.entries, self.strides.thresholds, long_games, rounds, listed
            )

        short = np.flatnonzero(track["counts"])
        long = np.unique(long_games[: track["long_games"]], return_counts=True)
        return Batch(
            lengths=np.hstack([(short, track["counts"][short]), long]).T,
            trapped=int(track["trapped"]),
            cut_off=int(track["cut_off"]),
            roll_sums=(float(track["roll_total"]), float(track["roll_squares"])),
            shortest=self._replay(generators, track["shortest"]),
            longest=self._replay(generators, track["longest"]),
            strides=int(track["rounds"]) * lanes,
        )

    def fresh_track(self, generators: NDArray[np.uint32]) -> NDArray[Any]:
        tracks = self._blank.view(np.uint8).copy().view(kernel.TRACK)
        tracks["generators"] = generators
        return tracks

    def _replay(self, generators: NDArray[np.uint32], landmark: Any) -> Counts:
        """The moves of a game that the kernel marked, by the plain one-roll table."""
        table, began = self._table, int(landmark["began"])
        # Twice the limit leaves room for the rejected draws.
        columns = np.empty(min(landmark["ended"] - began, 2 * MAX_LISTED_MOVES), dtype=np.uint16)
        lane = int(landmark["lane"])
        kernel.redraw(self.fresh_track(generators), self.strides.thresholds, lane, began, columns)
        faces = self.strides.faces_of(columns)[:MAX_LISTED_MOVES]
        states = np.empty(len(faces), dtype=np.int32)
        moves = kernel.follow(table.next_state, table.start, table.goal, faces, states)
        return np.column_stack([np.take(table.rolls, faces[:moves]), table.squares[states[:moves]]])

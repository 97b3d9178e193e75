"""Plays hundreds of games side by side, each in its own lane.

A round moves every lane one stride, in short passes that the compiler turns into vector code.
A lane whose game ends starts the next, and goes idle when none is left, so that every game
begun is played to its end.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint16, uint32, uint64
from numpy.typing import NDArray

from dicewalk.core.jit import entry_point, inlined
from dicewalk.race.fast.draws import GENERATORS, LANES, even_column, next_word, weighted_column

SHORT_GAME = 2048
"""Games below this length are counted in place. Longer ones are listed."""

_LANDMARK = np.dtype([("turns", "u4"), ("lane", "u4"), ("began", "i8"), ("ended", "i8")])

TRACK = np.dtype(
    [
        # By lane.
        ("generators", "u4", (4, GENERATORS)),
        ("words", "u4", GENERATORS),
        ("columns_drawn", "u2", LANES),
        ("entries", "u4", LANES),
        ("turns", "u4", LANES),
        ("rolls", "u4", LANES),
        ("ended", "u1", LANES),
        ("began", "i8", LANES),
        # The tally.
        ("counts", "i8", SHORT_GAME),
        ("long_games", "i8"),
        ("trapped", "i8"),
        ("cut_off", "i8"),
        ("roll_total", "f8"),
        ("roll_squares", "f8"),
        ("shortest", _LANDMARK),
        ("longest", _LANDMARK),
        # Progress.
        ("rounds", "i8"),
        ("unstarted", "i8"),
        ("playing", "i8"),
        # Settings.
        ("lanes", "i8"),
        ("max_turns", "u4"),
        ("max_rolls", "u4"),
        ("idle", "u4"),
        ("state_mask", "u4"),
        ("state_bits", "u4"),
        ("roll_bits", "u4"),
        ("columns", "u2"),
        ("surplus", "u2"),
    ],
    align=True,
)
"""All that a chunk of games needs, in one record."""

Track = Any
Array = NDArray[Any]


@entry_point()
def play(tracks: Array, table: Array, thresholds: Array, long_games: Array, rounds: int) -> None:
    """Play on for at most `rounds` rounds. It can be called again until no lane is playing."""
    track = tracks[0]
    draws, ended = track.words.view(uint16), track.ended.view(uint64)
    for _ in range(rounds):
        if not track.playing:
            return
        _draw_columns(track, draws, thresholds, 0, track.lanes // 2)
        _take_strides(track, table)
        _keep_time(track)
        track.rounds += 1
        for block in range(0, track.lanes, 64):
            # Eight words of eight flags fold into one, so that only ended lanes cost a branch.
            flags = uint64(0)
            for word in range(8):
                flags |= ended[uint64(block // 8 + word)] << uint64(word)
            while flags:
                bit = trailing_zeros(flags)
                flags &= flags - uint64(1)
                lane = uint64(block) + (bit & uint64(7)) * uint64(8) + (bit >> uint64(3))
                _count_game(track, lane, long_games)
                _start_game(track, lane)


@entry_point()
def redraw(tracks: Array, thresholds: Array, lane: int, skip: int, columns: Array) -> None:
    """Fill `columns` with what a lane of a fresh track draws after its first `skip` rounds."""
    track = tracks[0]
    draws = track.words.view(uint16)
    for _ in range(skip * (4 if len(thresholds) else 1)):
        next_word(track.generators, lane // 2)
    for place in range(len(columns)):
        _draw_columns(track, draws, thresholds, lane // 2, lane // 2 + 1)
        columns[place] = track.columns_drawn[lane]


@entry_point()
def only_draw(tracks: Array, thresholds: Array, rounds: int) -> None:
    """Draw for every lane and play nothing, so that the dice can be timed alone."""
    track = tracks[0]
    draws = track.words.view(uint16)
    for _ in range(rounds):
        _draw_columns(track, draws, thresholds, 0, GENERATORS)


@inlined
def _draw_columns(track: Track, draws: Array, thresholds: Array, first: int, end: int) -> None:
    """Draw for the lanes of generators `first` to `end - 1`."""
    if len(thresholds):
        for lane in range(2 * first, 2 * end):
            track.columns_drawn[lane] = weighted_column(track.generators, lane // 2, thresholds)
        return
    for generator in range(first, end):
        track.words[generator] = next_word(track.generators, generator)
    columns, surplus = track.columns, track.surplus
    for lane in range(2 * first, 2 * end):
        track.columns_drawn[lane] = even_column(draws[lane], columns, surplus)


@inlined
def _take_strides(track: Track, table: Array) -> None:
    entries, width, state_mask = track.entries, uint32(track.columns + 1), track.state_mask
    for lane in range(track.lanes):
        entries[lane] = uint32((entries[lane] & state_mask) * width) + track.columns_drawn[lane]
    for lane in range(track.lanes):
        entries[lane] = table[entries[lane]]


@inlined
def _keep_time(track: Track) -> None:
    """Add up each lane's turns and rolls, and flag the games that are over."""
    entries, turns, max_turns = track.entries, track.turns, track.max_turns
    state_mask, idle = track.state_mask, track.idle
    # Masking a shift tells the compiler that it stays within 32 bits.
    roll_shift, turn_shift = track.state_bits & 31, (track.state_bits + track.roll_bits) & 31
    if track.roll_bits:
        roll_mask, max_rolls = uint32((1 << track.roll_bits) - 1), track.max_rolls
        for lane in range(track.lanes):
            rolls = uint32(track.rolls[lane] + (entries[lane] >> roll_shift & roll_mask))
            track.rolls[lane] = rolls
            turns[lane] = uint32(max_turns + 1) if rolls > max_rolls else turns[lane]
    for lane in range(track.lanes):
        clock = uint32(turns[lane] + (entries[lane] >> turn_shift))
        turns[lane] = clock
        track.ended[lane] = (uint32(entries[lane] & state_mask) > idle) | (clock > max_turns)


@inlined
def _count_game(track: Track, lane: uint64, long_games: Array) -> None:
    turns = track.turns[lane]
    if turns > track.max_turns:
        track.cut_off += 1
        return
    if track.entries[lane] & track.state_mask != track.idle + uint32(1):
        track.trapped += 1
        return
    if turns < SHORT_GAME:
        track.counts[turns] += 1
    else:
        long_games[track.long_games] = turns
        track.long_games += 1
    if track.roll_bits:
        track.roll_total += track.rolls[lane]
        track.roll_squares += float(track.rolls[lane]) ** 2
    if turns < track.shortest.turns:
        _mark(track.shortest, track, lane)
    if turns > track.longest.turns:
        _mark(track.longest, track, lane)


@inlined
def _mark(landmark: Any, track: Track, lane: uint64) -> None:
    """Note where a game's draws lie, which is enough to play it again."""
    landmark.turns = track.turns[lane]
    landmark.lane = lane
    landmark.began = track.began[lane]
    landmark.ended = track.rounds


@inlined
def _start_game(track: Track, lane: uint64) -> None:
    track.turns[lane] = track.rolls[lane] = 0
    if track.unstarted:
        track.unstarted -= 1
        track.entries[lane] = 0
        track.began[lane] = track.rounds
    else:
        track.playing -= 1
        track.entries[lane] = track.idle


@entry_point()
def follow(next_state: Array, start: int, goal: int, faces: Array, states: Array) -> int:
    """Play `faces` one by one into `states`, and return how many it took to reach the goal."""
    state = start
    for move, face in enumerate(faces):
        state = states[move] = next_state[state, face]
        if state == goal:
            return move + 1
    return len(faces)

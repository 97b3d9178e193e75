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
from dicewalk.race.kernel.rng import GENERATORS, LANES, even_column, next_word, weighted_column

SHORT_GAME = 2048
"""Games below this length are counted in place. Longer ones are listed."""

_ROUNDS_BETWEEN_CUTS = 32
_LOW_BITS = uint64(1 << 32 | 1)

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
        ("finished", "u4"),
        ("state_mask", "u4"),
        ("state_bits", "u4"),
        ("roll_bits", "u4"),
        ("columns", "u2"),
        ("surplus", "u2"),
        # Where games are listed, the number of each lane's.
        ("numbers", "u4", LANES),
    ],
    align=True,
)
"""All that a chunk of games needs, in one record."""

Track = Any
Array = NDArray[Any]


@entry_point()
def play(
    tracks: Array,
    table: Array,
    thresholds: Array,
    long_games: Array,
    rounds: int,
    listed: Array | None,
) -> None:
    """Play on for at most `rounds` rounds. It can be called again until no lane is playing.

    `listed` gets each game's turns, rolls and whether it missed the goal, in the order started.
    With None, that work is compiled away.
    """
    track = tracks[0]
    draws, pairs = track.words.view(uint16), track.entries.view(uint64)
    ended_bit = uint64(track.state_bits - 1) & uint64(31)
    for _ in range(rounds):
        if not track.playing:
            return
        _draw_columns(track, draws, thresholds, 0, track.lanes // 2)
        _take_strides(track, table)
        _keep_time(track)
        track.rounds += 1
        if track.rounds % _ROUNDS_BETWEEN_CUTS == 0:
            _cut_off_long_games(track)
        for block in range(0, track.lanes // 2, 32):
            # The flags of 64 lanes fold into one word, so that only ended games cost a branch.
            flags = uint64(0)
            for pair in range(min(32, track.lanes // 2 - block)):
                flags |= (pairs[uint64(block + pair)] >> ended_bit & _LOW_BITS) << uint64(pair)
            while flags:
                bit = trailing_zeros(flags)
                flags &= flags - uint64(1)
                lane = uint64(2) * (uint64(block) + (bit & uint64(31))) + (bit >> uint64(5))
                _count_game(track, lane, long_games)
                if listed is not None:
                    _list_game(track, lane, listed)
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
    # Masking a shift tells the compiler that it stays within 32 bits.
    roll_shift, turn_shift = track.state_bits & 31, (track.state_bits + track.roll_bits) & 31
    for lane in range(track.lanes):
        track.turns[lane] += track.entries[lane] >> turn_shift
    if track.roll_bits:
        roll_mask = uint32((1 << track.roll_bits) - 1)
        for lane in range(track.lanes):
            track.rolls[lane] += track.entries[lane] >> roll_shift & roll_mask


@inlined
def _cut_off_long_games(track: Track) -> None:
    """This need not be prompt, since a game that ends past the cap is not counted either."""
    max_turns, max_rolls, finished = track.max_turns, track.max_rolls, track.finished
    for lane in range(track.lanes):
        if (track.turns[lane] > max_turns) | (track.rolls[lane] > max_rolls):
            track.turns[lane], track.entries[lane] = max_turns + 1, finished


@inlined
def _count_game(track: Track, lane: uint64, long_games: Array) -> None:
    turns = track.turns[lane]
    if turns > track.max_turns:
        track.cut_off += 1
        return
    if track.entries[lane] & track.state_mask != track.finished:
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
def _list_game(track: Track, lane: uint64, listed: Array) -> None:
    number = track.numbers[lane]
    listed[0, number], listed[1, number] = track.turns[lane], track.rolls[lane]
    listed[2, number] = track.entries[lane] & track.state_mask != track.finished
    track.numbers[lane] = listed.shape[1] - track.unstarted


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

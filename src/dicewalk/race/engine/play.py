"""Plays whole games from random rolls, one in each lane, and keeps a row of figures for each.

A lane whose game ends starts the next, so every game begun is played to its end. Once none is
left, it plays games that are not counted.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int32, uint32, uint64

from dicewalk.core.jit import entry_point, inlined
from dicewalk.race.engine.rules import Lanes, dealt_pile, move, pick, set_position, square_of
from dicewalk.race.engine.state import (
    LANES,
    MISSED,
    PASSED,
    PILE,
    ROLLED,
    STATE,
    TOKENS,
    WAITED,
    Array,
    Ending,
    Games,
)
from dicewalk.race.kernel.rng import next_word

NOBODY, NOT_YET = -1, -2

_GUIDE_BITS = 12
_RANDOM_BITS = 63
_UNDECIDED = -1
_FAR = 2**31 - 1

ROW = np.dtype(
    [
        (name, "i4")
        for name in ("ending", "turns", "rolls", "waits", "lead_changes", "last_at_halfway")
    ]
)

_BY_LANE = "game seat turns rolls waits leader lead_changes last_at_halfway first second"

SCORES = np.dtype(
    [
        ("generators", "u4", (4, LANES)),
        *((name, "i4", LANES) for name in _BY_LANE.split()),
        ("news", "u1", LANES),
        ("begun", "i8"),
        ("ended", "i8"),
        ("halfway", "i4"),
    ]
)
"""What is counted of the game in each lane. `news` flags a game that has just ended or reached
half-way, and `first` and `second` are workings."""

Scores = Any


def thresholds(weights: Array) -> tuple[Array, Array]:
    """The random number below which each option is chosen, and a guide, both by pile.

    The guide gives the option from a number's first bits, where they are enough to tell.
    """
    sums = np.cumsum(weights, axis=1).astype(uint64)
    ends = sums * (uint64(2**_RANDOM_BITS) // sums[:, -1:])
    marks = np.arange(2**_GUIDE_BITS + 1, dtype=uint64) << uint64(_RANDOM_BITS - _GUIDE_BITS)
    low, high = (
        np.array([np.searchsorted(row, numbers, "right") for row in ends], dtype=np.int16)
        for numbers in (marks[:-1], marks[1:] - uint64(1))
    )
    return ends, np.where((low == high) & (low < ends.shape[1]), low, _UNDECIDED).ravel()


@entry_point("race/kernel")
def play(
    games: Games,
    score_set: Array,
    opening: Array,
    chances: tuple[Array, Array],
    rows: Array,
    steps: int,
) -> None:
    """Play on for at most `steps` steps. It can be called again until `rows` have all ended."""
    lanes, scores = games.lanes[0], score_set[0]
    news = scores.news.view(uint64)
    while scores.begun < LANES:
        _begin(games, scores, scores.begun, opening)
    for _ in range(steps):
        for block in range(LANES // 64):
            # The flags of 64 lanes fold into one word, so that only news costs a branch.
            flags = uint64(0)
            for word in range(8):
                flags |= news[8 * block + word] << uint64(word)
            while flags:
                bit: Any = np.int64(trailing_zeros(flags))
                flags &= flags - uint64(1)
                lane = 64 * block + 8 * (bit & 7) + (bit >> 3)
                if lanes.ending[lane]:
                    _write_row(lanes, scores, lane, rows)
                    _begin(games, scores, lane, opening)
                else:
                    scores.last_at_halfway[lane] = _last_seat(lanes, lane)
        if scores.ended == len(rows):
            return
        _choose(lanes, scores, *chances)
        if games.cards.shape[1]:
            _deal(games, scores)
        move(games)
        _count(lanes, scores)
        _follow_the_lead(lanes, scores)


@inlined
def _begin(games: Games, scores: Scores, lane: int, opening: Array) -> None:
    set_position(games, lane, opening)
    games.lanes[0].ending[lane] = 0
    scores.game[lane] = min(scores.begun, _FAR)
    scores.begun += 1
    scores.seat[lane] = scores.turns[lane] = scores.rolls[lane] = scores.waits[lane] = 0
    scores.lead_changes[lane], scores.leader[lane] = 0, NOBODY
    scores.last_at_halfway[lane] = NOT_YET


@inlined
def _write_row(lanes: Lanes, scores: Scores, lane: int, rows: Array) -> None:
    if scores.game[lane] < len(rows):
        row = rows[scores.game[lane]]
        winner, leader = (scores.seat[lane] or lanes.players) - 1, scores.leader[lane]
        overtakes = lanes.ending[lane] == Ending.WON.value and NOBODY != leader != winner
        row.ending, row.turns, row.rolls = (
            lanes.ending[lane],
            scores.turns[lane],
            scores.rolls[lane],
        )
        row.waits, row.lead_changes = scores.waits[lane], scores.lead_changes[lane] + overtakes
        row.last_at_halfway = scores.last_at_halfway[lane]
        scores.ended += 1


@inlined
def _choose(lanes: Lanes, scores: Scores, ends: Array, guide: Array) -> None:
    for lane in range(LANES):
        scores.first[lane] = next_word(scores.generators, lane) >> (32 - _GUIDE_BITS)
    for lane in range(LANES):
        pile, first_bits = lanes.position[STATE, lane] & PILE, scores.first[lane]
        option = guide[uint32(pile << _GUIDE_BITS | first_bits)]
        if option == _UNDECIDED:
            option = _choose_finely(scores, lane, ends[pile], first_bits)
        lanes.option[lane] = option


@inlined
def _choose_finely(scores: Scores, lane: int, ends: Array, first_bits: int) -> int:
    """A number past the last threshold is drawn again, so that the chances are exact."""
    number = uint64(first_bits) << uint64(_RANDOM_BITS - _GUIDE_BITS)
    number |= _random(scores, lane) >> uint64(_GUIDE_BITS)
    while number >= ends[-1]:
        number = _random(scores, lane)
    option = 0
    while number >= ends[option]:
        option += 1
    return option


@inlined
def _random(scores: Scores, lane: int) -> uint64:
    high = uint64(next_word(scores.generators, lane)) << uint64(_RANDOM_BITS - 32)
    return uint64(high | uint64(next_word(scores.generators, lane)) >> uint64(64 - _RANDOM_BITS))


@inlined
def _deal(games: Games, scores: Scores) -> None:
    """Choose again where a pile is dealt through: among the cards left, by Lemire's method."""
    for lane in range(LANES):
        first, cards = dealt_pile(games, lane)
        if cards:
            product = np.int64(next_word(scores.generators, lane)) * cards
            while product & 0xFFFFFFFF < 2**32 % cards:
                product = np.int64(next_word(scores.generators, lane)) * cards
            card, option = product >> 32, 0
            while card >= games.cards[lane, first + option]:
                card -= games.cards[lane, first + option]
                option += 1
            games.lanes[0].option[lane] = option


@inlined
def _count(lanes: Lanes, scores: Scores) -> None:
    players = lanes.players
    for lane in range(LANES):
        outcome = lanes.outcome[lane]
        scores.turns[lane] += outcome & PASSED != 0
        scores.rolls[lane] += outcome & ROLLED != 0
        scores.waits[lane] += outcome & WAITED != 0
        seat = int32(scores.seat[lane] + (outcome & PASSED != 0))
        scores.seat[lane] = pick(seat == players, 0, seat)


@inlined
def _follow_the_lead(lanes: Lanes, scores: Scores) -> None:
    """The lead is judged after each round, when the rows are the seats. A tie changes nothing."""
    for lane in range(LANES):
        scores.first[lane] = scores.second[lane] = NOBODY
    for seat in range(lanes.players):
        for lane in range(LANES):
            first, key = (
                scores.first[lane],
                int32(lanes.position[TOKENS + seat, lane] & ~MISSED | seat),
            )
            scores.second[lane] = max(scores.second[lane], min(first, key))
            scores.first[lane] = max(first, key)
    halfway = scores.halfway
    for lane in range(LANES):
        first, leader = scores.first[lane], scores.leader[lane]
        passed = (lanes.outcome[lane] & PASSED != 0) & (lanes.ending[lane] == 0)
        judged = passed & (scores.seat[lane] == 0)
        alone = square_of(first) != square_of(scores.second[lane])
        change = pick(judged & alone, (first & MISSED) - leader, 0)
        scores.lead_changes[lane] += (change != 0) & (leader != NOBODY)
        scores.leader[lane] += change
        is_news = (square_of(first) >= halfway) & (scores.last_at_halfway[lane] == NOT_YET)
        scores.news[lane] = (judged & is_news) | (lanes.ending[lane] != 0)


@inlined
def _last_seat(lanes: Lanes, lane: int) -> int32:
    """NOBODY if several are last together."""
    last, lowest = int32(NOBODY), int32(_FAR)
    for seat in range(lanes.players):
        square = square_of(lanes.position[TOKENS + seat, lane])
        last = pick(square < lowest, seat, pick(square == lowest, NOBODY, last))
        lowest = pick(square < lowest, square, lowest)
    return last

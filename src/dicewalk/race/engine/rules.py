"""How tokens take turns and meet. What a roll does to one token alone is in the roll table.

`move` plays one step in every lane: a roll, a card, or a turn sat out. Each rule is a short pass
over the lanes with no branch in it, which the compiler turns into vector code. Numba widens all
arithmetic to 64 bits, and `int32` narrows it again so that more lanes fit in a vector.
"""

from typing import Any

import numpy as np
from numpy import int32, uint32

from dicewalk.core.jit import inlined
from dicewalk.race.effect_table import Contact
from dicewalk.race.engine.state import (
    CONTACT,
    ENDS_TURN,
    LANES,
    MISSED,
    MISSED_BITS,
    NEEDS_COMPANY,
    ORIGIN,
    PASSED,
    PILE,
    PILE_BITS,
    ROLLED,
    SAFE,
    STALLED,
    STATE,
    STATE_SHIFT,
    SWAPPED,
    TOKEN_SHIFT,
    TOKENS,
    WAITED,
    Array,
    Collision,
    Ending,
    Games,
)

Lanes = Any

_NOBODY, _NOWHERE = MISSED, -1


@inlined
def move(games: Games) -> None:
    """Give each lane's mover its `option`, and set the lane's `outcome` and `ending`."""
    lanes = games.lanes[0]
    _look_up(lanes, games.steps, games.weights.shape[1])
    if lanes.has_holds:
        _find_company(lanes, lanes.position[TOKENS], 0)
    _move_or_sit_out(lanes)
    if games.cards.shape[1]:
        _discard(games)
    _find_company(lanes, lanes.step, TOKEN_SHIFT)
    if lanes.has_swaps:
        _find_rival(lanes)
    _meet(lanes)
    _move_others_and_pass(lanes)
    _ready_next_mover(lanes)


@inlined
def set_position(games: Games, lane: int, position: Array) -> None:
    rows = len(position) - games.cards.shape[1]
    for row in range(rows):
        games.lanes[0].position[row, lane] = position[row]
    for kind in range(games.cards.shape[1]):
        games.cards[lane, kind] = position[rows + kind]


@inlined
def dealt_pile(games: Games, lane: int) -> tuple[int, int]:
    """Where the mover's pile begins in the lane's `cards`, and its size: 0 if it is not there."""
    lanes, kinds = games.lanes[0], games.weights.shape[1]
    first, size = ((lanes.position[STATE, lane] & PILE) - lanes.first_dealt) * kinds, 0
    for kind in range(kinds if first >= 0 else 0):
        size += games.cards[lane, first + kind]
    return first, size


@inlined
def square_of(token: int32) -> int32:
    return int32(token >> MISSED_BITS)


@inlined
def pick(condition: Any, chosen: Any, otherwise: Any) -> int32:
    """A choice with no branch. Storing `otherwise` where it was read makes a slow masked store."""
    return int32(chosen) if condition else int32(otherwise)


@inlined
def _put_on(token: int32, square: int32) -> int32:
    """A token that another moves still misses its turns."""
    return int32(square << MISSED_BITS | token & MISSED)


@inlined
def _look_up(lanes: Lanes, steps: Array, options: int) -> None:
    for lane in range(LANES):
        state = lanes.position[STATE, lane] >> PILE_BITS
        lanes.step[lane] = int32(2 * (state * options + lanes.option[lane]))
    for lane in range(LANES):
        entry = np.int64(uint32(lanes.step[lane]))
        lanes.entries[lane, 0], lanes.entries[lane, 1] = steps[entry], steps[entry + 1]


@inlined
def _find_company(lanes: Lanes, tokens: Array, shift: int) -> None:
    """Set `met` to the next player to play who shares a square with `tokens`."""
    for lane in range(LANES):
        lanes.met[lane] = _NOBODY
    for other in range(1, lanes.players):
        for lane in range(LANES):
            square = square_of(int32(tokens[lane] >> shift))
            shares = square_of(lanes.position[TOKENS + other, lane]) == square
            lanes.met[lane] = min(lanes.met[lane], pick(shares, other, _NOBODY))


@inlined
def _move_or_sit_out(lanes: Lanes) -> None:
    position = lanes.position
    for lane in range(LANES):
        token, step, onward = position[TOKENS, lane], lanes.entries[lane, 0], lanes.entries[lane, 1]
        misses = token & MISSED != 0
        held = (onward & NEEDS_COMPANY != 0) & (lanes.met[lane] == _NOBODY) & (not misses)
        sits = misses | held
        lanes.step[lane] = pick(sits, (token - misses) << TOKEN_SHIFT, step)
        lanes.onward[lane] = pick(sits, ENDS_TURN, onward)
        lanes.outcome[lane] = pick(sits, 0, ROLLED)
        position[STALLED, lane] = pick(held, position[STALLED, lane] + 1, 0)
        draws = position[STATE, lane] & PILE != 0
        lanes.origin[lane] = pick(draws, position[ORIGIN, lane], square_of(token))


@inlined
def _discard(games: Games) -> None:
    """Take each drawn card from its pile, and shuffle a pile that is empty."""
    lanes = games.lanes[0]
    for lane in range(LANES):
        first, size = dealt_pile(games, lane)
        if size and lanes.outcome[lane] & ROLLED:
            games.cards[lane, first + lanes.option[lane]] -= 1
            if size == 1:
                for kind, copies in enumerate(games.weights[lanes.position[STATE, lane] & PILE]):
                    games.cards[lane, first + kind] = copies


@inlined
def _find_rival(lanes: Lanes) -> None:
    """Set `rival` to the least `_standing`. Of equals, that is the mover or the next to play."""
    for lane in range(LANES):
        lanes.rival[lane] = _standing(int32(lanes.step[lane] >> TOKEN_SHIFT), 0, lanes.step[lane])
    for other in range(1, lanes.players):
        for lane in range(LANES):
            standing = _standing(lanes.position[TOKENS + other, lane], other, lanes.step[lane])
            lanes.rival[lane] = min(lanes.rival[lane], standing)


@inlined
def _standing(token: int32, player: int, step: int32) -> int32:
    """A token's square above its player. To seek the leader, the square is inverted, or back."""
    seeks_leader = step & CONTACT == Contact.SWAPS_WITH_LEADER.value
    return int32((token ^ pick(seeks_leader, -1, 0)) & ~MISSED | player)


@inlined
def _meet(lanes: Lanes) -> None:
    """Settle a swap or else a collision: where the mover ends, and who is `sent_to` where."""
    collision, start, goal = lanes.collision, lanes.start, lanes.goal
    for lane in range(LANES):
        step, origin, met = lanes.step[lane], lanes.origin[lane], lanes.met[lane]
        token, rival = int32(step >> TOKEN_SHIFT), lanes.rival[lane]
        square, lands = square_of(token), step & CONTACT != Contact.NONE.value
        swaps = (step & CONTACT > Contact.LANDS.value) & (rival & MISSED != 0)
        collides = lands & (met != _NOBODY) & (step & SAFE == 0) & (not swaps)
        blocked = collides & (collision == Collision.BLOCK.value)
        trades = collides & (collision == Collision.SWAP.value)
        clears = collides & (collision == Collision.SEND_BACK.value)

        moved = pick(swaps, _put_on(token, square_of(_standing(rival, 0, step))), token)
        lanes.carried[lane] = pick(blocked, origin << MISSED_BITS, moved)
        lanes.other[lane] = pick(swaps, rival & MISSED, pick(trades, met, _NOBODY))
        lanes.cleared[lane] = pick(clears, square, _NOWHERE)
        lanes.sent_to[lane] = pick(swaps, square, pick(trades, origin, start))
        passes = (lanes.onward[lane] & ENDS_TURN != 0) | blocked
        waited = (passes & (not lands)) | blocked
        lanes.outcome[lane] |= pick(passes, PASSED, 0) | pick(waited, WAITED, 0)
        lanes.outcome[lane] |= pick(swaps, SWAPPED, 0)
        lanes.ending[lane] = pick(square == goal, Ending.WON.value, Ending.PLAYING.value)


@inlined
def _move_others_and_pass(lanes: Lanes) -> None:
    """Where the turn is over, all tokens move up a row and the mover's goes to the end."""
    for other in range(lanes.players - 1, 0, -1):
        for lane in range(LANES):
            token = lanes.position[TOKENS + other, lane]
            sent = (lanes.other[lane] == int32(other)) | (square_of(token) == lanes.cleared[lane])
            token = pick(sent, _put_on(token, lanes.sent_to[lane]), token)
            passes, next_row = lanes.outcome[lane] & PASSED != 0, lanes.carried[lane]
            lanes.position[TOKENS + other, lane] = pick(passes, next_row, token)
            lanes.carried[lane] = pick(passes, token, next_row)


@inlined
def _ready_next_mover(lanes: Lanes) -> None:
    position, players, layers = lanes.position, lanes.players, lanes.layers
    goes_back = lanes.collision in (Collision.SWAP.value, Collision.BLOCK.value)
    for lane in range(LANES):
        afresh = lanes.outcome[lane] & (PASSED | SWAPPED) != 0
        position[TOKENS, lane] = lanes.carried[lane]
        on_square = square_of(lanes.carried[lane]) * layers << PILE_BITS
        state = pick(afresh, on_square, uint32(lanes.onward[lane]) >> STATE_SHIFT)
        position[STATE, lane] = state
        position[ORIGIN, lane] = pick(goes_back & (state & PILE != 0), lanes.origin[lane], 0)
        lanes.ending[lane] |= pick(position[STALLED, lane] == players, Ending.DRAWN.value, 0)

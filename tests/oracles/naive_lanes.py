"""The byte kernel's very games, played one roll at a time with NumPy's own SFC64."""

from bisect import bisect_right
from itertools import accumulate, count

import numpy as np
from oracles import naive_race

GOLDEN = 0x9E3779B97F4A7C15


def splitmix(state):
    while True:
        word = state % 2**64
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            word = (word ^ word >> shift) * factor % 2**64
        yield word ^ word >> 31
        state += GOLDEN


def draws(words):
    """Batches of 64 draws of 16 bits, from two sets of eight generators."""
    states = np.array(words, "u8").reshape(2, 4, 8).transpose(0, 2, 1).reshape(16, 4)
    generators = [np.random.SFC64() for _ in states]
    for state, generator in zip(states, generators, strict=True):
        generator.state = {**generator.state, "state": {"state": state}}
    while True:
        yield np.array([each.random_raw() for each in generators], "<u8").view("<u2").tolist()


def thrower(weights):
    """A function from a draw, and a source of spare words, to the rolls that it gives."""
    rolls, total = list(weights), sum(weights.values())
    if total <= 128:
        faces = [roll for roll in rolls for _ in range(weights[roll])]
        digits = 3 if 2**16 % total**3 < 128 else 1

        def throw(draw, spare):
            while draw * total**digits % 2**16 < 2**16 % total**digits:
                draw = next(spare) >> 48
            number = draw * total**digits >> 16
            return [faces[number // total**n % total] for n in reversed(range(digits))]

        return throw
    whole = [weight * 2**16 // total for weight in weights.values()]
    starts = list(accumulate(whole, initial=2**16 - sum(whole)))
    left = {roll: weight * 2**16 % total for roll, weight in weights.items()}

    def spin(draw, spare):
        if draw ^ 2**15 >= starts[0]:
            return [rolls[bisect_right(starts, draw ^ 2**15) - 1]]
        while True:
            roll = rolls[0] + next(spare) % 2 ** (rolls[-1] - rolls[0]).bit_length()
            if next(spare) >> 64 - max(left.values()).bit_length() < left.get(roll, 0):
                return [roll]

    return spin


def rounds(weights, seed, first, lanes):
    """Each round's rolls, indexed [lane, step]."""
    key = np.random.SeedSequence(seed, spawn_key=(first,)).generate_state(65, np.uint64).tolist()
    throw = thrower(weights)
    for epoch in count():
        *words, last = (next(splitmix(word + epoch * GOLDEN)) for word in key)
        batches, spare = draws(words), splitmix(last + GOLDEN)
        for _ in range(32):
            rolls = []
            while len(rolls) < 8 * lanes:
                thrown = np.reshape([throw(draw, spare) for draw in next(batches)], (2, 4, 8, -1))
                rolls += thrown.transpose(3, 1, 0, 2).ravel().tolist()  # Eight of each set in turn.
            yield np.reshape(rolls[: 8 * lanes], (8, lanes)).T.tolist()


def play(board, seed, first, games, traps=(), max_turns=10**7, position=None):
    """Each game's (turns, rolls, whether it missed the goal), in the order started."""
    lanes = min(games, 1024, max(32, games // 4))
    start = naive_race.fresh(board.start if position is None else position)
    playing = {lane: (lane, start, 0, 0) for lane in range(lanes)}
    played, numbers = [None] * games, iter(range(lanes, games))
    source = rounds(board.dice.weights, seed, first, -(-lanes // 64) * 64)
    while playing:
        bursts = next(source)
        for lane, (number, token, turns, rolls) in list(playing.items()):
            for roll in bursts[lane]:
                token, taken, _ = naive_race.step(board, token, roll)
                turns, rolls = turns + taken, rolls + 1
                if over := token.square in (board.goal_square, *traps):
                    break
            playing[lane] = number, token, turns, rolls
            if over or turns > max_turns:
                played[number] = min(turns, max_turns + 1), rolls, token.square != board.goal_square
                playing[lane] = next(numbers, None), start, 0, 0
                if playing[lane][0] is None:
                    del playing[lane]
    return played

"""Players who meet: the Goose solved from a cold start, and four players against plain Python.

The plain loops are written for their one board each, and count only the turns and the winner.
The engine reads any board, and also counts the lead changes, comebacks and waiting.
Both are timed in CPU seconds, the engine with its set-up and its summary.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from random import choice, random, seed

from measure import python_process

from dicewalk import race

JUNGLE = Path(__file__).parents[1] / "tests" / "data" / "jungle-dash.toml"
PLAYERS = 4


def plain_goose() -> int:
    geese, jumps = {5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59}, {6: 12, 42: 30, 58: 0}
    squares, missing, turns = [0] * PLAYERS, [False] * PLAYERS, 0
    while True:
        seat = turns % PLAYERS
        turns += 1
        square = squares[seat]
        if missing[seat] or (square in (31, 52) and squares.count(square) == 1):
            missing[seat] = False
            continue
        one, other = int(6 * random()) + 1, int(6 * random()) + 1
        roll = one + other
        if square == 0 and roll == 9:
            target = 53 if one in (4, 5) else 26
        else:
            target = square
            while True:
                target += roll
                if target > 63:
                    target, roll = 126 - target, -roll
                if target not in geese:
                    break
            target = jumps.get(target, max(target, 0))
        if target == 63:
            return turns
        if target in (31, 52) or squares.count(target) == (target == square):
            squares[seat], missing[seat] = target, target == 19


def plain_jungle() -> int:
    jumps = {4: 7, 12: 15, 27: 30, 41: 44, 18: 9, 35: 22, 52: 38, 57: 45}
    squares, missing, turns = [0] * PLAYERS, [False] * PLAYERS, 0
    while True:
        seat = turns % PLAYERS
        turns += 1
        again, missing[seat] = not missing[seat], False
        while again:
            square = squares[seat] + int(6 * random()) + 1
            square = jumps.get(square, square)
            while square in (14, 29, 46) and (card := choice((3, 3, -3, 5, -5, 0))):
                square = jumps.get(square + card, square + card)
            if square >= 60:
                return turns
            again, missing[seat] = square in (6, 20, 33), square in (10, 25, 48)
            if square in (17, 39) and (lead := max(squares)) > square:
                squares[squares.index(lead)], square = square, lead
            elif square in squares:
                squares[squares.index(square)] = 0
            squares[seat] = square


def plain_rate(game: Callable[[], int], seconds: float) -> tuple[float, float]:
    """Games a second, and their mean length."""
    lengths, started = [], time.process_time()
    while (elapsed := time.process_time() - started) < seconds:
        lengths += [game() for _ in range(100)]
    return len(lengths) / elapsed, sum(lengths) / len(lengths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each measurement")
    parser.add_argument("--repeats", type=int, default=7, help="report the best of this many")
    parser.add_argument("--solve", type=int, nargs="*", default=[2, 3], help="numbers of players")
    flags = parser.parse_args()
    seed(1)

    race.analyze("goose", players=2)  # So that no compilation is timed.
    for players in flags.solve:
        command = ("-m", "dicewalk", "race", "analyze", "goose", "--json", f"--players={players}")
        best = min(python_process(*command) for _ in range(min(flags.repeats, 3)))
        wins = ", ".join(f"{share:.8f}" for share in json.loads(best.output)["seat_wins"])
        cost = f"{best.seconds:.2f} s, {best.megabytes:.0f} MB"
        print(f"goose for {players}, whole process: {cost} ({wins})")

    for board, game in (("goose", plain_goose), (JUNGLE, plain_jungle)):
        plain, engine = [], []
        for _ in range(flags.repeats):  # In turn, so that the machine's load touches both alike.
            plain.append(plain_rate(game, flags.seconds))
            count, started = int(4e6 * flags.seconds), time.process_time()
            games = race.simulate(board, players=PLAYERS, games=count, jobs=1, seed=1)
            engine.append((count / (time.process_time() - started), games.mean))
        print(f"\n{games.board.name}, {PLAYERS} players, one core")
        for name, (rate, mean) in (("plain Python", max(plain)), ("engine", max(engine))):
            print(
                f"{name:<13}{rate:>12,.0f} games/s {rate / max(plain)[0]:>5.0f} x  {mean:.1f} turns"
            )


if __name__ == "__main__":
    main()

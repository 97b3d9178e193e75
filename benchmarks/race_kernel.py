"""The race kernel against the plain-Python loop, on one core and on all.

It also tests 10^9 classic games against the exact distribution, and shows that memory does not
grow with the number of games.
"""

import argparse

from measure import python_process

from dicewalk import race
from dicewalk.race._bench import plain_python
from dicewalk.runner.threads import usable_cores

OTHER_RULES = {
    "2d6, overshoot wins": {"dice": "2d6", "overshoot": "win"},
    "a finely weighted spinner": {"dice": "1:0.123456789,3:0.5,7:0.376543211"},
    "a third six voids the turn": {"roll_again": 6, "third_six": "void"},
    "leela": dict(race.load("leela")),
}


def kernel_rate(board: race.Board, seconds: float, jobs: int) -> float:
    games = race.simulate(board, seconds=seconds, jobs=jobs, seed=1)
    return games.num_games / games.elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each measurement")
    parser.add_argument("--repeats", type=int, default=15, help="report the best of this many")
    flags = parser.parse_args()
    board, cores = race.load("matthews"), usable_cores()

    # Taken in turn, so that a change in the machine's load touches all three alike.
    rounds = [
        (
            plain_python.play_for(flags.seconds, "1")[1],
            kernel_rate(board, flags.seconds, 1),
            kernel_rate(board, flags.seconds, cores),
        )
        for _ in range(flags.repeats)
    ]
    plain, one, every = map(max, zip(*rounds, strict=True))
    print(f"plain Python, one core {plain:>14,.0f} games/s")
    print(f"kernel, one core       {one:>14,.0f} games/s  {one / plain:,.0f} x plain Python")
    print(f"kernel, {cores} cores        {every:>14,.0f} games/s  {every / one:.2f} x one core\n")
    for name, keys in OTHER_RULES.items():
        rate = max(kernel_rate(board.replace(**keys), flags.seconds, 1) for _ in range(3))
        print(f"{name:<28} {rate:>12,.0f} games/s on one core")

    games = race.simulate("milton-bradley", games=10**9, seed=1)
    low, high = games.ci95
    print(f"\n10^9 classic games, seed 1, in {games.elapsed:.1f} s")
    print(f"mean {games.mean:.4f} ({low:.4f} to {high:.4f}), exact {games.exact_mean:.4f}")
    print(games.chi_squared)
    for count in ("1e7", "1e9"):
        process = python_process("-m", "dicewalk", "race", "simulate", "-n", count)
        print(f"peak memory at {count} games: {process.megabytes:.0f} MB")


if __name__ == "__main__":
    main()

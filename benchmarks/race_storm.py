"""The exact mean of a random board, by dicewalk and by Storm's exact engine.

The goal is to be at least 10 times as fast, on 1,000 squares with 190 jumps. dicewalk's time runs
from the board to its whole analysis. Storm's is the model checking alone, without reading the file.
"""

import argparse
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import stormpy
from measure import random_board

from dicewalk import race


def by_dicewalk(board: race.Board) -> tuple[Fraction, float]:
    began = time.perf_counter()
    mean = race.analyze(board, exact=True).mean_exact
    return mean, time.perf_counter() - began


def by_storm(board: race.Board) -> tuple[Fraction, float]:
    chain = race.export(board)
    with tempfile.TemporaryDirectory() as folder:
        [file] = chain.write(Path(folder) / "board.drn")
        model = stormpy.build_model_from_drn[stormpy.Rational](str(file))
    [mean_turns] = stormpy.parse_properties('R{"turns"}=? [F "goal"]')
    began = time.perf_counter()
    result = stormpy.model_checking(model, mean_turns, only_initial_states=True)
    seconds = time.perf_counter() - began
    return Fraction(str(result.get_value(chain.start))), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument("--jumps", type=int, default=190)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sys.set_int_max_str_digits(0)

    board = random_board(options.size, options.jumps, options.seed)
    ours, our_seconds = by_dicewalk(board)
    theirs, their_seconds = by_storm(board)
    if ours != theirs:
        sys.exit(f"The means differ: {float(ours)} against Storm's {float(theirs)}.")
    digits = len(str(ours.numerator))
    print(f"{board.size:,} squares, {len(board.jumps)} jumps, seed {options.seed}")
    print(f"Both give {float(ours):.6f} turns, the same fraction with {digits} digits on top.")
    print(f"dicewalk  {our_seconds:8.3f} s")
    print(f"Storm     {their_seconds:8.3f} s (stormpy {stormpy.__version__})")
    print(f"ratio     {their_seconds / our_seconds:8.1f} (the goal is 10)")


if __name__ == "__main__":
    main()

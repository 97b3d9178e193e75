"""How long the exact Monopoly commands take, from a cold start and inside a running program.

The baseline is a Python that only imports the libraries that every command needs.
The goals are about a second for each, and under five for exact fractions.
"""

import argparse
import contextlib
import io
import sys
from functools import partial

from measure import best_seconds, python_process

from dicewalk.cli import main as run_command

COMMANDS = (
    "table",
    "table --jail-turns 3 --exact --json",
    "table --jail-turns 3 --shuffle turn --exact --json",
    "routes 0 30",
    "odds",
    "odds --jail-turns 3 --exact --json",
    "odds --turns 1000000000",
    "odds --turns 100 --exact --json",
    "returns",
    "returns --jail-turns 3 --shuffle turn --exact --json",
)


def in_process(*arguments: str) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        if run_command(arguments):
            sys.exit(f"failed: {' '.join(arguments)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="report the best of this many")
    repeats = parser.parse_args().repeats
    baseline = best_seconds(
        partial(python_process, "-c", "import cyclopts, numpy, pydantic.main, rich.table"), repeats
    )
    print(f"baseline: {baseline:.2f} s\n")
    print(f"{'dicewalk monopoly':<53}{'cold s':>7}{'x baseline':>12}{'warm s':>8}")
    for command in COMMANDS:
        words = ("monopoly", *command.split())
        cold = best_seconds(partial(python_process, "-m", "dicewalk", *words), repeats)
        warm = best_seconds(partial(in_process, *words), repeats)
        print(f"{command:<53}{cold:>7.2f}{cold / baseline:>12.1f}{warm:>8.2f}")


if __name__ == "__main__":
    main()

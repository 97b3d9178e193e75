"""`dicewalk bench`."""

from pathlib import Path
from typing import Annotated

from dicewalk import race
from dicewalk.cli.answer import answering
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import SECONDS, JobsFlag, SeedFlag, announcing_compilation
from dicewalk.cli.terminal import complain, console, say, table
from dicewalk.core.files import write_atomically
from dicewalk.race._bench.bench import STANDALONE_SCRIPT
from dicewalk.report import format as fmt


def bench(
    *,
    seconds: Annotated[float, SECONDS] = 0.5,
    jobs: JobsFlag = None,
    seed: SeedFlag = None,
    script: Path | None = None,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Get a quick feel for this machine's speed.

    Plays Snakes and Ladders in plain Python, in NumPy and in the compiled kernel.

    Example: `dicewalk bench -s 2`

    Parameters
    ----------
    seconds
        How long to time each method.
    script
        Only write the plain-Python part to this file, which needs nothing but Python.
    """
    if script:
        write_atomically(script, STANDALONE_SCRIPT.read_bytes())
        complain(f"Wrote {script}. Run it with any Python from 3.7 on, or with PyPy.")
        return 0
    with announcing_compilation(), console(stderr=True).status("Timing"):
        result = race.bench(seconds=seconds, jobs=jobs, seed=seed)
    return output.emit(result, show)


def show(result: "race.Bench") -> None:
    with answering(result):
        _show_speeds(result)


def _show_speeds(result: "race.Bench") -> None:
    say()
    table(
        ("Method", "Cores", "Games a second", "Speed-up", "Mean turns"),
        (
            (
                speed.method,
                speed.jobs,
                f"{speed.games_per_second:,.0f}",
                f"{speed.speedup:,.1f}",
                fmt.between(speed.mean, speed.ci95, ".2f"),
            )
            for speed in result.speeds
        ),
    )
    say()
    costs = result.nanoseconds_per_roll.items()
    table(("Way to roll a die", "Nanoseconds"), ((way, f"{cost:,.2f}") for way, cost in costs))
    say()
    say(f"The exact mean is {result.exact_mean:.2f} turns.")

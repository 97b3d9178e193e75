"""`dicewalk reproduce`."""

from typing import Annotated

from cyclopts import Parameter

import dicewalk
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import announcing_compilation
from dicewalk.cli.terminal import say, table
from dicewalk.reproduction import Reproduction

_NOT_REPRODUCED = 1
_CELL_WIDTH = 17


def reproduce(
    *,
    seed: int = 1,
    jobs: Annotated[int | None, Parameter(alias="-j")] = None,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Recompute the published results that dicewalk rests on.

    Exits with 1 if any figure differs, known misprints aside.

    Example: `dicewalk reproduce`

    Parameters
    ----------
    seed
        The seed of the simulated figures.
    jobs
        Threads to use. Default: all usable cores.
    """
    with announcing_compilation():
        result = dicewalk.reproduce(seed=seed, jobs=jobs)
    return output.emit(result, show) or (0 if result.reproduced else _NOT_REPRODUCED)


def show(result: Reproduction) -> None:
    verdicts = [check.verdict for check in result.checks]
    say(
        f"Of {len(verdicts)} published figures, {verdicts.count('agrees')} agree with ours, "
        f"{verdicts.count('misprint')} are known misprints and {verdicts.count('differs')} differ.",
        style="bold",
    )
    say()
    table(
        ("Source", "Figure", "Printed", "Ours", "Verdict"),
        ((c.source, c.figure, _short(c.printed), _short(c.ours), c.verdict) for c in result.checks),
        align="llrrl",
    )
    say()
    for check in result.checks:
        if check.note:
            say(f"{check.source}, {check.figure}: {check.note}")
    say()
    say(f"Estimates agree if their 95% intervals overlap. Seed {result.seed}.", style="dim")


def _short(value: str) -> str:
    return value if len(value) <= _CELL_WIDTH else f"{value[:7]}...{value[-7:]}"

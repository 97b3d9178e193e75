"""`dicewalk reproduce`."""

from typing import Annotated

import dicewalk
from dicewalk._reproduce import Reproduction
from dicewalk.cli.answer import answering
from dicewalk.cli.output import UNDRAWN_OUTPUT, UndrawnOutput
from dicewalk.cli.running import SEED, JobsFlag, announcing_compilation
from dicewalk.cli.terminal import say, table

_NOT_REPRODUCED = 1
_CELL_WIDTH = 17


def reproduce(
    *,
    seed: Annotated[int, SEED] = 1,
    jobs: JobsFlag = None,
    output: UndrawnOutput = UNDRAWN_OUTPUT,
) -> int:
    """Recompute the published results that dicewalk rests on.

    Exits with 1 if any figure differs, known misprints aside.

    Example: `dicewalk reproduce`

    Parameters
    ----------
    seed
        The seed of the simulated figures.
    """
    with announcing_compilation():
        result = dicewalk.reproduce(seed=seed, jobs=jobs)
    return output.emit(result, show) or (0 if result.reproduced else _NOT_REPRODUCED)


def show(result: Reproduction) -> None:
    with answering(result):
        _show_checks(result)


def _show_checks(result: Reproduction) -> None:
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
    say("Estimates agree if their intervals overlap.")


def _short(value: str) -> str:
    return value if len(value) <= _CELL_WIDTH else f"{value[:7]}...{value[-7:]}"

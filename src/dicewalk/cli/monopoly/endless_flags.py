"""The flags and wording that `endless` and `ruin` share."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from cyclopts import Parameter

from dicewalk.cli import terminal
from dicewalk.cli.running import Count
from dicewalk.report import format as fmt

HorizonFlag = Annotated[Count, Parameter(help="The rounds that the direct estimator waits.")]
BatchSizeFlag = Annotated[
    Count, Parameter(help="Rounds in each batch of the path that the Brownian estimator fits.")
]
BatchesFlag = Annotated[Count, Parameter(help="The number of those batches.")]

_ASSUMPTIONS = {
    "direct": "nobody goes broke after round {rounds:,}",
    "brownian": "wealth is a Brownian motion; the two risks add up",
    "asymptotic": "a frozen board; risk is exp(-theta* wealth); the two risks add up",
    "importance": "a frozen board; the two risks add up",
    "joint": "a frozen board, and nothing more",
}


def seconds(timings: Mapping[str, float] | None, estimator: str) -> str:
    return fmt.number(timings[estimator] if timings else None, ",.3f")


def show_assumptions(estimators: Iterable[str], rounds: int) -> None:
    terminal.heading("What each assumes")
    terminal.facts((name, _ASSUMPTIONS[name].format(rounds=rounds)) for name in estimators)

"""The flag and the wording that the strategy lab's commands share."""

from typing import Annotated

from cyclopts import Parameter

from dicewalk.cli.terminal import with_interval
from dicewalk.core.results import Estimate

AgainstFlag = Annotated[
    tuple[str, ...],
    Parameter(
        show_default=False,
        help="The field of opponents: one strategy for all of them, or repeat it for each.",
    ),
]


def points(difference: Estimate) -> str:
    """A difference of shares in percentage points, such as "+1.2 pts (+0.9 to +1.5)"."""
    value, _, interval = with_interval(difference, "+.1%").replace("%", "").partition(" ")
    return f"{value} pts {interval}".strip()

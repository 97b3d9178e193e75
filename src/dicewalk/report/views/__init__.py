"""What to show of each kind of result.

A new kind is one module here, a line in `KINDS`, and its sentences in `report.answers`.
"""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from dicewalk.core.errors import InputError, excerpt
from dicewalk.core.results import Result
from dicewalk.report import answers

if TYPE_CHECKING:
    from dicewalk.report.document import Story

KINDS = {
    "race analyze": "race_analyze",
    "race simulate": "race_simulate",
    "race sensitivity": "race_sensitivity",
    "race design": "race_design",
    "solitaire analyze": "lengths",
    "bench": "bench",
    "monopoly odds": "monopoly_odds",
    "monopoly returns": "monopoly_returns",
    "monopoly table": "monopoly_table",
    "monopoly simulate": "monopoly_simulate",
    "monopoly trace": "monopoly_trace",
    "monopoly endless": "monopoly_endless",
    "monopoly ruin": "monopoly_ruin",
    "monopoly compare": "monopoly_compare",
    "monopoly tournament": "monopoly_tournament",
    "monopoly optimize": "monopoly_optimize",
}
"""For each result's `kind`, the module whose `story(result)` says what to show."""


def check_drawable(kind: str) -> None:
    if kind not in KINDS:
        raise InputError(f"`{kind}` has nothing to draw. Its table is offered as CSV and JSON.")


def story_of(result: Result) -> "Story":
    if not isinstance(result, Result):
        raise InputError(f"{excerpt(result)} is not a result, such as race.analyze() returns.")
    check_drawable(result.kind)
    story: Story = import_module(f"{__name__}.{KINDS[result.kind]}").story(result)
    return replace(story, headline=answers.headline(result))

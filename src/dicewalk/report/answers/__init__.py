"""The sentences that the terminal and the reports share. Nothing heavy is imported here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dicewalk.core.results import Result
from dicewalk.report.answers import general, lab, monopoly, race


class Wording(NamedTuple):
    opening: Callable[[Any], str]
    """What was played."""
    headline: Callable[[Any], str]
    """The answer in plain words."""


WORDINGS = {
    "race analyze": Wording(race.played, race.analysis),
    "race simulate": Wording(race.played, race.simulation),
    "race sensitivity": Wording(race.played, race.sensitivity),
    "race design": Wording(race.played, race.design),
    "solitaire analyze": Wording(lambda _: "A solitaire game.", race.analysis),
    "monopoly odds": Wording(monopoly.moved, monopoly.odds),
    "monopoly returns": Wording(monopoly.moved, monopoly.returns),
    "monopoly table": Wording(monopoly.moved, monopoly.table),
    "monopoly routes": Wording(monopoly.moved, monopoly.routes),
    "monopoly simulate": Wording(monopoly.played, monopoly.simulation),
    "monopoly trace": Wording(monopoly.played, monopoly.trace),
    "monopoly endless": Wording(monopoly.played, monopoly.endless),
    "monopoly ruin": Wording(monopoly.played, monopoly.ruin),
    "monopoly compare": Wording(lab.compared, lab.comparison),
    "monopoly tournament": Wording(lab.contested, lab.tournament),
    "monopoly optimize": Wording(lab.contested, lab.optimization),
    "bench": Wording(general.timed, general.bench),
    "reproduce": Wording(general.sources, general.reproduction),
}


def opening(result: Result) -> str:
    return WORDINGS[result.kind].opening(result)


def headline(result: Result) -> str:
    return WORDINGS[result.kind].headline(result)

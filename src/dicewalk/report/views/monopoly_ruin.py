"""The chance of ruin on one frozen board."""

from collections.abc import Iterator, Mapping
from functools import partial

from dicewalk.core.results import Estimate
from dicewalk.monopoly import Ruin
from dicewalk.monopoly.model.position import apart_from, player_names
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Block, Chart, Document, TextTable
from dicewalk.report.views.estimators import assumptions, seconds, study_document
from dicewalk.report.views.lengths import survival_chart

_SMALL = 0.001


def view(result: Ruin) -> Document:
    return study_document(result, _headline(result), _blocks(result))


def _headline(result: Ruin) -> str:
    if result.either_ruined == Estimate(1.0, None):
        return "If this board never changes, someone is sure to go broke in the end."
    chance = fmt.share(result.either_ruined)
    return f"If this board never changes, the chance that someone ever goes broke is {chance}."


def _blocks(result: Ruin) -> Iterator[Block]:
    names = apart_from("Either", player_names(result.position, len(result.strategies)))
    players = {names[p.seat - 1]: {"direct": p.direct, **p.ruin} for p in result.players}
    drifts = [
        (name, f"{p.wealth:,}", f"{p.drift:+,.6f}", fmt.number(p.theta or None, ".6e"))
        for name, p in zip(players, result.players, strict=True)
    ]
    yield TextTable(("", "Wealth", "Drift a round", "theta*"), drifts)
    columns = [*players.values(), result.estimates]
    rows = [
        (name, *(_cell(column.get(name)) for column in columns), seconds(result, name))
        for name in result.estimates
    ]
    yield TextTable(("Estimator", *players, "Either", "CPU seconds"), rows, "Chance of ruin")
    yield assumptions(result.estimates, result.rounds)

    def chart(name: str, who: str, estimates: Mapping[str, Estimate]) -> Chart:
        wait = fmt.count(result.rounds, "round")
        caption = f"With 95% intervals, where there is one. Direct waits {wait}."
        draw = partial(charts.share_bars, shares=estimates, label="Chance of ruin")
        return Chart(name, f"Ruin of {who}", caption, draw)

    yield chart("either", "either player", result.estimates)
    yield survival_chart({"Estimate": result.summary}, result.rounds)
    for player, (who, estimates) in zip(result.players, players.items(), strict=True):
        yield chart(f"player-{player.seat}", who, estimates)


def _cell(estimate: Estimate | None) -> str:
    """The value, and the further of its interval's two ends as a margin."""
    if estimate is None:
        return ""
    value, small = estimate.value, 0 < estimate.value < _SMALL
    text = format(value, ".2e" if small else ".4f")
    if estimate.ci95 is None:
        return text
    return f"{text} ±{fmt.margin(estimate):{'.0e' if small else '.4f'}}"

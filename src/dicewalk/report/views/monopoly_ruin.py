"""The chance of ruin on one frozen board."""

from collections.abc import Mapping
from functools import partial

from dicewalk.core.results import Estimate
from dicewalk.monopoly._endless.results import Ruin
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Story
from dicewalk.report.format import Listing
from dicewalk.report.views.monopoly_parts import play_inputs, play_subject, survival_chart

_LENGTHS = ("rounds", "batch_size", "batches")


def story(result: Ruin) -> Story:
    subjects: dict[str, Mapping[str, Estimate]] = {
        "either player": result.estimates,
        **{f"player {each.seat}": {"direct": each.direct, **each.ruin} for each in result.players},
    }
    wait = fmt.count(result.rounds, "round")
    caption = f"With 95% intervals, where there is one. Direct waits {wait}."
    either, *each_player = (
        Chart(
            who.removesuffix(" player").replace(" ", "-"),
            f"Ruin of {who}",
            caption,
            partial(charts.share_bars, shares=estimates, label="Chance of ruin"),
        )
        for who, estimates in subjects.items()
    )
    rows = [
        (name, *(fmt.share(each[name]) if name in each else "" for each in subjects.values()))
        for name in result.estimates
    ]
    return Story(
        subject=play_subject(result),
        facts=[
            (f"Player {p.seat}", f"wealth {p.wealth:,}, drift {p.drift:+,.2f} a round")
            for p in result.players
        ],
        pictures=[either, survival_chart(result), *each_player],
        tables=[Listing("Chance of ruin", ("Estimator", *map(str.capitalize, subjects)), rows)],
        notes=result.notes,
        inputs=[*play_inputs(result), *fmt.settings({k: getattr(result, k) for k in _LENGTHS})],
    )

"""The chance that a game never ends."""

from typing import TYPE_CHECKING

from dicewalk.monopoly._endless.results import Endless
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Story
from dicewalk.report.format import Listing
from dicewalk.report.views.friedman import stage_two_charts
from dicewalk.report.views.monopoly_parts import play_inputs, play_subject, survival_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LENGTHS = ("threshold", "rounds", "batch_size", "batches")


def story(result: Endless) -> Story:
    used = {name: each for name, each in result.never_ends.items() if name not in result.left_out}

    def estimates(axes: "Axes") -> None:
        charts.share_bars(axes, used, "Share of games that never end")

    caption = "Each estimator, from the same games, with its 95% interval."
    left_out = f"Left out are {', '.join(result.left_out)}: "
    return Story(
        subject=play_subject(result),
        facts=[("Reached Stage 2", fmt.between(result.stage2, result.stage2_ci95))],
        pictures=[
            Chart("estimates", "The chance that a game never ends", caption, estimates),
            survival_chart(result),
            *stage_two_charts(result),
        ],
        tables=[
            Listing(
                "Each estimator",
                ("Estimator", "Never ends"),
                [(name, fmt.estimated(each, ".2%")) for name, each in used.items()],
            )
        ],
        notes=[*result.notes, *(f"{left_out}{why}." for why in set(result.left_out.values()))],
        inputs=[*play_inputs(result), *fmt.settings({k: getattr(result, k) for k in _LENGTHS})],
    )

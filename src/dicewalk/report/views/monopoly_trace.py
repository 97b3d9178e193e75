"""One game, round by round."""

from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

from dicewalk.monopoly.games.trace import Trace
from dicewalk.report import charts
from dicewalk.report.document import Chart, Story
from dicewalk.report.format import Listing
from dicewalk.report.palette import BLUE, INK, ORANGE, SERIES
from dicewalk.report.views.monopoly_parts import play_inputs, play_subject, seat_names, wealth_plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_EVENTS = 2_000
_MOST_CSV_EVENTS = 15_000


def story(result: Trace) -> Story:
    caption = "Wealth is cash, and all that selling and mortgaging could raise."
    pictures = [Chart("wealth", "Wealth by round", caption, partial(_wealth, result))]
    if result.players == 2:
        caption = "The game ends if the path meets an axis. A ray up and to the right never does."
        pictures.append(
            Chart("path", "One wealth against the other", caption, partial(_path, result))
        )
    events = [
        (f"Round {e.round}: " + f"Player {e.player} " * bool(e.player) + e.text,)
        for e in result.events[:_MOST_EVENTS]
    ]
    title = (
        "Every event" if len(events) == len(result.events) else f"The first {len(events):,} events"
    )
    return Story(
        subject=play_subject(result),
        pictures=pictures,
        tables=[Listing(title, ("Event",), events)],
        inputs=[*play_inputs(result), ("Game", str(result.game))],
        offers_csv=len(result.events) <= _MOST_CSV_EVENTS,
    )


def _wealth(result: Trace, axes: "Axes") -> None:
    styles = zip(SERIES, cycle(("-", "--", "-.", ":")))
    for name, wealth, (colour, dashes) in zip(seat_names(result), result.wealth.T, cycle(styles)):
        axes.plot(wealth, color=colour, linestyle=dashes, label=name)
    axes.set(xlabel="Round", ylabel=f"Wealth ({result.edition.currency})")
    charts.from_origin(axes)


def _path(result: Trace, axes: "Axes") -> None:
    axes.plot(*result.wealth.T, color=BLUE, linewidth=1)
    axes.plot(*result.wealth[0], "o", color=INK, label="Start")
    axes.plot(
        *result.wealth[-1], "D", color=ORANGE, label=f"Round {result.rounds:,}", clip_on=False
    )
    wealth_plane(axes, result.edition)

"""A learned strategy, and the search that found it."""

from functools import partial
from typing import TYPE_CHECKING

from dicewalk.monopoly.lab.optimize.result import Optimization
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.answers import lab
from dicewalk.report.document import Chart, Story
from dicewalk.report.palette import BLUE, FAINT, ORANGE, SKY
from dicewalk.report.views.monopoly_parts import lab_inputs, play_subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def story(result: Optimization) -> Story:
    caption = "On the same fresh games, which the search never saw, with 95% intervals."
    pictures = [Chart("wins", "Before and after", caption, partial(_wins, result))]
    if result.history:
        caption = "These shares steered the search, so they estimate nothing, and the best flatter."
        pictures.append(Chart("search", "The search", caption, partial(_search, result)))
    search = {
        "start": result.start.name,
        "against": [each.name for each in result.against],
        "vary": list(result.vary),
        "trial_games": result.trial_games,
    }
    return Story(
        subject=play_subject(result),
        facts=lab.optimization_facts(result),
        pictures=pictures,
        tables=[lab.learned_settings(result)],
        inputs=[*lab_inputs(result, [result.start, *result.against]), *fmt.settings(search)],
    )


def _wins(result: Optimization, axes: "Axes") -> None:
    shares = {f"Start: {result.start.name}": result.start_wins, "Learned": result.wins}
    charts.share_bars(axes, shares, "Share of fresh games won", [FAINT, SKY])


def _search(result: Optimization, axes: "Axes") -> None:
    games = [each.games for each in result.history]
    best, mean = zip(*((each.best_wins, each.mean_wins) for each in result.history), strict=True)
    axes.plot(games, best, "^--", color=ORANGE, markersize=4, label="Best of a generation")
    axes.plot(games, mean, "o-", color=BLUE, markersize=4, label="Mean of a generation")
    axes.set(xlabel="Games played by the search", ylabel="Share of trial games won", xlim=(0, None))
    axes.grid()
    axes.legend(loc="best")
    charts.whole_numbers(axes.xaxis)
    charts.percentages(axes.yaxis)

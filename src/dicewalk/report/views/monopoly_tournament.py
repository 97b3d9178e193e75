"""Strategies against each other."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dicewalk.monopoly.lab.tournament.result import Meeting, Tournament
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.answers import lab
from dicewalk.report.document import Chart, Story
from dicewalk.report.palette import DIVERGING, FAINT, MUTED, SKY, WHITE, blend, ink_on
from dicewalk.report.views.monopoly_parts import lab_inputs, play_subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_WITH_MARGINS = 8
_LEADS = DIVERGING[-2:0:-1]
"""From behind, in red, to ahead, in blue."""


def story(result: Tournament) -> Story:
    wins = "The share of its games that each won, per seat, with 95% intervals."
    leads = (
        "The row's share of wins less the column's, in the games that had both. The 95% interval "
        "lies within the margin, and a lead in brackets may be luck. Grey pairs never met."
    )
    return Story(
        subject=play_subject(result),
        facts=[("Unfinished", fmt.estimated(result.unfinished))],
        pictures=[
            Chart("wins", "Who wins", wins, partial(_wins, result)),
            Chart("head-to-head", "Head to head, in points", leads, partial(_leads, result)),
        ],
        tables=[lab.standings(result), lab.meetings(result)],
        inputs=lab_inputs(result, [each.strategy for each in result.entrants]),
    )


def _wins(result: Tournament, axes: "Axes") -> None:
    ranked = [result.entrants[place] for place in lab.ranking(result)]
    shares = {"field: " * each.in_field + each.name: each.wins for each in ranked}
    colours = [FAINT if each.in_field else SKY for each in ranked]
    charts.share_bars(axes, shares, "Share of games won, per seat", colours)
    axes.axvline(result.fair_share, color=MUTED, ls="--", lw=0.9, zorder=0.8, label="A fair share")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1))


def _leads(result: Tournament, axes: "Axes") -> None:
    order = lab.ranking(result)
    grid = [[result.head_to_head[a][b] for b in order] for a in order]
    reach = max((abs(each.lead.value) for row in grid for each in row if each), default=0) or 1
    size = min(10.0, 55 / len(order))
    for row, column in np.ndindex(len(order), len(order)):
        meeting = grid[row][column]
        colour = blend(_LEADS, 0.5 + meeting.lead.value / reach / 2) if meeting else FAINT
        axes.bar(column, 1, 1, row - 0.5, color=colour, edgecolor=WHITE)
        if meeting:
            text = _lead_text(meeting, margin=len(order) <= _MOST_WITH_MARGINS)
            axes.text(column, row, text, ha="center", va="center", size=size, color=ink_on(colour))
    names = [fmt.clipped(result.entrants[place].name, 16) for place in order]
    axes.set_yticks(range(len(names)), names, size=size)
    axes.set_xticks(range(len(names)), names, size=size, rotation=30, ha="right")
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.5, -0.5))
    axes.set(ylabel="The lead of", xlabel="over (in brackets if it may be luck)")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _lead_text(meeting: Meeting, *, margin: bool) -> str:
    lead = meeting.lead
    text = f"{100 * lead.value:+.1f}"
    text = f"({text})" if lab.may_be_luck(lead) else text
    return f"{text}\n±{100 * fmt.margin(lead):.1f}" if margin and lead.ci95 else text

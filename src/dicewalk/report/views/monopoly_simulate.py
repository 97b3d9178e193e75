"""Many whole games."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from dicewalk.core.results import Estimate
from dicewalk.monopoly.games.simulate import Simulation
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.answers.monopoly import SET_COLUMNS, set_rows
from dicewalk.report.document import Chart, Drawing, Picture, Story
from dicewalk.report.format import Listing
from dicewalk.report.palette import FAINT, SKY
from dicewalk.report.views.monopoly_parts import (
    play_inputs,
    play_subject,
    seat_names,
    set_bars,
    shares_ring,
    survival_chart,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def story(result: Simulation) -> Story:
    wins = [(name, fmt.estimated(share)) for name, share in _outcomes(result).items()]
    return Story(
        subject=play_subject(result),
        facts=[
            ("Unfinished", fmt.between(result.unfinished, result.unfinished_ci95)),
            ("Mean rounds of a finished game", fmt.estimated(result.mean_length, ",.1f")),
        ],
        pictures=list(_pictures(result)),
        tables=[
            Listing("Who wins", ("Winner", "Share of games"), wins),
            Listing("Sets", SET_COLUMNS, set_rows(result)),
        ],
        inputs=[*play_inputs(result), ("Most rounds", f"{result.rounds:,}")],
    )


def _outcomes(result: Simulation) -> dict[str, Estimate]:
    wins = map(Estimate, result.seat_wins, result.seat_wins_ci95)
    unfinished = Estimate(result.unfinished, result.unfinished_ci95)
    return dict(zip(seat_names(result), wins, strict=True)) | {"Unfinished": unfinished}


def _pictures(result: Simulation) -> Iterator[Picture]:
    caption = "The share of all games, with 95% intervals."
    yield Chart("wins", "Who wins", caption, partial(_wins, result))
    yield survival_chart(result)
    if won := {name: each.wins for name, each in result.sets.items() if each.held.value}:
        caption = "Of the games in which the set was completed before any bankruptcy."
        label = "Games that its first holder won"
        draw = partial(set_bars, edition=result.edition, shares=won, label=label)
        yield Chart("sets", "Which sets win games", caption, draw)

    def told(square: int) -> str:
        low, high = result.landing_shares_ci95[square]
        return fmt.between(result.landing_shares[square], (low, high), ".3%")

    what = "Share of rolls that ended here"
    scene = partial(shares_ring, result.edition, what, result.landing_shares, told)
    yield Drawing(
        "board", "Where rolls ended. Point at a square for its interval.", scene, extra=True
    )


def _wins(result: Simulation, axes: "Axes") -> None:
    colours = [SKY] * result.players + [FAINT]
    charts.share_bars(axes, _outcomes(result), "Share of games", colours)

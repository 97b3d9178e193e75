"""One board, solved exactly."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from dicewalk.race._analyze import Analysis
from dicewalk.report import format as fmt
from dicewalk.report.document import Drawing, Slider, Story
from dicewalk.report.drawing.heat import Heat
from dicewalk.report.drawing.race_board import race_scene, too_large
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.format import Listing
from dicewalk.report.palette import FAINT
from dicewalk.report.views import lengths
from dicewalk.report.views.race_parts import race_story

_PARTS = 1_000_000
"""The slider's chances are whole numbers out of this."""


def story(result: Analysis) -> Story:
    length = lengths.story(result)
    caption = "Exact visits to each square. A token never rests where a snake or ladder starts."
    visits = Drawing("visits", caption, partial(heat_scene, result, "visits"))
    caption = "The exact mean for a turn that begins on each square."
    remaining = Drawing("remaining", caption, partial(heat_scene, result, "remaining"), extra=True)
    return race_story(
        result.board,
        [visits, *length.pictures, remaining],
        length.notes,
        length.inputs,
        facts=length.facts,
        tables=[] if too_large(result.board) else list(_tables(result)),
        slider=partial(_slider, result),
    )


def heat_scene(result: Analysis, name: str) -> Scene:
    if name == "visits":
        values = np.where(result.visits > 0, result.visits, np.nan)
        heat = Heat("Rolls made from the square in a game, on average", values, "none", "endless")
        subtitle = "Where a token spends its game"
    else:
        values = result.turns_remaining.copy()
        title = "Turns still needed, on average"
        heat = Heat(title, values, "no turn starts here", "may be trapped")
        subtitle = "How far each square is from the goal"
    values[result.board.goal_square] = np.nan
    return _scene(result, subtitle, heat)


def _scene(result: Analysis, subtitle: str, heat: Heat) -> Scene:
    uses = {jump.from_: jump.uses for jump in result.jumps}

    def details(square: int) -> list[str]:
        taken = (
            [f"Times taken in a game: {fmt.number(uses[square], ',.3f')}"] if square in uses else []
        )
        visits, left = result.visits[square], result.turns_remaining[square]
        return [
            *taken,
            *[f"Visits in a game: {fmt.number(visits, ',.3f')}"] * bool(visits or not taken),
            *[f"Turns left: {fmt.number(left)}"] * (not np.isnan(left)),
        ]

    return race_scene(result.board, subtitle, heat, details)


def _slider(result: Analysis) -> Slider:
    turns, chances = result.whereabouts
    parts = np.where(chances > 0, np.clip(np.rint(chances * _PARTS), 1, _PARTS - 1), 0)
    parts[chances > 1 - 1e-14] = _PARTS
    first = np.where(chances[0] > 0, 1.0, np.nan)
    heat = Heat("Chance of being on the square", first, "none", text="{:.0%}".format)
    data = {
        "turns": list(turns),
        "chances": parts.astype(int).tolist(),
        "whole": _PARTS,
        "goal": result.board.goal_square,
        "ramp": heat.ramp,
        "absent": FAINT,
    }
    return Slider(_scene(result, "Where the token may be", heat), data)


def _tables(result: Analysis) -> Iterator[Listing]:
    jumps = [(f"{j.from_} to {j.to}", fmt.number(j.uses, ",.4f")) for j in result.jumps]
    yield Listing("Every snake and ladder", ("Jump", "Times taken in a game"), jumps)
    figures = enumerate(zip(result.visits, result.turns_remaining, strict=True))
    squares = [(n, fmt.number(visits, ",.4f"), fmt.number(left)) for n, (visits, left) in figures]
    yield Listing("Every square", ("Square", "Visits in a game", "Turns left"), squares)

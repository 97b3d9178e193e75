"""`dicewalk race draw`."""

from json import dumps
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dicewalk import race, report
from dicewalk.cli.output import Switch
from dicewalk.cli.race.display import show_board
from dicewalk.cli.race.flags import NO_BOARD_FLAGS, BoardFlags, BoardName
from dicewalk.cli.terminal import say
from dicewalk.core.results import FORMAT_VERSION
from dicewalk.race.loading import DEFAULT_BOARD
from dicewalk.report.boards import HeatName, check_size
from dicewalk.report.forms import PICTURE_FORMS, checked_form


def draw(
    board: BoardName = DEFAULT_BOARD,
    /,
    *,
    out: Annotated[Path, Parameter(name=["--output", "-o"])],
    heat: HeatName | None = None,
    json: Switch = False,
    flags: BoardFlags = NO_BOARD_FLAGS,
) -> int:
    """Draw a board with its snakes and ladders, for printing or as a heat map.

    Example: `dicewalk race draw leela --heat visits -o leela.svg`

    Parameters
    ----------
    out
        The .svg, .png or .pdf file to write.
    heat
        Colour each square by its visits in a game, or by the turns that remain from it.
    json
        Print one JSON object that says what was drawn.
    """
    checked_form(out, PICTURE_FORMS)
    loaded = flags.load(board)
    check_size(loaded)
    report.save(race.analyze(loaded) if heat else loaded, out, heat)
    if json:
        drawn = {"file": str(out), "heat": heat, "board": loaded.to_data()}
        print(dumps({"format_version": FORMAT_VERSION, "kind": "race draw", **drawn}))
    else:
        show_board(loaded)
        say(f"Wrote {out}.")
    return 0

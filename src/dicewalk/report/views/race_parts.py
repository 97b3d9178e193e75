"""What the reports on a race share."""

from collections.abc import Sequence
from typing import Any

from dicewalk.race.board import Board
from dicewalk.report import format as fmt
from dicewalk.report.document import Drawing, Facts, Picture, Story
from dicewalk.report.drawing.race_board import board_name, race_scene, too_large


def plain_board(board: Board, *, extra: bool = True) -> Drawing:
    caption = "The board. Ladders lead up from their feet, and snakes down from their heads."
    return Drawing("board", caption, lambda: race_scene(board), extra=extra)


def race_story(
    board: Board,
    pictures: Sequence[Picture],
    notes: Sequence[str] = (),
    inputs: Facts = (),
    **parts: Any,
) -> Story:
    """A story about `board`, less its drawings if it is too large for them."""
    if reason := too_large(board):
        pictures = [picture for picture in pictures if not isinstance(picture, Drawing)]
        notes = [*notes, f"The drawing is left out. {reason}"]
        parts["slider"] = None
    rules = fmt.settings(board.to_data())
    return Story(
        subject=board_name(board), pictures=pictures, notes=notes, inputs=[*rules, *inputs], **parts
    )

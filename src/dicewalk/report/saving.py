"""Writes a picture or a page in the form that the file's name asks for."""

from typing import TYPE_CHECKING

from dicewalk.core.errors import InputError
from dicewalk.core.files import PathLike, write_atomically
from dicewalk.core.results import Result
from dicewalk.report.boards import board_scene
from dicewalk.report.document import Document, Drawing
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.file_types import PAGE_FORMS, PICTURE_FORMS, checked_form
from dicewalk.report.render.figures import (
    encode,
    find_picture,
    picture_figure,
    scene_figure,
    sheet,
)
from dicewalk.report.render.html import page
from dicewalk.report.render.markup import render
from dicewalk.report.views import document

if TYPE_CHECKING:
    from dicewalk.monopoly import Edition
    from dicewalk.race import Board


def save(subject: "Result | Board | Edition", path: PathLike, name: str | None = None) -> None:
    """Write a result or a board as .png, .svg or .pdf, or a result's report as .html.

    `name` picks one of a result's pictures in place of the whole sheet.
    """
    whole_result = isinstance(subject, Result) and name is None
    form = checked_form(path, PICTURE_FORMS + PAGE_FORMS * whole_result)
    write_atomically(path, _content(subject, form, name))


def whole(shown: Document, form: str) -> str | bytes:
    """The report or the sheet, as the content of a file."""
    return page(shown) if form in PAGE_FORMS else encode(sheet(shown), form)


def _content(subject: object, form: str, name: str | None) -> str | bytes:
    if not isinstance(subject, Result):
        if name is not None:
            raise InputError("only a result has named pictures. Pass race.analyze(board).")
        return _board(board_scene(subject, None), form)
    if name is None:
        return whole(document(subject), form)
    picture = find_picture(subject, name)
    if isinstance(picture, Drawing):
        return _board(picture.scene(), form)
    return encode(picture_figure(picture), form)


def _board(scene: Scene, form: str) -> str | bytes:
    return render("board.svg", scene=scene) if form == "svg" else encode(scene_figure(scene), form)

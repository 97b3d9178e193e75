"""A result as one HTML file that needs nothing else, or as a cell of a notebook."""

import base64
from typing import NamedTuple

from dicewalk import __version__
from dicewalk.core.results import Result
from dicewalk.report.document import Chart, Picture
from dicewalk.report.drawing.scene import Scene
from dicewalk.report.provenance import cautions, run_facts
from dicewalk.report.render.figures import encode, picture_figure
from dicewalk.report.render.markup import render
from dicewalk.report.views import KINDS, story_of

_MAX_CSV_BYTES = 1_000_000


class _Panel(NamedTuple):
    """A picture that is ready for a template: a board's `scene`, or a chart's `image`."""

    picture: Picture
    scene: Scene | None = None
    image: str = ""


def html(result: Result) -> str:
    """The report: the answer in plain words, then the figures, the inputs, seed and version."""
    story = story_of(result)
    table = result.to_csv().encode() if story.offers_csv else b""
    return render(
        "page.html",
        story=story,
        kind=result.kind,
        panels=[_panel(picture) for picture in story.pictures],
        slider=story.slider and story.slider(),
        notes=[*cautions(result), *story.notes],
        inputs=[*story.inputs, *run_facts(result), ("Version", f"dicewalk {__version__}")],
        csv=_address("text/csv", table) if 0 < len(table) <= _MAX_CSV_BYTES else None,
    )


def notebook_cell(result: Result) -> str | None:
    """The answer and main pictures, with no script and no style that could leak. None if none."""
    if result.kind not in KINDS:
        return None
    story = story_of(result)
    return render(
        "cell.html",
        story=story,
        panels=[_panel(picture) for picture in story.pictures if not picture.extra],
        notes=[*cautions(result), *story.notes],
        run=run_facts(result),
    )


def _panel(picture: Picture) -> _Panel:
    if isinstance(picture, Chart):
        image = encode(picture_figure(picture), "svg")
        return _Panel(picture, image=_address("image/svg+xml", image))
    return _Panel(picture, scene=picture.scene())


def _address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"

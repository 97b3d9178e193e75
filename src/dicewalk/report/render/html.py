"""A document as one HTML file that needs nothing else, as part of a page, or as a notebook cell."""

import base64
from collections.abc import Sequence
from itertools import islice
from typing import Any

from dicewalk import __version__
from dicewalk.core.results import Result
from dicewalk.report import views
from dicewalk.report.document import Block, Chart, Document
from dicewalk.report.render.figures import encode, picture_figure
from dicewalk.report.render.markup import render

_MAX_CSV_BYTES = 1_000_000
_MAX_CSV_CELLS = _MAX_CSV_BYTES // 4


def html(result: Result) -> str:
    """The report: the answer in plain words, then the figures, the inputs, seed and version."""
    return page(views.document(result))


def page(document: Document) -> str:
    return render("page.html", document=document, body=fragment(document))


def fragment(document: Document) -> str:
    """The whole report, for a page that has `page.css` and `page.js`."""
    inputs = [*document.inputs, *document.run, ("Version", f"dicewalk {__version__}")]
    return _render("report.html", document, document.blocks, inputs=inputs, csv=_csv(document))


def notebook_cell(document: Document) -> str:
    """The brief blocks, with no script and no style that could leak."""
    return _render("cell.html", document, document.brief)


def _render(template: str, document: Document, blocks: Sequence[Block], **more: Any) -> str:
    shown = [block for block in blocks if getattr(block, "style", "") != "hint"]
    return render(template, document=document, blocks=shown, image=_image, **more)


def _csv(document: Document) -> str | None:
    """None where the table is too long for a page to carry."""
    assert document.table
    table = document.table()
    most = _MAX_CSV_CELLS // len(table.columns)
    if len(rows := list(islice(table.rows, most + 1))) > most:
        return None
    text = table._replace(rows=rows).to_csv().encode()
    return _address("text/csv", text) if len(text) <= _MAX_CSV_BYTES else None


def _image(chart: Chart) -> str:
    return _address("image/svg+xml", encode(picture_figure(chart), "svg"))


def _address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"

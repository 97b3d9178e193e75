"""The templates. Whatever is put into one is escaped."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from dicewalk.report.drawing.scene import Box, Points

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(template: str, **values: Any) -> str:
    return legal(_environment().get_template(template).render(values))


def legal(text: str) -> str:
    """`text` without the characters that no XML file may hold."""
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("dicewalk.report.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"n": _rounded, "points": _points, "place": _place}
    environment.tests["a"] = lambda value, *kinds: type(value).__name__ in kinds
    return environment


def _rounded(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _place(box: Box) -> str:
    """Not a macro, which is slow for the hundreds of boxes on a board."""
    x, y, width, height = box[:4]
    return f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'.replace('.0"', '"')


def _points(points: Points) -> str:
    """Rounded all at once, as a board has thousands."""
    text = "%.1f,%.1f " * len(points) % tuple(points.astype(complex).view(float).tolist())
    return text.replace(".0,", ",").replace(".0 ", " ")[:-1]

"""A drawing as filled shapes and labels, back to front. A point is complex, with y downwards."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewalk.report.palette import INK

Points = NDArray[np.complex128]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    radius: float = 0
    square: int | None = None
    """The square whose background this is, which a page may recolour."""

    @property
    def centre(self) -> complex:
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    def inset(self, margin: float) -> "Box":
        width, height = self.width - 2 * margin, self.height - 2 * margin
        return self._replace(x=self.x + margin, y=self.y + margin, width=width, height=height)


class Polygon(NamedTuple):
    points: Points
    fill: str


class TextLine(NamedTuple):
    """One line of text, whose baseline is at `y`."""

    x: float
    y: float
    text: str
    size: float
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False
    role: str = ""
    """A name by which a page finds it."""


class Spot(NamedTuple):
    """A square that tells its numbers when it is pointed at."""

    square: int
    box: Box
    lines: tuple[str, ...]


Shape = Box | Polygon | TextLine


@dataclass
class Scene:
    """It spans `left` to `right`, and `top` to `bottom`."""

    title: str
    left: float
    top: float
    right: float
    bottom: float
    shapes: list[Shape] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def disc(centre: complex, radius: float, fill: str) -> Box:
    return Box(centre.real - radius, centre.imag - radius, 2 * radius, 2 * radius, fill, radius)


def stroke(start: complex, end: complex, width: float, fill: str) -> Polygon:
    side = (end - start) / abs(end - start) * 0.5j * width
    return Polygon(np.array([start + side, end + side, end - side, start - side]), fill)


def moved(shape: Shape, scale: float, offset: complex) -> Shape:
    """Scaled about the origin, and then shifted."""
    if isinstance(shape, Polygon):
        return shape._replace(points=shape.points * scale + offset)
    x, y = shape.x * scale + offset.real, shape.y * scale + offset.imag
    if isinstance(shape, TextLine):
        return shape._replace(x=x, y=y, size=shape.size * scale)
    width, height, radius = shape.width * scale, shape.height * scale, shape.radius * scale
    return shape._replace(x=x, y=y, width=width, height=height, radius=radius)


def wrapped(text: str, width: float) -> list[str]:
    """In lines of at most `width` ems. A word that is wider is broken."""
    lines = [""]
    for word in re.findall(r"[\S\N{NO-BREAK SPACE}]+", text):
        if ems(longer := f"{lines[-1]} {word}".lstrip()) <= width:
            lines[-1] = longer
            continue
        lines.append("")
        for letter in word:
            if ems(lines[-1] + letter) > width:
                lines.append("")
            lines[-1] += letter
    return [line for line in lines if line]


def ems(text: str) -> float:
    """About how wide `text` is at size 1, erring on the wide side."""
    return sum(map(_letter_ems, text))


def _letter_ems(letter: str) -> float:
    if letter in "mwMW%@" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " .,:'iIjlftr":
        return 0.35
    return 0.72 if letter.isupper() else 0.63

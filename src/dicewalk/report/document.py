"""What a report says and shows, apart from how it is laid out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, NamedTuple

from dicewalk.report.drawing.scene import Scene
from dicewalk.report.format import Listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Facts = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    draw: "Callable[[Axes], None]"
    _: KW_ONLY
    large: bool = False
    """Whether it needs a square space, as a board does."""
    extra: bool = False
    """Whether it is left off the sheet that holds the main pictures."""


@dataclass(frozen=True)
class Drawing:
    """A board, whose scene is built only if it is shown."""

    name: str
    caption: str
    scene: Callable[[], Scene]
    _: KW_ONLY
    large: bool = True
    extra: bool = False


Picture = Chart | Drawing


class Slider(NamedTuple):
    """A board that a page recolours turn by turn, and the data that the page's script reads."""

    scene: Scene
    data: Mapping[str, object]


@dataclass(frozen=True, kw_only=True)
class Story:
    subject: str
    """The board or edition."""
    headline: str = ""
    """The answer in plain words, which `story_of` fills in."""
    pictures: Sequence[Picture]
    inputs: Facts
    facts: Facts = ()
    tables: Sequence[Listing] = ()
    notes: Sequence[str] = ()
    """What was left out, and why."""
    slider: Callable[[], Slider] | None = None
    offers_csv: bool = True
    """False where the result's table is far too long for a page to carry."""

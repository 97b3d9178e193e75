"""An edition of Monopoly: its board, decks, dice and money, and the rules that they fix."""

import logging
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field

from dicewalk.core import display
from dicewalk.core.built_ins import built_ins, locate, read_toml
from dicewalk.core.data_files import MAX_DATA_BYTES, as_keys, saved_part
from dicewalk.core.errors import InputError, blame, excerpt, near, suggest, whole_number
from dicewalk.core.models import Model, Name, Whole
from dicewalk.core.parsers import parse_data
from dicewalk.core.reading import PathLike, read_text
from dicewalk.monopoly.model.colour_sets import one_spelling_a_set
from dicewalk.monopoly.model.consistency import check_edition, check_money
from dicewalk.monopoly.model.dice_pair import DicePair
from dicewalk.monopoly.model.entries import Card, Kind, Money, Square, keyword

DEFAULT_EDITION = "us-classic"

RailroadChoice = Literal["next", "previous"]
"""Where "a railroad of your choice" leads. Either way the token goes forwards."""

_Stock = Annotated[Whole, Field(ge=0, le=10_000)]


class Move(NamedTuple):
    """Where a token arrives, how many salaries it earns on the way, and whether it is locked up."""

    square: int
    salaries: int = 0
    jailed: bool = False


class Edition(Model):
    """A board with its cards. Squares are numbered from Go, which is 0.

    Parameters
    ----------
    **keys
        The attributes, as an edition's file has them: see `docs/editions.md`.

    Examples
    --------
    >>> classic = monopoly.load_edition()
    >>> monopoly.Edition(name="no cards", squares=classic.squares[:2] + classic.squares[3:7]).size
    6
    """

    name: Name = "custom"
    description: Name = ""
    currency: Annotated[Name, Field(max_length=8)] = "$"
    dice: Annotated[str, BeforeValidator(lambda spec: DicePair.parse(spec).name)] = "2d6"
    starting_cash: Money = 1500
    salary: Money = 200
    jail_fine: Money = 50
    houses: _Stock = 32
    hotels: _Stock = 12
    squares: Annotated[tuple[Square, ...], AfterValidator(one_spelling_a_set)]
    chance: tuple[Card, ...] = ()
    community_chest: tuple[Card, ...] = ()

    def model_post_init(self, context: object) -> None:
        check_edition(self)

    def to_data(self) -> dict[str, Any]:
        lists = {"squares": self.squares, **self.decks}
        entries = {key: [entry.to_data() for entry in items] for key, items in lists.items()}
        return self.model_dump(mode="json", exclude=set(lists)) | entries

    def replace(self, /, **changes: Any) -> Self:
        return self.parse(self.to_data() | changes)._redescribed(self, changes)

    def _repr_svg_(self) -> str | None:
        """The board, in a notebook."""
        return display.backend().svg(self)

    @property
    def size(self) -> int:
        return len(self.squares)

    @cached_property
    def dice_pair(self) -> DicePair:
        return DicePair.parse(self.dice)

    @property
    def decks(self) -> Mapping[str, tuple[Card, ...]]:
        """The cards, by the kind of square that draws them."""
        return {"chance": self.chance, "community_chest": self.community_chest}

    @cached_property
    def jail(self) -> int | None:
        """The Jail square. On a board without one, a third double just ends the turn."""
        return next(iter(self.of_kind("jail")), None)

    @cached_property
    def deeds(self) -> tuple[int, ...]:
        return tuple(number for number, square in enumerate(self.squares) if square.is_deed)

    @cached_property
    def colour_sets(self) -> Mapping[str, tuple[int, ...]]:
        """The streets of each group, in board order."""
        sets: dict[str, tuple[int, ...]] = {}
        for number in self.of_kind("street"):
            group = self.squares[number].group
            sets[group] = (*sets.get(group, ()), number)
        return sets

    @cached_property
    def sets(self) -> Mapping[str, tuple[int, ...]]:
        """The colour sets, then "railroads" and "utilities" if the board has any."""
        others = {"railroads": self.of_kind("railroad"), "utilities": self.of_kind("utility")}
        return {**self.colour_sets, **{name: deeds for name, deeds in others.items() if deeds}}

    def of_kind(self, kind: Kind) -> tuple[int, ...]:
        """The squares of one kind.

        Parameters
        ----------
        kind
            Such as "street", "railroad" or "chance".

        Returns
        -------
        tuple of int
            Their numbers, in board order.

        Examples
        --------
        >>> monopoly.load_edition().of_kind("railroad")
        (5, 15, 25, 35)
        """
        return tuple(number for number, square in enumerate(self.squares) if square.kind == kind)

    def find(self, square: int | str) -> int:
        """The one square that a number or a name means.

        Parameters
        ----------
        square
            Its number, its name in any case, or the start of its name.

        Returns
        -------
        int
            Its number. If none fits or several do, `InputError` is raised.

        Examples
        --------
        >>> monopoly.load_edition().find("illinois")
        24
        """
        return only_one(square, self.find_all(square), [known.name for known in self.squares])

    def find_all(self, square: int | str) -> tuple[int, ...]:
        """Every square that `find` would have to choose between.

        Parameters
        ----------
        square
            As in `find`.

        Returns
        -------
        tuple of int
            Their numbers: at least one.

        Examples
        --------
        >>> monopoly.load_edition().find_all("chance")
        (7, 22, 36)
        """
        square = number_or_name(square, self.size)
        if isinstance(square, int):
            return (square,)
        wanted, names = _folded(square), self._folded_names
        found = [number for number, name in enumerate(names) if name == wanted]
        if wanted and not found:
            found = [number for number, name in enumerate(names) if name.startswith(wanted)]
        if not found:
            whole = dict.fromkeys(known.name for known in self.squares)
            words = len(square.split()) or None
            starts = dict.fromkeys(" ".join(name.split()[:words]) for name in whole)
            hint = suggest(square, starts if near(square, starts) else whole)
            raise InputError(f"there is no square {excerpt(square)}. {hint}")
        return tuple(found)

    @cached_property
    def _folded_names(self) -> tuple[str, ...]:
        return tuple(_folded(square.name) for square in self.squares)

    def step(self, square: int, steps: int) -> Move:
        """Where a move by some steps ends.

        Parameters
        ----------
        square, steps
            Where it starts, and how far it goes. Going backwards earns a salary only by stopping on
            Go.

        Returns
        -------
        Move
            The `square`, and the `salaries` earned on the way.

        Examples
        --------
        >>> monopoly.load_edition().step(39, 6)
        Move(square=5, salaries=1, jailed=False)
        """
        laps, arrival = divmod(square + steps, self.size)
        return Move(arrival, laps if steps >= 0 else int(arrival == 0))

    def card_move(self, card: Card, square: int, choice: RailroadChoice = "next") -> Move | None:
        """Where a card sends the token.

        Parameters
        ----------
        card, square
            The card, and the square on which it is drawn.
        choice
            Whether "a railroad of your choice" is the "next" or the "previous".

        Returns
        -------
        Move or None
            None if the card leaves the token where it is.

        Examples
        --------
        >>> classic = monopoly.load_edition()
        >>> sum(classic.card_move(card, 7) is not None for card in classic.chance)
        10
        """
        if card.effect == "go_to_jail":
            assert self.jail is not None
            return Move(self.jail, jailed=True)
        steps = self._card_steps(card, square, choice)
        return None if steps is None else self.step(square, steps)

    def _card_steps(self, card: Card, square: int, choice: RailroadChoice) -> int | None:
        def ahead(target: int) -> int:
            return (target - square) % self.size

        match card.effect:
            case "advance":
                return ahead(self.find(card.to))
            case "go_back_to":
                return ahead(self.find(card.to)) - self.size
            case "move_relative":
                return card.steps
            case "nearest_utility":
                return min(map(ahead, self.sets["utilities"]))
            case "railroad_of_choice" if choice == "previous":
                return max(map(ahead, self.sets["railroads"]))
            case "nearest_railroad" | "railroad_of_choice":
                return min(map(ahead, self.sets["railroads"]))
        return None


EditionLike = Edition | PathLike


def number_or_name(square: int | str, size: int) -> int | str:
    """A number below `size`, even if it is written as text, or else a name."""
    if isinstance(square, str) and re.fullmatch(r"\s*[+-]?\d{1,9}\s*", square):
        square = int(square)
    if isinstance(square, str):
        return square
    return whole_number(square, "a square's number", 0, size - 1)


def only_one(written: int | str, found: Sequence[int], names: Sequence[str]) -> int:
    """The square that was found, unless there are several."""
    if len(found) > 1:
        choices = ", ".join(f"{names[number]} ({number})" for number in found)
        raise InputError(f"{excerpt(written)} could be {choices}. Give the square's number.")
    return found[0]


def _folded(name: str) -> str:
    """A name as it is compared: "kings cross" is "King's Cross"."""
    bare = re.sub(r"[.'\u2019]", "", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r" ?& ?", "&", re.sub(r"[\s_-]+", " ", bare)).strip()


def editions() -> dict[str, Path]:
    """The built-in editions.

    Returns
    -------
    dict
        The path of the file of each, by name.

    Examples
    --------
    >>> monopoly.editions()["uk-classic"].name
    'uk-classic.toml'
    """
    return built_ins(Path(__file__).parent / "data" / "editions")


def load_edition(source: EditionLike = DEFAULT_EDITION) -> Edition:
    """A built-in edition, or the one in a file.

    Parameters
    ----------
    source : str, path or Edition
        A built-in's name, a TOML, JSON or YAML file of an edition's keys, or a CSV table of
        squares. A table holds no cards, so one laid out as the classic board gets its decks.

    Returns
    -------
    Edition

    Examples
    --------
    >>> monopoly.load_edition("uk-classic").squares[39].name
    'Mayfair'
    """
    if isinstance(source, Edition):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"an edition is a name, a path or an Edition, not {excerpt(source)}.")
    path = locate(source, editions(), "edition")
    if source in editions():
        return _built_in(Path(path))
    with blame(str(source)):
        notes: list[str] = []
        keys = _keys(read_text(path, MAX_DATA_BYTES), str(source), notes)
        named = any(key.strip().lower() == "name" for key in keys)
        edition = Edition.parse(keys if named else {"name": Path(path).stem[:200], **keys})
        check_money(edition)
    for note in dict.fromkeys(notes):
        logging.getLogger(__name__).warning("%s: %s", source, note)
    return edition._unless_edited(editions(), load_edition)


@cache
def _built_in(path: Path) -> Edition:
    return Edition.parse(read_toml(path))


def _keys(text: str, name: str, notes: list[str]) -> dict[str, Any]:
    from dicewalk.monopoly.model.square_table import reading, rows

    if not (table := rows.csv_rows(text, notes)):
        data = saved_part(parse_data(text, name), "edition")
        if _is_our_form(data):
            return as_keys(data)
        table = rows.nested_rows(data)
    return reading.edition_keys(*table, load_edition(), notes)


def _is_our_form(data: Any) -> bool:
    """Whether it has `squares` with our own keys. Then nothing is guessed or passed over."""
    keys = [key for key in data if near(key, ["squares"])] if isinstance(data, dict) else []
    if not keys or not isinstance(squares := data[keys[0]], list):
        return bool(keys) and not isinstance(squares, dict)
    if not squares or not all(isinstance(square, dict) for square in squares):
        return True
    used = {keyword(key) for square in squares for key in square}
    is_foreign = not used & {"rents", "house_cost"} and len(used - {*Square.model_fields}) > 1
    return "kind" in used and not is_foreign

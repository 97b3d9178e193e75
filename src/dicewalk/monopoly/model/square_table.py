"""An edition's squares from a table with a row for each, as a spreadsheet or a program keeps it."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, get_args

from dicewalk.core.errors import InputError, blame, excerpt, near, suggest, whole_number
from dicewalk.core.parsers import SEPARATORS, parse_rows
from dicewalk.monopoly.model.consistency import DEEDS_ALONE
from dicewalk.monopoly.model.entries import SQUARE_KEYS, Kind
from dicewalk.monopoly.model.limits import MAX_SQUARES

if TYPE_CHECKING:
    from dicewalk.monopoly.model.edition import Edition

_RENT_COLUMNS = ("rent", "rent1", "rent2", "rent3", "rent4", "hotel")
# As patterns for a heading or a kind in lower case, with only its letters and digits.
_COLUMNS = {
    "position": "(board)?(position|pos|index|number|no|id)",
    "name": "(square|space|property|street)?name|title|property|street",
    "kind": "(square|space|property)?(kind|type)|space|category",
    "group": "colou?r(group|set)?|group|set",
    "price": "(purchase)?price|cost",
    "house_cost": "(house|build|building)(cost|price)|(cost|price)(per|of)?(house|build)",
    "mortgage": "mortgage(value)?",
    "amount": "(tax)?amount|tax",
    "rent": "(base|site)?rent(0|base|unimproved)?",
    **{f"rent{n}": f"(rent)?(with)?(build|houses?)?{n}(houses?)?(rent)?" for n in range(1, 5)},
    "hotel": "(rent)?(with)?hotel(rent)?|rent(build)?5",
    **{key: key.replace("_", "") for key in ("rents", "dice_multipliers", "or_percent_of_worth")},
}
_KINDS = {kind: kind.replace("_", "") for kind in get_args(Kind)} | {
    "go": "go|start",
    "street": "street|property",
    "railroad": "railroad|railway|station",
    "community_chest": "(community)?chest",
    "free_parking": "(free)?parking",
}
_MONEY = re.compile(r"[$\xa3\u20ac]? ?(\d{1,3}(?:[, \xa0]\d{3})+|\d+)(?:[.,]00?)? ?[$\xa3\u20ac]?")
_NOTHING = ("", "-", None)


def _meaning(written: object, patterns: Mapping[str, str]) -> str | None:
    letters = re.sub(r"[\W_]", "", str(written).lower())
    return next((key for key, form in patterns.items() if re.fullmatch(form, letters)), None)


def csv_rows(text: str) -> list[dict[str, str]] | None:
    """The rows under the header of a table of squares. None if the text has no such header."""
    lines = text.splitlines(keepends=True)
    for at, line in enumerate(lines[:20]):
        for separator in SEPARATORS:
            if separator not in line or re.search(r"[={]|: ", line):
                continue
            header = parse_rows([line[:2000]], separator)[0]
            if sum(_meaning(name, _COLUMNS) is not None for name in header) >= 2:
                rows = parse_rows(lines[at + 1 :], separator)
                return [_by_heading(header, row) for row in rows if re.search(r"\w", "".join(row))]
    return None


def _by_heading(header: list[str], row: list[str]) -> dict[str, str]:
    if any(row[len(header) :]):
        raise InputError(
            f"the row {excerpt(row)} has more cells than the header. Quote a cell that has a comma."
        )
    if len(named := [name for name in header if name]) > len(set(named)):
        raise InputError("two columns have the same heading. Rename one.")
    return dict(zip(header, row, strict=False))


def edition_keys(rows: Sequence[Any], name: str, classic: "Edition") -> dict[str, Any]:
    """An edition's keys from the rows of the table called `name`, with cards if it needs them."""
    squares = _squares(rows, name)
    kinds = [square["kind"] for square in squares]
    decks = {deck: cards for deck, cards in classic.decks.items() if deck in kinds}
    if decks and kinds != [square.kind for square in classic.squares]:
        raise InputError(
            f"the board has a {min(decks)} square, but a table holds no cards, and the classic "
            "ones fit only the classic layout. Write the edition as TOML, JSON or YAML, with its "
            "decks. `dicewalk monopoly editions us-classic` prints one to start from."
        )
    keys: dict[str, Any] = {"squares": squares}
    for deck, cards in decks.items():
        keys[deck] = [card.to_data() for card in cards]
        for card in keys[deck]:
            if "to" in card:
                card["to"] = to = classic.find(card["to"])
                card["label"] = f"Advance to {squares[to].get('name')}"[:200]
    if decks:
        _note(name, f"assumed the cards of {classic.name}, as a table holds none.")
    return keys


def _squares(rows: Sequence[Any], name: str) -> list[dict[str, Any]]:
    if not all(isinstance(row, dict) for row in rows):
        raise InputError("each square must be a table of keys, such as its name and kind.")
    whole_number(len(rows), "the number of squares", 0, MAX_SQUARES)
    columns = _columns(dict.fromkeys(heading for row in rows for heading in row), name)
    squares = [
        {key: _cell(key, row[heading]) for heading, key in columns.items() if heading in row}
        for row in rows
    ]
    kinds = [_meaning(square.get("kind"), _KINDS) for square in squares]
    if "go" not in kinds:
        raise InputError(DEEDS_ALONE)
    for number, square in enumerate(squares, 1):
        with blame(f"row {number} ({excerpt(square.get('name', ''))})"):
            _shape(square, kinds[number - 1], kinds.count(kinds[number - 1]), name)
    return _in_order(squares)


def _columns(headings: Iterable[str], name: str) -> dict[str, str]:
    columns: dict[str, str] = {}
    ignored = []
    for heading in filter(None, headings):
        key = _meaning(heading, _COLUMNS)
        if key is None and near(heading, _COLUMNS):
            raise InputError(f"unknown column {excerpt(heading)}. {suggest(heading, _COLUMNS)}")
        if key in columns.values():
            raise InputError(f"two columns give the {key}, one of them {excerpt(heading)}.")
        if key is None:
            ignored.append(heading)
        else:
            columns[heading] = key
    if ignored:
        _note(name, f"ignored the columns {excerpt(ignored, 200)}.")
    return columns


def _cell(key: str, cell: Any) -> Any:
    if not isinstance(cell, str) or key in ("name", "kind", "group"):
        return cell
    if key in ("rents", "dice_multipliers"):
        return re.findall(r"[^\s,;/|\[\]]+", cell) or None
    money = _MONEY.fullmatch(cell)
    return int(re.sub(r"\D", "", money[1])[:30]) if money else cell


def _shape(square: dict[str, Any], kind: str | None, alike: int, name: str) -> None:
    """Turn a row into a square. A table fills the cells that do not apply, with 0 or a colour."""
    if kind is None:
        written = str(square.get("kind") or "")
        raise InputError(f"{excerpt(written)} is no kind of square. {suggest(written, _KINDS)}")
    rents = [square.pop(column, None) for column in _RENT_COLUMNS]
    rents = rents[0] if isinstance(rents[0], list) else rents
    while rents and (rents[-1] in _NOTHING or (rents[-1] == 0 and kind != "street")):
        rents.pop()
    if kind == "tax" and square.get("amount") in (*_NOTHING, 0):
        square["amount"] = square.pop("price", None) or (rents.pop() if rents else None)
        rents = [] if rents == [square["amount"]] else rents
    if kind == "railroad" and len(rents) == 1 < alike and isinstance(rents[0], int):
        rents = [rents[0] * 2**owned for owned in range(alike)]
        _note(name, f"assumed that {excerpt(square.get('name'))} doubles its rent, as is usual.")
    if (
        kind == "utility"
        and rents in ([], [4])
        and alike <= 2
        and not square.get("dice_multipliers")
    ):
        rents = [4, 10]
        _note(name, f"assumed that {excerpt(square.get('name'))} charges 4 or 10 times the dice.")
    if rents:
        square["dice_multipliers" if kind == "utility" else "rents"] = rents
    square["kind"] = kind
    applies = {"position", *(key for keys in SQUARE_KEYS.get(kind, ()) for key in keys)}
    for key, cell in list(square.items()):
        is_filler = key not in applies and (cell == 0 or key == "group")
        if cell in _NOTHING or is_filler:
            del square[key]


def _in_order(squares: list[dict[str, Any]]) -> list[dict[str, Any]]:
    positions = [square.pop("position", None) for square in squares]
    if not any(type(position) is int for position in positions):  # Such as ids that are names.
        return squares
    for position, square in zip(positions, squares, strict=True):
        with blame(excerpt(square.get("name"))):
            whole_number(position, "its position", 0, MAX_SQUARES)
    first = 0 if 0 in positions else 1
    if missing := [at for at in range(first, first + len(squares)) if at not in positions]:
        raise InputError(f"no square has the position {missing[0]}. List every square, once.")
    return [squares[positions.index(at)] for at in range(first, first + len(squares))]


def _note(name: str, text: str) -> None:
    logging.getLogger(__name__).warning("%s: %s", name, text)

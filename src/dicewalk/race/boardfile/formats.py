"""Tells a file's format from its text, as its name often misleads."""

import re
from collections.abc import Mapping
from typing import Any

from dicewalk.core.errors import InputError
from dicewalk.core.files import parse_toml
from dicewalk.race.board import Board
from dicewalk.race.boardfile.draft import Draft
from dicewalk.race.boardfile.literals import parse_literals
from dicewalk.race.boardfile.nested import read_nested
from dicewalk.race.boardfile.text import read_lines
from dicewalk.race.boardfile.words import WORKING_FORM, label

_PLAIN_MARKS = str.maketrans(
    "\u201c\u201d\u2018\xa0\u202f\u2009\u2028\x85\v\f", '""\'   \n\n\n\n', "\u200b\ufeff\x1a"
)
_ASSIGNMENT = re.compile(r"(?im)^[ \t]*+[a-z][\w-]*+[ \t]*+=")
_TOML_JUMPS = re.compile(r"(?m)^[ \t]*+jumps[ \t]*+=[ \t]*+\[(?!\s*+\()")
_CODE = re.compile(
    r"""(?m)^[ \t]*+(?: \{ | \[\s*+[\[({"']
    | [\w .]{1,60}+(?::[^=\n]{0,80}+)?(?:=|<-)\s*+(?:[\[{]|c\() )""",
    re.VERBOSE,
)
_OPENS_WITH_LIST = re.compile(r"\s*+\[\s*+(?:[-\d\]#/]|null)")
_WRAPPING = re.compile(r'(?im)\A"?sep=."?$|^```\w*$')  # Excel's hint, and Markdown's fences.
_TITLE = re.compile(r"\A(\s*+)[^\d\[{(=:#/\n]++$", re.MULTILINE)


def read_board(text: str, name: str, changes: Mapping[str, Any]) -> Board:
    """The board in `text`, from the file called `name`, with some keys overridden."""
    draft = Draft(name, changes)
    text = _WRAPPING.sub("", text)
    named_toml = name.lower().endswith(".toml")
    try:
        data = parse_toml(text)
    except InputError as error:
        if _TOML_JUMPS.search(text) or (named_toml and _ASSIGNMENT.search(text)):
            raise
        _read_other(text.translate(_PLAIN_MARKS), draft)
        if not draft.jumps and _ASSIGNMENT.search(text):
            raise error from None
    else:
        read_nested(data, text, draft, any_name=not named_toml)
    if not (draft.jumps or draft.keys):
        raise InputError(f"there is no board in it: no size and no jumps. {WORKING_FORM}")
    return draft.board()


def _read_other(text: str, draft: Draft) -> None:
    if _OPENS_WITH_LIST.match(text) or _CODE.search(text):
        code = _TITLE.sub(lambda title: title[0] if label(title[0]).kind else title[1], text)
        read_nested(parse_literals(code), text, draft, any_name=not code.lstrip().startswith("{"))
    else:
        read_lines(text, draft)

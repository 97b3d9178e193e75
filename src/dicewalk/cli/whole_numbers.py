"""Refuses a decimal given to a flag that takes a whole number, which the parser would round."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from cyclopts import App

from dicewalk.core.errors import InputError, blame, refuse_thousands

_FLAG_AND_DECIMAL = re.compile(r"(?:^|\0)(--[\w-]+(?=[\0=])|-\w)[\0=]?([+-]?\d*\.\d+)(?=\0|$)")


def check_whole_numbers(app: App, arguments: Sequence[str]) -> None:
    for flag, text in _FLAG_AND_DECIMAL.findall("\0".join(arguments)):
        command, types = app.parse_commands(arguments)[1][-1], set()
        with suppress(ValueError):  # The parser names an unknown flag itself.
            hint = command.assemble_argument_collection().match(flag)[0].hint
            types = {hint, *get_args(hint)}
        if int in types and float not in types:
            with blame(flag):
                refuse_thousands(text)
                if not float(text).is_integer():
                    raise InputError(f"it must be a whole number, not {text}.")

"""The flags that choose the form of an answer."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Group, Parameter

from dicewalk.cli import INTERRUPTED
from dicewalk.core.errors import InputError
from dicewalk.core.files import check_writable, write_atomically
from dicewalk.core.results import Result

R = TypeVar("R", bound=Result)

Switch = Annotated[bool, Parameter(show_default=False)]


@Parameter(name="*", group=Group("Output", sort_key=9))
@dataclass(frozen=True, kw_only=True)
class Output:
    json: Switch = False
    """Print one JSON object instead."""
    csv: Switch = False
    """Print the main table as CSV instead."""
    save: Path | None = None
    """Also write the JSON to this file."""

    def __post_init__(self) -> None:
        if self.json and self.csv:
            raise InputError("--json and --csv cannot both be printed. Choose one.")
        if self.save:
            check_writable(self.save)

    def emit(self, result: R, show: Callable[[R], None]) -> int:
        """Give the answer in the chosen forms, and return the exit code."""
        # Printing comes first, so that a file that cannot be written loses nothing.
        if self.json:
            print(result.to_json())
        elif self.csv:
            sys.stdout.flush()
            sys.stdout.buffer.write(result.to_csv().encode())
        else:
            show(result)
        if self.save:
            write_atomically(self.save, result.to_json() + "\n")
        return INTERRUPTED if getattr(result, "interrupted", False) else 0


DEFAULT_OUTPUT = Output()

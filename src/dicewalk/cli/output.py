"""The flags that choose the form of an answer."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Group, Parameter

from dicewalk import report
from dicewalk.cli import INTERRUPTED
from dicewalk.cli.terminal import complain
from dicewalk.core.errors import InputError
from dicewalk.core.files import check_writable, write_atomically
from dicewalk.core.results import FORMAT_VERSION, Result
from dicewalk.report.file_types import PAGE_FORMS, PICTURE_FORMS, checked_form
from dicewalk.report.views import check_drawable

R = TypeVar("R", bound=Result)

_GROUP = Group("Output", sort_key=9)
OUT = Parameter(name=["--output", "-o"], group=_GROUP)

Switch = Annotated[bool, Parameter(show_default=False)]
ExactFlag = Annotated[Switch, Parameter(help="Also give the answer as exact fractions.")]
JsonFlag = Annotated[Switch, Parameter(group=_GROUP, help="Print one JSON object instead.")]
OutFile = Annotated[Path | None, OUT]
"""The file that a command makes: a board, a strategy, a drawing or a chain."""


@Parameter(name="*", group=_GROUP)
@dataclass(frozen=True, kw_only=True)
class Output:
    json: JsonFlag = False
    csv: Annotated[Switch, Parameter(help="Print the main table as CSV instead.")] = False
    save: Annotated[Path | None, Parameter(help="Also write the JSON to this file.")] = None
    plot: Path | None = None
    """Also draw the answer in this .png, .svg or .pdf file."""
    html: Path | None = None
    """Also write a report, as one .html file that works offline."""

    def __post_init__(self) -> None:
        if self.json and self.csv:
            raise InputError("--json and --csv cannot both be printed. Choose one.")
        if self.save:
            check_writable(self.save)
        if self.plot:
            checked_form(self.plot, PICTURE_FORMS)
        if self.html:
            checked_form(self.html, PAGE_FORMS)

    def check(self, command: str, other_files: Mapping[str, Path | None]) -> None:
        """Refuse now what could not be written once the command's work is done."""
        if (self.plot or self.html) and command != "merge":  # Its kind is that of its files.
            check_drawable(command)
        files = {**other_files, "--save": self.save, "--plot": self.plot, "--html": self.html}
        flags: dict[str, str] = {}
        for flag, path in files.items():
            if path and (first := flags.setdefault(os.path.realpath(path), flag)) != flag:
                raise InputError(f"{first} and {flag} would both write {path}. Name two files.")

    def emit(self, result: R, show: Callable[[R], None], table: Result | None = None) -> int:
        """Give the answer in the chosen forms, and return the exit code.

        `table` gives the CSV, if that is not the result's own.
        """
        # Printing comes first, so that a file that cannot be written loses nothing.
        if self.json:
            print(result.to_json())
        elif self.csv:
            sys.stdout.flush()
            sys.stdout.buffer.write((table or result).to_csv().encode())
        else:
            show(result)
        if self.save:
            write_atomically(self.save, result.to_json() + "\n")
        for path in filter(None, (self.plot, self.html)):
            report.save(result, path)
            complain(f"Wrote {path}.")
        return INTERRUPTED if getattr(result, "interrupted", False) else 0


@dataclass(frozen=True, kw_only=True)
class UndrawnOutput(Output):
    """For a command with nothing to draw, which knows these flags only to refuse them."""

    plot: Annotated[Path | None, Parameter(show=False)] = None
    html: Annotated[Path | None, Parameter(show=False)] = None


DEFAULT_OUTPUT = Output()
UNDRAWN_OUTPUT = UndrawnOutput()


def print_json(kind: str, data: Mapping[str, object]) -> None:
    """For a command whose answer is a file, and not a result."""
    print(json.dumps({"format_version": FORMAT_VERSION, "kind": kind, **data}))


def write_found(
    result: R, out: Path | None, text: str, output: Output, show: Callable[[R], None]
) -> int:
    """Give a search's answer, and write `text`, which is what it found, to `out`."""
    try:
        if out:
            write_atomically(out, text)
    except InputError:
        show(result)  # So that the search is not lost.
        raise
    code = output.emit(result, show)
    if out or not (output.json or output.csv):
        sys.stdout.flush()
        complain(f"Wrote {out}." if out else "To write it to a file, add -o FILE.")
    return code

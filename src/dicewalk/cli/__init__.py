"""The command line: parse, call the library, print."""

import logging
import os
import sys
from collections.abc import Sequence

from cyclopts import CycloptsError

from dicewalk.cli.commands import build_app
from dicewalk.core.errors import InputError
from dicewalk.report.render.terminal import complain

BAD_INPUT = 2
INTERRUPTED = 130


class NoteHandler(logging.Handler):
    """Shows the library's warnings, such as what it assumed about a file."""

    def emit(self, record: logging.LogRecord) -> None:
        complain(f"note: {record.getMessage()}")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if "-" in arguments and "--" not in arguments:  # It names stdin, and is no flag.
        arguments.remove("-")
        arguments += ["--", "-"]
    log = logging.getLogger("dicewalk")
    notes = NoteHandler()
    log.addHandler(notes)
    try:
        code = build_app(arguments)(arguments)
        sys.stdout.flush()
    except (InputError, CycloptsError) as error:
        # The parser wraps what a check of ours raised in words of its own.
        cause = error.__cause__
        complain(f"error: {cause if isinstance(cause, InputError) else error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        complain("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        log.removeHandler(notes)
    return int(code or 0)

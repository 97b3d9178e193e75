"""The command line: parse, call the library, print.

Nothing but what Python starts with is imported until `main` is ready for Ctrl-C.
"""

import errno
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

BAD_INPUT = 2
INTERRUPTED = 130

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def main(arguments: "Sequence[str] | None" = None) -> int:
    """Run one command and return its exit code."""
    try:
        if arguments is None and sys.argv[1:2] == ["monopoly"]:
            import atexit
            import gc

            # The last search for garbage would take seconds. No user's code runs here, to need it.
            atexit.register(gc.freeze)
        return _load()(list(sys.argv[1:] if arguments is None else arguments))
    except (KeyboardInterrupt, Exception) as error:
        if _comes_from_ctrl_c(error):
            print("Interrupted.", file=sys.stderr)
            return INTERRUPTED
        if not isinstance(error, OSError) or error.filename:
            raise
        return _give_up_printing(error)


def _load() -> "Callable[[list[str]], int]":
    """Ctrl-C ends the process at once here: NumPy's import would report it as a broken install."""
    import signal
    from contextlib import ExitStack, suppress

    with ExitStack() as restore:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            with suppress(ValueError):  # Only the main thread has signals.
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                restore.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        from dicewalk.cli.commands import run
    return run


def _comes_from_ctrl_c(error: BaseException | None) -> bool:
    """A library that is being imported may wrap it in an error of its own."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__
    return error is not None


def _give_up_printing(error: OSError) -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit.
    if error.errno in _CLOSED_PIPE:
        return 0  # The reader, such as `head`, has seen enough.
    print(f"error: {error.strerror or error}.", file=sys.stderr)
    return BAD_INPUT

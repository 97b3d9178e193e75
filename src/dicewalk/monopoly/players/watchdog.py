"""Breaks into a player's method that does not return."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_POLL_SECONDS = 0.1


class OutOfTime(BaseException):
    """Like KeyboardInterrupt, this passes through a player's `except Exception`."""


class Watchdog:
    """Raises OutOfTime in the thread that it watches, once that overstays an allowance."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._polls_left: float | None = None

    def allow(self, seconds: float | None) -> None:
        """Start the clock, or with None stop it."""
        with self._lock:
            # Counting polls, not reading a clock, spares a process that was suspended.
            self._polls_left = None if seconds is None else seconds / _POLL_SECONDS + 1

    @contextmanager
    def watching(self) -> Iterator[None]:
        done = threading.Event()
        guard = threading.Thread(
            target=self._watch, args=(threading.get_ident(), done), daemon=True
        )
        guard.start()
        try:
            yield
        finally:
            done.set()

    def _watch(self, thread: int, done: threading.Event) -> None:
        while not done.wait(_POLL_SECONDS):
            with self._lock:
                if self._polls_left is None:
                    continue
                self._polls_left -= 1
                if self._polls_left <= 0:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(OutOfTime)
                    )

"""Plays chunks on a pool of threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from typing import Any

from dicewalk.runner.job import Chunk, Job, RunStopped
from dicewalk.runner.record import Tally

Tallies = Generator[tuple[Chunk, Tally], None, None]

POLL_SECONDS = 0.1  # On Windows, Ctrl-C cannot break a wait that has no time limit.
_CHUNKS_PER_THREAD = 4


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_on_threads(
    job: Job[Any, Any],
    chunks: Iterator[Chunk],
    threads: int,
    go_on: Callable[[], bool] = lambda: True,
    *,
    bulky: bool = False,
) -> Tallies:
    """Each chunk with its tally, in order, while `go_on()` holds. Closing it stops the threads.

    Fewer chunks are played ahead if they are `bulky`.
    """
    ahead = threads + 1 if bulky else _CHUNKS_PER_THREAD * threads
    stop = threading.Event()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="dicewalk")
    pending: deque[tuple[Chunk, Future[Tally]]] = deque()
    try:
        while True:
            for chunk in islice(chunks, ahead - len(pending)):
                try:
                    future = pool.submit(job.play, replace(chunk, cancelled=stop.is_set))
                except RuntimeError:
                    raise RunStopped(f"cannot start {threads:,} threads. Use fewer jobs.") from None
                pending.append((chunk, future))
            if not pending:
                return
            chunk, future = pending.popleft()
            while not wait([future], timeout=POLL_SECONDS).done:
                if not go_on():
                    return
            yield chunk, future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)

"""Plays chunks on a Dask cluster. Importing this module imports Dask."""

import logging
import math
import pickle
import pkgutil
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any
from weakref import WeakSet

from dicewalk import __version__
from dicewalk.core.errors import InputError, excerpt
from dicewalk.runner.job import Chunk, Job
from dicewalk.runner.remote import ClusterError, check_release, play_batch
from dicewalk.runner.threads import POLL_SECONDS, Tallies

try:
    import distributed
    from distributed.client import ClosedClientError
    from distributed.protocol.pickle import dumps
except ImportError:
    raise InputError(
        "a cluster needs Dask, which is not installed. Install the extra 'dicewalk[cluster]'."
    ) from None

CONNECT_SECONDS = 5
"""How long the scheduler, and then its first worker, may take to appear."""
PATIENCE_SECONDS = 120
"""How long a run that has lost every worker waits for another."""

_TASK_SECONDS = 1.5  # Dask spends some milliseconds on each task.
_SHORTEST_TASK_SECONDS = 0.1
_MAX_TASKS_A_SECOND = 200
_MAX_BATCH = 1000
_TASKS_PER_THREAD = 3
_LARGE_PARCEL = 100_000
_RELEASE = "dicewalk:__version__"

_log = logging.getLogger(__name__)
_vetted: WeakSet[Any] = WeakSet()


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`, for the length of the block."""
    if not isinstance(address, str) or not address.rpartition(":")[2].isdecimal():
        raise InputError(
            f"the scheduler must be an address such as tcp://HOST:8786, not {excerpt(address)}."
        )
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}). "
            "Check the address, and that `dask scheduler` runs there."
        ) from None
    # A lost scheduler gets our own message, and Dask may log one as the client merely closes.
    logging.getLogger("distributed.client").addFilter(_is_news)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=1)


def _is_news(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith("Failed to reconnect to scheduler")


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Let a short call into Dask finish first. One that is cut off prints warnings later."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not on_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = []
    signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt


class Cluster:
    """A job on the workers of a Dask client."""

    def __init__(self, job: Job[Any, Any], client: Any) -> None:
        if not isinstance(client, distributed.Client) or client.asynchronous:
            raise InputError(f"the client must be a blocking Dask Client, not {excerpt(client)}.")
        self._client = client
        self._parcel = dumps(job)
        self._workers: dict[str, int] = {}
        self._counted = self._last_seen = time.monotonic()
        with _losing_the_cluster():
            self._await_workers()
            if client not in _vetted:
                _vet(client)
                _vetted.add(client)
            if len(self._parcel) > _LARGE_PARCEL:  # Send it once, and not with every task.
                self._parcel = client.submit(bytes, self._parcel, pure=False)

    def warm_up(self) -> None:
        """Have every worker load and compile the job."""
        with _losing_the_cluster():
            tasks = [self._submit([], workers=[w], allow_other_workers=True) for w in self._workers]
            for task in tasks:
                self._outcome(task, lambda: True)
                task.release()

    def play(
        self, chunks: Iterator[Chunk], count: int, seconds: float, go_on: Callable[[], bool]
    ) -> Tallies:
        """Each of `count` chunks with its tally, in order, while `go_on()` holds.

        `seconds` is the time that the run has left, which only sizes the tasks.
        """
        deadline = time.monotonic() + seconds
        pending: deque[tuple[list[Chunk], Any]] = deque()
        chunk_seconds = math.inf
        try:
            with _losing_the_cluster():
                while count or pending:
                    threads = max(sum(self._workers.values()), 1)
                    while count and len(pending) < _TASKS_PER_THREAD * threads:
                        size = _batch_size(chunk_seconds, threads, count, deadline)
                        batch = list(islice(chunks, size))
                        count -= len(batch)
                        pending.append((batch, self._submit(batch)))
                    if (outcome := self._outcome(pending[0][1], go_on)) is None:
                        return
                    batch, task = pending.popleft()
                    task.release()
                    tallies, taken = outcome
                    chunk_seconds = taken / len(batch)
                    yield from zip(batch, pickle.loads(tallies), strict=True)
        finally:
            # Left to the garbage collector, these would keep a shared cluster busy.
            for _, task in pending:
                task.release()
            if not isinstance(self._parcel, bytes):
                self._parcel.release()

    def _submit(self, batch: list[Chunk], **placement: Any) -> Any:
        arguments = (__version__, self._parcel, batch)
        with _holding_ctrl_c():
            return self._client.submit(
                play_batch, *arguments, pure=False, fifo_timeout=0, **placement
            )

    def _outcome(self, task: Any, go_on: Callable[[], bool]) -> Any:
        """The task's result, or None if the run ends first."""
        while True:
            self._count_workers()
            with _holding_ctrl_c(), suppress(TimeoutError):
                task.exception(timeout=POLL_SECONDS)  # Waits for the task, and fetches nothing.
                return task.result(timeout=CONNECT_SECONDS)
            if task.status == "error":  # The timeout was the job's own.
                return task.result()
            if not go_on():
                return None

    def _await_workers(self) -> None:
        while not (workers := self._client.nthreads()):
            if time.monotonic() - self._last_seen > CONNECT_SECONDS:
                address = self._client.scheduler.address
                raise ClusterError(
                    f"the scheduler at {address} has no workers. Start some: dask worker {address}"
                )
            time.sleep(POLL_SECONDS)
        self._workers = workers

    def _count_workers(self) -> None:
        """Follow workers as they join and leave, once a second."""
        now = time.monotonic()
        if now - self._counted < 1:
            return
        had_workers = bool(self._workers)
        self._workers = self._client.nthreads(callback_timeout=CONNECT_SECONDS * 6)
        self._counted = now
        if self._workers or had_workers:
            self._last_seen = now
        if had_workers and not self._workers:
            _log.warning("the cluster has lost every worker. Waiting for another.")
        if now - self._last_seen > PATIENCE_SECONDS:
            raise ClusterError(f"the cluster has had no workers for {PATIENCE_SECONDS} s.")


def _batch_size(chunk_seconds: float, threads: int, chunks_left: int, deadline: float) -> int:
    """Enough chunks to hide Dask's overhead, but fewer near the end, so that little is lost."""
    in_time = max((deadline - time.monotonic()) / (2 * _TASKS_PER_THREAD), _SHORTEST_TASK_SECONDS)
    task_seconds = min(max(_TASK_SECONDS, threads / _MAX_TASKS_A_SECOND), in_time)
    enough = round(task_seconds / max(chunk_seconds, task_seconds / _MAX_BATCH))
    return max(min(enough, chunks_left // (_TASKS_PER_THREAD * threads)), 1)


def _vet(client: Any) -> None:
    # Through the standard library, which is there even where dicewalk is not.
    try:
        release = client.run_on_scheduler(pkgutil.resolve_name, _RELEASE)
    except ImportError:
        release = None
    check_release("the scheduler", release, __version__)
    for worker, release in client.run(pkgutil.resolve_name, _RELEASE, on_error="return").items():
        if not isinstance(release, OSError):  # That worker has just left.
            check_release(f"the worker {worker}", release, __version__)


@contextmanager
def _losing_the_cluster() -> Iterator[None]:
    try:
        yield
    except distributed.KilledWorker:
        raise ClusterError("several workers died playing the same games. See their logs.") from None
    except (CancelledError, ClosedClientError, OSError):
        raise ClusterError("the connection to the Dask scheduler was lost.") from None

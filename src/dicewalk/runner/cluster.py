"""Plays chunks on a Dask cluster. Importing this module imports Dask."""

import asyncio
import logging
import math
import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any
from weakref import WeakSet

from dicewalk.core.errors import InputError, excerpt
from dicewalk.runner.job import Chunk, Job, RunStopped
from dicewalk.runner.remote import play_batch
from dicewalk.runner.threads import POLL_SECONDS, Tallies

try:
    import distributed
    from distributed.client import ClosedClientError
    from distributed.protocol.pickle import dumps

    from dicewalk.runner import workers
    from dicewalk.runner.workers import Worker, Workers, holding_ctrl_c
except ImportError:
    raise InputError(
        "a cluster needs Dask, which is not installed. Install the extra 'dicewalk[cluster]'."
    ) from None

DEADLINE_SECONDS = 10
"""How long a task may take at least, once it is next, before it is played elsewhere."""

_TASK_SECONDS = 1.5  # Dask spends some milliseconds on each task.
_SHORTEST_TASK_SECONDS = 0.1
_MAX_TASKS_A_SECOND = 200
_MAX_BATCH = 1000
_TASKS_PER_THREAD = 3
_MAX_ROWS_A_TASK = 2**20
_MAX_DEATHS = 3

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
        client = distributed.Client(address, timeout=workers.CONNECT_SECONDS, set_as_default=False)
    except (OSError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}). "
            "Check the address, and that `dask scheduler` runs there."
        ) from None
    # A lost scheduler gets our own message, and Dask may log one as the client merely closes.
    for name in ("distributed.client", "distributed.batched"):
        logging.getLogger(name).addFilter(_is_news)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=1)


def _is_news(record: logging.LogRecord) -> bool:
    gave_up = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError | OSError)
    return not gave_up and not record.getMessage().startswith("Failed to reconnect to scheduler")


@dataclass
class _Task:
    chunks: list[Chunk]
    worker: Worker | None = None
    future: Any = None
    deaths: int = 0

    def withdraw(self) -> None:
        if self.worker:
            self.future.release()
        self.worker = None


class Cluster:
    """A job on the workers of a Dask client. It places each task itself, so knows who is late."""

    def __init__(self, job: Job[Any, Any], client: Any) -> None:
        if not isinstance(client, distributed.Client) or client.asynchronous:
            raise InputError(f"the client must be a blocking Dask Client, not {excerpt(client)}.")
        self._workers = Workers(client, dumps(job))
        self._pending: deque[_Task] = deque()
        self._deadline = float(DEADLINE_SECONDS)
        if client not in _vetted:
            with _losing_the_cluster():
                _vet(client)
            _vetted.add(client)

    def warm_up(self) -> None:
        """Wait until a worker has compiled the job. The others join in as they get that far."""
        try:
            with _losing_the_cluster():
                while not self._workers.ready:
                    self._workers.follow()
                    time.sleep(POLL_SECONDS / 10)
        except BaseException:
            self._workers.close()
            raise

    def play(
        self, chunks: Iterator[Chunk], count: int, seconds: float, go_on: Callable[[], bool]
    ) -> Tallies:
        """Each of `count` chunks with its tally, in order, while `go_on()` holds.

        `seconds` is the time that the run has left, which only sizes the tasks.
        """
        end, pending = time.monotonic() + seconds, self._pending
        chunk_seconds = math.inf
        try:
            with _losing_the_cluster():
                while count or pending:
                    threads = max(sum(worker.threads for worker in self._workers.ready), 1)
                    while count and len(pending) < _TASKS_PER_THREAD * threads:
                        batch = _batch(chunks, _batch_size(chunk_seconds, threads, count, end))
                        count -= len(batch)
                        pending.append(_Task(batch))
                    if (outcome := self._await_next(go_on)) is None:
                        return
                    task, (played, taken) = pending.popleft(), outcome
                    task.withdraw()
                    chunk_seconds = taken / len(task.chunks)
                    self._deadline = max(self._deadline, 2 * _TASKS_PER_THREAD * taken)
                    yield from pickle.loads(played)
        finally:
            # Left to the garbage collector, these would keep a shared cluster busy.
            for task in pending:
                task.withdraw()
            self._workers.close()

    def _await_next(self, go_on: Callable[[], bool]) -> Any:
        """The result of the first pending task, or None if the run ends first."""
        task, worker, since = self._pending[0], None, time.monotonic()
        while True:
            self._workers.follow()
            self._place()
            if task.worker is not worker:
                worker, since = task.worker, time.monotonic()
            if outcome := self._outcome(task):
                return outcome
            if worker and time.monotonic() - since > self._deadline:
                self._pass_over(worker)
            if not go_on():
                return None

    def _place(self) -> None:
        """Give each task that has no worker to the one that has least to do."""
        for task in self._pending:
            if task.worker and not self._workers.has(task.worker):
                task.deaths += task.worker.left and task is self._pending[0]
                task.withdraw()
            if task.deaths >= _MAX_DEATHS:
                raise RunStopped("several workers died playing the same games. See their logs.")
        ready = self._workers.ready
        busy = Counter(t.worker.address for t in self._pending if t.worker and not t.future.done())
        for task in self._pending:
            if ready and not task.worker:
                worker = min(ready, key=lambda each: busy[each.address] / each.threads)
                task.future = self._workers.submit(
                    worker.address, play_batch, worker.parcel, task.chunks
                )
                task.worker = worker
                busy[worker.address] += 1

    def _outcome(self, task: _Task) -> Any:
        """Its result, or None after a short wait."""
        if not task.worker:
            time.sleep(POLL_SECONDS)
            return None
        with holding_ctrl_c(), suppress(TimeoutError):
            # This waits for the task, and fetches nothing.
            if not isinstance(task.future.exception(POLL_SECONDS), distributed.KilledWorker):
                return task.future.result(timeout=workers.CONNECT_SECONDS)
        if task.future.status == "error" and isinstance(task.future.exception(), TimeoutError):
            return task.future.result()  # The timeout was the job's own.
        return None

    def _pass_over(self, worker: Worker) -> None:
        if self._workers.has(worker) and len(self._workers.ready) > 1:
            _log.warning("the worker %s is late. The others play its games.", worker.address)
            self._workers.forget(worker)
        else:
            _log.warning("the worker %s is late, and there is no other. Waiting.", worker.address)
        self._deadline *= 2  # In case it is the games that are slow.


def _batch(chunks: Iterator[Chunk], size: int) -> list[Chunk]:
    first = next(chunks)
    if first.rows is not None:
        size = min(size, math.ceil(_MAX_ROWS_A_TASK / first.games))
    return [first, *islice(chunks, size - 1)]


def _batch_size(chunk_seconds: float, threads: int, chunks_left: int, deadline: float) -> int:
    """Enough chunks to hide Dask's overhead, but fewer near the end, so that little is lost."""
    in_time = max((deadline - time.monotonic()) / (2 * _TASKS_PER_THREAD), _SHORTEST_TASK_SECONDS)
    task_seconds = min(max(_TASK_SECONDS, threads / _MAX_TASKS_A_SECOND), in_time)
    enough = round(task_seconds / max(chunk_seconds, task_seconds / _MAX_BATCH))
    return max(min(enough, chunks_left // (_TASKS_PER_THREAD * threads)), 1)


def _vet(client: Any) -> None:
    try:
        found = client.run_on_scheduler(*workers.RELEASE)
    except ImportError:
        found = None
    if fault := workers.release_fault("the scheduler", found):
        raise RunStopped(f"{fault} Install the same version on every machine.")


@contextmanager
def _losing_the_cluster() -> Iterator[None]:
    try:
        yield
    except (CancelledError, ClosedClientError, OSError):
        raise RunStopped("the connection to the Dask scheduler was lost.") from None

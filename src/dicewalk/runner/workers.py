"""Which of a Dask cluster's workers can play a job. Importing this module imports Dask.

Each is asked for its version, and then loads the job. Nothing waits for any one of them, so one
that is frozen, or still compiling, holds up no other.
"""

import logging
import pkgutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from distributed import KilledWorker

from dicewalk import __version__
from dicewalk.runner.job import RunStopped
from dicewalk.runner.remote import warm_up

CONNECT_SECONDS = 5
"""How long the scheduler, and then its first worker, may take to appear."""
PATIENCE_SECONDS = 120
"""How long a run waits while no worker answers."""

# Read through the standard library, which is there even where dicewalk is not.
RELEASE = (pkgutil.resolve_name, "dicewalk:__version__")

_note_once = cache(logging.getLogger(__name__).warning)  # A search is many runs.


@dataclass
class Worker:
    address: str
    threads: int
    release: Any
    """The future of its version of dicewalk."""
    parcel: Any = None
    """The future of its own copy of the job."""
    fault: str = ""
    left: bool = False

    @property
    def ready(self) -> bool:
        return self.parcel is not None and self.parcel.status == "finished"


class Workers:
    def __init__(self, client: Any, parcel: bytes) -> None:
        self._client, self._parcel = client, parcel
        self._known: dict[str, Worker] = {}
        self._counted = -1.0
        self._last_answer = time.monotonic()
        self._started = False

    @property
    def ready(self) -> list[Worker]:
        return [worker for worker in self._known.values() if worker.ready]

    def has(self, worker: Worker) -> bool:
        return self._known.get(worker.address) is worker

    def submit(self, address: str, function: Callable[..., Any], *arguments: object) -> Any:
        with holding_ctrl_c():
            return self._client.submit(
                function, *arguments, workers=[address], pure=False, fifo_timeout=0
            )

    def forget(self, worker: Worker) -> None:
        """If it is still in the cluster, it is greeted again, and plays once it answers."""
        del self._known[worker.address]
        for future in filter(None, (worker.release, worker.parcel)):
            future.release()

    def close(self) -> None:
        for worker in list(self._known.values()):
            self.forget(worker)

    def follow(self) -> None:
        """Greet those that have joined, drop those that have left, and give up if none can play."""
        now = time.monotonic()
        if now - self._counted >= (1 if self._known else 0.1):
            self._count()
            self._counted = now
        for worker in list(self._known.values()):
            self._advance(worker)
        if any(worker.parcel is not None for worker in self._known.values()):
            self._last_answer, self._started = now, True
        elif not self._started:
            self._check_start(now)
        if now - self._last_answer > PATIENCE_SECONDS and (self._started or self._known):
            raise RunStopped(
                f"the cluster has had no workers that answer for {PATIENCE_SECONDS} s."
            )

    def _count(self) -> None:
        threads = self._client.nthreads(callback_timeout=CONNECT_SECONDS * 6)
        if self._known and not threads:
            logging.getLogger(__name__).warning(
                "the cluster has lost every worker. Waiting for another."
            )
        for address in self._known.keys() - threads.keys():
            self._known[address].left = True
            self.forget(self._known[address])
        for address in threads.keys() - self._known.keys():
            self._known[address] = Worker(address, threads[address], self.submit(address, *RELEASE))

    def _advance(self, worker: Worker) -> None:
        if worker.parcel is not None and worker.parcel.status == "error":
            if isinstance(error := worker.parcel.exception(), KilledWorker):
                self.forget(worker)
                return
            raise error
        if worker.fault and self._started:
            _note_once("%s It is left out.", worker.fault)
        if worker.parcel is not None or worker.fault or not worker.release.done():
            return
        try:
            with holding_ctrl_c():
                found = worker.release.result(timeout=1)
        except ImportError:
            found = None
        except (TimeoutError, KilledWorker):
            self.forget(worker)
            return
        worker.fault = release_fault(f"the worker {worker.address}", found)
        if not worker.fault:
            worker.parcel = self.submit(worker.address, warm_up, self._parcel)

    def _check_start(self, now: float) -> None:
        faults = [worker.fault for worker in self._known.values()]
        if faults and all(faults):
            raise RunStopped(f"{faults[0]} Install the same version on every machine.")
        if not faults and now - self._last_answer > CONNECT_SECONDS:
            address = self._client.scheduler.address
            raise RunStopped(
                f"the scheduler at {address} has no workers. Start some: dask worker {address}"
            )


def release_fault(where: str, found: object) -> str:
    has = f"dicewalk {found}" if isinstance(found, str) else "no dicewalk"
    return "" if found == __version__ else f"{where} has {has}, and this run needs {__version__}."


@contextmanager
def holding_ctrl_c() -> Iterator[None]:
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

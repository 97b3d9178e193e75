"""What a cluster's workers run."""

import pickle
import time
from dataclasses import replace
from functools import lru_cache
from typing import Any

import dicewalk
from dicewalk.core.errors import InputError
from dicewalk.runner.job import Chunk, Job


class ClusterError(InputError):
    """The cluster cannot play, or can play no longer."""


def check_release(where: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"dicewalk {found}" if isinstance(found, str) else "no dicewalk"
        raise ClusterError(
            f"{where} has {has}, and this run needs {wanted}. "
            "Install the same version on the scheduler and on every worker."
        )


def play_batch(release: str, parcel: bytes, chunks: list[Chunk]) -> tuple[bytes, float]:
    """Each chunk's own tally, since sums of floats depend on their order, and the seconds taken."""
    from distributed import Reschedule, get_worker

    worker = get_worker()
    check_release(f"the worker {worker.address}", dicewalk.__version__, release)
    job = _warm_job(parcel)
    task = worker.state.tasks.get(worker.get_current_task())
    dropped = False

    def cancelled() -> bool:
        nonlocal dropped
        dropped = dropped or task is None or task.state == "cancelled"
        return dropped

    began = time.perf_counter()
    tallies = []
    for chunk in chunks:
        tallies.append(job.play(replace(chunk, cancelled=cancelled)))
        if cancelled():
            raise Reschedule  # Dask may want the task after all, and must then start it afresh.
    # One block of bytes travels much faster than many small arrays.
    return pickle.dumps(tallies), time.perf_counter() - began


@lru_cache(maxsize=4)
def _warm_job(parcel: bytes) -> Job[Any, Any]:
    job: Job[Any, Any] = pickle.loads(parcel)
    job.warm_up()
    return job

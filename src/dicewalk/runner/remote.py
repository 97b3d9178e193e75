"""What a cluster's workers run."""

import pickle
import time
from dataclasses import replace
from functools import lru_cache
from typing import Any

from dicewalk.runner.job import Chunk, Job


def warm_up(parcel: bytes) -> bytes:
    """Load and compile a pickled job. It is handed back, to stay on this worker for later tasks."""
    _warm_job(parcel)
    return parcel


def play_batch(parcel: bytes, chunks: list[Chunk]) -> tuple[bytes, float]:
    """Each chunk with its own tally, as sums of floats depend on their order, and the seconds."""
    from distributed import Reschedule, get_worker

    worker, job = get_worker(), _warm_job(parcel)
    task = worker.state.tasks.get(worker.get_current_task())
    dropped = False

    def cancelled() -> bool:
        nonlocal dropped
        dropped = dropped or task is None or task.state == "cancelled"
        return dropped

    began = time.perf_counter()
    played = []
    for chunk in chunks:
        played.append((chunk, job.play(replace(chunk, cancelled=cancelled))))
        if cancelled():
            raise Reschedule  # Dask may want the task after all, and must then start it afresh.
    # One block of bytes travels much faster than many small arrays.
    return pickle.dumps(played), time.perf_counter() - began


@lru_cache(maxsize=4)
def _warm_job(parcel: bytes) -> Job[Any, Any]:
    job: Job[Any, Any] = pickle.loads(parcel)
    job.warm_up()
    return job

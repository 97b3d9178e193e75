"""Clocks and boards that the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dicewalk import race


class Process(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def best_seconds(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)


def python_process(*arguments: str) -> Process:
    """Run Python from a cold start, and give its time, peak memory and output."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Process(time.perf_counter() - started, usage.ru_maxrss / unit, output)


def random_board(size: int, jumps: int, seed: int = 1, reach: int | None = None) -> race.Board:
    """A board whose jumps end on any square, or on one within `reach` of their start."""
    rng = np.random.default_rng(seed)
    sources = rng.choice(np.arange(1, size), jumps, replace=False)
    low, high = (
        np.maximum(sources - (reach or size), 1),
        np.minimum(sources + (reach or size), size - 1),
    )
    targets = rng.integers(low, high)
    targets += targets >= sources
    return race.Board(size=size, jumps=np.column_stack([sources, targets]).tolist())

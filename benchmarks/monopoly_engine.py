"""The Monopoly engine's player-turns a second, against its own source run as plain Python.

Usage: python benchmarks/monopoly_engine.py [PEER_TURNS_A_SECOND [SECONDS]]

It also gives the gain from a second core, the memory of a long run, and the first start's wait.
The peer is another simulator, timed on one core of the same machine. SECONDS is the length of each
timed run, and each rate is the best of seven.
"""

import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import patch

from measure import Process, python_process

from dicewalk import monopoly

_REPEATS = 7
OFFICIAL = "official, 4 players, 1,000 rounds"
WORKLOADS = {
    OFFICIAL: {"rules": "official", "players": 4, "rounds": 1_000},
    "official, the first 100 rounds": {"rules": "official", "players": 4, "rounds": 100},
    "cornell, 2 players, 10,000 rounds": {"rules": "cornell", "players": 2, "rounds": 10_000},
}
STARTS = {
    "A trace, with nothing compiled": "trace",
    "The first simulation, which compiles the engine": "simulate -n 1",
    "A later one": "simulate -n 1",
    "The first with the expert, which compiles it": "simulate -n 1 --strategy expert",
}


def command(words: str, **environment: str) -> Process:
    with patch.dict(os.environ, environment):
        return python_process(*f"-m dicewalk monopoly {words} --seed 1 --json".split())


def official_rate(seconds: float, jobs: int = 1) -> float:
    result = monopoly.simulate(**WORKLOADS[OFFICIAL], seconds=seconds, jobs=jobs, seed=1)
    return result.turns / result.elapsed


def scaling(seconds: float) -> tuple[float, float]:
    """The gain from a second thread, and from a second process: the machine's own limit."""
    with ProcessPoolExecutor(2) as pool:
        rounds = [
            (
                official_rate(seconds),
                official_rate(seconds, jobs=2),
                sum(pool.map(official_rate, [seconds, seconds])),
            )
            for _ in range(_REPEATS)
        ]
    one, threads, processes = map(max, zip(*rounds, strict=True))
    return threads / one, processes / one


def main(peer: float = 0, seconds: float = 1) -> None:
    plain = json.loads(command("simulate -n 10 -j 1", NUMBA_DISABLE_JIT="1").output)
    baseline = plain["turns"] / plain["elapsed"]
    print(f"{'one core':<35}{'turns/s':>12}{'games/s':>9}{'x plain':>9}")
    print(f"{'the same source, not compiled':<35}{baseline:>12,.0f}{10 / plain['elapsed']:>9,.0f}")
    rates = {}
    for name, settings in WORKLOADS.items():
        runs = (
            monopoly.simulate(**settings, seconds=seconds, jobs=1, seed=1) for _ in range(_REPEATS)
        )
        result = max(runs, key=lambda run: run.turns / run.elapsed)
        rate, games = result.turns / result.elapsed, result.num_games / result.elapsed
        print(f"{name:<35}{rate:>12,.0f}{games:>9,.0f}{rate / baseline:>9,.0f}")
        rates[name] = rate
    print()
    if peer:
        print(
            f"Against the peer's {peer:,.0f} turns/s: {rates[OFFICIAL] / peer:.0f} x (target 200)"
        )
    threads, processes = scaling(seconds)
    print(f"Two threads against one: {threads:.2f} x (target 1.8)")
    print(f"Two separate processes, which share nothing: {processes:.2f} x")
    for games in ("1e4", "1e6"):
        print(f"Peak memory at {games} games: {command(f'simulate -n {games}').megabytes:.0f} MB")
    with tempfile.TemporaryDirectory() as cache:
        for name, words in STARTS.items():
            print(f"{name}: {command(words, NUMBA_CACHE_DIR=cache).seconds:.1f} s")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))

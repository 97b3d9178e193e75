"""Two local Dask workers against two threads, on the same games. The target is 85%.

Usage: python benchmarks/cluster.py [SECONDS]
"""

import statistics
import sys

from distributed import Client, LocalCluster

from dicewalk import race

CORES = 2
ROUNDS = 3
TARGET = 0.85


def main(seconds: float) -> None:
    games = race.simulate(seconds=seconds, jobs=CORES, seed=1).num_games
    ratios = []
    print(f"{games:,} games of the classic board, in millions a second")
    print(f"{'threads':>9} {'workers':>9} {'ratio':>7}")
    for seed in range(ROUNDS):
        threads = race.simulate(games=games, jobs=CORES, seed=seed)
        # A cluster for each round, since even an idle one would slow the threads.
        with local_cluster() as cluster, Client(cluster) as client:
            workers = race.simulate(games=games, client=client, seed=seed)
        if workers.record.to_data() != threads.record.to_data():
            sys.exit("The cluster's result differs from the threads'.")
        ratios.append(threads.elapsed / workers.elapsed)
        rates = (f"{games / result.elapsed / 1e6:9.1f}" for result in (threads, workers))
        print(*rates, f"{ratios[-1]:7.1%}")
    ratio = statistics.median(ratios)
    verdict = "meets" if ratio >= TARGET else "misses"
    print(f"Same results. The median, {ratio:.1%}, {verdict} the target of {TARGET:.0%}.")


def local_cluster() -> LocalCluster:
    return LocalCluster(
        n_workers=CORES,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 20)

"""Dask against local threads on the same cores, and the serial share of a generation.

Both kinds of worker run the same search, a generation of each in turn, so that a busy machine
slows them alike.
"""

import math
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
from threadpoolctl import threadpool_limits

import evogait
from evogait.evolving import open_workers
from evolution.checkpoint import Checkpoint
from evolution.cluster import TASK_SECONDS, batch_count
from evolution.run_folder import RunFolder
from evolution.runner import Runner
from evolution.search import SearchState, StagedSearch
from evolution.workers import Workers
from worlds.engines import open_simulator

CORES = 2
BODIES = ("luxo", "bounder")
GENERATIONS = 30
LARGE = ["search.stages=[{method: ga, population: 2000, generations: 3}]", "search.gaits=1"]


def throughput(config):
    """Physics steps a second, on threads and on Dask."""
    kinds = [open_workers(config, "compiled", CORES, None, way) for way in (None, "local")]
    with kinds[0], kinds[1], threadpool_limits(1, "blas"):
        searches = [StagedSearch(SearchState.new(config), workers) for workers in kinds]
        seconds, schedule = [0.0, 0.0], searches[0].state.schedule
        while not schedule.finished:
            over = schedule.stage_is_over(0.0)
            for index, search in enumerate(searches):
                began = time.perf_counter()
                search.end_stage() if over else search.step()
                seconds[index] += time.perf_counter() - began
    steps = [search.state.totals["steps"] for search in searches]
    assert steps[0] == steps[1]
    return [count / spent for count, spent in zip(steps, seconds, strict=True)]


class TimedWorkers(Workers):
    """Notes the core time and the number of trials of each call that a cluster would share."""

    def run(self, genomes, trials):
        began = time.process_time() - time.thread_time()
        results = super().run(genomes, trials)
        self.calls.append((time.process_time() - time.thread_time() - began, results.tallies.size))
        return results


def serial_share(config):
    """The core time of the main thread, checkpoints and all, and the calls that are shared."""
    with (
        tempfile.TemporaryDirectory() as out,
        RunFolder.create(Path(out), config) as folder,
        TimedWorkers(open_simulator(config), 1) as workers,
    ):
        workers.calls, marks = [], []

        def mark(progress):
            if progress.generation:
                marks.append((time.thread_time(), len(workers.calls)))

        Runner(Checkpoint(SearchState.new(config)), workers, folder, mark).run(audit=False)
    (began, first), (ended, last) = marks[0], marks[-1]
    return ended - began, workers.calls[first:last]


def estimate(serial, calls, cores, round_trip):
    """The gain over one core: each call waits for its longest batch, and pays for its tasks."""
    total = serial
    for seconds, trials in calls:
        batches = min(batch_count(seconds, cores), trials)
        longest = seconds / trials * math.ceil(trials / min(batches, cores))
        total += round_trip + batches * TASK_SECONDS + longest
    return (serial + sum(seconds for seconds, _ in calls)) / total


def round_trip_seconds(config):
    with open_workers(config, "compiled", CORES, None, "local") as workers:
        simulator, times = workers.simulator, []
        genome, trial = (
            simulator.controller.genes.size * [0.5],
            simulator.trials([0], 0.01, count=1),
        )
        for _ in range(30):
            time.sleep(0.03)
            began = time.perf_counter()
            workers.run(np.array([genome]), trial)
            times.append(time.perf_counter() - began)
    return sorted(times)[len(times) // 2]


def main():
    bounded = [f"search.generations={GENERATIONS}", "search.time=null"]
    for name in BODIES:
        local, dask = throughput(evogait.load_config(name, overrides=bounded))
        print(
            f"{name}: {local:,.0f} steps/s on {CORES} threads, {dask:,.0f} on Dask:"
            f" {dask / local:.2f} of local"
        )
    round_trip = round_trip_seconds(evogait.load_config(BODIES[0]))
    print(f"A round trip through the scheduler: {round_trip * 1e3:.1f} ms")
    for label, settings in (("its own stages", bounded), ("a GA of 2,000", LARGE)):
        serial, calls = serial_share(evogait.load_config(BODIES[0], overrides=settings))
        share = serial / (serial + sum(seconds for seconds, _ in calls))
        print(f"{BODIES[0]}, {label}: serial share {share:.2%}")
        for cores in (64, 1000):
            ceiling = 1 / (share + (1 - share) / cores)
            gain = estimate(serial, calls, cores, round_trip)
            print(f"  estimate for {cores:,} cores: {gain:.0f}× (Amdahl's ceiling {ceiling:.0f}×)")


if __name__ == "__main__":
    main()

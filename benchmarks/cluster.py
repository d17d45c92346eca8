"""Dask against local threads on the same cores, and the serial share of a generation.

python benchmarks/cluster.py [throughput] [serial]

Both kinds of worker run the same search, a generation of each in turn, so that a busy machine
slows them alike. The cluster idles during the threads' turn, and what that takes is reported too.
"""

import math
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from command_line import run_parts
from threadpoolctl import threadpool_limits

import evogait
from evogait.evolving import open_workers
from evolution.runs.checkpoint import Checkpoint
from evolution.runs.folder import RunFolder
from evolution.runs.runner import Runner
from evolution.search.staged import StagedSearch
from evolution.search.state import SearchState
from evolution.workers.cluster import TASK_SECONDS, batch_count
from evolution.workers.threads import Workers
from numerics.lanes import WIDTH
from worlds.engines import open_simulator

CORES = 2
BODY = "bounder"
GENERATIONS = 30
SEARCHES = {
    "its own stages": [f"search.generations={GENERATIONS}", "search.time=null"],
    "a GA of 10,000": [
        "search.stages=[{method: ga, population: 10000, generations: 3, length: 3, keep: 1}]",
        "search.time=null",
    ],
}


def idle_share(seconds=2.0):
    """Of the cores, taken by this process and its children while they wait."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    before = sum(sum(process.cpu_times()[:2]) for process in family)
    time.sleep(seconds)
    return (sum(sum(process.cpu_times()[:2]) for process in family) - before) / seconds / CORES


def steps_a_second(config):
    """On threads and on Dask, and then the idle cluster's share of the cores."""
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
        idle = idle_share()
    steps = [search.state.cost.steps for search in searches]
    assert steps[0] == steps[1]
    return steps[0] / seconds[0], steps[1] / seconds[1], idle


class TimedWorkers(Workers):
    """Notes the core time and the packs of trials of each call that a cluster would share."""

    def run(self, genomes, trials, physics=None):
        self.calls.append([0.0, math.ceil(len(genomes) * trials.size / WIDTH)])
        return super().run(genomes, trials, physics)

    def _next_piece(self, *arguments):
        began = time.process_time()
        piece = super()._next_piece(*arguments)
        self.calls[-1][0] += time.process_time() - began
        return piece


class TimedRunner(Runner):
    saving = 0.0  # s of core time

    def _save_if_due(self):
        began = time.process_time()
        super()._save_if_due()
        self.saving += time.process_time() - began

    def _finals(self):  # they are no generation
        self._champions = (None,)
        return (0,)


def time_spent(config):
    """Core seconds that only the client can spend, core seconds of saving, and the shared calls.

    Saving goes by the clock, so it takes the same share of a run on any number of cores.
    """
    with (
        tempfile.TemporaryDirectory() as out,
        RunFolder.create(Path(out), config) as folder,
        TimedWorkers(open_simulator(config), 1, physics="lanes") as workers,
    ):
        workers.calls, marks = [], []

        def mark(_):
            marks.append((time.process_time(), runner.saving, len(workers.calls)))

        runner = TimedRunner(Checkpoint(SearchState.new(config)), workers, folder, mark)
        runner.run(audit=False)
    total, saving, _ = np.subtract(marks[-1], marks[0])
    calls = workers.calls[marks[0][2] :]
    return total - saving - sum(seconds for seconds, _ in calls), saving, calls


def estimate(serial, calls, cores, round_trip):
    """The gain over one core: each call waits for its longest batch, and pays for its tasks."""
    total = serial
    for seconds, packs in calls:
        batches = min(batch_count(seconds, cores), packs)
        longest = seconds / packs * math.ceil(packs / min(batches, cores))
        total += round_trip + batches * TASK_SECONDS + longest
    return (serial + sum(seconds for seconds, _ in calls)) / total


def round_trip_seconds(config):
    """The median time for one batch of next to no work."""
    with open_workers(config, "compiled", CORES, None, "local") as workers:
        simulator, times = workers.simulator, []
        genome = simulator.controller.genes.size * [0.5]
        trial = simulator.trials([0], 0.01, count=1)
        for _ in range(30):
            time.sleep(0.03)
            began = time.perf_counter()
            workers.run(np.array([genome]), trial)
            times.append(time.perf_counter() - began)
    return sorted(times)[len(times) // 2]


def throughput():
    for label, settings in SEARCHES.items():
        local, dask, idle = steps_a_second(evogait.load_config(BODY, overrides=settings))
        print(
            f"{label}: {local:,.0f} steps/s on {CORES} threads, {dask:,.0f} on Dask:"
            f" {dask / local:.2f} of local. The idle cluster takes {idle:.1%} of the cores."
        )


def serial():
    round_trip = round_trip_seconds(evogait.load_config(BODY))
    print(f"A round trip through the scheduler: {round_trip * 1e3:.1f} ms")
    for label, settings in SEARCHES.items():
        alone, saving, calls = time_spent(evogait.load_config(BODY, overrides=settings))
        total = alone + sum(seconds for seconds, _ in calls)
        share = alone / total
        print(f"{label}: serial share {share:.2%}; saving adds {saving / total:.1%}")
        for cores in (64, 1000):
            ceiling = 1 / (share + (1 - share) / cores)
            gain = estimate(alone, calls, cores, round_trip)
            print(f"  estimate for {cores:,} cores: {gain:.0f}× (Amdahl's ceiling {ceiling:.0f}×)")


if __name__ == "__main__":
    run_parts(__doc__, throughput, serial)

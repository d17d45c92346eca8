"""The step loop on pymunk beside its peers, and the cost of starting. Needs the bench extra.

python benchmarks/engine.py
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine_peers import box2d, mujoco_rollout, ordinary_pymunk

import evogait
from worlds.engines import open_simulator

RATE = 240  # Hz
ROUNDS = 21
PROGRAM = [sys.executable, str(Path(__file__).resolve().parent.parent / "main.py")]


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def medians(jobs, count=ROUNDS):
    """Jobs take turns, so that a change in the machine's pace touches all alike."""
    rounds = [[seconds(job) for job in jobs] for _ in range(count)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def peers(simulator, genome):
    trials = simulator.trials([0], count=1, tilt=0, rates=(RATE,))
    trace, tally = simulator.record(genome, trials)
    if tally.steps != trials.duration * RATE:
        raise SystemExit("The trial ended early, so the comparison would be unfair.")
    jobs = {"evogait": lambda: simulator.run(genome[None], trials).tallies["x"][0, 0]}
    for name, peer in (
        ("pymunk and numpy", ordinary_pymunk),
        ("MuJoCo rollout", mujoco_rollout),
        ("Box2D", box2d),
    ):
        jobs[name] = peer(simulator, genome, trace, RATE)
    times = medians(jobs.values())
    print(f"One core, a full trial of {trials.duration:.0f} s of the bounder at {RATE} Hz:")
    for (name, job), taken in zip(jobs.items(), times, strict=True):
        print(
            f"  {name:<17}{taken / tally.steps * 1e6:6.2f} µs a step"
            f" {taken / times[0]:6.1f}×   ({job():.1f} m)"
        )


def starting():
    def run(*words, **options):
        start = time.perf_counter()
        done = subprocess.run(
            [*PROGRAM, *words], capture_output=True, text=True, check=True, **options
        )
        return time.perf_counter() - start, "Compiling" in done.stderr

    print(f"evogait --help: {statistics.median(run('--help')[0] for _ in range(5)):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "env": os.environ | {"EVOGAIT_CACHE": folder}}
        runs = [run("evolve", "bounder", "--generations", "4", **options) for _ in range(2)]
    (first, announced), (second, again) = runs
    print(f"Compiling: {first - second:.1f} s; announced: {announced}; on the second run: {again}")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6
    print(f"Peak memory of evolve, with compiling and the audit: {peak:.0f} MB")


if __name__ == "__main__":
    starting()  # first: a child's peak memory counts this process's at the time of the fork
    champion = evogait.load_champion("bounder")
    simulator = open_simulator(champion)
    peers(simulator, champion.values)

"""How memory grows with generations, and time with the population and the body. On one core.

python benchmarks/scaling.py [memory] [population] [links]
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

from command_line import run_parts

import evogait

GENERATIONS = 50
POPULATION = 192
LINK_LENGTH = 0.15  # m
# Short finals, which are not measured.
BRIEF = {"search.finalists": 2, "search.final_trials": 1, "search.gaits": 1, "trials.report": 1}


def peak_megabytes(generations):
    """Of a process that runs the bounder's usual stages, and keeps a run folder."""
    settings = {"task.duration": 1, "trials.report": 1}
    with tempfile.TemporaryDirectory() as out:
        evogait.evolve(
            "bounder", generations=generations, overrides=settings, out=out, workers=1, audit=False
        )
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def memory():
    evogait.Scorer("bounder").close()  # compiling would set the first peak
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
        short, long = pool.map(peak_megabytes, (GENERATIONS, 10 * GENERATIONS))
    print(
        f"Peak memory: {short:.1f} MB after {GENERATIONS} generations,"
        f" {long:.1f} MB after {10 * GENERATIONS}: {long / short:.3f}×"
    )


def nanoseconds(config, stage, creature=None):
    """Core time for each link and step in whole generations: breeding, trials and checkpoints."""
    marks = []

    def mark(progress):
        if progress.generation:
            marks.append((time.process_time(), progress.generation.steps))

    settings = BRIEF | {"task.duration": 5, "search.time": None, "search.stages": [stage]}
    with tempfile.TemporaryDirectory() as out:
        same = {"out": out, "workers": 1, "audit": False, "progress": mark}
        run = evogait.evolve(config, creature=creature, overrides=settings, **same)
    times, steps = zip(*marks, strict=True)
    return 1e9 * (times[-1] - times[0]) / sum(steps[1:]) / len(run.champion.creature.links)


def compare(label, small, large):
    print(f"{label}: {small:.0f} to {large:.0f} ns for each link and step: {large / small:.2f}×")


def population():
    sizes = POPULATION, 10 * POPULATION
    for method in ("ga", "cma"):
        stages = ({"method": method, "population": size, "generations": 4} for size in sizes)
        label = f"bounder, {method}, population {sizes[0]} to {sizes[1]}"
        compare(label, *(nanoseconds("bounder", stage) for stage in stages))


def snake(links):
    """Every link lies on the ground, and every joint has a servo and two sensors."""
    ends = [[index * LINK_LENGTH, 0] for index in range(links + 1)]
    return evogait.Creature.model_validate(
        {
            "links": [{"name": n, "from": ends[n], "to": ends[n + 1]} for n in range(links)],
            "joints": [{"parent": n - 1, "child": n, "limits": [-60, 60]} for n in range(1, links)],
        }
    )


def links():
    for config, method in (("sine", "ga"), ("san", "ga"), ("san", "cma")):
        stage = {"method": method, "population": POPULATION, "generations": 4}
        label = f"snake, {config}, {method}, 5 to 50 links"
        compare(label, *(nanoseconds(config, stage, snake(count)) for count in (5, 50)))


if __name__ == "__main__":
    run_parts(__doc__, memory, population, links)

"""The lanes beside pymunk and MuJoCo: speed, agreement, and a search's share of time in them.

python benchmarks/lanes.py [speed] [agreement] [workers] [search]

`speed` needs the bench extra.
"""

import functools
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from command_line import run_parts
from engine import RATE, medians, seconds
from engine_peers import mujoco_rollout
from gaits import PUBLISHED

import evogait
from worlds.engines import open_simulator
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator

GENOMES = {"lanes": 512, "pymunk": 24}  # pymunk's time for a step does not depend on the count
ROUNDS, MANY_ROUNDS = 7, 31  # a single figure gets many, since a shared machine's pace wanders
NEAR = 0.03  # the standard deviation of genomes around a champion
ROUGH = {"world.terrain.roughness": 0.01}
GAPS = {"world.terrain.gaps": {"width": 0.05, "spacing": 3}}
DRAWN = {"world.terrain.points": [[x, 0.03 * (x % 3)] for x in range(2, 100)]}
CASES = {
    "bounder": ("bounder", {}),
    "luxo": ("luxo", {}),
    "walker": ("walker", {}),
    "bounder, rough ground": ("bounder", ROUGH),
    "walker, rough ground": ("walker", ROUGH),
    "fish, in water": ("fish", {}),
    "dog": ("dog-run", {}),
    "dog, on stairs": ("dog-stairs", {}),
    "dog, over hurdles": ("dog-hurdles", {}),
    "dog, over gaps": ("dog-run", GAPS),
    "dog, on drawn ground": ("dog-run", DRAWN),
}


def scorer(name, physics, workers=1, **overrides):
    """With the champion's own trials."""
    settings = overrides | {"search.physics": physics}
    return evogait.Scorer(evogait.load_champion(name), overrides=settings, workers=workers)


def near_champion(name, count):
    champion = evogait.load_champion(name).values
    return (champion + np.random.default_rng(0).normal(0, NEAR, (count, len(champion)))).clip(0, 1)


def scoring(each, genomes):
    """A job that calls `Scorer.score`, and the physics steps that it takes."""
    workers, steps = each._workers, []
    usual = workers.run
    workers.run = lambda *work: steps.append(results := usual(*work)) or results
    each.score(genomes)
    del workers.run
    return functools.partial(each.score, genomes), steps[0].steps


def nanoseconds(*counted_jobs, rounds=ROUNDS):
    jobs, steps = zip(*counted_jobs, strict=True)
    return np.array(medians(jobs, rounds)) / steps * 1e9


def speed():
    print("| One core, through `Scorer` | Lanes, ns a step | pymunk | Ratio |")
    print(f"|{' --- |' * 4}")
    for label, (name, world) in CASES.items():
        with scorer(name, "lanes", **world) as lanes, scorer(name, "pymunk", **world) as pymunk:
            ours, theirs = nanoseconds(
                scoring(lanes, near_champion(name, GENOMES["lanes"])),
                scoring(pymunk, near_champion(name, GENOMES["pymunk"])),
            )
        print(f"| {label} | {ours:.0f} | {theirs:,.0f} | {theirs / ours:.1f}× |", flush=True)
    champion = evogait.load_champion("bounder")
    simulator = open_simulator(champion)
    trial = simulator.trials([0], count=1, tilt=0, rates=(RATE,))
    trace, tally = simulator.record(champion.values, trial)
    with scorer("bounder", "lanes", **{"trials.rates": [RATE]}) as lanes:
        ours, theirs = nanoseconds(
            scoring(lanes, near_champion("bounder", GENOMES["lanes"])),
            (mujoco_rollout(simulator, champion.values, trace, RATE), tally.steps),
            rounds=MANY_ROUNDS,
        )
    print(f"\nThe bounder at {RATE} Hz: {ours:.0f} ns, and {theirs:,.0f} in MuJoCo's rollout:")
    print(f"{theirs / ours:.0f}×\n")


def rank_agreement(first, second):
    return np.corrcoef(first.argsort().argsort(), second.argsort().argsort())[0, 1]


def agreement():
    """Spearman's coefficient of 128 genomes' fitness, as the mean of three sets of starts."""
    print("| Creature | Lanes with pymunk | pymunk with itself on other starts |")
    print(f"|{' --- |' * 3}")
    for name in (*PUBLISHED, "dog-stairs", "dog-hurdles"):
        genomes, ten_seconds = near_champion(name, 128), {"task.duration": 10}
        scores = {}
        for physics in GENOMES:
            with scorer(name, physics, None, **ten_seconds) as each:
                scores[physics] = [each.score(genomes, seed=seed) for seed in range(3)]
        lanes, pymunk = scores["lanes"], scores["pymunk"]
        across = np.mean(list(map(rank_agreement, lanes, pymunk)))
        within = np.mean(list(map(rank_agreement, pymunk, np.roll(pymunk, 1, axis=0))))
        print(f"| {name} | {across:.2f} | {within:.2f} |", flush=True)


def workers():
    """Beside the most that the machine gives: two scorers that share nothing, both at once."""
    genomes = near_champion("bounder", GENOMES["lanes"])
    with (
        scorer("bounder", "lanes", 1) as one,
        scorer("bounder", "lanes", 1) as another,
        scorer("bounder", "lanes", 2) as two,
        ThreadPoolExecutor(2) as pool,
    ):
        job, steps = scoring(one, genomes)
        both = lambda: list(pool.map(lambda each: each.score(genomes), (one, another))), 2 * steps
        jobs = (job, steps), scoring(two, genomes), both
        alone, together, apart = nanoseconds(*jobs, rounds=MANY_ROUNDS)
    print(f"Two workers: {alone / together:.2f}× one. Two separate scorers: {alone / apart:.2f}×")


def search():
    """Time within the compiled entries, over the search's time on both workers."""
    inside = {LaneSimulator: [], Simulator: []}

    def time_calls(solver, method):
        usual = getattr(solver, method)

        def timed(*arguments, **options):
            inside[solver].append(seconds(lambda: usual(*arguments, **options)))

        setattr(solver, method, timed)

    def from_the_first_generation(_):
        if not began:
            began.append(time.perf_counter())
            time_calls(LaneSimulator, "_work")
            time_calls(Simulator, "work")

    began = []
    with tempfile.TemporaryDirectory() as folder:
        settings = {"time": 60, "workers": 2, "audit": False}
        evogait.evolve("bounder", out=folder, progress=from_the_first_generation, **settings)
    taken = time.perf_counter() - began[0]
    lanes, pymunk = (sum(times) / (2 * taken) for times in inside.values())
    print(f"Of a {taken:.0f} s search, {lanes:.0%} is in the lanes, and {pymunk:.0%} in pymunk")
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f} MB")


if __name__ == "__main__":
    run_parts(__doc__, speed, agreement, workers, search)

"""Plug-ins beside the built-ins that they copy, in CPU time. Each should reach 80% of the speed.

python benchmarks/plugins.py [scoring] [search]
"""

import functools
import math
import statistics
import time

import numpy as np
from command_line import run_parts

import evogait
from evogait.maths import sin

TARGET, ROUNDS = 0.8, 11
GENOMES = {"lanes": 512, "pymunk": 24}
BODIES = ("bounder", "dog")


@evogait.register
class Waves(evogait.Controller):
    """The controller `sine`."""

    type: str = "waves"
    drive = "torque"

    def genes(self, creature):
        ranges = [("m", -1, 1), ("M", -1, 1), ("o", -2, 2), ("p", 0.1, 2)]
        return [evogait.Gene(each.label, *gene) for each in creature.actuators for gene in ranges]

    @staticmethod
    def act(parameters, memory, inputs, commands, time, dt):
        for actuator in range(len(commands)):
            gene = parameters[4 * actuator :]
            wave = sin((time + gene[2]) * 2 * math.pi / gene[3])
            commands[actuator] = (gene[1] - gene[0]) / 2 * (1 + wave) + gene[0]
        return True


@evogait.register
class Dash(evogait.Task):
    """The task `run`."""

    type: str = "dash"

    def progress(self, tallies):
        return tallies["x"]


@evogait.register
class Toil(evogait.FitnessTerm):
    """The term `effort`."""

    name, role = "toil", "cost"

    def measure(self, results):
        return results.tallies["effort_sum"] / results.duration


def twins(body, physics):
    """A config of built-ins, and one of their copies."""
    return [
        {
            "creature": body,
            "controller": controller,
            "task": {"type": task, "duration": 5, "fitness": {"strain": 0, "jitter": 0, term: 0.1}},
            "search": {"physics": physics},
        }
        for controller, task, term in (("sine", "run", "effort"), ("waves", "dash", "toil"))
    ]


def cpu_seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def compare(label, built_in, plugin, rounds=ROUNDS):
    """The jobs take turns, after a first call that compiles and shows that they do equal work."""
    if not np.array_equal(built_in(), plugin()):
        raise SystemExit(f"{label}: the results differ, so the comparison would be unfair.")
    ratios = [cpu_seconds(built_in) / cpu_seconds(plugin) for _ in range(rounds)]
    ratio, spread = statistics.median(ratios), f"{min(ratios):.0%} to {max(ratios):.0%}"
    print(f"{label:<28}{ratio:5.0%} ({spread}){'' if ratio >= TARGET else '  below the target'}")


def scoring():
    for body in BODIES:
        for physics, count in GENOMES.items():
            usual, copied = (evogait.Scorer(each, workers=1) for each in twins(body, physics))
            with usual, copied:
                genomes = np.random.default_rng(1).random((count, usual.size))
                jobs = (functools.partial(each.score, genomes) for each in (usual, copied))
                compare(f"Scoring the {body}, {physics}", *jobs)


def search():
    def champion(config):
        return evogait.evolve(config, generations=30, workers=1, audit=False).champion.genome

    for body in BODIES:
        jobs = (functools.partial(champion, each) for each in twins(body, "lanes"))
        compare(f"Evolving the {body}", *jobs, rounds=5)


if __name__ == "__main__":
    run_parts(__doc__, scoring, search)

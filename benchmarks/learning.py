"""PPO, an evolved mlp, a network and sine genes on the biped, at equal processor time.

python benchmarks/learning.py [--time 60] [--seeds 1 2 3] [--only ppo sine] [--keep DIR]

Each run has one thread. PPO needs the train extra.
"""

import argparse
import time
from pathlib import Path
from statistics import median
from unittest import mock

import evogait

CONTENDERS = {
    "ppo": "`mlp`, by PPO",
    "mlp": "`mlp`, evolved",
    "san": "Sensor-Actuator DenseNetwork",
    "sine": "Sine genes",
}
# PPO's reward has no term for jitter, so the others are not held to one either.
SAME_TASK = ["task.fitness.jitter=0", "search.gaits=1"]


def contend(name, seed, arguments):
    """The audit of one run's champion, and the processor seconds of its stages and finals."""
    settings = {"creature": "biped", "overrides": SAME_TASK, "workers": 1, "audit": False}
    out = arguments.keep and arguments.keep / f"{name}-{seed}"
    # The search's clocks become processor time, so other work on the machine takes none of it.
    with mock.patch.multiple(time, monotonic=time.process_time, perf_counter=time.process_time):
        run = evogait.evolve(name, seed=seed, time=arguments.time, out=out, **settings)
    return evogait.evaluate(run.champion, audit=True, workers=1), run.seconds, run.steps


def row(name, arguments):
    runs = [contend(name, seed, arguments) for seed in arguments.seeds]
    audits, seconds, steps = zip(*runs, strict=True)
    return [
        CONTENDERS[name],
        f"{median(each.speed for each in audits):.2f}",
        ", ".join(f"{each.speed:.2f}{'' if each.audit.passed else ' (failed)'}" for each in audits),
        f"{median(seconds):.0f} s",
        f"{median(steps) / 1e6:.0f} million",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=60, help="seconds for each run")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--keep", type=Path, help="keep the run folders here")
    arguments = parser.parse_args()
    columns = ["Controller", "Median, m/s", "Each seed, audited", "Processor time", "Physics steps"]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for name in arguments.only:
        print(f"| {' | '.join(row(name, arguments))} |", flush=True)


if __name__ == "__main__":
    main()

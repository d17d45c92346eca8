"""Evolve the ten published creatures, audit them, and print the table of docs/results.md.

python benchmarks/gaits.py [--time SECONDS] [--seeds 2 3 4] [--only luxo walker] [--keep DIR]
"""

import argparse
import time
from pathlib import Path

import evogait

PUBLISHED = {  # m/s: van de Panne and Fiume, "Sensor-Actuator Networks", SIGGRAPH 1993
    "crawler": 0.11,
    "fish": 0.19,
    "bounder": 1.15,
    "luxo": 0.79,
    "cart": 0.23,
    "walker": 1.01,
    "twolink": 0.12,
    "threelink": 0.33,
    "fourlink": 0.55,
    "star": 0.09,
}
SECONDS = {"bounder": 120, "luxo": 120, "walker": 60, "cart": 50, "fourlink": 30, "fish": 30}
USUAL_SECONDS = 20  # for each run of the others
ENOUGH = 2  # seeds that pass, after which no more are tried
IN_A_ROW = 3  # generations, so that one lucky draw of trials does not count


def evolve_and_time(name, seed, seconds, arguments):
    """The run, and the seconds until its best stayed at or above the published speed."""
    streak, reached, start = 0, None, None

    def watch(progress):
        nonlocal streak, reached, start
        row = progress.generation
        if row is None:
            return
        start = start or time.monotonic() - row.trials / progress.trials_per_second
        streak = streak + 1 if row.best_speed >= PUBLISHED[name] else 0
        if streak == IN_A_ROW and reached is None:
            reached = time.monotonic() - start

    out = arguments.keep and arguments.keep / f"{name}-{seed}"
    run = evogait.evolve(
        name, seed=seed, time=seconds, workers=arguments.workers, out=out, progress=watch
    )
    return run, reached


def row(name, arguments):
    shipped = evogait.evaluate(name, audit=True, workers=arguments.workers)
    published, seconds = PUBLISHED[name], arguments.time or SECONDS.get(name, USUAL_SECONDS)
    runs, good = [], 0
    for seed in arguments.seeds:
        if good < ENOUGH:
            runs.append(evolve_and_time(name, seed, seconds, arguments))
            audited = runs[-1][0].audit
            good += audited.audit.passed and audited.speed >= 0.8 * published
    speeds = [
        f"{run.audit.speed:.2f}{'' if run.audit.audit.passed else ' (failed)'}" for run, _ in runs
    ]
    times = ["never" if reached is None else f"{reached:.0f} s" for _, reached in runs]
    return [
        name,
        f"{published:.2f}",
        f"{shipped.speed:.2f}{'' if shipped.audit.passed else ' (failed)'}",
        f"{shipped.speed / published:.1f}×",
        f"{shipped.audit.retention:.2f}",
        f"{seconds:.0f} s",
        ", ".join(speeds),
        f"{good} of {len(runs)}",
        ", ".join(times),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, help="for each run; by default it suits the creature")
    parser.add_argument("--seeds", type=int, nargs="+", default=[2, 3, 4])
    parser.add_argument("--only", nargs="+", choices=PUBLISHED, default=list(PUBLISHED))
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="keep the run folders here")
    arguments = parser.parse_args()
    columns = ["Creature", "Published", "Shipped, audited", "Ratio", "Retention"]
    columns += ["Search", "Further seeds, audited", "Pass at 80%", "Time to published"]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for name in arguments.only:
        print(f"| {' | '.join(row(name, arguments))} |", flush=True)


if __name__ == "__main__":
    main()

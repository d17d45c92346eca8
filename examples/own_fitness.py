"""Bring your own fitness: run as a waiter would, with the first link held level.

python examples/own_fitness.py [CONFIG] [--generations N] [--out DIR]
"""

import argparse

import numpy as np

import evogait

COST_OF_A_DEGREE = 0.03  # m/s


def tilt(trace: evogait.Trace) -> float:
    """The first link's mean angle away from its drawn pose, in degrees."""
    return float(np.abs(trace.angles[:, 0]).mean())


def level_running(trace: evogait.Trace) -> float:
    """Called for each trial. More is better."""
    return trace.speed - COST_OF_A_DEGREE * tilt(trace) - trace.fell


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("config", nargs="?", default="bounder")
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--out", help="a new folder for the run with level_running")
    arguments = parser.parse_args()

    config, same = arguments.config, {"generations": arguments.generations, "audit": False}
    runs = {
        "built-in terms": evogait.evolve(config, **same),
        "level_running": evogait.evolve(config, fitness=level_running, out=arguments.out, **same),
    }
    for name, run in runs.items():
        degrees = tilt(evogait.trace(run.champion))
        print(f"{name}: {run.champion.speed:.3f} m/s, tilted by {degrees:.1f}°")


if __name__ == "__main__":
    main()

"""How much of a result is luck? Evolve one config from several seeds, and show the spread.

python examples/seed_sweep.py [CONFIG] [--seeds N] [--generations N] [--workers N] [--out DIR]
"""

import argparse
from pathlib import Path

import numpy as np

import evogait


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("config", nargs="?", default="threelink")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--workers", type=int, help="runs at a time; by default, one for each core")
    parser.add_argument("--out", type=Path, help="keep the runs, the tables and the figure here")
    arguments = parser.parse_args()

    # To compare settings too, add something like vary={"world.gravity": [1.6, 9.8]}.
    study = evogait.study(
        **vars(arguments), progress=lambda run: print(f"seed {run['seed']}: {run['speed']:.3f} m/s")
    )

    speeds = [run["speed"] for run in study.results]
    least, lower, median, upper, most = np.percentile(speeds, [0, 25, 50, 75, 100])
    print(
        f"median {median:.3f} m/s, middle half {lower:.3f} to {upper:.3f},"
        f" all {least:.3f} to {most:.3f}"
    )


if __name__ == "__main__":
    main()

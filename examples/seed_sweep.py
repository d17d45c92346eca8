"""How much of a result is luck? Evolve one config from several seeds, and show the spread.

python examples/seed_sweep.py [CONFIG] [--seeds N] [--generations N] [--out DIR]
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
    parser.add_argument("--out", type=Path, help="keep the runs here, a folder for each seed")
    arguments = parser.parse_args()

    speeds = []
    for seed in range(1, arguments.seeds + 1):
        out = arguments.out and arguments.out / f"seed-{seed}"
        run = evogait.evolve(
            arguments.config, seed=seed, generations=arguments.generations, out=out, audit=False
        )
        speeds.append(run.champion.speed)
        print(f"seed {seed}: {run.champion.speed:.3f} m/s, {run.champion.gait}")

    least, lower, median, upper, most = np.percentile(speeds, [0, 25, 50, 75, 100])
    print(
        f"median {median:.3f} m/s, middle half {lower:.3f} to {upper:.3f},"
        f" all {least:.3f} to {most:.3f}"
    )


if __name__ == "__main__":
    main()

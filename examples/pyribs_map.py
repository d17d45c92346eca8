"""A map of the dog's gaits by pyribs' MAP-Elites, on `evogait.Scorer`. It needs `pip install ribs`.

python examples/pyribs_map.py [--generations N] [--out FILE.json]
"""

import argparse

import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler

import evogait

MEASURES, CELLS = ("alternation", "duty"), (8, 3)
POPULATION = 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--out", default="pyribs.json")
    arguments = parser.parse_args()

    with evogait.Scorer("repertoire", overrides={"trials.count": 1}) as scorer:
        ranges = [scorer.measures[name] for name in MEASURES]
        archive = GridArchive(solution_dim=scorer.size, dims=CELLS, ranges=ranges, seed=1)
        emitter = IsoLineEmitter(
            archive,
            initial_solutions=scorer.random(POPULATION),
            bounds=[(0, 1)] * scorer.size,
            batch_size=POPULATION,
            seed=1,
        )
        scheduler = Scheduler(archive, [emitter])
        for generation in range(1, arguments.generations + 1):
            seen = scorer.assess(scheduler.ask(), seed=generation)  # a new seed draws new trials
            scheduler.tell(seen.fitness, seen.columns(MEASURES))
        elites = archive.data("solution")
        fresh = scorer.assess(elites, seed=0)  # one trial may have flattered an elite
        champion = scorer.champion(elites[np.argsort(-fresh.fitness)[:4]])

    columns = (*MEASURES, "speed", "transport")
    print(*(f"{name:>12}" for name in (*columns, "falls")))
    for row, falls in zip(fresh.columns(columns), fresh.falls, strict=True):
        print(*(f"{value:12.2f}" for value in (*row, falls)))
    champion.save(arguments.out)
    print(f"{len(elites)} elites. Watch the best: evogait replay {arguments.out}")


if __name__ == "__main__":
    main()

"""Bring your own optimiser: the cross-entropy method, on `evogait.Scorer`.

python examples/own_optimiser.py [CONFIG] [--generations N] [--out FILE.json]
"""

import argparse

import numpy as np

import evogait

POPULATION, ELITES = 96, 10
LEAST_SPREAD = 0.02  # keeps it from settling on its first lucky gait


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("config", nargs="?", default="threelink")
    parser.add_argument("--generations", type=int, default=12)
    parser.add_argument("--out", default="cross-entropy.json")
    arguments = parser.parse_args()

    rng = np.random.default_rng(1)
    with evogait.Scorer(arguments.config) as scorer:  # cluster="tcp://HOST:PORT" works here too
        genomes = scorer.random(POPULATION)
        for generation in range(1, arguments.generations + 1):
            fitness = scorer.score(genomes, seed=generation)  # a new seed draws new trials
            elites = genomes[np.argsort(-fitness)[:ELITES]]
            print(f"generation {generation}: best fitness {fitness.max():.3f}")
            spread = elites.std(axis=0) + LEAST_SPREAD
            drawn = rng.normal(elites.mean(axis=0), spread, (POPULATION - ELITES, scorer.size))
            genomes = np.vstack([elites, drawn.clip(0, 1)])
        champion = scorer.champion(elites)

    champion.save(arguments.out)
    print(f"{champion.speed:.3f} m/s. Watch it: evogait replay {arguments.out}")


if __name__ == "__main__":
    main()

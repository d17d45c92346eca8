"""An optimiser: the cross-entropy method, which fits a Gaussian to the best of each generation.

evogait evolve sine --plugin cross_entropy.py --set "search.stages=[cross_entropy]"
"""

import numpy as np
from pydantic import Field

import evogait


@evogait.register
class CrossEntropy(evogait.Optimiser):
    """Fits a Gaussian to the best of each generation."""

    method: str = "cross_entropy"
    population: int = Field(128, ge=4)
    elites: int = Field(16, ge=2)

    def start(self, genomes, fitness, rng):
        best = genomes[np.argmax(fitness)]
        return {"mean": best, "spread": np.full(len(best), 0.25), "best": best}

    def ask(self, state, rng):
        return rng.normal(state["mean"], state["spread"], (self.population, len(state["mean"])))

    def tell(self, state, genomes, fitness, rng):
        elites = genomes[np.argsort(-fitness, kind="stable")[: self.elites]]
        spread = 0.8 * state["spread"] + 0.2 * elites.std(axis=0)
        return {"mean": elites.mean(axis=0), "spread": np.maximum(spread, 0.01), "best": elites[0]}

    def leaders(self, state):
        return [state["mean"], state["best"]]

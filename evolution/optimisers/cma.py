"""CMA-ES, from DEAP."""

from typing import Any, Literal

import numpy as np
from deap import cma

from controllers.genes import Genes
from evolution.optimisers.base import (
    Optimiser,
    Population,
    Proposal,
    Stage,
    Step,
    best_first,
    distinct,
)
from evolution.optimisers.global_rng import seeded_globals
from numerics.records import Floats

MOST_VALUES = 600  # its cost grows with the cube of this
_LEARNT = ("centroid", "sigma", "pc", "ps", "C", "B", "diagD", "BD", "update_count")
_SMALLEST_SIGMA = 1e-4
_WORST_CONDITION = 1e12


class CmaStage(Stage):
    """Adapts a Gaussian around one genome. It moves all values, or a sample of 600 if more."""

    method: Literal["cma"] = "cma"
    """Selects this optimiser."""
    sigma: Step = 0.05
    """The first standard deviation, as a share of each value's range."""
    population: Population = 48
    """Genomes in a generation."""

    def build(self, genes: Genes, pool: Floats) -> Optimiser:
        return Cma(self, genes, pool)


class _Sample(np.ndarray):
    fitness: float


class Cma(Optimiser):
    """It searches without bounds. Points are mirrored into [0, 1] to give genomes."""

    def __init__(self, settings: CmaStage, genes: Genes, pool: Floats) -> None:
        super().__init__(genes, pool)
        self.settings = settings
        self._strategy: Any = None
        self._points = np.zeros(0)  # behind the genomes that were last asked for

    def _restored(self) -> Any:
        if self._strategy is None:
            self._strategy = self._new_strategy(self.state["centroid"])
        for name in _LEARNT:
            value = self.state[name]
            setattr(self._strategy, name, value.copy() if value.ndim else value.item())
        return self._strategy

    def _new_strategy(self, centre: Floats) -> Any:
        return cma.Strategy(centre, self.settings.sigma, lambda_=self.settings.population)

    def _remember(self, strategy: Any) -> None:
        self.state |= {name: np.array(getattr(strategy, name), order="C") for name in _LEARNT}

    def _genomes(self, points: Floats) -> Floats:
        genomes = np.tile(self.state["start"], (len(points), 1))
        genomes[:, self.state["free"]] = 1 - np.abs(points % 2 - 1)
        return genomes

    def ask(self, rng: np.random.Generator) -> Proposal:
        if not self.state:
            return self.opening(rng, self.settings.population, 12)
        with seeded_globals(rng):
            self._points = np.array(self._restored().generate(np.asarray))
        return Proposal(self._genomes(self._points))

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        best = genomes[best_first(fitness)[:4]]
        if not self.state:
            free = np.sort(self._most_useful(rng)[:MOST_VALUES])
            self.state = {"start": best[0], "free": free, "best": best}
            self._remember(self._new_strategy(best[0][free]))
            return
        samples = [np.asarray(point).view(_Sample) for point in self._points]
        for sample, value in zip(samples, fitness, strict=True):
            sample.fitness = value
        strategy = self._restored()
        with np.errstate(invalid="ignore"):
            strategy.update(samples)
        spread = strategy.sigma * strategy.diagD.max()
        if not (_SMALLEST_SIGMA < spread < 1 and 0 < strategy.cond < _WORST_CONDITION):
            strategy = self._new_strategy(best[0][self.state["free"]])  # collapsed or adrift
        self.state["best"] = best
        self._remember(strategy)

    def _most_useful(self, rng: np.random.Generator) -> np.ndarray:
        others = np.setdiff1d(np.arange(self.genes.size), self.genes.tunable)
        return np.concatenate([rng.permutation(self.genes.tunable), rng.permutation(others)])

    def leaders(self) -> Floats:
        return distinct(self._genomes(self.state["centroid"][None]), self.state["best"])

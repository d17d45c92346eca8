"""Random generate-and-test."""

from typing import Literal

import numpy as np

from controllers.genes import Genes
from evolution.optimisers.archive import best_first, distinct
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage, Proposal
from evolution.optimisers.stages import Population
from numerics.records import Floats

_KEPT = 128


class RandomStage(GenomeStage):
    """Tests random genomes, and hands on the best."""

    method: Literal["random"] = "random"
    """Selects this optimiser."""
    population: Population = 256
    """Genomes in a generation."""

    def build(self, genes: Genes, pool: Floats) -> "RandomSearch":
        return RandomSearch(self, genes, pool)


class RandomSearch(AskTellOptimiser[RandomStage]):
    """Draws random genomes. Its state is the best that it has seen, with their fitnesses."""

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Propose random genomes. In the first generation, up to half are the pool's best."""
        inherited = self.pool[: 0 if self.state else self.settings.population // 2]
        fresh = self.genes.random(rng, self.settings.population - len(inherited))
        return Proposal(np.vstack([inherited, fresh]), unscreened=len(inherited))

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Keep the best of this generation and of all before it."""
        if self.state:
            genomes = np.vstack([self.state["genomes"], genomes])
            fitness = np.concatenate([self.state["fitness"], fitness])
        kept = best_first(fitness)[:_KEPT]
        self.state = {"genomes": genomes[kept], "fitness": fitness[kept]}

    def leaders(self) -> Floats:
        return distinct(self.state["genomes"])

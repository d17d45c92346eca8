"""Simulated annealing, with many neighbours tried at once on the same trials."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers.genes import Genes
from evolution.optimisers.archive import distinct
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage, Proposal
from evolution.optimisers.stages import Step
from numerics.records import Floats
from storage.schema import Number
from worlds.settings import Share

_MOVED = 3  # values in a neighbour, on average
_REMEMBERED = 6  # genomes in `path`
_FROM_POOL = 8  # the earlier stages' best genomes, which the first generation tests


class AnnealStage(GenomeStage):
    """Tunes the same values as `ascent`, and accepts a loss ever more rarely."""

    method: Literal["anneal"] = "anneal"
    """Selects this optimiser."""
    delta: Step = 0.08
    """The standard deviation of a move, as a share of the value's range."""
    temperature: Annotated[Number, Field(ge=0, le=100)] = 0.1
    """At first, a loss of this share of the fitness is accepted with a chance of 1/e."""
    cooling: Share = 0.98
    """The temperature is multiplied by this in each generation."""

    def build(self, genes: Genes, pool: Floats) -> "Annealing":
        return Annealing(self, genes, pool)


class Annealing(AskTellOptimiser[AnnealStage]):
    """Simulated annealing: it moves to its best neighbour, unless the loss is too great.

    `path` in its state holds the latest places that it has been, the present first.
    """

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Propose the present genome, and neighbours that each differ from it in a few values."""
        if not self.state:
            return self.opening(rng, self.settings.population, _FROM_POOL)
        here, tunable = self.state["path"][0], self.genes.tunable
        count = self.settings.population - 1
        moved = rng.random((count, len(tunable))) < (_MOVED - 1) / len(tunable)
        moved[np.arange(count), rng.integers(len(tunable), size=count)] = True  # at least one each
        neighbours = np.tile(here, (count, 1))
        neighbours[:, tunable] += moved * rng.normal(0, self.settings.delta, moved.shape)
        return Proposal(np.vstack([here, np.clip(neighbours, 0, 1)]), unscreened=1)

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Move to the best neighbour unless it loses more than the temperature allows, and cool."""
        if not self.state:
            start = genomes[[np.argmax(fitness)]]
            self.state = {"path": start, "temperature": np.array(self.settings.temperature)}
            return
        path, temperature = self.state["path"], self.state["temperature"]
        neighbour = 1 + np.argmax(fitness[1:])
        bearable_loss = -math.log1p(-rng.random()) * temperature * abs(fitness[0])
        if fitness[0] - fitness[neighbour] <= bearable_loss:
            path = distinct(genomes[[neighbour]], path)[:_REMEMBERED]
        self.state = {"path": path, "temperature": np.array(temperature * self.settings.cooling)}

    def leaders(self) -> Floats:
        """The latest genomes that it has moved to, the present one first."""
        return self.state["path"]

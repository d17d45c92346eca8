"""CMA-ES: a Gaussian that moves and reshapes itself towards the best of its samples."""

from typing import Annotated, Literal

import numpy as np

from controllers.genes import Genes
from evolution.optimisers.archive import best_first, distinct
from evolution.optimisers.gaussians import DiagonalGaussian, FullGaussian
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage, Proposal
from evolution.optimisers.stages import Population, Step
from numerics.records import Floats
from storage.schema import AnyCase

MOST_VALUES = 600  # that the full form moves
_FEW_VALUES = 64  # up to which the full form costs little beside the trials
_SMALLEST_SPREAD = 1e-4
_WORST_CONDITION = 1e6  # the widest spread over the narrowest
_FROM_POOL = 32  # genomes, of which it starts from the best


class CmaStage(GenomeStage):
    """Adapts a Gaussian around one genome."""

    method: Literal["cma"] = "cma"
    """Selects this optimiser."""
    sigma: Step = 0.05
    """The first standard deviation, as a share of each value's range."""
    population: Population = 64
    """Genomes in a generation."""
    covariance: Annotated[Literal["auto", "full", "diagonal"], AnyCase] = "auto"
    """`full` learns how values go together, for at most 600. `auto` is `diagonal` above 64."""

    def build(self, genes: Genes, pool: Floats) -> "Cma":
        return Cma(self, genes, pool)


class Cma(AskTellOptimiser[CmaStage]):
    """CMA-ES, with a full or a diagonal covariance.

    It searches without bounds. Points are mirrored into [0, 1] to give genomes.
    """

    def __init__(self, settings: CmaStage, genes: Genes, pool: Floats) -> None:
        super().__init__(settings, genes, pool)
        self._points = np.zeros(0)  # behind the genomes that were last asked for

    def _is_full(self) -> bool:
        """Whether the Gaussian has a full covariance, and not a diagonal one."""
        if "centroid" in self.state:
            return "C" in self.state  # a stage goes on in the form that it began in
        few = self.genes.size <= _FEW_VALUES
        return self.settings.covariance == "full" or (self.settings.covariance == "auto" and few)

    def _around(self, centre: Floats) -> FullGaussian | DiagonalGaussian:
        """A new Gaussian at `centre`, with the stage's first `sigma` and nothing learnt."""
        form = FullGaussian if self._is_full() else DiagonalGaussian
        return form(centre, self.settings.sigma, self.settings.population)

    def _restored(self) -> FullGaussian | DiagonalGaussian:
        gaussian = self._around(self.state["centroid"])
        gaussian.restore(self.state)
        return gaussian

    def _genomes(self, points: Floats) -> Floats:
        """Copies of the starting genome, with these points mirrored into 0 to 1 as free values."""
        genomes = np.tile(self.state["start"], (len(points), 1))
        genomes[:, self.state["free"]] = np.abs(points - 2 * np.rint(points / 2))
        return genomes

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Propose samples of the Gaussian, or at first the genomes to choose its centre from."""
        if not self.state:
            return self.opening(rng, self.settings.population, _FROM_POOL)
        noise = rng.standard_normal((self.settings.population, len(self.state["free"])))
        self._points = self._restored().points(noise)
        return Proposal(self._genomes(self._points))

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Centre the Gaussian on the best genome at first, and later adapt it to its samples."""
        best = genomes[best_first(fitness)[:4]]
        if not self.state:
            free = np.sort(self._most_useful(rng)[: MOST_VALUES if self._is_full() else None])
            self.state = {"start": best[0], "free": free, "best": best}
            self.state |= self._around(best[0][free]).state
            return
        gaussian = self._restored()
        gaussian.update(self._points, fitness)
        narrowest, widest = gaussian.spreads().min(), gaussian.spreads().max()
        if not _SMALLEST_SPREAD < widest < min(1, _WORST_CONDITION * narrowest):
            gaussian = self._around(best[0][self.state["free"]])  # collapsed or adrift
        self.state = self.state | gaussian.state | {"best": best}

    def _most_useful(self, rng: np.random.Generator) -> np.ndarray:
        """The indices of a genome's values in random order, with the tunable ones first."""
        others = np.setdiff1d(np.arange(self.genes.size), self.genes.tunable)
        return np.concatenate([rng.permutation(self.genes.tunable), rng.permutation(others)])

    def leaders(self) -> Floats:
        """The genome at the Gaussian's centre, and then the last generation's best few."""
        return distinct(self._genomes(self.state["centroid"][None]), self.state["best"])

"""Stochastic gradient ascent: move one parameter by ±delta, and keep the change if it is better.

Many moves are tried at once, so all lanes work. A move that looks better becomes a challenger,
which must go on winning on fresh trials before it is kept, so that luck is not taken for progress.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers.genes import Genes
from evolution.optimisers.archive import best_first, first_of_each
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage, Proposal
from evolution.optimisers.stages import Step
from numerics.records import Floats
from storage.schema import Integer

_FROM_POOL = 32  # the earlier stages' best genomes, which the first generation tests


class AscentStage(GenomeStage):
    """Tunes one genome. In a network it moves k1, k2, Amin, Amax, ks, kd, Smin and Smax."""

    method: Literal["ascent"] = "ascent"
    """Selects this optimiser."""
    delta: Step = 0.06
    """The size of a move, as a share of the value's range."""
    wins: Annotated[Integer, Field(ge=1, le=100)] = 3
    """A move is kept once it has won in this many further generations in a row."""

    def build(self, genes: Genes, pool: Floats) -> "Ascent":
        return Ascent(self, genes, pool)


class Ascent(AskTellOptimiser[AscentStage]):
    """Improves one genome by small moves, and keeps a move only if it goes on winning.

    The state is the incumbent and then its challengers, and how often each has won.
    """

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Propose the incumbent and its challengers, and then one-value moves of the incumbent."""
        if not self.state:
            return self.opening(rng, self.settings.population, _FROM_POOL)
        contenders = self.state["contenders"]
        count = self.settings.population - len(contenders)
        # Move 2i lowers tunable value i, and 2i + 1 raises it. None repeats until all are used.
        moves = np.resize(rng.permutation(2 * len(self.genes.tunable)), count)
        tried = np.tile(contenders[0], (count, 1))
        signs = np.where(moves % 2, 1.0, -1.0)
        tried[np.arange(count), self.genes.tunable[moves // 2]] += signs * self.settings.delta
        return Proposal(np.vstack([contenders, np.clip(tried, 0, 1)]), unscreened=len(contenders))

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Promote a challenger that has won often enough, and enter the best moves as new ones."""
        if not self.state:
            # The earlier stage's favourite is the incumbent, so only a winner replaces it.
            order = [0, *best_first(fitness)[:2]] if len(self.pool) else best_first(fitness)[:3]
            self._keep(genomes[order], np.zeros(len(order), int))
            return
        known, delta = len(self.state["contenders"]), self.settings.delta
        wins = self.state["wins"] + 1
        better = np.array([i for i in best_first(fitness) if fitness[i] > fitness[0]], int)
        challengers = better[better < known]
        proven = challengers[wins[challengers] >= self.settings.wins]
        incumbent = genomes[proven[0] if len(proven) else 0]
        moves = genomes[better[better >= known]] - genomes[0]
        # The new challengers: all the winning moves at once, and the best of them alone.
        fresh = np.vstack([np.clip(moves.sum(axis=0), -delta, delta), moves[:1]])
        stay = challengers[: 0 if len(proven) else None]  # a promotion drops all the others
        contenders = np.vstack([incumbent, genomes[stay], np.clip(incumbent + fresh, 0, 1)])
        self._keep(contenders, np.r_[0, wins[stay], [0] * len(fresh)])

    def _keep(self, contenders: Floats, wins: np.ndarray) -> None:
        """Store each contender once, as far as half a generation has room for them."""
        rows = first_of_each(contenders)[: self.settings.population // 2]
        self.state = {"contenders": contenders[rows], "wins": wins[rows]}

    def leaders(self) -> Floats:
        """The incumbent alone, without its challengers."""
        return self.state["contenders"][:1]

"""Stochastic gradient ascent: move one parameter by ±delta, and keep the change if it is better.

Many moves are tried at once, so all cores work. A move that looks better has to win again on the
next generation's fresh trials before it is kept, so that luck is not mistaken for progress.
"""

from typing import Literal

import numpy as np

from controllers.genes import Genes
from evolution.optimisers.base import Optimiser, Proposal, Stage, Step, best_first, distinct
from numerics.records import Floats

_CONTENDERS = 3  # the incumbent, with the best move, and with all good moves


class AscentStage(Stage):
    """Tunes one genome. In a network it moves k1, k2, Amin, Amax, ks, kd, Smin and Smax."""

    method: Literal["ascent"] = "ascent"
    """Selects this optimiser."""
    delta: Step = 0.06
    """The size of a move, as a share of the value's range."""

    def build(self, genes: Genes, pool: Floats) -> Optimiser:
        return Ascent(self, genes, pool)


class Ascent(Optimiser):
    def __init__(self, settings: AscentStage, genes: Genes, pool: Floats) -> None:
        super().__init__(genes, pool)
        self.settings = settings

    def ask(self, rng: np.random.Generator) -> Proposal:
        if not self.state:
            return self.opening(rng, self.settings.population, 8)
        contenders = self.state["contenders"]
        count = self.settings.population - len(contenders)
        moves = np.resize(rng.permutation(2 * len(self.genes.tunable)), count)
        tried = np.tile(contenders[0], (count, 1))
        signs = np.where(moves % 2, 1.0, -1.0)
        tried[np.arange(count), self.genes.tunable[moves // 2]] += signs * self.settings.delta
        return Proposal(np.vstack([contenders, np.clip(tried, 0, 1)]), len(contenders))

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        if not self.state:
            self.state = {"contenders": genomes[best_first(fitness)[:_CONTENDERS]]}
            return
        known = len(self.state["contenders"])
        kept = genomes[np.argmax(fitness[:known])]
        better = [i for i in best_first(fitness) if i >= known and fitness[i] > fitness[0]]
        moves = genomes[better] - genomes[0]
        together = np.clip(moves.sum(axis=0), -self.settings.delta, self.settings.delta)
        challengers = np.clip(kept + np.vstack([moves[:1], together]), 0, 1)
        self.state = {"contenders": distinct(kept[None], challengers)}

    def leaders(self) -> Floats:
        return self.state["contenders"]

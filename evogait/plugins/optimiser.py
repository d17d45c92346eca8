"""The base of a user's own optimiser."""

from abc import abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from controllers.genes import Genes
from evolution.optimisers.archive import distinct
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage, Proposal
from numerics.records import Floats
from storage.errors import InputError

PluginState = Mapping[str, Any]
"""Arrays of numbers, by name."""


class Optimiser(GenomeStage):
    """Subclass it with a `method` and four methods. Other annotated attributes are its settings.

    All that it learns is in the state that it returns, which evogait stores, so it can be resumed.
    """

    @abstractmethod
    def start(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> PluginState:
        """The first state, from a scored generation: the best of earlier stages, or random."""

    @abstractmethod
    def ask(self, state: PluginState, rng: np.random.Generator) -> ArrayLike:
        """The next generation, a row for each genome. Values outside 0 to 1 are clipped."""

    @abstractmethod
    def tell(
        self, state: PluginState, genomes: Floats, fitness: Floats, rng: np.random.Generator
    ) -> PluginState:
        """The next state. The genomes are in the order in which they were asked for."""

    @abstractmethod
    def leaders(self, state: PluginState) -> ArrayLike:
        """The genomes that it hands on to the next stage and the finals, best first."""

    def build(self, genes: Genes, pool: Floats) -> "_Running":
        """Make the stage's optimiser. `pool` holds the genomes to start from, best first."""
        return _Running(self, genes, pool)


class _Running(AskTellOptimiser[Optimiser]):
    """A plug-in in one stage, as the search sees any optimiser."""

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Ask the plug-in for a generation. The first is the pool's best genomes, or random."""
        if not self.state:
            return self.opening(rng, self.settings.population, self.settings.population)
        return Proposal(self._genomes(self.settings.ask(self._frozen(), rng), "ask"))

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Pass a scored generation to the plug-in's `start` or `tell`, and keep the new state."""
        scored = genomes.copy(), fitness.copy(), rng
        if self.state:
            state = {name: values.copy() for name, values in self.state.items()}
            self.state = self._storable(self.settings.tell(state, *scored), "tell")
        else:
            self.state = self._storable(self.settings.start(*scored), "start")

    def leaders(self) -> Floats:
        """The plug-in's best genomes, best first, clipped to 0 to 1 and without repeats."""
        return distinct(self._genomes(self.settings.leaders(self._frozen()), "leaders"))

    def _frozen(self) -> PluginState:
        """A read-only view of the state.

        A generation may be given up, so asking for it must change nothing.
        """
        views = {name: values.view() for name, values in self.state.items()}
        for view in views.values():
            view.flags.writeable = False
        return MappingProxyType(views)

    def _genomes(self, given: ArrayLike, method: str) -> Floats:
        """Check the genomes that a plug-in's `method` returned, and clip them to 0 to 1."""
        rows = np.atleast_2d(np.asarray(given, float))
        if rows.ndim != 2 or not len(rows) or rows.shape[1] != self.genes.size:
            raise self._fault(method, f"rows of {self.genes.size} values, not {rows.shape}")
        if np.isnan(rows).any():
            raise self._fault(method, "numbers, not NaN")
        return np.ascontiguousarray(np.clip(rows, 0, 1))

    def _storable(self, given: PluginState, method: str) -> NamedArrays:
        """Check that the state that a plug-in's `method` returned holds only arrays of numbers."""
        if not isinstance(given, Mapping) or not given:
            raise self._fault(method, "its state, as a dict of arrays")
        state = {str(name): np.array(values, order="C") for name, values in given.items()}
        for name, values in state.items():
            if values.dtype.kind not in "biuf":
                raise self._fault(method, f"only numbers and arrays of them, and '{name}' is not")
        return state

    def _fault(self, method: str, wanted: str) -> InputError:
        """The error to raise when the plug-in's `method` has not returned what is `wanted`."""
        return InputError(f"the optimiser {self.settings.method}: `{method}` must return {wanted}")

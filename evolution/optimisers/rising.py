"""The stage that teaches an `agile` creature to get up from a stumble."""

from typing import ClassVar, Literal

import numpy as np

from controllers.agile import Agile
from controllers.genes import Genes
from evolution.learning.rising import RisingPractice, rising_worlds
from evolution.optimisers.genome_stage import Proposal
from evolution.optimisers.ppo import Ppo
from evolution.optimisers.ppo_settings import PpoSettings
from numerics.records import Floats
from storage.schema import Invalid
from worlds.experiment import Experiment


class RisingStage(PpoSettings):
    """Trains an `agile` controller's network for `rising`, by PPO. It comes after `strides`."""

    opens: ClassVar[bool] = True

    method: Literal["rising"] = "rising"
    """Selects this optimiser."""

    def check(self, experiment: Experiment) -> None:
        if not experiment.controller.gets_up:
            problem = "the stage rising needs the controller agile with a network for `rising`"
            raise Invalid(f"{problem}, such as [32, 32]", "controller")

    def build(self, genes: Genes, pool: Floats) -> "RisingPpo":
        return RisingPpo(self, genes, pool)


class RisingPpo(Ppo):
    """Trains that network as the only one of a smaller controller, and puts it in the genome."""

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Train the network for rising, and propose the starting genome with that put in."""
        simulators = [each.simulator for each in self.workers.derived(rising_worlds)]
        agile, small = self.workers.simulator.controller, simulators[0].controller
        assert isinstance(agile, Agile) and isinstance(small, Agile)
        start = self.pool[0] if len(self.pool) else self.genes.guess
        learnt = self._train(RisingPractice, simulators, agile.as_guided(start, small), rng)
        return learnt._replace(genomes=agile.with_rising(start, learnt.genomes[0])[None])

    def leaders(self) -> Floats:
        """The latest. A trial ends at its first stumble, so no fitness can tell which is best."""
        return self.state["latest"]

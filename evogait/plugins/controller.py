"""The base of a user's own controller."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from controllers import base
from controllers.genes import Genes, Value
from controllers.observations import Observation, observations
from controllers.plugin_entry import plugin_entry
from controllers.tuning import Tuning
from creatures.creature import CompleteCreature
from numerics.records import Floats
from storage.schema import Invalid


class Gene(NamedTuple):
    """One number that evolution chooses."""

    part: str
    """What it belongs to, such as a joint. Crossover keeps the genes of one part together."""
    name: str
    low: float
    high: float


class Controller(base.ControllerSettings):
    """Subclass it with a `type`, `genes` and `act`. Other annotated attributes are its settings."""

    drive: ClassVar[Literal["position", "torque"]] = "position"
    """Whether a command is a place in the servo's range, or a share of the actuator's strength."""
    observes: ClassVar[bool] = False
    """Whether the body's angles and speeds follow its binary sensors in `inputs`."""

    @abstractmethod
    def genes(self, creature: CompleteCreature) -> Sequence[Gene]:
        """What evolves. `act` gets their values, in this order, at the front of `parameters`."""

    @staticmethod
    @abstractmethod
    def act(
        parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
    ) -> bool:
        """Write a command from −1 to 1 for each actuator, and return True. It is compiled.

        False would promise that nothing more will change while the inputs stay the same.
        """

    def constants(self, creature: CompleteCreature) -> Sequence[float]:
        """Numbers that do not evolve, such as settings. They follow the genes in `parameters`."""
        return ()

    def memory_size(self, creature: CompleteCreature) -> int:
        """How many numbers `act` keeps from one tick to the next. A trial starts them at 0."""
        return 0

    def input_names(self, creature: CompleteCreature) -> list[str]:
        """What each of `inputs` is."""
        sensors = [sensor.label for sensor in creature.sensors]
        return sensors + [each.name for each in self._observations(creature)]

    def _observations(self, creature: CompleteCreature) -> list[Observation]:
        """The measurements that follow the sensors in `inputs`. Empty unless it `observes`."""
        return observations(creature, "compact") if self.observes else []

    def complete(self, creature: CompleteCreature) -> base.ControllerSettings:
        """Check the plug-in on this body, and return its settings unchanged."""
        self.build(creature)  # now, so that an unfit body is reported as the controller's error
        return self

    def build(self, creature: CompleteCreature) -> base.FittedController:
        return _Fitted(self, creature)


class _Fitted(base.FittedController):
    """A plug-in on one body, as the step loop and the optimisers see any controller."""

    def __init__(self, plugin: Controller, creature: CompleteCreature) -> None:
        """Ask the plug-in for its genes, memory and constants on this body, and check them."""
        self.act = plugin_entry(plugin.act, f"the {plugin.type} controller")
        self.drive, self.observations = plugin.drive, plugin._observations(creature)
        self.genes = Genes([Value(*gene) for gene in _checked(plugin.genes(creature))])
        self.memory_size = int(plugin.memory_size(creature))
        self._constants = np.array(plugin.constants(creature), float).ravel()
        self._tuning = Tuning(creature, self.drive)
        if self.memory_size < 0 or not np.isfinite(self._constants).all():
            raise Invalid("its memory_size must be at least 0, and its constants finite")

    def decode(self, genomes: Floats) -> base.Decoded:
        """Give each genome its parameters (scaled genes, then constants), servos and bands."""
        count = len(genomes)
        parameters = np.hstack([self.genes.scale(genomes), np.tile(self._constants, (count, 1))])
        return base.Decoded(parameters, self._tuning.servos(count), self._tuning.bands(count))


def _checked(given: Sequence[Gene] | None) -> list[Gene]:
    """A plug-in's genes as a list. Raises `Invalid` if there are none, or a range is bad."""
    genes = list(given or ())
    if not genes or not all(isinstance(gene, Gene) for gene in genes):
        raise Invalid("its `genes` must return a list of at least one evogait.Gene")
    for gene in genes:
        if not -math.inf < gene.low <= gene.high < math.inf:
            raise Invalid(f"{gene} needs a finite range, with the lower end first")
    return genes

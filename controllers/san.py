"""Sensor-Actuator Networks (van de Panne and Fiume, 1993): a controller with no clock.

Binary sensors and hidden nodes feed every hidden node and every actuator. The rhythm comes from
the body, and from the hidden nodes' delay and hysteresis.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers.base import ControllerSettings, Decoded, FittedController
from controllers.genes import Genes, Value
from controllers.tuning import Tuning, actuator_gene
from creatures.creature import CompleteCreature
from creatures.geometry import body_length, centre_height
from numerics.branching import any_lane, where
from numerics.compiled import Entry, compiled
from numerics.elementary import clamp
from numerics.records import Floats
from storage import limits
from storage.schema import Integer, Invalid, Range

WEIGHT = 2.0
_FEW_ACTUATORS = 5  # these thrive on all-or-nothing targets, which pin a larger body at its limits
_LYING = 0.1  # body lengths of height for its centre, under which it needs full bends to move
_GENTLE_SWING = 0.7  # of the way from the drawn angle to each end of a range


class SanSettings(ControllerSettings):
    """A Sensor-Actuator Network, which sets the servos' targets."""

    type: Literal["san"] = "san"
    """Selects this kind. It is the default."""
    hidden: Annotated[Integer, Field(ge=0, le=limits.HIDDEN_NODES)] | None = None
    """Hidden nodes. Default: one for each sensor, from 4 to 12."""
    delays: Range = (0.02, 0.4)
    """The least and the most time that a node takes to turn on (1/k1) or off (1/k2), s."""
    gentle: bool = False
    """For a standing body with n > 5 actuators: scales their sums by 2/n, and swings by 0.7."""

    def complete(self, creature: CompleteCreature) -> "SanSettings":
        """Check that there is a sensor, and fill in the number of hidden nodes."""
        if not creature.sensors:
            raise Invalid("a network needs a body with at least one sensor", "type")
        if self.delays[0] < 1e-6:
            raise Invalid("delays must be above 0", "delays")
        usual = min(max(len(creature.sensors), 4), 12)
        return self.replace(hidden=usual if self.hidden is None else self.hidden)

    def build(self, creature: CompleteCreature) -> "Network":
        return Network(self, creature)


def act(
    parameters: Floats, memory: Floats, sensors: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Sum each node's weighted inputs, move the hidden nodes, and write the commands.

    Returns whether any hidden node's level has changed.
    """
    hidden = (len(memory) - len(commands)) // 3
    on, level, sums = memory[:hidden], memory[hidden : 2 * hidden], memory[2 * hidden :]
    rise, fall, weights = parameters, parameters[hidden:], parameters[2 * hidden :]
    for node in range(len(sums)):
        sums[node] = 0.0
    _add_weights(sensors, weights, sums)
    _add_weights(on, weights[len(sensors) * len(sums) :], sums)
    changed = False
    for node in range(hidden):
        before = level[node]
        rate = where(sums[node] > 0.0, rise[node], -fall[node])
        after = level[node] = clamp(before + rate * dt, 0.0, 1.0)
        on[node] = where((after == 0.0) | (after == 1.0), after, on[node])  # hysteresis
        changed |= after != before
    for actuator in range(len(commands)):
        commands[actuator] = clamp(sums[hidden + actuator], -1.0, 1.0)
    return changed


@compiled
def _add_weights(sources: Floats, weights: Floats, sums: Floats) -> None:
    """Add each source's row of `weights` to the sums, if it is on. Sources are 0 or 1."""
    for source in range(len(sources)):
        value = sources[source]
        if any_lane(value != 0.0):
            row = weights[source * len(sums) :]
            for node in range(len(sums)):
                sums[node] += value * row[node]


class Network(FittedController):
    """A Sensor-Actuator Network on one body.

    A gene is one node: its incoming weights, and its delays or its servo.
    """

    act = Entry(act, "the network controller")
    drive = "position"

    def __init__(self, settings: SanSettings, creature: CompleteCreature) -> None:
        """List the genome's values in four blocks: delays, weights, servos and sensors' ranges."""
        self.hidden = settings.hidden or 0
        self._tuning = Tuning(creature, self.drive)
        hidden = [f"hidden {index}" for index in range(self.hidden)]
        nodes = hidden + [actuator_gene(actuator) for actuator in creature.actuators]
        sources = [f"sensor {index}" for index in range(len(creature.sensors))] + hidden
        self._shape = len(sources), len(nodes)
        actuators = len(nodes) - self.hidden
        stands = centre_height(creature) > _LYING * body_length(creature)
        self._gentle = settings.gentle and actuators > _FEW_ACTUATORS and stands
        self._gains = np.tile(
            [1.0] * self.hidden + [2 / max(actuators, 1)] * actuators, len(sources)
        )
        self.memory_size = 2 * self.hidden + len(nodes)
        blocks = [
            [Value(node, name, *settings.delays) for name in ("1/k1", "1/k2") for node in hidden],
            [
                Value(node, f"weight of {source}", -WEIGHT, WEIGHT, tunable=False)
                for source in sources
                for node in nodes
            ],
            self._tuning.servo_values(),
            self._tuning.band_values(),
        ]
        self._splits = np.cumsum([len(block) for block in blocks[:-1]])
        self.genes = Genes([value for block in blocks for value in block])

    def decode(self, genomes: Floats) -> Decoded:
        """Split each genome into rates, weights, and the tuning of servos and sensors."""
        delays, weights, servos, bands = np.split(self.genes.scale(genomes), self._splits, axis=1)
        table = self._tuning.servos(len(genomes), servos)
        if self._gentle:
            weights = weights * self._gains
            self._tuning.narrow(table, _GENTLE_SWING)
        parameters = np.hstack([1 / delays, weights])
        return Decoded(parameters, table, self._tuning.bands(len(genomes), bands))

    def bounds(self, hertz: float) -> tuple[Floats, Floats]:
        """The genes' ranges, cut so that no servo gets stiffer than drawn. It has no clock."""
        is_stiffness = [value.name == "ks" for value in self.genes.values]
        return self.genes.low, np.where(is_stiffness, 0.0, self.genes.high)

    def weights(self, genome: Floats) -> Floats:
        """This genome's weights, as a matrix.

        Rows are the sensors, then hidden nodes. Columns are hidden nodes, then actuators.
        """
        # The genome's blocks are the delays, the weights, the servos and the bands.
        return np.split(self.genes.scale(genome), self._splits)[1].reshape(self._shape)

    def node_states(self, memory: Floats) -> Floats:
        """Whether each hidden node is on (1) or off (0), with a row for each tick."""
        return memory[:, : self.hidden]

"""A multilayer perceptron from observations to actions. It can be evolved, or trained by PPO.

Observations are normalised and clipped, hidden layers use tanh, and the last layer is clamped.
"""

import itertools
import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from controllers.base import ControllerSettings, Decoded
from controllers.genes import Genes
from controllers.network import NetworkController, feed_forward, weight_values
from controllers.observations import Layout, Observation, observations
from controllers.tuning import Tuning, actuator_gene
from creatures.creature import CompleteCreature
from creatures.geometry import tidy
from numerics.branching import in_lane
from numerics.compiled import Entry, compiled
from numerics.elementary import clamp
from numerics.records import Floats
from storage import limits
from storage.schema import AnyCase, Coordinate, Integer, Invalid, Number

CLIP = 10.0  # the most that a normalised observation can be, each way
_LAYERS = 0  # the place of their number among the parameters
_MOST_WEIGHTS = 200_000
_GAIN = 2.5  # over the root of a layer's inputs: random weights then neither fade nor saturate


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Width = Annotated[Integer, Field(ge=1, le=limits.HIDDEN_NODES)]
Scale = Annotated[Number, Field(ge=1e-9, le=1e9)]


class MlpSettings(ControllerSettings):
    """A small neural network, which gives torques or its servos' targets."""

    type: Literal["mlp"] = "mlp"
    """Selects this kind."""
    hidden: Annotated[tuple[Width, ...], BeforeValidator(_listed), Field(max_length=8)] = (8,)
    """Nodes in each hidden layer. With none, the policy is linear."""
    observation: Layout = "compact"
    """What it reads: `compact`, or `unity`."""
    action: Annotated[Literal["torque", "position"], AnyCase] | None = None
    """What an output is: `torque`, the default, or a `position` within a servo's range."""
    commanded: bool | None = None
    """Whether it also reads the speed and the jump asked for. Default: true in the task `steer`."""
    scales: Annotated[tuple[Scale, ...], BeforeValidator(_listed)] | None = None
    """The largest weight or bias of each layer, or of all. Default: 2.5/√(the layer's inputs)."""
    mean: tuple[Coordinate, ...] | None = None
    """Subtracted from each observation. Default: judged from the body."""
    spread: tuple[Scale, ...] | None = None
    """Each observation is then divided by this. Default: judged from the body."""

    def given_commands(self) -> "MlpSettings":
        """These settings with `commanded` on, unless it is set or a `mean` fixes the inputs."""
        return self.replace(commanded=True) if self.commanded is None and not self.mean else self

    def observations(self, creature: CompleteCreature) -> list[Observation]:
        """What it reads of this body."""
        return observations(creature, self.observation, bool(self.commanded))

    def widths(self, creature: CompleteCreature) -> list[int]:
        """The number of nodes in the input, in each hidden layer and in the output."""
        inputs = len(self.observations(creature))
        return [inputs, *self.hidden, len(creature.actuators)]

    def complete(self, creature: CompleteCreature) -> "MlpSettings":
        """Check the network's size, and fill in its weights' scales and its normalisation."""
        seen, widths = self.observations(creature), self.widths(creature)
        weights = sum((inputs + 1) * nodes for inputs, nodes in itertools.pairwise(widths))
        if weights > _MOST_WEIGHTS:
            raise Invalid(f"makes {weights:,} weights; the limit is {_MOST_WEIGHTS:,}", "hidden")
        usual = {
            "scales": tuple(tidy(_GAIN / math.sqrt(inputs)) for inputs in widths[:-1]),
            "mean": tuple(round(each.mean, 4) + 0.0 for each in seen),
            "spread": tuple(max(tidy(each.spread), 1e-9) for each in seen),
        }
        given = {name: getattr(self, name) for name in usual if getattr(self, name) is not None}
        if self.scales and len(self.scales) == 1:
            given["scales"] = self.scales * (len(widths) - 1)
        for name, values in given.items():
            if len(values) != len(usual[name]):
                each = "layer" if name == "scales" else "observation"
                problem = (
                    f"has {len(values)} values, and needs {len(usual[name])}: one for each {each}."
                    " Set it to null for the default"
                )
                raise Invalid(problem, name)
        return self.replace(**usual | given)

    def build(self, creature: CompleteCreature) -> "Perceptron":
        return Perceptron(self, creature)


@compiled
def look(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Write the network's inputs, the observations normalised and clipped, to `memory`'s start."""
    layers, widths = int(in_lane(parameters[_LAYERS], 0)), parameters[_LAYERS + 1 :]
    width = int(in_lane(widths[0], 0))
    seen, mean = inputs[len(inputs) - width :], widths[layers + 1 :]  # the spreads follow the means
    for index in range(width):
        memory[index] = clamp((seen[index] - mean[index]) / mean[width + index], -CLIP, CLIP)
    return True  # only to fit the `Act` signature; it does not report success


@compiled
def obey(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Pass on the outputs, at the end of the memory, as the commands."""
    for actuator in range(len(commands)):
        commands[actuator] = clamp(memory[len(memory) - len(commands) + actuator], -1.0, 1.0)
    return True  # only to fit the `Act` signature; it does not report success


def act(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Run the network on the observations, and write its outputs as the commands.

    `parameters` holds the number of layers, the widths, the means, the spreads and the weights.
    """
    look(parameters, memory, inputs, commands, time, dt)
    layers, widths = int(in_lane(parameters[_LAYERS], 0)), parameters[_LAYERS + 1 :]
    weights = widths[layers + 1 + 2 * int(in_lane(widths[0], 0)) :]
    feed_forward(widths[: layers + 1], weights, memory, False)  # tanh, not ReLU
    obey(parameters, memory, inputs, commands, time, dt)
    return False  # the same inputs would give the same commands


class Perceptron(NetworkController):
    """The `mlp` controller on one body."""

    act = Entry(act, "the mlp controller")
    look, obey = Entry(look, "the mlp's inputs"), Entry(obey, "the mlp's outputs")

    def __init__(self, settings: MlpSettings, creature: CompleteCreature) -> None:
        """List a gene for each of the network's weights, from observations to actuators."""
        assert settings.scales and settings.mean and settings.spread
        self.observations = settings.observations(creature)
        self.mean, self.spread = np.array(settings.mean), np.array(settings.spread)
        self.widths = settings.widths(creature)
        self.drive = settings.action or "torque"
        self._tuning = Tuning(creature, self.drive)
        self.memory_size = sum(self.widths)
        inputs = [each.name for each in self.observations]
        outputs = [actuator_gene(actuator) for actuator in creature.actuators]
        self.genes = Genes(weight_values(inputs, settings.hidden, outputs, settings.scales))

    def decode(self, genomes: Floats) -> Decoded:
        """Lay each genome out as `act` reads it. The servos and the sensors stay as drawn."""
        count = len(genomes)
        heading = np.r_[len(self.widths) - 1, self.widths, self.mean, self.spread]
        parameters = np.hstack([np.tile(heading, (count, 1)), self.genes.scale(genomes)])
        return Decoded(parameters, self._tuning.servos(count), self._tuning.bands(count))

    def normalised(self, seen: Floats) -> Floats:
        """What the first layer gets for these rows of observations."""
        return np.clip((seen - self.mean) / self.spread, -CLIP, CLIP)

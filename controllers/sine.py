"""Sine-wave torque genes (after Alan Zucconi): each actuator follows a wave, and senses nothing.

torque = strength · ((M − m)/2 · (1 + sin((t + o)·2π/p)) + m)
"""

import math
from typing import Literal

import numpy as np

from controllers.base import ControllerSettings, Decoded, FittedController, places
from controllers.genes import Genes, Value
from controllers.tuning import Tuning, actuator_gene
from creatures.creature import CompleteCreature
from numerics.compiled import Entry
from numerics.elementary import sin
from numerics.records import Floats
from storage.schema import Invalid, Range

OFFSET = 2.0  # s, each way
_WAVE = places("low", "high", "offset", "period")  # m, M, o and p


class SineSettings(ControllerSettings):
    """A sine wave of torque for each actuator."""

    type: Literal["sine"] = "sine"
    """Selects this kind."""
    periods: Range = (0.1, 2.0)
    """The shortest and the longest period, s."""
    shared_period: bool = False
    """One period for all joints. Offsets are then shares of it, so its change keeps the phases."""

    def complete(self, creature: CompleteCreature) -> "SineSettings":
        if self.periods[0] < 1e-6:
            raise Invalid("periods must be above 0", "periods")
        return self

    def build(self, creature: CompleteCreature) -> "SineWaves":
        return SineWaves(self, creature)


def act(
    parameters: Floats, memory: Floats, sensors: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Command each actuator's sine wave at this time. `parameters` has a `_WAVE` for each."""
    for actuator in range(len(commands)):
        gene = parameters[len(_WAVE) * actuator :]
        low, high = gene[_WAVE.low], gene[_WAVE.high]
        wave = sin((time + gene[_WAVE.offset]) * 2 * math.pi / gene[_WAVE.period])
        commands[actuator] = (high - low) / 2 * (1 + wave) + low
    return True  # as an `Act`: the commands may change even if the inputs do not


class SineWaves(FittedController):
    """The `sine` controller on one body.

    A gene is one actuator's m, M, o and p. A shared period is a gene of its own.
    """

    act = Entry(act, "the sine controller")
    drive = "torque"

    def __init__(self, settings: SineSettings, creature: CompleteCreature) -> None:
        """List each actuator's wave: its lowest value m, highest M, offset o and period p."""
        self._shared = settings.shared_period
        self._tuning = Tuning(creature, self.drive)
        timing = (
            [("o/p", -1.0, 1.0)]
            if self._shared
            else [("o", -OFFSET, OFFSET), ("p", *settings.periods)]
        )
        ranges = [("m", -1.0, 1.0), ("M", -1.0, 1.0), *timing]
        values = [Value(actuator_gene(a), *each) for a in creature.actuators for each in ranges]
        self.genes = Genes(values + [Value("all", "p", *settings.periods)] * self._shared)

    def waves(self, genomes: Floats) -> Floats:
        """Each wave's bounds m and M, offset o and period p, by genome and actuator."""
        scaled = self.genes.scale(genomes)
        if not self._shared:
            return scaled.reshape(len(genomes), scaled.shape[1] // 4, 4)
        waves = np.ones((len(genomes), scaled.shape[1] // 3, 4))
        waves[..., :3] = scaled[:, :-1].reshape(waves[..., :3].shape)
        waves[..., 2:] *= scaled[:, -1, None, None]  # (o/p, 1) × the shared period is (o, p)
        return waves

    def bounds(self, hertz: float) -> tuple[Floats, Floats]:
        """The genes' ranges, with the least period raised to 1 / `hertz` if its range allows."""
        low, high = self.genes.low, self.genes.high
        is_period = [value.name == "p" for value in self.genes.values]
        return np.where(is_period, np.clip(1 / hertz, low, high), low), high

    def decode(self, genomes: Floats) -> Decoded:
        count = len(genomes)
        parameters = self.waves(genomes).reshape(count, -1)
        return Decoded(parameters, self._tuning.servos(count), self._tuning.bands(count))

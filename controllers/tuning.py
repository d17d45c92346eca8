"""Servo gains and sensor ranges in SI units, and the genes that may move them."""

import math
from typing import Any

import numpy as np

from controllers.genes import Value
from creatures.creature import CompleteCreature
from creatures.geometry import body_length
from creatures.parts import (
    Actuator,
    AngleSensor,
    AngularActuator,
    EyeSensor,
    GroundSensor,
    LengthSensor,
    LinearActuator,
    Sensor,
    SpeedActuator,
    TouchSensor,
)
from numerics.records import Floats, Real, Record

ANGLE_SHIFT = 30.0  # °: the most that tuning moves an angle
LENGTH_SHIFT = 0.2  # × a piston's drawn length: the most that tuning moves a length
GAINS = {"stiffness": (-1.0, 1.0), "damping": (-1.0, 1.0)}  # the ranges of a servo's two genes
_SPEED_SHIFT = 0.5  # × a motor's range of speeds
_RISE_SHIFT = 0.02  # body lengths
_AS_DESIGNED = 0.5
_DEGREE = math.pi / 180


class Servo(Record):
    """One actuator's range of targets and its gains, as the step loop reads them."""

    low: Real  # rad or m: what a command of −1 asks for
    high: Real
    ks: Real  # N·m/rad or N/m
    kd: Real  # N·m·s/rad or N·s/m


class Band(Record):
    """The range of readings within which a binary sensor is on."""

    low: Real  # rad or m
    high: Real


def actuator_gene(actuator: Actuator) -> str:
    """The name of the gene that holds this actuator's values."""
    return f"actuator {actuator.label}"


class Tuning:
    """Turns changes to a body's servos and sensors into the tables that the step loop reads."""

    def __init__(self, creature: CompleteCreature, drive: str) -> None:
        """Note the drawn ranges and gains of the servos and sensors, which a genome may change.

        `drive` is "position" or "torque". A band is the range in which a sensor is on.
        """
        self._creature = creature
        self._actuators = creature.actuators
        self._sensors = creature.sensors
        self._units = np.array([_unit(actuator) for actuator in self._actuators])
        self._ranges = np.array([actuator.range for actuator in self._actuators]).reshape(-1, 2)
        self._gains = np.array([_gains(a, drive) for a in self._actuators]).reshape(-1, 2)
        self._reach = np.array([self._reachable(a) for a in self._actuators]).reshape(-1, 2)
        banded = [(i, s) for i, s in enumerate(self._sensors) if not isinstance(s, TouchSensor)]
        self._banded = np.array([index for index, _ in banded], int)
        self._bands = np.array([sensor.range for _, sensor in banded]).reshape(-1, 2)
        self._band_units = np.array([_unit(sensor) for _, sensor in banded])

    def servo_values(self) -> list[Value]:
        """The genome's entries that tune each servo: both ends of its range, ks and kd.

        A gain's value runs from −1, which halves it, to 1, which doubles it.
        """
        values = []
        for actuator in self._actuators:
            shift = self._shift(actuator)
            for name, most in (("Amin", shift), ("Amax", shift), ("ks", 1), ("kd", 1)):
                values.append(Value(actuator_gene(actuator), name, -most, most, start=_AS_DESIGNED))
        return values

    def band_values(self) -> list[Value]:
        """The genome's entries that move both ends of each sensor's range, where it has one."""
        values = []
        for index in self._banded:
            sensor = self._sensors[index]
            shift = self._shift(sensor)
            gene = f"sensor {index} ({sensor.label})"
            values += [Value(gene, n, -shift, shift, start=_AS_DESIGNED) for n in ("Smin", "Smax")]
        return values

    def servos(self, count: int, scaled: Floats | None = None) -> Any:
        """A row of servos for each of `count` genomes, from their scaled `servo_values`."""
        shape = (count, len(self._actuators), 4)
        changes = np.zeros(shape) if scaled is None else scaled.reshape(shape)
        ranges = np.clip(self._ranges + changes[..., :2], self._reach[:, :1], self._reach[:, 1:])
        gain = changes[..., 2:]
        gains = self._gains * np.where(gain < 0, 1 / (1 + np.abs(gain)), 1 + gain)
        table = Servo.zeros(*shape[:2])
        table["low"], table["high"] = ranges[..., 0] * self._units, ranges[..., 1] * self._units
        table["ks"], table["kd"] = gains[..., 0] / self._units, gains[..., 1] / self._units
        return table

    def scaled_servos(self, gains: Floats) -> Any:
        """A row of servos for each genome, from its `GAINS` for each actuator.

        A gene of −1 leaves a quarter of the gain, and 1 makes it four times as much. The damping
        goes along with the stiffness.
        """
        square = (1 + np.abs(gains)) * (1 + np.abs(gains))
        servos, factors = self.servos(len(gains)), np.where(gains < 0, 1 / square, square)
        servos["ks"] *= factors[..., 0]
        servos["kd"] *= factors[..., 0] * factors[..., 1]
        return servos

    def narrow(self, servos: Any, share: float) -> None:
        """Pull the ends of each joint's range in, to this share of the way from its drawn angle."""
        for index, actuator in enumerate(self._actuators):
            if isinstance(actuator, AngularActuator):
                low, high = self._ranges[index]
                drawn = min(max(self._creature.joint(actuator.joint).angle, low), high) * _DEGREE
                for end in ("low", "high"):
                    servos[end][:, index] = drawn + share * (servos[end][:, index] - drawn)

    def bands(self, count: int, scaled: Floats | None = None) -> Any:
        """A row of bands for each of `count` genomes, from their scaled `band_values`."""
        shape = (count, len(self._banded), 2)
        bands = self._bands + (np.zeros(shape) if scaled is None else scaled.reshape(shape))
        table = Band.zeros(count, len(self._sensors))
        table["low"][:, self._banded] = bands[..., 0] * self._band_units
        table["high"][:, self._banded] = bands[..., 1] * self._band_units
        return table

    def _shift(self, part: Actuator | Sensor) -> float:
        """The most that tuning moves an end of this part's range, in the file's units."""
        if isinstance(part, LengthSensor):
            part = next(a for a in self._actuators if a.label == part.actuator)
        if isinstance(part, LinearActuator):
            return LENGTH_SHIFT * math.dist(*self._creature.piston_ends(part))
        if isinstance(part, GroundSensor):
            return _RISE_SHIFT * body_length(self._creature)
        if isinstance(part, SpeedActuator) and part.range:
            return _SPEED_SHIFT * (part.range[1] - part.range[0])
        return ANGLE_SHIFT

    def _reachable(self, actuator: Actuator) -> tuple[float, float]:
        """The least and the greatest target that tuning may give this actuator.

        Tuning never takes a target further past a limit than the file already has it.
        """
        assert actuator.range is not None
        if isinstance(actuator, SpeedActuator):
            return actuator.range
        if not isinstance(actuator, AngularActuator):
            return actuator.range[0] / 2, math.inf
        low, high = self._creature.joint(actuator.joint).limits or (-math.inf, math.inf)
        return min(low, actuator.range[0]), max(high, actuator.range[1])


def _gains(actuator: Actuator, drive: str) -> tuple[float | None, float | None]:
    """An actuator's ks and kd in the file's units, under a drive of `position` or `torque`."""
    if isinstance(actuator, SpeedActuator):
        return 0.0, 0.0
    if drive == "torque" and isinstance(actuator, AngularActuator):
        return actuator.ks, actuator.kd if actuator.torque_kd is None else actuator.torque_kd
    return actuator.ks, actuator.kd


def _unit(part: Actuator | Sensor) -> float:
    """The factor from this part's units in the file to SI."""
    in_degrees = AngularActuator | SpeedActuator | AngleSensor | EyeSensor
    return _DEGREE if isinstance(part, in_degrees) else 1.0

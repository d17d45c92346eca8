"""Lays out the diagram of a network: labelled rows of sensors, and the strongest wires."""

import math
from typing import Any, NamedTuple

import numpy as np

from controllers.base import FittedController
from controllers.san import Network
from creatures.creature import CompleteCreature
from creatures.parts import AngleSensor, EyeSensor, Sensor, TouchSensor
from numerics.records import Floats

STRONG = 1.4  # a weight that is drawn boldly
_WEAKEST = 0.5  # that is drawn at all
_MOST_ROWS = 14  # beyond which the sensors on one part share a row
_WIRES, _LEAST_WIRES_IN = 150, 3  # in all, and into each node
_NEVER = "never"  # a sensor whose two ends evolution has crossed cannot turn on


class SensorRow(NamedTuple):
    """Labels one row of the diagram, which holds one sensor or all those on one part."""

    part: str
    reading: str  # what it reads there: its range as evolution has tuned it
    sensors: list[int]


class NetworkDiagram(NamedTuple):
    """Holds the rows and wires of a network's diagram.

    Sources are the sensors, then the hidden nodes. Sinks are those nodes, then the actuators.
    """

    rows: list[SensorRow]
    hidden: int
    sources: np.ndarray  # of each wire
    sinks: np.ndarray
    weights: Floats


def network_diagram(
    creature: CompleteCreature, controller: FittedController, genome: Floats
) -> NetworkDiagram | None:
    """Lay out a genome's diagram. Returns None unless the controller is a `san`."""
    if not isinstance(controller, Network):
        return None
    bands: Any = controller.decode(genome[None]).bands[0]
    sensors = creature.sensors
    rows = [
        SensorRow(*_sensor_name(sensor, band["low"], band["high"]), [index])
        for index, (sensor, band) in enumerate(zip(sensors, bands, strict=True))
    ]
    if len(rows) > _MOST_ROWS:
        shared: dict[tuple[str, str], list[int]] = {}
        for index, (row, sensor) in enumerate(zip(rows, sensors, strict=True)):
            shared.setdefault((row.part, "touch" * (sensor.type == "touch")), []).append(index)
        rows = [SensorRow(*label, members) for label, members in shared.items()]
    weights = controller.weights(genome)
    # Each sink keeps only its strongest wires in: rank 0 is the strongest of a column.
    ranks = np.argsort(np.argsort(-np.abs(weights), axis=0), axis=0)
    most = max(_WIRES // max(weights.shape[1], 1), _LEAST_WIRES_IN)
    sources, sinks = np.nonzero((ranks < most) & (np.abs(weights) >= _WEAKEST))
    return NetworkDiagram(rows, controller.hidden, sources, sinks, weights[sources, sinks])


def _sensor_name(sensor: Sensor, low: float, high: float) -> tuple[str, str]:
    """Name a sensor's part, and what it reads there when it is tuned to this band."""
    if isinstance(sensor, TouchSensor):
        return sensor.link, "tip" if sensor.end == "to" else "base"
    if sensor.type == "ground":
        stretch = _NEVER if low > high else f"{sensor.ahead[0]:.2g}…{sensor.ahead[1]:.2g} m"
        return "ground", stretch.replace("-", "−")
    if not isinstance(sensor, AngleSensor | EyeSensor):
        band = _NEVER if low > high else f"{low:.2g}…{high:.2g}"
        return sensor.actuator, band.replace("-", "−")
    part = sensor.joint if isinstance(sensor, AngleSensor) else "eye"
    if low > high:
        return part, _NEVER
    (least, most), (low, high) = sensor.range, (round(math.degrees(x)) for x in (low, high))
    # A range that reaches ±180° is open at that end, so only its other end is written.
    band = f"<{high}" if least <= -180 else f">{low}" if most >= 180 else f"{low}…{high}"
    return part, f"{band}°".replace("-", "−")

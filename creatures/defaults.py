"""Filling in what a creature file leaves out, with values sized from the body."""

import math
from typing import Any

from creatures import geometry
from creatures.creature import Creature
from creatures.geometry import GRAVITY, tidy
from creatures.parts import (
    Actuator,
    AngleSensor,
    AngularActuator,
    End,
    EyeSensor,
    Joint,
    LinearActuator,
    Sensor,
    TouchSensor,
)

# Torques are multiples of the creature's weight × its mean link length.
_PEAK_TORQUE = 1.5
_STIFFNESS = 2.0  # for each radian
_PEAK_FORCE = 3.0  # × weight
_DAMPING_TIME = 0.04  # s: kd / ks
_FREE_SWING = 60.0  # ° each way, for a joint with no limits
# A spring is stable while ks·dt²·mobility < 4. Stay at 0.5 at 240 Hz: tuning may double ks,
# and a link feels the springs of all its joints.
_SAFE_STIFFNESS = 0.5 * 240**2
_ENDS: tuple[End, End] = ("from", "to")


def complete(creature: Creature) -> Creature:
    """The same creature with every default written out, so that it never depends on them."""
    links = tuple(
        link.replace(mass=geometry.link_mass(link), radius=geometry.link_radius(creature, link))
        for link in creature.links
    )
    joints = tuple(joint.replace(name=joint.label) for joint in creature.joints)
    body = creature.replace(links=links, joints=joints)
    body = body.replace(actuators=tuple(_sized(body, part) for part in _actuators(body)))
    return body if body.sensors is not None else body.replace(sensors=default_sensors(body))


def _actuators(creature: Creature) -> tuple[Actuator, ...]:
    if creature.actuators is not None:
        return creature.actuators
    active = [joint for joint in creature.joints if not joint.rigid and not joint.spring]
    return tuple(AngularActuator(joint=joint.label) for joint in active)


def _sized(creature: Creature, actuator: Actuator) -> Actuator:
    weight = geometry.total_mass(creature) * GRAVITY
    values: dict[str, Any]
    if isinstance(actuator, LinearActuator):
        ends = creature.piston_ends(actuator)
        length = math.dist(*ends)
        mobility = geometry.sliding_mobility(creature, (actuator.parent, actuator.child), ends)
        values = {
            "from_": ends[0],
            "to": ends[1],
            "range": (tidy(0.7 * length), min(tidy(1.3 * length), 1e5)),
            "ks": _bounded(min(_PEAK_FORCE * weight / (0.3 * length), _SAFE_STIFFNESS / mobility)),
            "max_force": _bounded(_PEAK_FORCE * weight),
        }
    else:
        joint = creature.joint(actuator.joint)
        load = weight * geometry.mean_link_length(creature)
        mobility = geometry.turning_mobility(creature, joint.parent, joint.child)
        values = {
            "range": _swing(joint),
            "ks": _bounded(math.radians(min(_STIFFNESS * load, _SAFE_STIFFNESS / mobility))),
            "max_torque": _bounded(_PEAK_TORQUE * load),
        }
    values["kd"] = tidy(_DAMPING_TIME * (actuator.ks or values["ks"]))
    return actuator.replace(**{k: v for k, v in values.items() if getattr(actuator, k) is None})


def _bounded(value: float) -> float:
    return min(tidy(value), 1e9)


def _swing(joint: Joint) -> tuple[float, float]:
    return joint.limits or (joint.angle - _FREE_SWING, joint.angle + _FREE_SWING)


def default_sensors(creature: Creature) -> tuple[Sensor, ...]:
    """The sensors of a body whose file lists none.

    They are touch at its free ends, or two eyes in water, and two angle bands for each joint that
    can turn.
    """
    sensors: list[Sensor] = []
    if creature.habitat == "water":
        head, end = _foremost_end(creature)
        sensors += [EyeSensor(link=head, end=end, range=band) for band in ((0, 180), (-180, 0))]
    else:
        sensors += [TouchSensor(link=link, end=end) for link, end in _free_ends(creature)]
    for joint in creature.joints:
        if not joint.rigid:
            low, high = _swing(joint)
            third = (high - low) / 3
            below = (max(min(-180, low - 60), -1e5), round(low + third, 1))
            above = (round(high - third, 1), min(max(180, high + 60), 1e5))
            sensors += [AngleSensor(joint=joint.label, range=band) for band in (below, above)]
    return tuple(sensors)


def _foremost_end(creature: Creature) -> tuple[str, End]:
    ends = [(link, end) for link in creature.links for end in _ENDS]
    link, end = max(ends, key=lambda pair: pair[0].end(pair[1])[0])
    return link.name, end


def _free_ends(creature: Creature) -> list[tuple[str, End]]:
    free = []
    for link in creature.links:
        hinges = [creature.anchor(j) for j in creature.joints if link.name in (j.parent, j.child)]
        for end in _ENDS:
            if all(math.dist(link.end(end), hinge) > 0.1 * link.length for hinge in hinges):
                free.append((link.name, end))
    return free

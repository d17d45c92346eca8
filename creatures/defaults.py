"""Filling in what a creature file leaves out, with values sized from the body."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, cast

from creatures import geometry, loops
from creatures.body_plans import body_plan, plan_of
from creatures.creature import CompleteCreature, Creature
from creatures.geometry import GRAVITY, tidy
from creatures.limb_finding import is_axle
from creatures.link_tree import LinkTree
from creatures.parts import (
    ENDS,
    Actuator,
    AngleSensor,
    AngularActuator,
    End,
    EyeSensor,
    GroundSensor,
    Joint,
    LinearActuator,
    Sensor,
    SpeedActuator,
    TouchSensor,
)

# Torques are multiples of the creature's weight × its mean link length.
_PEAK_TORQUE = 1.5
_STIFFNESS = 2.0  # for each radian
_PEAK_FORCE = 3.0  # × weight
_DAMPING_TIME = 0.04  # s: kd / ks
_FREE_SWING = 60.0  # ° each way, for a joint with no limits
# A spring is stable while ks·dt² / effective mass < 4. Stay at 0.5 at 240 Hz: tuning may double
# ks, and a link feels the springs of all its joints.
SAFE_STIFFNESS = 0.5 * 240**2
_WHEEL_TORQUE = 0.3  # × weight × the wheel's radius: much more would tip a car over backwards
_CRANK_RATE = 0.4  # turns in √(body length / g)
_WING_SPAN = 7.0  # chords
_WING_STRENGTH = 3.5  # × a leg's servo: a wingbeat takes far more torque than a step
# Ground sensors, in body lengths. A view is where their stretches begin and end.
_NEAR_VIEW = tuple(0.25 * step - 0.375 for step in range(6))
_FAR_VIEW = tuple(0.55 * step - 0.45 for step in range(6))  # a running stride and a half
_NOTICED = 0.03, 10.0  # the least and the greatest rise that turns one on


def complete(creature: Creature) -> CompleteCreature:
    """The same creature with every default written out, so that it never depends on them."""
    links = tuple(
        link.replace(
            mass=geometry.link_mass(link),
            radius=geometry.link_radius(creature, link),
            width=link.width or (min(tidy(_WING_SPAN * link.length), 1e4) if link.wing else None),
        )
        for link in creature.links
    )
    joints = tuple(joint.replace(name=joint.label) for joint in creature.joints)
    body = creature.replace(links=links, joints=joints)
    body = body.replace(actuators=tuple(_sized(body, part) for part in _actuators(body)))
    sensors = default_sensors(body) if body.sensors is None else body.sensors
    sensors = tuple(_ranged(body, sensor) for sensor in sensors)
    return cast(CompleteCreature, body.replace(sensors=sensors))


def _actuators(creature: Creature) -> tuple[Actuator, ...]:
    """The creature's own actuators, or else a motor for each joint that nothing else holds."""
    if creature.actuators is not None:
        return creature.actuators
    active = [joint for joint in creature.joints if not joint.rigid and not joint.spring]
    return tuple(
        (SpeedActuator if is_axle(creature, joint) else AngularActuator)(joint=joint.label)
        for joint in loops.independent_joints(creature, active)
    )


def _ranged(creature: Creature, sensor: Sensor) -> Sensor:
    """The sensor, with the default range if it is a ground sensor that has none."""
    if not isinstance(sensor, GroundSensor) or sensor.range:
        return sensor
    return sensor.replace(range=_in_metres(creature, _NOTICED))


def _in_metres(creature: Creature, lengths: Sequence[float]) -> tuple[float, ...]:
    """Body lengths as round numbers of metres, within what a ground sensor allows."""
    size = geometry.body_length(creature)
    return tuple(min(max(tidy(size * length), -100), 100) for length in lengths)


def ground_sensors(creature: Creature, drops: bool, far: bool) -> tuple[Sensor, ...]:
    """Sensors on the trunk that watch the ground from under the body to beyond its front.

    They are on for a rise, or with `drops` for a drop. With `far` they see an obstacle in time for
    the strides to be fitted to it.
    """
    trunk, marks = body_plan(creature).trunk, _in_metres(creature, _FAR_VIEW if far else _NEAR_VIEW)
    low, high = _in_metres(creature, _NOTICED)
    band = (-high, -low) if drops else (low, high)
    return tuple(GroundSensor(link=trunk, ahead=ends, range=band) for ends in pairwise(marks))


def _sized(creature: Creature, actuator: Actuator) -> Actuator:
    """The actuator, with a value that suits the body for each key that it leaves out."""
    weight = geometry.total_mass(creature) * GRAVITY
    if isinstance(actuator, SpeedActuator):
        values = _speed_motor_defaults(creature, creature.joint(actuator.joint), weight)
    else:
        if isinstance(actuator, LinearActuator):
            values = _piston_defaults(creature, actuator, weight)
        else:
            values = _servo_defaults(creature, creature.joint(actuator.joint), weight)
        values["kd"] = tidy(_DAMPING_TIME * (actuator.ks or values["ks"]))
    return actuator.replace(**{k: v for k, v in values.items() if getattr(actuator, k) is None})


def _piston_defaults(creature: Creature, piston: LinearActuator, weight: float) -> dict[str, Any]:
    """A piston's defaults: it works within 30% of its length, with full force at that error."""
    ends = creature.piston_ends(piston)
    length = math.dist(*ends)
    stable = SAFE_STIFFNESS / geometry.inverse_effective_mass(creature, piston)
    return {
        "from_": ends[0],
        "to": ends[1],
        "range": (tidy(0.7 * length), min(tidy(1.3 * length), 1e5)),
        "ks": _bounded(min(_PEAK_FORCE * weight / (0.3 * length), stable)),
        "max_force": _bounded(_PEAK_FORCE * weight),
    }


def _servo_defaults(creature: Creature, joint: Joint, weight: float) -> dict[str, Any]:
    """A servo's defaults: it can hold the body's weight at a link's end, and is stable."""
    load = weight * geometry.mean_link_length(creature)
    load *= _WING_STRENGTH if _moves_a_wing(creature, joint) else 1
    stable = SAFE_STIFFNESS / geometry.inverse_effective_inertia(creature, joint)
    return {
        "range": _usual_swing(joint),
        "ks": _bounded(math.radians(min(_STIFFNESS * load, stable))),
        "max_torque": _bounded(_PEAK_TORQUE * load),
    }


def _moves_a_wing(creature: Creature, joint: Joint) -> bool:
    """Whether there is a wing beyond this joint, seen from the trunk."""
    if not creature.has_wings or not (plan := plan_of(creature)):
        return False
    tree = LinkTree(creature, plan.trunk)
    return tree.wing_area(max(joint.parent, joint.child, key=tree.order.index)) > 0


def _speed_motor_defaults(creature: Creature, joint: Joint, weight: float) -> dict[str, Any]:
    """A speed motor's default range and torque: a wheel rolls the body at √(g × its length)."""
    size = geometry.body_length(creature)
    if wheel := geometry.wheel_of(creature, joint):
        radius = geometry.link_radius(creature, wheel)
        top, torque = math.degrees(math.sqrt(GRAVITY * size) / radius), _WHEEL_TORQUE * radius
    else:
        top = 360 * _CRANK_RATE * math.sqrt(GRAVITY / size)
        torque = _PEAK_TORQUE * geometry.mean_link_length(creature)
    top = min(tidy(top), 1e5)
    return {"range": (-top, top), "max_torque": _bounded(torque * weight)}


def _bounded(value: float) -> float:
    """A gain or a strength as a round number, within what a file may hold."""
    return min(tidy(value), 1e9)


def _usual_swing(joint: Joint) -> tuple[float, float]:
    """The range of a joint's default servo, °."""
    return joint.limits or (joint.angle - _FREE_SWING, joint.angle + _FREE_SWING)


def default_sensors(creature: Creature) -> tuple[Sensor, ...]:
    """The sensors of a body whose file lists none.

    They are touch at its free ends, or two eyes in water, and two angle bands for each joint that
    can turn. In a loop, only a joint with a motor gets them.
    """
    sensors: list[Sensor] = []
    if creature.habitat == "water":
        head, end = _foremost_end(creature)
        sensors += [EyeSensor(link=head, end=end, range=band) for band in ((0, 180), (-180, 0))]
    else:
        sensors += [TouchSensor(link=link, end=end) for link, end in _free_ends(creature)]
    followers = loops.looped_joints(creature) - {each.label for each in _actuators(creature)}
    for joint in creature.joints:
        if not joint.rigid and joint.label not in followers:
            sensors += angle_sensors(joint, *_usual_swing(joint))
    return tuple(sensors)


def angle_sensors(joint: Joint, low: float, high: float) -> list[Sensor]:
    """Two sensors, which are on in and beyond the lowest and the highest third of a range, °."""
    third = (high - low) / 3
    # Each reaches 60° past the range and at least to ±180°, within what a file may hold.
    below = (max(min(-180, low - 60), -1e5), round(low + third, 1))
    above = (round(high - third, 1), min(max(180, high + 60), 1e5))
    return [AngleSensor(joint=joint.label, range=band) for band in (below, above)]


def _foremost_end(creature: Creature) -> tuple[str, End]:
    """The link end that is drawn farthest along +x, as its link's name and which end."""
    ends = [(link, end) for link in creature.links for end in ENDS]
    link, end = max(ends, key=lambda pair: pair[0].end(pair[1])[0])
    return link.name, end


def _free_ends(creature: Creature) -> list[tuple[str, End]]:
    """The ends of links that have no hinge at them, each as its link's name and which end."""
    free = []
    for link in creature.links:
        hinges = [creature.anchor(j) for j in creature.joints if link.name in (j.parent, j.child)]
        for end in ENDS:
            if all(math.dist(link.end(end), hinge) > 0.1 * link.length for hinge in hinges):
                free.append((link.name, end))
    return free

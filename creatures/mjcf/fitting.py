"""What a creature needs and MJCF does not say: its servos, its sensors and what a fall is."""

import math
from collections.abc import Iterator

from creatures import geometry
from creatures.creature import Creature
from creatures.defaults import SAFE_STIFFNESS, angle_sensors, default_sensors
from creatures.parts import ENDS, AngularActuator, End, Joint, Link, Sensor, TouchSensor
from creatures.stance import can_stand

_SERVO_SPAN = 15.0  # °: the error at which a servo reaches its motor's full torque
_SERVO_SWING = 45.0  # ° each way
_BRACING = 6.0  # × the stiffness at which a joint would just buckle; a leg has several in series
_ON_THE_GROUND = 0.02  # body lengths over the lowest point


def servo(body: Creature, joint: Joint, strength: float) -> AngularActuator:
    """A motor of this peak torque, which may be infinite, as a servo about the drawn pose.

    `torque_kd` is 0, because a motor has no damping of its own.
    """
    motor = AngularActuator(joint=joint.label, range=_servo_range(joint), torque_kd=0)
    if strength == math.inf:
        return motor
    wanted = max(math.degrees(strength / _SERVO_SPAN), _BRACING * _buckling_stiffness(body, joint))
    stable = SAFE_STIFFNESS / geometry.inverse_effective_inertia(body, joint)
    return motor.replace(max_torque=strength, ks=geometry.tidy(math.radians(min(wanted, stable))))


def _servo_range(joint: Joint) -> tuple[float, float]:
    """The range of angles that a joint's servo may ask for, °.

    Its middle is the drawn pose, even for a knee that is drawn at its limit.
    """
    low, high = joint.limits or (-math.inf, math.inf)
    swing = round(min(_SERVO_SWING, max(joint.angle - low, high - joint.angle)), 4)
    return joint.angle - swing, joint.angle + swing


def _buckling_stiffness(body: Creature, joint: Joint) -> float:
    """The toppling torque of all that stands over the hinge, for each radian of lean, N·m."""
    if body.habitat == "water":
        return 0.0
    level = body.anchor(joint)[1]
    parts = [geometry.mass_properties(body, link) for link in body.links]
    return geometry.GRAVITY * sum(part.mass * max(part.centre[1] - level, 0) for part in parts)


def with_fragile_root(body: Creature) -> Creature:
    """The body with its root marked fragile, if it can stand with that clear of the ground."""
    if body.habitat == "water" or not can_stand(body):
        return body
    root = body.root
    return body.replace(
        links=tuple(link.replace(fragile=link is root or None) for link in body.links),
    )


def sensors(body: Creature) -> tuple[Sensor, ...]:
    """The sensors for an imported body.

    They are touch where it may bear weight, or eyes in water, and the outer thirds of each joint's
    working range.
    """
    found: list[Sensor]
    if body.habitat == "water":
        found = [sensor for sensor in default_sensors(body) if sensor.type == "eye"]
    else:
        found = [TouchSensor(link=link.name, end=end) for link, end in _bearing_ends(body)]
    for joint in body.joints:
        least, most = joint.limits or (-math.inf, math.inf)
        low, high = _servo_range(joint)
        found += angle_sensors(joint, max(low, least), min(high, most))
    return tuple(found)


def _bearing_ends(body: Creature) -> Iterator[tuple[Link, End]]:
    """The link ends that may bear weight: those clear of any hinge, and heels on the ground."""
    sole = geometry.ground_level(body) + _ON_THE_GROUND * geometry.body_length(body)
    parents = {joint.parent for joint in body.joints}
    for link in body.links:
        hinges = [body.anchor(j) for j in body.joints if link.name in (j.parent, j.child)]
        radius = geometry.link_radius(body, link)
        for end in ENDS if link.length > radius else ENDS[1:]:  # a near-disc counts as one end
            point = link.end(end)
            gap = min(math.dist(point, hinge) for hinge in hinges)
            is_leaf = link.name not in parents
            free = gap > (0.1 if is_leaf else 0.5) * max(link.length, radius)
            if not link.fragile and (free or (is_leaf and point[1] - radius < sole)):
                yield link, end

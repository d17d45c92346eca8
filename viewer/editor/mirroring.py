"""Mirrors a body from left to right, together with the pictures that it wears."""

from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.parts import (
    Actuator,
    AngleSensor,
    EyeSensor,
    Joint,
    LinearActuator,
    Link,
    Sensor,
)
from viewer.editor import dressing, shaping


def mirrored(body: Creature) -> Creature:
    """Mirror a body and its pictures about the middle of its skin, so that it faces the other way.

    Ground sensors stay as they are, since they look the way that every creature travels.
    """
    body = dressing.pinned(body)
    axis = dressing.middle(body, None)[0]  # the mirror's x, m

    def across(point: Vector) -> Vector:
        return shaping.tidy(complex(2 * axis - point[0], point[1]))

    def with_mirrored_bind(link: Link) -> Link:
        if link.bind is None:
            return link
        bind = link.bind.replace(from_=across(link.bind.from_), to=across(link.bind.to))
        return link.replace(bind=bind)

    for wearer in (None, *range(len(body.links))):
        if dressing.skin_of(body, wearer):
            x, y = dressing.middle(body, wearer)
            body = dressing.flipped(body, wearer)
            body = dressing.transformed(body, wearer, (x, y), (2 * axis - x, y))
    body = body.redrawn(lambda _, point: across(point))
    return body.replace(
        links=tuple(map(with_mirrored_bind, body.links)),
        joints=tuple(_reversed_joint(j).replace(at=j.at and across(j.at)) for j in body.joints),
        actuators=body.actuators and tuple(map(_reversed_actuator, body.actuators)),
        sensors=body.sensors and tuple(map(_reversed_sensor, body.sensors)),
    )


def _reversed_joint(joint: Joint) -> Joint:
    """Change the sign of a joint's angles, since a mirror makes a clockwise turn the opposite."""
    spring = joint.spring
    if spring and spring.rest:
        spring = spring.replace(rest=-spring.rest)
    limits = joint.limits and _negated(joint.limits)
    return joint.replace(angle=0.0 - joint.angle, limits=limits, spring=spring)


def _reversed_actuator(actuator: Actuator) -> Actuator:
    """Change the sign of a motor's angles or speeds. A muscle's lengths stay."""
    if isinstance(actuator, LinearActuator) or actuator.range is None:
        return actuator
    return actuator.replace(range=_negated(actuator.range))


def _reversed_sensor(sensor: Sensor) -> Sensor:
    """Change the sign of the angles that a sensor watches, if it watches any."""
    if isinstance(sensor, AngleSensor | EyeSensor):
        return sensor.replace(range=_negated(sensor.range))
    return sensor


def _negated(span: tuple[float, float]) -> tuple[float, float]:
    """Change the sign of a range. Subtracting from 0 keeps -0.0 out of the file."""
    low, high = span
    return 0.0 - high, 0.0 - low

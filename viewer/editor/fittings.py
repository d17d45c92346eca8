"""Fits a body with muscles, wheels, wings and motors."""

import math

from creatures import geometry
from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.parts import AngularActuator, LinearActuator, SpeedActuator
from storage.errors import InputError, quoted
from viewer.editor import driving, shaping, structure, topology
from viewer.editor.structure import Part

MOTORS = {"servo": AngularActuator, "speed": SpeedActuator, "none": None}
_TYRE = "#555b66"
_WING_RADIUS = 0.04  # chords


def add_muscle(body: Creature, parent: str, a: Vector, child: str, b: Vector) -> Creature:
    """Add a muscle from the point `a` of one link to the point `b` of another.

    If motors hold every joint that it could turn, one servo makes way for it.
    """
    name = structure.unused_name(body, "muscle")
    ends = {"from": a, "to": b}
    muscle = LinearActuator.model_validate({"name": name, "parent": parent, "child": child} | ends)
    return structure.add_part(_with_room_for(body, muscle), "actuators", muscle)


def move_muscle_end(body: Creature, row: int, side: int, link: str, point: Vector) -> Creature:
    """Fix a muscle's first (0) or second (1) end to a point of a link."""
    changes = {"child": link, "to": point} if side else {"parent": link, "from_": point}
    actuators = list(body.actuators or ())
    actuators[row] = muscle = driving.muscles(body)[row].replace(**changes)
    return structure.checked(_with_room_for(body.replace(actuators=tuple(actuators)), muscle))


def _with_room_for(body: Creature, muscle: LinearActuator) -> Creature:
    """Take off a servo if the muscle needs its joint. Raises an InputError if it can turn none."""
    names = f"{quoted(muscle.parent)} and {quoted(muscle.child)}"
    if muscle.parent == muscle.child:
        raise InputError("a muscle must end on another link than it starts on")
    if muscle.child not in topology.piece(body, muscle.parent):
        raise InputError(f"{names} are loose from each other; use Join first")
    movable, ends = driving.movable_joints(body), body.piston_ends(muscle)
    between = topology.joints_between(body, muscle.parent, muscle.child)
    if not (crossed := [joint for joint in between if joint.label in movable]):
        raise InputError(f"{names} are rigidly joined, so a muscle would move nothing")
    levered = {
        joint.label
        for joint in crossed
        if not any(shaping.same_place(body.anchor(joint), end) for end in ends)
    }
    if not levered:
        raise InputError("a muscle that ends on the hinge cannot turn it; fix it farther along")
    motors = driving.motors(body)
    if levered & driving.movable_joints(body, motors):
        return body
    for name, motor in motors.items():
        if motor.type != "speed" and levered & driving.movable_joints(body, motors.keys() - {name}):
            return driving.without_motors(body, [name])
    return body


def add_wheel(body: Creature, link: str, hub: Vector, radius: float) -> Creature:
    """Add a disc that a speed motor turns on a free hinge, at a point of a link."""
    body = structure.add_link(body, hub, hub, link, "wheel", radius=radius, colour=_TYRE)
    return set_motor(body, body.joints[-1].label, "speed")


def add_wing(body: Creature, a: Vector, b: Vector, parent: str | None = None) -> Creature:
    """Add a light, thin link that gives lift. Its chord runs from `a` to `b`."""
    radius = max(geometry.tidy(_WING_RADIUS * math.dist(a, b)), 1e-4)
    return structure.add_link(body, a, b, parent, "wing", wing=True, radius=radius)


def motor_kind(body: Creature, joint: str) -> str:
    """Say which of `MOTORS` a joint has."""
    motor = driving.motors(body).get(joint)
    return next(kind for kind, made in MOTORS.items() if made is (type(motor) if motor else None))


def set_motor(body: Creature, joint: str, kind: str) -> Creature:
    """Give a joint one of `MOTORS`.

    A speed motor goes round, so the joint loses its limits. A motor elsewhere in its loop goes if
    the two would fight.
    """
    if kind == motor_kind(body, joint):
        return body
    changed = driving.without_motors(body, [joint])
    if (made := MOTORS[kind]) is None:
        return changed
    if made is SpeedActuator:
        part = Part("joints", body.joint_index(joint))
        changed = structure.set_value(changed, part, "limits", None)
    return driving.without_conflicts(
        body, structure.add_part(changed, "actuators", made(joint=joint)), joint
    )

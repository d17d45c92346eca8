"""Moving a body's points, so that what was attached stays attached."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from creatures.creature import Creature
from creatures.geometry import Vector, link_radius
from creatures.parts import AngleSensor, AngularActuator, Joint, LinearActuator, Link, Shape
from kinematics import planar
from storage.errors import InputError, quoted
from viewer.editor import structure

Move = Callable[[Vector], Vector]
ENDS = ("from", "to")
_SAME = 1e-7  # m


def tidy(point: complex) -> Vector:
    """To 0.1 mm, so that the file stays readable."""
    return round(point.real, 4) + 0.0, round(point.imag, 4) + 0.0


def foot(link: Link, point: Vector) -> Vector:
    """The nearest point on the link's axis."""
    a, b = complex(*link.from_), complex(*link.to)
    share = ((complex(*point) - a) / (b - a)).real if a != b else 0.0
    return link.from_ if share <= 0 else link.to if share >= 1 else tidy(a + share * (b - a))


def _shift(start: Vector, end: Vector) -> Move:
    by = complex(*end) - complex(*start)
    return lambda point: point if not by else end if point == start else tidy(complex(*point) + by)


def _stretch(link: Link, a: Vector, b: Vector) -> Move:
    """Turns and scales what is on a link, as its ends go to `a` and `b`."""
    if link.from_ == link.to:
        return _shift(link.from_, a)
    origin, ends = complex(*link.from_), {link.from_: a, link.to: b}
    factor = (complex(*b) - complex(*a)) / (complex(*link.to) - origin)
    return lambda point: ends.get(point) or tidy(complex(*a) + factor * (complex(*point) - origin))


def _moved(body: Creature, moves: Mapping[str, Move]) -> Creature:
    """Each link's move takes its shapes, its centre, its own hinge and its pistons' ends along."""

    def at(link: str, point: Vector | None) -> Vector | None:
        return moves[link](point) if point and link in moves else point

    def ends(link: str, part: Link | Shape) -> dict[str, Any]:
        return {"from_": at(link, part.from_), "to": at(link, part.to)}

    def redrawn(link: Link) -> Link:
        shapes = tuple(shape.replace(**ends(link.name, shape)) for shape in link.shapes)
        return link.replace(
            **ends(link.name, link), shapes=shapes, centre=at(link.name, link.centre)
        )

    return body.replace(
        links=tuple(map(redrawn, body.links)),
        joints=tuple(joint.replace(at=at(joint.child, joint.at)) for joint in body.joints),
        actuators=body.actuators
        and tuple(
            a.replace(from_=at(a.parent, a.from_), to=at(a.child, a.to))
            if isinstance(a, LinearActuator)
            else a
            for a in body.actuators
        ),
    )


def move_limb(body: Creature, link: str, start: Vector, end: Vector) -> Creature:
    """The link and all that hang from it."""
    return _moved(body, dict.fromkeys(structure.limb(body, link), _shift(start, end)))


def move_end(body: Creature, link: str, end: str, point: Vector) -> Creature:
    """Joined ends at the same place go too. Limbs that hang from a stretched link are carried."""
    start, moves = body.link(link).end(end), {}
    if point == start:
        return body
    hinges = {joint.child: joint for joint in body.joints}
    for name in structure.piece(body, link):  # parents come first
        each = body.link(name)
        a, b = (point if math.dist(p, start) < _SAME else p for p in (each.from_, each.to))
        if (a, b) != (each.from_, each.to):
            moves[name] = _stretch(each, a, b)
        elif name in hinges and hinges[name].parent in moves:
            anchor = body.anchor(hinges[name])
            if math.dist(carried := moves[hinges[name].parent](anchor), anchor) > _SAME:
                moves[name] = _shift(anchor, carried)
    return structure.checked(_moved(body, moves))


def pose_limb(body: Creature, link: str, end: str, point: Vector) -> Creature:
    """Turn the limb's joints, within their limits, to bring the link's end nearest the point."""
    whole = structure.only(body, structure.piece(body, link))
    if all(j.rigid for j in whole.joints if j.child in structure.lineage(body, link)):
        raise InputError(f"no joint carries {quoted(link)}, so it cannot be posed; use Move")
    angles = planar.limb_angles(whole, link, end, point)
    turned = {
        name: _within_limits(whole.joint(name), round(angle, 1))
        for name, angle in angles.items()
        if abs(angle - whole.joint(name).angle) >= 0.05
    }
    posed, moves = planar.posed(whole, turned), {}
    for name in {each for j in turned for each in structure.limb(body, whole.joint(j).child)}:
        joints = (j for j in whole.joints if j.child in structure.lineage(body, name))
        turn = sum(turned.get(joint.label, joint.angle) - joint.angle for joint in joints)
        moves[name] = _turn(body.link(name).from_, posed.link(name).from_, turn)
    body = _moved(body, moves)
    joints = (joint.replace(angle=turned.get(joint.label, joint.angle)) for joint in body.joints)
    return structure.checked(body.replace(joints=tuple(joints)))


def prepare_posing() -> None:
    """Compile or load the solver now, and not in the middle of a drag."""
    arm = structure.add_link(structure.empty(), (0, 0), (1, 0))
    pose_limb(structure.add_link(arm, (1, 0), (2, 0), "link1"), "link2", "to", (1, 1))


def _within_limits(joint: Joint, angle: float) -> float:
    return min(max(angle, joint.limits[0]), joint.limits[1]) if joint.limits else angle


def _turn(start: Vector, end: Vector, degrees: float) -> Move:
    factor = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))

    def move(point: Vector) -> Vector:
        there = complex(*end) + factor * (complex(*point) - complex(*start))
        return point if abs(there - complex(*point)) < _SAME else tidy(there)

    return move


def join(body: Creature, parent: str, child: str) -> Creature:
    """A hinge where the links cross or come nearest. The child's piece slides across any gap."""
    if child in structure.piece(body, parent):
        raise InputError(
            f"{quoted(parent)} and {quoted(child)} are one piece already, and a body has no loops"
        )
    there, here = _meeting(body.link(parent), body.link(child))
    body = _rooted_at(body, child)
    if math.dist(there, here) > link_radius(body, body.link(parent)):
        body, here = move_limb(body, child, here, there), there
    return structure.add_joint(body, parent, child, here)


def _meeting(first: Link, second: Link) -> tuple[Vector, Vector]:
    """A point on each link's axis, as near to each other as can be."""
    pairs = [(foot(first, end), end) for end in (second.from_, second.to)]
    pairs += [(end, foot(second, end)) for end in (first.from_, first.to)]
    a, b, c, d = (complex(*point) for point in (first.from_, first.to, second.from_, second.to))
    if across := ((b - a).conjugate() * (d - c)).imag:
        share = ((c - a).conjugate() * (d - c)).imag / across
        crossing = foot(first, tidy(a + share * (b - a)))
        pairs.append((crossing, foot(second, crossing)))
    return min(pairs, key=lambda pair: round(math.dist(*pair), 3))


def _rooted_at(body: Creature, link: str) -> Creature:
    """The same piece, hung from this link. Joints on the way turn round, and read the other way."""
    line = structure.lineage(body, link)[:-1]
    turned = {joint.label for joint in body.joints if joint.child in line}

    def mirrored(span: tuple[float, float] | None) -> tuple[float, float] | None:
        return span and (0.0 - span[1], 0.0 - span[0])

    def reversed_joint(joint: Joint) -> Joint:
        spring, anchor = joint.spring, body.anchor(joint)
        return joint.replace(
            name=joint.label,
            parent=joint.child,
            child=joint.parent,
            at=None if anchor == body.link(joint.parent).from_ else anchor,
            angle=0.0 - joint.angle,
            limits=mirrored(joint.limits),
            spring=spring and spring.replace(rest=spring.rest and -spring.rest),
        )

    def following(parts: Any) -> Any:
        return parts and tuple(
            part.replace(range=mirrored(part.range))
            if isinstance(part, AngularActuator | AngleSensor) and part.joint in turned
            else part
            for part in parts
        )

    return body.replace(
        joints=tuple(reversed_joint(j) if j.label in turned else j for j in body.joints),
        actuators=following(body.actuators),
        sensors=following(body.sensors),
    )

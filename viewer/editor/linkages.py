"""Hinges links to each other, which joins two pieces or closes a loop within one."""

import itertools
import math
from collections.abc import Sequence

from creatures import geometry, loops
from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.parts import AngleSensor, Joint, Link
from storage.errors import InputError, quoted
from viewer.editor import driving, shaping, structure, topology


def add_bridge(
    body: Creature, a: Vector, b: Vector, at_a: Sequence[str], at_b: Sequence[str]
) -> Creature:
    """Add a link from `a` to `b` that is hinged at both ends.

    `at_a` and `at_b` name the links at each end, the likeliest first. The two that make the
    smallest loop are taken. If one link is at both ends, the end `b` is left free.
    """
    if set(at_a) & set(at_b):
        return structure.add_link(body, a, b, at_a[0])
    first, last = min(
        itertools.product(at_a, at_b), key=lambda pair: len(topology.joints_between(body, *pair))
    )
    longer = structure.add_link(body, a, b, first)
    new = longer.links[-1].name
    if last in topology.piece(body, first):
        return close_loop(longer, new, last, b)
    return structure.add_joint(topology.rooted_at(longer, last), new, last, b)


def join(body: Creature, parent: str, child: str) -> Creature:
    """Hinge two links where they cross or come nearest.

    A loose piece slides across any gap. Within one piece the links must meet, and a loop closes.
    """
    there, here = _meeting(body.link(parent), body.link(child))
    if child in topology.piece(body, parent):
        return close_loop(body, parent, child, _closing_place(body, parent, child, here))
    body = topology.rooted_at(body, child)
    if math.dist(there, here) > geometry.link_radius(body, body.link(parent)):
        body, here = shaping.move_limb(body, child, here, there), there
    return structure.add_joint(body, parent, child, here)


def close_loop(body: Creature, parent: str, child: str, at: Vector) -> Creature:
    """Hinge two links of one piece at a point, and leave the loop fit to move.

    Its joints lose the limits that a new joint is given, which would jam a crank. Motors that it
    locks or sets fighting go, and so do the angle sensors of the joints that it locks.
    """
    joint = Joint(name=structure.unused_name(body, "loop"), parent=parent, child=child, at=at)
    closed = body.replace(joints=(*body.joints, joint))
    locked = loops.locked_joints(closed)
    turning = {each.label for each in topology.loop_joints(closed)[-1]} - locked
    joints = tuple(
        j.replace(limits=None) if j.label in turning and j.limits == structure.NEW_LIMITS else j
        for j in closed.joints
    )
    sensors = closed.sensors and tuple(
        s for s in closed.sensors if not (isinstance(s, AngleSensor) and s.joint in locked)
    )
    return structure.checked(
        driving.without_conflicts(body, closed.replace(joints=joints, sensors=sensors))
    )


def _closing_place(body: Creature, parent: str, child: str, nearest: Vector) -> Vector:
    """Find where two links of one piece meet. Raises an InputError if no loop can close there."""
    names = f"{quoted(parent)} and {quoted(child)}"
    if any({joint.parent, joint.child} == {parent, child} for joint in body.joints):
        raise InputError(f"{names} have a joint already, and a loop takes three links")
    links = body.link(parent), body.link(child)
    shapes = [geometry.capsules(body, link) for link in links]

    def gap(point: Vector) -> float:
        """Measure how far a point lies outside the farther of the two links, m."""
        return max(min(geometry.gap_to(capsule, point) for capsule in own) for own in shapes)

    corners = [end for own in shapes for capsule in own for end in capsule[:2]]
    place = min([nearest, *corners], key=lambda point: round(gap(point), 4))
    if gap(place) > max(geometry.link_radius(body, link) for link in links):
        raise InputError(
            f"the loop cannot close: {names} are {gap(place):.2g} m apart."
            " Move an end of one onto the other, or draw a link between them"
        )
    return place


def _meeting(first: Link, second: Link) -> tuple[Vector, Vector]:
    """Find a point on each link's axis, as near to each other as can be."""
    pairs = [(shaping.nearest_point(first, end), end) for end in (second.from_, second.to)]
    pairs += [(end, shaping.nearest_point(second, end)) for end in (first.from_, first.to)]
    a, b, c, d = (complex(*point) for point in (first.from_, first.to, second.from_, second.to))
    # (u.conjugate() * v).imag is the cross product, which is 0 for parallel axes.
    if across := ((b - a).conjugate() * (d - c)).imag:
        share = ((c - a).conjugate() * (d - c)).imag / across
        crossing = shaping.nearest_point(first, shaping.tidy(a + share * (b - a)))
        pairs.append((crossing, shaping.nearest_point(second, crossing)))
    return min(pairs, key=lambda pair: round(math.dist(*pair), 3))

"""Moves a body's points, so that what was attached stays attached."""

import math
from collections.abc import Callable, Mapping

from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.parts import Link, Shape
from viewer.editor import structure, topology

Move = Callable[[Vector], Vector]
"""Takes a point of a link to its new place."""
Pins = dict[tuple[str, str], Vector]
"""Maps each (link, end) to the place where it must go."""

ENDS = ("from", "to")
_SAME = 2e-4  # m: what rounding may leave between two points that were one


def same_place(a: Vector, b: Vector) -> bool:
    """Tell whether two points are the same, apart from rounding."""
    return math.dist(a, b) < _SAME


def tidy(point: complex) -> Vector:
    """Round a point to 0.1 mm, so that the file stays readable."""
    return round(point.real, 4) + 0.0, round(point.imag, 4) + 0.0


def nearest_point(link: Link | Shape, point: Vector) -> Vector:
    """Find the nearest point on the axis of a link or a shape."""
    a, b = complex(*link.from_), complex(*link.to)
    share = ((complex(*point) - a) / (b - a)).real if a != b else 0.0
    return link.from_ if share <= 0 else link.to if share >= 1 else tidy(a + share * (b - a))


def _shift(start: Vector, end: Vector) -> Move:
    """Make the move that takes `start` to `end` without turning."""
    by = complex(*end) - complex(*start)
    return lambda point: point if not by else end if point == start else tidy(complex(*point) + by)


def _stretch(link: Link, a: Vector, b: Vector) -> Move:
    """Make the move that turns and scales what is on a link, as its ends go to `a` and `b`."""
    if link.from_ == link.to:
        return _shift(link.from_, a)
    origin, ends = complex(*link.from_), {link.from_: a, link.to: b}
    factor = (complex(*b) - complex(*a)) / (complex(*link.to) - origin)
    return lambda point: ends.get(point) or tidy(complex(*a) + factor * (complex(*point) - origin))


def moved(body: Creature, moves: Mapping[str, Move]) -> Creature:
    """Apply each link's move to it, and to its shapes, centre, own hinge and muscles' ends."""

    def at(link: str, point: Vector) -> Vector:
        return moves[link](point) if link in moves else point

    joints = tuple(
        joint.replace(at=joint.at and at(joint.child, joint.at)) for joint in body.joints
    )
    return body.redrawn(at).replace(joints=joints)


def move_limb(body: Creature, link: str, start: Vector, end: Vector) -> Creature:
    """Shift a link and all that hang from it, as far as from `start` to `end`.

    If a loop ties it to the rest, the link goes alone, and the links at its ends stretch.
    """
    names, shift = topology.limb(body, link), _shift(start, end)
    if all((j.parent in names) == (j.child in names) for j in body.closing_joints):
        return moved(body, dict.fromkeys(names, shift))
    own = body.link(link)
    return _dragged(body, link, {point: shift(point) for point in (own.from_, own.to)})


def move_end(body: Creature, link: str, end: str, point: Vector) -> Creature:
    """Move a link's end to a point, with the joined ends that are at the same place."""
    start = body.link(link).end(end)
    return body if point == start else _dragged(body, link, {start: point})


def _dragged(body: Creature, link: str, places: Mapping[Vector, Vector]) -> Creature:
    """Move each link end of `link`'s piece that is at a key of `places` to that key's value.

    Where a loop would part, the link that ends at its closing joint stretches to follow. Raises
    an InputError if that does not close it.
    """
    names = topology.piece(body, link)
    held: Pins = {
        (name, end): new
        for name in names
        for end in ENDS
        for old, new in places.items()
        if same_place(body.link(name).end(end), old)
    }
    closing, pins = [j for j in body.closing_joints if j.child in names], dict(held)
    hinges: dict[str, Vector] = {}
    for _ in range(len(closing) + 1):  # to close one loop may part the next
        moves = _link_moves(body, names, pins)
        for name in names:
            if body.link(name).shapes:
                moves[name] = _with_corners(body.link(name), moves.get(name), places)
        for joint in closing:
            at, pair = body.anchor(joint), (joint.parent, joint.child)
            carried_to = {name: moves[name](at) if name in moves else at for name in pair}
            ends = [(n, end) for n in pair for end in ENDS if same_place(body.link(n).end(end), at)]
            hinges[joint.label] = carried_to[joint.child]
            if dragged := [held[each] for each in ends if each in held]:
                hinges[joint.label] = dragged[0]  # it slides along the other link
            elif ends and not same_place(*carried_to.values()):
                leader = joint.child if ends[0][0] == joint.parent else joint.parent
                pins[ends[0]] = carried_to[leader]
    after = moved(body, moves)
    joints = tuple(joint.replace(at=hinges.get(joint.label, joint.at)) for joint in after.joints)
    return structure.checked(structure.keeping_radii(body, after.replace(joints=joints)))


def _with_corners(link: Link, move: Move | None, places: Mapping[Vector, Vector]) -> Move:
    """Amend a link's move, so that the corners of its shapes that are dragged go along."""
    corners = [end for shape in link.shapes for end in (shape.from_, shape.to)]
    dragged = {old: new for old, new in places.items() if any(same_place(old, c) for c in corners)}

    def amended(point: Vector) -> Vector:
        there = (new for old, new in dragged.items() if same_place(old, point))
        return next(there, move(point) if move else point)

    return amended


def _link_moves(body: Creature, names: list[str], pins: Pins) -> dict[str, Move]:
    """Find each link's move: one with a pinned end stretches, and what hangs from it is carried."""
    carriers, moves = {joint.child: joint for joint in body.tree_joints}, dict[str, Move]()
    for name in names:  # parents come first
        link, joint = body.link(name), carriers.get(name)
        pinned = [link.end(end) for end in ENDS if (name, end) in pins]
        if joint and joint.parent in moves:
            anchor = body.anchor(joint)
            there = moves[joint.parent](anchor)
            if not any(same_place(anchor, point) for point in (there, *pinned)):
                moves[name] = _shift(anchor, there)
        if pinned:
            carry = moves.get(name, lambda point: point)
            a, b = (pins.get((name, end)) or carry(link.end(end)) for end in ENDS)
            moves[name] = _stretch(link, a, b)
    return moves

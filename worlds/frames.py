"""Points and motions of links, for compiled code."""

import math

from numerics.branching import maximum
from numerics.compiled import compiled
from numerics.elementary import clamp, sqrt, tiny
from numerics.records import Table
from worlds.tables.model import Attachment, JointSpec, LinkSpec
from worlds.tables.state import LinkState

Vector = tuple[float, float]
_WILD_SPEED = 1e4  # m/s or rad/s: no sound simulation gets here


@compiled
def norm(x: float, y: float) -> float:
    """The length of the vector (x, y)."""
    return sqrt(x * x + y * y)  # math.hypot rounds differently in the two engines


@compiled
def rotated(link: LinkState, x: float, y: float) -> Vector:
    """Rotate a vector from the link's frame into the world's."""
    return link.cos * x - link.sin * y, link.sin * x + link.cos * y


@compiled
def world_point(link: LinkState, x: float, y: float) -> Vector:
    """Where a point of the link's frame is in the world."""
    dx, dy = rotated(link, x, y)
    return link.x + dx, link.y + dy


@compiled
def anchor_offset(part: Attachment, links: Table[LinkState]) -> Vector:
    """The vector from the point on the parent to the point on the child."""
    px, py = world_point(links[part.parent], part.parent_x, part.parent_y)
    cx, cy = world_point(links[part.child], part.child_x, part.child_y)
    return cx - px, cy - py


@compiled
def from_segment(point: Vector, a: Vector, b: Vector) -> Vector:
    """The vector to a point from the nearest place on the segment between `a` and `b`."""
    dx, dy, px, py = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    along = clamp((px * dx + py * dy) / (dx * dx + dy * dy + tiny(dx)), 0.0, 1.0)
    return px - along * dx, py - along * dy


@compiled
def joint_angle(part: Attachment, links: Table[LinkState]) -> float:
    """How far the child has turned on the parent, from the rest pose."""
    return links[part.child].angle - links[part.parent].angle


@compiled
def past_limit(joint: JointSpec, links: Table[LinkState]) -> float:
    """How far a joint is beyond its limits. It is below 0 within them."""
    angle = joint_angle(joint, links)
    return maximum(angle - joint.high, joint.low - angle)


@compiled
def wrapped(angle: float) -> float:
    """This angle, brought within −π to π by whole turns."""
    return (angle + math.pi) % (2 * math.pi) - math.pi


@compiled
def inverse_effective_inertia(part: Attachment, specs: Table[LinkSpec]) -> float:
    """How fast the two links turn against each other after a unit of angular impulse."""
    return 1 / specs[part.parent].inertia + 1 / specs[part.child].inertia


@compiled
def piston_frame(piston: Attachment, links: Table[LinkState]) -> tuple[float, Vector, Vector]:
    """A piston's length, its `anchor_offset`, and its lever arms on its parent and its child."""
    dx, dy = anchor_offset(piston, links)
    length = norm(dx, dy) + tiny(dx)
    px, py = rotated(links[piston.parent], piston.parent_x, piston.parent_y)
    cx, cy = rotated(links[piston.child], piston.child_x, piston.child_y)
    return length, (dx, dy), ((px * dy - py * dx) / length, (cx * dy - cy * dx) / length)


@compiled
def inverse_effective_mass(piston: Attachment, specs: Table[LinkSpec], arms: Vector) -> float:
    """How fast a piston with these lever arms lengthens after a unit of impulse."""
    parent, child = specs[piston.parent], specs[piston.child]
    turning = arms[0] * arms[0] / parent.inertia + arms[1] * arms[1] / child.inertia
    return 1 / parent.mass + 1 / child.mass + turning


@compiled
def centre_of_mass(specs: Table[LinkSpec], links: Table[LinkState], mass: float) -> Vector:
    """Where the whole creature's centre of mass is. `mass` is its total."""
    x, y = specs[0].mass * links[0].x, specs[0].mass * links[0].y
    for index in range(1, len(links)):
        x += specs[index].mass * links[index].x
        y += specs[index].mass * links[index].y
    return x / mass, y / mass


@compiled
def centre_velocity(specs: Table[LinkSpec], links: Table[LinkState], mass: float) -> Vector:
    """The velocity of the whole creature's centre of mass. `mass` is its total."""
    vx, vy = specs[0].mass * links[0].vx, specs[0].mass * links[0].vy
    for index in range(1, len(links)):
        vx += specs[index].mass * links[index].vx
        vy += specs[index].mass * links[index].vy
    return vx / mass, vy / mass


@compiled
def is_sound(links: Table[LinkState]) -> bool:
    """Whether the simulation has not blown up. A NaN fails every comparison, so it has."""
    sound = True
    for index in range(len(links)):
        link = links[index]
        sound &= abs(link.vx) + abs(link.vy) + abs(link.angular_velocity) < _WILD_SPEED
        sound &= abs(link.x) + abs(link.y) + abs(link.angle) < 1e12
    return sound

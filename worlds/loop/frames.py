"""Points and motions of links, for compiled code."""

import math

from numerics.compiled import compiled
from numerics.records import Table
from worlds.loop.tables import Attachment, Joint, Link, LinkState
from worlds.solvers import chipmunk

Vector = tuple[float, float]
_WILD_SPEED = 1e4  # m/s or rad/s: no sound simulation gets here


@compiled
def norm(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # math.hypot rounds differently in the two engines


@compiled
def turned(link: LinkState, x: float, y: float) -> Vector:
    return link.cos * x - link.sin * y, link.sin * x + link.cos * y


@compiled
def placed(link: LinkState, x: float, y: float) -> Vector:
    """Where a point of the link's frame is in the world."""
    dx, dy = turned(link, x, y)
    return link.x + dx, link.y + dy


@compiled
def span(part: Attachment, links: Table[LinkState]) -> Vector:
    """From the point on the parent to the point on the child."""
    px, py = placed(links[part.parent], part.parent_x, part.parent_y)
    cx, cy = placed(links[part.child], part.child_x, part.child_y)
    return cx - px, cy - py


@compiled
def bend(part: Attachment, links: Table[LinkState]) -> float:
    """How far the child has turned on the parent, from the rest pose."""
    return links[part.child].angle - links[part.parent].angle


@compiled
def past_limit(joint: Joint, links: Table[LinkState]) -> float:
    """Below 0 while it is within its limits."""
    angle = bend(joint, links)
    return max(angle - joint.high, joint.low - angle)


@compiled
def wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


@compiled
def centre_of_mass(specs: Table[Link], links: Table[LinkState], mass: float) -> Vector:
    x = y = 0.0
    for index in range(len(links)):
        x += specs[index].mass * links[index].x
        y += specs[index].mass * links[index].y
    return x / mass, y / mass


@compiled
def read_links(links: Table[LinkState]) -> bool:
    """Copy every link's motion from the engine. False if the simulation has blown up."""
    sound = True
    for link in links:
        link.x, link.y = chipmunk.body_position(link.body)
        link.vx, link.vy = chipmunk.body_velocity(link.body)
        link.cos, link.sin = chipmunk.body_rotation(link.body)
        link.angle = chipmunk.body_angle(link.body)
        link.spin = chipmunk.body_spin(link.body)
        if not abs(link.vx) + abs(link.vy) + abs(link.spin) < _WILD_SPEED:  # also catches NaN
            sound = False
        if not abs(link.x) + abs(link.y) + abs(link.angle) < 1e12:
            sound = False
    return sound

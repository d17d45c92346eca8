"""Sizes and masses that follow from how a creature is drawn."""

import itertools
import math
from statistics import fmean
from typing import NamedTuple

from creatures.body import Body
from creatures.parts import Joint, LinearActuator, Link

GRAVITY = 9.81  # m/s²
_RADIUS_SHARE = 0.07  # of the mean link length
_HUB = 0.2  # of a wheel's radius
_MASS_PER_METRE, _WING_MASS_PER_METRE = 2.0, 0.4  # kg

Vector = tuple[float, float]


class Capsule(NamedTuple):
    a: Vector
    b: Vector
    radius: float


class MassProperties(NamedTuple):
    mass: float  # kg
    centre: Vector  # m, as drawn
    inertia: float  # kg·m², about the centre


def mean_link_length(creature: Body) -> float:
    """The mean of the links' lengths, m. A link counts by its diameter if that is more."""
    return fmean(extent(link) for link in creature.links)


def extent(link: Link) -> float:
    """A link's length, or its diameter if that is more, m."""
    return max(link.length, 2 * (link.radius or 0))


def tidy(value: float) -> float:
    """Round to three significant figures, so that a default reads as if a person chose it."""
    return float(f"{value:.3g}")


def link_radius(creature: Body, link: Link) -> float:
    """A link's radius, as given or by default, m."""
    return link.radius or max(tidy(_RADIUS_SHARE * mean_link_length(creature)), 1e-4)


def link_mass(link: Link) -> float:
    """A link's mass, as given or by default, kg."""
    per_metre = _WING_MASS_PER_METRE if link.wing else _MASS_PER_METRE
    return link.mass or tidy(per_metre * extent(link))


def wing_area(link: Link) -> float:
    """A wing's chord × its span, m², once its width is filled in. It is 0 for any other link."""
    return link.length * (link.width or 0.0) if link.wing else 0.0


def total_mass(creature: Body) -> float:
    return math.fsum(map(link_mass, creature.links))


def capsules(creature: Body, link: Link) -> list[Capsule]:
    """The link's own capsule, then its further shapes."""
    radius = link_radius(creature, link)
    further = [Capsule(shape.from_, shape.to, shape.radius or radius) for shape in link.shapes]
    return [Capsule(link.from_, link.to, radius), *further]


def wheel_of(creature: Body, joint: Joint) -> Link | None:
    """The disc that a joint holds by its middle, if either of its links is one."""
    for link in map(creature.link, (joint.child, joint.parent)):
        off_centre = max(math.dist(creature.anchor(joint), end) for end in (link.from_, link.to))
        if off_centre < _HUB * link_radius(creature, link):
            return link
    return None


def bottom(creature: Body, link: Link) -> float:
    """The height of the link's lowest point, as drawn."""
    return min(min(a[1], b[1]) - radius for a, b, radius in capsules(creature, link))


def ground_level(creature: Body) -> float:
    """The height of the body's lowest point as drawn, which is what it is set down on, m."""
    return min(bottom(creature, link) for link in creature.links)


def gap_to(capsule: Capsule, point: Vector) -> float:
    """The distance from the capsule's surface to a point. It is below 0 inside the capsule."""
    start, end, radius = capsule
    axis, offset = complex(*end) - complex(*start), complex(*point) - complex(*start)
    along = min(max((offset / axis).real, 0), 1) if axis else 0
    return abs(offset - along * axis) - radius


def mass_properties(creature: Body, link: Link) -> MassProperties:
    """A link's mass, centre of mass and moment of inertia.

    Mass is spread evenly over the capsules' area, unless the link says otherwise.
    """
    plates = [_plate(capsule) for capsule in capsules(creature, link)]
    area = math.fsum(plate.mass for plate in plates)
    x, y = (math.fsum(p.mass / area * p.centre[axis] for p in plates) for axis in (0, 1))
    centre = link.centre or (x, y)
    spread = math.fsum(p.inertia + p.mass * math.dist(p.centre, centre) ** 2 for p in plates)
    mass = link_mass(link)
    return MassProperties(mass, centre, inertia=link.inertia or mass * spread / area)


def _plate(capsule: Capsule) -> MassProperties:
    """The mass properties of a flat capsule of 1 kg/m²: a rectangle plus two half discs."""
    (ax, ay), (bx, by), radius = capsule
    length = math.hypot(bx - ax, by - ay)
    rectangle, disc = 2 * radius * length, math.pi * radius**2
    inertia = rectangle * (length**2 + 4 * radius**2) / 12 + disc * (
        radius**2 / 2 + length**2 / 4 + 4 * length * radius / (3 * math.pi)
    )
    return MassProperties(rectangle + disc, centre=((ax + bx) / 2, (ay + by) / 2), inertia=inertia)


def body_length(creature: Body) -> float:
    """The greatest distance across the rest pose, m."""
    discs = {
        (end, capsule.radius)
        for link in creature.links
        for capsule in capsules(creature, link)
        for end in capsule[:2]
    }
    pairs = itertools.combinations_with_replacement(discs, 2)
    return max(math.dist(p, q) + (r + s) for (p, r), (q, s) in pairs)


def centre_height(creature: Body) -> float:
    """The height of the centre of mass over the body's lowest point, as drawn, m."""
    parts = [mass_properties(creature, link) for link in creature.links]
    centre = sum(part.mass * part.centre[1] for part in parts) / total_mass(creature)
    return centre - ground_level(creature)


def inverse_effective_inertia(creature: Body, joint: Joint) -> float:
    """1/Ia + 1/Ib: how fast a torque in a joint accelerates it, 1/(kg·m²)."""
    links = map(creature.link, (joint.parent, joint.child))
    return sum(1 / mass_properties(creature, link).inertia for link in links)


def inverse_effective_mass(creature: Body, piston: LinearActuator) -> float:
    """The most that a force in a piston can accelerate its two ends apart, 1/kg."""
    links = map(creature.link, (piston.parent, piston.child))
    bodies = [mass_properties(creature, link) for link in links]
    return sum(
        1 / body.mass + math.dist(point, body.centre) ** 2 / body.inertia
        for body, point in zip(bodies, creature.piston_ends(piston), strict=True)
    )

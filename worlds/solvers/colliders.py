"""The shapes with which a creature meets the ground.

pymunk gives two capsules one point of contact, so a flat foot would rock from heel to toe and work
its way into the ground. Each end is therefore a disc of its own. On even ground that is exact. On
uneven ground a slightly thinner capsule between the discs catches the crests.
"""

import math
from typing import NamedTuple

from creatures import geometry
from creatures.creature import Creature
from creatures.geometry import Capsule
from creatures.parts import Link


class Collider(NamedTuple):
    link: Link
    capsule: Capsule  # a disc, if its ends are the same


def colliders(creature: Creature, uneven: bool, thinner_by: float) -> list[Collider]:
    """The shapes that meet the ground: discs at the ends, and on uneven ground the sides too.

    A disc that is always within another is left out. A side's radius is `thinner_by` less, m.
    """
    capsules = [
        (link, each) for link in creature.links for each in geometry.capsules(creature, link)
    ]
    discs = [
        Collider(link, Capsule(end, end, radius))
        for link, (a, b, radius) in capsules
        for end in dict.fromkeys((a, b))
    ]
    hinges = {(j.parent, j.child, creature.anchor(j)) for j in creature.joints}
    kept: list[Collider] = []
    for disc in sorted(discs, key=lambda disc: -disc.capsule.radius):
        if not any(_hides(other, disc, hinges) for other in kept):
            kept.append(disc)
    sides = [
        Collider(link, Capsule(a, b, max(radius - thinner_by, radius / 2)))
        for link, (a, b, radius) in capsules
        if uneven and a != b
    ]
    return kept + sides


def _hides(large: Collider, small: Collider, hinges: set[tuple[str, str, geometry.Vector]]) -> bool:
    """Whether the small disc stays within the large one in every pose. Fewer shapes step faster."""
    centre, names = small.capsule.a, (large.link.name, small.link.name)
    fixed_on_it = (
        names[0] == names[1] or (*names, centre) in hinges or (names[1], names[0], centre) in hinges
    )
    room = large.capsule.radius - small.capsule.radius - math.dist(large.capsule.a, centre)
    return fixed_on_it and (room > 0 or (room == 0 and large.link.friction == small.link.friction))

"""Choosing which links of a body with legs may touch the ground."""

import math

from creatures import geometry
from creatures.body import Body, SameKind
from creatures.body_plans import body_plan
from creatures.limb_finding import ON_GROUND
from creatures.limbs import BodyPlan
from creatures.link_tree import LinkTree
from creatures.parts import End, Link

_LOW_ANKLE = 0.25  # hip heights over the sole
_FLAT_FOOT = 0.5  # of its length: a foot that rises by less comes down on its heel


def heels(creature: Body, plan: BodyPlan) -> dict[str, str]:
    """Each foot whose ankle is near the ground, with the shank that ends in its heel."""
    tree, found = LinkTree(creature, plan.trunk), {}
    for foot in plan.feet:
        shank = tree.inner[foot]
        ankle = tree.hinge(foot)[1] - geometry.bottom(creature, creature.link(foot))
        low = max(_LOW_ANKLE * (plan.hip_height or 0), _FLAT_FOOT * tree.reach(foot))
        if shank not in (plan.trunk, *plan.feet) and ankle <= low:
            found[foot] = shank
    return found


def on_its_feet(creature: SameKind) -> SameKind:
    """The same creature, fragile wherever it is drawn clear of the ground and has no foot.

    A heel is part of its foot. A link that sets `fragile` itself, either way, is left as it is.
    """
    plan = body_plan(creature)
    if plan.hip_height is None:
        return creature
    clear, tree = _clear_of_the_ground(creature, plan), LinkTree(creature, plan.trunk)
    ankles = {shank: tree.hinge(foot) for foot, shank in heels(creature, plan).items()}

    def marked(link: Link) -> Link:
        if link.fragile is not None or link.name not in clear:
            return link
        heel = _end_nearest(link, ankles[link.name]) if link.name in ankles else None
        return link.replace(fragile=True, heel=link.heel or heel)

    return creature.replace(links=tuple(map(marked, creature.links)))


def with_tough_legs(creature: SameKind, sparing: frozenset[str] = frozenset()) -> SameKind:
    """The same creature, with no link of a leg fragile but those named in `sparing`."""
    in_legs = {name for leg in body_plan(creature).legs for name in leg.links} - sparing
    links = (
        link.replace(fragile=None, heel=None) if link.fragile and link.name in in_legs else link
        for link in creature.links
    )
    return creature.replace(links=tuple(links))


def singled_out(creature: Body) -> frozenset[str]:
    """The names of the legs' fragile links, or none if all that clear the ground are fragile.

    To mark them all says only that the body goes on its feet, and so singles out none.
    """
    plan = body_plan(creature)
    in_legs = {name for leg in plan.legs for name in leg.links}
    marked = frozenset(name for name in in_legs if creature.link(name).fragile)
    return frozenset() if marked >= in_legs & _clear_of_the_ground(creature, plan) else marked


def _clear_of_the_ground(creature: Body, plan: BodyPlan) -> set[str]:
    """The links that are no foot, and are drawn well above the ground."""
    bottoms = {link.name: geometry.bottom(creature, link) for link in creature.links}
    floors = {name: min(bottoms.values()) for name in bottoms}
    for leg in plan.legs:  # one may be drawn in mid-step
        floors |= dict.fromkeys(leg.links, min(bottoms[foot] for foot in leg.feet))
    least_gap = ON_GROUND * (plan.hip_height or 0)
    return {name for name in bottoms if bottoms[name] - floors[name] > least_gap} - set(plan.feet)


def _end_nearest(link: Link, point: geometry.Vector) -> End:
    return "from" if math.dist(link.from_, point) < math.dist(link.to, point) else "to"

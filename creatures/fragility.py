"""Choosing which links of a body with legs may touch the ground."""

from creatures import geometry
from creatures.body_plans import body_plan
from creatures.creature import SameKind
from creatures.limb_finding import ON_GROUND


def on_its_feet(creature: SameKind) -> SameKind:
    """The same creature, fragile wherever it is drawn clear of the ground and has no foot."""
    plan = body_plan(creature)
    if plan.hip_height is None:
        return creature
    bottoms = {link.name: geometry.bottom(creature, link) for link in creature.links}
    floors = {name: min(bottoms.values()) for name in bottoms}
    for leg in plan.legs:  # one may be drawn in mid-step
        floors |= dict.fromkeys(leg.links, min(bottoms[foot] for foot in leg.feet))
    clear = {n for n in bottoms if bottoms[n] - floors[n] > ON_GROUND * plan.hip_height}
    clear -= set(plan.feet)
    return creature.replace(
        links=tuple(k.replace(fragile=k.fragile or k.name in clear) for k in creature.links)
    )


def with_tough_legs(creature: SameKind) -> SameKind:
    """The same creature, with no link of a leg fragile."""
    in_legs = {name for leg in body_plan(creature).legs for name in leg.links}
    links = (k.replace(fragile=k.fragile and k.name not in in_legs) for k in creature.links)
    return creature.replace(links=tuple(links))

"""Keeps a body's trunk, limbs, feet and pairs up to date while it is edited.

What its `anatomy` says is kept through every edit, even while the body lies in loose pieces.
"""

from collections.abc import Collection, Mapping

from creatures.body_plans import body_plan, plan_of
from creatures.creature import Creature
from creatures.limbs import BodyPlan
from creatures.parts import Anatomy


def renamed(given: Anatomy | None, names: Mapping[str, str]) -> Anatomy | None:
    """Rename the links in an anatomy. `names` has each link's new name."""
    return given and Anatomy(
        trunk=given.trunk and names[given.trunk],
        limbs=given.limbs and tuple(names[name] for name in given.limbs),
        feet=given.feet and tuple(names[name] for name in given.feet),
        pairs=given.pairs and tuple((names[far], names[near]) for far, near in given.pairs),
    )


def keeping(body: Creature, links: Collection[str]) -> Anatomy | None:
    """Return the body's anatomy with no mention of any link that is not among `links`.

    A list that becomes empty is left out, so that it is found from the drawing again.
    """
    if not (given := body.anatomy) or all(link.name in links for link in body.links):
        return given
    plan = plan_of(body)
    limb_of = {name: limb.links for limb in (plan.limbs if plan else ()) for name in limb.links}

    def heirs(name: str) -> list[str]:
        """List the link if it is kept, or else the first kept link of its limb, if any."""
        return [each for each in (name, *limb_of.get(name, ())) if each in links][:1]

    twins = ((*heirs(far), *heirs(near)) for far, near in given.pairs or ())
    left = Anatomy(
        trunk=given.trunk if given.trunk in links else None,
        limbs=given.limbs and (tuple(h for name in given.limbs for h in heirs(name)) or None),
        feet=given.feet and (tuple(name for name in given.feet if name in links) or None),
        pairs=given.pairs and (tuple(pair for pair in twins if len(pair) == 2) or None),
    )
    return left if left.plain() else None


def with_new_limb(body: Creature, first: str) -> Creature:
    """Add a newly hinged limb to the anatomy's list of limbs, if it has such a list."""
    if (given := body.anatomy) is None or given.limbs is None:
        return body
    longer = body.replace(anatomy=given.replace(limbs=(*given.limbs, first)))
    return longer if plan_of(longer) else body


def with_twin(body: Creature, copies: Mapping[str, str]) -> Creature:
    """Add a limb's copy to the anatomy's limbs, feet and pairs, where those are listed.

    `copies` maps the limb's links to their copies, beginning with its first link.
    """
    if not (given := body.anatomy):
        return body
    first = next(iter(copies))

    def doubled(names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return names and (*names, *(copies[name] for name in names if name in copies))

    pairs = None if given.pairs is None else (*given.pairs, (copies[first], first))
    given = given.replace(limbs=doubled(given.limbs), feet=doubled(given.feet), pairs=pairs)
    return body.replace(anatomy=given)


def toggle_foot(body: Creature, link: str) -> Creature:
    """Make a link a foot, or no foot. From then on the feet are listed, and not found."""
    feet = body_plan(body).feet
    feet = tuple(name for name in feet if name != link) if link in feet else (*feet, link)
    return body.replace(anatomy=(body.anatomy or Anatomy()).replace(feet=feet))


def neighbouring_legs(plan: BodyPlan) -> list[tuple[str, str]]:
    """Pair off the unpaired legs, from back to front. Empty if their number is odd."""
    single = [leg.name for leg in plan.legs if leg not in plan.paired and leg.kind == "leg"]
    return [] if len(single) % 2 else list(zip(single[::2], single[1::2], strict=True))


def with_neighbours_paired(body: Creature) -> Creature:
    """Pair legs that are drawn side by side, as a child draws all four."""
    plan = body_plan(body)
    pairs = (*((far.name, near.name) for far, near in plan.pairs), *neighbouring_legs(plan))
    return body.replace(anatomy=(body.anatomy or Anatomy()).replace(pairs=pairs))


def with_trunk(body: Creature, link: str) -> Creature:
    """Name a link as the trunk."""
    return body.replace(anatomy=(body.anatomy or Anatomy()).replace(trunk=link))

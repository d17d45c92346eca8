"""Working out a body's plan: from its `anatomy`, and from the drawing where that is silent."""

import functools
import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from creatures import geometry
from creatures.body import Body, SameKind
from creatures.limb_finding import find_feet, find_limbs, find_pairs, find_trunk, find_wheels
from creatures.limbs import BodyPlan, Limb
from creatures.link_tree import LinkTree
from creatures.parts import Anatomy
from storage.errors import KeyPath, quoted
from storage.schema import Invalid, require_known


@functools.lru_cache(maxsize=16)
def body_plan(creature: Body) -> BodyPlan:
    """A body's trunk, limbs, feet and pairs, from its `anatomy` or else from the drawing.

    May raise `Invalid` if the creature's `anatomy` contradicts itself.
    """
    given = creature.anatomy or Anatomy()
    ground = geometry.ground_level(creature)
    wheels = find_wheels(creature)
    tree = LinkTree(creature, given.trunk or find_trunk(creature, ground, wheels))
    limbs = []
    for first in find_limbs(tree, wheels) if given.limbs is None else given.limbs:
        links = tuple(tree.beyond(first))
        own_wheels = tuple(name for name in links if name in wheels)
        limbs.append(
            Limb(links, hip=tree.hinge(first), length=tree.reach(first), wheels=own_wheels)
        )
    limbs.sort(key=lambda limb: (limb.hip[0], creature.link_index(limb.name)))
    pairs = find_pairs(tree, limbs) if given.pairs is None else _given_pairs(given.pairs, limbs)
    feet = set(find_feet(tree, limbs, pairs, ground) if given.feet is None else given.feet)
    footed = {
        limb.name: limb._replace(feet=tuple(name for name in limb.links if name in feet))
        for limb in limbs
    }
    heights = [limb.hip[1] - ground for limb in footed.values() if limb.feet]
    pairs.sort(key=lambda pair: pair[0].hip[0] + pair[1].hip[0])
    return BodyPlan(
        tree.trunk,
        limbs=tuple(footed.values()),
        pairs=tuple((footed[far.name], footed[near.name]) for far, near in pairs),
        hip_height=max(fmean(heights), 0.01 * geometry.body_length(creature)) if heights else None,
    )


def plan_of(body: Body) -> BodyPlan | None:
    """The body's plan. None unless the body is one piece, which its `anatomy` fits."""
    if len(body.tree_joints) != len(body.links) - 1:
        return None
    try:
        if body.anatomy:
            check_anatomy(body, body.anatomy)
    except Invalid:
        return None
    return body_plan(body)


def gait_length(creature: Body) -> float:
    """The length that a gait scales with, m: the hip height, or half a legless body's length."""
    return body_plan(creature).hip_height or geometry.body_length(creature) / 2


def gait_time(creature: Body) -> float:
    """The time that a gait scales with, s: √(its `gait_length` / g)."""
    return math.sqrt(gait_length(creature) / geometry.GRAVITY)


def with_anatomy(creature: SameKind) -> SameKind:
    """The same creature with its anatomy written out, so that it never depends on the finding."""
    return creature.replace(anatomy=body_plan(creature).anatomy())


def check_anatomy(creature: Body, given: Anatomy) -> None:
    """Raises `Invalid`, with a key of the creature, unless its anatomy fits its links."""
    names = [link.name for link in creature.links]
    for name, key in _named_links(given):
        require_known(name, names, "link", "anatomy", *key)
    trunk = given.trunk or body_plan(creature.replace(anatomy=None)).trunk
    tree, taken = LinkTree(creature, trunk), set[str]()
    for index, name in enumerate(given.limbs or ()):
        if name == trunk or taken & set(tree.beyond(name)):
            problem = "is the trunk" if name == trunk else "shares links with an earlier limb"
            raise Invalid(f"{quoted(name)} {problem}", "anatomy", "limbs", index)
        taken |= set(tree.beyond(name))
    plan = body_plan(creature)
    for index, name in enumerate(given.feet or ()):
        if name not in plan.feet:
            raise Invalid(_in_no_limb(name), "anatomy", "feet", index)


def _named_links(given: Anatomy) -> Iterator[tuple[str, KeyPath]]:
    """Each link that an anatomy names, with the key under which it does."""
    if given.trunk:
        yield given.trunk, ("trunk",)
    for key, names in (("limbs", given.limbs), ("feet", given.feet)):
        yield from ((name, (key, index)) for index, name in enumerate(names or ()))
    for index, pair in enumerate(given.pairs or ()):
        yield from ((name, ("pairs", index, side)) for side, name in enumerate(pair))


def _in_no_limb(name: str) -> str:
    return f"{quoted(name)} is in no limb; name another 'trunk', or list its limb under 'limbs'"


def _given_pairs(pairs: Sequence[Sequence[str]], limbs: list[Limb]) -> list[tuple[Limb, Limb]]:
    """The limbs that an anatomy's `pairs` name by their links. Raises `Invalid` for a bad pair."""
    limb_of, paired = {name: limb for limb in limbs for name in limb.links}, set()
    for index, pair in enumerate(pairs):
        for side, name in enumerate(pair):
            if name not in limb_of:
                raise Invalid(_in_no_limb(name), "anatomy", "pairs", index, side)
            if side and limb_of[name] == limb_of[pair[0]]:
                problem = f"{quoted(name)} is in the same limb as {quoted(pair[0])}"
                raise Invalid(f"{problem}; a pair is two limbs", "anatomy", "pairs", index, side)
            if limb_of[name] in paired:
                problem = f"the limb of {quoted(name)} is in a pair already"
                raise Invalid(problem, "anatomy", "pairs", index, side)
            paired.add(limb_of[name])
    return [(limb_of[far], limb_of[near]) for far, near in pairs]

"""A body's trunk, limbs, feet and pairs: as its file names them, or else found from the drawing."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from creatures import geometry
from creatures.creature import Creature, SameKind, require_known
from creatures.geometry import Vector
from creatures.parts import Anatomy, Joint
from storage.errors import quoted
from storage.schema import Invalid

_TOE = 0.6  # of the limb above a fork: shorter branches are toes, and longer ones limbs
_FLAT = 0.5  # of its length: a low link that rises by less lies along the ground
_TWIN_HIPS = 0.3  # limb lengths between the hinges of a pair, at most
_TWIN_LENGTHS = 0.35  # limb lengths by which their links may differ, in all
_TWIN_SPLAY = math.radians(100)  # between their directions
_ON_GROUND, _MID_STEP = 0.1, 0.25  # hip heights under a single leg, and under a pair's lower one
_LEAST_HIP = 0.25  # limb lengths over the ground: a lower limb lies on it


class Limb(NamedTuple):
    """A branch of links that hangs from the trunk. One that has feet is a leg."""

    links: tuple[str, ...]  # from the trunk outwards
    hip: Vector  # where it is hinged to the rest, as drawn, m
    length: float  # along its links from there to its farthest tip, m
    feet: tuple[str, ...] = ()  # none unless it is a leg

    @property
    def name(self) -> str:
        return self.links[0]


class BodyPlan(NamedTuple):
    """A body's trunk, its limbs, and which of those are pairs."""

    trunk: str
    limbs: tuple[Limb, ...]  # from the back to the front
    pairs: tuple[tuple[Limb, Limb], ...]  # likewise, each with its far limb first
    hip_height: float | None  # the legs' mean, as drawn, m. None without legs.

    @property
    def legs(self) -> tuple[Limb, ...]:
        return tuple(limb for limb in self.limbs if limb.feet)

    @property
    def feet(self) -> tuple[str, ...]:
        return tuple(foot for limb in self.limbs for foot in limb.feet)

    @property
    def paired(self) -> tuple[Limb, ...]:
        """The limbs that are in a pair."""
        return tuple(limb for pair in self.pairs for limb in pair)

    def twin(self, limb: Limb | None) -> Limb | None:
        """The other limb of this one's pair. None if it is in no pair."""
        return next((b for pair in self.pairs for a, b in (pair, pair[::-1]) if a == limb), None)

    def anatomy(self) -> Anatomy:
        """The plan as a file's `anatomy` section, with nothing left to find."""
        return Anatomy(
            trunk=self.trunk,
            limbs=tuple(limb.name for limb in self.limbs),
            feet=self.feet,
            pairs=tuple((far.name, near.name) for far, near in self.pairs),
        )


class Tree:
    """The links as they branch out from the trunk, whichever way round their joints were given."""

    def __init__(self, creature: Creature, trunk: str) -> None:
        self.creature, self.trunk = creature, trunk
        self.inner: dict[str, str] = {}  # each link's neighbour towards the trunk
        self.joint: dict[str, Joint] = {}  # the joint between those two
        self.outer: dict[str, list[str]] = {link.name: [] for link in creature.links}
        joints: dict[str, list[tuple[str, Joint]]] = {name: [] for name in self.outer}
        for joint in creature.tree_joints:
            joints[joint.parent].append((joint.child, joint))
            joints[joint.child].append((joint.parent, joint))
        self.order = [trunk]  # each link after its inner one
        for name in self.order:
            for other, joint in joints[name]:
                if other != self.inner.get(name):
                    self.inner[other], self.joint[other] = name, joint
                    self.outer[name].append(other)
                    self.order.append(other)

    def neighbours(self, name: str) -> list[str]:
        return self.outer[name] + ([self.inner[name]] if name in self.inner else [])

    def hinge(self, name: str) -> Vector:
        """Where the link is hinged to its neighbour towards the trunk, as drawn, m."""
        return self.creature.anchor(self.joint[name])

    def tip(self, name: str) -> Vector:
        """The link's end that is farther from its hinge."""
        link = self.creature.link(name)
        return max(link.to, link.from_, key=lambda end: math.dist(end, self.hinge(name)))

    def bone(self, name: str) -> complex:
        """The vector from the link's hinge to its tip, as x + iy."""
        return complex(*self.tip(name)) - complex(*self.hinge(name))

    def wing_area(self, name: str) -> float:
        """The area of the wings that the link is or carries, m²."""
        return sum(geometry.wing_area(self.creature.link(each)) for each in self.beyond(name))

    def beyond(self, name: str) -> list[str]:
        """The link and all that it carries. Branches come from the back to the front."""
        found = [name]
        for each in found:
            found += sorted(self.outer[each], key=lambda other: self.bone(other).real)
        return found

    def reach(self, name: str) -> float:
        """The length along the links from this one's hinge to the farthest tip beyond it, m."""
        reach: dict[str, float] = {}
        for each in reversed(self.beyond(name)):
            onward = [self.stem(each, other) + reach[other] for other in self.outer[each]]
            reach[each] = max([abs(self.bone(each)), *onward])
        return reach[name]

    def stem(self, name: str, outer: str) -> float:
        """The distance from this link's hinge to that of a link that it carries, m."""
        return math.dist(self.hinge(name), self.hinge(outer))


def body_plan(creature: Creature) -> BodyPlan:
    """A body's trunk, limbs, feet and pairs, from its `anatomy` or else from the drawing.

    May raise `Invalid` if the creature's `anatomy` contradicts itself.
    """
    given = creature.anatomy or Anatomy()
    ground = min(geometry.bottom(creature, link) for link in creature.links)
    tree = Tree(creature, given.trunk or _find_trunk(creature, ground))
    firsts = _find_limbs(tree) if given.limbs is None else given.limbs
    limbs = [Limb(tuple(tree.beyond(n)), tree.hinge(n), tree.reach(n)) for n in firsts]
    limbs.sort(key=lambda limb: (limb.hip[0], creature.link_index(limb.name)))
    pairs = _find_pairs(tree, limbs) if given.pairs is None else _given_pairs(given.pairs, limbs)
    feet = set(_find_feet(tree, limbs, pairs, ground) if given.feet is None else given.feet)
    footed = {
        limb.name: limb._replace(feet=tuple(name for name in limb.links if name in feet))
        for limb in limbs
    }
    heights = [limb.hip[1] - ground for limb in footed.values() if limb.feet]
    pairs.sort(key=lambda pair: pair[0].hip[0] + pair[1].hip[0])
    return BodyPlan(
        tree.trunk,
        tuple(footed.values()),
        tuple((footed[far.name], footed[near.name]) for far, near in pairs),
        max(fmean(heights), 0.01 * geometry.body_length(creature)) if heights else None,
    )


def plan_of(body: Creature) -> BodyPlan | None:
    """The body's plan. None unless the body is one piece, which its `anatomy` fits."""
    if len(body.tree_joints) != len(body.links) - 1:
        return None
    try:
        if body.anatomy:
            check_anatomy(body, body.anatomy)
    except Invalid:
        return None
    return body_plan(body)


def gait_length(creature: Creature) -> float:
    """The length that a gait scales with, m: the hip height, or half a legless body's length."""
    return body_plan(creature).hip_height or geometry.body_length(creature) / 2


def gait_time(creature: Creature) -> float:
    """The time that a gait scales with, s: √(its `gait_length` / g)."""
    return math.sqrt(gait_length(creature) / geometry.GRAVITY)


def with_anatomy(creature: SameKind) -> SameKind:
    """The same creature with its anatomy written out, so that it never depends on the finding."""
    return creature.replace(anatomy=body_plan(creature).anatomy())


def on_its_feet(creature: SameKind) -> SameKind:
    """The same creature, fragile wherever it is drawn clear of the ground and has no foot."""
    plan = body_plan(creature)
    if plan.hip_height is None:
        return creature
    bottoms = {link.name: geometry.bottom(creature, link) for link in creature.links}
    floors = {name: min(bottoms.values()) for name in bottoms}
    for leg in plan.legs:  # one may be drawn in mid-step
        floors |= dict.fromkeys(leg.links, min(bottoms[foot] for foot in leg.feet))
    clear = {n for n in bottoms if bottoms[n] - floors[n] > _ON_GROUND * plan.hip_height}
    clear -= set(plan.feet)
    return creature.replace(
        links=tuple(k.replace(fragile=k.fragile or k.name in clear) for k in creature.links)
    )


def with_tough_legs(creature: SameKind) -> SameKind:
    """The same creature, with no link of a leg fragile."""
    in_legs = {name for leg in body_plan(creature).legs for name in leg.links}
    links = (k.replace(fragile=k.fragile and k.name not in in_legs) for k in creature.links)
    return creature.replace(links=tuple(links))


def check_anatomy(creature: Creature, given: Anatomy) -> None:
    """Raises `Invalid`, with a key of the creature, unless its anatomy fits its links."""
    names = [link.name for link in creature.links]
    for name, key in _named_links(given):
        require_known(name, names, "link", "anatomy", *key)
    trunk = given.trunk or body_plan(creature.replace(anatomy=None)).trunk
    tree, taken = Tree(creature, trunk), set[str]()
    for index, name in enumerate(given.limbs or ()):
        if name == trunk or taken & set(tree.beyond(name)):
            problem = "is the trunk" if name == trunk else "shares links with an earlier limb"
            raise Invalid(f"{quoted(name)} {problem}", "anatomy", "limbs", index)
        taken |= set(tree.beyond(name))
    plan = body_plan(creature)
    for index, name in enumerate(given.feet or ()):
        if name not in plan.feet:
            raise Invalid(_in_no_limb(name), "anatomy", "feet", index)


def _named_links(given: Anatomy) -> Iterator[tuple[str, tuple[str | int, ...]]]:
    if given.trunk:
        yield given.trunk, ("trunk",)
    for key, names in (("limbs", given.limbs), ("feet", given.feet)):
        yield from ((name, (key, index)) for index, name in enumerate(names or ()))
    for index, pair in enumerate(given.pairs or ()):
        yield from ((name, ("pairs", index, side)) for side, name in enumerate(pair))


def _in_no_limb(name: str) -> str:
    return f"{quoted(name)} is in no limb; name another 'trunk', or list its limb under 'limbs'"


def _given_pairs(pairs: Sequence[Sequence[str]], limbs: list[Limb]) -> list[tuple[Limb, Limb]]:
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


def _find_trunk(creature: Creature, ground: float) -> str:
    """The middle link of those where the body branches, or between which it does.

    A winged body's trunk is its heaviest link that is no wing.
    """
    plain = [link for link in creature.links if not link.wing]
    if 0 < len(plain) < len(creature.links):
        return max(plain, key=geometry.link_mass).name
    tree, size = Tree(creature, creature.root.name), geometry.body_length(creature)
    swims, low = creature.habitat == "water", ground + _ON_GROUND * size
    masses = {link.name: geometry.link_mass(link) for link in creature.links}
    lifted = {link.name: swims or geometry.bottom(creature, link) > low for link in creature.links}
    joined = {name: tree.neighbours(name) for name in masses}
    toes = {
        link.name
        for link in creature.links
        if [len(joined[other]) > 2 for other in joined[link.name]] == [True]
        and not lifted[link.name]
        and abs(link.to[1] - link.from_[1]) < _FLAT * link.length
    }
    joined = {n: [k for k in joined[n] if k not in toes] for n in joined if n not in toes}
    sizes: dict[str, int] = {}
    for name in reversed(tree.order):
        sizes[name] = 1 + sum(sizes[other] for other in tree.outer[name])

    def middle(names: Iterable[str]) -> str:
        def longest_side(name: str) -> int:
            return max([len(sizes) - sizes[name], *(sizes[other] for other in tree.outer[name])])

        return min(names, key=lambda name: (longest_side(name), -masses[name]))

    ends = [name for name in joined if len(joined[name]) < 2]
    if len(ends) > 2:
        return middle(_without_branches(joined, ends))
    if any(lifted[end] for end in ends):  # one leg, or a swimmer
        return max(joined, key=lambda name: (lifted[name], masses[name]))
    # Between two legs of unlike lengths, the middle link may be a thigh.
    height = {link.name: min(link.from_[1], link.to[1]) for link in creature.links}
    trunk = middle(joined)
    while above := [
        name
        for name in joined[trunk]
        if masses[name] > masses[trunk] and height[name] > height[trunk] + _ON_GROUND * size / 2
    ]:
        trunk = max(above, key=masses.__getitem__)
    return trunk


def _without_branches(joined: dict[str, list[str]], ends: list[str]) -> list[str]:
    """The links that are left when each free end is cut back to the nearest fork."""
    cut = list(ends)
    for name in cut:
        cut += [other for other in joined[name] if len(joined[other]) == 2 and other not in cut]
    return [name for name in joined if name not in cut]


def _find_limbs(tree: Tree) -> list[str]:
    """The first link of each limb.

    What hangs from the trunk is a limb, unless it forks into limbs, as a pelvis does.
    """
    firsts, waiting = [], list(tree.outer[tree.trunk])
    for first in waiting:
        last, stem = first, 0.0
        while len(tree.outer[last]) == 1:
            last, stem = tree.outer[last][0], stem + tree.stem(last, tree.outer[last][0])
        branches = tree.outer[last]
        if sum(tree.reach(b) > _TOE * (stem + tree.stem(last, b)) for b in branches) > 1:
            waiting += branches
        else:
            firsts.append(first)
    return firsts


def _find_pairs(tree: Tree, limbs: list[Limb]) -> list[tuple[Limb, Limb]]:
    """The limbs that mirror each other, as (far, near). The most alike are paired first."""
    creature, pairs, paired = tree.creature, [], set[Limb]()
    unlike = {both: _unlikeness(tree, *both) for both in itertools.combinations(limbs, 2)}
    for both in sorted(unlike, key=unlike.__getitem__):
        if unlike[both] < math.inf and paired.isdisjoint(both):
            paired.update(both)
            far, near = sorted(
                both, key=lambda k: (creature.link(k.name).layer or 0, creature.link_index(k.name))
            )
            pairs.append((far, near))
    return pairs


def _unlikeness(tree: Tree, *both: Limb) -> float:
    """0 for two limbs that are drawn alike in one place, and infinite if they are no pair."""
    short, long = sorted(both, key=lambda limb: len(limb.links))
    bones = [[tree.bone(name) for name in limb.links] for limb in (short, long)]
    apart = math.dist(short.hip, long.hip)
    if len(short.links) + 1 == len(long.links) and len(tree.outer[tree.trunk]) == 2:
        # Two legs that meet at one hip have no trunk, and one thigh stands in for it.
        thigh = tree.creature.link(tree.trunk)
        bones[0].insert(0, complex(*short.hip) - complex(*long.hip))
        apart = 0 if abs(bones[0][0]) > 0.7 * thigh.length else math.inf
    if len(bones[0]) != len(bones[1]):
        return math.inf
    length = max(short.length, long.length, 1e-9)
    misfit = sum(abs(abs(a) - abs(b)) for a, b in zip(*bones, strict=True)) / length
    turn = sum(bones[0]) * sum(bones[1]).conjugate()
    splay = abs(math.atan2(turn.imag, turn.real))
    shares = apart / length / _TWIN_HIPS, misfit / _TWIN_LENGTHS, splay / _TWIN_SPLAY
    return sum(shares) if max(shares) <= 1 else math.inf


def _find_feet(
    tree: Tree, limbs: list[Limb], pairs: list[tuple[Limb, Limb]], ground: float
) -> Iterator[str]:
    """The lowest links of the limbs that reach down to the ground and hold the trunk off it."""
    creature = tree.creature
    gaps = {link.name: geometry.bottom(creature, link) - ground for link in creature.links}
    if creature.habitat == "water" or gaps[tree.trunk] < 0.02 * geometry.body_length(creature):
        return
    twins = {limb: twin for pair in pairs for limb, twin in (pair, pair[::-1])}
    for limb in limbs:
        hip = limb.hip[1] - ground
        lowest = min(gaps[name] for name in limb.links + twins.get(limb, limb).links)
        allowed = _MID_STEP if limb in twins else _ON_GROUND
        if hip < _LEAST_HIP * limb.length or lowest > allowed * hip:
            continue
        sole = min(gaps[name] for name in limb.links) + _ON_GROUND * hip
        low = [
            name for name in limb.links if gaps[name] <= sole and not creature.link(name).fragile
        ]
        flat = [
            name for name in low if not tree.outer[name] or tree.hinge(name)[1] - ground <= sole
        ]
        yield from flat or low[-1:]


def describe_plan(plan: BodyPlan) -> str:
    """The plan in one sentence, for people to check."""
    groups = [*plan.pairs, *((limb,) for limb in plan.limbs if limb not in plan.paired)]

    def words(group: Sequence[Limb]) -> str:
        feet = ", ".join(foot for limb in group for foot in limb.feet)
        kind = "leg" if feet else "limb"
        kind = f"a pair of {kind}s" if len(group) == 2 else f"a {kind}"
        return f"{kind}, {' and '.join(limb.name for limb in group)}" + f", on {feet}" * bool(feet)

    return "; ".join([f"Trunk: {plan.trunk}", *map(words, groups)]) + "."

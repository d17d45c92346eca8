"""Finding a body's trunk, limbs, pairs and feet from how it is drawn."""

import itertools
import math
from collections.abc import Iterable, Iterator

from creatures import geometry
from creatures.body import Body
from creatures.limbs import Limb
from creatures.link_tree import LinkTree
from creatures.parts import Joint

_TOE = 0.6  # of the limb above a fork: shorter branches are toes, and longer ones limbs
_FLAT = 0.5  # of its length: a low link that rises by less lies along the ground
_TWIN_HIPS = 0.3  # limb lengths between the hinges of a pair, at most
_TWIN_LENGTHS = 0.35  # limb lengths by which their links may differ, in all
_TWIN_SPLAY = math.radians(100)  # between their directions
_TWIN_GIRTH = 1.6  # the factor by which their thickness may differ
_TWIN_HEFT = 2.0  # likewise, their mass for each metre
_ROLLS = 0.5  # of its radius: a disc that is this near the ground rolls on it
ON_GROUND, _MID_STEP = 0.1, 0.25  # hip heights under a single leg, and under a pair's lower one
_LYING = 0.02  # body lengths: a trunk this near the ground lies on it
_LEAST_HIP = 0.25  # limb lengths over the ground: a lower limb lies on it


def is_axle(creature: Body, joint: Joint) -> bool:
    """Whether a joint turns freely, and holds a disc that is on the ground or has a speed motor.

    A round trunk or head that is hinged at its middle is no wheel.
    """
    if joint.limits or not (disc := geometry.wheel_of(creature, joint)):
        return False
    if any(each.type == "speed" and each.label == joint.label for each in creature.actuators or ()):
        return True
    gap = geometry.bottom(creature, disc) - geometry.ground_level(creature)
    return creature.habitat == "land" and gap <= _ROLLS * geometry.link_radius(creature, disc)


def find_wheels(creature: Body) -> set[str]:
    """The names of the discs that turn on axles."""
    axles = (joint for joint in creature.joints if is_axle(creature, joint))
    return {disc.name for joint in axles if (disc := geometry.wheel_of(creature, joint))}


def find_trunk(creature: Body, ground: float, wheels: set[str]) -> str:
    """The link at the middle of the body, which is never a wing, a wheel or a wheel's rod.

    If the middle link is one of those, or the body has wings, it is the heaviest other link.
    """
    moving = wheels | {link.name for link in creature.links if link.wing}
    for joint in creature.joints:
        ends = {joint.parent, joint.child}
        if ends & wheels and joint.limits is None and not geometry.wheel_of(creature, joint):
            moving |= ends  # a rod is pinned to a wheel away from its axle
    middle = _middle_link(creature, ground)
    others = [link for link in creature.links if link.name not in moving]
    if others and (creature.has_wings or middle in moving):
        return max(others, key=geometry.link_mass).name
    return middle


def _middle_link(creature: Body, ground: float) -> str:
    """The link at the middle of the body, leaving toes out of account.

    In a body that branches, it is the middle one of the links from fork to fork. In a chain that
    has an end off the ground, it is the heaviest link off the ground. In a chain that stands on
    both ends, it is the middle link, or else a heavier one above that.
    """
    tree, size = LinkTree(creature, creature.root.name), geometry.body_length(creature)
    swims, low = creature.habitat == "water", ground + ON_GROUND * size
    masses = {link.name: geometry.link_mass(link) for link in creature.links}
    lifted = {link.name: swims or geometry.bottom(creature, link) > low for link in creature.links}
    joined = {name: tree.neighbours(name) for name in masses}
    toes = {
        link.name
        for link in creature.links
        if [len(joined[other]) > 2 for other in joined[link.name]] == [True]  # a leaf on a fork
        and not lifted[link.name]
        and abs(link.to[1] - link.from_[1]) < _FLAT * link.length
    }
    joined = {n: [k for k in joined[n] if k not in toes] for n in joined if n not in toes}
    sizes: dict[str, int] = {}  # how many links each is or carries
    for name in reversed(tree.order):
        sizes[name] = 1 + sum(sizes[other] for other in tree.outer[name])

    def middle(names: Iterable[str]) -> str:
        """The link with the fewest others on its longest side, and of those the heaviest."""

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
        if masses[name] > masses[trunk] and height[name] > height[trunk] + ON_GROUND * size / 2
    ]:
        trunk = max(above, key=masses.__getitem__)
    return trunk


def _without_branches(joined: dict[str, list[str]], ends: list[str]) -> list[str]:
    """The links that are left when each free end is cut back to the nearest fork."""
    cut = list(ends)
    for name in cut:
        cut += [other for other in joined[name] if len(joined[other]) == 2 and other not in cut]
    return [name for name in joined if name not in cut]


def find_limbs(tree: LinkTree, wheels: set[str]) -> list[str]:
    """The first link of each limb.

    What hangs from the trunk is a limb, unless it forks into limbs, as a pelvis does. The rods
    that a wheel carries are part of it.
    """
    firsts, waiting = [], list(tree.outer[tree.trunk])
    for first in waiting:
        last, stem = first, 0.0
        while len(tree.outer[last]) == 1:
            last, stem = tree.outer[last][0], stem + tree.stem(last, tree.outer[last][0])
        branches = tree.outer[last]
        long = [b for b in branches if tree.reach(b) > _TOE * (stem + tree.stem(last, b))]
        if len(long) > 1 and last not in wheels:
            waiting += branches
        else:
            firsts.append(first)
    return firsts


def find_pairs(tree: LinkTree, limbs: list[Limb]) -> list[tuple[Limb, Limb]]:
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


def _unlikeness(tree: LinkTree, *both: Limb) -> float:
    """How unlike two limbs are: 0 if drawn alike in one place, and infinite if they are no pair.

    Their places, lengths and directions may each differ up to a limit, but not all at once.
    """
    short, long = sorted(both, key=lambda limb: len(limb.links))
    bones = [[tree.bone(name) for name in limb.links] for limb in (short, long)]
    apart = math.dist(short.hip, long.hip)
    if len(short.links) + 1 == len(long.links) and len(tree.outer[tree.trunk]) == 2:
        # Two legs that meet at one hip have no trunk, and one thigh stands in for it.
        thigh = tree.creature.link(tree.trunk)
        bones[0].insert(0, complex(*short.hip) - complex(*long.hip))
        apart = 0 if abs(bones[0][0]) > 0.7 * thigh.length else math.inf
    if len(bones[0]) != len(bones[1]) or not _built_alike(tree, short, long):
        return math.inf
    length = max(short.length, long.length, 1e-9)
    misfit = sum(abs(abs(a) - abs(b)) for a, b in zip(*bones, strict=True)) / length
    turn = sum(bones[0]) * sum(bones[1]).conjugate()
    splay = abs(math.atan2(turn.imag, turn.real))
    # A limb that rises and one that hangs are more often a head and an arm than a pair.
    strictness = 2 if sum(bones[0]).imag * sum(bones[1]).imag < -0.01 * length**2 else 1
    shares = (
        strictness * apart / length / _TWIN_HIPS,
        strictness * misfit / _TWIN_LENGTHS,
        splay / _TWIN_SPLAY,
    )
    return sum(shares) if math.hypot(*shares) <= 1 else math.inf


def _built_alike(tree: LinkTree, *both: Limb) -> bool:
    """Whether two limbs are about as thick and as heavy, and both or neither has wings or eyes."""
    count = min(len(limb.links) for limb in both)
    girths, hefts, organs = [], [], set()
    for limb in both:
        links = [tree.creature.link(name) for name in limb.links[-count:]]
        girths.append(sum(geometry.link_radius(tree.creature, link) for link in links))
        hefts.append(sum(map(geometry.link_mass, links)) / sum(map(geometry.extent, links)))
        organs.add((any(link.wing for link in links), any(link.eye for link in links)))
    as_thick = max(girths) <= _TWIN_GIRTH * min(girths)
    return as_thick and max(hefts) <= _TWIN_HEFT * min(hefts) and len(organs) == 1


def find_feet(
    tree: LinkTree, limbs: list[Limb], pairs: list[tuple[Limb, Limb]], ground: float
) -> Iterator[str]:
    """The wheels on the ground, and the lowest links of other limbs that hold the trunk off it."""
    creature = tree.creature
    gaps = {link.name: geometry.bottom(creature, link) - ground for link in creature.links}
    if creature.habitat == "water":
        return
    lies_down = gaps[tree.trunk] < _LYING * geometry.body_length(creature)
    twins = {limb: twin for pair in pairs for limb, twin in (pair, pair[::-1])}
    for limb in limbs:
        rolling = [
            wheel.name
            for wheel in map(creature.link, limb.wheels)
            if gaps[wheel.name] <= _ROLLS * geometry.link_radius(creature, wheel)
            and not wheel.fragile
        ]
        if rolling or lies_down:
            yield from rolling
            continue
        hip = limb.hip[1] - ground
        lowest = min(gaps[name] for name in limb.links + twins.get(limb, limb).links)
        allowed = _MID_STEP if limb in twins else ON_GROUND
        if hip < _LEAST_HIP * limb.length or lowest > allowed * hip:
            continue
        sole = min(gaps[name] for name in limb.links) + ON_GROUND * hip
        low = [
            name for name in limb.links if gaps[name] <= sole and not creature.link(name).fragile
        ]
        flat = [
            name for name in low if not tree.outer[name] or tree.hinge(name)[1] - ground <= sole
        ]
        yield from flat or low[-1:]  # low end links and those with a low hinge, else the outermost

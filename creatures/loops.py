"""Closed loops of joints: where they close, and how they can move.

A loop stays closed while its joints' turns add up to nothing, and so do the shifts that they cause.
"""

import cmath
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from creatures import geometry
from creatures.body import Body
from creatures.geometry import Vector
from creatures.parts import Joint
from numerics.records import Floats
from storage.errors import quoted
from storage.schema import Invalid

Loop = list[tuple[int, int]]
"""The joints met on the way round: each one's number, and 1 from parent to child or else −1."""

_NEGLIGIBLE = 1e-6
_NUDGE = 1e-2  # body lengths by which hinges are moved, to get a linkage off a dead point
_TURN_STEP = math.radians(3)
_CLOSING_TRIES = 20


def loops(creature: Body) -> list[Loop]:
    """A `Loop` for each closing joint: across it, up the tree from its child, and back down."""
    number = {id(joint): index for index, joint in enumerate(creature.joints)}
    carrier = {joint.child: joint for joint in creature.tree_joints}

    def to_root(link: str) -> list[int]:
        return (
            [number[id(carrier[link])], *to_root(carrier[link].parent)] if link in carrier else []
        )

    found = []
    for closing in creature.closing_joints:
        up, down = to_root(closing.child), to_root(closing.parent)[::-1]
        loop = [(number[id(closing)], 1), *((index, -1) for index in up if index not in down)]
        found.append(loop + [(index, 1) for index in down if index not in up])
    return found


def looped_joints(creature: Body) -> set[str]:
    """The names of the joints that are part of some loop."""
    return {creature.joints[index].label for loop in loops(creature) for index, _ in loop}


def locked_joints(creature: Body) -> set[str]:
    """The names of the joints that a loop keeps from turning, as a triangle does."""
    if not creature.closing_joints:
        return set()
    hinges = _hinges(creature)
    nudges = np.random.default_rng(0).normal(0, _NUDGE, (len(hinges), 2)) @ (1, 1j)
    # As drawn, a linkage may be at a dead point. Nudged, a braced parallelogram would lock.
    motions = np.hstack([_motions(creature, hinges), _motions(creature, hinges + nudges)])
    still = np.abs(motions).max(axis=1, initial=0) < _NEGLIGIBLE
    return {joint.label for joint, held in zip(creature.joints, still, strict=True) if held} & (
        looped_joints(creature)
    )


def independent_joints(creature: Body, joints: Iterable[Joint]) -> list[Joint]:
    """Those of these joints that the earlier ones leave free to turn, so that no motors fight."""
    if not creature.closing_joints:
        return list(joints)
    motions, chosen = _motions(creature, _hinges(creature)), list[int]()
    for joint in joints:
        tried = [*chosen, creature.joint_index(joint.label)]
        if motions.size and np.linalg.matrix_rank(motions[tried], _NEGLIGIBLE) == len(tried):
            chosen = tried
    return [creature.joints[index] for index in chosen]


def jam_angle(creature: Body, crank: Joint) -> float | None:
    """How far a joint turns from its drawn angle before a loop jams, °. None if it goes round."""
    hinges, number = _hinges(creature), creature.joint_index(crank.label)
    low, high = np.radians(
        [np.subtract(j.limits or (-math.inf, math.inf), j.angle) for j in creature.joints]
    ).T
    rounds, bends = loops(creature), np.zeros(len(hinges))
    for step in range(1, round(math.tau / _TURN_STEP) + 1):
        bends[number] = step * _TURN_STEP
        free = (low < high) & (np.arange(len(hinges)) != number)
        for _ in range(_CLOSING_TRIES):  # Newton's method
            gaps, slopes = _closure(rounds, hinges, bends)
            if np.abs(gaps).max(initial=0) < _NEGLIGIBLE:
                break
            bends[free] -= np.linalg.lstsq(slopes[:, free], gaps, rcond=_NEGLIGIBLE)[0]
            bends[free] = np.clip(bends, low, high)[free]
        else:
            return math.degrees((step - 1) * _TURN_STEP)
    return None


def closing_point(creature: Body, joint: Joint) -> Vector:
    """Where a joint closes its loop: at its `at`, or else at the end where its links meet.

    Raises `Invalid`, with a key of the joint, unless both links reach that point.
    """
    links = creature.link(joint.parent), creature.link(joint.child)
    shapes = [geometry.capsules(creature, link) for link in links]

    def gaps(point: Vector) -> list[float]:
        return [min(geometry.gap_to(capsule, point) for capsule in own) for own in shapes]

    ends = [end for own in shapes[::-1] for capsule in own for end in capsule[:2]]
    point = joint.at or min(ends, key=lambda end: round(max(gaps(end)), 9))
    gap, link = max(zip(gaps(point), links, strict=True), key=lambda pair: pair[0])
    if gap <= max(geometry.link_radius(creature, each) for each in links):
        return point
    if joint.at:
        problem = f"the loop cannot close here, {gap:.3g} m away from {quoted(link.name)}"
        raise Invalid(f"{problem}; move it to where the two links meet", "at")
    raise Invalid(
        f"the loop cannot close: {quoted(joint.parent)} and {quoted(joint.child)} are {gap:.3g} m"
        " apart. Draw an end of one on the other, or remove this joint"
    )


def _hinges(creature: Body) -> NDArray[np.complex128]:
    """Where the hinges are drawn, as x + iy in body lengths from their middle."""
    points = np.array([complex(*creature.anchor(joint)) for joint in creature.joints])
    return (points - points.mean()) / geometry.body_length(creature)


def _closure(
    rounds: list[Loop], hinges: NDArray[np.complex128], bends: Floats
) -> tuple[Floats, Floats]:
    """How far the loops are from closing at these bends, and how that changes with each bend.

    Each loop has three rows: its turn, and its shift along x and y.
    """
    gaps, slopes = np.zeros((len(rounds), 3)), np.zeros((len(rounds), 3, len(hinges)))
    for row, loop in enumerate(rounds):
        turn, shift, places = 0.0, 0j, []
        for index, way in loop:
            places.append(cmath.rect(1, turn) * hinges[index] + shift)
            turn += way * bends[index]
            shift = places[-1] - cmath.rect(1, turn) * hinges[index]
        gaps[row] = turn, shift.real, shift.imag
        for (index, way), place in zip(loop, places, strict=True):
            moved = 1j * way * (shift - place)
            slopes[row, :, index] = way, moved.real, moved.imag
    return gaps.ravel(), slopes.reshape(-1, len(hinges))


def _motions(creature: Body, hinges: NDArray[np.complex128]) -> Floats:
    """A column of joint speeds for each independent way in which the body can begin to move."""
    slopes = _closure(loops(creature), hinges, np.zeros(len(hinges)))[1]  # by bend, as drawn
    held = np.eye(len(hinges))[[joint.rigid for joint in creature.joints]]
    _, strengths, directions = np.linalg.svd(np.vstack([slopes, held]))  # to get the null space
    return directions[(strengths > _NEGLIGIBLE).sum() :].T

"""Poses a limb or a linkage by turning its joints, so that every link keeps its length."""

import cmath
import math
from collections.abc import Mapping

import numpy as np

from creatures import geometry, loops, skins
from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.parts import Joint
from kinematics import planar
from numerics.records import Floats
from storage.errors import InputError, quoted
from viewer.editor import driving, shaping, structure, topology

Transform = tuple[float, complex]
"""Holds a link's turn (rad) and then its shift (m), from where it is drawn."""

_STEPS, _CLOSING_TRIES = 80, 8
_STRIDE = 0.15  # rad: the most that a joint turns in one step, so that no loop flips over
_DAMPING = 0.01  # body lengths: of the least-squares step
_CLOSED = 1e-7  # body lengths


def pose_limb(body: Creature, link: str, end: str, point: Vector) -> Creature:
    """Turn the joints that carry a link, within their limits, to bring its end nearest a point."""
    whole = structure.only(body, topology.piece(body, link))
    line, movable = topology.path_to_root(whole, link), driving.movable_joints(whole)
    carrying = {joint.label for joint in whole.tree_joints if joint.child in line} & movable
    if not carrying:
        raise InputError(
            f"no joint that turns carries {quoted(link)}, so it cannot be posed; use Move"
        )
    if carrying & loops.looped_joints(whole):
        angles = _linkage_angles(whole, carrying, link, end, point)
    else:
        found = planar.limb_angles(whole, link, end, point)
        # Round to 0.1°, and leave out the joints that turn by less than that rounding.
        angles = {n: round(a, 1) for n, a in found.items() if abs(a - whole.joint(n).angle) >= 0.05}
    angles = {name: _within_limits(whole.joint(name), angle) for name, angle in angles.items()}
    bends = {name: math.radians(angle - whole.joint(name).angle) for name, angle in angles.items()}
    transforms = _transforms(whole, bends)
    moves = {name: _move(transform) for name, transform in transforms.items() if any(transform)}
    body = shaping.moved(skins.bound(body, moves), moves)
    joints = (joint.replace(angle=angles.get(joint.label, joint.angle)) for joint in body.joints)
    return structure.checked(body.replace(joints=tuple(joints)))


def prepare_posing() -> None:
    """Compile or load the solver now, and not in the middle of a drag."""
    arm = structure.add_link(structure.empty(), (0, 0), (1, 0))
    pose_limb(structure.add_link(arm, (1, 0), (2, 0), "link1"), "link2", "to", (1, 1))


def _linkage_angles(
    body: Creature, carrying: set[str], link: str, end: str, point: Vector
) -> dict[str, float]:
    """Find the angles (°) that bring a link's end nearest a point while all loops stay closed.

    `carrying` names the joints between the root and the link. Each step is a damped least-squares
    move that the loops allow, and Newton's method then closes them again. It stops where they jam.
    """
    names = sorted(carrying | (loops.looped_joints(body) & driving.movable_joints(body)))
    joints, size = [body.joint(name) for name in names], geometry.body_length(body)
    drawn = np.array([joint.angle for joint in joints])
    low, high = np.radians(np.array([j.limits or (-3600, 3600) for j in joints]).T - drawn)
    closing = [(j, complex(*body.anchor(j))) for j in body.closing_joints]
    tip, tree = complex(*body.link(link).end(end)), _hinges(body)

    def misses(bends: Floats) -> Floats:
        """Measure the tip's offset from the point (2 values), then each loop's gap (3)."""
        bent = dict(zip(names, bends.tolist(), strict=True))
        transforms = _transforms(body, bent, tree)
        miss = (_carried(transforms[link], tip) - complex(*point)) / size
        rows = [miss.real, miss.imag]
        for joint, at in closing:
            parent, child = transforms[joint.parent], transforms[joint.child]
            gap = (_carried(parent, at) - _carried(child, at)) / size
            rows += [gap.real, gap.imag, child[0] - parent[0] - bent.get(joint.label, 0.0)]
        return np.array(rows)

    def slopes(bends: Floats) -> Floats:
        """Differentiate `misses` by each bend."""
        nudged = [misses(bends + nudge) for nudge in 1e-7 * np.eye(len(bends))]
        return (np.array(nudged) - misses(bends)).T / 1e-7

    bends, stride = np.zeros(len(names)), _STRIDE
    for _ in range(_STEPS):
        miss, slope = misses(bends)[:2], slopes(bends)
        undo = np.linalg.pinv(slope[2:], 1e-5)  # from the loops' gaps to the bends that close them
        reach = slope[:2] - slope[:2] @ undo @ slope[2:]  # the tip's Jacobian with the loops closed
        step = -reach.T @ np.linalg.solve(reach @ reach.T + _DAMPING**2 * np.eye(2), miss)
        if (longest := np.abs(step).max()) < 1e-4 or stride < 1e-3:
            break
        tried = np.clip(bends + step * min(stride / longest, 1), low, high)
        for _ in range(_CLOSING_TRIES):
            tried = np.clip(tried - undo @ misses(tried)[2:], low, high)
        left = misses(tried)
        if np.abs(left[2:]).max() < _CLOSED and np.hypot(*left[:2]) < np.hypot(*miss):
            bends = tried
        else:
            stride = min(stride, longest) / 2
    return dict(zip(names, (drawn + np.degrees(bends)).round(3).tolist(), strict=True))


def _hinges(body: Creature) -> list[tuple[Joint, complex]]:
    """List the tree's joints from the root outwards, each with its place."""
    return [(joint, complex(*body.anchor(joint))) for joint in body.joints_from_root()]


def _transforms(
    body: Creature, bends: Mapping[str, float], tree: list[tuple[Joint, complex]] | None = None
) -> dict[str, Transform]:
    """Find where each link goes when joints turn by these angles, rad. The root stays put."""
    transforms: dict[str, Transform] = dict.fromkeys((link.name for link in body.links), (0.0, 0j))
    for joint, at in tree or _hinges(body):
        parent = transforms[joint.parent]
        turn = parent[0] + bends.get(joint.label, 0.0)
        transforms[joint.child] = turn, _carried(parent, at) - cmath.rect(1, turn) * at
    return transforms


def _carried(transform: Transform, point: complex) -> complex:
    """Turn and shift a point."""
    return cmath.rect(1, transform[0]) * point + transform[1]


def _move(transform: Transform) -> shaping.Move:
    """Make the function that carries a link's points. A point that stays put is not rounded."""

    def move(point: Vector) -> Vector:
        there = _carried(transform, complex(*point))
        return point if abs(there - complex(*point)) < 1e-5 else shaping.tidy(there)

    return move


def _within_limits(joint: Joint, angle: float) -> float:
    return min(max(angle, joint.limits[0]), joint.limits[1]) if joint.limits else angle

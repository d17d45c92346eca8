"""Creatures as skeletons that lie in the plane z = 0, and posing their limbs."""

import math
from collections.abc import Mapping
from pathlib import Path

from creatures.body import Body, SameKind
from creatures.geometry import link_radius
from creatures.loops import looped_joints
from kinematics.chain import Chain
from kinematics.pose_solver import PoseSolver, SolverSettings
from kinematics.rotations import Z
from kinematics.skeleton import Skeleton, SkeletonJoint
from kinematics.solvers.spatial import UNTURNED, about, plus, rotate

Point = tuple[float, float]


def creature_skeleton(creature: Body, file: Path | None = None) -> Skeleton:
    """Build a creature's skeleton, whose tips LINK.from and LINK.to are its links' ends.

    Joints read as the creature's do, in radians.
    The root's frame is the drawing's. Any other link's sits at its hinge, unturned as drawn.
    A skeleton is a tree, so the joints of a closed loop are held as drawn.
    """
    origins = _origins(creature)

    def offset(point: Point, link: str) -> tuple[float, float, float]:
        return point[0] - origins[link][0], point[1] - origins[link][1], 0.0

    joints, looped = [], looped_joints(creature)
    for joint in creature.tree_joints:
        held = joint.rigid or joint.label in looped
        lower, upper = map(math.radians, joint.limits or (-math.inf, math.inf))
        drawn, at = math.radians(joint.angle), offset(origins[joint.child], joint.parent)
        kind = "fixed" if held else "revolute" if joint.limits else "continuous"
        origin = (at, UNTURNED if held else about(Z, -drawn))
        joints.append(
            SkeletonJoint(
                joint.label, kind, joint.parent, joint.child, origin, Z, lower, upper, guess=drawn
            )
        )
    radii = {}
    for link in creature.links:
        for end in ("from", "to"):
            tip, origin = f"{link.name}.{end}", (offset(link.end(end), link.name), UNTURNED)
            joints.append(SkeletonJoint(tip, "fixed", link.name, tip, origin))
            radii[link.name] = radii[tip] = link_radius(creature, link)
    return Skeleton(
        creature.name, creature.root.name, tuple(joints), balls={}, radii=radii, up="y", file=file
    )


def _origins(creature: Body) -> dict[str, Point]:
    """Where each link's frame is, as drawn: at its hinge, or for the root at (0, 0)."""
    hinges = {joint.child: creature.anchor(joint) for joint in creature.tree_joints}
    return {creature.root.name: (0.0, 0.0)} | hinges


def angles_reaching(
    creature: Body, points: Mapping[tuple[str, str], Point], base: str | None = None
) -> dict[str, float]:
    """The angles (°) that bring each (link, end) to its point, or nearest to it, within limits.

    `base`, by default the root, stays where it is drawn.
    """
    chain = Chain(creature_skeleton(creature), [f"{link}.{end}" for link, end in points], base)
    left, bottom = _origins(creature)[chain.base]
    target = [part for x, y in points.values() for part in (x - left, y - bottom, 0.0)]
    # "jacobian" stays near the drawn pose, so it is preferred unless its rounded error is larger.
    answers, widths = [], [3] * len(points)  # each goal is x, y and z
    for method in ("jacobian", "hybrid"):
        solver = PoseSolver(chain, widths, SolverSettings(method, position_tolerance=1e-6))
        solver.target[:], solver.values[:] = target, chain.guess
        solver.solve(brief=True)
        answers.append((round(math.sqrt(solver.state.cost), 2), solver.values))
    _, values = min(answers, key=lambda answer: answer[0])
    return dict(zip(chain.names, map(math.degrees, values), strict=True))


def limb_angles(creature: Body, link: str, end: str, point: Point) -> dict[str, float]:
    """The angles (°) that bring a link's end to a point, by the joints of its own limb alone.

    Those are the joints back to the root, or to where the body first branches.
    """
    skeleton = creature_skeleton(creature)
    skeleton.require_link(link)
    parents = [joint.parent for joint in creature.tree_joints]
    forks = [joint.parent for joint in skeleton.lineage(link) if parents.count(joint.parent) > 1]
    return angles_reaching(creature, {(link, end): point}, forks[-1] if forks else None)


def posed(creature: SameKind, angles: Mapping[str, float]) -> SameKind:
    """The same body drawn anew, with these joints at these angles (°).

    The root stays put, and closed loops keep their shape.
    """
    joints, looped = {}, looped_joints(creature)
    angles = {name: angle for name, angle in angles.items() if name not in looped}
    for joint in creature.joints:
        lower, upper = joint.limits or (-math.inf, math.inf)
        joints[joint.label] = min(max(round(angles.get(joint.label, joint.angle), 6), lower), upper)
    origins = _origins(creature)
    placed = {creature.root.name: ((0.0, 0.0, 0.0), 0.0)}  # each link's new origin, and its turn

    def moved(link: str, point: Point) -> Point:
        origin, turn = placed[link]
        arm = (point[0] - origins[link][0], point[1] - origins[link][1], 0.0)
        x, y, _ = plus(origin, 1.0, rotate(about(Z, math.radians(turn)), arm))
        return round(x, 9), round(y, 9)

    for joint in creature.joints_from_root():
        turn = placed[joint.parent][1] + joints[joint.label] - joint.angle
        placed[joint.child] = (*moved(joint.parent, origins[joint.child]), 0.0), turn
    hinges = tuple(
        joint.replace(angle=joints[joint.label], at=joint.at and moved(joint.parent, joint.at))
        for joint in creature.joints
    )
    return creature.redrawn(moved).replace(joints=hinges)

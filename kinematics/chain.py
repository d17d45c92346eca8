"""Flattens the joints between a base and some tips into the tables that the solvers read."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinematics.skeleton import MOVING, Skeleton, SkeletonJoint
from kinematics.solvers.methods import place_rows
from kinematics.solvers.problem import Frame, Node, Variable
from kinematics.solvers.spatial import (
    IDENTITY,
    ORIGIN,
    TURN,
    UNTURNED,
    Pose,
    about,
    compose,
    invert,
    norm,
    plus,
)
from numerics.records import Floats
from storage.errors import InputError

log = logging.getLogger("evogait")
_POSE_COLUMNS = ("x", "y", "z", "qw", "qx", "qy", "qz")
_LEVER_SHARE = 0.1  # of the chain's length: the distance that counts as much as one radian


class Chain:
    """The moving joints between a base link and some tips, as tables for the solvers.

    Fixed joints are folded away. The base may be any link, also one on another branch.
    """

    def __init__(self, skeleton: Skeleton, tips: Sequence[str], base: str | None = None) -> None:
        """Build the tables of nodes and variables for the joints between the base and the tips."""
        self.skeleton, self.tips = skeleton, tuple(tips)
        self.base = skeleton.root if base is None else base
        for link in (self.base, *tips):
            skeleton.require_link(link)
        self._rows: list[dict[str, float]] = [{"variable": -1, "qw": 1.0}]
        self._drivers: dict[str, int] = {}
        self._reached: dict[str, tuple[int, Pose]] = {self.base: (0, IDENTITY)}
        self.tip_nodes = np.array([self._add_tip(tip) for tip in tips])
        self.nodes: Any = Node.table(self._rows)

        self.joints = tuple(_with_followers(skeleton, name) for name in self._drivers)
        self.names = tuple(self._drivers)
        self.lower = np.array([joint.lower for joint in self.joints])
        self.upper = np.array([joint.upper for joint in self.joints])
        self.guess = np.array([_guess(joint) for joint in self.joints])
        self.carries = np.zeros((len(self.nodes), len(tips)), bool)
        self.lengths = [self._trace(tip) for tip in range(len(tips))]
        self.size = max((length for length in self.lengths if length < math.inf), default=0) or 1.0
        self.lever = _LEVER_SHARE * self.size
        self.variables: Any = Variable.table([self._variable(i) for i in range(len(self.joints))])

    def new_frames(self) -> Any:
        """Make a table with a frame for each node, for forward kinematics to fill in."""
        frames = Frame.zeros(len(self.nodes))
        frames["qw"] = 1.0
        return frames

    def forward(self, values: ArrayLike) -> Floats:
        """Return the tips' poses, (..., tips, 7), for joint values (..., joints)."""
        given = np.array(values, float, order="C")
        if given.shape[-1:] != (len(self.names),):
            raise InputError(f"expected {len(self.names)} joint values: {', '.join(self.names)}")
        rows = given.reshape(math.prod(given.shape[:-1]), len(self.names))
        poses = np.empty((len(rows), len(self.tips), 7))
        place_rows(self.nodes, self.new_frames(), self.tip_nodes, rows, poses)
        return poses.reshape(*given.shape[:-1], len(self.tips), 7)

    def _route(self, tip: str) -> Iterator[tuple[SkeletonJoint, bool]]:
        """Yield each joint from the base to a tip, and whether it is crossed child to parent."""
        up, down = self.skeleton.lineage(self.base), self.skeleton.lineage(tip)
        shared = sum(a is b for a, b in zip(up, down, strict=False))
        yield from ((joint, True) for joint in reversed(up[shared:]))
        yield from ((joint, False) for joint in down[shared:])

    def _add_tip(self, tip: str) -> int:
        """Add the nodes that are still missing on the way to a tip, and return the tip's row."""
        for joint, backwards in self._route(tip):
            near, far = (joint.child, joint.parent) if backwards else (joint.parent, joint.child)
            if far in self._reached:
                continue
            node, pose = self._reached[near]
            if backwards:
                node, pose = self._add_motion(joint, node, pose, -1.0)
                self._reached[far] = node, compose(pose, invert(joint.origin))
            else:
                self._reached[far] = self._add_motion(joint, node, compose(pose, joint.origin), 1.0)
        return self._add_node(*self._reached[tip], {"variable": -1})

    def _add_motion(
        self, joint: SkeletonJoint, parent: int, pose: Pose, sign: float
    ) -> tuple[int, Pose]:
        """Add a node for a joint, or fold the joint into `pose` if it cannot move.

        Returns the last node, and the pose in that node's frame. `sign` is −1 for a joint that is
        crossed from child to parent.
        """
        if joint.kind == "fixed":
            return parent, pose
        if joint.kind not in MOVING:
            problem = f"is {joint.kind}, which cannot be solved; choose a base beyond it"
            raise self.skeleton.error(joint, problem)
        driver, multiplier, offset = self.skeleton.driver(joint)
        if fault := self.skeleton.by_name[driver].fault:
            raise self.skeleton.error(self.skeleton.by_name[driver], fault)
        slides = joint.kind == "prismatic"
        if multiplier == 0:  # a mimic that never moves, and stays at its offset
            slid = (plus(ORIGIN, sign * offset, joint.axis), UNTURNED)
            turned = (ORIGIN, about(joint.axis, sign * offset))
            return parent, compose(pose, slid if slides else turned)
        motion = {
            "variable": self._drivers.setdefault(driver, len(self._drivers)),
            "slides": slides,
            "multiplier": sign * multiplier,
            "offset": sign * offset,
            **dict(zip(("ax", "ay", "az"), joint.axis, strict=True)),
        }
        return self._add_node(parent, pose, motion), IDENTITY

    def _add_node(self, parent: int, pose: Pose, motion: dict[str, float]) -> int:
        """Append a node at this pose on its parent, and return its row."""
        placement = dict(zip(_POSE_COLUMNS, (*pose[0], *pose[1]), strict=True))
        self._rows.append({"parent": parent, **placement, **motion})
        return len(self._rows) - 1

    def _trace(self, tip: int) -> float:
        """Mark the nodes that carry a tip, and return the farthest it can be from the base, m."""
        length, index = 0.0, self.tip_nodes[tip]
        while index:
            node = self.nodes[index]
            self.carries[index, tip] = True
            length += norm((node.x, node.y, node.z))
            if node.slides:  # it adds its longest travel
                ends = (self.lower[node.variable], self.upper[node.variable])
                length += max(abs(node.multiplier * end + node.offset) for end in ends)
            index = node.parent
        return float(length)

    def _variable(self, index: int) -> dict[str, float]:
        """Return a joint's row of the `Variable` table: its limits, scale and the node it moves."""
        joint = self.joints[index]
        moved = np.flatnonzero(self.nodes["variable"] == index)
        nodes, slides = self.nodes[moved], joint.kind == "prismatic"
        width = joint.upper - joint.lower
        return {
            "lower": joint.lower,
            "upper": joint.upper,
            "span": width if width < math.inf else 2 * self.size if slides else TURN,
            "unit": self.lever if slides else 1.0,
            "periodic": not (slides or nodes["slides"].any() or (nodes["multiplier"] % 1).any()),
            "node": moved[0] if len(moved) == 1 else -1,
        }


def _guess(joint: SkeletonJoint) -> float:
    """Return the value that solving starts from: the joint's own guess, else mid-range, else 0."""
    guess = joint.guess
    if guess is None:
        guess = (joint.lower + joint.upper) / 2 if joint.upper - joint.lower < math.inf else 0.0
    return min(max(guess, joint.lower), joint.upper)


def _with_followers(skeleton: Skeleton, name: str) -> SkeletonJoint:
    """Return the joint with its limits narrowed, so that those that mimic it keep to theirs."""
    joint = skeleton.by_name[name]
    for follower in (other for other in skeleton.joints if other.mimic):
        driver, multiplier, offset = skeleton.driver(follower)
        if driver != name or multiplier == 0:
            continue
        ends = sorted((end - offset) / multiplier for end in (follower.lower, follower.upper))
        lower, upper = max(joint.lower, ends[0]), min(joint.upper, ends[1])
        if lower >= upper and joint.lower < joint.upper:
            problem = f"has limits that would lock '{name}', which it mimics; they are ignored"
            log.warning("%s", skeleton.error(follower, problem))
        elif lower < upper:
            joint = replace(joint, lower=lower, upper=upper)
        joint = replace(
            joint,
            velocity=min(joint.velocity, follower.velocity / abs(multiplier)),
            acceleration=min(joint.acceleration, follower.acceleration / abs(multiplier)),
        )
    return joint

"""Models every skeleton as a tree of one-axis joints, in metres and radians."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kinematics.solvers.spatial import IDENTITY, Pose, Vector
from storage.errors import InputError, quoted, suggest

MOVING = ("revolute", "continuous", "prismatic")
MOST_JOINTS = 5_000
_FROZEN = "has no range, so it cannot move; set its lower and upper limits apart"


class Mimic(NamedTuple):
    """Ties a joint to another: its value is multiplier × the other joint's + offset."""

    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True)
class SkeletonJoint:
    """A joint between two links, with its place, axis and limits."""

    name: str
    kind: str  # one of MOVING, or fixed; URDF's floating and planar load, but cannot be solved
    parent: str
    child: str
    origin: Pose = IDENTITY  # the child's frame in the parent's, when the value is 0
    axis: Vector = (0.0, 0.0, 1.0)  # a unit vector in the child's frame
    lower: float = -math.inf
    upper: float = math.inf
    velocity: float = math.inf  # per second
    acceleration: float = math.inf  # per second²
    guess: float | None = None  # where solving starts; by default in the middle of the limits
    mimic: Mimic | None = None
    line: int | None = None  # in its file
    caveats: tuple[str, ...] = ()  # what its file asks for and the solvers do otherwise
    fault: str | None = None  # why no chain may pass through it

    @property
    def frozen(self) -> bool:
        """Whether it is a joint that should move, but whose limits leave it no range."""
        return self.kind in MOVING and not self.mimic and self.lower == self.upper


@dataclass(frozen=True)
class Skeleton:
    """A tree of links and joints, which is checked as it is made."""

    name: str
    root: str
    joints: tuple[SkeletonJoint, ...]
    balls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # their x, y and z hinges
    radii: Mapping[str, float] = field(default_factory=dict)  # of links, for drawing
    up: str = "z"
    file: Path | None = None

    def __post_init__(self) -> None:
        self._check_tree()
        for joint in self.joints:
            self.driver(joint)

    @cached_property
    def by_name(self) -> dict[str, SkeletonJoint]:
        return {joint.name: joint for joint in self.joints}

    @cached_property
    def by_child(self) -> dict[str, SkeletonJoint]:
        """Each joint, by the name of the link that it carries."""
        return {joint.child: joint for joint in self.joints}

    @property
    def links(self) -> list[str]:
        """Every link but the hidden ones inside ball joints."""
        hidden = {self.by_name[hinge].child for ball in self.balls.values() for hinge in ball[1:]}
        return [self.root, *(joint.child for joint in self.joints if joint.child not in hidden)]

    def require_link(self, name: str) -> None:
        """Raise `InputError`, with a suggestion, unless there is a link of this name."""
        if name != self.root and name not in self.by_child:
            hint = suggest(name, self.links, MOST_JOINTS)
            if hint.endswith("?"):  # "did you mean ...?", which lists no others
                hint += f" The links are {', '.join(self.links)}"
            raise InputError(f"there is no link called {quoted(name)}; {hint}", file=self.file)

    def lineage(self, link: str) -> list[SkeletonJoint]:
        """Return the joints from the root to a link."""
        joints = []
        while link != self.root:
            joints.append(self.by_child[link])
            link = joints[-1].parent
        return joints[::-1]

    def driver(self, joint: SkeletonJoint) -> Mimic:
        """Follow a joint's mimics to the independent joint, with the net multiplier and offset."""
        multiplier, offset, seen = 1.0, 0.0, {joint.name}
        while joint.mimic:
            followed = joint.mimic.joint
            if followed not in self.by_name:
                hint = suggest(followed, self.by_name)
                raise self.error(joint, f"mimics {quoted(followed)}, which is no joint; {hint}")
            if followed in seen:
                raise self.error(joint, f"mimics {quoted(followed)}, which closes a loop of mimics")
            seen.add(followed)
            offset += multiplier * joint.mimic.offset
            multiplier *= joint.mimic.multiplier
            joint = self.by_name[followed]
        return Mimic(joint.name, multiplier if joint.kind in MOVING else 0.0, offset)

    def error(self, joint: SkeletonJoint, problem: str) -> InputError:
        """Make an error about a joint, which points at its line in the file."""
        return InputError(f"joint {quoted(joint.name)} {problem}", file=self.file, line=joint.line)

    def warnings(self, joints: Iterable[SkeletonJoint]) -> list[str]:
        """Return the warnings for solving with these joints: a line for each kind of caveat."""
        concerned: dict[str, list[SkeletonJoint]] = {}
        for joint in joints:
            for caveat in (*joint.caveats, *[_FROZEN] * joint.frozen):
                concerned.setdefault(caveat, []).append(joint)
        lines = []
        for caveat, (first, *others) in concerned.items():
            likewise = f" (likewise {', '.join(joint.name for joint in others)})" * bool(others)
            lines.append(str(self.error(first, caveat + likewise)))
        return lines

    def _check_tree(self) -> None:
        """Refuse too many joints, a repeated name, a loop, or a link that is cut off."""
        if len(self.joints) > MOST_JOINTS:
            raise InputError(f"has more joints than the limit of {MOST_JOINTS:,}", file=self.file)
        names: set[str] = set()
        children: dict[str, list[str]] = {}
        for joint in self.joints:
            if joint.name in names:
                raise self.error(joint, "is given twice; rename one")
            names.add(joint.name)
            if joint.child == self.root or self.by_child[joint.child] is not joint:
                problem = f"closes a loop at link {quoted(joint.child)}; a skeleton must be a tree"
                raise self.error(joint, problem)
            children.setdefault(joint.parent, []).append(joint.child)
        reached = [self.root]
        for link in reached:
            reached += children.pop(link, [])
        for joint in self.joints:
            if joint.parent in children:
                problem = (
                    f"hangs from {quoted(joint.parent)}, which is not joined to the root"
                    f" {quoted(self.root)}; {suggest(joint.parent, reached)}"
                )
                raise self.error(joint, problem)

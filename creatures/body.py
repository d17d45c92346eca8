"""A creature's parts, and the ways to look them up. `creatures.creature` checks that they fit."""

from collections.abc import Callable
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field

from creatures.parts import (
    Actuator,
    Anatomy,
    Colour,
    Joint,
    LinearActuator,
    Link,
    Sensor,
    Shape,
    Skin,
)
from storage import limits
from storage.schema import AnyCase, Integer, Name, Section
from storage.versions import CURRENT


class Body(Section):
    """The keys of a creature file. What only measures a creature takes one of these."""

    format: Annotated[Integer, Field(ge=1, le=CURRENT["creature"])] = CURRENT["creature"]
    """The file format's version."""
    name: Name = "creature"
    """Default: the file's name."""
    description: str | None = None
    """One line, for `evogait list`."""
    colour: Colour | None = None
    """A CSS name, or a code in quotes such as `"#e8714a"`. Default: one that its name picks."""
    habitat: Annotated[Literal["land", "water"], AnyCase] = "land"
    """`land`, or `water`: weightless, with drag and no ground."""
    links: Annotated[tuple[Link, ...], Field(min_length=1, max_length=limits.LINKS)]
    """Its rigid parts."""
    joints: Annotated[tuple[Joint, ...], Field(max_length=2 * limits.LINKS)] = ()
    """They must join all links into one piece, and may close loops."""
    actuators: Annotated[tuple[Actuator, ...], Field(max_length=2 * limits.LINKS)] | None = None
    """Default: one for each joint that is neither rigid nor sprung, nor moved by another's loop.

    A wheel on the ground gets a speed motor, and any other joint a servo.
    """
    sensors: Annotated[tuple[Sensor, ...], Field(max_length=limits.SENSORS)] | None = None
    """Default: touch at free ends (in water, two eyes), angle bands, and a course's ground."""
    anatomy: Anatomy | None = None
    """Its trunk, limbs, feet and pairs. Default: found from the drawing."""
    skin: Skin | None = None
    """A picture that it wears, which is cut among its links."""

    def link(self, name: str) -> Link:
        return self.links[self.link_index(name)]

    def link_index(self, name: str) -> int:
        return [link.name for link in self.links].index(name)

    def joint(self, name: str) -> Joint:
        return self.joints[self.joint_index(name)]

    def joint_index(self, name: str) -> int:
        return [joint.label for joint in self.joints].index(name)

    def anchor(self, joint: Joint) -> tuple[float, float]:
        """Where a joint's hinge is, as drawn, m."""
        return joint.at or self.link(joint.child).from_

    def piston_ends(self, piston: LinearActuator) -> tuple[tuple[float, float], ...]:
        """Where a piston is fixed to its parent and to its child, as drawn, m."""
        return (
            piston.from_ or _middle(self.link(piston.parent)),
            piston.to or _middle(self.link(piston.child)),
        )

    @property
    def has_wings(self) -> bool:
        return any(link.wing for link in self.links)

    @property
    def skins(self) -> list[Skin]:
        """Its own picture and those of its links, as far as they have any."""
        return [skin for skin in (self.skin, *(link.skin for link in self.links)) if skin]

    @property
    def tree_joints(self) -> list[Joint]:
        """The joints that hang each link from one parent: all but those that close loops."""
        parents: dict[str, str] = {}
        tree = []
        for joint in self.joints:
            top = joint.parent
            while top in parents:  # climb to the root of the parent's piece
                top = parents[top]
            if joint.child not in parents and joint.child != top:
                parents[joint.child] = joint.parent
                tree.append(joint)
        return tree

    @property
    def closing_joints(self) -> list[Joint]:
        """The joints that close loops, in the file's order."""
        in_tree = set(map(id, self.tree_joints))
        return [joint for joint in self.joints if id(joint) not in in_tree]

    @property
    def root(self) -> Link:
        """The link from which the tree of joints hangs."""
        children = {joint.child for joint in self.tree_joints}
        return next(link for link in self.links if link.name not in children)

    def joints_from_root(self) -> list[Joint]:
        """The tree's joints, each after the one that carries its parent."""
        tree, root = self.tree_joints, self.root.name
        ordered = [joint for joint in tree if joint.parent == root]
        for placed in ordered:
            ordered += [joint for joint in tree if joint.parent == placed.child]
        return ordered

    def joints_in_order(self) -> list[Joint]:
        """All joints as the step loop numbers them: from the root, then those that close loops."""
        return self.joints_from_root() + self.closing_joints

    def redrawn(self, move: Callable[[str, tuple[float, float]], tuple[float, float]]) -> Self:
        """A copy with the points of its links and pistons at `move(link's name, point)`.

        Hinges stay where they are, since each lies on two links.
        """

        def ends(link: Link, part: Link | Shape) -> dict[str, tuple[float, float]]:
            return {"from_": move(link.name, part.from_), "to": move(link.name, part.to)}

        def moved_link(link: Link) -> Link:
            shapes = tuple(shape.replace(**ends(link, shape)) for shape in link.shapes)
            centre = link.centre and move(link.name, link.centre)
            return link.replace(**ends(link, link), shapes=shapes, centre=centre)

        def moved_actuator(actuator: Actuator) -> Actuator:
            if not isinstance(actuator, LinearActuator):
                return actuator
            return actuator.replace(
                from_=actuator.from_ and move(actuator.parent, actuator.from_),
                to=actuator.to and move(actuator.child, actuator.to),
            )

        actuators = self.actuators and tuple(map(moved_actuator, self.actuators))
        return self.replace(links=tuple(map(moved_link, self.links)), actuators=actuators)


SameKind = TypeVar("SameKind", bound=Body)
"""For a function that returns a checked or a complete creature if it is given one."""


def _middle(link: Link) -> tuple[float, float]:
    return (link.from_[0] + link.to[0]) / 2, (link.from_[1] + link.to[1]) / 2

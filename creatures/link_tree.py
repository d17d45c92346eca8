"""A body's links as a tree that branches out from its trunk."""

import math

from creatures import geometry
from creatures.body import Body
from creatures.geometry import Vector
from creatures.parts import Joint


class LinkTree:
    """The links as they branch out from the trunk, whichever way round their joints were given."""

    def __init__(self, creature: Body, trunk: str) -> None:
        """Walk the joints breadth first from `trunk`, and note each link's neighbours."""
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

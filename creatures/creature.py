"""A whole creature, and the checks that its parts fit together."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from creatures.parts import (
    SMALLEST,
    Actuator,
    Anatomy,
    AngleSensor,
    AngularActuator,
    Colour,
    Joint,
    LengthSensor,
    LinearActuator,
    Link,
    Sensor,
)
from storage import limits
from storage.errors import quoted, suggest
from storage.schema import AnyCase, Integer, Invalid, Name, Section
from storage.versions import CURRENT


class Creature(Section):
    """A body in its rest pose, with y up. It is set down on the ground wherever it was drawn."""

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
    joints: Annotated[tuple[Joint, ...], Field(max_length=limits.LINKS)] = ()
    """They must join all links into one tree."""
    actuators: Annotated[tuple[Actuator, ...], Field(max_length=2 * limits.LINKS)] | None = None
    """Default: one for each joint that is neither rigid nor sprung."""
    sensors: Annotated[tuple[Sensor, ...], Field(max_length=limits.SENSORS)] | None = None
    """Default: touch at free ends (in water, two eyes), and two angle bands for each joint."""
    anatomy: Anatomy | None = None
    """Its trunk, limbs, feet and pairs. Default: found from the drawing."""

    def __repr__(self) -> str:
        return f"<Creature {self.name!r}: {len(self.links)} links, {len(self.joints)} joints>"

    __str__ = __repr__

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
    def root(self) -> Link:
        """The link that is no joint's child."""
        children = {joint.child for joint in self.joints}
        return next(link for link in self.links if link.name not in children)

    def joints_from_root(self) -> list[Joint]:
        """The joints, each after the one that carries its parent."""
        ordered = [joint for joint in self.joints if joint.parent == self.root.name]
        for placed in ordered:
            ordered += [joint for joint in self.joints if joint.parent == placed.child]
        return ordered

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        _require_unique([link.name for link in self.links], "links", "name")
        self._check_tree()
        _require_unique([joint.label for joint in self.joints], "joints", "name")
        self._check_actuators()
        self._check_sensors()
        if self.anatomy:
            from creatures.limbs import check_anatomy  # it measures the finished body

            check_anatomy(self, self.anatomy)
        return self

    def _require_link(self, name: str, *key: str | int) -> None:
        require_known(name, [link.name for link in self.links], "link", *key)

    def _require_joint(self, name: str, *key: str | int) -> None:
        require_known(name, [joint.label for joint in self.joints], "joint", *key)

    def _check_tree(self) -> None:
        piece = {link.name: link.name for link in self.links}
        children = set()
        for index, joint in enumerate(self.joints):
            self._require_link(joint.parent, "joints", index, "parent")
            self._require_link(joint.child, "joints", index, "child")
            kept, merged = piece[joint.parent], piece[joint.child]
            if kept == merged:
                problem = (
                    f"closes a loop of joints between {quoted(joint.parent)} and"
                    f" {quoted(joint.child)}; a body must be a tree, so remove one"
                )
                raise Invalid(problem, "joints", index)
            if joint.child in children:
                problem = f"{quoted(joint.child)} already has a parent; swap parent and child"
                raise Invalid(problem, "joints", index, "child")
            children.add(joint.child)
            piece = {name: kept if was == merged else was for name, was in piece.items()}
        first = self.links[0].name
        for index, link in enumerate(self.links):
            if piece[link.name] != piece[first]:
                problem = f"{quoted(link.name)} is not joined to {quoted(first)}; add a joint"
                raise Invalid(problem, "links", index)

    def _check_actuators(self) -> None:
        for index, actuator in enumerate(self.actuators or ()):
            key = ("actuators", index)
            if isinstance(actuator, AngularActuator):
                self._require_joint(actuator.joint, *key, "joint")
                if self.joint(actuator.joint).rigid:
                    raise Invalid("this joint is rigid: its limits are equal", *key, "joint")
                continue
            self._require_link(actuator.parent, *key, "parent")
            self._require_link(actuator.child, *key, "child")
            if actuator.parent == actuator.child:
                raise Invalid("must be another link than the parent", *key, "child")
            if math.dist(*self.piston_ends(actuator)) < SMALLEST:
                raise Invalid("is the same point as 'from'; move it", *key, "to")
            if actuator.range and actuator.range[0] <= 0:
                raise Invalid("lengths must be above 0", *key, "range")
        _require_unique([actuator.label for actuator in self.actuators or ()], "actuators")

    def _check_sensors(self) -> None:
        pistons = [a.name for a in self.actuators or () if isinstance(a, LinearActuator)]
        for index, sensor in enumerate(self.sensors or ()):
            key = ("sensors", index)
            if isinstance(sensor, AngleSensor):
                self._require_joint(sensor.joint, *key, "joint")
            elif isinstance(sensor, LengthSensor):
                require_known(sensor.actuator, pistons, "linear actuator", *key, "actuator")
            else:
                self._require_link(sensor.link, *key, "link")


def _middle(link: Link) -> tuple[float, float]:
    return (link.from_[0] + link.to[0]) / 2, (link.from_[1] + link.to[1]) / 2


def require_known(name: str, known: Sequence[str], what: str, *key: str | int) -> None:
    """Raise `Invalid` under `key`, with a suggestion, unless the name is a known one."""
    if name not in known:
        raise Invalid(f"there is no {what} called {quoted(name)}; {suggest(name, known)}", *key)


def _require_unique(names: Sequence[str], section: str, *key: str) -> None:
    for index, name in enumerate(names):
        if name in names[:index]:
            raise Invalid(f"two {section} go by {quoted(name)}", section, index, *key)

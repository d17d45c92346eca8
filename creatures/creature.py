"""A whole creature, and the checks that its parts fit together."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from pydantic import model_validator

from creatures import loops
from creatures.body import Body
from creatures.body_plans import check_anatomy
from creatures.parts import (
    SMALLEST,
    Actuator,
    AngleSensor,
    GroundSensor,
    LengthSensor,
    LinearActuator,
    Sensor,
    SpeedActuator,
)
from storage import limits
from storage.errors import quoted
from storage.schema import Invalid, require_known

_FARTHEST_VIEW = 100  # m


class Creature(Body):
    """A body in its rest pose, with y up. It is set down on the ground wherever it was drawn."""

    def __repr__(self) -> str:
        return f"<Creature {self.name!r}: {len(self.links)} links, {len(self.joints)} joints>"

    __str__ = __repr__

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        """Check that the links, joints, actuators, sensors and anatomy make one body."""
        _require_unique([link.name for link in self.links], "links", "name")
        self._check_joints()
        self._check_one_piece()
        locked = self._close_loops() if len(self.joints) >= len(self.links) else set()
        _require_unique([joint.label for joint in self.joints], "joints", "name")
        self._check_actuators(locked)
        self._check_sensors()
        if self.anatomy:
            check_anatomy(self, self.anatomy)
        if sum(len(skin.image) for skin in self.skins) > limits.PICTURE_TEXT:
            problem = f"its pictures are over the limit of {limits.PICTURE_TEXT / 1e3:g} kB in all"
            raise Invalid(f"{problem}; give them all as files, so that they are shrunk", "skin")
        return self

    def _require_link(self, name: str, *key: str | int) -> None:
        """Raise `Invalid`, at the file's key path `key`, unless a link has this name."""
        require_known(name, [link.name for link in self.links], "link", *key)

    def _require_joint(self, name: str, *key: str | int) -> None:
        """Raise `Invalid`, at the file's key path `key`, unless a joint goes by this name."""
        require_known(name, [joint.label for joint in self.joints], "joint", *key)

    def _check_joints(self) -> None:
        """Refuse a joint unless it is between two known links that have no other joint together."""
        pairs = set()
        for index, joint in enumerate(self.joints):
            self._require_link(joint.parent, "joints", index, "parent")
            self._require_link(joint.child, "joints", index, "child")
            if joint.parent == joint.child:
                raise Invalid("must be another link than the parent", "joints", index, "child")
            if (pair := frozenset((joint.parent, joint.child))) in pairs:
                problem = (
                    f"{quoted(joint.parent)} and {quoted(joint.child)} have a joint already, and a"
                    " loop takes three links; remove one"
                )
                raise Invalid(problem, "joints", index)
            pairs.add(pair)

    def _check_one_piece(self) -> None:
        """Label each link with the piece that the tree's joints make it part of, and compare."""
        piece = {link.name: link.name for link in self.links}
        for joint in self.tree_joints:
            kept, merged = piece[joint.parent], piece[joint.child]
            piece = {name: kept if was == merged else was for name, was in piece.items()}
        for index, joint in enumerate(self.joints):
            if piece[joint.parent] != piece[joint.child]:
                problem = f"{quoted(joint.child)} already has a parent; swap parent and child"
                raise Invalid(problem, "joints", index, "child")
        first = self.links[0].name
        for index, link in enumerate(self.links):
            if piece[link.name] != piece[first]:
                problem = f"{quoted(link.name)} is not joined to {quoted(first)}; add a joint"
                raise Invalid(problem, "links", index)

    def _close_loops(self) -> set[str]:
        """Give each closing joint its name and place. Returns the joints that the loops lock."""
        joints, closing = list(self.joints), set(map(id, self.closing_joints))
        for index, joint in enumerate(self.joints):
            if id(joint) in closing:
                try:
                    at = loops.closing_point(self, joint)
                except Invalid as error:
                    raise Invalid(str(error), "joints", index, *error.key) from None
                name = joint.name or f"{joint.parent}-{joint.child}"[: limits.NAME_LENGTH]
                joints[index] = joint.replace(name=name, at=at)
        vars(self)["joints"] = tuple(joints)  # frozen to its users; this is its construction
        return loops.locked_joints(self)

    def _check_actuators(self, locked: set[str]) -> None:
        """Refuse a motor on a stuck joint, a piston with bad ends, or a repeated name."""
        for index, actuator in enumerate(self.actuators or ()):
            key = ("actuators", index)
            if not isinstance(actuator, LinearActuator):
                self._require_joint(actuator.joint, *key, "joint")
                if self.joint(actuator.joint).rigid:
                    raise Invalid("this joint is rigid: its limits are equal", *key, "joint")
                if actuator.joint in locked:
                    problem = (
                        "this joint cannot move: its loop is rigid, as a triangle is. Add a link to"
                        " the loop, or remove the actuator"
                    )
                    raise Invalid(problem, *key, "joint")
                if isinstance(actuator, SpeedActuator) and self.joint(actuator.joint).limits:
                    problem = "a motor that holds a speed goes round; remove the joint's limits"
                    raise Invalid(problem, *key, "joint")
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
        """Refuse a sensor on a part that does not exist, or one that looks too far ahead."""
        pistons = [a.name for a in self.actuators or () if isinstance(a, LinearActuator)]
        for index, sensor in enumerate(self.sensors or ()):
            key = ("sensors", index)
            if isinstance(sensor, AngleSensor):
                self._require_joint(sensor.joint, *key, "joint")
            elif isinstance(sensor, LengthSensor):
                require_known(sensor.actuator, pistons, "linear actuator", *key, "actuator")
            else:
                self._require_link(sensor.link, *key, "link")
            if isinstance(sensor, GroundSensor) and max(map(abs, sensor.ahead)) > _FARTHEST_VIEW:
                raise Invalid(f"must be within {_FARTHEST_VIEW} m of the link", *key, "ahead")


if TYPE_CHECKING:

    class CompleteCreature(Creature):
        """A creature whose defaults are written out, as `creatures.defaults.complete` leaves it.

        Only the type checker tells the two apart, so that equal bodies compare as equal.
        """

        actuators: tuple[Actuator, ...]
        sensors: tuple[Sensor, ...]

else:
    CompleteCreature = Creature


def _require_unique(names: Sequence[str], section: str, *key: str) -> None:
    """Raise `Invalid` for the first repeated name, at `key` in that item of `section`."""
    for index, name in enumerate(names):
        if name in names[:index]:
            raise Invalid(f"two {section} go by {quoted(name)}", section, index, *key)

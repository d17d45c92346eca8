"""Adding, removing and setting a body's parts. Each function returns a new creature.

A body in the editor may be unfinished: it may have no links, or several loose pieces.
"""

import itertools
from collections.abc import Collection
from typing import Any, NamedTuple

from creatures.creature import Creature
from creatures.defaults import complete, default_sensors
from creatures.geometry import Vector
from creatures.parts import AngularActuator, End, Joint, Link, Sensor, TouchSensor
from storage.documents import Document
from storage.errors import InputError, quoted
from storage.schema import Section, validate
from viewer.editor import anatomy

NEW_LIMITS = (-60.0, 60.0)  # °
_STAND_IN = {"name": "link", "from": (0, 0), "to": (1, 0)}


class Part(NamedTuple):
    section: str  # "links", "joints", "actuators" or "sensors"
    row: int


def empty(name: str = "creature") -> Creature:
    return Creature.model_validate({"name": name, "links": [_STAND_IN]}).replace(links=())


def roots(body: Creature) -> list[str]:
    """A link for each loose piece."""
    children = {joint.child for joint in body.joints}
    return [link.name for link in body.links if link.name not in children]


def lineage(body: Creature, link: str) -> list[str]:
    """The link, its parent, and so on to its piece's root."""
    parents, line = {joint.child: joint.parent for joint in body.joints}, [link]
    while line[-1] in parents:
        line.append(parents[line[-1]])
    return line


def limb(body: Creature, link: str) -> list[str]:
    """The link and all that hang from it."""
    names = [link]
    for name in names:
        names += [joint.child for joint in body.joints if joint.parent == name]
    return names


def piece(body: Creature, link: str) -> list[str]:
    return limb(body, lineage(body, link)[-1])


def checked(body: Creature) -> Creature:
    """The same body, if it keeps every rule of a creature file that is not left to `finished`."""
    data, loose = body.replace(anatomy=None).plain(), roots(body)
    data["links"] = data["links"] or [_STAND_IN]
    data["joints"] += [
        {"name": f"loose piece {number}", "parent": loose[0], "child": name}
        for number, name in enumerate(loose[1:])
    ]
    validate(Creature, Document(data))
    return body


def finished(body: Creature) -> Creature:
    """The same body, if it can be saved and run: it is one piece, which its anatomy fits."""
    if not body.links:
        raise InputError("draw a link first")
    if len(loose := roots(body)) > 1:
        names = f"{quoted(loose[1])} is not joined to {quoted(loose[0])}"
        raise InputError(f"{names}; use Join, or delete one")
    try:
        validate(Creature, Document(body.plain()))
    except InputError as error:
        if error.key[:1] == ("anatomy",):
            raise InputError(f"its anatomy does not fit: {error.problem}") from None
        raise
    return body


def unused_name(body: Creature, stem: str) -> str:
    taken = {link.name for link in body.links} | {joint.label for joint in body.joints}
    return next(name for n in itertools.count(1) if (name := f"{stem}{n}") not in taken)


def add_link(body: Creature, a: Vector, b: Vector, parent: str | None = None) -> Creature:
    """With a `parent`, it is hinged to that link at `a`."""
    link = validate(Link, Document({"name": unused_name(body, "link"), "from": a, "to": b}))
    body = body.replace(links=(*body.links, link))
    return add_joint(body, parent, link.name) if parent else checked(body)


def add_joint(body: Creature, parent: str, child: str, at: Vector | None = None) -> Creature:
    """It gets a motor and angle sensors, even where the body lists its own."""
    name = unused_name(body, "joint") if child in (each.label for each in body.joints) else None
    at = None if at == body.link(child).from_ else at
    joint = Joint(name=name, parent=parent, child=child, at=at, limits=NEW_LIMITS)
    body = body.replace(joints=(*body.joints, joint))
    if body.actuators is not None:
        body = body.replace(actuators=(*body.actuators, AngularActuator(joint=joint.label)))
    if body.sensors is not None:
        bands = [s for s in default_sensors(body) if getattr(s, "joint", None) == joint.label]
        body = body.replace(sensors=(*body.sensors, *bands))
    return anatomy.with_new_limb(checked(body), child)


def listed(body: Creature, section: str) -> tuple[Any, ...]:
    """A section's parts. Where it is left to its default, those that the default gives."""
    if (parts := getattr(body, section)) is not None:
        return tuple(parts)
    if not body.links:
        return ()
    if section == "sensors":
        return default_sensors(body)
    return tuple(AngularActuator(joint=each.label) for each in complete(body).actuators or ())


def remove(body: Creature, part: Part) -> Creature:
    """With whatever names it. What hung from a link or a joint stays, as a loose piece."""
    kept = tuple(each for row, each in enumerate(listed(body, part.section)) if row != part.row)
    if part.section == "links":
        return only(body, [link.name for link in kept])
    body = body.replace(**{part.section: kept})
    return only(body, [link.name for link in body.links])


def reset(body: Creature, section: str) -> Creature:
    """Back to its default. Sensors go with the pistons that they read."""
    return only(body.replace(**{section: None}), [link.name for link in body.links])


def only(body: Creature, links: Collection[str]) -> Creature:
    """These links, and the parts that name nothing else."""
    joints = tuple(j for j in body.joints if j.parent in links and j.child in links)
    known = dict.fromkeys(("link", "parent", "child"), links)
    known["joint"] = [joint.label for joint in joints]

    def whole(parts: tuple[Any, ...] | None) -> tuple[Any, ...] | None:
        return parts and tuple(
            part
            for part in parts
            if all(getattr(part, key) in names for key, names in known.items() if key in vars(part))
        )

    actuators = whole(body.actuators)
    known["actuator"] = [actuator.label for actuator in actuators or ()]
    kept = tuple(link for link in body.links if link.name in links)
    return body.replace(
        links=kept,
        joints=joints,
        actuators=actuators,
        sensors=whole(body.sensors),
        anatomy=anatomy.keeping(body, links),
    )


def set_value(body: Creature, part: Part | None, key: str, value: Any) -> Creature:
    """`key` and `value` are as in a file, such as "spring.ks" and "0.1". None is the default.

    With no `part`, the key is the creature's own.
    """
    if part is None:
        heading = validate(Creature, Document({key: value, "links": [_STAND_IN]}))
        return body.replace(**{key: getattr(heading, key)})
    parts = list(listed(body, part.section))
    parts[part.row] = _with_value(parts[part.row], key, value)
    changed = _renamed(body, body.replace(**{part.section: tuple(parts)}))
    if changed.actuators and part.section == "joints" and parts[part.row].rigid:
        free = (a for a in changed.actuators if getattr(a, "joint", "") != parts[part.row].label)
        changed = changed.replace(actuators=tuple(free))
    return checked(changed)


def _with_value(part: Section, key: str, value: Any) -> Section:
    data = part.model_dump(mode="json", exclude_defaults=True)
    outer, _, inner = key.partition(".")
    if inner:
        entries = data.get(outer, {}) | {inner: value}
        value = {name: each for name, each in entries.items() if each is not None} or None
    return validate(type(part), Document(data | {outer: value}))


def _renamed(before: Creature, body: Creature) -> Creature:
    """With every mention of a link, joint or piston that has a new name brought up to date."""

    def updated(parts: Any, **changes: dict[str, str]) -> Any:
        return parts and tuple(
            part.replace(
                **{k: new[v] for k, new in changes.items() if (v := vars(part).get(k)) in new}
            )
            for part in parts
        )

    links = {old.name: new.name for old, new in zip(before.links, body.links, strict=True)}
    joints = updated(body.joints, parent=links, child=links)
    labels = {old.label: new.label for old, new in zip(before.joints, joints, strict=True)}
    pairs = zip(before.actuators or (), body.actuators or (), strict=False)
    pistons = {old.label: new.label for old, new in pairs if old.type == "linear"}
    return body.replace(
        joints=joints,
        actuators=updated(body.actuators, parent=links, child=links, joint=labels),
        sensors=updated(body.sensors, link=links, joint=labels, actuator=pistons),
        anatomy=anatomy.renamed(body.anatomy, links),
    )


def add_part(body: Creature, section: str, part: Sensor | AngularActuator) -> Creature:
    return checked(body.replace(**{section: (*listed(body, section), part)}))


def toggle_touch(body: Creature, link: str, end: End) -> Creature:
    sensor, sensors = TouchSensor(link=link, end=end), listed(body, "sensors")
    if (others := tuple(s for s in sensors if s.label != sensor.label)) != sensors:
        return body.replace(sensors=others)
    return add_part(body, "sensors", sensor)


def toggle_motor(body: Creature, joint: str) -> Creature:
    for row, actuator in enumerate(listed(body, "actuators")):
        if getattr(actuator, "joint", None) == joint:
            return remove(body, Part("actuators", row))
    return add_part(body, "actuators", AngularActuator(joint=joint))

"""Adds, removes and sets a body's parts. Each function returns a new creature.

A body in the editor may be unfinished: it may have no links, or several loose pieces.
"""

import itertools
import math
import statistics
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from creatures import geometry
from creatures.creature import Creature
from creatures.defaults import default_sensors
from creatures.geometry import Vector
from creatures.parts import Actuator, AngularActuator, End, Joint, Link, Sensor, TouchSensor
from storage.documents import Document
from storage.errors import InputError, quoted
from storage.schema import Section
from storage.validation import validate
from viewer.editor import anatomy, driving, topology

NEW_LIMITS = (-60.0, 60.0)  # °
_FIRST_RADIUS, _STOUTEST = 0.05, 0.25  # of a new link's length
_PLACEHOLDER_LINK = {"name": "link", "from": (0, 0), "to": (1, 0)}


class Part(NamedTuple):
    """Points at one part of a body, by its section and its row there."""

    section: str  # "links", "joints", "actuators" or "sensors"
    row: int


def empty(name: str = "creature") -> Creature:
    """Make a body that has no links yet."""
    return Creature.model_validate({"name": name, "links": [_PLACEHOLDER_LINK]}).replace(links=())


def checked(body: Creature) -> Creature:
    """Return the body if it keeps the rules of a creature file, or else raise an InputError.

    Its anatomy is ignored, and stand-in joints tie its loose pieces: `finished` checks those two.
    """
    data, loose = body.replace(anatomy=None).plain(), topology.roots(body)
    data["links"] = data["links"] or [_PLACEHOLDER_LINK]
    data["joints"] += [
        {"name": f"loose piece {number}", "parent": loose[0], "child": name}
        for number, name in enumerate(loose[1:])
    ]
    validate(Creature, Document(data))
    return body


def finished(body: Creature) -> Creature:
    """Return the body if it can be saved and run, or else raise an InputError."""
    if not body.links:
        raise InputError("draw a link first")
    if len(loose := topology.roots(body)) > 1:
        names = f"{quoted(loose[1])} is not joined to {quoted(loose[0])}"
        raise InputError(f"{names}; use Join, or delete one")
    try:
        validate(Creature, Document(body.plain()))
    except InputError as error:
        if error.key[:1] == ("anatomy",):
            raise InputError(f"its anatomy does not fit: {error.problem}") from None
        raise
    return body


def names_in(body: Creature) -> set[str]:
    """Collect the names of the body's links, joints and actuators."""
    labels = {each.label for each in (*body.joints, *(body.actuators or ()))}
    return labels | {link.name for link in body.links}


def unused_name(body: Creature, stem: str) -> str:
    """Make a name for a new part, such as `link3`."""
    taken = names_in(body)
    return next(name for n in itertools.count(1) if (name := f"{stem}{n}") not in taken)


def keeping_radii(
    before: Creature, body: Creature, copies: Mapping[str, str] | None = None
) -> Creature:
    """Write out the radii that the edit from `before` would otherwise change.

    The default radius follows the mean link length. `copies` maps links to their new copies.
    """
    usual = {k.name: geometry.link_radius(before, k) for k in before.links if k.radius is None}
    usual |= {copy: usual[name] for name, copy in (copies or {}).items() if name in usual}

    def kept(link: Link) -> Link:
        radius = usual.get(link.name)
        same = link.radius or radius in (None, geometry.link_radius(body, link))
        return link if same else link.replace(radius=radius)

    return body.replace(links=tuple(map(kept, body.links)))


def add_link(
    body: Creature,
    a: Vector,
    b: Vector,
    parent: str | None = None,
    stem: str = "link",
    **values: Any,
) -> Creature:
    """Add a link from `a` to `b`, hinged at `a` to its `parent` if it has one.

    Its name begins with `stem`, and `values` are its further keys in a file.
    """
    data = {"name": unused_name(body, stem), "from": a, "to": b}
    link = validate(Link, Document(data | {"radius": _new_radius(body, math.dist(a, b))} | values))
    body = keeping_radii(body, body.replace(links=(*body.links, link)))
    return add_joint(body, parent, link.name) if parent else checked(body)


def _new_radius(body: Creature, length: float) -> float | None:
    """Choose a new link's radius: the median, less discs and wings, but capped by its length."""
    if not length:
        return None
    radii = [geometry.link_radius(body, k) for k in body.links if k.length and not k.wing]
    usual = statistics.median_low(radii) if radii else _FIRST_RADIUS * length
    return max(geometry.tidy(min(usual, _STOUTEST * length)), 1e-4)


def add_joint(body: Creature, parent: str, child: str, at: Vector | None = None) -> Creature:
    """Hinge a loose piece's root to a link, with a servo, limits and angle sensors.

    Where the body lists its actuators, sensors or limbs, the new ones are added to those lists.
    """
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
    """List a section's parts, or those that its default gives."""
    if (parts := getattr(body, section)) is not None:
        return tuple(parts)
    if section == "actuators":
        return driving.actuators(body)
    return default_sensors(body) if body.links else ()


def find_again(before: Creature, body: Creature, part: Part | None) -> Part | None:
    """Find a selected link, joint or muscle again after an edit. None if it has gone."""
    if part is None:
        return None

    def names(each: Creature) -> dict[int, str]:
        """The name of each link, joint or muscle in the part's section, by its row."""
        if part.section == "actuators":
            return {row: muscle.name for row, muscle in driving.muscles(each).items()}
        if part.section == "joints":
            return {row: joint.label for row, joint in enumerate(each.joints)}
        return {row: link.name for row, link in enumerate(each.links)}

    old, new = names(before), names(body)
    for row, name in new.items():
        if name == old.get(part.row):
            return part._replace(row=row)
    return part if part.row in old and old.keys() == new.keys() else None  # it was renamed


def remove(body: Creature, part: Part) -> Creature:
    """Delete a part and whatever names it. What hung from it alone stays, as a loose piece."""
    kept = tuple(each for row, each in enumerate(listed(body, part.section)) if row != part.row)
    if part.section == "links":
        return keeping_radii(body, only(body, [link.name for link in kept]))
    if part.section == "joints":
        body = topology.keeping_joints(body, kept)
    else:
        body = body.replace(**{part.section: kept})
    return only(body, [link.name for link in body.links])


def reset(body: Creature, section: str) -> Creature:
    """Put a section back to its default. Sensors go with the muscles that they read."""
    return only(body.replace(**{section: None}), [link.name for link in body.links])


def only(body: Creature, links: Collection[str]) -> Creature:
    """Keep only these links, and the joints, actuators and sensors that need no others."""
    left = anatomy.keeping(body, links)
    joints = [joint for joint in body.joints if joint.parent in links and joint.child in links]
    body = topology.keeping_joints(body, joints)
    known = dict.fromkeys(("link", "parent", "child"), links)
    known["joint"] = [joint.label for joint in body.joints]

    def still_attached(parts: tuple[Any, ...] | None) -> tuple[Any, ...] | None:
        """Keep the parts that mention only what is known."""
        return parts and tuple(
            part
            for part in parts
            if all(getattr(part, key) in names for key, names in known.items() if key in vars(part))
        )

    actuators = still_attached(body.actuators)
    known["actuator"] = [actuator.label for actuator in actuators or ()]
    kept = tuple(link for link in body.links if link.name in links)
    sensors = still_attached(body.sensors)
    return body.replace(links=kept, actuators=actuators, sensors=sensors, anatomy=left)


def set_value(body: Creature, part: Part | None, key: str, value: Any) -> Creature:
    """Set one value of a part, or of the creature itself if `part` is None.

    `key` and `value` are as in a file, such as "spring.ks" and "0.1". None is the default.
    """
    if part is None:
        heading = validate(Creature, Document({key: value, "links": [_PLACEHOLDER_LINK]}))
        return body.replace(**{key: getattr(heading, key)})
    parts = list(listed(body, part.section))
    if value is None and key in ("name", "at") and parts[part.row] in body.closing_joints:
        raise InputError("a joint that closes a loop needs a name and a place of its own")
    parts[part.row] = _with_value(parts[part.row], key, value)
    changed = _renamed(body, body.replace(**{part.section: tuple(parts)}))
    if part.section == "joints" and key == "limits":
        changed = driving.without_conflicts(body, changed)  # a rigid joint may lock a whole loop
    return checked(keeping_radii(body, changed))


def _with_value(part: Section, key: str, value: Any) -> Section:
    """Validate a copy of a part with one value changed. The key may have one dot."""
    data = part.model_dump(mode="json", exclude_defaults=True)
    outer, _, inner = key.partition(".")
    if inner:
        entries = data.get(outer, {}) | {inner: value}
        value = {name: each for name, each in entries.items() if each is not None} or None
    return validate(type(part), Document(data | {outer: value}))


def with_names(part: Any, **new_names: Mapping[str, str]) -> Any:
    """Rename what a part mentions. Each keyword is a key, such as `joint`, with its new names."""
    old = vars(part)
    return part.replace(**{k: new[old[k]] for k, new in new_names.items() if old.get(k) in new})


def _renamed(before: Creature, body: Creature) -> Creature:
    """Bring up to date every mention of a link, joint or muscle that has a new name."""

    def updated(parts: Any, **new_names: Mapping[str, str]) -> Any:
        return parts and tuple(with_names(part, **new_names) for part in parts)

    links = {old.name: new.name for old, new in zip(before.links, body.links, strict=True)}
    joints = updated(body.joints, parent=links, child=links)
    labels = {old.label: new.label for old, new in zip(before.joints, joints, strict=True)}
    pairs = zip(before.actuators or (), body.actuators or (), strict=False)
    muscles = {old.label: new.label for old, new in pairs if old.type == "linear"}
    return body.replace(
        joints=joints,
        actuators=updated(body.actuators, parent=links, child=links, joint=labels),
        sensors=updated(body.sensors, link=links, joint=labels, actuator=muscles),
        anatomy=anatomy.renamed(body.anatomy, links),
    )


def add_part(body: Creature, section: str, part: Sensor | Actuator) -> Creature:
    """Append a sensor or an actuator to its section, after any that the default gave."""
    return checked(body.replace(**{section: (*listed(body, section), part)}))


def toggle_touch(body: Creature, link: str, end: End) -> Creature:
    """Add a touch sensor at a link's end, or remove the one that is there."""
    sensor, sensors = TouchSensor(link=link, end=end), listed(body, "sensors")
    if (others := tuple(s for s in sensors if s.label != sensor.label)) != sensors:
        return body.replace(sensors=others)
    return add_part(body, "sensors", sensor)

"""Lists the side panel's rows for a link, a joint, a muscle or the whole body."""

import functools
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from creatures import geometry
from creatures.body_plans import plan_of
from creatures.creature import Creature
from creatures.defaults import complete
from creatures.limbs import BodyPlan, Limb
from creatures.parts import AngleSensor, EyeSensor, GroundSensor, LengthSensor
from storage.errors import InputError, quoted
from storage.schema import Invalid, parse_number
from viewer.editor import (
    anatomy,
    dressing,
    driving,
    fittings,
    mirroring,
    shaping,
    structure,
    topology,
    twins,
)
from viewer.editor.messages import cautions, sentence
from viewer.editor.rows import ButtonRow, Choice, Edit, Field, HeadingRow, Note, Row, Switch
from viewer.editor.structure import Part

_PAIRS = ("from", "to", "at", "limits", "range", "centre", "ahead")
_MOTOR_FIELDS = {
    "servo": {
        "range": "range, °",
        "max_torque": "torque, N·m",
        "ks": "ks, N·m/°",
        "kd": "kd, N·m·s/°",
    },
    "speed": {"range": "speeds, °/s", "max_torque": "torque, N·m"},
    "none": {},
}
_MUSCLE_FIELDS = {"range": "range, m", "max_force": "force, N", "ks": "ks, N/m", "kd": "kd, N·s/m"}
_FRAGILE = {None: "auto", True: "yes", False: "no"}
_VIEW_AHEAD = 0.5, 1.0  # body lengths that a new ground sensor watches


def rows_for(body: Creature, part: Part | None) -> list[Row]:
    """List the panel's rows for a selected part, or for the whole body if there is none."""
    form = _Form(body)
    sections = {"links": form.link, "joints": form.joint, "actuators": form.muscle}
    return list(sections[part.section](part) if part else form.whole())


def _written(value: Any) -> str:
    """Write a value with every digit, so that accepting a field as it stands changes nothing."""
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _read(key: str, text: str) -> Any:
    """Read typed text as the value of a key in a file. Empty text is None, the default."""
    if key in _PAIRS and text.strip():
        return re.findall(r"[^\s,;°\[\]()]+", text)
    return text.strip() or None


def _lookup(data: Any, key: str) -> Any:
    """Find the value of a dotted key, such as `spring.ks`. None if it is not set."""
    for name in key.split("."):
        data = data and data.get(name)
    return data


def _limbs_in_words(plan: BodyPlan) -> str:
    """Name the trunk and count the limbs, in one sentence."""
    single = [limb for limb in plan.limbs if limb not in plan.paired]

    def legs(limbs: Iterable[Limb]) -> int:
        return sum(bool(limb.feet) for limb in limbs)

    leg_pairs = sum(legs(pair) > 0 for pair in plan.pairs)
    counts = [
        (leg_pairs, "pair{} of legs"),
        (legs(single), "unpaired leg{}"),
        (len(plan.pairs) - leg_pairs, "pair{} of arms"),
        (len(single) - legs(single), "limb{} with no foot"),
    ]
    parts = [f"{count} {words.format('s' * (count > 1))}" for count, words in counts if count]
    return f"The trunk is {quoted(plan.trunk)}, with {', '.join(parts) or 'no limbs'}."


class _Form:
    """Makes the rows for one body. Each row's edit starts from that body."""

    def __init__(self, body: Creature) -> None:
        self._body, self._complete = body, complete(body) if body.links else body
        self._sensors = structure.listed(body, "sensors")
        self._actuators = structure.listed(body, "actuators")
        self._plan = plan_of(body)

    def _field(self, label: str, part: Part | None, key: str, default: str = "") -> Field:
        """Make the field for one key of a part. It shows the key's default while it is not set."""
        own, filled = (
            structure.listed(body, part.section)[part.row] if part else body
            for body in (self._body, self._complete)
        )

        def edit(text: str) -> Creature:
            """The body with this key set to the typed text. A link's end moves joined ends too."""
            changed = structure.set_value(self._body, part, key, _read(key, text))
            if part and part.section == "links" and key in shaping.ENDS:
                link = changed.links[part.row]
                return shaping.move_end(self._body, link.name, key, link.end(key))
            return changed

        text, usual = (_written(_lookup(each.plain(), key)) for each in (own, filled))
        return Field(label, text, default or usual, edit)

    def _do(self, function: Callable[..., Creature], *arguments: Any) -> Edit:
        """Make the edit that calls a function on the body."""
        return functools.partial(function, self._body, *arguments)

    def _sensor_ranges(self, label: str, key: str, name: str) -> Iterator[Row]:
        """Yield a field for the range of each eye, angle or length sensor whose `key` is `name`."""
        mine = [row for row, sensor in enumerate(self._sensors) if vars(sensor).get(key) == name]
        banded = (row for row in mine if self._sensors[row].type not in ("touch", "ground"))
        for number, part in enumerate((Part("sensors", row) for row in banded), 1):
            field = self._field(label.format(number), part, "range")
            yield field._replace(remove=self._do(structure.remove, part))

    def whole(self) -> Iterator[Row]:
        """Yield the rows for the creature itself, with any warnings about it."""
        body, water = self._body, self._body.habitat == "water"
        yield HeadingRow("Creature")
        yield self._field("name", None, "name")
        yield self._field("description", None, "description")
        yield self._field("colour", None, "colour", "teal, or #e8714a")
        habitat = self._do(structure.set_value, None, "habitat", "land" if water else "water")
        yield Switch("lives in water", water, habitat)
        if body.skin:
            yield from self._picture(None)
        if not body.links:
            yield Note("Drag on the grid to draw a link. Start on another link to hinge it there.")
            return
        if body.skin and self._plan and anatomy.neighbouring_legs(self._plan):
            yield ButtonRow("Pair the legs, two by two", self._do(anatomy.with_neighbours_paired))
            yield Note("Only four legs in two pairs can gallop. Or press T for a leg's twin.")
        counts = {
            "link": len(body.links),
            "loop": len(body.closing_joints),
            "motor": len(driving.motors(body)),
            "muscle": len(driving.muscles(body)),
            "sensor": len(self._sensors),
        }
        parts = ", ".join(f"{n} {word}{'s' * (n > 1)}" for word, n in counts.items() if n)
        size = f"{geometry.total_mass(body):.3g} kg, {geometry.body_length(body):.3g} m across"
        yield Note(f"{parts}. {size}.")
        yield Note("Click a link, a joint or a muscle to see its values. Grey ones are defaults.")
        if body.actuators is not None:
            label = "Reset all motors to servos"
            if driving.muscles(body):
                label = "Reset to servos, with no muscles"
            yield ButtonRow(label, self._do(structure.reset, "actuators"))
        if body.sensors is not None:
            yield ButtonRow("Reset all sensors", self._do(structure.reset, "sensors"))
        if body.habitat == "land" and not any(each.type == "ground" for each in self._sensors):
            yield Note(
                "On stairs, hurdles or gaps it also gets ground sensors."
                if body.sensors is None
                else "It has no ground sensor to see steps by. Select a link to add one."
            )
        yield from self._anatomy()
        try:
            warnings = cautions(structure.finished(body))
        except InputError as error:
            warnings = [error.problem]
        for warning in warnings:
            yield Note(sentence(warning), alert=True)

    def _picture(self, link: int | None) -> Iterator[Row]:
        """Yield the rows for the picture of the link in row `link`, or with None the body's."""
        body, corners = self._body, dressing.corners(self._body, link)

        def resized(text: str) -> Creature:
            try:
                return dressing.with_height(body, link, parse_number(text))
            except Invalid as error:
                raise InputError(str(error)) from None

        yield HeadingRow("Picture" if link is None else "Its own picture")
        remove = self._do(dressing.with_skin, link, None) if corners else None
        hint = "another file" if corners else "a PNG or a JPEG"
        yield Field("picture", "", hint, functools.partial(dressing.dressed, body, link), remove)
        if corners:
            yield Field("height, m", f"{corners[0][1] - corners[2][1]:.3g}", "", resized)
            edits = {
                "flip": self._do(dressing.flipped, link),
                "turn": self._do(dressing.turned, link),
            }
            if link is None and body.links:
                yield Choice("to face right", "", {"flip": self._do(mirroring.mirrored)})
                yield Choice("picture only", "", edits)
            else:
                yield Choice("to face right", "", edits)
        if link is None and any(each.bind for each in body.links):
            yield ButtonRow("Cut it afresh in this pose", self._do(dressing.unbound))

    def _anatomy(self) -> Iterator[Row]:
        """Yield the rows that sum up the limbs, and say which of the anatomy was set by hand."""
        given = self._body.anatomy
        if self._plan or given:
            yield HeadingRow("Anatomy")
        if self._plan:
            yield Note(_limbs_in_words(self._plan))
        if given and given.plain():
            yield Note(f"Set, and not found from the drawing: {', '.join(given.plain())}.")
            yield ButtonRow("Find it all from the drawing", self._do(structure.reset, "anatomy"))

    def _place_in_plan(self, link: str, plan: BodyPlan) -> Iterator[Row]:
        """Yield the rows that make a link a foot or the trunk, or give its limb a twin."""

        def validated(change: Callable[[Creature, str], Creature]) -> Edit:
            return lambda: structure.finished(change(self._body, link))

        yield HeadingRow("Anatomy")
        if link == plan.trunk:
            yield Note("This is the trunk.")
            return
        limb = next((limb for limb in plan.limbs if link in limb.links), None)
        twin = plan.twin(limb)
        if limb:
            yield Switch("foot: it walks on it", link in plan.feet, validated(anatomy.toggle_foot))
        if twin:
            yield Note(f"Its limb is paired with {quoted(twin.name)}.")
        elif limb and plan.trunk not in topology.limb(self._body, limb.name):
            yield ButtonRow("Give its limb a twin", self._do(twins.add_twin, limb.name))
        yield ButtonRow("Make it the trunk", validated(anatomy.with_trunk))

    def link(self, part: Part) -> Iterator[Row]:
        """Yield the rows for a link and its sensors, and for a wheel's motor."""
        link = self._body.links[part.row]
        axle = driving.axle(self._body, link)
        yield HeadingRow("Wing" if link.wing else "Wheel" if axle else "Link")
        for label in ("name", "mass, kg", "radius, m", "friction"):
            yield self._field(label, part, label.partition(",")[0])
        if not link.length:
            yield self._field("hub, m", part, "from")
        else:
            yield from (self._field(f"{end}, m", part, end) for end in shaping.ENDS)
            wing = self._do(structure.set_value, part, "wing", not link.wing)
            yield Switch("wing: it gives lift", bool(link.wing), wing)
        if link.wing:
            yield self._field("span, m", part, "width")
        if axle:
            yield from self._motor(axle.label)
        yield self._field("layer", part, "layer", "guessed")
        marks = {
            word: self._do(structure.set_value, part, "fragile", value)
            for value, word in _FRAGILE.items()
        }
        yield Choice("fragile", _FRAGILE[link.fragile], marks)
        if link.fragile or link.heel:
            yield self._field("heel", part, "heel", "from, or to")
        yield self._field("colour", part, "colour", "the creature's")
        yield self._field("drawn eye", part, "eye", "from, or to")
        if self._plan:
            yield from self._place_in_plan(link.name, self._plan)
        yield HeadingRow("Sensors")
        labels = {sensor.label for sensor in self._sensors}
        for end in shaping.ENDS:
            toggle = self._do(structure.toggle_touch, link.name, end)
            yield Switch(f"touch at '{end}'", f"touch {link.name}.{end}" in labels, toggle)
        yield from self._sensor_ranges("eye {}, °", "link", link.name)
        eye = EyeSensor(link=link.name, range=(0, 180))
        yield ButtonRow("Add an eye", self._do(structure.add_part, "sensors", eye))
        yield from self._ground_sensors(link.name)
        yield from self._picture(part.row)
        yield ButtonRow("Delete this link", self._do(structure.remove, part))

    def _ground_sensors(self, link: str) -> Iterator[Row]:
        """Yield the stretch and the range of a link's ground sensors, and a way to add one."""
        rows = (r for r, s in enumerate(self._sensors) if s.type == "ground" and s.link == link)
        for number, part in enumerate((Part("sensors", row) for row in rows), 1):
            field = self._field(f"ground {number}, m", part, "ahead")
            yield field._replace(remove=self._do(structure.remove, part))
            yield self._field(f"its rise {number}, m", part, "range")
        if self._body.habitat == "land":
            size = geometry.body_length(self._body)
            near, far = (min(geometry.tidy(share * size), 100) for share in _VIEW_AHEAD)
            sensor = GroundSensor(link=link, ahead=(near, far))
            yield ButtonRow("Add a ground sensor", self._do(structure.add_part, "sensors", sensor))

    def muscle(self, part: Part) -> Iterator[Row]:
        """Yield the rows for a muscle and its length sensors."""
        muscle = driving.muscles(self._body)[part.row]
        length = geometry.tidy(math.dist(*self._body.piston_ends(muscle)))
        yield HeadingRow("Muscle")
        yield Note(f"From {quoted(muscle.parent)} to {quoted(muscle.child)}: {length:g} m.")
        yield self._field("name", part, "name")
        for key, label in (_MUSCLE_FIELDS | {"from": "from, m", "to": "to, m"}).items():
            yield self._field(label, part, key)
        yield HeadingRow("Sensors")
        yield from self._sensor_ranges("length {}, m", "actuator", muscle.name)
        band = LengthSensor(actuator=muscle.name, range=(length, min(2 * length, 1e5)))
        yield ButtonRow("Add a length sensor", self._do(structure.add_part, "sensors", band))
        yield ButtonRow("Delete this muscle", self._do(structure.remove, part))

    def _motor(self, joint: str) -> Iterator[Row]:
        """Yield the choice of a joint's motor and that motor's values, or why it can have none."""
        if joint not in driving.movable_joints(self._body):
            cause = "Its limits are equal" if self._body.joint(joint).rigid else "Its loop is rigid"
            yield Note(f"{cause}, so it cannot turn and takes no motor.")
            return
        kind = fittings.motor_kind(self._body, joint)
        edits = {name: self._do(fittings.set_motor, joint, name) for name in fittings.MOTORS}
        yield Choice("motor", kind, edits)
        for row, motor in enumerate(self._actuators):
            if vars(motor).get("joint") == joint:
                for key, label in _MOTOR_FIELDS[kind].items():
                    yield self._field(label, Part("actuators", row), key)

    def joint(self, part: Part) -> Iterator[Row]:
        """Yield the rows for a joint, its motor and its angle sensors."""
        joint = self._body.joints[part.row]
        closes = " It closes a loop." * (joint.label in topology.closing_names(self._body))
        yield HeadingRow("Joint")
        yield Note(f"Between {quoted(joint.parent)} and {quoted(joint.child)}.{closes}")
        yield self._field("name", part, "name")
        if fittings.motor_kind(self._body, joint.label) != "speed":  # which must turn freely
            yield self._field("limits, °", part, "limits", "turns freely")
        yield self._field("as drawn, °", part, "angle")
        yield self._field("spring, N·m/°", part, "spring.ks", "none")
        yield from self._motor(joint.label)
        yield HeadingRow("Sensors")
        yield from self._sensor_ranges("angle {}, °", "joint", joint.label)
        band = AngleSensor(joint=joint.label, range=(joint.angle, max(joint.angle, 180)))
        yield ButtonRow("Add an angle sensor", self._do(structure.add_part, "sensors", band))
        yield ButtonRow("Delete this joint", self._do(structure.remove, part))

"""What the side panel offers for a link, a joint or the whole body, as plain rows."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from creatures import geometry
from creatures.advice import advice
from creatures.creature import Creature
from creatures.defaults import complete
from creatures.limbs import BodyPlan, Limb, plan_of
from creatures.misfits import misfit
from creatures.parts import AngleSensor, EyeSensor
from storage.errors import InputError, quoted
from viewer.editor import anatomy, shaping, structure, twins
from viewer.editor.structure import Part

Edit = Callable[[], Creature]
_PAIRS = ("from", "to", "at", "limits", "range", "centre")


class Heading(NamedTuple):
    label: str


class Note(NamedTuple):
    label: str
    alert: bool = False


class Field(NamedTuple):
    label: str
    text: str
    default: str  # shown while the text is empty
    edit: Callable[[str], Creature]
    remove: Edit | None = None


class Switch(NamedTuple):
    label: str
    on: bool
    edit: Edit


class Command(NamedTuple):
    label: str
    edit: Edit


Row = Heading | Note | Field | Switch | Command


def rows_for(body: Creature, part: Part | None) -> list[Row]:
    form = _Form(body)
    if part is None:
        return list(form.whole())
    return list(form.link(part) if part.section == "links" else form.joint(part))


def _written(value: Any) -> str:
    """With every digit, so that accepting a field as it stands changes nothing."""
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _read(key: str, text: str) -> Any:
    if key in _PAIRS and text.strip():
        return re.findall(r"[^\s,;°\[\]()]+", text)
    return text.strip() or None


def _lookup(data: Any, key: str) -> Any:
    for name in key.split("."):
        data = data and data.get(name)
    return data


def _limbs_in_words(plan: BodyPlan) -> str:
    single = [limb for limb in plan.limbs if limb not in plan.paired]

    def legs(limbs: Iterable[Limb]) -> int:
        return sum(bool(limb.feet) for limb in limbs)

    leg_pairs = sum(legs(pair) > 0 for pair in plan.pairs)
    counts = [
        (leg_pairs, "pair{} of legs"),
        (legs(single), "single leg{}"),
        (len(plan.pairs) - leg_pairs, "pair{} of arms"),
        (len(single) - legs(single), "limb{} with no foot"),
    ]
    parts = [f"{count} {words.format('s' * (count > 1))}" for count, words in counts if count]
    return f"The trunk is {quoted(plan.trunk)}, with {', '.join(parts) or 'no limbs'}."


class _Form:
    def __init__(self, body: Creature) -> None:
        self._body, self._complete = body, complete(body) if body.links else body
        self._sensors = structure.listed(body, "sensors")
        self._actuators = structure.listed(body, "actuators")
        self._plan = plan_of(body)

    def _field(self, label: str, part: Part | None, key: str, default: str = "") -> Field:
        own, filled = (
            structure.listed(body, part.section)[part.row] if part else body
            for body in (self._body, self._complete)
        )

        def edit(text: str) -> Creature:
            changed = structure.set_value(self._body, part, key, _read(key, text))
            if part and part.section == "links" and key in shaping.ENDS:
                link = changed.links[part.row]
                return shaping.move_end(self._body, link.name, key, link.end(key))
            return changed

        text, usual = (_written(_lookup(each.plain(), key)) for each in (own, filled))
        return Field(label, text, default or usual, edit)

    def _do(self, function: Callable[..., Creature], *arguments: Any) -> Edit:
        return functools.partial(function, self._body, *arguments)

    def _bands(self, label: str, key: str, name: str) -> Iterator[Row]:
        """The sensors that read a range, of those whose `key` is `name`."""
        mine = [row for row, sensor in enumerate(self._sensors) if vars(sensor).get(key) == name]
        banded = (row for row in mine if self._sensors[row].type != "touch")
        for number, part in enumerate((Part("sensors", row) for row in banded), 1):
            field = self._field(label.format(number), part, "range")
            yield field._replace(remove=self._do(structure.remove, part))

    def whole(self) -> Iterator[Row]:
        body, water = self._body, self._body.habitat == "water"
        yield Heading("Creature")
        yield self._field("name", None, "name")
        yield self._field("description", None, "description")
        yield self._field("colour", None, "colour", "teal, or #e8714a")
        habitat = self._do(structure.set_value, None, "habitat", "land" if water else "water")
        yield Switch("lives in water", water, habitat)
        if not body.links:
            yield Note("Drag on the grid to draw a link. Start on another link to hinge it there.")
            return
        counts = [(body.links, "link"), (self._actuators, "motor"), (self._sensors, "sensor")]
        parts = ", ".join(f"{len(each)} {word}{'s' * (len(each) != 1)}" for each, word in counts)
        size = f"{geometry.total_mass(body):.3g} kg, {geometry.body_length(body):.3g} m across"
        yield Note(f"{parts}. {size}.")
        yield Note("Click a link or a joint to see its values. Grey ones are defaults.")
        for section, words in (("actuators", "motors"), ("sensors", "sensors")):
            if getattr(body, section) is not None:
                yield Command(f"Reset all {words}", self._do(structure.reset, section))
        yield from self._anatomy()
        try:
            warnings = advice(structure.finished(body))
            if unfit := misfit(body):
                warnings.append(f"the configs {unfit}. Evolve it with san")
        except InputError as error:
            warnings = [error.problem]
        for warning in warnings:
            yield Note(f"{warning[0].upper()}{warning[1:]}.", alert=True)

    def _anatomy(self) -> Iterator[Row]:
        given = self._body.anatomy
        if self._plan or given:
            yield Heading("Anatomy")
        if self._plan:
            yield Note(_limbs_in_words(self._plan))
        if given and given.plain():
            yield Note(f"Set, and not found from the drawing: {', '.join(given.plain())}.")
            yield Command("Find it all from the drawing", self._do(structure.reset, "anatomy"))

    def _place_in_plan(self, link: str, plan: BodyPlan) -> Iterator[Row]:
        def fitting(change: Callable[[Creature, str], Creature]) -> Edit:
            return lambda: structure.finished(change(self._body, link))

        yield Heading("Anatomy")
        if link == plan.trunk:
            yield Note("This is the trunk.")
            return
        limb = next((limb for limb in plan.limbs if link in limb.links), None)
        twin = plan.twin(limb)
        if limb:
            yield Switch("foot: it walks on it", link in plan.feet, fitting(anatomy.toggle_foot))
        if twin:
            yield Note(f"Its limb is paired with {quoted(twin.name)}.")
        elif limb and plan.trunk not in structure.limb(self._body, limb.name):
            yield Command("Give its limb a twin", self._do(twins.add_twin, limb.name))
        yield Command("Make it the trunk", fitting(anatomy.with_trunk))

    def link(self, part: Part) -> Iterator[Row]:
        link = self._body.links[part.row]
        yield Heading("Link")
        for label in ("name", "mass, kg", "radius, m", "friction", "from, m", "to, m"):
            yield self._field(label, part, label.partition(",")[0])
        yield self._field("layer", part, "layer", "guessed")
        fragile = self._do(structure.set_value, part, "fragile", not link.fragile)
        yield Switch("fragile: it must not land", link.fragile, fragile)
        yield self._field("colour", part, "colour", "the creature's")
        yield self._field("drawn eye", part, "eye", "from, or to")
        if self._plan:
            yield from self._place_in_plan(link.name, self._plan)
        yield Heading("Sensors")
        labels = {sensor.label for sensor in self._sensors}
        for end in shaping.ENDS:
            toggle = self._do(structure.toggle_touch, link.name, end)
            yield Switch(f"touch at '{end}'", f"touch {link.name}.{end}" in labels, toggle)
        yield from self._bands("eye {}, °", "link", link.name)
        eye = EyeSensor(link=link.name, range=(0, 180))
        yield Command("Add an eye", self._do(structure.add_part, "sensors", eye))
        for row, piston in enumerate(self._actuators):
            if link.name in (vars(piston).get("parent"), vars(piston).get("child")):
                yield from self._piston(Part("actuators", row), piston.label)
        yield Command("Delete this link", self._do(structure.remove, part))

    def _piston(self, part: Part, name: str) -> Iterator[Row]:
        yield Heading(f"Piston {name}")
        labels = {"range": "range, m", "max_force": "force, N", "ks": "ks, N/m", "kd": "kd, N·s/m"}
        for key, label in labels.items():
            yield self._field(label, part, key)
        yield from self._bands("length {}, m", "actuator", name)
        yield Command(f"Delete {name}", self._do(structure.remove, part))

    def joint(self, part: Part) -> Iterator[Row]:
        joint = self._body.joints[part.row]
        yield Heading("Joint")
        yield self._field("name", part, "name")
        yield self._field("limits, °", part, "limits", "turns freely")
        yield self._field("as drawn, °", part, "angle")
        yield self._field("spring, N·m/°", part, "spring.ks", "none")
        motors = [r for r, a in enumerate(self._actuators) if vars(a).get("joint") == joint.label]
        if not joint.rigid:
            yield Switch("motor", bool(motors), self._do(structure.toggle_motor, joint.label))
        labels = {"range": "range, °", "max_torque": "torque, N·m", "ks": "ks, N·m/°"}
        for key, label in (labels | {"kd": "kd, N·m·s/°"}).items() if motors else ():
            yield self._field(label, Part("actuators", motors[0]), key)
        yield Heading("Sensors")
        yield from self._bands("angle {}, °", "joint", joint.label)
        band = AngleSensor(joint=joint.label, range=(joint.angle, max(joint.angle, 180)))
        yield Command("Add an angle sensor", self._do(structure.add_part, "sensors", band))
        yield Command("Delete this joint", self._do(structure.remove, part))

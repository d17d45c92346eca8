"""Turning a planar model into a creature, with a note of all that is dropped or approximated."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import mujoco
import numpy as np

from creatures.creature import Creature
from creatures.mjcf import fitting
from creatures.mjcf.compiling import turned_off
from creatures.mjcf.floor import Floor
from creatures.mjcf.leftovers import leftovers
from creatures.mjcf.plane import HINGE, LEVEL, PlanarModel, tidy_name
from creatures.mjcf.shapes import Outline, kind_name, outline
from creatures.parts import SMALLEST, AngularActuator
from numerics.records import Floats
from storage.documents import Document
from storage.errors import InputError, format_key, quoted
from storage.validation import validate

Part = dict[str, Any]


class Imported(NamedTuple):
    creature: Creature
    notes: tuple[str, ...]
    """What was dropped, approximated or added, in plain words."""


def read_mjcf(path: Path) -> Imported:
    """Read a planar MJCF file as a creature, with notes of how that differs from the model."""
    return _Converter(PlanarModel(path)).convert()


def _short(value: float) -> float:
    """Round to six figures, which read well and are far finer than any model is true."""
    return float(f"{round(float(value), 12):.6g}") + 0.0


def _point(point: Floats) -> list[float]:
    return [round(float(value), 6) + 0.0 for value in point]


class _Converter:
    def __init__(self, source: PlanarModel) -> None:
        """Find the model's bodies that become links, each with its parent and its hinge."""
        self.source, self.model, self.data = source, source.model, source.data
        self._floor = Floor(source)
        self._notes: dict[str, list[str]] = defaultdict(list)
        self._parents: dict[int, int] = {}  # of each link but the root; a link is its first body
        for body in range(source.root + 1, self.model.nbody):
            parent = int(self.model.body_weldid[self.model.body_parentid[body]])
            if source.joints(body) and (parent == source.root or parent in self._parents):
                self._parents[body] = parent
        self._hinges = {body: self._only_hinge(body) for body in self._parents}

    def _note(self, text: str, name: str, detail: str = "") -> None:
        """List a part's name under this remark, which becomes one note for all its parts."""
        self._notes[text].append(quoted(name) + detail)

    def convert(self) -> Imported:
        """Build the whole creature, and list how it differs from the model."""
        source, bodies = self.source, [self.source.root, *self._parents]
        if not self._hinges:
            raise source.error("the model has no hinge between two bodies, so it cannot walk")
        data: Part = {
            "name": tidy_name(self.model.names.partition(b"\0")[0].decode(errors="replace"))
            or "model",
            "description": f"Imported from {tidy_name(source.path.name)}",
            "habitat": "water" if source.plane is LEVEL else "land",
            "links": [self._link(body) for body in bodies],
            "joints": [self._joint(body) for body in self._parents],
        }
        data["actuators"] = [servo.plain() for servo in self._actuators(self._checked(data))]
        creature = fitting.with_fragile_root(self._checked(data))
        if creature.root.fragile:
            text = "Marked fragile, so that its touching the ground is a fall"
            self._note(text, creature.root.name)
        elif creature.habitat == "land":
            text = "Not marked fragile, as the body cannot stand with it clear of the ground"
            self._note(text, creature.root.name)
        notes = [f"{text}: {', '.join(names)}" for text, names in self._notes.items()]
        notes += leftovers(source, self._floor, bodies, list(self._hinges.values()))
        creature = creature.replace(sensors=fitting.sensors(creature))
        return Imported(creature, (*source.notes, *notes))

    def _checked(self, data: Part) -> Creature:
        """Validate the data as a creature, and blame any fault on the model."""
        try:
            return validate(Creature, Document(data))
        except InputError as error:
            problem = f"does not fit a creature's {format_key(error.key)}: {error.problem}"
            raise self.source.error(problem) from None

    def _only_hinge(self, body: int) -> int:
        """A body's one joint. Raises `InputError` if it has several, or one that is no hinge."""
        joints = self.source.joints(body)
        for place, joint in enumerate(joints):
            name = quoted(self.source.name("joint", joint))
            if self.model.jnt_type[joint] != HINGE:
                raise self.source.error(f"the joint {name} slides; only hinges can join two links")
            if place:
                raise self.source.error(f"the joint {name} is its body's second; a link takes one")
        return joints[0]

    def _link(self, body: int) -> Part:
        """The link for this body. Bodies with no joint of their own are merged into it."""
        source, model = self.source, self.model
        name, welded = source.name("body", body), np.flatnonzero(model.body_weldid == body)
        masses = model.body_mass[welded]
        places = self.data.xipos[welded] @ source.plane.axes.T
        centre = masses @ places / masses.sum()
        normals = source.plane.normal @ self.data.ximat[welded].reshape(-1, 3, 3)
        inertia = (model.body_inertia[welded] * normals**2).sum()
        inertia += masses @ ((places - centre) ** 2).sum(axis=1)  # the parallel-axis theorem
        for other in welded[welded != body]:
            self._note("Merged into the link that it is welded to", source.name("body", other))
        geoms = self._solid(np.flatnonzero(np.isin(model.geom_bodyid, welded)).tolist())
        outlines = self._outlines(geoms) or [self._disc(name, centre, inertia / masses.sum())]
        main = outlines[0]  # the longest
        a, b = main.a, main.b
        if body in self._hinges:
            hinge = source.point(self.data.xanchor[self._hinges[body]])
            if body not in self._parents.values():  # only the main shape's ends can feel touch
                main = max(outlines, key=lambda each: round(each.reach(hinge), 6))
            a, b = sorted((main.a, main.b), key=lambda end: math.dist(end, hinge))
        others = [each for each in outlines if each is not main]
        link = {"name": name, "from": _point(a), "to": _point(b), "radius": _short(main.radius)}
        link |= {"mass": _short(masses.sum()), "inertia": _short(inertia)}
        link["friction"] = self._friction(name, geoms)
        if others or math.dist(centre, (a + b) / 2) > 1e-6:
            link["centre"] = _point(centre)
        if not math.isclose(main.width, 2 * main.radius, rel_tol=1e-6):
            link["width"] = max(_short(main.width), SMALLEST)
        link["shapes"] = [
            {"from": _point(each.a), "to": _point(each.b), "radius": _short(each.radius)}
            for each in others
        ]
        return link

    def _solid(self, geoms: list[int]) -> list[int]:
        """Those of a link's geoms that the floor stops, or all if it stops none."""
        solid = [geom for geom in geoms if self._floor.stops(geom)]
        text = "Shape left out, as" if solid else "Made solid, though"
        for geom in geoms:
            if geom not in solid:
                name = self.source.name("geom", geom)
                self._note(f"{text} it passes through the floor in the model", name)
        return solid or geoms

    def _outlines(self, geoms: list[int]) -> list[Outline]:
        """The outline of each of these geoms in the plane, the longest first."""
        outlines = [outline(self.source, geom) for geom in geoms]
        for geom, each in zip(geoms, outlines, strict=True):
            if not each.exact:
                name, kind = self.source.name("geom", geom), kind_name(self.source, geom)
                self._note("Shape approximated by a capsule", name, f" ({kind})")
        return sorted(outlines, key=lambda each: -each.span)

    def _disc(self, name: str, centre: Floats, gyration_squared: float) -> Outline:
        """A disc of the same inertia (I/m = r²/2) for a link with no geom. It adds a note."""
        self._note("Has no geom, and is drawn as a disc", name)
        radius = max(math.sqrt(2 * gyration_squared), SMALLEST)
        return Outline(centre, centre, radius, 2 * radius, exact=False)

    def _friction(self, name: str, geoms: list[int]) -> float:
        """A link's friction: the greatest of its geoms' against the floor, and at most 10."""
        values = {_short(self._floor.friction(geom)) for geom in geoms} or {1.0}
        if len(values) > 1:
            self._note("Its shapes differ in friction, and all take the greatest", name)
        if max(values) > 10:
            self._note("Friction lowered to 10", name)
        return min(max(values), 10)

    def _joint(self, body: int) -> Part:
        """The joint for this body's hinge, with its limits and its spring in degrees."""
        source, model, hinge = self.source, self.model, self._hinges[body]
        name, place = source.name("joint", hinge), model.jnt_qposadr[hinge]

        def degrees(angle: float) -> float:
            return _short(source.sense(hinge) * math.degrees(angle))

        angle = degrees(model.qpos0[place])
        joint: Part = {
            "name": name,
            "parent": source.name("body", self._parents[body]),
            "child": source.name("body", body),
            "at": _point(source.point(self.data.xanchor[hinge])),
            "angle": angle,
        }
        if source.sense(hinge) < 0:
            self._note("Angles and torques change sign, to count counter-clockwise", name)
        if model.jnt_limited[hinge]:
            low, high = sorted(map(degrees, model.jnt_range[hinge]))
            joint["limits"] = [min(low, angle), max(high, angle)]
            if not low <= angle <= high:
                self._note("Limits widened to take in the pose as drawn", name)
        ks, kd = model.jnt_stiffness[hinge], model.dof_damping[model.jnt_dofadr[hinge]]
        if ks or kd:
            joint["spring"] = {"ks": _short(math.radians(ks)), "kd": _short(math.radians(kd))}
            if ks and (rest := degrees(model.qpos_spring[place])) != angle:
                joint["spring"]["rest"] = rest
        return joint

    def _actuators(self, body: Creature) -> list[AngularActuator]:
        """A servo for each driven hinge, in the model's order. With none, every joint gets one."""
        actuators = []
        for hinge, strength in self._strengths().items():
            joint = body.joint(self.source.name("joint", hinge))
            if self.model.jnt_actfrclimited[hinge]:
                strength = min(strength, np.abs(self.model.jnt_actfrcrange[hinge]).max())
            self._note("Given a servo's range and ks, for controllers that set angles", joint.label)
            if strength == math.inf:
                self._note("Has no torque bound, and takes one sized from the body", joint.label)
            actuators.append(fitting.servo(body, joint, _short(strength)))
        if not actuators:
            for joint in body.joints:
                self._note("With no motor in the model, given one sized from the body", joint.label)
                actuators.append(fitting.servo(body, joint, math.inf).replace(torque_kd=None))
        return actuators

    def _strengths(self) -> dict[int, float]:
        """The peak torque of all the motors on each driven hinge, N·m."""
        strengths: dict[int, float] = {}
        for motor, group in enumerate(self.model.actuator_group.tolist()):
            name, hinge = self.source.name("actuator", motor), self._driven_hinge(motor)
            if hinge is None:
                self._note("Actuator dropped, as it turns no hinge of the body", name)
            elif 0 <= group <= 30 and self.model.opt.disableactuator >> group & 1:
                self._note("Actuator dropped, as the model disables its group", name)
            elif not (strength := self._strength(motor, name)):
                self._note("Actuator dropped, as its gear or gain is zero", name)
            else:
                if hinge in strengths:
                    self._note("Actuator added to another on the same joint", name)
                strengths[hinge] = strengths.get(hinge, 0.0) + strength
        return strengths

    def _driven_hinge(self, motor: int) -> int | None:
        """The number of the kept hinge that an actuator turns. None if it drives anything else."""
        on_joints = (mujoco.mjtTrn.mjTRN_JOINT, mujoco.mjtTrn.mjTRN_JOINTINPARENT)
        joint = int(self.model.actuator_trnid[motor, 0])
        turns = int(self.model.actuator_trntype[motor]) in map(int, on_joints)
        return joint if turns and joint in self._hinges.values() else None

    def _strength(self, motor: int, name: str) -> float:
        """An actuator's peak torque, N·m, or infinity if unbounded. Notes what is lost of it."""
        actuator = self.model.actuator(motor)
        low, high = -math.inf, math.inf
        unclamped = turned_off(self.model, "clampctrl")
        if actuator.biastype.any() or actuator.gaintype.any():
            self._note("Servo or muscle made a plain motor", name)
        elif not actuator.gainprm[0]:
            return 0.0
        elif actuator.ctrllimited.all() and not (unclamped and actuator.forcelimited.all()):
            if unclamped:
                self._note("Bound by its ctrlrange, though the model turns clampctrl off", name)
            low, high = sorted(actuator.ctrlrange.ravel()[:2] * actuator.gainprm[0])
        if actuator.dyntype.any():
            self._note("Activation dynamics dropped", name)
        if actuator.forcelimited.all():
            low, high = np.clip((low, high), *actuator.forcerange.ravel()[:2])
        if not math.isclose(-low, high):
            self._note("Made as strong one way as the other", name)
        gear = actuator.gear.ravel()[0]
        if gear < 0:
            self._note("Negative gear made positive", name)
        return abs(gear) * max(abs(low), abs(high)) if gear else 0.0

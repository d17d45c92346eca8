"""Turning a planar model into a creature, with a note of all that is dropped or approximated."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import mujoco
import numpy as np

from creatures import geometry
from creatures.creature import Creature
from creatures.mjcf.leftovers import leftovers
from creatures.mjcf.plane import HINGE, LEVEL, PlanarModel, tidy_name
from creatures.mjcf.shapes import Outline, kind_name, outline
from creatures.parts import SMALLEST, Joint
from numerics.records import Floats
from storage.documents import Document
from storage.errors import InputError, format_key, quoted
from storage.schema import validate

Part = dict[str, Any]
_SERVO_SPAN = 30.0  # °: the error at which a servo reaches its motor's full torque
_SERVO_SWING = 45.0  # ° each way
_STABLE_STIFFNESS = 0.5 * 240**2  # ks × mobility, as for any body's default servos
_CLEAR = 0.1  # body lengths over the lowest point, for a root that can fall


class Imported(NamedTuple):
    creature: Creature
    notes: tuple[str, ...]
    """What was dropped, approximated or added, in plain words."""


def read_mjcf(path: Path) -> Imported:
    return _Converter(PlanarModel(path)).convert()


def _short(value: float) -> float:
    """Six figures read well, and are far finer than any model is true."""
    return float(f"{round(float(value), 12):.6g}") + 0.0


def _point(point: Floats) -> list[float]:
    return [round(float(value), 6) + 0.0 for value in point]


def _servo_range(joint: Joint) -> list[float]:
    """Near the drawn pose: a knee's limits alone would make its middle target a deep crouch."""
    low, high = joint.limits or (-math.inf, math.inf)
    return [
        _short(max(joint.angle - _SERVO_SWING, low)),
        _short(min(joint.angle + _SERVO_SWING, high)),
    ]


class _Converter:
    def __init__(self, source: PlanarModel) -> None:
        self.source, self.model, self.data = source, source.model, source.data
        self._notes: dict[str, list[str]] = defaultdict(list)
        self._parents: dict[int, int] = {}  # of each link but the root; a link is its first body
        for body in range(source.root + 1, self.model.nbody):
            parent = int(self.model.body_weldid[self.model.body_parentid[body]])
            if source.joints(body) and (parent == source.root or parent in self._parents):
                self._parents[body] = parent
        self._hinges = {body: self._only_hinge(body) for body in self._parents}

    def _note(self, text: str, name: str) -> None:
        self._notes[text].append(name)

    def convert(self) -> Imported:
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
        data["actuators"] = self._actuators(self._checked(data))
        if data["habitat"] == "land":
            self._mark_fragile(data)
        notes = [f"{text}: {', '.join(names)}" for text, names in self._notes.items()]
        notes += leftovers(source, bodies, list(self._hinges.values()))
        return Imported(self._checked(data), tuple(notes))

    def _checked(self, data: Part) -> Creature:
        try:
            return validate(Creature, Document(data))
        except InputError as error:
            problem = f"does not fit a creature's {format_key(error.key)}: {error.problem}"
            raise self.source.error(problem) from None

    def _only_hinge(self, body: int) -> int:
        joints = self.source.joints(body)
        for place, joint in enumerate(joints):
            name = quoted(self.source.name("joint", joint))
            if self.model.jnt_type[joint] != HINGE:
                raise self.source.error(f"the joint {name} slides; only hinges can join two links")
            if place:
                raise self.source.error(f"the joint {name} is its body's second; a link takes one")
        return joints[0]

    def _link(self, body: int) -> Part:
        """Bodies with no joint of their own are part of it."""
        source, model = self.source, self.model
        name, welded = source.name("body", body), np.flatnonzero(model.body_weldid == body)
        masses = model.body_mass[welded]
        places = self.data.xipos[welded] @ source.plane.axes.T
        centre = masses @ places / masses.sum()
        normals = source.plane.normal @ self.data.ximat[welded].reshape(-1, 3, 3)
        inertia = (model.body_inertia[welded] * normals**2).sum()
        inertia += masses @ ((places - centre) ** 2).sum(axis=1)
        for other in welded[welded != body]:
            self._note("Merged into the link that it is welded to", source.name("body", other))
        geoms = np.flatnonzero(np.isin(model.geom_bodyid, welded)).tolist()
        main, *others = self._outlines(geoms) or [self._disc(name, centre, inertia / masses.sum())]
        a, b = main.a, main.b
        if body in self._hinges:  # a link reads best from its hinge outwards
            hinge = source.point(self.data.xanchor[self._hinges[body]])
            a, b = sorted((a, b), key=lambda end: math.dist(end, hinge))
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

    def _outlines(self, geoms: list[int]) -> list[Outline]:
        """The longest first."""
        outlines = [outline(self.source, geom) for geom in geoms]
        for geom, each in zip(geoms, outlines, strict=True):
            if not each.exact:
                name = f"{self.source.name('geom', geom)} ({kind_name(self.source, geom)})"
                self._note("Shape approximated by a capsule", name)
        return sorted(outlines, key=lambda each: -each.span)

    def _disc(self, name: str, centre: Floats, gyration_squared: float) -> Outline:
        self._note("Has no geom, and is drawn as a disc", name)
        radius = max(math.sqrt(2 * gyration_squared), SMALLEST)
        return Outline(centre, centre, radius, 2 * radius, False)

    def _friction(self, name: str, geoms: list[int]) -> float:
        """MuJoCo takes the greater of a geom's and the floor's, unless one has priority."""
        model = self.model
        floors = np.flatnonzero(model.geom_type == int(mujoco.mjtGeom.mjGEOM_PLANE))[:1].tolist()

        def against_floor(geom: int) -> float:
            rank = max(model.geom_priority[[geom, *floors]])
            pair = [each for each in (geom, *floors) if model.geom_priority[each] == rank]
            return max(model.geom_friction[pair, 0]) if max(model.geom_condim[pair]) > 1 else 0.0

        values = {_short(against_floor(geom)) for geom in geoms} or {1.0}
        if len(values) > 1:
            self._note("Its shapes differ in friction, and all take the greatest", name)
        if max(values) > 10:
            self._note("Friction lowered to 10", name)
        return min(max(values), 10)

    def _joint(self, body: int) -> Part:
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

    def _actuators(self, body: Creature) -> list[Part]:
        """In the model's order. `torque_kd` is 0, because a motor has no damping of its own."""
        strengths: dict[int, float] = {}
        for motor in range(len(self.model.actuator_trntype)):
            name, hinge = self.source.name("actuator", motor), self._driven_hinge(motor)
            if hinge is None:
                self._note("Actuator dropped, as it turns no hinge of the body", name)
                continue
            if hinge in strengths:
                self._note("Actuator added to another on the same joint", name)
            strengths[hinge] = strengths.get(hinge, 0.0) + self._strength(motor, name)
        actuators = []
        for hinge, strength in strengths.items():
            joint = body.joint(self.source.name("joint", hinge))
            if self.model.jnt_actfrclimited[hinge]:
                strength = min(strength, np.abs(self.model.jnt_actfrcrange[hinge]).max())
            actuator: Part = {"joint": joint.label, "range": _servo_range(joint), "torque_kd": 0}
            self._note("Given a servo's range and ks, for controllers that set angles", joint.label)
            if 0 < strength < math.inf:
                mobility = geometry.turning_mobility(body, joint.parent, joint.child)
                ks = min(strength / _SERVO_SPAN, math.radians(_STABLE_STIFFNESS / mobility))
                actuator |= {"max_torque": _short(strength), "ks": geometry.tidy(ks)}
            else:
                self._note("Has no torque bound, and takes one sized from the body", joint.label)
            actuators.append(actuator)
        if not actuators:
            for joint in body.joints:
                self._note("With no motor in the model, given one sized from the body", joint.label)
                actuators.append({"joint": joint.label})
        return actuators

    def _driven_hinge(self, motor: int) -> int | None:
        on_joints = (mujoco.mjtTrn.mjTRN_JOINT, mujoco.mjtTrn.mjTRN_JOINTINPARENT)
        joint = int(self.model.actuator_trnid[motor, 0])
        turns = int(self.model.actuator_trntype[motor]) in map(int, on_joints)
        return joint if turns and joint in self._hinges.values() else None

    def _strength(self, motor: int, name: str) -> float:
        """The greatest torque, N·m. It is infinite if the file sets no bound."""
        actuator = self.model.actuator(motor)
        low, high = -math.inf, math.inf
        if actuator.biastype.any() or actuator.gaintype.any():
            self._note("Servo or muscle made a plain motor", name)
        elif actuator.ctrllimited.all():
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

    def _mark_fragile(self, data: Part) -> None:
        """MJCF does not say what a fall is, so a root well clear of the ground can fall."""
        body = self._checked(data)
        bottoms = [geometry.bottom(body, link) for link in body.links]
        if bottoms[0] - min(bottoms) > _CLEAR * geometry.body_length(body):
            data["links"][0]["fragile"] = True
            self._note("Marked fragile, so that its touching the ground is a fall", body.root.name)

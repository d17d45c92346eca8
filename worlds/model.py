"""A creature and a world, turned into the tables that the step loop reads."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from controllers.base import FittedController
from controllers.observations import Observation
from creatures import geometry, loops, parts
from creatures.body_plans import body_plan, gait_length
from creatures.creature import CompleteCreature
from creatures.footfalls import Pattern, apart
from creatures.geometry import Vector
from creatures.limbs import BodyPlan, Limb
from worlds.ground.terrain import columns_in_view, make_ground
from worlds.loop.fluid import AIR_DENSITY
from worlds.settings import World
from worlds.solvers.colliders import colliders
from worlds.standards import length_scale
from worlds.tables.model import (
    ANGLE,
    EYE,
    FROM_END,
    GROUND,
    LENGTH,
    NO_HEEL,
    NO_LEG,
    PLANE,
    TO_END,
    TOUCH,
    ActuatorSpec,
    JointSpec,
    LegSpec,
    LinkSpec,
    Model,
    ObservationSpec,
    Scene,
    ScriptLine,
    SensorSpec,
    ShapeSpec,
)
from worlds.tables.state import (
    ActuatorState,
    Column,
    EndState,
    LegState,
    LinkState,
    Recording,
    State,
    Trial,
    TrialState,
)
from worlds.tables.tally import Tally

Row = dict[str, float]
_TOUCH_GAP = 0.001  # m, for a body of 0.25 to 1 m
_WATER = 1000.0, 1e-3  # kg/m³, Pa·s
_IN_TURN = 0.4  # strides apart, from which the legs of a pair pass each other evenly
_HEELS = {None: NO_HEEL, "from": FROM_END, "to": TO_END}


def build_model(
    creature: CompleteCreature,
    world: World,
    control_rate: int,
    torque_drive: bool,
    observations: Sequence[Observation] = (),
    counts_manners: bool = False,
    pattern: Pattern | None = None,
) -> Model:
    """Turn a creature and a world into the tables that the step loop reads.

    `creature` has its defaults filled in. With `counts_manners`, trials count its manners, and
    among them how far it strays from any `pattern` of footfalls.
    """
    frames = _Frames(creature)
    size = geometry.body_length(creature)
    in_water = world.medium == "water"
    feels_air = world.wind or creature.has_wings
    density, viscosity = _WATER if in_water else (AIR_DENSITY if feels_air else 0.0, 0.0)
    scene = {
        "control_rate": control_rate,
        "torque_drive": torque_drive,
        "gravity": 0.0 if in_water else world.gravity,
        "density": density if world.density is None else world.density,
        "viscosity": viscosity if world.viscosity is None else world.viscosity,
        "wind": world.wind,
        "mass": frames.mass,
        "body_length": size,
        "root": creature.link_index(creature.root.name),
        "touch_gap": _TOUCH_GAP * length_scale(size),
    }
    legs, leg_of = list[Row](), dict[str, int]()
    if counts_manners:
        plan = body_plan(creature)
        trunk = creature.link_index(plan.trunk)
        scene |= {"counts_manners": True, "trunk": trunk, "gait_length": gait_length(creature)}
        if not in_water:
            phases = pattern.phases if pattern else {}
            scene["has_footfall_order"] = bool(phases)
            scene["forbids_flight"] = bool(pattern and pattern.grounded)
            scene["drawn_height"] = geometry.centre_height(creature)
            legs, leg_of = _legs(creature, plan, phases)
    links = [frames.link(k) | {"leg": leg_of.get(k.name, NO_LEG)} for k in creature.links]
    ground, profile, course = make_ground(world, creature)
    uneven = ground[0].kind != PLANE
    solids = [] if in_water else colliders(creature, uneven, scene["touch_gap"] / 4)
    return Model(
        Scene.table([scene]),
        ground,
        profile,
        course,
        LinkSpec.table(links),
        shapes=ShapeSpec.table([row for link in creature.links for row in frames.shapes(link)]),
        colliders=ShapeSpec.table([frames.shape(*solid) for solid in solids]),
        joints=JointSpec.table([frames.joint(joint) for joint in frames.joints]),
        actuators=ActuatorSpec.table([frames.actuator(each) for each in creature.actuators]),
        sensors=SensorSpec.table([frames.sensor(sensor) for sensor in creature.sensors]),
        observed=ObservationSpec.table([{"kind": o.kind, "part": o.part} for o in observations]),
        legs=LegSpec.table(legs),
        script=ScriptLine.table([]),
    )


def _legs(
    creature: CompleteCreature, plan: BodyPlan, phases: Mapping[Limb, float]
) -> tuple[list[Row], dict[str, int]]:
    """A `LegSpec` row for each leg; and by name, the leg of each foot or link with a heel."""
    numbers = {leg: number for number, leg in enumerate(plan.legs)}
    twins = {far: numbers[near] for far, near in plan.pairs if near in numbers}
    rows: list[Row] = [{"near_twin": twins.get(leg, NO_LEG)} for leg in plan.legs]
    for leg, phase in phases.items():
        in_turn = apart(phase, phases.get(plan.twin(leg) or leg, phase)) > _IN_TURN
        rows[numbers[leg]] |= {"phase": phase, "may_lead": not in_turn}
    treading = {*plan.feet, *(link.name for link in creature.links if link.heel)}
    return rows, {name: numbers[leg] for leg in plan.legs for name in treading & set(leg.links)}


def new_state(model: Model, controller: FittedController, solver: Any) -> State:
    """A blank state, with room for one trial at a time. `solver` is the solver's own tables."""
    links, actuators = len(model.links), len(model.actuators)
    sees_ground = any(sensor.kind == GROUND for sensor in model.sensors)
    return State(
        run=TrialState.zeros(1),
        trial=Trial.zeros(1),
        start_angles=np.zeros(len(model.joints)),
        tally=Tally.zeros(1),
        links=LinkState.zeros(links),
        ends=EndState.zeros(2 * links),
        legs=LegState.zeros(len(model.legs)),
        actuators=ActuatorState.zeros(actuators),
        columns=Column.zeros(columns_in_view(model)),
        ground_rises=np.zeros(len(model.sensors) * sees_ground),
        inputs=np.zeros(len(model.sensors) + len(model.observed)),
        memory=np.zeros(controller.memory_size),
        commands=np.zeros(actuators),
        solver=solver,
    )


def new_recording(state: State, rows: int) -> Recording:
    """A blank recording of this many rows, for trials with a state like this one."""
    signals = len(state.inputs) + len(state.memory) + 2 * len(state.commands)
    links = LinkState.zeros(rows, len(state.links))
    return Recording(Tally.zeros(rows), links, signals=np.zeros((rows, signals)))


class _Frames:
    """Restates drawn points in each link's own frame."""

    def __init__(self, creature: CompleteCreature) -> None:
        self.creature = creature
        self.joints = creature.joints_in_order()
        self.closing = {joint.label for joint in creature.closing_joints}
        self.looped = loops.looped_joints(creature)
        self.bodies = {
            link.name: geometry.mass_properties(creature, link) for link in creature.links
        }
        self.mass = geometry.total_mass(creature)
        self.centre = [
            math.fsum(body.mass * body.centre[axis] for body in self.bodies.values()) / self.mass
            for axis in (0, 1)
        ]

    def local(self, link: str, point: Vector, x: str = "x", y: str = "y") -> Row:
        """A drawn point, from the link's centre of mass. `x` and `y` name the row's two fields."""
        centre = self.bodies[link].centre
        return {x: point[0] - centre[0], y: point[1] - centre[1]}

    def link(self, link: parts.Link) -> Row:
        """A link's row: its mass, inertia and reach, and its place from the body's centre."""
        mass, (x, y), inertia = self.bodies[link.name]
        place = {"x": x - self.centre[0], "y": y - self.centre[1]}
        shapes = geometry.capsules(self.creature, link)
        reach = max(math.dist(end, (x, y)) + each.radius for each in shapes for end in each[:2])
        touching = {"fragile": bool(link.fragile), "heel": _HEELS[link.heel]}
        return {"mass": mass, "inertia": inertia, "reach": reach} | touching | place

    def shapes(self, link: parts.Link) -> list[Row]:
        """A row for each of a link's capsules. Only the first is `main`, and may be a wing."""
        own, *further = (self.shape(link, each) for each in geometry.capsules(self.creature, link))
        return [own | {"main": True, "wing": bool(link.wing)}, *further]

    def shape(self, link: parts.Link, capsule: geometry.Capsule) -> Row:
        """A capsule's row, with its ends in its link's frame."""
        ends = self.local(link.name, capsule.a), self.local(link.name, capsule.b)
        is_main = capsule[:2] == (link.from_, link.to)  # a wing's span is its plate's alone
        return {
            "link": self.creature.link_index(link.name),
            "disc": ends[0] == ends[1],
            "friction": link.friction,
            "radius": capsule.radius,
            "width": link.width
            if link.width and (is_main or not link.wing)
            else 2 * capsule.radius,
            **self.local(link.name, capsule.a, "ax", "ay"),
            **self.local(link.name, capsule.b, "bx", "by"),
        }

    def attachment(self, parent: str, child: str, on_parent: Vector, on_child: Vector) -> Row:
        """The fields that name two links, and give a drawn point on each in its own frame."""
        return {
            "parent": self.creature.link_index(parent),
            "child": self.creature.link_index(child),
            **self.local(parent, on_parent, "parent_x", "parent_y"),
            **self.local(child, on_child, "child_x", "child_y"),
        }

    def hinge(self, joint: parts.Joint) -> Row:
        """The `attachment` of a joint's two links, both at the joint's anchor."""
        at = self.creature.anchor(joint)
        return self.attachment(joint.parent, joint.child, at, at)

    def joint(self, joint: parts.Joint) -> Row:
        """A joint's row: its hinge, and its limits and spring in radians from the drawn pose."""
        low, high = joint.limits or (-math.inf, math.inf)
        spring = joint.spring or parts.Spring()
        return self.hinge(joint) | {
            "limited": high < math.inf,
            "rigid": low == high,
            "sprung": spring.ks > 0 or spring.kd > 0,
            "looped": joint.label in self.looped,
            "closing": joint.label in self.closing,
            "low": math.radians(low - joint.angle),
            "high": math.radians(high - joint.angle),
            "ks": math.degrees(spring.ks),  # from per degree to per radian
            "kd": math.degrees(spring.kd),
            "rest": 0.0 if spring.rest is None else math.radians(spring.rest - joint.angle),
        }

    def actuator(self, actuator: parts.Actuator) -> Row:
        """An actuator's row: where it acts on its two links, its kind and its strength."""
        if isinstance(actuator, parts.LinearActuator):
            ends = self.creature.piston_ends(actuator)
            row = self.attachment(actuator.parent, actuator.child, *ends)
            return row | {"linear": True, "strength": actuator.max_force or 0}
        joint = self.creature.joint(actuator.joint)
        return self.hinge(joint) | {
            "holds_speed": isinstance(actuator, parts.SpeedActuator),
            "rest_reading": math.radians(joint.angle),
            "strength": actuator.max_torque or 0,
        }

    def sensor(self, sensor: parts.Sensor) -> Row:
        """A sensor's row: its kind, the part that it watches, and where it looks."""
        if isinstance(sensor, parts.AngleSensor):
            joint = self.creature.joint(sensor.joint)
            index = self.joints.index(joint)
            return {"kind": ANGLE, "index": index, "rest_reading": math.radians(joint.angle)}
        if isinstance(sensor, parts.LengthSensor):
            labels = [actuator.label for actuator in self.creature.actuators]
            return {"kind": LENGTH, "index": labels.index(sensor.actuator)}
        link, index = self.creature.link(sensor.link), self.creature.link_index(sensor.link)
        if isinstance(sensor, parts.TouchSensor):
            return {"kind": TOUCH, "index": index, "at_to": sensor.end == "to"}
        if isinstance(sensor, parts.GroundSensor):
            return {
                "kind": GROUND,
                "index": index,
                "x": sensor.ahead[0],
                "y": sensor.ahead[1],
            }
        eye, behind = (link.to, link.from_) if sensor.end == "to" else (link.from_, link.to)
        looks = math.atan2(eye[1] - behind[1], eye[0] - behind[0])
        return {"kind": EYE, "index": index, "rest_reading": looks} | self.local(link.name, eye)

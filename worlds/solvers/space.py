"""pymunk as a solver: a fresh space for each trial. `interface` says what each function is for."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controllers.tuning import Servo
from numerics.compiled import compiled, compiled_apart
from numerics.records import Floats, Record, Table
from numerics.references import by_reference
from worlds import chipmunk
from worlds.frames import inverse_effective_inertia, inverse_effective_mass, piston_frame
from worlds.ground.course import edge, top_between
from worlds.ground.polyline import segment_under, vertex
from worlds.ground.terrain import columns_in_view, greatest_reach
from worlds.solvers.constants import JOINT_ERROR_LEFT, SLACK, SPRING_BOUND
from worlds.tables.model import COURSE, HEIGHTFIELD, PLANE, JointSpec, Model
from worlds.tables.state import State

_CREATURE = (1, chipmunk.ALL_CATEGORIES)  # shapes of one group do not collide
_COURSE_END = 1e6  # m each way, where the columns that have no end are cut off
_DEPTH = 2.0  # body lengths for which a column goes on below its neighbours' tops
Addresses = NDArray[np.int64]


class Space(Record):
    address: int  # 0 while there is none
    constraints: int  # how many are in use
    first_segment: int  # of those that it holds


@by_reference
class Handles(NamedTuple):
    """What one trial has made in pymunk's engine."""

    space: Table[Space]  # one row
    bodies: Addresses
    shapes: Addresses
    segments: Addresses  # the stretch of ground around the creature
    solids: Addresses  # or on a course, the columns around it
    numbers: Addresses  # of those columns
    corners: Floats  # room for one column's
    constraints: Addresses  # the actuators' springs come first


def new_handles(model: Model) -> Handles:
    """Blank handles, with room for all that one trial of this model makes in pymunk."""
    ground = model.ground[0]
    reach, columns = greatest_reach(model) + ground.radius, columns_in_view(model)
    segments = (
        2 * math.ceil(reach / ground.spacing) + 1 if ground.kind in (PLANE, HEIGHTFIELD) else 0
    )
    counts = len(model.links), len(model.colliders), segments, columns, columns
    # A joint has at most a spring, a limit and a pivot.
    constraints = np.zeros(3 * len(model.joints) + len(model.actuators), np.int64)
    shapes = (np.zeros(count, np.int64) for count in counts)
    return Handles._make([Space.zeros(1), *shapes, np.zeros((4, 2)), constraints])


@compiled
def true_damping(kd: float, dt: float, inverse_mass: float) -> float:
    """The damping to give pymunk, so that it acts as `kd` at any step size.

    pymunk acts as if a damping d were (exp(d·x) − 1)/x, where x is dt × inverse_mass.
    """
    x = dt * inverse_mass
    return math.log1p(kd * x) / x


@compiled
def _add_constraint(handles: Handles, constraint: int) -> None:
    """Add the constraint at this address to the space, and note it in the next free handle."""
    space = handles.space[0]
    chipmunk.constraint_set_error_bias(constraint, JOINT_ERROR_LEFT)
    chipmunk.space_add_constraint(space.address, constraint)
    handles.constraints[space.constraints] = constraint
    space.constraints += 1


@compiled
def _add_actuator(model: Model, state: State, index: int, servo: Servo) -> None:
    """Add an actuator to the space, as a spring or a motor of limited strength."""
    actuator, handles = model.actuators[index], state.solver
    parent, child = handles.bodies[actuator.parent], handles.bodies[actuator.child]
    ks = SLACK if model.scene[0].torque_drive else servo.ks
    if actuator.linear:
        on_parent = actuator.parent_x, actuator.parent_y
        on_child = actuator.child_x, actuator.child_y
        spring = chipmunk.spring_new(parent, child, on_parent, on_child, 0.0, ks, 0.0)
    elif actuator.holds_speed:
        spring = chipmunk.motor_new(parent, child, 0.0)
    else:
        kd = true_damping(
            servo.kd, state.run[0].dt, inverse_effective_inertia(actuator, model.links)
        )
        spring = chipmunk.rotary_spring_new(parent, child, 0.0, ks, kd)
    chipmunk.constraint_set_max_force(spring, actuator.strength)
    _add_constraint(handles, spring)


@compiled
def _add_joint(model: Model, state: State, joint: JointSpec) -> None:
    """Add a joint's passive spring and its limits to the space. Its pivot comes later."""
    handles = state.solver
    parent, child = handles.bodies[joint.parent], handles.bodies[joint.child]
    if joint.sprung:
        kd = true_damping(joint.kd, state.run[0].dt, inverse_effective_inertia(joint, model.links))
        spring = chipmunk.rotary_spring_new(parent, child, -joint.rest, joint.ks, kd)
        chipmunk.constraint_set_max_force(spring, SPRING_BOUND)
        _add_constraint(handles, spring)
    if joint.rigid:
        _add_constraint(handles, chipmunk.gear_new(parent, child, 0.0, 1.0))
    elif joint.limited:
        _add_constraint(handles, chipmunk.limit_new(parent, child, joint.low, joint.high))


@compiled
def _add_links(model: Model, state: State) -> None:
    """Add a body for each link to the space, in its starting pose, and then the colliders."""
    handles, space = state.solver, state.solver.space[0].address
    for index in range(len(model.links)):
        link = state.links[index]
        body = chipmunk.body_new(model.links[index].mass, model.links[index].inertia)
        chipmunk.body_set_angle(body, link.angle)
        chipmunk.body_set_position(body, (link.x, link.y))
        chipmunk.body_set_velocity(body, (link.vx, link.vy))
        handles.bodies[index] = chipmunk.space_add_body(space, body)
    for index in range(len(handles.shapes)):
        spec = model.colliders[index]
        body, a, b = handles.bodies[spec.link], (spec.ax, spec.ay), (spec.bx, spec.by)
        if spec.disc:
            shape = chipmunk.disc_new(body, spec.radius, a)
        else:
            shape = chipmunk.capsule_new(body, a, b, spec.radius)
        chipmunk.shape_set_friction(shape, spec.friction)
        chipmunk.shape_set_filter(shape, _CREATURE)
        handles.shapes[index] = chipmunk.space_add_shape(space, shape)


@compiled
def build(model: Model, state: State, servos: Table[Servo]) -> None:
    """Make a new space that holds the ground and the posed creature."""
    scene, handles = model.scene[0], state.solver
    free_space(handles)
    space = handles.space[0].address = chipmunk.space_new()
    chipmunk.space_set_solver(space, chipmunk.BASELINE_SOLVER)
    chipmunk.space_set_iterations(space, state.trial[0].iterations)
    chipmunk.space_set_gravity(space, (0.0, -scene.gravity))
    chipmunk.space_set_slop(space, scene.touch_gap / 2)
    move_segments(model, state, state.trial[0].start_x, 0.0)
    _add_links(model, state)
    for index in range(len(model.actuators)):
        _add_actuator(model, state, index, servos[index])
    for index in range(len(model.joints)):
        _add_joint(model, state, model.joints[index])
    for index in range(len(model.joints)):  # last, so that the solver's last word closes hinges
        joint = model.joints[index]
        parent, child = handles.bodies[joint.parent], handles.bodies[joint.child]
        on_parent, on_child = (joint.parent_x, joint.parent_y), (joint.child_x, joint.child_y)
        _add_constraint(handles, chipmunk.pivot_new(parent, child, on_parent, on_child))
    read_links(state)


@compiled_apart
def free_space(handles: Handles) -> None:
    """Free the space and all that it holds. Does nothing if there is none."""
    space = handles.space[0]
    if not space.address:
        return
    chipmunk.space_free(space.address)
    for index in range(space.constraints):
        chipmunk.constraint_free(handles.constraints[index])
    for index in range(len(handles.shapes)):
        chipmunk.shape_free(handles.shapes[index])
    for index in range(len(handles.segments)):
        chipmunk.shape_free(handles.segments[index])
        handles.segments[index] = 0
    for index in range(len(handles.solids)):
        chipmunk.shape_free(handles.solids[index])
        handles.solids[index] = 0
    for index in range(len(handles.bodies)):
        chipmunk.body_free(handles.bodies[index])
    space.address = space.constraints = 0


@compiled_apart
def _lay_course(model: Model, state: State) -> None:
    """Give the space each nearby column that it lacks, in the place of one left behind."""
    ground, run, handles = model.ground[0], state.run[0], state.solver
    layout = state.trial[0].ground_shift
    space = handles.space[0].address
    size = model.scene[0].body_length
    for number in range(run.first_column, run.first_column + run.column_count):
        slot = number % len(handles.solids)
        if handles.solids[slot]:
            if handles.numbers[slot] == number:
                continue
            chipmunk.space_remove_shape(space, handles.solids[slot])
            chipmunk.shape_free(handles.solids[slot])
        x, behind, y = edge(ground, model.course, layout, number)
        end, end_y, beyond = edge(ground, model.course, layout, number + 1)
        left, right = top_between(ground, (x, y), (end, end_y), -_COURSE_END, _COURSE_END)
        depth = max(y - behind, end_y - beyond, 0.0) + _DEPTH * size
        corners = (left[0], left[1] - depth), (right[0], right[1] - depth), right, left
        for index in range(4):
            handles.corners[index, 0], handles.corners[index, 1] = corners[index]
        earth, address = chipmunk.space_static_body(space), np.int64(handles.corners.ctypes.data)
        solid = chipmunk.polygon_new(earth, 4, address, 0.0)
        chipmunk.shape_set_friction(solid, ground.friction)
        handles.solids[slot], handles.numbers[slot] = chipmunk.space_add_shape(space, solid), number


@compiled
def begin_tick(model: Model, state: State, servos: Table[Servo]) -> None:
    """Lay the course ahead, and ready the actuators."""
    if model.ground[0].kind == COURSE:
        _lay_course(model, state)
    ready_actuators(model, state, servos, 1.0)


@compiled
def ready_actuators(model: Model, state: State, servos: Table[Servo], pace: float) -> None:
    """Refit the pistons' dampers, and go limp if fallen. `pace` is as in a `Placement`."""
    for index in range(len(model.actuators)):
        actuator, spring = model.actuators[index], state.solver.constraints[index]
        if actuator.linear:
            arms = piston_frame(actuator, state.links)[2]
            inverse_mass = inverse_effective_mass(actuator, model.links, arms)
            kd = true_damping(servos[index].kd, state.run[0].dt, inverse_mass)
            chipmunk.spring_set_damping(spring, pace * kd)
        if state.tally[0].fell:
            chipmunk.constraint_set_max_force(spring, 0.0)


@compiled
def set_rest(model: Model, state: State, index: int, rest: float) -> None:
    """Set the length, speed or angle that an actuator's constraint aims at."""
    spring = state.solver.constraints[index]
    if model.actuators[index].linear:
        chipmunk.spring_set_rest(spring, rest)
    elif model.actuators[index].holds_speed:
        chipmunk.motor_set_rate(spring, -rest)
    else:
        chipmunk.rotary_spring_set_rest(spring, -rest)  # pymunk counts parent − child


def stiffen_servos(model: Model, state: State, servos: Table[Servo]) -> None:
    """Give each servo its spring, in a running trial whose commands have been torques."""
    for index, actuator in enumerate(model.actuators):
        spring = state.solver.constraints[index]
        if actuator.linear:
            chipmunk.spring_set_stiffness(spring, servos[index].ks)
        elif not actuator.holds_speed:
            chipmunk.rotary_spring_set_stiffness(spring, servos[index].ks)


@compiled
def set_velocity(state: State, index: int, vx: float, vy: float) -> None:
    state.links[index].vx, state.links[index].vy = vx, vy
    chipmunk.body_set_velocity(state.solver.bodies[index], (vx, vy))


@compiled
def apply_forces(state: State) -> None:
    for index in range(len(state.links)):
        link, body = state.links[index], state.solver.bodies[index]
        chipmunk.body_set_force(body, (link.force_x, link.force_y))
        chipmunk.body_set_torque(body, link.torque)


@compiled
def step(model: Model, state: State) -> None:
    chipmunk.space_step(state.solver.space[0].address, state.run[0].dt)


@compiled
def read_links(state: State) -> None:
    """Copy each body's pose and velocity from pymunk into `state.links`."""
    for index in range(len(state.links)):
        link, body = state.links[index], state.solver.bodies[index]
        link.x, link.y = chipmunk.body_position(body)
        link.vx, link.vy = chipmunk.body_velocity(body)
        link.cos, link.sin = chipmunk.body_rotation(body)
        link.angle = chipmunk.body_angle(body)
        link.angular_velocity = chipmunk.body_angular_velocity(body)


@compiled
def impulse(model: Model, state: State, index: int) -> float:
    """The impulse that an actuator gave in the last step, N·m·s, or N·s if linear."""
    if model.actuators[index].holds_speed:  # `constraint_impulse` would drop a motor's sign
        return chipmunk.double_at(state.solver.constraints[index] + chipmunk.MOTOR_IMPULSE)
    return chipmunk.constraint_impulse(state.solver.constraints[index])


@compiled_apart
def move_segments(model: Model, state: State, x: float, y: float) -> None:
    """Keep the space's segments of ground around x, by moving those left behind to the front."""
    ground, shift = model.ground[0], state.trial[0].ground_shift
    space, segments = state.solver.space[0], state.solver.segments
    count = len(segments)
    first = segment_under(ground, x) - count // 2
    if not count or (first == space.first_segment and segments[0]):
        return
    for index in range(first, first + count):
        shape = segments[index % count]
        if shape and space.first_segment <= index < space.first_segment + count:
            continue
        a = vertex(ground, model.profile, shift, index)
        b = vertex(ground, model.profile, shift, index + 1)
        if shape:
            chipmunk.space_remove_shape(space.address, shape)
            chipmunk.capsule_set_ends(shape, a, b)
        else:
            earth = chipmunk.space_static_body(space.address)
            shape = segments[index % count] = chipmunk.capsule_new(earth, a, b, ground.radius)
            chipmunk.shape_set_friction(shape, ground.friction)
        chipmunk.space_add_shape(space.address, shape)
    space.first_segment = first

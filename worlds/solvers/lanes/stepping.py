"""The lanes as a solver. `worlds.solvers.interface` says what each public function is for."""

from controllers.tuning import Servo
from numerics.branching import any_lane, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import floor, sin_cos
from numerics.primitives import zero
from numerics.records import Table
from worlds.frames import inverse_effective_inertia
from worlds.ground.course import altitude
from worlds.solvers.constants import JOINT_ERROR_LEFT, SLACK, SPRING_BOUND
from worlds.solvers.lanes import joints
from worlds.solvers.lanes.collisions import find_contacts
from worlds.solvers.lanes.contacts import apply_impulse, solve_bias, solve_contact
from worlds.tables.model import HEIGHTFIELD, PLANE, Model
from worlds.tables.state import State

_OVERLAP_LEFT = 0.9**60  # after a second: pymunk's own
_BIAS_ITERATIONS = 3  # joints take no part in the bias velocities, so these settle at once


@compiled
def build(model: Model, state: State, servos: Table[Servo]) -> None:
    """Clear the solver's tables, and fill in the masses, springs and dampers of a new trial."""
    own, dt = state.solver, state.run[0].dt
    zero(own.bodies)
    zero(own.contacts)
    zero(own.hinges)
    zero(own.actuators)
    own.stiffness[0].joints = (1 - JOINT_ERROR_LEFT**dt) / dt
    own.stiffness[0].ground = (1 - _OVERLAP_LEFT**dt) / dt
    for index in range(len(own.contacts)):
        own.contacts[index].active = True  # other lanes may be in the middle of their trials
    for index in range(len(model.links)):
        body, spec = own.bodies[index], model.links[index]
        body.inverse_mass, body.inverse_inertia = 1 / spec.mass, 1 / spec.inertia
    for index in range(len(model.actuators)):
        spring, actuator, servo = own.actuators[index], model.actuators[index], servos[index]
        spring.ks, spring.kd = where(model.scene[0].torque_drive, SLACK, servo.ks), servo.kd
        joints.fit_damper(spring, inverse_effective_inertia(actuator, model.links), dt)
    for index in range(len(model.joints)):
        spring, joint = own.springs[index], model.joints[index]
        spring.rest, spring.ks, spring.kd = joint.rest, joint.ks, joint.kd
        spring.most_impulse = SPRING_BOUND * dt
        joints.fit_damper(spring, inverse_effective_inertia(joint, model.links), dt)
        own.hinges[index].inertia = spring.mass


@compiled
def begin_tick(model: Model, state: State, servos: Table[Servo]) -> None:
    """Limit each actuator to its strength, or to nothing in a lane whose creature has fallen."""
    for index in range(len(model.actuators)):
        most_impulse = model.actuators[index].strength * state.run[0].dt
        state.solver.actuators[index].most_impulse = where(state.tally[0].fell, 0.0, most_impulse)


@compiled
def set_rest(model: Model, state: State, index: int, rest: float) -> None:
    """Set the length, speed or angle that an actuator aims at."""
    state.solver.actuators[index].rest = rest


@compiled
def set_velocity(state: State, index: int, vx: float, vy: float) -> None:
    state.links[index].vx, state.links[index].vy = vx, vy


@compiled
def apply_forces(state: State) -> None:
    """Does nothing: `step` reads the forces from the links."""


@compiled
def read_links(state: State) -> None:
    """Does nothing: `step` moves the links themselves."""


@compiled
def impulse(model: Model, state: State, index: int) -> float:
    """The impulse that an actuator gave in the last step, N·m·s, or N·s if linear."""
    return state.solver.actuators[index].impulse


@compiled_apart
def step(model: Model, state: State) -> None:
    """Take a physics step as pymunk does: move the links, find contacts, solve for velocities."""
    _move_links(model, state)
    find_contacts(model, state)
    _prepare(model, state)
    for _ in range(state.trial[0].iterations):
        _solve(model, state)


@compiled
def _move_links(model: Model, state: State) -> None:
    """Move the links by their velocities, and then add gravity and drag to the velocities."""
    scene, dt = model.scene[0], state.run[0].dt
    for index in range(len(state.links)):
        link, body = state.links[index], state.solver.bodies[index]
        link.x += (link.vx + body.bias_vx) * dt
        link.y += (link.vy + body.bias_vy) * dt
        link.angle += (link.angular_velocity + body.bias_angular_velocity) * dt
        link.sin, link.cos = sin_cos(link.angle)
        body.bias_vx = body.bias_vy = body.bias_angular_velocity = 0.0
        link.vy -= scene.gravity * dt
        if scene.density > 0 or scene.viscosity > 0:
            link.vx += link.force_x * body.inverse_mass * dt
            link.vy += link.force_y * body.inverse_mass * dt
            link.angular_velocity += link.torque * body.inverse_inertia * dt


@compiled
def _prepare(model: Model, state: State) -> None:
    """Apply the springs, and the impulses that held in the last step, as a first guess."""
    own, run, stiffness = state.solver, state.run[0], state.solver.stiffness[0].joints
    for turn in range(_BIAS_ITERATIONS):
        for index in range(len(own.contacts)):
            contact = own.contacts[index]
            if contact.active:
                link, body = state.links[contact.link], own.bodies[contact.link]
                solve_bias(contact, body)
                if turn == 0:
                    apply_impulse(
                        contact, link, body, contact.normal_impulse, contact.tangent_impulse
                    )
    for index in range(len(model.actuators)):
        actuator, spring = model.actuators[index], own.actuators[index]
        if actuator.linear:
            joints.prepare_piston(spring, actuator, model.links, state)
        elif actuator.holds_speed:
            joints.prepare_motor(spring, joints.pair_of(actuator, state))
        else:
            joints.prepare_rotary(spring, joints.pair_of(actuator, state), run.dt)
    for index in range(len(model.joints)):
        joint, hinge = model.joints[index], own.hinges[index]
        pair = joints.pair_of(joint, state)
        if joint.sprung:
            joints.prepare_rotary(own.springs[index], pair, run.dt)
        if joint.limited:
            joints.prepare_limit(hinge, joint, pair, stiffness, run.idle)
        joints.prepare_pivot(hinge, joint, pair, stiffness)


@compiled
def _solve(model: Model, state: State) -> None:
    """One pass over all constraints, in the order in which pymunk's space has them."""
    own = state.solver
    for index in range(len(own.contacts)):
        contact = own.contacts[index]
        if contact.active:
            solve_contact(contact, state.links[contact.link], own.bodies[contact.link])
    for index in range(len(model.actuators)):
        pair = joints.pair_of(model.actuators[index], state)
        if model.actuators[index].linear:
            joints.solve_piston(own.actuators[index], pair)
        elif model.actuators[index].holds_speed:
            joints.solve_motor(own.actuators[index], pair)
        else:
            joints.solve_rotary(own.actuators[index], pair)
    for index in range(len(model.joints)):
        if model.joints[index].sprung:
            joints.solve_rotary(own.springs[index], joints.pair_of(model.joints[index], state))
        if own.hinges[index].at_limit:
            joints.solve_limit(own.hinges[index], joints.pair_of(model.joints[index], state))
    for index in range(len(model.joints)):
        joints.solve_pivot(own.hinges[index], joints.pair_of(model.joints[index], state))


@compiled
def shift_origin(model: Model, state: State, x: float, y: float) -> None:
    """Move each lane's origin to near its creature, since float32 is coarse far from 0.

    Off a course, it moves along the slope, and by whole pairs of segments where that is uneven.
    """
    ground, run, trial = model.ground[0], state.run[0], state.trial[0]
    uneven, size = ground.kind == HEIGHTFIELD, model.scene[0].body_length
    stride = where(uneven, 2 * ground.spacing, size)
    strides = floor(x / stride + 0.5)
    dx = strides * stride
    along_slope = uneven or ground.kind == PLANE
    dy = dx * (ground.sin / ground.cos) if along_slope else floor(y / size + 0.5) * size
    if not any_lane((dx != 0) | (dy != 0)):
        return
    for index in range(len(state.links)):
        state.links[index].x -= dx
        state.links[index].y -= dy
    run.start_x -= dx
    run.start_y -= dy
    run.origin_x += dx
    run.origin_y += dy
    run.ceiling -= altitude(ground, (dx, dy))
    for index in range(run.column_count):
        column = state.columns[index]
        column.left, column.right = column.left - dx, column.right - dx
        column.left_y, column.right_y = column.left_y - dy, column.right_y - dy
    if uneven:
        trial.ground_shift = (trial.ground_shift + 2 * strides) % len(model.profile)

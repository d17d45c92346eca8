"""Actuators. Each is a spring or a motor of the solver, so it pushes equally on both links."""

from controllers.tuning import Servo
from numerics.branching import maximum
from numerics.compiled import compiled
from numerics.elementary import clamp, tiny
from numerics.records import Table
from worlds.frames import anchor_offset, joint_angle, norm, rotated
from worlds.solvers import interface as solver
from worlds.solvers.constants import SLACK
from worlds.tables.model import ActuatorSpec, Model
from worlds.tables.state import LinkState, State


@compiled
def hold_pose(model: Model, state: State) -> None:
    """Set each servo's target to where it is now."""
    for index in range(len(model.actuators)):
        state.actuators[index].target = actuator_position(model.actuators[index], state.links)


@compiled
def drive(model: Model, state: State, servos: Table[Servo]) -> None:
    """Pass the controller's commands to the springs.

    A solver moves links before it applies forces, so a new target would act half a step late.
    Aiming half the change further, until `end_lead`, makes up the impulse that was missed.
    """
    lead = 0.5 + state.run[0].lateness
    for index in range(len(model.actuators)):
        actuator, servo, now = model.actuators[index], servos[index], state.actuators[index]
        command = clamp(state.commands[index], -1.0, 1.0)
        if actuator.holds_speed:
            rest = now.target = servo.low + (command + 1) / 2 * (servo.high - servo.low)
        elif model.scene[0].torque_drive:
            rest = command * actuator.strength / SLACK  # so weak a spring pulls evenly from there
        else:
            reading = servo.low + (command + 1) / 2 * (servo.high - servo.low)
            target = reading - actuator.rest_reading
            rest, now.target = target + (target - now.target) * lead, target
        solver.set_rest(model, state, index, rest)
    solver.begin_tick(model, state, servos)


@compiled
def end_lead(model: Model, state: State) -> None:
    """Aim the servos at their true targets. Call this after a tick's first step."""
    if not model.scene[0].torque_drive:
        for index in range(len(model.actuators)):
            solver.set_rest(model, state, index, state.actuators[index].target)


@compiled
def actuator_position(actuator: ActuatorSpec, links: Table[LinkState]) -> float:
    """How far an actuator's joint has turned from the rest pose, rad, or a piston's length, m."""
    if not actuator.linear:
        return joint_angle(actuator, links)
    dx, dy = anchor_offset(actuator, links)
    return norm(dx, dy)


@compiled
def actuator_speed(actuator: ActuatorSpec, links: Table[LinkState]) -> float:
    """How fast an actuator turns its joint, rad/s, or a piston lengthens, m/s."""
    parent, child = links[actuator.parent], links[actuator.child]
    if not actuator.linear:
        return child.angular_velocity - parent.angular_velocity
    px, py = rotated(parent, actuator.parent_x, actuator.parent_y)
    cx, cy = rotated(child, actuator.child_x, actuator.child_y)
    vx = child.vx - child.angular_velocity * cy - parent.vx + parent.angular_velocity * py
    vy = child.vy + child.angular_velocity * cx - parent.vy - parent.angular_velocity * px
    dx, dy = anchor_offset(actuator, links)
    return (vx * dx + vy * dy) / (norm(dx, dy) + tiny(dx))


@compiled
def read_forces(model: Model, state: State) -> float:
    """Note each actuator's force in the last step. Returns the mean squared share of strength."""
    effort = 0.0
    for index in range(len(model.actuators)):
        actuator = state.actuators[index]
        actuator.force = solver.impulse(model, state, index) / state.run[0].dt
        share = actuator.force / model.actuators[index].strength
        effort += share * share / len(model.actuators)
    return effort


@compiled
def count_work(model: Model, state: State) -> None:
    """Add the actuators' work in the last physics step to the tally.

    Every step must be counted: a servo does most of its work just after its target has moved.
    """
    tally, dt = state.tally[0], state.run[0].dt
    for index in range(len(model.actuators)):
        actuator, force = state.actuators[index], solver.impulse(model, state, index) / dt
        speed = actuator_speed(model.actuators[index], state.links)
        work = force * (actuator.speed + speed) / 2 * dt
        actuator.speed = speed
        tally.work += work
        tally.work_sum += maximum(work, 0.0)

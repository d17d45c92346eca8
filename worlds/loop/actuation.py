"""Actuators. Each is a pymunk spring, so it pushes equally on both links and is damped stably."""

import math

from controllers.tuning import Servo
from numerics.compiled import compiled
from numerics.records import Table
from worlds.loop.frames import bend, norm, span, turned
from worlds.loop.tables import Actuator, Attachment, Link, LinkState, Model, State
from worlds.solvers import chipmunk

# For a torque, the spring is all but off, and its rest value is so far away that it pulls evenly.
_SLACK = 2.0**-60


@compiled
def true_damping(kd: float, dt: float, mobility: float) -> float:
    """pymunk acts as if a damping d were (exp(d·x) − 1)/x. This d makes that kd at any step."""
    x = dt * mobility
    return math.log1p(kd * x) / x


@compiled
def turning_mobility(part: Attachment, specs: Table[Link]) -> float:
    return 1 / specs[part.parent].inertia + 1 / specs[part.child].inertia


@compiled
def _sliding_mobility(piston: Actuator, specs: Table[Link], links: Table[LinkState]) -> float:
    dx, dy = span(piston, links)
    length = norm(dx, dy) + 1e-300
    px, py = turned(links[piston.parent], piston.parent_x, piston.parent_y)
    cx, cy = turned(links[piston.child], piston.child_x, piston.child_y)
    parent, child = specs[piston.parent], specs[piston.child]
    parent_arm, child_arm = (px * dy - py * dx) / length, (cx * dy - cy * dx) / length
    turning = parent_arm * parent_arm / parent.inertia + child_arm * child_arm / child.inertia
    return 1 / parent.mass + 1 / child.mass + turning


@compiled
def new_spring(model: Model, state: State, index: int, servo: Servo) -> int:
    actuator = model.actuators[index]
    parent, child = state.links[actuator.parent].body, state.links[actuator.child].body
    ks = _SLACK if model.scene[0].torque_drive else servo.ks
    if actuator.linear:
        on_parent = actuator.parent_x, actuator.parent_y
        on_child = actuator.child_x, actuator.child_y
        spring = chipmunk.spring_new(parent, child, on_parent, on_child, 0.0, ks, 0.0)
    else:
        kd = true_damping(servo.kd, state.run[0].dt, turning_mobility(actuator, model.links))
        spring = chipmunk.rotary_spring_new(parent, child, 0.0, ks, kd)
    chipmunk.constraint_set_max_force(spring, actuator.strength)
    return spring


@compiled
def _set_rest(actuator: Actuator, spring: int, rest: float) -> None:
    if actuator.linear:
        chipmunk.spring_set_rest(spring, rest)
    else:
        chipmunk.rotary_spring_set_rest(spring, -rest)  # pymunk counts parent − child


@compiled
def _lead(actuator: Actuator, state: State, index: int, target: float) -> float:
    """pymunk moves bodies before it applies forces, so a new target would act half a step late.

    Aiming half the change further, for one step, makes up the impulse that was missed.
    """
    servo = state.actuators[index]
    if not state.tally[0].steps:
        dx, dy = span(actuator, state.links)
        servo.target = norm(dx, dy) if actuator.linear else bend(actuator, state.links)
    change, servo.target = target - servo.target, target
    servo.leading = change != 0.0
    return target + change / 2


@compiled
def end_lead(model: Model, state: State) -> None:
    """Call this after a tick's first step."""
    for index in range(len(model.actuators)):
        servo = state.actuators[index]
        if servo.leading:
            _set_rest(model.actuators[index], servo.spring, servo.target)


@compiled
def drive(model: Model, state: State, servos: Table[Servo]) -> None:
    """Pass the controller's commands to the springs."""
    for index in range(len(model.actuators)):
        actuator, servo = model.actuators[index], servos[index]
        spring = state.actuators[index].spring
        command = min(max(state.commands[index], -1.0), 1.0)
        if model.scene[0].torque_drive:
            rest = command * actuator.strength / _SLACK
        else:
            rest = servo.low + (command + 1) / 2 * (servo.high - servo.low) - actuator.drawn
            rest = _lead(actuator, state, index, rest)
        if actuator.linear:
            mobility = _sliding_mobility(actuator, model.links, state.links)
            chipmunk.spring_set_damping(spring, true_damping(servo.kd, state.run[0].dt, mobility))
        _set_rest(actuator, spring, rest)
        if state.tally[0].fell:
            chipmunk.constraint_set_max_force(spring, 0.0)


@compiled
def read_forces(model: Model, state: State) -> float:
    """Note each actuator's force in the last step. Returns the mean squared share of strength."""
    effort = 0.0
    for index in range(len(model.actuators)):
        actuator = state.actuators[index]
        actuator.force = chipmunk.constraint_impulse(actuator.spring) / state.run[0].dt
        share = actuator.force / model.actuators[index].strength
        effort += share * share / len(model.actuators)
    return effort

"""A user's own pymunk space as a solver. `interface` says what each function is for.

Each does as its namesake in `space` does, through the creature's `Placement`.
"""

import math

from controllers.tuning import Servo
from numerics.compiled import compiled, compiled_apart
from numerics.records import Table
from worlds import chipmunk
from worlds.placing import (
    force_unit,
    point_from_host,
    point_to_host,
    vector_from_host,
    vector_to_host,
)
from worlds.solvers import space
from worlds.tables.model import Model
from worlds.tables.state import State


@compiled
def begin_tick(model: Model, state: State, servos: Table[Servo]) -> None:
    """Refit the pistons' dampers at the creature's pace. After a fall, make all actuators limp."""
    space.ready_actuators(model, state, servos, state.solver.placement[0].pace)


@compiled
def set_rest(model: Model, state: State, index: int, rest: float) -> None:
    """Aim an actuator at a length, speed or angle, converted to the host's units and sign."""
    place, actuator = state.solver.placement[0], model.actuators[index]
    if actuator.linear:
        unit = place.scale
    else:
        unit = place.sign * place.pace if actuator.holds_speed else place.sign
    space.set_rest(model, state, index, rest * unit)


@compiled
def write_link(state: State, index: int) -> None:
    """Give a body the pose and the velocity that its row of `state.links` has."""
    place, link, body = state.solver.placement[0], state.links[index], state.solver.bodies[index]
    chipmunk.body_set_angle(body, place.angle + place.sign * link.angle)
    chipmunk.body_set_position(body, point_to_host(place, (link.x, link.y)))
    chipmunk.body_set_angular_velocity(body, place.sign * place.pace * link.angular_velocity)
    set_velocity(state, index, link.vx, link.vy)


@compiled
def set_velocity(state: State, index: int, vx: float, vy: float) -> None:
    """Give a link a velocity in its own frame, and its body the same over the host's floor."""
    place, link = state.solver.placement[0], state.links[index]
    link.vx, link.vy = vx, vy
    x, y = vector_to_host(place, (vx, vy), place.scale * place.pace)
    chipmunk.body_set_velocity(state.solver.bodies[index], (place.floor_vx + x, place.floor_vy + y))


@compiled
def add_force(body: int, x: float, y: float) -> None:
    """Add to the force on a body, which the user may have set already."""
    before_x, before_y = chipmunk.body_force(body)
    chipmunk.body_set_force(body, (before_x + x, before_y + y))


@compiled
def apply_forces(state: State) -> None:
    """Add each link's drag and its torque to its body in the user's space, in that one's units."""
    place = state.solver.placement[0]
    for index in range(len(state.links)):
        link, body = state.links[index], state.solver.bodies[index]
        x, y = vector_to_host(place, (link.force_x, link.force_y), force_unit(place))
        add_force(body, x, y)
        torque = link.torque * place.sign * place.scale * force_unit(place)
        chipmunk.body_set_torque(body, chipmunk.body_torque(body) + torque)


@compiled_apart
def read_links(state: State) -> None:
    """Copy each link's pose and velocity from the user's space, into the creature's own frame."""
    place = state.solver.placement[0]
    for index in range(len(state.links)):
        link, body = state.links[index], state.solver.bodies[index]
        link.x, link.y = point_from_host(place, chipmunk.body_position(body))
        vx, vy = chipmunk.body_velocity(body)
        over_floor = vx - place.floor_vx, vy - place.floor_vy
        link.vx, link.vy = vector_from_host(place, over_floor, place.scale * place.pace)
        link.angle = place.sign * (chipmunk.body_angle(body) - place.angle)
        link.cos, link.sin = math.cos(link.angle), math.sin(link.angle)
        link.angular_velocity = place.sign * chipmunk.body_angular_velocity(body) / place.pace


@compiled
def impulse(model: Model, state: State, index: int) -> float:
    """An actuator's impulse in the last step, in the creature's own N·m·s, or N·s if linear."""
    place = state.solver.placement[0]
    arm = 1.0 if model.actuators[index].linear else place.sign * place.scale
    return space.impulse(model, state, index) / (arm * place.scale * place.pace)


@compiled
def stay(model: Model, state: State, x: float, y: float) -> None:
    """Does nothing: the user's ground does not follow the creature."""

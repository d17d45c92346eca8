"""Drag in water and in air, and a wing's lift. Both act mainly along each link's normal."""

import math

from numerics.branching import maximum, minimum, where
from numerics.compiled import compiled
from numerics.elementary import tiny
from worlds.frames import norm, rotated
from worlds.solvers import interface as solver
from worlds.tables.model import LinkSpec, Model, Scene, ShapeSpec
from worlds.tables.state import LinkState, State

AIR_DENSITY = 1.2  # kg/m³
NORMAL_DRAG = 1.2  # the coefficient of a cylinder across a flow
AXIAL_DRAG = 0.03  # skin friction along it, on the same area
# A flat plate's normal force coefficient, over the sine of its angle of attack.
ATTACHED_SLOPE = 2 * math.pi  # at small angles, from thin-aerofoil theory
STALLED_SLOPE = 2.0  # at large ones
STALL = 0.25  # the sine of the angle, 14.5°, at which it is halfway between them
WING_FRICTION = 0.02  # its tangential coefficient, over the cosine
_SAMPLES = (0.5 - 0.5 / math.sqrt(3), 0.5 + 0.5 / math.sqrt(3))  # Gauss points along a capsule


@compiled
def _resistance(scene: Scene, shape: ShapeSpec, length: float, drag: float, speed: float) -> float:
    """Force for each unit of speed on a piece of this length, N·s/m."""
    inertial = 0.5 * scene.density * drag * length * shape.width * abs(speed)
    return inertial + 2 * math.pi * scene.viscosity * length


@compiled
def _lift_slope(along: float, across: float) -> float:
    """A plate's normal force coefficient over the sine of its angle of attack, in this flow."""
    # (sine of the angle / STALL)², from the speeds along and across the plate: 1 at the stall.
    stalled = across * across / (STALL * STALL * (along * along + across * across) + tiny(along))
    return STALLED_SLOPE + (ATTACHED_SLOPE - STALLED_SLOPE) / (1 + stalled * stalled)


@compiled
def _add_drag(scene: Scene, spec: LinkSpec, shape: ShapeSpec, link: LinkState, dt: float) -> None:
    """Add the fluid's force and torque on one shape to its link, from two points along it."""
    axis_x, axis_y = rotated(link, shape.bx - shape.ax, shape.by - shape.ay)
    start_x, start_y = rotated(link, shape.ax, shape.ay)
    length = norm(axis_x, axis_y)
    axial_drag = where(length < shape.radius, NORMAL_DRAG, AXIAL_DRAG)  # a disc has no axis
    ux, uy = (link.cos, link.sin) if shape.disc else (axis_x / length, axis_y / length)
    piece = maximum(length, 2 * shape.radius) / len(_SAMPLES)
    for share in _SAMPLES:
        rx, ry = start_x + share * axis_x, start_y + share * axis_y
        vx = link.vx - link.angular_velocity * ry - scene.wind
        vy = link.vy + link.angular_velocity * rx
        along, across = vx * ux + vy * uy, vy * ux - vx * uy
        give = dt * (1 / spec.mass + (rx * rx + ry * ry) / spec.inertia)  # m/s a step, for 1 N
        if shape.wing:  # either branch turns `along` and `across` from speeds into forces
            # Capped where it would reverse the wing. Below that, lift does not depend on the step.
            flow = 0.5 * scene.density * length / len(_SAMPLES) * shape.width * norm(along, across)
            across *= minimum(_lift_slope(along, across) * flow, 1 / (len(_SAMPLES) * give))
            along *= minimum(WING_FRICTION * flow, 1 / (len(_SAMPLES) * give))
        else:
            axial = _resistance(scene, shape, piece, axial_drag, along)
            normal = _resistance(scene, shape, piece, NORMAL_DRAG, across)
            # Implicit in the speed, so that drag on a light link can stop it and never reverse it.
            along *= axial / (1 + axial * give)
            across *= normal / (1 + normal * give)
        fx, fy = across * uy - along * ux, -across * ux - along * uy
        link.force_x += fx
        link.force_y += fy
        link.torque += rx * fy - ry * fx


@compiled
def apply_drag(model: Model, state: State) -> None:
    """Work out the drag and lift on each link, and have the solver apply them in the next step."""
    for index in range(len(state.links)):
        link = state.links[index]
        link.force_x = link.force_y = link.torque = 0.0
    for index in range(len(model.shapes)):
        shape = model.shapes[index]
        spec, link = model.links[shape.link], state.links[shape.link]
        _add_drag(model.scene[0], spec, shape, link, state.run[0].dt)
    solver.apply_forces(state)

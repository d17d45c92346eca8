"""Drag in water and in wind: mainly along each link's normal, by area and normal speed."""

import math

from numerics.compiled import compiled
from worlds.loop.frames import norm, turned
from worlds.loop.tables import Link, LinkState, Model, Scene, Shape, State
from worlds.solvers import chipmunk

NORMAL_DRAG = 1.2  # the coefficient of a cylinder across a flow
AXIAL_DRAG = 0.03  # skin friction along it, on the same area
_SAMPLES = (0.5 - 0.5 / math.sqrt(3), 0.5 + 0.5 / math.sqrt(3))  # Gauss points along a capsule


@compiled
def _resistance(scene: Scene, shape: Shape, length: float, drag: float, speed: float) -> float:
    """Force for each unit of speed on a piece of this length, N·s/m."""
    inertial = 0.5 * scene.density * drag * length * shape.width * abs(speed)
    return inertial + 2 * math.pi * scene.viscosity * length


@compiled
def _add_drag(scene: Scene, spec: Link, shape: Shape, link: LinkState, dt: float) -> None:
    axis_x, axis_y = turned(link, shape.bx - shape.ax, shape.by - shape.ay)
    start_x, start_y = turned(link, shape.ax, shape.ay)
    length = norm(axis_x, axis_y)
    disc = length < shape.radius
    ux, uy = (axis_x / length, axis_y / length) if length > 0 else (link.cos, link.sin)
    piece = max(length, 2 * shape.radius) / len(_SAMPLES)
    for share in _SAMPLES:
        rx, ry = start_x + share * axis_x, start_y + share * axis_y
        vx, vy = link.vx - link.spin * ry - scene.wind, link.vy + link.spin * rx
        along, across = vx * ux + vy * uy, vy * ux - vx * uy
        axial = _resistance(scene, shape, piece, NORMAL_DRAG if disc else AXIAL_DRAG, along)
        normal = _resistance(scene, shape, piece, NORMAL_DRAG, across)
        # Implicit in the speed, so that drag on a light link can stop it and never reverse it.
        give = dt * (1 / spec.mass + (rx * rx + ry * ry) / spec.inertia)
        along *= axial / (1 + axial * give)
        across *= normal / (1 + normal * give)
        fx, fy = across * uy - along * ux, -across * ux - along * uy
        link.force_x += fx
        link.force_y += fy
        link.torque += rx * fy - ry * fx


@compiled
def apply_drag(model: Model, state: State) -> None:
    """pymunk forgets forces after a step, so call this before each."""
    for link in state.links:
        link.force_x = link.force_y = link.torque = 0.0
    for shape in model.shapes:
        spec, link = model.links[shape.link], state.links[shape.link]
        _add_drag(model.scene[0], spec, shape, link, state.run[0].dt)
    for link in state.links:
        chipmunk.body_set_force(link.body, (link.force_x, link.force_y))
        chipmunk.body_set_torque(link.body, link.torque)

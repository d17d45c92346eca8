"""Endless ground: distances to it, and the stretch of it that a space holds."""

import math

from numerics.compiled import compiled
from numerics.records import Floats
from worlds.loop.frames import Vector, norm, placed
from worlds.loop.tables import Ground, Model, State
from worlds.solvers import chipmunk


@compiled
def segment_under(ground: Ground, x: float) -> int:
    return math.floor(x / ground.spacing + 0.5)


@compiled
def vertex(ground: Ground, profile: Floats, shift: int, index: int) -> Vector:
    """Where segment `index` of the polyline starts."""
    x = (index - 0.5) * ground.spacing
    y = (x * ground.sin - ground.radius) / ground.cos
    if len(profile):
        y += profile[(index + shift) % len(profile)]
    return x, y


@compiled
def _distance_to_segment(point: Vector, a: Vector, b: Vector) -> float:
    dx, dy, px, py = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    along = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-300), 0.0), 1.0)
    return norm(px - along * dx, py - along * dy)


@compiled
def clearance(ground: Ground, profile: Floats, shift: int, point: Vector, radius: float) -> float:
    """The gap under a disc. It is below 0 in the ground, and exact near it."""
    x, y = point
    if not len(profile):
        return y * ground.cos - x * ground.sin - radius
    reach = 1.5 * (ground.radius + radius)
    nearest, side = math.inf, 1.0
    for index in range(segment_under(ground, x - reach), segment_under(ground, x + reach) + 1):
        a, b = vertex(ground, profile, shift, index), vertex(ground, profile, shift, index + 1)
        nearest = min(nearest, _distance_to_segment(point, a, b))
        if a[0] <= x < b[0] and (y - a[1]) * (b[0] - a[0]) < (x - a[0]) * (b[1] - a[1]):
            side = -1.0
    return side * nearest - ground.radius - radius


@compiled
def _crest_clearance(
    ground: Ground, profile: Floats, shift: int, a: Vector, b: Vector, radius: float
) -> float:
    """The gap between a capsule's side and the crests that it may lie across."""
    reach = ground.radius + radius
    first = segment_under(ground, min(a[0], b[0]) - reach) + 1
    nearest = math.inf
    for index in range(first, segment_under(ground, max(a[0], b[0]) + reach) + 1):
        nearest = min(nearest, _distance_to_segment(vertex(ground, profile, shift, index), a, b))
    return nearest - reach


@compiled
def feel_ground(model: Model, state: State) -> float:
    """Mark the links and ends that touch the ground. Returns the least gap of any link."""
    ground, profile, shift = model.ground[0], model.profile, state.trial[0].ground_shift
    touch_gap = model.scene[0].touch_gap
    least = math.inf
    if not ground.present:
        return least
    for shape in model.shapes:
        link = state.links[shape.link]
        a, b = placed(link, shape.ax, shape.ay), placed(link, shape.bx, shape.by)
        gap_a = clearance(ground, profile, shift, a, shape.radius)
        gap_b = clearance(ground, profile, shift, b, shape.radius)
        gap = min(gap_a, gap_b)
        if len(profile):
            gap = min(gap, _crest_clearance(ground, profile, shift, a, b, shape.radius))
        if shape.main:  # it comes before the link's other shapes
            link.from_down, link.to_down, link.down = gap_a < touch_gap, gap_b < touch_gap, False
        if gap < touch_gap:
            link.down = True
        least = min(least, gap)
    return least


@compiled
def lay_ground(model: Model, state: State, x: float) -> None:
    """Keep the space's segments around x, by moving those left behind to the front."""
    ground, run, shift = model.ground[0], state.run[0], state.trial[0].ground_shift
    count = len(state.segments)
    first = segment_under(ground, x) - count // 2
    if first == run.first_segment and state.segments[0]:
        return
    for index in range(first, first + count):
        shape = state.segments[index % count]
        if shape and run.first_segment <= index < run.first_segment + count:
            continue
        a = vertex(ground, model.profile, shift, index)
        b = vertex(ground, model.profile, shift, index + 1)
        if shape:
            chipmunk.space_remove_shape(run.space, shape)
            chipmunk.capsule_set_ends(shape, a, b)
        else:
            shape = chipmunk.capsule_new(chipmunk.space_static_body(run.space), a, b, ground.radius)
            chipmunk.shape_set_friction(shape, ground.friction)
            state.segments[index % count] = shape
        chipmunk.space_add_shape(run.space, shape)
    run.first_segment = first

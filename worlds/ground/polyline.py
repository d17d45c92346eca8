"""Planes and heightfields: endless ground that is a thick polyline."""

import math

from numerics.branching import any_lane, gather, maximum, minimum, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import floor
from numerics.records import Floats
from worlds.frames import Vector, from_segment, norm, world_point
from worlds.tables.model import HEIGHTFIELD, PLANE, Ground, Model
from worlds.tables.state import State

_MOST_NEARBY = 1000  # segments: more than any body spans, unless it has blown up


@compiled
def segment_under(ground: Ground, x: float) -> int:
    """The number of the ground's segment that lies under x."""
    return floor(x / ground.spacing + 0.5)


@compiled
def segments_under(ground: Ground, left: float, right: float) -> tuple[int, int]:
    """The first segment between two values of x, and how many more follow it."""
    first = segment_under(ground, left)
    return first, minimum(segment_under(ground, right) - first, _MOST_NEARBY)


@compiled
def vertex(ground: Ground, profile: Floats, shift: int, index: int) -> Vector:
    """Where segment `index` of the polyline starts."""
    x = (index - 0.5) * ground.spacing
    y = (x * ground.sin - ground.radius) / ground.cos
    if ground.kind == HEIGHTFIELD:
        y += gather(profile, (index + shift) % len(profile))
    return x, y


@compiled
def clearance(ground: Ground, profile: Floats, shift: int, point: Vector, radius: float) -> float:
    """The gap under a disc. `shift` is the number of the vertex at which the trial starts."""
    x, y = point
    if ground.kind == PLANE:
        return y * ground.cos - x * ground.sin - radius
    reach = 1.5 * (ground.radius + radius)  # half as far again as a segment that touches can be
    return _uneven_clearance(ground, profile, shift, point, reach) - radius


@compiled_apart
def _uneven_clearance(
    ground: Ground, profile: Floats, shift: int, point: Vector, reach: float
) -> float:
    """The gap under a point, from the segments within `reach` of it along x."""
    x, y = point
    first, more = segments_under(ground, x - reach, x + reach)
    nearest, side, step = math.inf, 1.0, 0
    a = vertex(ground, profile, shift, first)
    while any_lane(step <= more):
        b = vertex(ground, profile, shift, first + (step + 1))
        dx, dy = from_segment(point, a, b)
        nearest = where(step <= more, minimum(nearest, norm(dx, dy)), nearest)
        below = (y - a[1]) * (b[0] - a[0]) < (x - a[0]) * (b[1] - a[1])
        side = where((step <= more) & (a[0] <= x) & (x < b[0]) & below, -1.0, side)
        a, step = b, step + 1
    return side * nearest - ground.radius


@compiled_apart
def _crest_clearance(
    ground: Ground, profile: Floats, shift: int, a: Vector, b: Vector, radius: float
) -> float:
    """The gap between a capsule's side and the crests that it may lie across."""
    reach = ground.radius + radius
    first, more = segments_under(ground, minimum(a[0], b[0]) - reach, maximum(a[0], b[0]) + reach)
    nearest, step = math.inf, 1
    while any_lane(step <= more):
        dx, dy = from_segment(vertex(ground, profile, shift, first + step), a, b)
        nearest = where(step <= more, minimum(nearest, norm(dx, dy)), nearest)
        step += 1
    return nearest - reach


@compiled
def update_contacts(model: Model, state: State) -> float:
    """Mark the links and ends that touch the ground. Returns the least gap of any link."""
    ground, profile, shift = model.ground[0], model.profile, state.trial[0].ground_shift
    touch_gap = model.scene[0].touch_gap
    least_gap = math.inf
    for index in range(len(model.shapes)):
        shape = model.shapes[index]
        link = state.links[shape.link]
        a, b = world_point(link, shape.ax, shape.ay), world_point(link, shape.bx, shape.by)
        gap_a = clearance(ground, profile, shift, a, shape.radius)
        gap_b = clearance(ground, profile, shift, b, shape.radius)
        gap = minimum(gap_a, gap_b)
        if ground.kind == HEIGHTFIELD:
            gap = minimum(gap, _crest_clearance(ground, profile, shift, a, b, shape.radius))
        if shape.main:  # it comes before the link's other shapes
            link.from_down, link.to_down, link.down = gap_a < touch_gap, gap_b < touch_gap, False
        link.down |= gap < touch_gap
        least_gap = minimum(least_gap, gap)
    return least_gap


@compiled
def height_at(model: Model, state: State, x: float) -> float:
    """The y of a heightfield's polyline at x."""
    ground, shift = model.ground[0], state.trial[0].ground_shift
    under = segment_under(ground, x)
    a = vertex(ground, model.profile, shift, under)
    b = vertex(ground, model.profile, shift, under + 1)
    return a[1] + (b[1] - a[1]) * (x - a[0]) / ground.spacing


@compiled
def with_vertices(model: Model, state: State, stretch: Vector, heights: Vector) -> Vector:
    """Widen a range of heights to hold those of a heightfield's vertices in a stretch of x."""
    ground, (low, high) = model.ground[0], heights
    under, more = segments_under(ground, stretch[0], stretch[1])
    step = 1
    while any_lane(step <= more):
        y = vertex(ground, model.profile, state.trial[0].ground_shift, under + step)[1]
        low = where(step <= more, minimum(low, y), low)
        high = where(step <= more, maximum(high, y), high)
        step += 1
    return low, high

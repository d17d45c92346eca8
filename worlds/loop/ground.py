"""Endless ground, and distances to it."""

import math

from numerics.branching import gather, least, most, some, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import floor
from numerics.records import Floats
from worlds.loop.course import distance_to_course, feel_course
from worlds.loop.frames import Vector, from_segment, norm, placed
from worlds.loop.tables import Ground, Model, State

_MOST_NEARBY = 1000  # segments: more than any body spans, unless it has blown up


@compiled
def segment_under(ground: Ground, x: float) -> int:
    """The number of the ground's segment that lies under x."""
    return floor(x / ground.spacing + 0.5)


@compiled
def segments_under(ground: Ground, left: float, right: float) -> tuple[int, int]:
    """The first segment between two values of x, and how many more follow it."""
    first = segment_under(ground, left)
    return first, least(segment_under(ground, right) - first, _MOST_NEARBY)


@compiled
def vertex(ground: Ground, profile: Floats, shift: int, index: int) -> Vector:
    """Where segment `index` of the polyline starts."""
    x = (index - 0.5) * ground.spacing
    y = (x * ground.sin - ground.radius) / ground.cos
    if len(profile):
        y += gather(profile, (index + shift) % len(profile))
    return x, y


@compiled
def clearance(model: Model, state: State, point: Vector, radius: float) -> float:
    """The gap under a disc. It is below 0 in the ground, and exact near it."""
    return clearance_within(model, state, point, radius, 1e6 * model.scene[0].size)


@compiled
def clearance_within(
    model: Model, state: State, point: Vector, radius: float, reach: float
) -> float:
    """As `clearance`, but quicker on a course, where a gap of over `reach` may be infinite."""
    if len(model.course):
        count = state.run[0].surveyed
        return distance_to_course(state.columns, count, point, radius + reach) - radius
    return polyline_clearance(
        model.ground[0], model.profile, state.trial[0].ground_shift, point, radius
    )


@compiled
def polyline_clearance(
    ground: Ground, profile: Floats, shift: int, point: Vector, radius: float
) -> float:
    """The gap under a disc, on ground that has no course."""
    x, y = point
    if not len(profile):
        return y * ground.cos - x * ground.sin - radius
    return _uneven_clearance(ground, profile, shift, point, 1.5 * (ground.radius + radius)) - radius


@compiled_apart
def _uneven_clearance(
    ground: Ground, profile: Floats, shift: int, point: Vector, reach: float
) -> float:
    """The gap under a point, from the segments within `reach` of it along x."""
    x, y = point
    first, more = segments_under(ground, x - reach, x + reach)
    nearest, side, step = math.inf, 1.0, 0
    a = vertex(ground, profile, shift, first)
    while some(step <= more):
        b = vertex(ground, profile, shift, first + (step + 1))
        dx, dy = from_segment(point, a, b)
        nearest = where(step <= more, least(nearest, norm(dx, dy)), nearest)
        below = (y - a[1]) * (b[0] - a[0]) < (x - a[0]) * (b[1] - a[1])
        side = where((step <= more) & (a[0] <= x) & (x < b[0]) & below, -1.0, side)
        a, step = b, step + 1
    return side * nearest - ground.radius


@compiled
def _crest_clearance(
    ground: Ground, profile: Floats, shift: int, a: Vector, b: Vector, radius: float
) -> float:
    """The gap between a capsule's side and the crests that it may lie across."""
    reach = ground.radius + radius
    first, more = segments_under(ground, least(a[0], b[0]) - reach, most(a[0], b[0]) + reach)
    nearest, step = math.inf, 1
    while some(step <= more):
        dx, dy = from_segment(vertex(ground, profile, shift, first + step), a, b)
        nearest = where(step <= more, least(nearest, norm(dx, dy)), nearest)
        step += 1
    return nearest - reach


@compiled_apart
def feel_ground(model: Model, state: State) -> float:
    """Mark the links and ends that touch the ground. Returns the least gap of any link."""
    if len(model.course):
        return feel_course(model, state)
    ground, profile, shift = model.ground[0], model.profile, state.trial[0].ground_shift
    touch_gap = model.scene[0].touch_gap
    least_gap = math.inf
    for index in range(len(model.shapes) if ground.present else 0):
        shape = model.shapes[index]
        link = state.links[shape.link]
        a, b = placed(link, shape.ax, shape.ay), placed(link, shape.bx, shape.by)
        gap_a = polyline_clearance(ground, profile, shift, a, shape.radius)
        gap_b = polyline_clearance(ground, profile, shift, b, shape.radius)
        gap = least(gap_a, gap_b)
        if len(profile):
            gap = least(gap, _crest_clearance(ground, profile, shift, a, b, shape.radius))
        if shape.main:  # it comes before the link's other shapes
            link.from_down, link.to_down, link.down = gap_a < touch_gap, gap_b < touch_gap, False
        link.down |= gap < touch_gap
        least_gap = least(least_gap, gap)
    return least_gap

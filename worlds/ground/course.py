"""Courses: ground that is a row of solid columns, with straight tops and upright walls.

A course lists the edges between its columns, and may repeat them for ever. Each trial shifts each
repeat by its own amount. `broad_phase` finds the columns around the creature once in a tick.
"""

import math

from numerics.branching import any_lane, gather, maximum, minimum, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import clamp, floor, tiny
from numerics.records import Floats, Table
from worlds.frames import Vector, from_segment, norm, world_point
from worlds.tables.model import GROUND, Ground, Model
from worlds.tables.state import Column, State

_PRIME = 2039  # its square is a whole number in float32, so both solvers draw the same shifts
LAYOUTS = _PRIME * _PRIME  # of one course, among which a trial's `ground_shift` chooses
_NOWHERE = 1e9  # m
_MARGIN = 0.1  # body lengths beyond the creature, within which a column counts as nearby
WALL_GRADIENT = 2.0  # a face that is steeper is a wall; no `slope` is as steep
LEVEL_REACH = 0.5  # body lengths each way, over which a ground sensor finds the level

Separation = tuple[float, float, float]
"""A distance from the ground, which is below 0 inside it, and the unit normal that leads out."""


@compiled
def _shift(layout: int, repeat: int) -> float:
    """A hash from 0 to 1: how far the trial's `layout` moves this repeat. Layout 0 moves none."""
    layout = layout % LAYOUTS
    low = layout % _PRIME
    place = (repeat + low) % _PRIME
    mixed = (place * place + (layout - low) / _PRIME) % _PRIME
    mixed = (mixed * mixed + place) % _PRIME
    return where(layout == 0, 0.0, (mixed * mixed + low) % _PRIME * (1 / _PRIME))


@compiled
def edge(ground: Ground, course: Floats, layout: int, number: int) -> tuple[float, float, float]:
    """The x at which a column begins, and the ground's heights before and after it, less the slope.

    Column −1 has no beginning, and the last column of a course that does not repeat has no end.
    """
    rows, known = len(course), maximum(number, 0)
    if ground.period > 0:
        row = known % rows
        repeat = floor((known + 0.5) / rows)
    else:
        row, repeat = minimum(known, rows - 1), 0 * known
    x = gather(course[:, 0], row) + (ground.start + ground.most_shift * _shift(layout, repeat))
    before, after = gather(course[:, 1], row), gather(course[:, 2], row)
    if ground.period > 0:
        x += repeat * ground.period
        before, after = before + repeat * ground.rise, after + repeat * ground.rise
    else:
        x, before = where(number < rows, x, _NOWHERE), where(number < rows, before, after)
    return where(number < 0, -_NOWHERE, x), before, where(number < 0, before, after)


@compiled
def column_under(ground: Ground, course: Floats, layout: int, x: float) -> int:
    """The number of the column that lies under x, found by halving."""
    rows = len(course)
    if ground.period > 0:
        repeat = floor((x - ground.start) / ground.period)
        low, high = maximum((repeat - 1) * rows, -1), maximum((repeat + 1) * rows, 0)
    else:
        low = floor(0 * x) - 1
        high = low + (rows + 1)
    candidates = 2 * rows  # a bound on high − low that all lanes share, so they loop alike
    while candidates > 1:
        middle, candidates = floor((low + high) / 2), (candidates + 1) // 2
        passed = edge(ground, course, layout, middle)[0] <= x  # [0] is the edge's x
        low, high = where(passed, middle, low), where(passed, high, middle)
    return low


@compiled
def top_between(
    ground: Ground, first: Vector, second: Vector, low: float, high: float
) -> tuple[Vector, Vector]:
    """The two ends of a column's top, cut off at `low` and `high`, and with the slope added."""
    gradient, slope = (second[1] - first[1]) / (second[0] - first[0]), ground.sin / ground.cos
    left, right = maximum(first[0], low), minimum(second[0], high)
    left_y = first[1] + gradient * (left - first[0]) + slope * left
    return (left, left_y), (right, first[1] + gradient * (right - first[0]) + slope * right)


@compiled
def _extent(model: Model, state: State) -> Vector:
    """The least and the greatest x that the creature may touch or see in this tick."""
    scene = model.scene[0]
    low = high = state.links[0].x
    fastest = 0 * low
    for index in range(len(state.links)):
        link, reach = state.links[index], model.links[index].reach
        low, high = minimum(low, link.x - reach), maximum(high, link.x + reach)
        fastest = maximum(fastest, abs(link.vx))
    for index in range(len(model.sensors)):
        sensor = model.sensors[index]
        if sensor.kind == GROUND:
            x, around = state.links[sensor.index].x, LEVEL_REACH * scene.body_length
            low = minimum(low, x + minimum(sensor.x, -around))
            high = maximum(high, x + maximum(sensor.y, around))
    margin = _MARGIN * scene.body_length + 2 * fastest / scene.control_rate
    return low - margin, high + margin


@compiled
def altitude(ground: Ground, point: Vector) -> float:
    """How far a point is above the line through the origin that climbs as the course does."""
    return point[1] * ground.incline_cos - point[0] * ground.incline_sin


@compiled_apart
def broad_phase(model: Model, state: State) -> None:
    """Fill `state.columns` with those near the creature, left to right, and set `run.ceiling`."""
    ground, run, layout = model.ground[0], state.run[0], state.trial[0].ground_shift
    low, high = _extent(model, state)
    low, high = low + run.origin_x, high + run.origin_x
    number = run.first_column = column_under(ground, model.course, layout, low)
    x, _, y = edge(ground, model.course, layout, number)
    run.column_count, run.ceiling = 0, -math.inf
    while run.column_count < len(state.columns) and any_lane(x < high):
        column = state.columns[run.column_count]
        run.column_count += 1
        end, end_y, next_y = edge(ground, model.course, layout, number + run.column_count)
        left, right = top_between(ground, (x, y), (end, end_y), low, high)
        # A lane that needs no more columns gets ones that nothing can reach.
        column.left = where(x < high, left[0] - run.origin_x, _NOWHERE)
        column.right = where(x < high, right[0] - run.origin_x, _NOWHERE)
        column.left_y, column.right_y = left[1] - run.origin_y, right[1] - run.origin_y
        column.gradient = (right[1] - left[1]) / (right[0] - left[0] + tiny(x))
        ends = (column.left, column.left_y), (column.right, column.right_y)
        top = maximum(altitude(ground, ends[0]), altitude(ground, ends[1]))
        top += model.scene[0].touch_gap
        run.ceiling = where(x < high, maximum(run.ceiling, top), run.ceiling)
        x, y = end, next_y


@compiled
def highest_ground(state: State) -> float:
    """The greatest height of the nearby columns."""
    highest = state.columns[0].left_y
    for index in range(state.run[0].column_count):
        column = state.columns[index]
        top = maximum(highest, maximum(column.left_y, column.right_y))
        highest = where(column.left < _NOWHERE, top, highest)
    return highest


@compiled
def top_at(column: Column, x: float) -> float:
    """The height of the line through a column's top, at x."""
    return column.left_y + column.gradient * (x - column.left)


@compiled
def is_low(ground: Ground, state: State, a: Vector, b: Vector, reach: float) -> bool:
    """Whether a segment may be within `reach` of any column. Most of a body is too high for it."""
    return minimum(altitude(ground, a), altitude(ground, b)) - reach < state.run[0].ceiling


@compiled
def is_near(column: Column, point: Vector, reach: float) -> bool:
    """Whether a point may be within `reach` of a column. It is a quick test, and errs to yes."""
    x, y = point
    beside = (x + reach > column.left) & (x - reach < column.right)
    return beside & (y - reach < maximum(column.left_y, column.right_y))


@compiled
def from_column(column: Column, point: Vector) -> Separation:
    """A point's signed distance from a column's top or nearer wall, and the normal leading out."""
    x, y = point
    dx, dy = from_segment(point, (column.left, column.left_y), (column.right, column.right_y))
    before, beyond = x < column.left, x > column.right
    inside = (x >= column.left) & (x <= column.right) & (dy < 0)
    wall = where(x - column.left < column.right - x, x - column.left, x - column.right)
    by_wall = (before & (y < column.left_y)) | (beyond & (y < column.right_y))
    by_wall |= inside & (wall * wall < dx * dx + dy * dy)
    dx, dy = where(by_wall, wall, dx), where(by_wall, 0.0, dy)
    distance = where(inside, -1.0, 1.0) * (norm(dx, dy) + tiny(dx))
    return distance, dx / distance, dy / distance


@compiled
def corner(before: Column, after: Column) -> Vector:
    """The top of the wall between two columns, which the side of a link may strike."""
    return after.left, maximum(before.right_y, after.left_y)


@compiled
def is_beside(point: Vector, a: Vector, b: Vector, reach: float) -> bool:
    """Whether a point is within `reach` of the box around the segment between `a` and `b`."""
    across = (point[0] + reach > minimum(a[0], b[0])) & (point[0] - reach < maximum(a[0], b[0]))
    level = (point[1] + reach > minimum(a[1], b[1])) & (point[1] - reach < maximum(a[1], b[1]))
    return across & level


@compiled
def _is_within(column: Column, x: float, y: float) -> bool:
    """Whether the point (x, y) is inside a column."""
    return (x >= column.left) & (x <= column.right) & (y < top_at(column, x))


@compiled
def from_corner(before: Column, after: Column, a: Vector, b: Vector) -> Separation:
    """How far the segment between `a` and `b` is from the corner of two columns.

    The distance is infinite where an end of the segment is nearest, since its disc meets that.
    """
    x, y = corner(before, after)
    along = (x - a[0]) * (b[0] - a[0]) + (y - a[1]) * (b[1] - a[1])
    between = (along > 0) & (along < (b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1]))
    dx, dy = from_segment((x, y), a, b)
    inside = _is_within(before, x - dx, y - dy) | _is_within(after, x - dx, y - dy)
    distance = where(inside, -1.0, 1.0) * (norm(dx, dy) + tiny(dx))
    return where(between, distance, math.inf), -dx / distance, -dy / distance


@compiled_apart
def distance_to_course(columns: Table[Column], count: int, point: Vector, reach: float) -> float:
    """How far a point is from the first `count` columns. Beyond `reach` it may be infinite."""
    nearest = math.inf + 0 * point[0]
    for index in range(count):
        near = is_near(columns[index], point, reach)
        if any_lane(near):
            distance = from_column(columns[index], point)[0]
            nearest = where(near, minimum(nearest, distance), nearest)
    return nearest


@compiled
def _distance_to_corners(state: State, a: Vector, b: Vector, reach: float) -> float:
    """How far a segment's side is from the nearest corner. Beyond `reach` it may be infinite."""
    nearest = math.inf + 0 * a[0]
    for index in range(1, state.run[0].column_count):
        before, after = state.columns[index - 1], state.columns[index]
        near = is_beside(corner(before, after), a, b, reach)
        if any_lane(near):  # a `Separation` has its distance first
            nearest = where(near, minimum(nearest, from_corner(before, after, a, b)[0]), nearest)
    return nearest


@compiled_apart
def update_contacts(model: Model, state: State) -> float:
    """Mark the links and ends that touch a course. Returns the least gap of any link."""
    touch_gap, count = model.scene[0].touch_gap, state.run[0].column_count
    least_gap = math.inf + touch_gap
    for index in range(len(state.links)):
        link = state.links[index]
        link.down = link.from_down = link.to_down = False
    for index in range(len(model.shapes) - 1, -1, -1):  # feet tend to come last, and be nearest
        shape = model.shapes[index]
        link, reach = state.links[shape.link], shape.radius + clamp(least_gap, touch_gap, 1e6)
        a, b = world_point(link, shape.ax, shape.ay), world_point(link, shape.bx, shape.by)
        low = is_low(model.ground[0], state, a, b, reach)
        if not any_lane(low):
            continue
        reach = where(low, reach, -math.inf)
        gap = gap_a = gap_b = distance_to_course(state.columns, count, a, reach) - shape.radius
        if not shape.disc:
            gap_b = distance_to_course(state.columns, count, b, reach) - shape.radius
            gap_of_side = _distance_to_corners(state, a, b, reach) - shape.radius
            gap = minimum(minimum(gap_a, gap_b), gap_of_side)
        if shape.main:
            link.from_down, link.to_down = gap_a < touch_gap, gap_b < touch_gap
        link.down |= gap < touch_gap
        least_gap = minimum(least_gap, gap)
    return least_gap


@compiled
def height_at(state: State, x: float, default: float) -> float:
    """The top of the nearby column that lies under x, or `default` if none does."""
    height = default
    for index in range(state.run[0].column_count):
        column = state.columns[index]
        height = where(x >= column.left, top_at(column, x), height)
    return height


@compiled
def with_walls(state: State, stretch: Vector, heights: Vector) -> Vector:
    """Widen a range of heights to hold the foot and the top of each wall in a stretch of x."""
    (near, far), (low, high) = stretch, heights
    for index in range(1, state.run[0].column_count):
        before, after = state.columns[index - 1], state.columns[index]
        seen = (near < after.left) & (after.left < far)
        low = where(seen, minimum(low, minimum(before.right_y, after.left_y)), low)
        high = where(seen, maximum(high, maximum(before.right_y, after.left_y)), high)
    return low, high

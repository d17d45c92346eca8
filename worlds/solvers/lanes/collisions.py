"""Finding where the links meet the ground, in the lanes.

pymunk makes a contact with each segment of the ground that a shape overlaps. Here a shape on
uneven ground has two: with the nearest of the even-numbered segments, and of the odd. That holds
a disc in a valley and a link across two crests, and a contact keeps its place from step to step.
On a course it is the same with columns for a disc, and with their corners for a link's side.
"""

import math

from numerics.branching import any_lane, maximum, minimum, negated, where
from numerics.compiled import compiled
from numerics.elementary import sqrt, tiny
from worlds.frames import Vector, from_segment, rotated, world_point
from worlds.ground.course import corner, from_column, from_corner, is_beside, is_low, is_near
from worlds.ground.polyline import segments_under, vertex
from worlds.solvers.lanes.contacts import prepare_contact
from worlds.tables.model import COURSE, HEIGHTFIELD, Model, ShapeSpec
from worlds.tables.state import State

Nearest = tuple[float, float, float, float, float]
"""Squared distance, the (dx, dy) from the ground to a shape's axis, and the (x, y) it ends at."""


@compiled
def find_contacts(model: Model, state: State) -> None:
    """Find where each collider meets the ground, and ready its contacts for this step."""
    ground = model.ground[0]
    for index in range(len(model.colliders)):
        shape = model.colliders[index]
        if ground.kind == COURSE:
            _collide_with_course(model, state, shape, 2 * index)
        elif ground.kind == HEIGHTFIELD:
            _collide_with_heightfield(model, state, shape, 2 * index)
        else:
            link = state.links[shape.link]
            arm = rotated(link, shape.ax, shape.ay)
            gap = (link.y + arm[1]) * ground.cos - (link.x + arm[0]) * ground.sin - shape.radius
            prepare_contact(model, state, index, shape, gap, (-ground.sin, ground.cos), arm)


@compiled
def _either(test: bool, a: Nearest, b: Nearest) -> Nearest:
    """`a if test else b`, lane by lane."""
    return (
        where(test, a[0], b[0]),
        where(test, a[1], b[1]),
        where(test, a[2], b[2]),
        where(test, a[3], b[3]),
        where(test, a[4], b[4]),
    )


@compiled
def _nearest_two(
    model: Model, shift: int, shape: ShapeSpec, a: Vector, b: Vector
) -> tuple[Nearest, Nearest]:
    """The nearest even and odd segments to a disc, or the nearest such vertices to a side."""
    ground, reach = model.ground[0], model.ground[0].radius + shape.radius
    first, more = segments_under(ground, minimum(a[0], b[0]) - reach, maximum(a[0], b[0]) + reach)
    nothing = 0 * shift
    this: Nearest = (nothing + math.inf, nothing, nothing, nothing, nothing)
    other = this
    step = 0 if shape.disc else 1
    start = end = vertex(ground, model.profile, shift, first) if shape.disc else a
    while any_lane(step <= more):
        if shape.disc:
            start, end = end, vertex(ground, model.profile, shift, first + (step + 1))
            dx, dy = from_segment(a, start, end)
            x, y = a
        else:
            crest = vertex(ground, model.profile, shift, first + step)
            dx, dy = from_segment(crest, a, b)
            dx, dy, x, y = -dx, -dy, crest[0] - dx, crest[1] - dy
        found = dx * dx + dy * dy, dx, dy, x, y
        # Segments are even and odd by turns, so the two nearest so far swap places each time.
        this, other = other, _either((step <= more) & (found[0] < this[0]), found, this)
        step += 1
    even = (first + step) % 2 == 0
    return _either(even, this, other), _either(even, other, this)


@compiled
def _collide_with_heightfield(model: Model, state: State, shape: ShapeSpec, index: int) -> None:
    """Ready a shape's two contacts with a heightfield, at `index` and the next."""
    ground, link = model.ground[0], state.links[shape.link]
    ax, ay = rotated(link, shape.ax, shape.ay)
    bx, by = rotated(link, shape.bx, shape.by)
    a, b = (link.x + ax, link.y + ay), (link.x + bx, link.y + by)
    lowest = minimum(a[1] * ground.cos - a[0] * ground.sin, b[1] * ground.cos - b[0] * ground.sin)
    near = (lowest - shape.radius < ground.top * ground.cos) & negated(state.run[0].idle)
    far = (lowest + math.inf, lowest, lowest, lowest, lowest)
    pair = (
        _nearest_two(model, state.trial[0].ground_shift, shape, a, b)
        if any_lane(near)
        else (far, far)
    )
    for slot in range(2):
        squared, dx, dy, x, y = pair[slot]
        distance = sqrt(squared) + tiny(squared)
        gap = where(near, distance - ground.radius - shape.radius, math.inf)
        normal, arm = (dx / distance, dy / distance), (x - link.x, y - link.y)
        prepare_contact(model, state, index + slot, shape, gap, normal, arm)


@compiled
def _nearest_columns(
    state: State, shape: ShapeSpec, a: Vector, b: Vector, low: bool
) -> tuple[Nearest, Nearest]:
    """The nearest of the columns that may touch a shape: at even places in the table, and at odd.

    Here a `Nearest` holds a distance, the normal, and the point on the shape's axis.
    """
    even: Nearest = (a[0] * 0 + math.inf, a[0] * 0, a[0] * 0, a[0], a[1])
    odd = even
    for index in range(0 if shape.disc else 1, state.run[0].column_count):
        column, before = state.columns[index], state.columns[maximum(index - 1, 0)]
        x, y = a if shape.disc else corner(before, column)
        near = low & (
            is_near(column, a, shape.radius)
            if shape.disc
            else is_beside((x, y), a, b, shape.radius)
        )
        if not any_lane(near):
            continue
        if shape.disc:
            distance, dx, dy = from_column(column, a)
        else:
            distance, dx, dy = from_corner(before, column, a, b)
            x, y = x + distance * dx, y + distance * dy
        if index % 2:
            odd = _either(near & (distance < odd[0]), (distance, dx, dy, x, y), odd)
        else:
            even = _either(near & (distance < even[0]), (distance, dx, dy, x, y), even)
    return even, odd


@compiled
def _collide_with_course(model: Model, state: State, shape: ShapeSpec, index: int) -> None:
    """Ready a shape's two contacts with a course, at `index` and the next."""
    link, contacts = state.links[shape.link], state.solver.contacts
    a = world_point(link, shape.ax, shape.ay)
    b = a if shape.disc else world_point(link, shape.bx, shape.by)
    low = is_low(model.ground[0], state, a, b, shape.radius) & negated(state.run[0].idle)
    was_touching = contacts[index].active or contacts[index + 1].active
    if not (was_touching or any_lane(low)):
        return
    even, odd = _nearest_columns(state, shape, a, b, low)
    if not (was_touching or any_lane(minimum(even[0], odd[0]) < shape.radius)):
        return
    swapped = state.run[0].first_column % 2 == 1  # so that a contact keeps its column
    pair = _either(swapped, odd, even), _either(swapped, even, odd)
    for slot in range(2):
        distance, dx, dy, x, y = pair[slot]
        arm = x - link.x, y - link.y
        prepare_contact(model, state, index + slot, shape, distance - shape.radius, (dx, dy), arm)

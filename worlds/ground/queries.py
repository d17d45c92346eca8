"""What the step loop asks of the ground, whatever its kind."""

import math

from numerics.branching import maximum, minimum
from numerics.compiled import compiled, compiled_apart
from worlds.frames import Vector
from worlds.ground import course, hosted, polyline, walls
from worlds.tables.host import by_host
from worlds.tables.model import COURSE, HEIGHTFIELD, NO_GROUND, Model
from worlds.tables.state import State


@compiled
def find_nearby_ground(model: Model, state: State) -> None:
    """Ready the other queries for where the creature now is. Call it before each tick."""
    if model.ground[0].kind == COURSE:
        course.broad_phase(model, state)


@compiled
def clearance(model: Model, state: State, point: Vector, radius: float) -> float:
    """The gap under a disc. It is below 0 in the ground, and exact near it."""
    return clearance_within(model, state, point, radius, 1e6 * model.scene[0].body_length)


@compiled
def _clearance_within(
    model: Model, state: State, point: Vector, radius: float, reach: float
) -> float:
    """As `clearance`, but quicker on a course, where a gap of over `reach` may be infinite."""
    ground = model.ground[0]
    if ground.kind == COURSE:
        count = state.run[0].column_count
        return course.distance_to_course(state.columns, count, point, radius + reach) - radius
    return polyline.clearance(ground, model.profile, state.trial[0].ground_shift, point, radius)


clearance_within = by_host(_clearance_within, hosted.clearance_within)


@compiled
def _update_contacts(model: Model, state: State) -> float:
    """Mark the links and ends that touch the ground. Returns the least gap of any link."""
    if model.ground[0].kind == NO_GROUND:
        return math.inf + model.scene[0].touch_gap  # the sum is as wide as the trial's numbers
    if model.ground[0].kind == COURSE:
        return course.update_contacts(model, state)
    return polyline.update_contacts(model, state)


update_contacts = by_host(_update_contacts, hosted.update_contacts)


@compiled
def touches_wall(model: Model, state: State) -> bool:
    """Whether any link touches a wall or its top edge. Call `update_contacts` first."""
    if model.ground[0].kind == COURSE:
        return walls.is_knocking(model, state)
    return model.scene[0].touch_gap < 0  # never, but as wide as the trial's numbers


@compiled
def start_height(model: Model, state: State) -> float:
    """The ground's height at the start: under `start_x`, or at the top of a nearby obstacle."""
    if model.ground[0].kind == COURSE:
        return course.highest_ground(state)
    x = state.trial[0].start_x
    return -clearance(model, state, (x, 0 * x), 0.0)


@compiled_apart
def _height_at(model: Model, state: State, x: float) -> float:
    """The ground's y at x. Only differences between two such heights mean anything."""
    ground = model.ground[0]
    on_slope = x * (ground.sin / ground.cos)
    if ground.kind == COURSE:
        return course.height_at(state, x, on_slope)
    if ground.kind == HEIGHTFIELD:
        return polyline.height_at(model, state, x)
    return on_slope


height_at = by_host(_height_at, hosted.height_at)


@compiled
def _height_range(model: Model, state: State, near: float, far: float) -> Vector:
    """The lowest and the highest `height_at` between two values of x."""
    first, last = height_at(model, state, near), height_at(model, state, far)
    heights = minimum(first, last), maximum(first, last)
    if model.ground[0].kind == COURSE:
        return course.with_walls(state, (near, far), heights)
    if model.ground[0].kind == HEIGHTFIELD:
        return polyline.with_vertices(model, state, (near, far), heights)
    return heights


height_range = by_host(_height_range, hosted.height_range)

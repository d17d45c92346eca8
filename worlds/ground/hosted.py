"""Hosted ground: the shapes of a user's own pymunk space, felt through pymunk's queries.

A creature feels every shape that it would collide with. Heights are found by rays straight down,
so that a wall beside it or a roof over it is not taken for the floor.
"""

import math

import numpy as np

from numerics.compiled import compiled, compiled_apart
from worlds import chipmunk
from worlds.frames import Vector, centre_of_mass, world_point
from worlds.placing import point_from_host, point_to_host, vector_from_host
from worlds.tables.host import MOST_FOUND, HostTables
from worlds.tables.model import NO_GROUND, Model
from worlds.tables.state import State

THICK_FLOOR = 0.1  # m: no foot passes through so much in a step
_DEEPEST = 3.0  # body lengths that a ray goes down
_RAY_SPACING = 0.025  # body lengths between the rays of a ground sensor
_STEEPEST_FLOOR = math.cos(math.radians(50))  # what leans further is a wall


def note_shape(
    shape: int, second: np.ndarray, third: np.ndarray, fourth: np.ndarray, fifth: np.ndarray
) -> None:
    """Add a shape to `HostTables.found`. pymunk calls this for each shape that a query finds.

    Three floats or vectors come between the shape and the table. Only on Windows do they take up
    places among the pointers.
    """
    found = fifth if chipmunk.STRUCTS_BY_POINTER else second
    if found[0] < MOST_FOUND:
        found[0] += 1
        found[found[0]] = shape


@compiled_apart
def _keep_solids(tables: HostTables) -> int:
    """Drop the sensors and the creature's own shapes from those found. Returns how many stay."""
    count = 0
    for slot in range(1, tables.found[0] + 1):
        shape = tables.found[slot]
        solid, owner = not chipmunk.shape_is_sensor(shape), chipmunk.shape_body(shape)
        for index in range(len(tables.bodies)):
            solid &= tables.bodies[index] != owner
        if solid:
            count += 1
            tables.found[count] = shape
    return count


@compiled
def _find_around(tables: HostTables, point: Vector, reach: float) -> int:
    """Put the solids within `reach` of a point in `found`, and return how many there are."""
    host, place, own = tables.host[0], tables.placement[0], chipmunk.shape_filter(tables.shapes[0])
    centre, found = point_to_host(place, point), np.int64(tables.found.ctypes.data)
    tables.found[0] = 0
    chipmunk.space_point_query(
        host.address, centre, reach * place.scale, own, host.note_shape, found
    )
    return _keep_solids(tables)


@compiled_apart
def depth_under(tables: HostTables, point: Vector, deepest: float) -> float:
    """How far the first solid is below a point, up to `deepest`, m. Within a solid it is 0."""
    host, place, own = tables.host[0], tables.placement[0], chipmunk.shape_filter(tables.shapes[0])
    start, end = point_to_host(place, point), point_to_host(place, (point[0], point[1] - deepest))
    found, hit = np.int64(tables.found.ctypes.data), np.int64(tables.ray_hit.ctypes.data)
    tables.found[0] = 0
    chipmunk.space_segment_query(host.address, start, end, 0.0, own, host.note_shape, found)
    share = 1.0
    for slot in range(1, _keep_solids(tables) + 1):
        chipmunk.shape_segment_query(tables.found[slot], start, end, 0.0, hit)
        share = min(share, tables.ray_hit[0].share)
    return share * deepest


@compiled
def clearance_within(
    model: Model, state: State, point: Vector, radius: float, reach: float
) -> float:
    """The gap straight under a disc. Over a pit it is a few body lengths."""
    return depth_under(state.solver, point, _DEEPEST * model.scene[0].body_length) - radius


@compiled_apart
def height_at(model: Model, state: State, x: float) -> float:
    """The y at x of the highest solid that is below the creature's highest link."""
    top = -math.inf
    for index in range(len(state.links)):
        top = max(top, state.links[index].y)
    return top - depth_under(state.solver, (x, top), _DEEPEST * model.scene[0].body_length)


@compiled
def height_range(model: Model, state: State, near: float, far: float) -> Vector:
    """The lowest and the highest of a row of heights between two values of x."""
    gaps = int((far - near) / (_RAY_SPACING * model.scene[0].body_length)) + 1
    low, high = math.inf, -math.inf
    for ray in range(gaps + 1):
        height = height_at(model, state, near + (far - near) * ray / gaps)
        low, high = min(low, height), max(high, height)
    return low, high


@compiled
def _is_thin_and_low(model: Model, state: State, shape: int) -> bool:
    """Whether a shape is a thin floor below the creature. `point_hit` is on its underside."""
    place, hit = state.solver.placement[0], state.solver.point_hit
    x, y = point_from_host(place, (hit[0].x, hit[0].y))
    above = point_to_host(place, (x, y + 0.9 * THICK_FLOOR))  # just inside a thick floor
    is_thin = chipmunk.shape_point_query(shape, above, np.int64(hit.ctypes.data)) > 0
    return is_thin and y < centre_of_mass(model.links, state.links, model.scene[0].mass)[1]


@compiled
def _note_floor(model: Model, state: State, shape: int) -> None:
    """Note the friction, tilt and velocity of a touched shape, if `point_hit` shows it as a floor.

    A loose thing that is lighter than the creature gives way, so it does not count.
    """
    host, place, hit = state.solver.host[0], state.solver.placement[0], state.solver.point_hit[0]
    normal_x, normal_y = vector_from_host(place, (hit.normal_x, hit.normal_y), 1.0)
    body = chipmunk.shape_body(shape)
    if chipmunk.body_mass(body) <= model.scene[0].mass:
        return
    if normal_y < -_STEEPEST_FLOOR:  # it touches the underside, so it may have gone through
        host.pierced |= _is_thin_and_low(model, state, shape)
    elif normal_y > _STEEPEST_FLOOR:
        host.slipped |= chipmunk.shape_friction(shape) == 0
        host.floor_tilt = math.atan2(-normal_x, normal_y)
        vx, vy = chipmunk.body_velocity_at(body, (hit.x, hit.y))
        belt_x, belt_y = chipmunk.shape_surface_velocity(shape)
        place.floor_vx, place.floor_vy = vx + belt_x, vy + belt_y


@compiled_apart
def _gap_of_disc(model: Model, state: State, count: int, point: Vector, radius: float) -> float:
    """A disc's gap to the nearest of the `count` solids found, m. Notes any floor it touches."""
    tables = state.solver
    place, hit = tables.placement[0], np.int64(tables.point_hit.ctypes.data)
    centre, least_gap = point_to_host(place, point), math.inf
    for slot in range(1, count + 1):
        gap = chipmunk.shape_point_query(tables.found[slot], centre, hit) / place.scale - radius
        if gap < model.scene[0].touch_gap:
            _note_floor(model, state, tables.found[slot])
        least_gap = min(least_gap, gap)
    return least_gap


@compiled
def _side_touches(tables: HostTables, count: int, a: Vector, b: Vector, reach: float) -> bool:
    """Whether any of the `count` solids that were found is within `reach` of a segment."""
    place, hit = tables.placement[0], np.int64(tables.ray_hit.ctypes.data)
    start, end = point_to_host(place, a), point_to_host(place, b)
    for slot in range(1, count + 1):
        if chipmunk.shape_segment_query(tables.found[slot], start, end, reach * place.scale, hit):
            return True
    return False


@compiled_apart
def update_contacts(model: Model, state: State) -> float:
    """Mark the links and ends that touch a solid.

    Returns the least gap of any link, or a body length if no solid is within a link's reach.
    """
    tables = state.solver
    touch_gap = model.scene[0].touch_gap
    least_gap = model.scene[0].body_length
    count = 0
    for index in range(0 if model.ground[0].kind == NO_GROUND else len(model.shapes)):
        shape = model.shapes[index]
        link = state.links[shape.link]
        if shape.main:  # it comes before the link's other shapes
            link.down = link.from_down = link.to_down = False
            reach = model.links[shape.link].reach + touch_gap
            count = _find_around(tables, (link.x, link.y), reach)
        if not count:
            continue
        a, b = world_point(link, shape.ax, shape.ay), world_point(link, shape.bx, shape.by)
        gap_a = _gap_of_disc(model, state, count, a, shape.radius)
        gap_b = _gap_of_disc(model, state, count, b, shape.radius)
        gap = min(gap_a, gap_b)
        if gap >= touch_gap and _side_touches(tables, count, a, b, shape.radius + touch_gap):
            gap = 0.0
        if shape.main:
            link.from_down, link.to_down = gap_a < touch_gap, gap_b < touch_gap
        link.down |= gap < touch_gap
        least_gap = min(least_gap, gap)
    return least_gap

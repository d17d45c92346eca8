"""Noticing that a link is against a wall of a course: a hurdle, a riser or the side of a gap."""

from numerics.branching import any_lane, maximum, minimum, where
from numerics.compiled import compiled, compiled_apart
from worlds.frames import Vector, from_segment, norm, world_point
from worlds.ground.course import WALL_GRADIENT, corner
from worlds.tables.model import Model
from worlds.tables.state import Column, State


@compiled
def _distance(point: Vector, a: Vector, b: Vector) -> float:
    """How far a point is from the segment between `a` and `b`."""
    dx, dy = from_segment(point, a, b)
    return norm(dx, dy)


@compiled
def _touches_wall(
    wall: tuple[Vector, Vector], a: Vector, b: Vector, reach: float, candidate: bool
) -> bool:
    """Whether the segment between `a` and `b` is within `reach` of a wall, from foot to top."""
    foot, top = wall
    near = candidate & (minimum(a[0], b[0]) - reach < maximum(foot[0], top[0]))
    near &= minimum(foot[0], top[0]) < maximum(a[0], b[0]) + reach
    if any_lane(near):
        from_face = minimum(_distance(a, foot, top), _distance(b, foot, top))
        near &= minimum(from_face, _distance(top, a, b)) < reach
    return near


@compiled
def _upright_wall(before: Column, after: Column) -> tuple[Vector, Vector]:
    """The foot and the top of the wall between two columns."""
    return (after.left, minimum(before.right_y, after.left_y)), corner(before, after)


@compiled
def _leaning_wall(column: Column) -> tuple[Vector, Vector]:
    """The lower and the upper end of a column's top."""
    rises = column.gradient > 0
    foot = where(rises, column.left, column.right), minimum(column.left_y, column.right_y)
    return foot, (where(rises, column.right, column.left), maximum(column.left_y, column.right_y))


@compiled_apart
def is_knocking(model: Model, state: State) -> bool:
    """Whether any link touches a wall, or its top edge. The links' touches must be up to date."""
    touch_gap = model.scene[0].touch_gap
    knocking = touch_gap < 0
    for number in range(len(model.shapes)):
        shape = model.shapes[number]
        link, reach = state.links[shape.link], shape.radius + touch_gap
        if not any_lane(link.down):
            continue
        a, b = world_point(link, shape.ax, shape.ay), world_point(link, shape.bx, shape.by)
        for index in range(state.run[0].column_count):
            column = state.columns[index]
            steep = link.down & (abs(column.gradient) > WALL_GRADIENT)
            if any_lane(steep):
                knocking |= _touches_wall(_leaning_wall(column), a, b, reach, steep)
            if index:
                before = state.columns[index - 1]
                stepped = link.down & (abs(column.left_y - before.right_y) > touch_gap)
                knocking |= _touches_wall(_upright_wall(before, column), a, b, reach, stepped)
    return knocking

"""Noticing that a link is against a wall of a course: a hurdle, a riser or the side of a gap."""

from numerics.branching import least, most, some
from numerics.compiled import compiled, compiled_apart
from worlds.loop.course import corner
from worlds.loop.frames import Vector, from_segment, norm, placed
from worlds.loop.tables import Column, Model, State


@compiled
def _distance(point: Vector, a: Vector, b: Vector) -> float:
    dx, dy = from_segment(point, a, b)
    return norm(dx, dy)


@compiled
def _from_wall(before: Column, after: Column, a: Vector, b: Vector) -> float:
    """How far the segment between `a` and `b` is from the wall between two columns."""
    top, foot = corner(before, after), (after.left, least(before.right_y, after.left_y))
    return least(least(_distance(a, foot, top), _distance(b, foot, top)), _distance(top, a, b))


@compiled_apart
def is_knocking(model: Model, state: State) -> bool:
    """Whether any link touches a wall, or its top edge. The links' touches must be up to date."""
    touch_gap = model.scene[0].touch_gap
    knocking = touch_gap < 0
    for number in range(len(model.shapes)):
        shape = model.shapes[number]
        link, reach = state.links[shape.link], shape.radius + touch_gap
        if not some(link.down):
            continue
        a, b = placed(link, shape.ax, shape.ay), placed(link, shape.bx, shape.by)
        left, right = least(a[0], b[0]) - reach, most(a[0], b[0]) + reach
        for index in range(1, state.run[0].surveyed):
            before, after = state.columns[index - 1], state.columns[index]
            near = link.down & (left < after.left) & (after.left < right)
            near &= abs(after.left_y - before.right_y) > touch_gap
            if some(near):
                knocking |= near & (_from_wall(before, after, a, b) < reach)
    return knocking

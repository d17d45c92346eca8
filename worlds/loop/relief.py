"""What a ground sensor reads: how far the ground rises or drops in the stretch that it watches."""

from numerics.branching import least, most, some, where
from numerics.compiled import compiled, compiled_apart
from worlds.loop.course import LEVEL_REACH, top_at
from worlds.loop.frames import Vector
from worlds.loop.ground import segment_under, segments_under, vertex
from worlds.loop.tables import GROUND, Model, State


@compiled_apart
def _height(model: Model, state: State, x: float) -> float:
    """The ground's y at x. Only differences between two such heights mean anything."""
    ground = model.ground[0]
    height = x * (ground.sin / ground.cos)
    if len(model.course):
        for index in range(state.run[0].surveyed):
            column = state.columns[index]
            height = where(x >= column.left, top_at(column, x), height)
    elif len(model.profile):
        shift, under = state.trial[0].ground_shift, segment_under(ground, x)
        a = vertex(ground, model.profile, shift, under)
        b = vertex(ground, model.profile, shift, under + 1)
        height = a[1] + (b[1] - a[1]) * (x - a[0]) / ground.spacing
    return height


@compiled
def _level(model: Model, state: State, x: float) -> float:
    """The middle one of three heights around x, which takes no notice of a hurdle or a gap."""
    around = LEVEL_REACH * model.scene[0].size
    behind, ahead = _height(model, state, x - around), _height(model, state, x + around)
    return most(least(behind, ahead), least(most(behind, ahead), _height(model, state, x)))


@compiled
def _extremes(model: Model, state: State, near: float, far: float) -> Vector:
    """The lowest and the highest ground between two values of x."""
    first, last = _height(model, state, near), _height(model, state, far)
    low, high = least(first, last), most(first, last)
    if len(model.course):
        for index in range(1, state.run[0].surveyed):
            before, after = state.columns[index - 1], state.columns[index]
            seen = (near < after.left) & (after.left < far)
            low = where(seen, least(low, least(before.right_y, after.left_y)), low)
            high = where(seen, most(high, most(before.right_y, after.left_y)), high)
    elif len(model.profile):
        under, more = segments_under(model.ground[0], near, far)
        step = 1
        while some(step <= more):
            y = vertex(model.ground[0], model.profile, state.trial[0].ground_shift, under + step)[1]
            low = where(step <= more, least(low, y), low)
            high = where(step <= more, most(high, y), high)
            step += 1
    return low, high


@compiled_apart
def read_relief(model: Model, state: State) -> None:
    """Write what each ground sensor reads into `state.relief`, m."""
    levelled, level = -1, 0 * model.scene[0].size
    for index in range(len(model.sensors)):
        sensor = model.sensors[index]
        if sensor.kind == GROUND:
            x = state.links[sensor.index].x
            if sensor.index != levelled:
                levelled, level = sensor.index, _level(model, state, x)
            low, high = _extremes(model, state, x + sensor.x, x + sensor.y)
            state.relief[index] = where(high - level >= level - low, high, low) - level

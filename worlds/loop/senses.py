"""What the binary sensors read."""

from controllers.tuning import Band
from numerics.branching import maximum, minimum, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import atan2
from numerics.records import Table
from worlds.frames import anchor_offset, joint_angle, norm, world_point, wrapped
from worlds.ground.course import LEVEL_REACH
from worlds.ground.queries import height_at, height_range
from worlds.loop.observing import observe
from worlds.tables.model import ANGLE, GROUND, LENGTH, NO_GROUND, TOUCH, Model, SensorSpec
from worlds.tables.state import State


@compiled
def _measure(model: Model, state: State, sensor: SensorSpec) -> float:
    """What a sensor watches: a joint's angle, a piston's length, or the target's bearing."""
    if sensor.kind == ANGLE:
        joint = model.joints[sensor.index]
        angle = joint_angle(joint, state.links) + sensor.rest_reading
        return angle if joint.limited else wrapped(angle)
    if sensor.kind == LENGTH:
        dx, dy = anchor_offset(model.actuators[sensor.index], state.links)
        return norm(dx, dy)
    link, tally = state.links[sensor.index], state.tally[0]
    x, y = world_point(link, sensor.x, sensor.y)
    bearing = atan2(tally.target_y - y, tally.target_x - x)
    return wrapped(bearing - link.angle - sensor.rest_reading)


@compiled
def _ground_level(model: Model, state: State, x: float) -> float:
    """The middle one of three heights around x, which takes no notice of a hurdle or a gap."""
    around = LEVEL_REACH * model.scene[0].body_length
    behind, ahead = height_at(model, state, x - around), height_at(model, state, x + around)
    lower, higher = minimum(behind, ahead), maximum(behind, ahead)
    return maximum(lower, minimum(higher, height_at(model, state, x)))


@compiled_apart
def _read_ground_sensors(model: Model, state: State) -> None:
    """Note the greatest rise or drop in each ground sensor's stretch, from its link's level, m."""
    level_link, level = -1, 0 * model.scene[0].body_length  # the link whose level was found last
    for index in range(len(model.sensors)):
        sensor = model.sensors[index]
        if sensor.kind == GROUND:
            x = state.links[sensor.index].x
            if sensor.index != level_link:
                level_link, level = sensor.index, _ground_level(model, state, x)
            low, high = height_range(model, state, x + sensor.x, x + sensor.y)
            state.ground_rises[index] = where(high - level >= level - low, high, low) - level


@compiled
def sense(model: Model, state: State, bands: Table[Band]) -> None:
    """Fill `state.inputs` with what the binary sensors read, and then any observations."""
    if len(state.ground_rises) and model.ground[0].kind != NO_GROUND:
        _read_ground_sensors(model, state)
    for index in range(len(model.sensors)):
        sensor = model.sensors[index]
        if sensor.kind == TOUCH:
            link = state.links[sensor.index]
            on = link.to_down if sensor.at_to else link.from_down
        else:
            value = (
                state.ground_rises[index]
                if sensor.kind == GROUND
                else _measure(model, state, sensor)
            )
            on = (bands[index].low <= value) & (value <= bands[index].high)
        state.inputs[index] = where(on, 1.0, 0.0)
    if len(model.observed):
        observe(model, state)

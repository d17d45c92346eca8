"""What the binary sensors read."""

from controllers.tuning import Band
from numerics.branching import where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import atan2
from numerics.records import Table
from worlds.loop.frames import bend, norm, placed, span, wrapped
from worlds.loop.observing import observe
from worlds.loop.relief import read_relief
from worlds.loop.tables import ANGLE, GROUND, LENGTH, TOUCH, Model, Sensor, State


@compiled
def _measure(model: Model, state: State, sensor: Sensor) -> float:
    if sensor.kind == ANGLE:
        joint = model.joints[sensor.index]
        angle = bend(joint, state.links) + sensor.drawn
        return angle if joint.limited else wrapped(angle)
    if sensor.kind == LENGTH:
        dx, dy = span(model.actuators[sensor.index], state.links)
        return norm(dx, dy)
    link, tally = state.links[sensor.index], state.tally[0]
    x, y = placed(link, sensor.x, sensor.y)
    bearing = atan2(tally.target_y - y, tally.target_x - x)
    return wrapped(bearing - link.angle - sensor.drawn)


@compiled_apart
def sense(model: Model, state: State, bands: Table[Band]) -> None:
    """Fill `state.inputs` with what the binary sensors read, and then any observations."""
    if len(state.relief) and model.ground[0].present:
        read_relief(model, state)
    for index in range(len(model.sensors)):
        sensor = model.sensors[index]
        if sensor.kind == TOUCH:
            link = state.links[sensor.index]
            on = link.to_down if sensor.at_to else link.from_down
        else:
            value = state.relief[index] if sensor.kind == GROUND else _measure(model, state, sensor)
            on = (bands[index].low <= value) & (value <= bands[index].high)
        state.inputs[index] = where(on, 1.0, 0.0)
    if len(model.observed):
        observe(model, state)

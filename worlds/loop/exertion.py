"""Counting how fast the joints swing, and how hard the body strikes the ground and its limits."""

import math

from creatures.geometry import GRAVITY
from numerics.branching import maximum
from numerics.compiled import compiled
from numerics.elementary import sqrt
from worlds import standards
from worlds.frames import joint_angle, past_limit
from worlds.tables.model import Model
from worlds.tables.state import State


@compiled
def count_swings(model: Model, state: State) -> None:
    """Keep the worst overshoot of a limit, and add up each actuated joint's angle and speed."""
    tally = state.tally[0]
    for index in range(len(model.joints)):
        past = past_limit(model.joints[index], state.links)
        tally.tick_overshoot = maximum(tally.tick_overshoot, past)
    for index in range(len(model.actuators)):
        actuator, sums = model.actuators[index], state.actuators[index]
        if actuator.holds_speed:  # a wheel goes round, and does not swing
            continue
        angle = joint_angle(actuator, state.links)
        speed = (
            state.links[actuator.child].angular_velocity
            - state.links[actuator.parent].angular_velocity
        )
        sums.angle_sum += angle
        sums.angle_squares += angle * angle
        sums.speed_squares += speed * speed


@compiled
def _tempo(state: State) -> float:
    """How often the actuated joints swing, Hz.

    For a sine wave, the root mean square speed over the spread of the angle is 2π × its Hz.
    """
    ticks = maximum(state.tally[0].ticks, 1)
    speed_squares, variance = 0.0, 1e-9
    for index in range(len(state.actuators)):
        sums = state.actuators[index]
        mean = sums.angle_sum / ticks
        variance += maximum(sums.angle_squares / ticks - mean * mean, 0.0)
        speed_squares += sums.speed_squares / ticks
    return sqrt(speed_squares / variance) / (2 * math.pi)


@compiled
def close_exertion(model: Model, state: State) -> None:
    """Sum up the tempo, and the strain as a share of what the audit would allow."""
    tally, size = state.tally[0], model.scene[0].body_length
    tally.tempo = _tempo(state) / sqrt(GRAVITY / size)
    sink = tally.tick_sink / (standards.MOST_SINK * standards.length_scale(size))
    overshoot = tally.tick_overshoot * (180 / math.pi / standards.MOST_OVERSHOOT)
    # Both happen within one step, so they shrink with it.
    tally.strain = maximum(sink, overshoot) / maximum(state.run[0].dt * standards.RATE, 1.0)

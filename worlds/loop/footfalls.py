"""Counting how far the feet stray from the order of footfalls that a gait asks for.

Each leg's ticks on the ground are added up as unit vectors at their phase in the stride. The sum
points at the middle of its stance, and is shorter if the foot also comes down at other times.
"""

import math

from numerics.branching import maximum, minimum, where
from numerics.compiled import compiled
from numerics.elementary import atan2, clamp, sin_cos
from worlds.frames import norm, wrapped
from worlds.tables.model import Model
from worlds.tables.state import LegState, State

_NEAR_ENOUGH = 0.04  # strides from its phase, within which a foot is not charged
_SCATTER = 0.25  # the charge for a foot whose touches have no order at all, strides
_SCATTER_SLACK = 0.1  # as much comes from the length of a tick, and from uneven strides
_DUTY_SLACK = 0.1  # by which a foot's duty may differ from the first foot's
_WALKING_DUTY = 0.52
_CRAWLING_RISE = 0.04  # body lengths by which a crawl may lift the centre of mass


@compiled
def count_stances(model: Model, state: State) -> None:
    """For each leg that is down, add up the sine and cosine of the first leg's stride phase.

    These sums give the circular mean of when it bears weight. The phase counts strides since the
    first leg last swung forward (its beat), and stops at 2 if that leg stops stepping.
    """
    run, first = state.run[0], state.legs[0]
    has_just_beaten = first.ended_stride_ticks > 0
    run.stride_ticks = where(has_just_beaten, first.ended_stride_ticks, run.stride_ticks)
    ticks_since_beat = state.tally[0].ticks - first.last_beat_tick
    phase = minimum(ticks_since_beat / maximum(run.stride_ticks, 1), 2.0)
    sine, cosine = sin_cos(2 * math.pi * phase)
    for index in range(len(state.legs)):
        leg = state.legs[index]
        down = (leg.ground_gap < model.scene[0].touch_gap) & (run.stride_ticks > 0)
        leg.stance_sin += where(down, sine, 0.0)
        leg.stance_cos += where(down, cosine, 0.0)


@compiled
def _landing(leg: LegState, ticks: int) -> float:
    """When a leg lands, in radians of the stride: half its stance before the stance's middle."""
    return atan2(leg.stance_sin, leg.stance_cos) - math.pi * leg.stance_ticks / ticks


@compiled
def _scatter(leg: LegState, ticks: int) -> float:
    """0 for a foot that has one unbroken stance in each stride, and 1 for one with no rhythm."""
    # The length that the sum of its unit vectors would have, with one stance in each stride.
    unbroken = ticks / math.pi * sin_cos(math.pi * leg.stance_ticks / ticks)[0]
    return clamp(1 - norm(leg.stance_sin, leg.stance_cos) / maximum(unbroken, 0.5), 0.0, 1.0)


@compiled
def _disorder(model: Model, state: State, index: int) -> float:
    """How far one leg is out of its gait's order, in strides.

    That is by landing at the wrong time, by touching at other times, by a stance that is much
    longer or shorter than the first leg's, and by swinging more or less often than that.
    """
    leg, first, ticks = state.legs[index], state.legs[0], maximum(state.tally[0].timed_ticks, 1)
    wanted = 2 * math.pi * (model.legs[index].phase - model.legs[0].phase)
    error = abs(wrapped(_landing(leg, ticks) - _landing(first, ticks) - wanted)) / (2 * math.pi)
    uneven = maximum(abs(leg.stance_ticks - first.stance_ticks) / ticks - _DUTY_SLACK, 0.0)
    scatter = maximum(_scatter(leg, ticks) - _SCATTER_SLACK, 0.0)
    scatter += maximum(abs(leg.beat_count - first.beat_count) - 1, 0) / maximum(first.beat_count, 1)
    return maximum(error - _NEAR_ENOUGH, 0.0) + _SCATTER * scatter + uneven / 2


@compiled
def _lift_off(model: Model, state: State) -> float:
    """How far a walk or a crawl is from staying down: by flight, short stances or arching."""
    scene, tally = model.scene[0], state.tally[0]
    time = maximum(tally.time, 1 / scene.control_rate)
    if len(state.legs):  # a walk; with no legs it is a crawl
        too_light = _WALKING_DUTY - tally.least_stance_ticks / maximum(tally.timed_ticks, 1)
    else:
        rise = tally.height_sum / time - scene.drawn_height
        too_light = rise / scene.body_length - _CRAWLING_RISE
    return tally.air_time / time + maximum(too_light, 0.0)


@compiled
def close_footfalls(model: Model, state: State) -> None:
    """Sum up `stray`: the legs' mean disorder, and how far a walk or a crawl leaves the ground."""
    scene, tally = model.scene[0], state.tally[0]
    tally.stray = 0.0
    for index in range(len(state.legs) if scene.has_footfall_order else 0):
        tally.stray += _disorder(model, state, index) / len(state.legs)
    if scene.forbids_flight:
        tally.stray += _lift_off(model, state)

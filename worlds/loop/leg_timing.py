"""Timing the legs: their duty, their strides, and the lags between them.

A leg's beat is the moment at which its foot passes its usual place, going forward. Landings would
not do: a search that is paid for an unusual lag learns to tap a foot twice in a stride.
"""

from creatures.geometry import GRAVITY
from numerics.branching import maximum, minimum, negated, where
from numerics.compiled import compiled
from numerics.elementary import sqrt
from worlds.tables.model import NO_LEG, Model
from worlds.tables.state import LegState, State

_MEMORY = 6.0  # × √(hip height / g): the time over which a foot's usual place is averaged
_LEAST_SWING = 0.05  # hip heights that a foot must go behind that place between two beats


@compiled
def _forget_the_first_half(state: State) -> None:
    """Clear the legs' timing in the middle of the trial, whose first half is a run-up."""
    tally, ticks = state.tally[0], state.trial[0].ticks
    # A factor: 0 in the first tick past halfway, and 1 in every other.
    kept = where((2 * tally.ticks > ticks) & (2 * tally.ticks <= ticks + 2), 0, 1)
    tally.timed_ticks *= kept
    tally.strides *= kept
    tally.stride_ticks *= kept
    tally.pair_lag_sum *= kept
    tally.pair_ticks *= kept
    tally.side_lag_sum *= kept
    tally.diagonal_lag_sum *= kept
    tally.side_ticks *= kept
    for index in range(len(state.legs)):
        leg = state.legs[index]
        leg.stance_ticks *= kept
        leg.stance_sin *= kept
        leg.stance_cos *= kept
        leg.beat_count *= kept


@compiled
def _count_beats(model: Model, state: State) -> None:
    """Notice each leg's beat, and count the stride that it ends and the ticks of stance."""
    scene, tally = model.scene[0], state.tally[0]
    memory = _MEMORY * sqrt(scene.gait_length / GRAVITY) * scene.control_rate
    tally.least_stance_ticks = tally.timed_ticks
    for index in range(len(state.legs)):
        leg = state.legs[index]
        ahead = leg.foot_x - state.links[scene.trunk].x - leg.mean_foot_offset
        leg.mean_foot_offset += ahead / maximum(minimum(memory, tally.ticks), 1)
        beats = leg.swung_back & (ahead > 0)
        far_back = (ahead < -_LEAST_SWING * scene.gait_length) & (tally.ticks > 1)
        leg.swung_back = far_back | (leg.swung_back & negated(beats))
        ends_a_stride = beats & (leg.last_beat_tick > 0)
        leg.ended_stride_ticks = where(ends_a_stride, tally.ticks - leg.last_beat_tick, 0)
        leg.last_beat_tick = where(beats, tally.ticks, leg.last_beat_tick)
        leg.beat_count += where(beats, 1, 0)
        leg.stance_ticks += where(leg.ground_gap < scene.touch_gap, 1, 0)
        tally.least_stance_ticks = minimum(tally.least_stance_ticks, leg.stance_ticks)
        tally.strides += where(leg.ended_stride_ticks > 0, 1, 0)
        tally.stride_ticks += leg.ended_stride_ticks


@compiled
def _lag(leg: LegState, other: LegState) -> int:
    """Ticks from `other`'s beat to the nearer of `leg`'s last two; 0 unless `leg` just beat."""
    since = leg.last_beat_tick - other.last_beat_tick
    return maximum(minimum(since, leg.ended_stride_ticks - since), 0)


@compiled
def count_timing(model: Model, state: State) -> None:
    """Count beats, and lags within and between pairs. The legs' feet must be located first."""
    tally, behind = state.tally[0], NO_LEG
    _forget_the_first_half(state)
    tally.timed_ticks += 1
    _count_beats(model, state)
    for index in range(len(state.legs)):  # from the back to the front
        leg, twin = state.legs[index], model.legs[index].near_twin
        if twin != NO_LEG:
            tally.pair_lag_sum += _lag(leg, state.legs[twin])
            tally.pair_ticks += leg.ended_stride_ticks
            if behind != NO_LEG:
                tally.side_lag_sum += _lag(leg, state.legs[behind])
                tally.diagonal_lag_sum += _lag(leg, state.legs[model.legs[behind].near_twin])
                tally.side_ticks += leg.ended_stride_ticks
            behind = index

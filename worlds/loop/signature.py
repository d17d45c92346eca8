"""Counting what tells one gait from another: the ends that bear on the ground, and how often."""

from numerics.branching import any_lane, in_lane, maximum, where
from numerics.compiled import compiled
from worlds.tables.model import Model
from worlds.tables.state import State
from worlds.tables.tally import SUPPORT_BITS

_LEAST_SWING = 0.04  # s off the ground, for the next touch to be a new footfall
_SUPPORT_SHARE = 0.04  # of the time on the ground makes an end a support


@compiled
def count_footfalls(model: Model, state: State) -> None:
    """Count a tick on the ground for each link end that is down, and a footfall if it is new."""
    tally, swing = state.tally[0], _LEAST_SWING * model.scene[0].control_rate
    for index in range(len(state.ends)):
        link, end = state.links[index // 2], state.ends[index]
        down = link.to_down if index % 2 else link.from_down
        if any_lane(down):
            end.footfalls += where(down & (tally.ticks - end.last_down > swing), 1, 0)
            end.down_ticks += where(down, 1, 0)
            end.last_down = where(down, tally.ticks, end.last_down)


@compiled
def close_signature(model: Model, state: State) -> None:
    """Note how far the root link has turned, and the most footfalls of any end."""
    tally = state.tally[0]
    tally.turn = state.links[model.scene[0].root].angle
    for index in range(len(state.ends)):
        tally.footfalls = maximum(tally.footfalls, state.ends[index].footfalls)


@compiled
def supports(state: State, lane: int) -> int:
    """A bit for each link end that bore on the ground. They are too many for a lane's float32."""
    bits, ticks = 0, in_lane(state.tally[0].ticks, lane)
    for index in range(len(state.ends)):
        if in_lane(state.ends[index].down_ticks, lane) > _SUPPORT_SHARE * ticks:
            bits |= 1 << (index % SUPPORT_BITS)
    return bits

"""Counting what makes a gait look natural: planted feet, a level trunk and even steps."""

import math

from numerics.branching import maximum, minimum, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import clamp
from worlds.frames import joint_angle, rotated, wrapped
from worlds.ground.queries import clearance_within, touches_wall
from worlds.loop.footfalls import close_footfalls, count_stances
from worlds.loop.leg_timing import count_timing
from worlds.tables.model import FROM_END, NO_HEEL, NO_LEG, TO_END, Model, ShapeSpec
from worlds.tables.state import State
from worlds.tables.tally import Manners

CLEAR_LIFT = 0.05  # hip heights: a foot that swings lower skims the ground, and the lower the more
_LEAST_ROOM = math.radians(5)  # for a joint that is drawn at its limit


@compiled
def _try_as_lowest(model: Model, state: State, shape: ShapeSpec, x: float, y: float) -> None:
    """If this end of a shape is its leg's lowest so far, store its gap and slip speed in the leg.

    (x, y) is the end's centre in its link's frame. It slips at the speed of its rounded underside.
    """
    scene, ground, link = model.scene[0], model.ground[0], state.links[shape.link]
    leg = state.legs[model.links[shape.link].leg]
    dx, dy = rotated(link, x, y)
    centre = link.x + dx, link.y + dy
    reach = maximum(CLEAR_LIFT * scene.gait_length, scene.touch_gap)
    gap = clearance_within(model, state, centre, shape.radius, reach)
    vx, vy = link.vx - link.angular_velocity * dy, link.vy + link.angular_velocity * dx
    along = vx * ground.cos + vy * ground.sin
    slip = abs(along + link.angular_velocity * shape.radius)  # 0 if it rolls without sliding
    leg.slip_speed = where(gap < leg.ground_gap, slip, leg.slip_speed)
    leg.ground_gap = minimum(gap, leg.ground_gap)


@compiled
def _find_lowest_points(model: Model, state: State) -> None:
    """Store each leg's foot's x, and the gap and slip speed of its lowest foot or heel."""
    for index in range(len(state.legs)):
        state.legs[index].ground_gap = math.inf
    for index in range(len(model.shapes)):
        shape = model.shapes[index]
        link = model.links[shape.link]
        if link.leg == NO_LEG:
            continue
        is_foot = link.heel == NO_HEEL  # a link that has a `leg` is a foot, or else has a heel
        if is_foot:
            state.legs[link.leg].foot_x = state.links[shape.link].x
        if is_foot or (shape.main and link.heel == FROM_END):
            _try_as_lowest(model, state, shape, shape.ax, shape.ay)
        if is_foot or (shape.main and link.heel == TO_END):
            _try_as_lowest(model, state, shape, shape.bx, shape.by)


@compiled
def _count_steps(model: Model, state: State, tally: Manners) -> None:
    """Count how far each leg has slid or skimmed, whether it is down, and whether it leads."""
    scene = model.scene[0]
    for index in range(len(state.legs)):
        leg, twin = state.legs[index], model.legs[index].near_twin
        down = leg.ground_gap < scene.touch_gap
        moved = leg.slip_speed / (scene.control_rate * len(state.legs))
        lowness = clamp(1 - leg.ground_gap / (CLEAR_LIFT * scene.gait_length), 0.0, 1.0)
        tally.slip_sum += where(down, moved, 0.0)
        tally.scuff_sum += moved * lowness
        leg.down_ticks += where(down, 1, 0)
        if twin != NO_LEG:
            leg.ahead_ticks += where(leg.foot_x > state.legs[twin].foot_x, 1, 0)


@compiled
def _stretch(model: Model, state: State) -> float:
    """The mean of (angle / limit)² over the limited joints: 0 in the drawn pose, 1 at a limit."""
    total, count = 0 * model.scene[0].body_length, 0
    for index in range(len(model.joints)):
        joint = model.joints[index]
        if joint.limited and not joint.rigid:
            angle = joint_angle(joint, state.links)
            share = angle / maximum(where(angle > 0, joint.high, -joint.low), _LEAST_ROOM)
            total, count = total + share * share, count + 1
    return total / maximum(count, 1)


@compiled_apart
def count_manners(model: Model, state: State) -> None:
    """Add the last tick to the manners' tallies."""
    scene, ground, tally = model.scene[0], model.ground[0], state.tally[0]
    tick = 1 / scene.control_rate
    lean = wrapped(state.links[scene.trunk].angle - ground.incline)
    tally.lean_sum += abs(lean) * tick
    tally.stretch_sum += _stretch(model, state) * tick
    tally.knock_time += where(touches_wall(model, state), tick, 0.0)
    _find_lowest_points(model, state)
    _count_steps(model, state, tally)
    count_timing(model, state)
    if scene.has_footfall_order:
        count_stances(model, state)


@compiled
def close_manners(model: Model, state: State) -> None:
    """Work out the tally's `least_duty`, `asymmetry` and `stray` from the legs' counts."""
    tally, pairs = state.tally[0], 0
    ticks = maximum(tally.ticks, 1)
    tally.least_duty, tally.asymmetry = 1.0, 0.0
    for index in range(len(state.legs)):
        leg, twin = state.legs[index], model.legs[index].near_twin
        tally.least_duty = minimum(tally.least_duty, leg.down_ticks / ticks)
        if twin != NO_LEG:  # one of a pair may be down for longer, or ahead more often
            limp = abs(leg.down_ticks - state.legs[twin].down_ticks) / ticks
            lead = where(model.legs[index].may_lead, 0.0, abs(2 * leg.ahead_ticks / ticks - 1))
            tally.asymmetry += limp + lead
            pairs += 1
    tally.asymmetry /= maximum(pairs, 1)
    close_footfalls(model, state)

"""Putting the creature in its starting pose, on the ground."""

import math

from numerics.branching import any_lane, by_number, where
from numerics.compiled import compiled
from numerics.elementary import clamp, sin_cos
from numerics.records import Floats
from worlds.frames import rotated, world_point
from worlds.ground.queries import find_nearby_ground, start_height, update_contacts
from worlds.tables.model import Model
from worlds.tables.state import LinkState, State, Trial

_SET_DOWN_TRIES = 100
_SET_DOWN_FROM = 4  # body lengths over the ground


@compiled
def draw_start_angles(trial: Trial, start_angles: Floats) -> None:
    """Draw each joint's starting angle. This needs float64, so the lanes are given the result."""
    draw = trial.start_angle_seed
    for index in range(len(start_angles)):
        draw = (draw * 9301.3 + 0.4927) % 1.0  # a linear congruential generator, from 0 to 1
        start_angles[index] = trial.start_angle_spread * (2 * draw - 1)


@compiled
def _set_angle(link: LinkState, angle: float) -> None:
    link.angle = angle
    link.sin, link.cos = sin_cos(angle)


@compiled
def pose(model: Model, state: State) -> None:
    """Pose the links at `start_x`: turned by the slope and the trial's tilt, with joints bent."""
    ground, root_index = model.ground[0], model.scene[0].root
    root = state.links[root_index]
    _set_angle(root, state.trial[0].tilt + math.atan2(ground.sin, ground.cos))
    root.x, root.y = rotated(root, model.links[root_index].x, model.links[root_index].y)
    root.x += state.trial[0].start_x
    for index in range(len(model.joints)):
        joint = model.joints[index]
        if joint.closing:
            continue
        parent, child = state.links[joint.parent], state.links[joint.child]
        angle = where(joint.looped, 0.0, state.start_angles[index])  # a bend would tear a loop
        _set_angle(child, parent.angle + clamp(angle, joint.low, joint.high))
        hinge_x, hinge_y = world_point(parent, joint.parent_x, joint.parent_y)
        arm_x, arm_y = rotated(child, joint.child_x, joint.child_y)
        child.x, child.y = hinge_x - arm_x, hinge_y - arm_y


@compiled
def _double_tolerance(size: float) -> float:
    """How near to its drop `set_down` must bring a body on pymunk, m, whatever its `size`."""
    return 1e-12


@compiled
def _single_tolerance(size: float) -> float:
    """How near to its drop `set_down` must bring a body of this length in the lanes, m."""
    return 1e-6 * size


_tolerance = by_number(_double_tolerance, _single_tolerance)


@compiled
def set_down(model: Model, state: State) -> None:
    """Lower the creature from above until its least gap is the trial's drop, and launch it."""
    trial, size = state.trial[0], model.scene[0].body_length
    find_nearby_ground(model, state)
    lift = _SET_DOWN_FROM * size + start_height(model, state)
    for _ in range(_SET_DOWN_TRIES):
        for index in range(len(state.links)):
            state.links[index].y += lift
        lift = trial.drop - update_contacts(model, state)
        unsettled = abs(lift) >= _tolerance(size)
        if not any_lane(unsettled):
            break
        lift = where(unsettled, lift, 0.0)
    for index in range(len(state.links)):
        state.links[index].vx = trial.start_speed

"""Putting the creature in its starting pose, on the ground."""

import math

from numerics.branching import by_number, some, where
from numerics.compiled import compiled
from numerics.elementary import clamp, sin_cos
from numerics.records import Floats
from worlds.loop.course import highest_ground, survey
from worlds.loop.frames import placed, turned
from worlds.loop.ground import clearance, feel_ground
from worlds.loop.tables import LinkState, Model, State, Trial

_SET_DOWN_TRIES = 100


@compiled
def draw_bends(trial: Trial, bends: Floats) -> None:
    """Fill in each joint's starting bend. It needs float64, so the lanes are given its result."""
    draw = trial.bend_seed
    for index in range(len(bends)):
        draw = (draw * 9301.3 + 0.4927) % 1.0
        bends[index] = trial.bend * (2 * draw - 1)


@compiled
def _turn(link: LinkState, angle: float) -> None:
    link.angle = angle
    link.sin, link.cos = sin_cos(angle)


@compiled
def pose(model: Model, state: State) -> None:
    """Tilt the rest pose and bend its joints, as the trial asks."""
    ground, root_index = model.ground[0], model.scene[0].root
    root = state.links[root_index]
    _turn(root, state.trial[0].tilt + math.atan2(ground.sin, ground.cos))
    root.x, root.y = turned(root, model.links[root_index].x, model.links[root_index].y)
    for index in range(len(model.joints)):
        joint = model.joints[index]
        if joint.closing:
            continue
        parent, child = state.links[joint.parent], state.links[joint.child]
        bend = where(joint.looped, 0.0, state.bends[index])  # a bend would tear its loop open
        _turn(child, parent.angle + clamp(bend, joint.low, joint.high))
        hinge_x, hinge_y = placed(parent, joint.parent_x, joint.parent_y)
        arm_x, arm_y = turned(child, joint.child_x, joint.child_y)
        child.x, child.y = hinge_x - arm_x, hinge_y - arm_y


@compiled
def _double_tolerance(size: float) -> float:
    return 1e-12


@compiled
def _single_tolerance(size: float) -> float:
    return 1e-6 * size


_tolerance = by_number(_double_tolerance, _single_tolerance)


@compiled
def set_down(model: Model, state: State) -> None:
    """Lower the creature from above until its least gap is the trial's drop, and launch it."""
    trial, size = state.trial[0], model.scene[0].size
    origin = 0 * size, 0 * size
    if len(model.course):
        survey(model, state)
        lift = 4 * size + highest_ground(state)
    else:
        lift = 4 * size - clearance(model, state, origin, 0.0)
    for _ in range(_SET_DOWN_TRIES):
        for index in range(len(state.links)):
            state.links[index].y += lift
        lift = trial.drop - feel_ground(model, state)
        unsettled = abs(lift) >= _tolerance(size)
        if not some(unsettled):
            break
        lift = where(unsettled, lift, 0.0)
    for index in range(len(state.links)):
        state.links[index].vx = trial.launch

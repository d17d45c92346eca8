"""A fresh pymunk space for each trial, with the creature set down in it."""

import math

from controllers.tuning import Servo
from numerics.compiled import compiled
from numerics.records import Table
from worlds.loop.actuation import new_spring, true_damping, turning_mobility
from worlds.loop.frames import placed, turned
from worlds.loop.ground import clearance, feel_ground, lay_ground
from worlds.loop.tables import Joint, LinkState, Model, State
from worlds.solvers import chipmunk

_JOINT_ERROR_LEFT = 0.5**60  # after a second; pymunk's default leaves pivots millimetres open
_SPRING_BOUND = 1e12  # N·m: keeps an unstable passive spring finite until it is noticed
_CREATURE = (1, chipmunk.ALL_CATEGORIES)  # shapes of one group do not collide
_SET_DOWN_TRIES = 100


@compiled
def _turn(link: LinkState, angle: float) -> None:
    link.angle, link.cos, link.sin = angle, math.cos(angle), math.sin(angle)


@compiled
def _pose(model: Model, state: State) -> None:
    """Tilt the rest pose and bend its joints, as the trial asks."""
    trial, ground, index = state.trial[0], model.ground[0], model.scene[0].root
    root = state.links[index]
    _turn(root, trial.tilt + math.atan2(ground.sin, ground.cos))
    root.x, root.y = turned(root, model.links[index].x, model.links[index].y)
    draw = trial.bend_seed
    for joint in model.joints:
        parent, child = state.links[joint.parent], state.links[joint.child]
        draw = (draw * 9301.3 + 0.4927) % 1.0
        _turn(child, parent.angle + min(max(trial.bend * (2 * draw - 1), joint.low), joint.high))
        hinge_x, hinge_y = placed(parent, joint.parent_x, joint.parent_y)
        arm_x, arm_y = turned(child, joint.child_x, joint.child_y)
        child.x, child.y = hinge_x - arm_x, hinge_y - arm_y


@compiled
def _set_down(model: Model, state: State) -> None:
    """Lower the creature from above until its least gap is the trial's drop."""
    trial = state.trial[0]
    above = 4 * model.scene[0].size
    lift = above - clearance(model.ground[0], model.profile, trial.ground_shift, (0.0, 0.0), 0.0)
    for _ in range(_SET_DOWN_TRIES):
        for link in state.links:
            link.y += lift
        lift = trial.drop - feel_ground(model, state)
        if abs(lift) < 1e-12:
            break


@compiled
def _add_constraint(state: State, constraint: int) -> None:
    run = state.run[0]
    chipmunk.constraint_set_error_bias(constraint, _JOINT_ERROR_LEFT)
    chipmunk.space_add_constraint(run.space, constraint)
    state.constraints[run.constraints] = constraint
    run.constraints += 1


@compiled
def _add_joint(model: Model, state: State, joint: Joint) -> None:
    parent, child = state.links[joint.parent].body, state.links[joint.child].body
    if joint.ks > 0 or joint.kd > 0:
        kd = true_damping(joint.kd, state.run[0].dt, turning_mobility(joint, model.links))
        spring = chipmunk.rotary_spring_new(parent, child, -joint.rest, joint.ks, kd)
        chipmunk.constraint_set_max_force(spring, _SPRING_BOUND)
        _add_constraint(state, spring)
    if joint.low == joint.high:
        _add_constraint(state, chipmunk.gear_new(parent, child, 0.0, 1.0))
    elif joint.high < math.inf:
        _add_constraint(state, chipmunk.limit_new(parent, child, joint.low, joint.high))


@compiled
def _add_links(model: Model, state: State) -> None:
    space = state.run[0].space
    for index in range(len(model.links)):
        link = state.links[index]
        link.body = chipmunk.body_new(model.links[index].mass, model.links[index].inertia)
        chipmunk.body_set_angle(link.body, link.angle)
        chipmunk.body_set_position(link.body, (link.x, link.y))
        chipmunk.space_add_body(space, link.body)
    for index in range(len(state.shapes)):
        spec = model.colliders[index]
        body, a, b = state.links[spec.link].body, (spec.ax, spec.ay), (spec.bx, spec.by)
        if a == b:
            shape = chipmunk.disc_new(body, spec.radius, a)
        else:
            shape = chipmunk.capsule_new(body, a, b, spec.radius)
        chipmunk.shape_set_friction(shape, spec.friction)
        chipmunk.shape_set_filter(shape, _CREATURE)
        state.shapes[index] = chipmunk.space_add_shape(space, shape)


@compiled
def build_space(model: Model, state: State, servos: Table[Servo]) -> None:
    scene, run, trial = model.scene[0], state.run[0], state.trial[0]
    run.dt = 1 / (scene.control_rate * trial.substeps)
    run.space = chipmunk.space_new()
    chipmunk.space_set_solver(run.space, chipmunk.BASELINE_SOLVER)
    chipmunk.space_set_iterations(run.space, trial.iterations)
    chipmunk.space_set_gravity(run.space, (0.0, -scene.gravity))
    chipmunk.space_set_slop(run.space, scene.touch_gap / 2)
    _pose(model, state)
    if model.ground[0].present:
        _set_down(model, state)
        lay_ground(model, state, 0.0)
    _add_links(model, state)
    for index in range(len(model.actuators)):
        state.actuators[index].spring = new_spring(model, state, index, servos[index])
        _add_constraint(state, state.actuators[index].spring)
    for joint in model.joints:
        _add_joint(model, state, joint)
    for joint in model.joints:  # last, so that the solver's last word keeps the hinges closed
        parent, child = state.links[joint.parent].body, state.links[joint.child].body
        on_parent, on_child = (joint.parent_x, joint.parent_y), (joint.child_x, joint.child_y)
        _add_constraint(state, chipmunk.pivot_new(parent, child, on_parent, on_child))


@compiled
def free_space(state: State) -> None:
    """Free the space and all that it holds. Does nothing if there is none."""
    run = state.run[0]
    if not run.space:
        return
    chipmunk.space_free(run.space)
    for index in range(run.constraints):
        chipmunk.constraint_free(state.constraints[index])
    for shape in state.shapes:
        chipmunk.shape_free(shape)
    for index in range(len(state.segments)):
        chipmunk.shape_free(state.segments[index])
        state.segments[index] = 0
    for link in state.links:
        chipmunk.body_free(link.body)
    run.space = run.constraints = 0

"""Solves, places and measures rows of poses. A search can stop after any step, and go on."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinematics.solvers.hgsa import LEADER, Swarm, evolve, populate
from kinematics.solvers.jacobian import HASTY, THOROUGH, Descent, descend, measure
from kinematics.solvers.problem import (
    Frame,
    Node,
    Problem,
    clip,
    copy,
    forward_kinematics,
    keep_if_best,
    nearest_turn,
    randomise,
)
from kinematics.solvers.spatial import norm, pose_of
from numerics.compiled import Entry, compiled
from numerics.records import Floats, Table

METHODS = ("hybrid", "jacobian", "hgsa")
HYBRID, JACOBIAN, HGSA = range(3)
SOURCES = ("kinematics/solvers",)
FARTHEST = 1e12  # m: keeps every square finite

# The hybrid takes turns: descents from random poses, then descents from the swarm's leader.
_RESTARTS = 48
_GENERATIONS = 16
_GENERATIONS_PER_DESCENT = 4


class Workspace(NamedTuple):
    """All the working tables of one search, whichever solver it uses."""

    problem: Problem
    descent: Descent
    swarm: Swarm


@compiled
def set_goals(problem: Problem, target: Floats) -> bool:
    """Read each tip's position and/or quaternion in turn from `target`, and reset the search.

    Returns False if a number is huge or not finite, or a quaternion is zero.
    """
    state, column = problem.state[0], 0
    state.steps, state.solved, state.cost, state.beyond_reach = 0, False, math.inf, False
    for goal in problem.goals:
        if goal.position:
            goal.x, goal.y, goal.z = target[column], target[column + 1], target[column + 2]
            column += 3
            distance = norm(pose_of(goal)[0])
            if not distance < FARTHEST:
                return False
            state.beyond_reach |= distance > goal.length + state.position_tolerance
        if goal.orientation:
            w, x, y, z = target[column], target[column + 1], target[column + 2], target[column + 3]
            column += 4
            size = math.sqrt(w * w + x * x + y * y + z * z)
            if not 1e-9 < size < FARTHEST:
                return False
            goal.qw, goal.qx, goal.qy, goal.qz = w / size, x / size, y / size, z / size
    return True


@compiled
def _hybrid_step(workspace: Workspace) -> None:
    """Take one step of the hybrid solver, whose steps repeat in a cycle.

    First come `_RESTARTS` quick Jacobian descents from random poses (the very first, from the
    start), then a thorough one from the best pose. The rest are generations of a new swarm, with
    a descent from its leader after every few.
    """
    problem, descent, swarm = workspace
    steps = problem.state[0].steps
    generation = steps % (_RESTARTS + _GENERATIONS) - _RESTARTS
    settings = HASTY
    if steps == 0:
        copy(problem.start, descent.values)
    elif generation < 0:
        randomise(problem, descent.values)
    elif generation == 0:
        copy(problem.best, descent.values)
        settings = THOROUGH
    else:
        if generation == 1:
            populate(problem, swarm, problem.best, True)
        evolve(problem, swarm)
        if (generation + 1) % _GENERATIONS_PER_DESCENT:
            return
        copy(swarm.genes[LEADER], descent.values)
    descend(problem, descent, settings)


@compiled
def advance(workspace: Workspace, steps: int) -> None:
    """Search for up to `steps` more steps, then wrap the best angles to lie near the start."""
    problem, descent, swarm = workspace
    state = problem.state[0]
    swarm.stagnation[0].answers = state.method == HGSA
    for _ in range(steps):
        if state.solved:
            break
        if state.method == HYBRID:
            _hybrid_step(workspace)
        elif state.method == JACOBIAN:
            copy(problem.start, descent.values)
            descend(problem, descent, THOROUGH)
        elif state.steps == 0:
            populate(problem, swarm, problem.start, True)
        else:
            evolve(problem, swarm)
        state.steps += 1
    for index in range(len(problem.best)):
        variable = problem.variables[index]
        problem.best[index] = nearest_turn(variable, problem.best[index], problem.start[index])


@compiled
def _begin(workspace: Workspace, target: Floats, start: Floats) -> bool:
    """Set up a search for this target from this start. Returns False if a number is bad."""
    problem, descent, _ = workspace
    problem.rng[0] = problem.state[0].seed
    for index in range(len(start)):
        if not abs(start[index]) < FARTHEST:
            return False
        problem.start[index] = clip(problem.variables[index], start[index])
    if not set_goals(problem, target):
        return False
    if problem.state[0].method == HGSA:  # a start that meets the target is the answer at once
        copy(problem.start, descent.values)
        _, _, distance, angle = measure(problem, descent)
        keep_if_best(problem.state[0], problem.best, problem.start, FARTHEST**2, distance, angle)
    return True


def _solve_rows(
    workspace: Workspace, targets: Floats, rows: Floats, steps: int, resume: bool
) -> int:
    """Solve each target. A row holds its start, and takes its answer, distance and angle.

    Each search takes up to `steps` steps. `resume` goes on with the last one, for a single target.
    Gives how many are unsolved, or −1 if a number is not finite or a quaternion is zero.
    """
    problem, unsolved = workspace.problem, 0
    state, count = problem.state[0], len(problem.best)
    for index in range(len(targets)):
        if not resume and not _begin(workspace, targets[index], rows[index, :count]):
            return -1
        advance(workspace, steps)
        copy(problem.best, rows[index])
        rows[index, count], rows[index, count + 1] = state.distance, state.angle
        unsolved += not state.solved
    return unsolved


def _place_rows(
    nodes: Table[Node], frames: Table[Frame], tips: NDArray[np.int64], rows: Floats, poses: Floats
) -> None:
    """Fill in the tips' poses for each row of joint values."""
    for row in range(len(rows)):
        forward_kinematics(nodes, frames, rows[row])
        for tip in range(len(tips)):
            position, rotation = pose_of(frames[tips[tip]])
            for column, number in enumerate(position + rotation):
                poses[row, tip, column] = number


def _measure_rows(problem: Problem, descent: Descent, targets: Floats, rows: Floats) -> None:
    """Fill in the distance and the angle that follow each row's joint values."""
    count = len(descent.values)
    for index in range(len(targets)):
        set_goals(problem, targets[index])
        copy(rows[index, :count], descent.values)
        _, _, rows[index, count], rows[index, count + 1] = measure(problem, descent)


place_rows = Entry(_place_rows, "inverse kinematics", SOURCES)
measure_rows = Entry(_measure_rows, "inverse kinematics", SOURCES)
solve_rows = Entry(_solve_rows, "inverse kinematics", SOURCES)

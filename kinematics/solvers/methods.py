"""Runs each of the three solvers as a search that can stop after any step, and go on."""

import math
from typing import NamedTuple

from kinematics.solvers.hgsa import LEADER, Swarm, evolve, populate
from kinematics.solvers.jacobian import HASTY, THOROUGH, Descent, descend, measure
from kinematics.solvers.problem import Problem, clip, copy, nearest_turn, offer, randomise
from kinematics.solvers.spatial import norm, pose_of
from numerics.compiled import Entry, compiled
from numerics.records import Floats

METHODS = ("hybrid", "jacobian", "hgsa")
HYBRID, JACOBIAN, HGSA = range(3)
SOURCES = ("kinematics/solvers",)
FARTHEST = 1e12  # m: keeps every square finite

# The hybrid takes turns: descents from random poses, then descents from the swarm's leader.
_RESTARTS = 48
_GENERATIONS = 16
_GENERATIONS_PER_DESCENT = 4


class Search(NamedTuple):
    """All the working tables of one search, whichever solver it uses."""

    problem: Problem
    descent: Descent
    swarm: Swarm


@compiled
def aim(problem: Problem, target: Floats) -> bool:
    """Set the goals from their numbers, end to end, and forget the last answer.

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
def _hybrid_step(search: Search) -> None:
    """Take one step of the hybrid: a descent, or a generation that may end in one."""
    problem, descent, swarm = search
    steps = problem.state[0].steps
    generation = steps % (_RESTARTS + _GENERATIONS) - _RESTARTS
    manner = HASTY
    if steps == 0:
        copy(problem.start, descent.values)
    elif generation < 0:
        randomise(problem, descent.values)
    elif generation == 0:
        copy(problem.best, descent.values)
        manner = THOROUGH
    else:
        if generation == 1:
            populate(problem, swarm, problem.best, True)
        evolve(problem, swarm)
        if (generation + 1) % _GENERATIONS_PER_DESCENT:
            return
        copy(swarm.genes[LEADER], descent.values)
    descend(problem, descent, manner)


@compiled
def advance(search: Search, steps: int) -> None:
    """Go on until the goals are met or `steps` more have been taken."""
    problem, descent, swarm = search
    state = problem.state[0]
    swarm.tally[0].answers = state.method == HGSA
    for _ in range(steps):
        if state.solved:
            break
        if state.method == HYBRID:
            _hybrid_step(search)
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
def _begin(search: Search, target: Floats, start: Floats) -> bool:
    """Set up a search for this target from this start. Returns False if a number is bad."""
    problem, descent, _ = search
    problem.dice[0] = problem.state[0].seed
    for index in range(len(start)):
        if not abs(start[index]) < FARTHEST:
            return False
        problem.start[index] = clip(problem.variables[index], start[index])
    if not aim(problem, target):
        return False
    if problem.state[0].method == HGSA:  # a start that will do must win over a lucky stranger
        copy(problem.start, descent.values)
        _, _, distance, angle = measure(problem, descent)
        offer(problem.state[0], problem.best, problem.start, FARTHEST**2, distance, angle)
    return True


def _solve_rows(search: Search, targets: Floats, rows: Floats, steps: int, resume: bool) -> int:
    """Solve each target. A row holds its start, and takes its answer, distance and angle.

    Gives how many are unsolved, or −1 if a number is not finite or a quaternion is zero.
    """
    problem, unsolved = search.problem, 0
    state, count = problem.state[0], len(problem.best)
    for index in range(len(targets)):
        if not resume and not _begin(search, targets[index], rows[index, :count]):
            return -1
        advance(search, steps)
        copy(problem.best, rows[index])
        rows[index, count], rows[index, count + 1] = state.distance, state.angle
        unsolved += not state.solved
    return unsolved


solve_rows = Entry(_solve_rows, "inverse kinematics", SOURCES)

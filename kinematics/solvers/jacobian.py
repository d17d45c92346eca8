"""Solves by damped least squares, within the joints' limits.

Each iteration moves the joints by Jᵀ(JJᵀ + λI)⁻¹e. The damping λ shrinks with the error, so it is
cautious far from the goal and converges like Newton's method near it. A joint that would pass a
limit stops there, and the others are solved again to make up for it.
"""

import math
from typing import NamedTuple

import numpy as np

from kinematics.solvers.problem import (
    Problem,
    Variable,
    clip,
    forward_kinematics,
    keep_if_best,
    within,
)
from kinematics.solvers.spatial import ORIGIN, TURN, cross, norm, plus, pose_of, turn_between
from numerics.compiled import compiled
from numerics.records import Floats

_MOST_ITERATIONS = 500
_FIRST_CAUTION = 0.2  # λ over the squared error. It halves after a good step
_LEAST_CAUTION = 0.01
_CAUTION_GROWTH = 5  # after a step that did not lower the error
_FIRMNESS_DECAY = 0.3  # after a step that did not halve the error
_MARGIN = 1.5  # an error is well within the tolerance if it still is at this many times its size
_LEAST_DAMPING = 1e-14
_NEAR = 1e-6  # a squared error that is worth waiting on: the goal may be at a singularity
_EXACT = 1e-7  # m and rad: polishing goes on past the tolerance, which costs a step or two


class DescentSettings(NamedTuple):
    """How patient and how damped a descent is."""

    patience: int  # iterations without progress before giving up
    progress: float  # the share of the squared error that may remain, to count as progress
    firmness: float  # further damping, which gives way only while the error nears the tolerance
    polish: int  # the most iterations once well within the tolerance
    wraps: bool  # a joint may pass from one limit to the other, by a whole turn


# For when another start is cheaper than waiting.
HASTY = DescentSettings(patience=1, progress=0.7, firmness=0.0, polish=_MOST_ITERATIONS, wraps=True)
THOROUGH = HASTY._replace(patience=12, progress=0.9999, wraps=False)
# For a path, where a singularity must not fling a joint.
STEADY = DescentSettings(patience=6, progress=0.7, firmness=0.02, polish=2, wraps=False)
ROUGH = STEADY._replace(polish=0)  # looking ahead on a path, for poses that only guide


class Descent(NamedTuple):
    """The working arrays of a descent."""

    values: Floats  # where the descent is
    columns: Floats  # the Jacobian, transposed: (variables, rows)
    error: Floats  # three rows for each position and for each orientation
    system: Floats  # JJᵀ + λI, and then its LDLᵀ factors
    pull: Floats  # (JJᵀ + λI)⁻¹e


def new_descent(variables: int, goals: int) -> Descent:
    """Make a descent's working arrays, all zero, for this many joint variables and goals."""
    rows = 6 * goals  # of the error, at most: three for a position and three for an orientation
    return Descent(
        values=np.zeros(variables),
        columns=np.zeros((variables, rows)),
        error=np.zeros(rows),
        system=np.zeros((rows, rows)),
        pull=np.zeros(rows),
    )


@compiled
def descend(problem: Problem, descent: Descent, settings: DescentSettings) -> None:
    """Take damped steps from `descent.values`, and keep the best pose met in `problem.best`."""
    state = problem.state[0]
    exact_distance = min(_EXACT, state.position_tolerance)
    exact_angle = min(_EXACT, state.angle_tolerance)
    # The damping is caution × the squared error + firmness. `idle` counts steps without progress.
    caution, last, record, idle = _FIRST_CAUTION, math.inf, math.inf, 0
    firmness, polished = settings.firmness, 0
    for _ in range(_MOST_ITERATIONS):
        rows, cost, distance, angle = measure(problem, descent)
        keep_if_best(state, problem.best, descent.values, cost, distance, angle)
        well_within = within(state, _MARGIN * distance, _MARGIN * angle)
        polished += well_within
        if polished > settings.polish or (distance <= exact_distance and angle <= exact_angle):
            return
        if cost < settings.progress * record:
            record, idle = cost, 0
        else:
            idle += 1
            nearly_there = settings.wraps and (cost < _NEAR or within(state, distance, angle))
            if idle > (THOROUGH.patience if nearly_there else settings.patience):
                return
        caution = max(0.5 * caution, _LEAST_CAUTION) if cost < last else _CAUTION_GROWTH * caution
        if cost > 0.25 * last and not well_within:  # `cost` is the squared error
            firmness *= _FIRMNESS_DECAY
        last = cost
        differentiate(problem, descent.columns)
        _step(problem, descent, rows, caution * cost + firmness + _LEAST_DAMPING, settings.wraps)


@compiled
def measure(problem: Problem, descent: Descent) -> tuple[int, float, float, float]:
    """Fill in the error at `descent.values`.

    Returns its number of rows, its square, and the worst tip's distance and angle.
    """
    forward_kinematics(problem.nodes, problem.frames, descent.values)
    error, per_metre = descent.error, 1 / problem.state[0].lever
    row, cost, worst_distance, worst_angle = 0, 0.0, 0.0, 0.0
    for goal in problem.goals:
        position, rotation = pose_of(problem.frames[goal.node])
        wanted_position, wanted_rotation = pose_of(goal)
        if goal.position:
            gap = plus(wanted_position, -1.0, position)
            error[row], error[row + 1], error[row + 2] = plus(ORIGIN, per_metre, gap)
            distance = norm(gap)
            row, cost = row + 3, cost + (per_metre * distance) ** 2
            worst_distance = max(worst_distance, distance)
        if goal.orientation:
            axis, angle = turn_between(rotation, wanted_rotation)
            error[row], error[row + 1], error[row + 2] = plus(ORIGIN, angle, axis)
            row, cost = row + 3, cost + angle**2
            worst_angle = max(worst_angle, angle)
    return row, cost, worst_distance, worst_angle


@compiled
def differentiate(problem: Problem, columns: Floats) -> None:
    """Fill in the Jacobian at the current frames, in the units of the error and the variables.

    A hinge with axis v at p moves a tip at s by v × (s − p), if it is among the tip's ancestors.
    """
    columns.fill(0.0)
    per_metre, row = 1 / problem.state[0].lever, 0
    for goal in problem.goals:
        tip = pose_of(problem.frames[goal.node])[0]
        turn_row = row + 3 * goal.position
        index = problem.nodes[goal.node].parent
        while index > 0:
            node, frame = problem.nodes[index], problem.frames[index]
            gain = node.multiplier * problem.variables[node.variable].unit
            axis = (gain * frame.ax, gain * frame.ay, gain * frame.az)
            shift = axis if node.slides else cross(axis, plus(tip, -1.0, pose_of(frame)[0]))
            for k in range(3):
                if goal.position:
                    columns[node.variable, row + k] += per_metre * shift[k]
                if goal.orientation and not node.slides:
                    columns[node.variable, turn_row + k] += axis[k]
            index = node.parent
        row = turn_row + 3 * goal.orientation


@compiled
def _step(problem: Problem, descent: Descent, rows: int, damping: float, wraps: bool) -> None:
    """Move the joints by one damped step, solving again whenever one stops at a limit."""
    values, columns = descent.values, descent.columns
    stopped = True
    while stopped:
        _solve(descent, rows, damping)
        stopped = False
        for index in range(len(values)):
            variable = problem.variables[index]
            wanted = _moved(variable, values[index], columns[index], descent.pull, rows, wraps)
            allowed = clip(variable, wanted)
            if wanted < allowed or wanted > allowed:  # pin it, and leave the rest to the others
                moved = (allowed - values[index]) / variable.unit
                for row in range(rows):
                    descent.error[row] -= moved * columns[index, row]
                    columns[index, row] = 0.0
                values[index], stopped = allowed, True
    for index in range(len(values)):
        variable = problem.variables[index]
        values[index] = _moved(variable, values[index], columns[index], descent.pull, rows, wraps)


@compiled
def _moved(
    variable: Variable, value: float, column: Floats, pull: Floats, rows: int, wraps: bool
) -> float:
    """Return a variable's value after the step, before it is clipped to its bounds.

    If it `wraps`, a whole turn may bring it back within them.
    """
    change = 0.0
    for row in range(rows):
        change += column[row] * pull[row]
    if not math.isfinite(change):
        return value
    value += variable.unit * change
    if wraps and variable.periodic:
        if value > variable.upper and variable.lower <= value - TURN <= variable.upper:
            return value - TURN
        if value < variable.lower and variable.lower <= value + TURN <= variable.upper:
            return value + TURN
    return value


@compiled
def _solve(descent: Descent, rows: int, damping: float) -> None:
    """Solve pull = (JJᵀ + λI)⁻¹e, by an LDLᵀ factorisation.

    L goes below the diagonal of `system`, 1/D on it, and DLᵀ above it. At this size a call into
    LAPACK would cost more than the arithmetic.
    """
    columns, system, pull = descent.columns, descent.system, descent.pull
    for i in range(rows):
        remainder = descent.error[i]
        for j in range(i + 1):
            total = 0.0
            for k in range(len(columns)):
                total += columns[k, i] * columns[k, j]
            for k in range(j):
                total -= system[k, i] * system[j, k]
            if j < i:
                system[j, i], system[i, j] = total, total * system[j, j]
                remainder -= system[i, j] * pull[j]
            else:
                system[i, i] = 1 / (max(total, 0.0) + damping)
        pull[i] = remainder
    for i in range(rows - 1, -1, -1):
        total = pull[i] * system[i, i]
        for k in range(i + 1, rows):
            total -= system[k, i] * pull[k]
        pull[i] = total

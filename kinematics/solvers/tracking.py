"""Follows a path, starting each answer from the last and keeping to the joints' rates."""

import math
from typing import NamedTuple

from kinematics.solvers.jacobian import ROUGH, STEADY, Descent, DescentSettings, descend
from kinematics.solvers.methods import SOURCES, set_goals
from kinematics.solvers.problem import Problem, clip, copy
from numerics.compiled import Entry, compiled
from numerics.records import Floats, Record, Table

_DRIFT = 0.8  # the share of its gap from the guide that a pose keeps at each row


class JointLimits(Record):
    """One joint's range, and its greatest velocity and acceleration."""

    lower: float
    upper: float
    velocity: float
    acceleration: float


class TimedPath(NamedTuple):
    """A path's targets and their times, with the joints' limits."""

    limits: Table[JointLimits]
    times: Floats
    targets: Floats


@compiled
def _step_to(
    problem: Problem,
    descent: Descent,
    path: TimedPath,
    row: int,
    last: Floats,
    dt: float,
    settings: DescentSettings,
) -> float:
    """Descend to a target, no farther from `last` than `dt` allows. Returns the top joint speed."""
    for i in range(len(path.limits)):
        limit, variable = path.limits[i], problem.variables[i]
        variable.lower = max(limit.lower, last[i] - limit.velocity * dt)
        variable.upper = min(limit.upper, last[i] + limit.velocity * dt)
        descent.values[i] = clip(variable, descent.values[i])
    set_goals(problem, path.targets[row])
    descend(problem, descent, settings)
    speed = 0.0
    for i in range(len(path.limits)):
        speed = max(speed, abs(problem.best[i] - last[i]) / dt)
    return speed


def _track(
    problem: Problem,
    descent: Descent,
    path: TimedPath,
    guide: Floats,
    rows: Floats,
    first: int,
    ceiling: float,
) -> tuple[int, float]:
    """Solve each row from `first` on, from the row before, moving with `guide` while it lasts.

    Stops at a target that it misses, or that takes a joint faster than `ceiling`, and leaves its
    attempt in that row. Gives that row's number, and the highest speed before it.
    """
    peak, times = 0.0, path.times
    for row in range(first, len(times)):
        last = rows[row - 1]
        for i in range(len(descent.values)):
            descent.values[i] = last[i]
            if row < len(guide):
                descent.values[i] = guide[row, i] + _DRIFT * (last[i] - guide[row - 1, i])
        speed = _step_to(problem, descent, path, row, last, times[row] - times[row - 1], STEADY)
        copy(problem.best, rows[row])
        if not problem.state[0].solved or speed > ceiling:
            return row, peak
        peak = max(peak, speed)
    return len(times), peak


def _advance_poses(
    problem: Problem,
    descent: Descent,
    path: TimedPath,
    rows: tuple[int, int],
    origins: Floats,
    poses: Floats,
    speeds: Floats,
) -> None:
    """Move each of `poses`, a first guess, onto the target of the path's row `rows[1]`.

    Each stays within the velocity limits of its pose in `origins`, at row `rows[0]`. `speeds` gets
    the top joint speed of each move, or infinity for a miss.
    """
    dt = path.times[rows[1]] - path.times[rows[0]]
    for index in range(len(poses)):
        copy(poses[index], descent.values)
        speed = _step_to(problem, descent, path, rows[1], origins[index], dt, ROUGH)
        copy(problem.best, poses[index])
        speeds[index] = speed if problem.state[0].solved else math.inf


def _nearest_gaps(poses: Floats, gaps: Floats) -> None:
    """Fill `gaps` with each pose's squared distance from the nearest one before it."""
    for index in range(len(poses)):
        nearest = math.inf
        for other in range(index):
            gap = 0.0
            for i in range(poses.shape[1]):
                gap += (poses[index, i] - poses[other, i]) ** 2
            nearest = min(nearest, gap)
        gaps[index] = nearest


def _follow_within_limits(
    limits: Table[JointLimits], times: Floats, plan: Floats, rows: Floats
) -> None:
    """Fill `rows` with the plan's joint values, lagging where the joints' limits force it."""
    for i in range(len(limits)):
        limit, speed = limits[i], 0.0
        rows[0, i] = plan[0, i]
        for row in range(1, len(times)):
            dt, value = times[row] - times[row - 1], rows[row - 1, i]
            lag = plan[row - 1, i] - value
            wanted = (plan[row, i] - plan[row - 1, i]) / dt
            # Catch up, no faster than lets it brake in time.
            wanted += math.copysign(_stoppable(abs(lag), limit.acceleration, dt), lag)
            if row > 1:  # the path may begin in motion
                change = limit.acceleration * 0.5 * (times[row] - times[row - 2])
                wanted = min(max(wanted, speed - change), speed + change)
            up = min(limit.velocity, _stoppable(limit.upper - value, limit.acceleration, dt))
            down = min(limit.velocity, _stoppable(value - limit.lower, limit.acceleration, dt))
            speed = min(max(wanted, -down), up)
            rows[row, i] = min(max(value + speed * dt, limit.lower), limit.upper)


@compiled
def _stoppable(room: float, acceleration: float, dt: float) -> float:
    """Return the highest speed for the next `dt` that still lets a joint stop within `room`."""
    if room <= 0.5 * acceleration * dt * dt:
        return room / dt
    return math.sqrt(2 * acceleration * room) - 0.5 * acceleration * dt


track = Entry(_track, "inverse kinematics", SOURCES)
follow_within_limits = Entry(_follow_within_limits, "inverse kinematics", SOURCES)
advance_poses = Entry(_advance_poses, "inverse kinematics", SOURCES)
nearest_gaps = Entry(_nearest_gaps, "inverse kinematics", SOURCES)

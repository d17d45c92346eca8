"""Looks ahead along a path, by a beam search over poses at a few of its targets."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kinematics.pose_solver import PoseSolver
from kinematics.solvers.tracking import TimedPath, advance_poses, nearest_gaps
from numerics.records import Floats

_WAYPOINTS = 50  # at most
_LEAST_STRIDE = 16  # rows between waypoints, which bounds the cost for each row
_GUIDES = 4
_SPEED_POWER = 4  # a route costs ∫ speed⁴ dt, so its fastest moments decide


def candidate_routes(
    solver: PoseSolver,
    path: TimedPath,
    first_poses: Floats,
    beam: int,
    stuck_at: Sequence[int],
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """Yield rough routes along the path, gentlest first, each with a pose for every row.

    The beam moves from one waypoint, which is a row of the path, to the next. Routes end early
    where no pose can go on. `stuck_at` has the rows where earlier routes could not be followed.
    """
    times = path.times
    waypoints = _waypoints(len(times) - 1, stuck_at)
    if len(waypoints) < 2:
        return
    # The beam starts full and in motion, so that routes can part at once.
    poses = np.repeat(first_poses, max(1, beam // len(first_poses)), axis=0)
    ahead, costs = poses.copy(), np.zeros(len(poses))
    advance_poses(
        solver.problem, solver.descent, path, (0, waypoints[1]), poses, ahead, costs.copy()
    )
    rates = (ahead - poses) / (times[waypoints[1]] - times[0])
    history = [(poses, np.arange(len(poses)))]
    for rows in itertools.pairwise(waypoints):
        seconds = times[rows[1]] - times[rows[0]]
        moves = rates * seconds
        # Each pose tries to keep its velocity, which carries it through a singularity, and to
        # swerve either way, which the descent turns into a motion of the spare joints.
        swerve = rng.normal(size=moves.shape) * np.abs(moves).max(axis=1, keepdims=True)
        tries = np.concatenate([poses + moves, poses + swerve, poses - swerve])
        parents = np.arange(len(tries)) % len(poses)
        origins, speeds = poses[parents], np.zeros(len(tries))
        advance_poses(solver.problem, solver.descent, path, rows, origins, tries, speeds)
        totals = costs[parents] + speeds**_SPEED_POWER * seconds
        if np.isinf(totals).all():
            break
        kept = _cheap_and_varied(tries, totals)[:beam]
        poses, rates, costs = tries[kept], (tries - origins)[kept] / seconds, totals[kept]
        history.append((poses, parents[kept]))
    waypoints = waypoints[: len(history)]
    # Trace each of the cheapest poses back through its parents.
    for index in np.argsort(costs, kind="stable")[: _GUIDES if len(history) > 1 else 0]:
        route = []
        for waypoint_poses, waypoint_parents in reversed(history):
            route.append(waypoint_poses[index])
            index = waypoint_parents[index]
        covered = times[: waypoints[-1] + 1]
        columns = np.array(route[::-1]).T
        yield np.column_stack([np.interp(covered, times[waypoints], joint) for joint in columns])


def _waypoints(last: int, stuck_at: Sequence[int]) -> list[int]:
    """Choose evenly spaced rows, and closer ones before each row where a route got stuck.

    There, a long step from one waypoint to the next may have passed over the obstacle.
    """
    count = min(_WAYPOINTS, -(-last // _LEAST_STRIDE))
    # Offsets in rows, from 6 usual spacings back to 1 ahead, at a fifth of that spacing.
    closer = np.linspace(-6, 1, 36) * last / max(count, 1)
    rows = np.concatenate([np.linspace(0, last, count + 1), *(row + closer for row in stuck_at)])
    return sorted(set(np.clip(rows, 0, last).round().astype(int).tolist()))


def _cheap_and_varied(poses: Floats, costs: Floats) -> NDArray[np.intp]:
    """Order the poses that have a finite cost, the farthest from any cheaper pose first.

    Variety matters, since a dear pose may later be the only way on.
    """
    order = np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()]
    gaps = np.zeros(len(order))
    nearest_gaps(poses[order], gaps)
    return order[np.argsort(-gaps, kind="stable")]

"""Looks ahead along a path, by a beam search over poses at a few of its targets."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kinematics.searcher import Searcher
from kinematics.solvers.tracking import Course, isolate, leap
from numerics.records import Floats

_STATIONS = 50  # at most
_LEAST_STRIDE = 16  # rows between stations, which bounds the cost for each row
_GUIDES = 4
_SPEED_POWER = 4  # a route costs ∫ speed⁴ dt, so its fastest moments decide


def scout(
    searcher: Searcher,
    course: Course,
    first_poses: Floats,
    beam: int,
    snags: Sequence[int],
    dice: np.random.Generator,
) -> Iterator[Floats]:
    """Yield rough routes along the path, gentlest first, each with a pose for every row.

    They end early where no pose can go on. `snags` are rows where an earlier route could not be
    followed.
    """
    times = course.times
    stations = _stations(len(times) - 1, snags)
    if len(stations) < 2:
        return
    # The beam starts full and in motion, so that routes can part at once.
    poses = np.repeat(first_poses, max(1, beam // len(first_poses)), axis=0)
    ahead, costs = poses.copy(), np.zeros(len(poses))
    leap(searcher.problem, searcher.descent, course, (0, stations[1]), poses, ahead, costs.copy())
    rates = (ahead - poses) / (times[stations[1]] - times[0])
    history = [(poses, np.arange(len(poses)))]
    for rows in itertools.pairwise(stations):
        seconds = times[rows[1]] - times[rows[0]]
        moves = rates * seconds
        # Each pose tries to keep its velocity, which carries it through a singularity, and to
        # swerve either way, which the descent turns into a motion of the spare joints.
        swerve = dice.normal(size=moves.shape) * np.abs(moves).max(axis=1, keepdims=True)
        tries = np.concatenate([poses + moves, poses + swerve, poses - swerve])
        parents = np.arange(len(tries)) % len(poses)
        origins, speeds = poses[parents], np.zeros(len(tries))
        leap(searcher.problem, searcher.descent, course, rows, origins, tries, speeds)
        totals = costs[parents] + speeds**_SPEED_POWER * seconds
        if np.isinf(totals).all():
            break
        kept = _cheap_and_varied(tries, totals)[:beam]
        poses, rates, costs = tries[kept], (tries - origins)[kept] / seconds, totals[kept]
        history.append((poses, parents[kept]))
    stations = stations[: len(history)]
    for index in np.argsort(costs, kind="stable")[: _GUIDES if len(history) > 1 else 0]:
        route = []
        for station_poses, station_parents in reversed(history):
            route.append(station_poses[index])
            index = station_parents[index]
        covered = times[: stations[-1] + 1]
        columns = np.array(route[::-1]).T
        yield np.column_stack([np.interp(covered, times[stations], joint) for joint in columns])


def _stations(last: int, snags: Sequence[int]) -> list[int]:
    """Choose the rows to scout at: evenly spaced ones, and closer ones before each snag.

    A long leap before a snag may have jumped a gap.
    """
    count = min(_STATIONS, -(-last // _LEAST_STRIDE))
    before_a_snag = np.linspace(-6, 1, 36) * last / max(count, 1)
    rows = np.concatenate([np.linspace(0, last, count + 1), *(s + before_a_snag for s in snags)])
    return sorted(set(np.clip(rows, 0, last).round().astype(int).tolist()))


def _cheap_and_varied(poses: Floats, costs: Floats) -> NDArray[np.intp]:
    """Order the poses that have a finite cost, the farthest from any cheaper pose first.

    Variety matters, since a dear pose may later be the only way on.
    """
    order = np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()]
    gaps = np.zeros(len(order))
    isolate(poses[order], gaps)
    return order[np.argsort(-gaps, kind="stable")]

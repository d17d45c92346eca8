"""Solves a path in two passes: plans a smooth route, then follows it within the joints' rates."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from kinematics.beam_search import candidate_routes
from kinematics.pose_solver import PoseSolver
from kinematics.solvers.methods import measure_rows
from kinematics.solvers.tracking import JointLimits, TimedPath, follow_within_limits, track
from numerics.records import Floats

# The poses that the beam keeps, and how much jerkier than its targets a route may then be. The
# beam widens while no route gets to the end, or the best is jerkier than that.
_BEAMS = {12: 1.4, 48: 2.0, 128: math.inf}
_SPIKE = 2.0  # × a route's usual speed
_STILL = 1e-3  # per second
_EASING_ROWS = 9  # width of the running mean that guides a joint past a spike
_EASED_SPEED = 0.75  # the share of the top joint speed that each round of easing allows
_RELAXING_ROWS = (161, 81, 41)  # widths of the running mean, in turn
_NO_GUIDE = np.zeros((0, 0))
_SMOOTHER = 0.9  # a route must bring the peak joint speed down to this share, to be preferred


class PathSolver:
    """Finds joint values for a series of timed targets, within velocity and acceleration limits.

    It takes over its solver, whose bounds it changes.
    """

    def __init__(
        self,
        solver: PoseSolver,
        times: Floats,
        targets: Floats,
        velocity: Floats,
        acceleration: Floats,
    ) -> None:
        """Note the targets, their times in s, and each joint's top velocity and acceleration."""
        self.solver, self.chain = solver, solver.chain
        self.times, self.targets = times, targets
        self.limits: Any = JointLimits.zeros(len(velocity))
        self.limits["lower"], self.limits["upper"] = self.chain.lower, self.chain.upper
        self.limits["velocity"], self.limits["acceleration"] = velocity, acceleration
        self.path = TimedPath(self.limits, times, targets)
        self.rng = np.random.default_rng(solver.settings.seed)
        self.method = solver.settings.method

    def solve(self, start: Floats | None) -> Floats:
        """Plan a pose for each target, follow it, and return rows of values, distance and angle."""
        plan = np.zeros((len(self.times), len(self.chain.names) + 2))
        self._search(plan, 0, self.chain.guess if start is None else start, brief=False)
        row = self._choose_route(plan, any_start=start is None) if self.method == "hybrid" else 1
        if row < len(plan) and start is None and self.method == "hybrid":
            row = len(plan) if self._choose_route_backwards(plan) else row
        while row < len(plan):  # `row` is the first that has no pose yet
            if self.method == "hgsa":
                self._evolve_nearby(plan, row)
            else:
                row, _ = self._track(plan, row)
            if row < len(plan) and not self.solver.state.solved:
                self._look_elsewhere(plan, row)
            row += 1
        rows = np.zeros_like(plan)
        follow_within_limits(self.limits, self.times, plan, rows)
        measure_rows(self.solver.problem, self.solver.descent, self.targets, rows)
        return rows

    def _choose_route(self, plan: Floats, any_start: bool) -> int:
        """Put the smoothest of several routes into `plan`, and return the first row that it misses.

        That is `len(plan)` if it misses none. Row 0 must hold a pose, which `any_start` lets it
        replace. A descent sees one target at a time, so it can drift into a limit or a singularity
        that another use of the spare joints, or another first pose, would avoid.
        """
        reached, peak = self._track(plan, 1)
        first = plan[0, :-2].copy()
        any_start = any_start and self.solver.within_tolerance(plan[:1])[0]
        stuck_at: list[int] = []
        for beam, jerkier in _BEAMS.items():
            others = min(2 * beam, beam * (20 + len(plan)) // 100)  # a short path needs few
            poses = np.array([first, *self._first_poses(others if any_start else 0)])
            for guide in candidate_routes(self.solver, self.path, poses, beam, stuck_at, self.rng):
                route = np.zeros_like(plan)
                route[0, :-2] = guide[0]
                ceiling = _SMOOTHER * peak if reached == len(plan) else math.inf
                row, speed = self._track(route, 1, guide, ceiling)
                if row > reached or row == len(plan):
                    plan[:], reached, peak = route, row, speed
                if reached == len(plan) and beam == min(_BEAMS):
                    break  # the later guides are dearer, and seldom worth tracking
            if reached < len(plan):
                stuck_at.append(reached)
                continue
            self._relax(plan)
            self._ease_spikes(plan)
            peak = self._speeds(plan).max(initial=0.0)
            # Unsigned, since q and −q are one orientation.
            if self._spike(plan[:, :-2]) <= jerkier * self._spike(np.abs(self.targets)):
                break
        return reached

    def _choose_route_backwards(self, plan: Floats) -> bool:
        """Plan the route from the last target to the first, and tell whether it is whole.

        `plan` changes only if it is. Few first poses may get through a tight spot, while many last
        ones lead back through it.
        """
        rates = self.limits["velocity"], self.limits["acceleration"]
        back = PathSolver(self.solver, -self.times[::-1], self.targets[::-1].copy(), *rates)
        route = np.zeros_like(plan)
        whole = back._search(route, 0, self.chain.guess, brief=False)
        whole = whole and back._choose_route(route, any_start=True) == len(route)
        if whole:
            plan[:] = route[::-1]
        return whole

    def _relax(self, plan: Floats) -> None:
        """Smooth the plan by following its own running mean, if that is no faster.

        This takes out the random swerves of the beam search that found it.
        """
        for rows in _RELAXING_ROWS:
            if len(plan) > rows:
                route, peak = plan.copy(), self._speeds(plan).max()
                row, _ = self._track(route, 1, _running_mean(plan[:, :-2], rows), peak)
                if row == len(plan):
                    plan[:] = route

    def _ease_spikes(self, plan: Floats) -> None:
        """Spread out any sudden dart of a joint, as far as the tolerance allows.

        A joint may dart near a singularity.
        """
        while self._spike(plan[:, :-2]) > _SPIKE:
            limits, peak = self.limits.copy(), self._speeds(plan).max()
            limits["velocity"] = np.minimum(limits["velocity"], _EASED_SPEED * peak)
            route, path = plan.copy(), self.path._replace(limits=limits)
            guide = _running_mean(plan[:, :-2], _EASING_ROWS)
            problem, descent = self.solver.problem, self.solver.descent
            if track(problem, descent, path, guide, route, 1, math.inf)[0] < len(plan):
                return  # it stopped at a row whose target it misses at this speed
            plan[:] = route

    def _spike(self, values: Floats) -> float:
        """Return top speed over 90th-percentile speed, taking each row's fastest column."""
        if len(values) <= _EASING_ROWS:
            return 1.0
        speeds = np.sort(np.abs(np.diff(values, axis=0)).max(axis=1) / np.diff(self.times))
        return float(max(speeds[-1], _STILL) / max(speeds[round(0.9 * (len(speeds) - 1))], _STILL))

    def _speeds(self, plan: Floats) -> Floats:
        """Return the fastest joint's speed from each row to the next."""
        return np.abs(np.diff(plan[:, :-2], axis=0)).max(axis=1) / np.diff(self.times)

    def _first_poses(self, count: int) -> Iterator[Floats]:
        """Yield other poses that meet the first target, from `count` random starts."""
        chain, trial = self.chain, np.zeros((1, len(self.chain.names) + 2))
        for offset in self.rng.uniform(-0.5, 0.5, (count, len(chain.names))):
            if self._search(trial, 0, chain.guess + offset * chain.variables["span"], brief=True):
                yield trial[0, :-2].copy()

    def _track(
        self, plan: Floats, first: int, guide: Floats = _NO_GUIDE, ceiling: float = math.inf
    ) -> tuple[int, float]:
        """Solve `plan` from row `first`. Returns the row that stops it, and the top speed."""
        problem, descent = self.solver.problem, self.solver.descent
        return track(problem, descent, self.path, guide, plan, first, ceiling)

    def _evolve_nearby(self, plan: Floats, row: int) -> None:
        """Search for a row's pose among those that the joints can reach from the row before."""
        last = plan[row - 1, :-2]
        room = self.limits["velocity"] * (self.times[row] - self.times[row - 1])
        self._search(plan, row, last, brief=True, room=room)

    def _look_elsewhere(self, plan: Floats, row: int) -> None:
        """Search the joints' whole range for a row's pose, when none within one step will do.

        If there is none at all, the row keeps its nearest miss.
        """
        nearest = plan[row].copy()
        if not self._search(plan, row, nearest[:-2], brief=True):
            plan[row] = nearest

    def _search(
        self, plan: Floats, row: int, start: Floats, brief: bool, room: Any = math.inf
    ) -> bool:
        """Solve one row of `plan` within `room` of `start`, and tell whether its target is met."""
        solver, chain = self.solver, self.chain
        solver.bound(np.maximum(chain.lower, start - room), np.minimum(chain.upper, start + room))
        solver.target[:], solver.values[:] = self.targets[row], start
        solved = solver.solve(brief)
        plan[row] = solver.row
        return solved


def _running_mean(values: Floats, rows: int) -> Floats:
    """Average each column over a window of `rows` rows, which must be odd.

    The first and the last row stay as they are.
    """
    padded = np.pad(values, ((rows // 2,) * 2, (0, 0)), "reflect", reflect_type="odd")
    sums = np.vstack([np.zeros(values.shape[1]), padded.cumsum(axis=0)])
    return np.ascontiguousarray(sums[rows:] - sums[:-rows]) / rows

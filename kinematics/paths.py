"""Solving a path in two passes: plan a smooth route, then follow it within the joints' rates."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from kinematics.scouting import scout
from kinematics.searcher import Searcher
from kinematics.solvers.queries import measure_rows
from kinematics.solvers.tracking import Course, Limit, chase, track
from storage.records import Floats

_FIRST_POSES = 48  # tried when no start is given
_SCOUTS = 4  # at most, while no route gets to the end
_NO_GUIDE = np.zeros((0, 0))
_SMOOTHER = 0.9  # a route must bring the peak joint speed down to this share, to be preferred


class PathSolver:
    """It takes over its searcher, whose bounds it changes."""

    def __init__(
        self,
        searcher: Searcher,
        times: Floats,
        targets: Floats,
        velocity: Floats,
        acceleration: Floats,
    ) -> None:
        self.searcher, self.chain = searcher, searcher.chain
        self.times, self.targets = times, targets
        self.limits: Any = Limit.zeros(len(velocity))
        self.limits["lower"], self.limits["upper"] = self.chain.lower, self.chain.upper
        self.limits["velocity"], self.limits["acceleration"] = velocity, acceleration
        self.course = Course(self.limits, times, targets)
        self.dice = np.random.default_rng(searcher.settings.seed)
        self.method = searcher.settings.method

    def solve(self, start: Floats | None) -> Floats:
        """A row for each target: joint values, distance and angle."""
        plan = np.zeros((len(self.times), len(self.chain.names) + 2))
        self._search(plan, 0, self.chain.guess if start is None else start, brief=False)
        row = self._choose_route(plan, free=start is None) if self.method == "hybrid" else 1
        while row < len(plan):
            if self.method == "hgsa":
                self._evolve_nearby(plan, row)
            else:
                row, _ = self._track(plan, row)
            if row < len(plan) and not self.searcher.state.solved:
                self._look_elsewhere(plan, row)
            row += 1
        rows = np.zeros_like(plan)
        chase(self.limits, self.times, plan, rows)
        measure_rows(self.searcher.problem, self.searcher.descent, self.targets, rows)
        return rows

    def _choose_route(self, plan: Floats, free: bool) -> int:
        """Put the smoothest of several routes into `plan`. Gives the row where it ends.

        A descent sees one target at a time, so it can drift into a limit or a singularity that
        another use of the spare joints, or another first pose, would avoid.
        """
        reached, peak = self._track(plan, 1)
        first = plan[0, :-2].copy()
        free = free and self.searcher.within_tolerance(plan[:1])[0]
        for _ in range(_SCOUTS):
            poses = np.array([first, *(self._first_poses() if free else ())])
            for guide in scout(self.searcher, self.course, poses, self.dice):
                route = np.zeros_like(plan)
                route[0, :-2] = guide[0]
                ceiling = _SMOOTHER * peak if reached == len(plan) else math.inf
                row, speed = self._track(route, 1, guide, ceiling)
                if row > reached or row == len(plan):
                    plan[:], reached, peak = route, row, speed
            if reached == len(plan):
                break
        return reached

    def _first_poses(self) -> Iterator[Floats]:
        chain, trial = self.chain, np.zeros((1, len(self.chain.names) + 2))
        for offset in self.dice.uniform(-0.5, 0.5, (_FIRST_POSES, len(chain.names))):
            if self._search(trial, 0, chain.guess + offset * chain.variables["span"], brief=True):
                yield trial[0, :-2].copy()

    def _track(
        self, plan: Floats, first: int, guide: Floats = _NO_GUIDE, ceiling: float = math.inf
    ) -> tuple[int, float]:
        problem, descent = self.searcher.problem, self.searcher.descent
        return track(problem, descent, self.course, guide, plan, first, ceiling)

    def _evolve_nearby(self, plan: Floats, row: int) -> None:
        last = plan[row - 1, :-2]
        room = self.limits["velocity"] * (self.times[row] - self.times[row - 1])
        self._search(plan, row, last, brief=True, room=room)

    def _look_elsewhere(self, plan: Floats, row: int) -> None:
        """No pose within one step will do. Head for one farther off, if there is any."""
        nearest = plan[row].copy()
        if not self._search(plan, row, nearest[:-2], brief=True):
            plan[row] = nearest

    def _search(
        self, plan: Floats, row: int, start: Floats, brief: bool, room: Any = math.inf
    ) -> bool:
        searcher, chain = self.searcher, self.chain
        searcher.bound(np.maximum(chain.lower, start - room), np.minimum(chain.upper, start + room))
        searcher.target[:], searcher.values[:] = self.targets[row], start
        solved = searcher.solve(brief)
        plan[row] = searcher.row
        return solved

"""Runs the compiled solvers for one thread, within a budget of steps or of time."""

import math
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numba
import numpy as np

from kinematics.chain import Chain
from kinematics.solvers.hgsa import PARTS, new_swarm
from kinematics.solvers.jacobian import new_descent
from kinematics.solvers.methods import METHODS, Workspace, solve_rows
from kinematics.solvers.problem import Goal, Problem, SolverState
from numerics.records import Floats
from storage.errors import InputError

# Steps are restarts or generations. Counting them, not seconds, makes every answer repeatable.
STEPS = {"hybrid": 4_096, "jacobian": 1, "hgsa": 200_000}
_BRIEF_STEPS = {"hybrid": 64, "jacobian": 1, "hgsa": 2_000}  # when success is not to be expected
_SLICE = 256  # steps between looks at the keyboard
_BAD_NUMBERS = "a target or a start holds a number that is not finite, or a zero quaternion"


class SolverSettings(NamedTuple):
    """Which solver a search uses, how near it must come, and how long it may take."""

    method: str = "hybrid"
    position_tolerance: float = 1e-3  # m
    angle_tolerance: float = 1e-2  # rad
    seconds: float | None = None  # for each target, in place of the count of steps
    seed: int = 0
    without: tuple[str, ...] = ()  # parts of HGSA


class PoseSolver:
    """Holds one thread's tables for one kind of goal, and runs searches in them.

    `widths` says what each tip's goal is: 3 a position, 4 an orientation, 7 both, 0 nothing.
    """

    def __init__(self, chain: Chain, widths: Sequence[int], settings: SolverSettings) -> None:
        """Make the solvers' working tables, and compile or load the solver."""
        self.chain, self.settings, count = chain, settings, len(chain.names)
        self.variables: Any = chain.variables.copy()
        goals, state = Goal.zeros(len(widths)), SolverState.zeros(1)
        goals["node"] = chain.tip_nodes
        goals["length"] = np.clip(chain.lengths, 1e-9, 1e12)
        goals["position"], goals["orientation"] = np.isin(widths, (3, 7)), np.isin(widths, (4, 7))
        state["method"], state["seed"] = METHODS.index(settings.method), settings.seed
        state["parts"] = sum(1 << i for i, part in enumerate(PARTS) if part not in settings.without)
        state["position_tolerance"] = settings.position_tolerance
        state["angle_tolerance"], state["lever"] = settings.angle_tolerance, chain.lever
        rng, start, best = np.zeros(1, np.uint64), np.zeros(count), np.zeros(count)
        frames = chain.new_frames()
        self.problem = Problem(chain.nodes, frames, self.variables, goals, state, rng, start, best)
        self.descent = new_descent(count, len(widths))
        self.state = state[0]
        self._workspace = Workspace(self.problem, self.descent, new_swarm(count, chain.carries))
        self._targets, self._rows = np.zeros((1, sum(widths))), np.zeros((1, count + 2))
        self.target, self.row, self.values = self._targets[0], self._rows[0], self._rows[0, :count]
        arguments = self._workspace, self._targets, self._rows, 0, False
        self._solve_rows = solve_rows.unchecked(lambda: tuple(map(numba.typeof, arguments)))
        self._slice = 1 if settings.seconds else min(_SLICE, _BRIEF_STEPS[settings.method])

    def solve(self, brief: bool = False) -> bool:
        """Search for `self.target` from the joint values `self.values`, and tell whether it is met.

        `self.row` gets the best joint values, overwriting `self.values`, then their distance and
        angle from the target. A `brief` search gives up sooner, unless the budget is in seconds.
        """
        seconds = self.settings.seconds
        began = time.perf_counter() if seconds else 0.0
        unsolved = self._solve_rows(self._workspace, self._targets, self._rows, self._slice, False)
        if unsolved == 0:
            return True
        if unsolved < 0:
            raise InputError(_BAD_NUMBERS)
        method = self.settings.method
        steps: float = (_BRIEF_STEPS if brief or self.state.beyond_reach else STEPS)[method]
        if seconds and method != "jacobian" and not self.state.beyond_reach:
            steps = math.inf  # only the deadline ends it
        deadline = began + seconds if seconds else math.inf
        while unsolved and self.state.steps < steps and time.perf_counter() < deadline:
            unsolved = self._solve_rows(
                self._workspace, self._targets, self._rows, self._slice, True
            )
        return not unsolved

    def solve_all(self, targets: Floats, rows: Floats, stop: threading.Event) -> None:
        """Solve many targets in place, each from its own row, until `stop` is set.

        The easy ones are done in one go, without the GIL.
        """
        starts = rows[:, :-2].copy()
        if solve_rows(self._workspace, targets, rows, self._slice, False) < 0:
            raise InputError(_BAD_NUMBERS)
        for index in np.flatnonzero(~self.within_tolerance(rows)):
            if stop.is_set():
                return
            self.target[:], self.values[:] = targets[index], starts[index]
            self.solve()
            rows[index] = self.row

    def within_tolerance(self, rows: Floats) -> Any:
        """Tell for each row whether its distance and its angle are both within tolerance."""
        near = rows[:, -2] <= self.settings.position_tolerance
        return near & (rows[:, -1] <= self.settings.angle_tolerance)

    def bound(self, lower: Floats, upper: Floats) -> None:
        """Keep the searches that follow within these values."""
        self.variables["lower"], self.variables["upper"] = lower, upper

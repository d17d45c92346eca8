"""Solves inverse kinematics for a pose, a batch or a path, with any of the solvers."""

import logging
import math
import numbers
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kinematics.chain import Chain
from kinematics.paths import PathSolver
from kinematics.pose_solver import PoseSolver, SolverSettings
from kinematics.skeleton_loading import Source, load_skeleton
from kinematics.solvers.hgsa import PARTS
from kinematics.solvers.methods import FARTHEST, METHODS
from numerics.records import Floats
from storage import limits
from storage.errors import InputError, quoted, suggest
from storage.waiting import finish

log = logging.getLogger("evogait")

Target = ArrayLike | Mapping[str, ArrayLike]
Rate = float | Sequence[float] | Mapping[str, float] | None

_WIDTHS = (3, 4, 7)
_TARGET_FORMS = "3 numbers (x, y, z), 4 (qw, qx, qy, qz) or all 7"
_PLAIN = (np.ndarray, list, tuple)
_CHUNK = 256  # targets that a thread takes at a time


class Solution(NamedTuple):
    """The joint values that were found, and how near they bring the tips to their targets.

    For a batch or a path, each field is an array with one entry for each target.
    """

    values: Floats
    """Radians or metres, in the order of `joints`. If unsolved, the nearest pose found."""
    solved: Any
    """Whether every tip is within the tolerances."""
    position_error: Any
    """m, of the worst tip."""
    angle_error: Any
    """rad, of the worst tip."""


class InverseKinematics:
    """Finds the joint values that put one or several tips of a skeleton at their targets.

    `skeleton` is a URDF, skeleton or creature file, a shipped name, or a creature. Targets are
    in the frame of `base`, by default the root. `solver` is `hybrid`, `jacobian` or `hgsa`;
    `without` names parts of HGSA to switch off. `time` gives each target that many seconds, in
    place of a fixed count of steps. Without it, the same call always gives the same answer.

    A target is a position (x, y, z), an orientation (qw, qx, qy, qz), or all seven numbers.
    For several tips, give a dict from tip to target, or an array with a row for each tip.
    """

    _chain: Chain
    _settings: SolverSettings
    _threads: threading.local  # each thread's solvers

    def __init__(
        self,
        skeleton: Source,
        tip: str | Sequence[str],
        base: str | None = None,
        *,
        solver: str = "hybrid",
        position_tolerance: float = 1e-3,
        angle_tolerance: float = 1e-2,
        time: float | None = None,
        seed: int = 0,
        without: Iterable[str] = (),
    ) -> None:
        self._single = isinstance(tip, str)
        tips = (tip,) if isinstance(tip, str) else tuple(tip)
        if not tips or len(set(tips)) < len(tips):
            raise InputError("name at least one tip, and each only once")
        if not isinstance(seed, numbers.Integral) or not 0 <= seed < 2**63:
            raise InputError(f"the seed must be a whole number from 0 up, got {quoted(seed)}")
        parts = [without] if isinstance(without, str) else without
        self._settings = SolverSettings(
            method=_choice(solver, METHODS, "solver"),
            position_tolerance=_positive(position_tolerance, "the position tolerance"),
            angle_tolerance=_positive(angle_tolerance, "the angle tolerance"),
            seconds=None if time is None else _positive(time, "the time"),
            seed=seed,
            without=tuple(_choice(part, PARTS, "part of HGSA") for part in parts),
        )
        if self._settings.without and self._settings.method == "jacobian":
            log.warning("'without' has no effect, since the solver jacobian does not use HGSA.")
        self._chain = chain = Chain(load_skeleton(skeleton), tips, base)
        if not chain.names:
            problem = f"no joint moves between {quoted(chain.base)} and {quoted(', '.join(tips))}"
            raise InputError(f"{problem}; choose another tip or base", file=chain.skeleton.file)
        for warning in chain.skeleton.warnings(chain.joints):
            log.warning("%s", warning)
        self._threads = threading.local()

    def __getstate__(self) -> dict[str, Any]:
        """Leave the threads' solvers out of a pickle or a copy. They are made again on use."""
        return {name: value for name, value in vars(self).items() if name != "_threads"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _threads=threading.local())

    @property
    def joints(self) -> tuple[str, ...]:
        """The independent joints between the base and the tips."""
        return self._chain.names

    @property
    def limits(self) -> Floats:
        """A row of (lower, upper) for each joint; infinite where it has none."""
        return np.column_stack([self._chain.lower, self._chain.upper])

    def forward(self, values: ArrayLike) -> Floats:
        """Return the tip's pose at these joint values, as (x, y, z, qw, qx, qy, qz).

        If the tips were given as a list, there is a row for each. Many rows of joint values give
        many poses.
        """
        poses = self._chain.forward(_array(values, "joint values"))
        return poses[..., 0, :] if self._single else poses

    def solve(self, target: Target, start: ArrayLike | None = None) -> Solution:
        """Solve one target, beginning at `start` or else at the skeleton's first guess."""
        flat = _array(target, "a target") if self._single and type(target) in _PLAIN else None
        if flat is not None and flat.shape in ((3,), (4,), (7,)):
            # The usual call. Compiled code checks its numbers, much faster.
            widths: tuple[int, ...] = flat.shape
        else:
            widths, flat = self._goals(target, batch_axes=0)
        solver = self._solver(widths)
        solver.target[:] = flat
        solver.values[:] = self._chain.guess if start is None else self._start(start)
        solved = solver.solve()
        # The solver's row ends with the position error and the angle error.
        return Solution(solver.values.copy(), solved, solver.row[-2], solver.row[-1])

    def solve_batch(
        self, targets: Target, start: ArrayLike | None = None, *, workers: int | None = None
    ) -> Solution:
        """Solve many targets, each as `solve` would, on all cores. `start` may have a row each."""
        widths, flat = self._goals(targets, batch_axes=1)
        if workers is not None and not 1 <= workers <= limits.WORKERS:
            raise InputError(f"workers must be from 1 to {limits.WORKERS:,}, got {workers}")
        rows = np.zeros((len(flat), len(self.joints) + 2))
        rows[:, :-2] = self._chain.guess if start is None else self._start(start, len(flat))
        workers = workers or _cores()
        size = max(1, min(_CHUNK, len(flat) // (4 * workers)))
        stop = threading.Event()

        def solve_chunk(first: int) -> None:
            chunk = slice(first, first + size)
            self._solver(widths).solve_all(flat[chunk], rows[chunk], stop)

        solver = self._solver(widths)
        with ThreadPoolExecutor(workers) as pool:
            try:
                finish([pool.submit(solve_chunk, first) for first in range(0, len(flat), size)])
            finally:
                stop.set()  # after Ctrl-C, the threads must not finish their chunks first
                pool.shutdown(cancel_futures=True)
        return _solution(solver, rows)

    def solve_path(
        self,
        times: ArrayLike,
        targets: Target,
        start: ArrayLike | None = None,
        *,
        max_velocity: Rate = None,
        max_acceleration: Rate = None,
    ) -> Solution:
        """Follow targets at the given times (s), each answer starting from the last.

        The joints keep to the skeleton's velocity and acceleration limits. A limit given here
        takes their place: one number, one for each joint, or a dict for some joints. Where the
        targets outrun them, the joints lag behind, and those answers are unsolved.
        """
        widths, flat = self._goals(targets, batch_axes=1)
        seconds = _array(times, "times")
        if seconds.shape != (len(flat),) or not len(flat):
            raise InputError("a path needs one target or more, and one time for each")
        if not np.isfinite(seconds).all() or (np.diff(seconds) <= 0).any():
            raise InputError("the times of a path must be finite, and each later than the last")
        velocity = self._rates(max_velocity, "velocity")
        acceleration = self._rates(max_acceleration, "acceleration")
        solver = PoseSolver(self._chain, widths, self._settings)
        path = PathSolver(solver, seconds, flat, velocity, acceleration)
        return _solution(solver, path.solve(None if start is None else self._start(start)))

    def _solver(self, widths: tuple[int, ...]) -> PoseSolver:
        """Return this thread's solver for goals of these widths, making it on first use."""
        own: dict[Any, PoseSolver] = self._threads.__dict__
        if widths not in own:
            own[widths] = PoseSolver(self._chain, widths, self._settings)
        return own[widths]

    def _goals(self, target: Target, batch_axes: int) -> tuple[tuple[int, ...], Floats]:
        """Check a target, or rows of them. Returns each tip's count of numbers, and the numbers."""
        tips = self._chain.tips
        if isinstance(target, Mapping):
            goals = {
                _known(tip, tips, "tip"): _array(goal, "a target") for tip, goal in target.items()
            }
        else:
            array = _array(target, "a target")
            if len(tips) == 1 and array.ndim == batch_axes + 1:
                goals = {tips[0]: array}
            elif array.ndim == batch_axes + 2 and array.shape[-2] == len(tips):
                goals = {tip: array[..., index, :] for index, tip in enumerate(tips)}
            else:
                goals = {}
        counts = {goal.shape[:-1] for goal in goals.values()}
        if len(counts) != 1 or any(
            goal.ndim != batch_axes + 1 or goal.shape[-1] not in _WIDTHS for goal in goals.values()
        ):
            what = "rows of " if batch_axes else ""
            raise InputError(f"expected {what}{_TARGET_FORMS} for {', '.join(tips)}")
        for goal in goals.values():
            _check_numbers(goal)
        widths = tuple(goals[tip].shape[-1] if tip in goals else 0 for tip in tips)
        flat = np.concatenate([goals[tip] for tip in tips if tip in goals], axis=-1)
        return widths, np.ascontiguousarray(flat)

    def _start(self, start: ArrayLike, rows: int | None = None) -> Floats:
        """Check the joint values to start from: one row of them, or else `rows` rows."""
        values, count = _array(start, "a start"), len(self._chain.names)
        if values.shape not in ((count,), (rows, count)):
            raise InputError(f"a start takes {count} values: {', '.join(self.joints)}")
        return values

    def _rates(self, given: Rate, what: str) -> Floats:
        """Return each joint's velocity or acceleration limit: as given, or else the skeleton's."""
        rates = {joint.name: getattr(joint, what) for joint in self._chain.joints}
        if isinstance(given, Mapping):
            rates |= {_known(name, self.joints, "joint"): rate for name, rate in given.items()}
        elif given is not None:
            values = _array(given, f"a {what} limit")
            if values.shape not in ((), (len(rates),)):
                raise InputError(f"give one {what} limit, or one for each of {len(rates)} joints")
            rates = dict(zip(rates, np.broadcast_to(values, len(rates)), strict=True))
        label = f"the {what} limit"
        return np.array([_positive(rate, label, or_infinite=True) for rate in rates.values()])


def _solution(solver: PoseSolver, rows: Floats) -> Solution:
    """Split rows of joint values, distance and angle into a `Solution`."""
    return Solution(rows[:, :-2], solver.within_tolerance(rows), rows[:, -2], rows[:, -1])


def _array(given: Any, what: str) -> Floats:
    """Copy numbers into an array of floats. `what` names them in the error if that fails."""
    try:
        return np.array(given, float, order="C")
    except (TypeError, ValueError):
        raise InputError(f"expected numbers in even rows for {what}") from None


def _check_numbers(goal: Floats) -> None:
    """Refuse a goal with a number that is huge or not finite, or with a zero quaternion."""
    faults = {
        "holds a number that is not finite, or too large": ~(abs(goal) < FARTHEST / 2).all(-1)
    }
    if goal.shape[-1] > 3 and not any(fault.any() for fault in faults.values()):
        zero = np.linalg.norm(goal[..., -4:], axis=-1) <= 1e-9
        faults["has a zero quaternion; for no rotation, write 1, 0, 0, 0"] = zero
    for problem, fault in faults.items():
        if fault.any():
            which = f"target {fault.argmax()}" if goal.ndim > 1 else "the target"
            raise InputError(f"{which} {problem}")


def _positive(value: Any, what: str, or_infinite: bool = False) -> float:
    """Return a number above 0 as a float, and refuse all else. `what` names it in the error."""
    if isinstance(value, numbers.Real) and float(value) > 0 and (or_infinite or value < math.inf):
        return float(value)
    raise InputError(f"{what} must be a number above 0, got {quoted(value)}")


def _known(name: str, valid: Sequence[str], what: str) -> str:
    """Return a name if it is among the valid ones, and otherwise refuse it with a suggestion."""
    if name not in valid:
        raise InputError(f"there is no {what} called {quoted(name)}; {suggest(name, valid)}")
    return name


def _choice(name: str, valid: Sequence[str], what: str) -> str:
    """Do as `_known` does, but in any letter case."""
    return _known(str(name).strip().lower(), valid, what)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

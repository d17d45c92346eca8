"""What the audit measures in one trial. It reads the trial piece by piece, and keeps little."""

import math
from typing import Any, NamedTuple

import numpy as np

from creatures.geometry import GRAVITY
from worlds.experiment import Experiment
from worlds.simulator import Simulator
from worlds.trace import Trace

_STRETCH = 10.0  # s: the early and the late part of a trial
_ENERGY_WINDOW = 0.5  # s
_WORK_MARGIN = 0.05
_ENERGY_MARGIN = 0.02  # × weight × body length


class Inspection(NamedTuple):
    """What the audit keeps of one trial. Scores and travel count the way that it was bred to go."""

    window_score: float  # over the same length of time as the selection
    early_score: float
    late_score: float
    travel: float  # m
    fell: bool
    blew_up: bool
    joint_gap: float  # m
    sink: float  # m
    overshoot: float  # °
    energy_excess: float  # J beyond what is allowed; below 0 is sound
    adrift: bool = False  # late on, it has nothing to push against
    time: float = 0.0  # s: when it ended


class _Moment(NamedTuple):
    tally: Any
    x: float  # of the centre of mass


class Stretches:
    """The early and the late part of a trial, whose scores the audit compares."""

    def __init__(self, experiment: Experiment, duration: float) -> None:
        """Set `early` and `late` to their start and end ticks. Each lasts `seconds`."""
        self._task, self._rate = experiment.task, experiment.controller.rate
        scored = self._task.whole(duration)
        self.seconds = min(self._task.span(min(_STRETCH, duration / 3)), scored)
        self.early = 0, self.tick(self.seconds)
        self.late = self.tick(scored) - self.early[1], self.tick(scored)

    def tick(self, time: float) -> int:
        """The tick that ends at this time, from 1 up."""
        return max(round(time * self._rate), 1)

    def score(self, before: Any, after: Any, ticks: int) -> float:
        """The task's score from one tally to another that is so many ticks later."""
        gain = self._task.progress(after) - self._task.progress(before)
        return float(gain / self._task.span(ticks / self._rate))


class Inspector:
    """Measures one trial for the audit.

    Give `read` a trial's trace, whole or in pieces, and then ask for the `inspection`.
    """

    def __init__(self, simulator: Simulator, duration: float, window: float) -> None:
        """`window` is the length of the trials that picked the champion, s."""
        self._simulator, self._task = simulator, simulator.experiment.task
        self._rate = simulator.experiment.controller.rate
        self.stretches = Stretches(simulator.experiment, duration)
        self._early, self._late = self.stretches.early, self.stretches.late
        self._tick = self.stretches.tick
        self._window = 0, self._tick(min(window, duration))
        self._end = self._tick(duration)
        self._moments: dict[int, _Moment] = {}
        self._recent = np.zeros((2, 0))  # energy and work, for one window before the next piece
        self._energy_gain = 0.0

    def read(self, piece: Trace) -> None:
        """Take in the next piece of the trial's trace."""
        tallies = piece._tallies
        first = int(tallies["ticks"][0])
        for tick in (*self._early, *self._late, *self._window, self._end):
            if tick >= first:  # a trial that ends early stays as it last was
                row = min(tick - first, len(tallies) - 1)
                self._moments[tick] = _Moment(tallies[row].copy(), float(piece.centre[row, 0]))
        self._read_energy(piece)

    def _read_energy(self, piece: Trace) -> None:
        """Keep the most that the energy has risen beyond the work done, in any half second."""
        series = np.hstack([self._recent, [piece.energy, piece.work]])
        window, rows = self._tick(_ENERGY_WINDOW), np.arange(self._recent.shape[1], series.shape[1])
        rise, work = series[:, rows] - series[:, np.maximum(rows - window, 0)]
        gain = float(np.max(rise - work - _WORK_MARGIN * np.abs(work)))
        self._energy_gain, self._recent = max(self._energy_gain, gain), series[:, -window:]

    @property
    def late_x(self) -> float:
        """Where the late stretch began, m."""
        return self._moments[self._late[0]].x

    def inspection(self, blew_up: bool) -> Inspection:
        """What the audit keeps of the trial, once all of it has been read."""
        last, scene = self._moments[self._end].tally, self._simulator.model.scene[0]
        way = 0 if blew_up else self._task.direction or 1
        margin = _ENERGY_MARGIN * scene.mass * max(scene.gravity, GRAVITY) * scene.body_length
        return Inspection(
            window_score=way * self._score(*self._window),
            early_score=way * self._score(*self._early),
            late_score=way * self._score(*self._late),
            travel=way * float(self._task.travel(last)),
            fell=bool(last["fell"]),
            blew_up=blew_up,
            joint_gap=float(last["joint_gap"]),
            sink=float(last["sink"]),
            overshoot=math.degrees(last["overshoot"]),
            energy_excess=float(self._energy_gain - margin),
            adrift=self._is_adrift(),
            time=float(last["time"]),
        )

    def _score(self, start: int, end: int) -> float:
        """The task's score between two ticks whose tallies `read` has kept."""
        before, after = self._moments[start].tally, self._moments[end].tally
        return self.stretches.score(before, after, end - start)

    def _is_adrift(self) -> bool:
        """Whether it is in no fluid, and touches nothing after the early stretch, for over 5 s."""
        scene = self._simulator.model.scene[0]
        before, after = self._moments[self._early[1]].tally, self._moments[self._end].tally
        time, flight = (after[name] - before[name] for name in ("time", "air_time"))
        in_fluid = scene.density > 0 or scene.viscosity > 0
        all_the_time = time - 0.5 / self._rate  # less half a tick, for rounding
        return bool(not in_fluid and flight > all_the_time > _STRETCH / 2)

"""The audit: does a gait hold from unseen starts, for longer, under finer physics?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from creatures.geometry import GRAVITY
from worlds.settings import TrialSettings
from worlds.simulator import Simulator
from worlds.standards import (
    ITERATIONS,
    KEPT,
    MOST_FALLS,
    MOST_JOINT_GAP,
    MOST_OVERSHOOT,
    MOST_SINK,
    RATE,
    TRIALS,
)
from worlds.trace import Trace
from worlds.trials import TrialSet

_STRETCH = 10.0  # s: the early and the late part of a trial
_ENERGY_WINDOW = 0.5  # s
_WORK_MARGIN = 0.05
_ENERGY_MARGIN = 0.02  # × weight × body length


class Inspection(NamedTuple):
    """What the audit keeps of one trial."""

    window_score: float  # over the same length of time as the selection
    early_score: float
    late_score: float
    travel: float  # m
    ended_badly: bool
    blew_up: bool
    joint_gap: float  # m
    sink: float  # m
    overshoot: float  # °
    energy_excess: float  # J beyond what is allowed; below 0 is sound


@dataclass(frozen=True)
class Audit:
    """A verdict, and the figures behind it. Scores are medians, and faults the worst seen."""

    passed: bool
    reasons: tuple[str, ...]
    """Why it failed, in plain words."""
    retention: float
    """Its score here over the score that won it the selection, for the same length of time."""
    steadiness: float
    """Its score in the last 10 s over that in the first 10 s."""
    joint_gap: float
    """m."""
    sink: float
    """Into the ground, m."""
    overshoot: float
    """Past a joint's limit, °."""
    energy_excess: float
    """J gained in half a second beyond the work done and its margins. Below 0 is sound."""


def audit_trials(
    simulator: Simulator, key: Sequence[int], duration: float, **changes: object
) -> TrialSet:
    """The audit's starts do not depend on how the champion was trained."""
    rates = (simulator.experiment.rate_at_least(RATE),)
    standard = dict(TrialSettings(count=TRIALS, iterations=ITERATIONS).replace(rates=rates))
    return simulator.trials(key, duration, **standard | changes)


def inspect(simulator: Simulator, trace: Trace, blew_up: bool, window: float) -> Inspection:
    task, tallies = simulator.experiment.task, trace._tallies
    progress, last = task.progress(tallies), tallies[-1]

    def score(start: float, end: float) -> float:
        before, after = np.interp([start, end], trace.time, progress)
        return 0.0 if blew_up else float((after - before) / (end - start))

    stretch = min(_STRETCH, trace.duration / 3)
    return Inspection(
        window_score=score(0, min(window, trace.duration)),
        early_score=score(0, stretch),
        late_score=score(trace.duration - stretch, trace.duration),
        travel=0.0 if blew_up else float(task.travel(tallies)[-1]),
        ended_badly=trace.fell or blew_up,
        blew_up=blew_up,
        joint_gap=float(last["joint_gap"]),
        sink=float(last["sink"]),
        overshoot=math.degrees(last["overshoot"]),
        energy_excess=_energy_excess(simulator, trace),
    )


def _energy_excess(simulator: Simulator, trace: Trace) -> float:
    rows = np.arange(len(trace.time))
    window = max(round(_ENERGY_WINDOW * simulator.experiment.controller.rate), 1)
    earlier = np.maximum(rows - window, 0)
    rise, work = trace.energy - trace.energy[earlier], trace.work - trace.work[earlier]
    margin = _ENERGY_MARGIN * simulator.model.scene[0].mass * GRAVITY * simulator.size
    return float(np.max(rise - work - _WORK_MARGIN * np.abs(work)) - margin)


def judge(inspections: Sequence[Inspection], selection_score: float, size: float) -> Audit:
    """`size` is the body length."""
    columns = np.array(inspections, float)
    median = Inspection(*np.median(columns, axis=0).tolist())
    worst = Inspection(*columns.max(axis=0).tolist())
    retention = _ratio(median.window_score, selection_score)
    steadiness = _ratio(median.late_score, median.early_score)
    falls = sum(each.ended_badly for each in inspections)
    reasons = []
    if median.travel < size:
        reasons.append(
            f"it gets nowhere: {median.travel:.2f} m, under a body length of {size:.2f} m"
        )
    elif steadiness < KEPT:
        reasons.append(f"it fades: at the end it does {steadiness:.0%} as well as at the start")
    if retention < KEPT:
        reasons.append(f"it keeps only {retention:.0%} of the score that won it the selection")
    if falls * TRIALS > MOST_FALLS * len(inspections):
        reasons.append(f"it falls in {falls} of {len(inspections)} trials")
    reasons += _physics_faults(worst, size)
    faults = worst.joint_gap, worst.sink, worst.overshoot, worst.energy_excess
    return Audit(not reasons, tuple(reasons), retention, steadiness, *faults)


def _physics_faults(worst: Inspection, size: float) -> Iterator[str]:
    scale = max(size, 1.0)
    if worst.blew_up:
        yield "the simulation blows up"
    if worst.joint_gap > MOST_JOINT_GAP * scale:
        yield f"a joint opens by {worst.joint_gap * 1000:.1f} mm"
    if worst.sink > MOST_SINK * scale:
        yield f"a link sinks {worst.sink * 100:.1f} cm into the ground"
    if worst.overshoot > MOST_OVERSHOOT:
        yield f"a joint passes its limit by {worst.overshoot:.1f}°"
    if worst.energy_excess > 0:
        yield f"it gains energy from nowhere: {worst.energy_excess:.2g} J too much in half a second"


def _ratio(value: float, base: float) -> float:
    return value / base if base > 1e-9 else 0.0

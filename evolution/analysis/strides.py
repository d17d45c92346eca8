"""Finds the steady part of a trial, and cuts it into strides."""

import math
from typing import NamedTuple

import numpy as np

from creatures import geometry
from creatures.creature import Creature
from creatures.limbs import BodyPlan
from evolution.analysis.footsteps import Flags, Rows, any_down, main_touchdowns, touchdowns
from evolution.analysis.period import find_period, poses, regularity
from numerics.records import Floats
from worlds.trace import Trace, falling_contacts

_START_UP = 0.3  # of the trial
_TOPPLING = 0.15  # of a trial that ends in a fall
_AT_REST = 0.2  # s at the end of a trial that stopped because nothing moved
_IN_STEP = 0.25  # of the period, by which a stride's length may differ from it
_USUAL_STRIDE = 1.5  # × √(body length / g): bounces are judged by it until the stride is known
_SEVERAL = 0.65  # of the pose's period: if every foot lands sooner, that holds several strides
_COMPARED = 32  # moments at which strides are compared
_LEAST_STEPS = 4  # for a foot to set the pace


class Strides(NamedTuple):
    """Holds the steady rows of a trace, with the period of its strides and where each starts."""

    rows: slice  # of the trace
    fell: bool
    period: float | None  # rows
    regularity: float | None
    starts: Rows  # of strides, counted from the first of `rows`: the first foot's touchdowns

    def each(self, values: Floats) -> list[Floats]:
        """Cut values, one for each of `rows`, into strides. With no period, they stay whole."""
        if self.period is None:
            return [values]
        length = math.ceil(self.period) + 1
        firsts = np.arange(0, max(len(values) - length, 0) + 1, self.period).astype(int)
        return [values[first : first + length] for first in firsts]

    def typical(self, contacts: Flags) -> tuple[int, int] | None:
        """Find the trace's first and last row of the stride most usual in contacts and length."""
        if self.period is None or len(self.starts) < 2:
            return None
        starts, lengths = self.starts[:-1] + self.rows.start, np.diff(self.starts)
        shares = np.linspace(0, 1, _COMPARED, endpoint=False)
        patterns = contacts[starts[:, None] + np.outer(lengths, shares).astype(int)]
        unusual = np.abs(patterns - patterns.mean(axis=0)).mean(axis=1).sum(axis=1)
        best = np.argmin(unusual + np.abs(lengths / self.period - 1))
        return int(starts[best]), int(starts[best] + lengths[best])

    @property
    def whole(self) -> slice:
        """Take as many of `rows` as make whole strides, so that no phase counts double."""
        count = self.rows.stop - self.rows.start
        return slice(round(count - count % self.period) if self.period else count)


def find_strides(creature: Creature, plan: BodyPlan, trace: Trace) -> Strides:
    """Find the steady part of a trace, and cut it into strides.

    The pose gives the period, and the first foot that keeps to it marks each stride's start.
    """
    rows, fell = _steady_rows(creature, trace)
    size = geometry.body_length(creature)
    angles = poses(trace, rows, creature.link_index(plan.trunk), size)
    touches = trace.contacts[rows]
    # A swimmer's heading and a flyer's height wander, and are no part of a stroke.
    angles = angles if touches.any() else trace.joint_angles[rows]
    feet = [any_down(touches, list(map(creature.link_index, leg.feet))) for leg in plan.legs]
    feet = feet or list(touches.T)
    period = find_period(angles)
    if len(touches) > 1:
        seconds = _USUAL_STRIDE * math.sqrt(size / geometry.GRAVITY)
        period = _by_footfalls(feet, seconds / (trace.time[1] - trace.time[0]), period)
    if period is None:
        return Strides(rows, fell, period=None, regularity=None, starts=np.zeros(0, np.intp))
    period, starts = _stride_starts(feet, period, len(touches))
    return Strides(rows, fell, period, regularity(angles, period), starts)


def _steady_rows(creature: Creature, trace: Trace) -> tuple[slice, bool]:
    """Find the rows after the start-up and before any fall, and tell whether there was one."""
    fallen = any_down(falling_contacts(creature, trace))
    if trace._tallies is not None:  # it may also fall into a gap, or out of the air
        fallen = fallen | trace._tallies["fell"]
    falls = np.flatnonzero(fallen[1:]) + 1
    if len(falls):
        return slice(int(_START_UP * falls[0]), math.ceil((1 - _TOPPLING) * falls[0])), True
    end = len(trace.time)
    if trace._tallies is not None and trace._tallies["rested"][-1]:
        return slice(int(np.searchsorted(trace.time, trace.time[-1] - _AT_REST)), end), False
    return slice(int(_START_UP * end), end), False


def _by_footfalls(feet: list[Flags], guess: float, period: float | None) -> float | None:
    """Return the stride's period in rows: the pose's `period`, or else the slowest foot's.

    The foot's is taken if the pose repeats much more slowly or not at all, as when a gait sways
    over many strides. `guess` is a rough stride in rows, by which bounces are told from steps.
    """
    steps = [np.diff(touchdowns(down, min(guess, period or guess))) for down in feet]
    steps = [each for each in steps if len(each) >= _LEAST_STEPS]
    if not steps:
        return period
    slowest = max(steps, key=np.mean)
    # Weighted by their lengths, so that many bounces do not outvote one swing.
    if period and np.median(np.repeat(slowest, slowest)) > _SEVERAL * period:
        return period
    return float(slowest[slowest < 2 * np.median(slowest)].mean())  # without missed landings


def _stride_starts(feet: list[Flags], period: float, row_count: int) -> tuple[float, Rows]:
    """Refine the period, and find the rows at which the strides start.

    Both come from the first foot that lands in most strides. With no such foot, the period stays.
    """
    for down in feet:
        starts = main_touchdowns(down, period)
        if len(starts) >= max(row_count / period / 2 - 1, 2):  # about half the strides, or more
            lengths = np.diff(starts)
            usual = lengths[np.abs(lengths / period - 1) <= _IN_STEP]
            return float(usual.mean()) if len(usual) > len(lengths) / 2 else period, starts
    return period, np.arange(0, row_count, period).astype(np.intp)

"""Finds the stretch of a clip that comes back to the pose that it began with."""

import math
from typing import NamedTuple

import numpy as np

from evolution.analysis.period import find_period, poses, wrapped
from numerics.records import Floats
from storage.errors import InputError
from viewer.clip import Clip

SEAM = 2.0  # °: a gait that comes back this closely is periodic
_MUCH_LONGER = 1.4  # than the shortest stretch that closes: up to here, the closest is taken
_LONGEST = 5.0  # s
_SHORTEST = 0.08  # s
_SEARCHED = 30.0  # s at the end of the clip
_STILL = 1.0  # s: the loop of a body that does not move
_FOLLOWING = 0.03  # s past the seam for which the motion must agree too, so that speeds match
_WAVER = 0.25  # periods by which a stretch may differ from a whole number of them
_LIVELY = 0.6  # of the usual motion, which a stride must hold
_IDLE_PENALTY = 1e3  # °: ranks a stretch with less motion than that behind all others


class Stride(NamedTuple):
    """Says which rows of a trace make a loop, and how well it closes."""

    first: int  # rows of the trace
    last: int
    seam: float  # °: the most that a joint, the tilt or the height differs between those rows


def find_stride(clip: Clip, after: float = 1.0) -> Stride:
    """Find the shortest stretch that closes to within `SEAM`, or else the one that closes best.

    The first `after` seconds are its run-up, unless they are most of the clip.
    """
    end = clip.row(clip.ends_at) + 1
    if end < 4:
        raise InputError(f"the trial ends after {clip.ends_at:.2g} s, which holds no stride")
    begin = max(end - round(_SEARCHED * clip.rate), min(round(after * clip.rate), end // 4))
    creature = clip.experiment.creature
    root = creature.link_index(creature.root.name)
    state = poses(clip.recorded, slice(begin, end), root, clip.size)
    if clip.flies:  # it never comes back to the same height
        state[:, -1] = 0
    angles = state[:, :-1]
    following = min(max(round(_FOLLOWING * clip.rate), 1), len(state) // 4)
    moved = np.concatenate([[0], np.abs(np.diff(angles, axis=0)).sum(axis=1).cumsum()])
    closest: list[tuple[float, Stride]] = []
    for lag in _likely_lags(state, clip.rate):
        worst = np.abs(wrapped(state[lag:] - state[:-lag])).max(axis=1)  # each start's seam, °
        starts = np.arange(len(worst) - following)
        mismatch = np.maximum(worst[starts], 0.5 * worst[starts + following])
        lively = moved[starts + lag] - moved[starts] >= _LIVELY * moved[-1] * lag / len(moved)
        row = int(np.where(lively, mismatch, mismatch + _IDLE_PENALTY).argmin())
        stride = Stride(begin + row, begin + row + lag, seam=float(worst[row]))
        closest.append((float(mismatch[row]) + _IDLE_PENALTY * (not lively[row]), stride))
    return _choose(closest)


def _choose(closest: list[tuple[float, Stride]]) -> Stride:
    """Pick the best of the shortest strides that close to within `SEAM`, or else the best of all.

    `closest` has the mismatch (°) and the best stride of each length, from the shortest up.
    """
    closing = [(gap, stride) for gap, stride in closest if gap < SEAM]
    if closing:
        most = _MUCH_LONGER * (closing[0][1].last - closing[0][1].first)
        return min(each for each in closing if each[1].last - each[1].first <= most)[1]
    return min(closest)[1]


def _likely_lags(state: Floats, rate: float) -> list[int]:
    """List the stride lengths worth trying, in rows: those near a whole number of periods.

    With no period, list all from the first over which the pose changes much. A still body gets one.
    """
    longest = max(min(round(_LONGEST * rate), 2 * len(state) // 3), 1)
    if np.ptp(state, axis=0).max() < 0.25 * SEAM:
        return [min(max(round(_STILL * rate), 1), longest)]
    lags = np.arange(min(math.ceil(_SHORTEST * rate), longest), longest + 1)
    if period := find_period(state):
        likely = np.abs(lags / period - np.maximum(np.rint(lags / period), 1)) <= _WAVER
        if likely.any():
            return lags[likely].tolist()
    change = np.array([np.abs(wrapped(state[lag:] - state[:-lag])).mean() for lag in lags])
    return lags[np.argmax(change > _LIVELY * change.max()) :].tolist()

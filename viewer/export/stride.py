"""Finding the stretch of a clip that comes back to the pose that it began with."""

from typing import NamedTuple

import numpy as np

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
_DIP = 0.6  # of the greatest mismatch at any shorter lag, below which a lag may be a period
_LIVELY = 0.6  # of the usual motion, which a stride must hold


class Stride(NamedTuple):
    first: int  # rows of the trace
    last: int
    seam: float  # °: the most that a joint, the tilt or `_height` differs between those rows


def find_stride(clip: Clip) -> Stride:
    """The shortest stretch that closes to within `SEAM`, or else the one that closes best."""
    end = clip.row(clip.ends_at) + 1
    if end < 4:
        raise InputError(f"the trial ends after {clip.ends_at:.2g} s, which holds no stride")
    begin = max(end - round(_SEARCHED * clip.rate), min(round(clip.rate), end // 4))
    angles = _joint_angles(clip)[begin:end]
    state = np.column_stack([angles, _height(clip, slice(begin, end))])
    following = min(max(round(_FOLLOWING * clip.rate), 1), len(state) // 4)
    moved = np.concatenate([[0], np.abs(np.diff(angles, axis=0)).sum(axis=1).cumsum()])
    closest: list[tuple[float, Stride]] = []
    for lag in _likely_periods(state, clip.rate):
        worst = np.abs(_wrapped(state[lag:] - state[:-lag])).max(axis=1)
        starts = np.arange(len(worst) - following)
        mismatch = np.maximum(worst[starts], 0.5 * worst[starts + following])
        lively = moved[starts + lag] - moved[starts] >= _LIVELY * moved[-1] * lag / len(moved)
        row = int(np.where(lively, mismatch, mismatch + 1e3).argmin())
        stride = Stride(begin + row, begin + row + lag, float(worst[row]))
        closest.append((float(mismatch[row]) + 1e3 * (not lively[row]), stride))
    return _choose(closest)


def _choose(closest: list[tuple[float, Stride]]) -> Stride:
    """`closest` has each lag's least mismatch, from the shortest lag up."""
    closing = [(gap, stride) for gap, stride in closest if gap < SEAM]
    if closing:
        most = _MUCH_LONGER * (closing[0][1].last - closing[0][1].first)
        return min(each for each in closing if each[1].last - each[1].first <= most)[1]
    return min(closest)[1]


def _likely_periods(state: Floats, rate: float) -> list[int]:
    """The lags at which the motion is usually most like itself. Failing any, all long enough."""
    longest = max(min(round(_LONGEST * rate), 2 * len(state) // 3), 1)
    lags = np.arange(1, longest + 1)
    usual = np.array([np.abs(_wrapped(state[lag:] - state[:-lag])).mean() for lag in lags])
    if usual.max() < 0.1 * SEAM:
        return [min(max(round(_STILL * rate), 1), longest)]
    dips = (usual < _DIP * np.maximum.accumulate(usual)) & (lags >= _SHORTEST * rate)
    if not dips.any():
        dips = lags >= lags[np.argmax(usual > _DIP * usual.max())]
    return lags[dips].tolist()


def _joint_angles(clip: Clip) -> Floats:
    """A column for each link: its turn on its parent, or for the root, in the world, °."""
    creature, angles = clip.experiment.creature, clip.recorded.angles
    relative = angles.copy()
    for joint in creature.joints:
        relative[:, creature.link_index(joint.child)] -= angles[
            :, creature.link_index(joint.parent)
        ]
    return relative


def _height(clip: Clip, rows: slice) -> Floats:
    """Of the centre over the ground, as the angle that it spans from a body length away, °."""
    x, y = clip.recorded.centre[rows].T
    return np.degrees((y - clip.surface.height(x)) / clip.size) if clip.surface else 0 * y


def _wrapped(degrees: Floats) -> Floats:
    return degrees - 360 * np.rint(degrees / 360)

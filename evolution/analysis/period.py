"""Finds how long a motion takes to repeat."""

import numpy as np

from evolution.analysis.way import way_height
from numerics.records import Floats
from worlds.trace import Trace

_STILL = 0.3  # °: a pose that never differs by more than this, in all, has no period
_REPEATS = 0.7  # of the mean mismatch at shorter lags, under which a lag may be the period
_AS_GOOD = 0.25  # of that mean: the shortest lag that comes this near to the best is taken


def poses(trace: Trace, rows: slice, trunk: int, size: float) -> Floats:
    """Return the pose in each row, in °: each joint, the trunk's tilt, and the height.

    The height is the centre's over `way_height`, in units of `size`, and is read as radians.
    """
    x, y = trace.centre[rows].T
    surface = trace._surface
    height = np.degrees((y - way_height(surface, x, size)) / size) if surface else 0 * y
    return np.column_stack([trace.joint_angles[rows], trace.angles[rows, trunk], height])


def find_period(angles: Floats) -> float | None:
    """Find the fewest rows after which these columns of degrees are much as they were.

    It must fit twice into the rows. Returns None if they are still, or never repeat.
    """
    mismatch = _mismatches(angles)[: len(angles) // 2 + 2]
    if len(mismatch) < 4 or mismatch.max() < np.radians(_STILL) ** 2:
        return None
    lags = np.arange(2, len(mismatch) - 1)
    before, here, after = mismatch[lags - 1], mismatch[lags], mismatch[lags + 1]
    dips = (here < before) & (here <= after)
    lags, before, here, after = lags[dips], before[dips], here[dips], after[dips]
    shifts = (before - after) / (2 * (before - 2 * here + after))  # to a parabola's lowest point
    # The mismatch at each of those lowest points, as a share of its mean at the lags up to there.
    depths = np.maximum(here - (before - after) * shifts / 4, 0) * lags / mismatch.cumsum()[lags]
    if not len(lags) or depths.min() > _REPEATS:
        return None
    first = np.argmax(depths <= min(depths.min() + _AS_GOOD, _REPEATS))
    return float(lags[first] + shifts[first])


def regularity(angles: Floats, period: float) -> float:
    """Rate how alike poses are one period apart: 1 at best, and 0 if as at shorter lags."""
    mismatch = _mismatches(angles)
    lag = min(max(round(period), 1), len(mismatch) - 1)
    usual = mismatch[1 : lag + 1].mean()
    if usual < np.radians(_STILL) ** 2:
        return 0.0
    near = np.arange(lag - 1, min(lag + 2, len(mismatch)))
    # The period is no whole number of rows, so the mismatch there is interpolated.
    between = np.polyval(np.polyfit(near - lag, mismatch[near], len(near) - 1), period - lag)
    return float(np.clip(1 - between / usual, 0, 1))


def wrapped(degrees: Floats) -> Floats:
    """Bring these angles within −180° to 180° by whole turns."""
    return degrees - 360 * np.rint(degrees / 360)


def _mismatches(angles: Floats) -> Floats:
    """Return for each lag the mean squared difference from the pose so many rows later, rad².

    Angles are points on a circle, so that a wheel is back where it was after one turn.
    """
    rows, points = len(angles), np.exp(1j * np.radians(angles))
    # The autocorrelation by FFT, padded so as not to wrap round. Then |a − b|² = 2 − 2 a·b.
    spectrum = np.fft.fft(points, 1 << (2 * rows).bit_length(), axis=0)
    likeness = np.fft.ifft((np.abs(spectrum) ** 2).sum(axis=1))[:rows].real
    return np.maximum(2 * (angles.shape[1] - likeness / np.arange(rows, 0, -1)), 0)

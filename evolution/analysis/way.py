"""Measures against ground that has walls: the line of the way, and nearest points."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from numerics.records import Floats
from worlds.ground.surface import Surface

Places = NDArray[np.complex128]
"""Points as x + iy, m."""

_KNOTS = 8  # in a body length, at which a drawn course is sampled
_NEIGHBOURS = 8  # segments of an outline to each side of a point, among which the nearest is sought


def way_height(surface: Surface, x: Floats, size: float) -> Floats:
    """Return the ground's y at each x, with stairs smoothed to a ramp, and no hurdles or gaps.

    On a drawn course it is the median height within `size` to each side.
    """
    ground = surface.ground
    if not surface.is_course:
        return surface.height(x)
    if ground.period:  # a course that repeats: the slope, and a ramp of `rise` for each repeat
        foot = ground.start + (ground.most_shift - ground.period) / 2  # the x where the ramp starts
        return x * (ground.sin / ground.cos) + np.maximum(x - foot, 0) * ground.rise / ground.period
    knot, share = np.divmod(x * _KNOTS / size, 1)  # fixed knots, or the result would flicker
    knots = (knot[:, None] + np.arange(-_KNOTS, _KNOTS + 2)) * size / _KNOTS
    heights = surface.height(knots.ravel()).reshape(knots.shape)
    before, after = np.median(sliding_window_view(heights, 2 * _KNOTS + 1, axis=1), axis=2).T
    return before + share * (after - before)


def course_corners(surface: Surface, left: float, right: float) -> Places:
    """List the corners of a course's outline between two values of x, and its two ends."""
    return surface.outline(np.array([left, right])) @ np.array([1, 1j])


def nearest_on_segments(places: Places, starts: Places, ends: Places) -> Places:
    """Find the point of each segment that is nearest to its place. The arrays broadcast."""
    spans = ends - starts
    along = ((places - starts) * spans.conj()).real / np.maximum(np.abs(spans) ** 2, 1e-18)
    return starts + np.clip(along, 0, 1) * spans


def nearest_on_outline(corners: Places, places: Places) -> Places:
    """Find the point nearest to each place, on a line whose corners run from left to right."""
    around = np.arange(-_NEIGHBOURS - 1, _NEIGHBOURS)
    segments = np.searchsorted(corners.real, places.real)[..., None] + around
    segments = segments.clip(0, len(corners) - 2)
    points = nearest_on_segments(places[..., None], corners[segments], corners[segments + 1])
    best = np.abs(points - places[..., None]).argmin(axis=-1, keepdims=True)
    return np.take_along_axis(points, best, axis=-1)[..., 0]

"""Turns the ground of a scene into the lines that the page's `script/ground.js` reads."""

from collections.abc import Callable, Sequence

import numpy as np

from evolution.analysis.way import way_height
from numerics.records import Floats
from viewer.clip import Clip
from viewer.landscape import obstacles
from viewer.web.series import Data, grid_step, series
from worlds.ground.surface import Surface

_MARGIN = 12  # body lengths past where anyone goes
_SAMPLES, _WAY_SAMPLES = 100, 8  # in a body length
_MOST_SAMPLES = 60_000
_FAR = 1e6  # m
_PIECE = 2000  # samples that are computed at once


def ground_data(clips: Sequence[Clip], duration: float) -> Data | None:
    """Describe the ground, from well behind the last creature to well past the first.

    A course keeps its exact corners, and also has its obstacles and the way that a camera follows.
    """
    surface, size = clips[0].surface, max(clip.size for clip in clips)
    if surface is None:
        return None
    places = np.concatenate([clip.recorded.centre[: clip.row(duration) + 1, 0] for clip in clips])
    places, grid = places[np.isfinite(places)], grid_step(size)
    left, right = places.min() - _MARGIN * size, places.max() + _MARGIN * size

    if not surface.is_course:
        x = _spread(left, right, size / _SAMPLES)
        return {"outline": _line(_sampled(surface.height, x, grid), grid)}
    x = _spread(left, right, size / _WAY_SAMPLES)
    found = obstacles(surface, left, right)._asdict()
    return {
        "outline": _line(surface.outline(np.array([left, right])), grid),
        "way": _line(_sampled(lambda x: way_height(surface, x, size), x, grid), grid),
    } | {kind: _line(each.reshape(-1, 2), grid) for kind, each in found.items()}


def endless_ground_data(surface: Surface | None, size: float) -> Data | None:
    """Describe a course's obstacles and way for a live simulation. None on other ground.

    The "way" is the line that the camera follows: stairs as a ramp, with no hurdles or gaps.
    """
    if surface is None or not surface.is_course:
        return None
    ground, edges, grid = surface.ground, surface.course[:, 0], grid_step(size)
    beyond = ground.period + ground.most_shift + 2 * size  # from there on, the way is straight
    x = _spread(edges[0] - beyond, edges[-1] + beyond, size / _WAY_SAMPLES) + ground.start
    drawn = np.zeros((0, 2)) if ground.period else obstacles(surface, x[0], x[-1]).hurdles
    x = np.concatenate([[x[0] - _FAR], x, [x[-1] + _FAR]])
    repeated = "gaps" if ground.pitted else "hurdles"
    return {
        "way": _line(_sampled(lambda x: way_height(surface, x, size), x, grid), grid),
        "drawnHurdles": _line(drawn.reshape(-1, 2), grid),
        "obstacles": repeated if ground.period and not ground.rise else None,
    }


def _spread(left: float, right: float, gap: float) -> Floats:
    """Spread values evenly from left to right, this far apart unless they would be too many."""
    return np.linspace(left, right, min(round((right - left) / gap), _MOST_SAMPLES))


def _sampled(height: Callable[[Floats], Floats], x: Floats, tolerance: float) -> Floats:
    """Measure a height at each x, and keep the points that a line through them needs."""
    y = np.concatenate([height(part) for part in np.array_split(x, 1 + len(x) // _PIECE)])
    return np.column_stack([x, y])[corners(x, y, tolerance)]


def _line(points: Floats, grid: float) -> Data:
    """Pack points for the page, as a series of x and one of y, each rounded to `grid`."""
    return {"x": series(points[:, 0], grid, order=1), "y": series(points[:, 1], grid, order=1)}


def corners(x: Floats, y: Floats, tolerance: float) -> list[int]:
    """Pick few points whose line stays within the tolerance of all (Ramer, Douglas and Peucker)."""
    kept, spans = [0], [(0, len(x) - 1)]
    while spans:
        first, last = spans.pop()
        ends, between = [first, last], slice(first, last + 1)
        gaps = np.abs(y[between] - np.interp(x[between], x[ends], y[ends]))
        if gaps.max() > tolerance:
            split = first + int(gaps.argmax())
            spans += [(split, last), (first, split)]
        else:
            kept.append(last)
    return kept

"""Works out what views need to know of the ground: its level, its obstacles, and where it is met.

It needs no pygame.
"""

from typing import NamedTuple

import numpy as np

from evolution.analysis import way
from numerics.records import Floats
from viewer import theme
from viewer.figure import CreatureFigure, Pose
from worlds.ground.surface import Surface

_EVEN = np.linspace(-1, 1, 17)  # body lengths to each side, that a level is averaged over
_FAR = 1e8  # m
_AS_COMPLEX = np.array([1, 1j])  # (x, y) @ this is x + iy


class Obstacles(NamedTuple):
    """Holds a course's hurdles and gaps, each as four corners, m.

    They run from the left one on the ground's line, up or down its wall, and back at the right.
    """

    hurdles: Floats
    gaps: Floats


def ground_level(surface: Surface, x: float, size: float) -> float:
    """Return the height that a camera stands on at x, which no bump, step or obstacle shakes."""
    return float(way.way_height(surface, x + size * _EVEN, size).mean())


def to_keep_in_view(surface: Surface | None, bounds: Floats, size: float) -> Floats:
    """Return the corners that a camera must show of a body, which it does not follow down a gap."""
    if surface is None or not surface.ground.pitted:
        return bounds
    rim = way.way_height(surface, bounds[:, 0], size).min()
    return np.maximum(bounds, [-np.inf, rim - theme.INTO_A_GAP * size])


def obstacles(surface: Surface, left: float, right: float) -> Obstacles:
    """Find the hurdles and gaps that reach between two values of x.

    On ground drawn from points, a hurdle is a column that is higher than it is wide, on both sides.
    """
    none = np.zeros((0, 4, 2))
    if not surface.is_course or surface.ground.rise:  # stairs have neither
        return Obstacles(none, none)
    drawn = not surface.ground.period
    widest = 1.01 * float(np.ptp(surface.course[:, 1:]) if drawn else surface.course[-1, 0])
    edges, pitted = surface.edges(left - widest, right + widest), bool(surface.ground.pitted)
    # An edge is its x, and the y before and after it. A gap begins with a drop, a hurdle a rise.
    corners = np.stack([edges[:, [0, 1]], edges[:, [0, 2]]], axis=1)
    begins = np.flatnonzero((edges[:-1, 2] < edges[:-1, 1]) == pitted)
    if drawn:
        rises, widths = edges[:, 2] - edges[:, 1], np.diff(edges[:, 0])
        begins = np.flatnonzero(np.minimum(rises[:-1], -rises[1:]) > widths)
    found = np.concatenate([corners[begins], corners[begins + 1]], axis=1)
    return Obstacles(none, found) if pitted else Obstacles(found, none)


def obstacle_span(surface: Surface, left: float, right: float) -> tuple[float, float] | None:
    """Return the first and last x of the ground's obstacle, or None if it has none.

    On ground drawn from points, that is the whole stretch over which the height changes.
    On other ground it is the last hurdle or gap between `left` and `right`.
    """
    if surface.ground.period or not surface.is_course:
        found = np.concatenate(obstacles(surface, left, right))[..., 0]
        found = found[found[:, 0] < right]
        return (float(found[-1, 0]), float(found[-1, -1])) if len(found) else None
    x = surface.edges(-_FAR, _FAR)[:, 0].repeat(2)
    changes = np.flatnonzero(np.diff(surface.course[:, 1:].ravel()))
    return (float(x[changes[0]]), float(x[changes[-1] + 1])) if len(changes) else None


def nearest_of_each_link(
    gaps: Floats, owners: np.ndarray, down: np.ndarray, size: float
) -> np.ndarray:
    """Flag the points at which links touch: the nearest to the ground, of each that is `down`.

    `gaps` are points' distances from the ground, m, and `owners` has the link of each row.
    """
    flags = np.zeros(gaps.shape, bool)
    for link in np.flatnonzero(down):
        own = gaps[owners == link]
        flags[owners == link] = own < own.min() + theme.TOUCH_TOLERANCE * size
    return flags


def touches_on_course(
    surface: Surface, figure: CreatureFigure, pose: Pose, down: np.ndarray, size: float
) -> tuple[Floats, np.ndarray]:
    """Find where the links that are `down` touch a course, and which of those places are walls.

    An end of a capsule may meet a top or a wall, and its side may meet a corner.
    """
    ends, radii = figure.ends(pose) @ _AS_COMPLEX, figure.widths[:, None]
    corners = way.course_corners(surface, ends.real.min() - size, ends.real.max() + size)
    at_corners = np.broadcast_to(corners, (len(ends), len(corners)))
    places = np.hstack([way.nearest_on_outline(corners, ends), at_corners])
    away = way.nearest_on_segments(places, ends[:, :1], ends[:, 1:]) - places
    touching = nearest_of_each_link(np.abs(away) - radii, figure.owners, down, size)
    places, first = np.unique(places[touching].round(6), return_index=True)
    away = away[touching][first]  # from the ground to the link: mostly sideways at a wall
    return np.column_stack([places.real, places.imag]), np.abs(away.real) > 2 * np.abs(away.imag)

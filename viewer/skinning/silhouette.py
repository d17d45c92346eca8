"""Lays a coarse grid over a creature's skin, and measures the drawing and the links on it.

Points of the grid are complex numbers, in its own pixels, with y down.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import ndimage

from creatures import geometry, skins
from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.paper import Mask, without_holes
from numerics.records import Floats
from storage.pictures import enlarged, stored_picture

_GRID = 200  # pixels along the grid's longer side, at least
_LEAST_SIDE = 600  # pixels: a smaller picture is enlarged, so that its cuts are smooth
_STEPS = np.linspace(0, 1, 21)  # along a link


class Silhouette:
    """Holds the shape of a skin's drawing, and the largest discs that fit within it."""

    def __init__(self, body: Creature) -> None:
        """Reduce the skin's opacity to a coarse grid, and find that shape's medial axis."""
        assert body.skin
        self.body, self.picture = body, enlarged(stored_picture(body.skin.image), _LEAST_SIDE)
        size = self.picture.size
        self.fine = max(size) // _GRID  # pixels of the picture across one of the grid
        self._top_left, (right, _) = skins.extent(body.skin, body, body.links)
        self.metres = (right - self._top_left[0]) / size[0] * self.fine  # across one of the grid
        cover = np.asarray(self.picture.getchannel("A").reduce(self.fine))
        self.points = pixel_centres(cover.shape)
        self.solid = without_holes(cover > cover.max() // 6)
        self.is_blank = bool(cover.min() > 127) or not self.solid.any()  # it has no outline
        self._depth = ndimage.distance_transform_edt(np.pad(self.solid, 1))[1:-1, 1:-1]
        medial_axis = _ridges(self._depth)
        self.centres, self.radii = self.points[medial_axis], self._depth[medial_axis]

    def on_grid(self, point: Vector) -> complex:
        """Convert a point of the creature, as drawn, to the grid."""
        return complex(point[0] - self._top_left[0], self._top_left[1] - point[1]) / self.metres

    def in_metres(self, points: Any) -> Floats:
        """Convert points of the grid to the creature, as drawn."""
        return np.stack([points.real, -points.imag], axis=-1) * self.metres + self._top_left

    def along(self, link: int) -> Any:
        """Return even points from one end of a link to the other."""
        a, b = map(self.on_grid, (self.body.links[link].from_, self.body.links[link].to))
        return a + (b - a) * _STEPS

    def half_width(self, points: Any) -> float:
        """Return these points' median depth within the drawing's outline, in grid pixels."""
        return float(np.median(values_at(self._depth, points)))

    def gaps(self, link: int, points: Any, to_surface: bool = False) -> Floats:
        """Measure how far each point is from the axes of a link's capsules, or their surface."""
        gaps = []
        for start, end, radius in geometry.capsules(self.body, self.body.links[link]):
            a, b = self.on_grid(start), self.on_grid(end)
            share = ((points - a) / (b - a)).real.clip(0, 1) if a != b else 0
            gaps.append(np.abs(points - a - share * (b - a)) - to_surface * radius / self.metres)
        return np.min(gaps, axis=0)

    def nearest(self, links: Sequence[int], points: Any) -> np.ndarray:
        """Find which of these links is nearest to each point."""
        return np.array(links)[np.argmin([self.gaps(link, points) for link in links], axis=0)]

    def pierced_by(self, links: Sequence[int]) -> Mask:
        """Mark each disc that a link's axis passes through, with its centre abreast of the link."""
        pierced = np.zeros(len(self.centres), bool)
        for link in links:
            a, b = self.along(link)[[0, -1]]
            abreast = np.abs(((self.centres - a) / (b - a)).real - 0.5) <= 0.5 if a != b else True
            pierced |= abreast & (self.gaps(link, self.centres) < self.radii)
        return pierced

    def within(self, discs: Mask, points: Any) -> Mask:
        """Tell which points lie in any of these discs."""
        return (np.abs(points[:, None] - self.centres[discs]) < self.radii[discs]).any(axis=1)


def _ridges(depth: Floats) -> Mask:
    """Find the creases and peaks in a map of the distance to an outline."""
    ridges = (depth > 0) & (depth == ndimage.maximum_filter(depth, 3))
    padded = np.pad(depth, 1)
    for step in ((0, 1), (1, 0), (1, 1), (1, -1)):
        before, after = (np.roll(padded, way * np.array(step), (0, 1)) for way in (1, -1))
        # Minus the second difference along this step, which is large where the slope turns over.
        crease = (2 * padded - before - after)[1:-1, 1:-1] > 0.5 * math.hypot(*step)
        ridges |= crease & (depth > 1.5)
    return ridges


def pixel_centres(shape: Sequence[int]) -> Any:
    """Return the middle of each pixel of a picture with this many rows and columns."""
    return np.arange(shape[1]) + 0.5 + 1j * (np.arange(shape[0])[:, None] + 0.5)


def values_at(values: np.ndarray, points: Any) -> np.ndarray:
    """Look up the pixel under each point. Outside the picture, all is 0."""
    rows, columns = np.floor(points.imag).astype(int), np.floor(points.real).astype(int)
    inside = (rows >= 0) & (rows < values.shape[0]) & (columns >= 0) & (columns < values.shape[1])
    found = values[rows * inside, columns * inside]
    found[~inside] = 0
    return found


def spread(values: np.ndarray, known: Mask) -> np.ndarray:
    """Give every pixel the value of the nearest one that is known."""
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return values[tuple(nearest)]

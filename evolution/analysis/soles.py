"""Follows a foot over the ground, to find how high it is and how far it slides."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from creatures import geometry
from creatures.creature import Creature
from evolution.analysis.way import Places, course_corners, nearest_on_outline, way_height
from numerics.records import Floats
from worlds.ground.surface import Surface
from worlds.trace import Trace

_ALONG = 5  # discs along a capsule on uneven ground, where its side may rest on a crest
_LEVEL = 0.02  # of the foot's size: discs that are drawn this near to the lowest are its sole


class Sole:
    """Follows one foot through a trace: when it is down, how high it is, and how far it slides.

    Its links are modelled as discs. Places are complex numbers, m, with a column for each disc.
    """

    def __init__(self, creature: Creature, links: Sequence[str], trace: Trace, rows: slice):
        """Lay discs along the capsules of `links`, and place them for these rows of the trace."""
        uneven = trace._surface is not None and trace._surface.uneven
        discs = [
            (creature.link_index(link.name), place, radius, complex(*centre))
            for link in map(creature.link, links)
            for centre in [geometry.mass_properties(creature, link).centre]
            for a, b, radius in geometry.capsules(creature, link)
            for place in np.linspace(complex(*a), complex(*b), _ALONG if uneven else 2)
        ]
        owners, drawn, self._radii, centres = map(np.array, zip(*discs, strict=True))
        self._turns = np.radians(trace.angles[rows][:, owners])
        self._places = trace.positions[rows][:, owners] @ np.array([1, 1j])
        self._places += (drawn - centres) * np.exp(1j * self._turns)
        self._touching = trace.contacts[rows][:, owners]
        surface = trace._surface
        self._gaps, self._tangents = _over_ground(surface, self._places, self._radii)
        self._heights = self._gaps
        if surface and surface.ground.pitted:  # a foot is no higher for having a pit under it
            rim = way_height(surface, self._places.real, geometry.body_length(creature))
            self._heights = (self._places.imag - rim) * surface.ground.cos - self._radii
        bottoms = drawn.imag - self._radii
        self._underside = bottoms <= bottoms.min() + _LEVEL * np.abs(drawn - drawn[0]).max()

    @property
    def down(self) -> NDArray[np.bool_]:
        """Tell for each row whether any of the foot's links touches the ground."""
        return np.asarray(self._touching.any(axis=1))

    @property
    def height(self) -> Floats:
        """Return for each row the height of the foot's lowest point over the ground, m."""
        return np.maximum(self._heights.min(axis=1), 0)

    @property
    def x(self) -> Floats:
        """Return for each row the x of the middle of the part that it is drawn standing on, m."""
        return self._places[:, self._underside].real.mean(axis=1)

    @property
    def slides(self) -> Floats:
        """Measure how far its lowest touching disc slips along the ground from row to row, m."""
        stays = self._touching[1:] & self._touching[:-1]
        lowest = np.where(stays, self._gaps[1:] + self._gaps[:-1], np.inf).argmin(axis=1)
        along = (np.diff(self._places, axis=0) * self._tangents[1:].conj()).real
        rolled = -self._radii * np.diff(self._turns, axis=0)  # the travel that is no slip
        return np.where(stays, np.abs(along - rolled), 0)[np.arange(len(lowest)), lowest]


def _over_ground(surface: Surface | None, places: Places, radii: Floats) -> tuple[Floats, Places]:
    """Return the gap under each disc, and the direction of the ground where it is nearest."""
    if surface is None:  # a trace that was put together by hand
        return places.imag - radii, np.ones_like(places)
    if surface.is_course:
        return _beside_course(surface, places, radii)
    x, step = places.real, 0.1 * radii
    for _ in range(2):  # on a slope, the nearest point is not straight below
        sides = np.stack([x - step, x + step])
        left, right = sides + 1j * surface.height(sides.ravel()).reshape(sides.shape)
        tangents = (right - left) / np.abs(right - left)
        x = places.real + radii * tangents.imag
    return ((places - left) * tangents.conj()).imag - radii, tangents


def _beside_course(surface: Surface, places: Places, radii: Floats) -> tuple[Floats, Places]:
    """Return each disc's gap to the nearest top or wall of a course, and the tangent there."""
    x, margin = places.real, float(np.ptp(places.imag) + radii.max())
    corners = course_corners(surface, x.min() - margin, x.max() + margin)
    away = places - nearest_on_outline(corners, places)
    side = np.where(places.imag < surface.height(x.ravel()).reshape(x.shape), -1, 1)  # -1: inside
    return side * np.abs(away) - radii, -1j * side * np.exp(1j * np.angle(away))

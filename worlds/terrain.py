"""From terrain settings to the ground's polyline, and its surface for drawing."""

import math
from dataclasses import dataclass

import numpy as np

from numerics.records import Floats, Table
from worlds.loop.ground import segment_under, vertex
from worlds.loop.tables import Ground
from worlds.settings import Terrain, World

_EVEN_SPACING = 2000.0  # m
_POINTS_IN_A_HILL = 24
_PROFILE_POINTS = 4096  # at least, before the ground repeats
_MOST_SEGMENTS_IN_A_BODY = 100


def make_ground(world: World, size: float) -> tuple[Table[Ground], Floats]:
    """The ground under a creature of this body length, and its profile."""
    terrain, present = world.terrain, world.medium != "water"
    spacing, profile, radius = max(_EVEN_SPACING, size), np.zeros(0), max(size, 0.5)
    if present and (terrain.hill_height or terrain.roughness):
        spacing, profile = _profile(terrain, size)
        radius = max(0.1, size / 10)  # thin ground lets fast links through
    slope = math.radians(terrain.slope) if present else 0.0
    row = {"present": present, "friction": world.friction, "spacing": spacing, "radius": radius}
    return Ground.table(
        [row | {"top": profile.max(initial=0), "sin": math.sin(slope), "cos": math.cos(slope)}]
    ), profile


def _profile(terrain: Terrain, size: float) -> tuple[float, Floats]:
    spacing = terrain.bump_length if terrain.roughness else math.inf
    if terrain.hill_height:
        spacing = min(spacing, terrain.hill_length / _POINTS_IN_A_HILL)
    spacing = max(spacing, size / _MOST_SEGMENTS_IN_A_BODY)
    in_a_hill = 1
    if terrain.hill_height:
        in_a_hill = max(round(terrain.hill_length / spacing), 1)
        spacing = max(terrain.hill_length / in_a_hill, spacing / 2)
    index = np.arange(in_a_hill * math.ceil(_PROFILE_POINTS / in_a_hill))
    hills = terrain.hill_height / 2 * (1 - np.cos(2 * math.pi * index / in_a_hill))
    knots = index[:: max(round(terrain.bump_length / spacing), 1)]
    heights = np.random.default_rng(terrain.seed).uniform(0, terrain.roughness, len(knots))
    return spacing, hills + np.interp(index, knots, heights, period=len(index))


@dataclass(frozen=True)
class Surface:
    """The ground of one trial."""

    ground: Ground
    profile: Floats
    shift: int

    def height(self, x: Floats) -> Floats:
        """The y of the surface at each x."""
        ground = self.ground
        if not len(self.profile) or not len(x):
            return x * (ground.sin / ground.cos)
        first = segment_under(ground, x.min() - ground.radius)
        last = segment_under(ground, x.max() + ground.radius) + 1
        points = np.array(
            [vertex(ground, self.profile, self.shift, i) for i in range(first, last + 1)]
        )
        nearby = math.ceil(ground.radius / ground.spacing)
        under = np.searchsorted(points[:, 0], x) - 1
        tops = [self._top(points, under + step, x) for step in range(-nearby, nearby + 1)]
        return np.max(tops, axis=0)

    def _top(self, points: Floats, segments: np.ndarray, x: Floats) -> Floats:
        """The top of each capsule at each x, or −∞ beside it."""
        segments, radius = np.clip(segments, 0, len(points) - 2), self.ground.radius
        (ax, ay), (bx, by) = points[segments].T, points[segments + 1].T
        gradient = (by - ay) / (bx - ax)
        nearest = np.clip(x + radius * gradient / np.hypot(1, gradient), ax, bx)
        squared = radius**2 - (x - nearest) ** 2
        top = ay + gradient * (nearest - ax) + np.sqrt(np.abs(squared))
        return np.where(squared >= 0, top, -np.inf)

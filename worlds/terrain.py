"""From terrain settings to the ground's polyline, and its surface for drawing."""

import math
from dataclasses import dataclass

import numpy as np

from creatures.creature import Creature
from creatures.geometry import body_length
from numerics.records import Floats, Table
from worlds.courses import lay_out, most_columns
from worlds.loop.course import column_under, edge
from worlds.loop.ground import segment_under, vertex
from worlds.loop.tables import GROUND, Ground, Model
from worlds.settings import Terrain, World

_EVEN_SPACING = 2000.0  # m
_POINTS_IN_A_HILL = 24
_PROFILE_POINTS = 4096  # at least, before the ground repeats
_MOST_SEGMENTS_IN_A_BODY = 100
_FASTEST = 30.0  # m/s


def make_ground(world: World, creature: Creature) -> tuple[Table[Ground], Floats, Floats]:
    """The ground under a creature, with its profile and the edges of its course."""
    terrain, present, size = world.terrain, world.medium != "water", body_length(creature)
    spacing, profile, radius = max(_EVEN_SPACING, size), np.zeros(0), max(size, 0.5)
    if present and (terrain.hill_height or terrain.roughness):
        spacing, profile = _profile(terrain, size)
        radius = max(0.1, size / 10)  # thin ground lets fast links through
    slope = math.radians(terrain.slope) if present else 0.0
    row = {"present": present, "friction": world.friction, "spacing": spacing, "radius": radius}
    row |= {"top": profile.max(initial=0), "sin": math.sin(slope), "cos": math.cos(slope)}
    course = lay_out(terrain if present else Terrain(), creature)._asdict()
    edges, climb = course.pop("edges"), course["rise"] / (course["period"] or 1)
    incline = math.atan2(row["sin"] + climb * row["cos"], row["cos"])
    row |= {"incline": incline, "incline_sin": math.sin(incline), "incline_cos": math.cos(incline)}
    return Ground.table([row | course]), profile, edges


def greatest_reach(model: Model) -> float:
    """A distance from its centre of mass that the creature stays within in any pose, m."""
    stretched = sum(math.hypot(s.bx - s.ax, s.by - s.ay) + 2 * s.radius for s in model.shapes)
    return float(max(stretched, 2 * model.scene[0].size))


def columns_in_view(model: Model) -> int:
    """The most columns of a course that the creature can touch or see in one tick."""
    views = [max(-each.x, each.y) for each in model.sensors if each.kind == GROUND]
    tick = _FASTEST / model.scene[0].control_rate
    span = 2 * (greatest_reach(model) + max(views, default=0) + tick)
    return most_columns(model.course, model.ground[0].period, span)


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
    course: Floats

    @property
    def uneven(self) -> bool:
        """Whether it has hills, bumps or a course."""
        return len(self.profile) + len(self.course) > 0

    def edges(self, left: float, right: float) -> Floats:
        """A course's edges between two values of x: rows of x, and of y before and after it."""
        if not len(self.course):
            return self.course
        first, last = (column_under(self.ground, self.course, self.shift, x) for x in (left, right))
        return self._edges(range(first + 1, last + 1))

    def outline(self, x: Floats) -> Floats:
        """Points on the surface at these rising values of x, and at the course's corners between.

        A wall has a point at its foot and one at its top.
        """
        edges = self.edges(x[0], x[-1])
        corners = np.column_stack([edges[:, 0].repeat(2), edges[:, 1:].ravel()])
        points = np.vstack([corners, np.column_stack([x, self.height(x)])])
        return points[np.argsort(points[:, 0], kind="stable")]

    def _edges(self, numbers: range) -> Floats:
        found = [edge(self.ground, self.course, self.shift, number) for number in numbers]
        edges = np.array(found).reshape(-1, 3)
        edges[:, 1:] += edges[:, :1] * (self.ground.sin / self.ground.cos)
        return edges

    def _course_height(self, x: Floats) -> Floats:
        ends = (column_under(self.ground, self.course, self.shift, at) for at in (x.min(), x.max()))
        first, last = ends
        edges = self._edges(range(first, last + 2))
        under = np.searchsorted(edges[:, 0], x, "right") - 1
        (left, _, left_y), (right, right_y, _) = edges[under].T, edges[under + 1].T
        gradient = (right_y - left_y) / (right - left)
        nearer_left = x - left < right - x  # the other end may be endlessly far
        return np.where(
            nearer_left, left_y + gradient * (x - left), right_y - gradient * (right - x)
        )

    def height(self, x: Floats) -> Floats:
        """The y of the surface at each x."""
        ground = self.ground
        if len(self.course) and len(x):
            return self._course_height(x)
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

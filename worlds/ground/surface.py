"""The ground of one trial, for drawing and measuring in plain Python."""

import math
from dataclasses import dataclass

import numpy as np

from numerics.records import Floats
from worlds.ground.course import column_under, edge
from worlds.ground.polyline import segment_under, vertex
from worlds.tables.model import COURSE, PLANE, Ground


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
        return bool(self.ground.kind != PLANE)

    @property
    def is_course(self) -> bool:
        """Whether it has stairs, hurdles, gaps or drawn points."""
        return bool(self.ground.kind == COURSE)

    def edges(self, left: float, right: float) -> Floats:
        """A course's edges between two values of x: rows of x, and of y before and after it."""
        if not self.is_course:
            return np.zeros((0, 3))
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
        """The left edges of the columns with these numbers, with the slope added."""
        found = [edge(self.ground, self.course, self.shift, number) for number in numbers]
        edges = np.array(found).reshape(-1, 3)
        edges[:, 1:] += edges[:, :1] * (self.ground.sin / self.ground.cos)
        return edges

    def _course_height(self, x: Floats) -> Floats:
        """The y of the top of the column under each x."""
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
        if not self.uneven or not len(x):
            return x * (ground.sin / ground.cos)
        if self.is_course:
            return self._course_height(x)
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
        """The top y at each x of its segment, thickened by the ground's radius; −∞ beside it."""
        segments, radius = np.clip(segments, 0, len(points) - 2), self.ground.radius
        (ax, ay), (bx, by) = points[segments].T, points[segments + 1].T
        gradient = (by - ay) / (bx - ax)
        # The x on the segment of the centre of the circle that is highest at x.
        nearest = np.clip(x + radius * gradient / np.hypot(1, gradient), ax, bx)
        squared = radius**2 - (x - nearest) ** 2
        top = ay + gradient * (nearest - ax) + np.sqrt(np.abs(squared))
        return np.where(squared >= 0, top, -np.inf)

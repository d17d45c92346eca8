"""From a course's settings to the table of its edges, and what a body cannot be asked to face."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from creatures import geometry
from creatures.creature import Creature
from creatures.geometry import Vector
from numerics.records import Floats
from storage.schema import Invalid
from worlds.ground.course import WALL_GRADIENT
from worlds.settings import Course, Terrain

HIGHEST_STEP = 2.0  # body lengths
_HURDLE_WIDTH = 1 / 3  # of its height
_PIT_DEPTH, _LEAST_PIT_DEPTH = 4.0, 1.0  # widths, and m
_POINTS_SHIFT = 0.5  # body lengths: the most by which a trial moves drawn ground
_LEAST_DRAWN_PIT = 0.3  # body lengths deep
_LEAST_DRAWN_WALL = 0.1  # body lengths high
_FARTHEST_LIKELY = 80  # body lengths to the next obstacle
_RUN_UP = 0.5  # body lengths of level ground in front of the creature


class CourseLayout(NamedTuple):
    """A course, as `worlds.ground.course` reads it. All but `edges` are fields of `Ground`."""

    edges: Floats  # rows of x, and of the ground's heights before and after it, m
    period: float = 0.0
    rise: float = 0.0
    start: float = 0.0
    most_shift: float = 0.0
    pitted: bool = False


def lay_out(terrain: Terrain, creature: Creature) -> CourseLayout:
    """The terrain's course under this creature. It has no edges if there is no course."""
    if terrain.points:
        most_shift = _POINTS_SHIFT * geometry.body_length(creature)
        return CourseLayout(_drawn_edges(terrain.points), most_shift=most_shift)
    if stairs := terrain.stairs:
        layout = _repeated(stairs, creature, [(0, 0, stairs.rise)], stairs.run)
        return layout._replace(rise=stairs.rise)
    if hurdles := terrain.hurdles:
        width = hurdles.width or _HURDLE_WIDTH * hurdles.height
        edges = [(0, 0, hurdles.height), (width, hurdles.height, 0)]
        return _repeated(hurdles, creature, edges, hurdles.spacing)
    if gaps := terrain.gaps:
        floor = -max(_PIT_DEPTH * gaps.width, _LEAST_PIT_DEPTH)
        layout = _repeated(gaps, creature, [(0, 0, floor), (gaps.width, floor, 0)], gaps.spacing)
        return layout._replace(pitted=True)
    return CourseLayout(np.zeros((0, 3)))


def check_course(terrain: Terrain, creature: Creature) -> None:
    """Raise `Invalid`, with a key of the terrain, if its course does not suit this creature."""
    key, layout = terrain.course, lay_out(terrain, creature)
    if key is None:
        return
    size, front = geometry.body_length(creature), _front(creature)
    width, step = layout.edges[-1, 0], float(np.diff(layout.edges[:, 1:]).max())
    if points := terrain.points:
        step = max([0.0, *(points[last][1] - points[first][1] for first, last in _walls(points))])
    if layout.period and width >= layout.period:
        problem = f"must be more than their width, {width:.3g} m, or no ground is left between them"
        raise Invalid(problem + ", even under the start" * layout.pitted, key, "spacing")
    if layout.period and layout.start < front:
        what = "a gap" if layout.pitted else f"the first of the {key}"
        problem = f"puts {what} under the start: the body reaches {front:.3g} m ahead; raise it"
        raise Invalid(problem, key, "start")
    if terrain.points and (index := _pit_under(terrain.points, front, size)) is not None:
        problem = "is the floor of a gap under the start, which is at x = 0; move the gap along"
        raise Invalid(problem, key, index)
    clear = -front - layout.most_shift, front
    if terrain.points and (index := _wall_within(terrain.points, clear, size)) is not None:
        problem = (
            f"ends a wall under the start: the body may lie from x = {clear[0]:.3g} to"
            f" {clear[1]:.3g} m; move the wall along"
        )
        raise Invalid(problem, key, index)
    if not layout.pitted and step > HIGHEST_STEP * size:
        problem = (
            f"a step of {step:g} m is too high: the limit is {HIGHEST_STEP:g} body lengths, or"
            f" {HIGHEST_STEP * size:.3g} m. Heights are in metres"
        )
        raise Invalid(problem, key, *{"stairs": ["rise"], "hurdles": ["height"]}.get(key, []))


def why_out_of_reach(terrain: Terrain, creature: Creature) -> str | None:
    """A warning, if a course's obstacles are so far apart that its lengths look mistyped."""
    layout = lay_out(terrain, creature)
    if not len(layout.edges):
        return None
    distance = max(layout.start + layout.edges[0, 0], layout.period)
    if distance < _FARTHEST_LIKELY * geometry.body_length(creature):
        return None
    return f"the course is level for {distance:g} m, which few trials cover. Lengths are in metres"


def has_walls(terrain: Terrain) -> bool:
    """Whether any of the ground is steep enough for a link to knock against."""
    if terrain.points:
        return any(_walls(terrain.points))
    return bool(terrain.hurdles or terrain.gaps or (terrain.stairs and terrain.stairs.rise))


def _pit_under(points: Sequence[Vector], reach: float, size: float) -> int | None:
    """The number of a point within `reach` of the start with high ground close on each side."""
    x, y = np.transpose(points)
    for index in np.flatnonzero(np.abs(x) < reach):
        near = np.where(np.abs(x - x[index]) < size, y, -math.inf)
        if min(near[: index + 1].max(), near[index:].max()) - y[index] > _LEAST_DRAWN_PIT * size:
            return int(index)
    return None


def _wall_within(points: Sequence[Vector], stretch: Vector, size: float) -> int | None:
    """The number of a point that ends a high wall within a stretch of x."""
    for first, last in _walls(points):
        (left, before), (right, after) = points[first], points[last]
        high = abs(after - before) > _LEAST_DRAWN_WALL * size
        if high and stretch[0] < right and left < stretch[1]:
            return last
    return None


def _walls(points: Sequence[Vector]) -> Iterator[tuple[int, int]]:
    """The first and last point's index for each wall: a run of steep faces, all up or all down."""

    def steepness(index: int) -> int:
        """1 if the face after this point is a wall up, −1 if a wall down, and otherwise 0."""
        run, rise = np.subtract(points[index + 1], points[index])
        return int(np.sign(rise)) if abs(rise) > WALL_GRADIENT * run else 0

    for way, faces in itertools.groupby(range(len(points) - 1), steepness):
        if way:
            numbers = list(faces)
            yield numbers[0], numbers[-1] + 1


def most_columns(edges: Floats, period: float, span: float) -> int:
    """The most columns that a stretch of `span` m can lie over. `period` is 0 with no repeats."""
    if not len(edges):
        return 0
    if period:
        return len(edges) * (math.ceil(span / period) + 2) + 1
    x = edges[:, 0]
    return int((np.searchsorted(x, x + span, "right") - np.arange(len(x))).max()) + 1


def _repeated(
    course: Course, creature: Creature, edges: Sequence[tuple[float, ...]], period: float
) -> CourseLayout:
    """A course whose edges repeat at this period, from a run-up in front of the creature."""
    usual_start = _front(creature) + _RUN_UP * geometry.body_length(creature)
    start = usual_start if course.start is None else course.start
    most_shift = course.vary * (period - edges[-1][0])
    return CourseLayout(np.array(edges, float), period, start=start, most_shift=most_shift)


def _drawn_edges(points: tuple[tuple[float, float], ...]) -> Floats:
    """An edge for each x among the points. Where several share one, it is a wall."""
    walls = (list(wall) for _, wall in itertools.groupby(points, key=lambda point: point[0]))
    return np.array([(*wall[0], wall[-1][1]) for wall in walls])


def _front(creature: Creature) -> float:
    """How far the body reaches ahead of its centre of mass, as drawn, m."""
    parts = [geometry.mass_properties(creature, link) for link in creature.links]
    centre = sum(part.mass * part.centre[0] for part in parts) / geometry.total_mass(creature)
    shapes = (shape for link in creature.links for shape in geometry.capsules(creature, link))
    return max(max(a[0], b[0]) + radius for a, b, radius in shapes) - centre

"""Draws what is around the creatures: ground or water, with distance marks, and the target."""

import math

import numpy as np

from evolution.analysis.way import way_height
from numerics.records import Floats
from viewer import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas, Point
from viewer.landscape import Obstacles, obstacles
from worlds.ground.surface import Surface

_HALF_LABEL = 24  # canvas units
_DARK_BAND = theme.mix(theme.GROUND, theme.GROUND_LINE, 0.16)
_DOWN = np.array([0.0, 1.0])


def metres(length: float) -> str:
    """Write a mark's length with its unit, and with no needless digits."""
    return f"{round(length, 9) + 0.0:g} m".replace("-", "−")


def marks(camera: Camera, axis: int, origin: float = 0.0) -> tuple[Floats, float]:
    """Return round distances from the origin that cover the view, and the step between them."""
    step = theme.round_step(theme.MARK_GAP / camera.scale)
    low, high = ((end - origin) / step for end in camera.span(axis))
    return np.arange(math.floor(low), math.ceil(high) + 1, dtype=float) * step, step


def grid_lines(camera: Camera, origin: Point, shift: float = 0.0) -> tuple[Floats, Floats]:
    """Lay a grid through the marks, moved by `shift` m. Returns its uprights' x, and all lines."""
    box, (across, _), (up, _) = camera.box, marks(camera, 0, origin[0]), marks(camera, 1, origin[1])
    xs = camera.place(np.column_stack([across + origin[0] + shift, 0 * across]))[:, 0]
    ys = camera.place(np.column_stack([0 * up, up + origin[1] + shift]))[:, 1]
    lines = [((x, box.y), (x, box.bottom)) for x in xs] + [((box.x, y), (box.right, y)) for y in ys]
    return xs, np.array(lines)


def label_marks(
    canvas: Canvas, camera: Camera, distances: Floats, places: Floats, colour: theme.Colour
) -> None:
    """Write each distance at its place on the canvas, if all of it is in view."""
    box = camera.box
    for distance, (x, y) in zip(distances.tolist(), places.tolist(), strict=True):
        words = metres(distance)
        half = canvas.measure(words, theme.SMALL) / 2 + 2
        if box.x + half <= x <= box.right - half and box.y + 90 <= y <= box.bottom - 8:
            canvas.text(words, (x, y), theme.SMALL, colour, "centre")


def draw_ground(
    canvas: Canvas, camera: Camera, surface: Surface, origin: float | None = 0.0
) -> None:
    """Draw the ground, with marks for the distance from `origin` unless that is None."""
    box = camera.box
    distances, step = marks(camera, 0, origin or 0.0)
    posts = distances + (origin or 0.0)
    pieces = 40  # between two marks
    x = np.linspace(posts[0], posts[-1], pieces * (len(posts) - 1) + 1)
    points = camera.place(np.column_stack([x, surface.height(x)]))
    # The ground is below the view. A course may have a thin wall between two samples.
    if points[:, 1].min() > box.bottom and not surface.is_course:
        return
    top, obstacles = _draw_soil(canvas, camera, surface, x, points)
    if origin is not None:
        for index, distance in enumerate(distances[:-1]):
            if round(distance / step) % 2:  # every other stretch between marks is darker
                left, right = points[[index * pieces, (index + 1) * pieces], 0]
                canvas.under(_between(top, left, right), box.bottom, theme.GROUND_BAND)
        kinds = (pieces // 5, theme.SHORT_TICK, 0.5), (pieces, theme.LONG_TICK, 1.0)
        for every, length, opacity in kinds:
            ticks = np.stack([points[::every], points[::every] + length * _DOWN], axis=1)
            canvas.segments(ticks, theme.fade(theme.GROUND_LINE, opacity), theme.TICK_WIDTH)
        places = _clear_of_walls(camera, surface, posts) if obstacles else points[::pieces]
        label_marks(canvas, camera, distances, places + 25 * _DOWN, theme.GROUND_INK)
    canvas.line(top + _DOWN, theme.GROUND_LINE, theme.SURFACE_WIDTH)
    if obstacles:
        _draw_hurdles(canvas, camera.place(obstacles.hurdles))


def draw_strip_of_ground(canvas: Canvas, camera: Camera, surface: Surface) -> None:
    """Draw the ground of a small view: bands of half a metre show the speed, with no words."""
    box, (left, right), pieces = camera.box, camera.span(0), 8  # in a band
    first, last = math.floor(left), math.ceil(right)
    x = np.linspace(first, last, 2 * pieces * (last - first) + 1)
    points = camera.place(np.column_stack([x, surface.height(x)]))
    top, found = _draw_soil(canvas, camera, surface, x, points)
    for begin in range(0, len(points) - 1, 2 * pieces):
        canvas.under(_between(top, *points[[begin, begin + pieces], 0]), box.bottom, _DARK_BAND)
    canvas.line(top + 0.5 * _DOWN, theme.GROUND_LINE, 1.5)
    if found:
        _draw_hurdles(canvas, camera.place(found.hurdles))


def _draw_soil(
    canvas: Canvas, camera: Camera, surface: Surface, x: Floats, points: Floats
) -> tuple[Floats, Obstacles | None]:
    """Fill the ground under `points`, which are the surface at `x`, and the gaps' far walls.

    Returns its top on the canvas, with a course's corners, and that course's obstacles.
    """
    top, found, bottom = points, None, camera.box.bottom
    if surface.is_course:
        top, found = camera.place(surface.outline(x)), obstacles(surface, x[0], x[-1])
        for corners in camera.place(found.gaps):
            width = corners[2, 0] - corners[1, 0]
            depth = min(corners[1, 1] - corners[0, 1], theme.PIT_DARKENING * width)
            for share in np.linspace(0, 1, theme.PIT_SHADES):
                rim = corners[[0, 3]] + share * 0.95 * depth * _DOWN
                below = np.maximum(rim, corners[1:3]) if share == 1 else rim + depth / 6 * _DOWN
                canvas.polygon([*rim, *below[::-1]], theme.mix(*theme.PIT, share))
    canvas.under(top, bottom, theme.GROUND)
    return top, found


def _between(line: Floats, left: float, right: float) -> Floats:
    """Cut out the part of a line between the x of two of its points."""
    return line[np.searchsorted(line[:, 0], left) : np.searchsorted(line[:, 0], right, "right")]


def _clear_of_walls(camera: Camera, surface: Surface, posts: Floats) -> Floats:
    """Return a canvas point for the label at each x of `posts`, on the lowest ground it spans."""
    spans = posts[:, None] + np.linspace(-1, 1, 5) * _HALF_LABEL / camera.scale
    lowest = surface.height(spans.ravel()).reshape(spans.shape).min(axis=1)
    if surface.ground.period:
        lowest = np.minimum(lowest, way_height(surface, posts, surface.ground.period))
    return camera.place(np.column_stack([posts, lowest]))


def _draw_hurdles(canvas: Canvas, hurdles: Floats) -> None:
    """Draw striped hurdles, each from its four corners on the canvas."""
    for corners in hurdles:
        feet, tops = corners[[0, 3]], corners[1:3]
        canvas.polygon(corners, theme.HURDLE)
        for low, high in theme.HURDLE_STRIPES:
            stripe = [*(feet + low * (tops - feet)), *(feet + high * (tops - feet))[::-1]]
            canvas.polygon(stripe, theme.HURDLE_STRIPE)
        canvas.polygon(corners, None, theme.HURDLE_EDGE, 1.8)


def draw_water(canvas: Canvas, camera: Camera, origin: Point | None, drift: float = 0.0) -> None:
    """Draw water: a still grid, and specks that the current has carried `drift` metres."""
    box, start = camera.box, origin or (0.0, 0.0)
    canvas.gradient(box, *theme.WATER)
    (across, step), (up, _) = marks(camera, 0, start[0]), marks(camera, 1, start[1])
    xs, lines = grid_lines(camera, start)
    canvas.shade(lines[None], np.full(len(lines), 0.5), theme.fade(theme.PAPER, 0.4))
    columns, rows = np.meshgrid(np.round(marks(camera, 0, drift)[0] / step), np.round(up / step))
    for seed, radius in enumerate(theme.SPECK_RADII, 1):
        # A sine hash gives each cell of the grid a speck, at a place that only looks random.
        scatter = np.sin(np.stack([columns * 12.9 + rows * 78.2, columns * 39.3 + rows * 11.1], -1))
        cells = np.stack([columns, rows], -1) + (scatter * 437.5 * seed) % 1
        specks = camera.place(cells.reshape(-1, 1, 1, 2) * step + (drift, start[1]))
        canvas.shade(specks.repeat(2, axis=2), np.array([radius]), theme.fade(theme.PAPER, 0.55))
    if origin is not None:
        places = np.column_stack([xs, np.full(len(xs), box.bottom - 16)])
        label_marks(canvas, camera, across, places, theme.BLUE_INK)


def draw_target(canvas: Canvas, at: Point, lit: bool = False) -> None:
    """Draw the point to follow, with a larger halo if it is `lit`."""
    canvas.discs(at, theme.TARGET_HALO + 4 * lit, theme.fade(theme.ALERT, 0.16))
    canvas.discs(at, theme.TARGET_RING, theme.PAPER, theme.ALERT, 2.2)
    canvas.discs(at, theme.TARGET_DOT, theme.ALERT)


def draw_trail(canvas: Canvas, points: Floats, colour: theme.Colour, width: float = 2.0) -> None:
    """Draw a path on the canvas that fades towards its beginning."""
    last, shades = len(points) - 1, theme.TRAIL_SHADES
    for piece in range(shades):
        part = points[last * piece // shades : last * (piece + 1) // shades + 1]
        if len(part) > 1:
            canvas.line(part, theme.fade(colour, (piece + 1) / shades), width)

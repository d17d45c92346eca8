"""What is around the creatures: sky and ground, or water, with distance marks and the target."""

import math
from collections.abc import Callable

import numpy as np

from numerics.records import Floats
from viewer.drawing import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas, Point

Height = Callable[[Floats], Floats]
"""The ground's y at each x, m."""

_MARK_GAP = 110  # canvas units, at least
_SHADES = 6  # along a trail
_DARK_BAND = theme.mix(theme.GROUND, theme.GROUND_LINE, 0.16)
_DOWN = np.array([0.0, 1.0])


def level(x: Floats) -> Floats:
    return np.zeros_like(x)


def marks(camera: Camera, axis: int, origin: float = 0.0) -> tuple[Floats, float]:
    """Round distances from the origin that cover the view, and the step between them."""
    step = theme.round_step(_MARK_GAP / camera.scale)
    low, high = ((end - origin) / step for end in camera.span(axis))
    return np.arange(math.floor(low), math.ceil(high) + 1, dtype=float) * step, step


def label_marks(
    canvas: Canvas, camera: Camera, distances: Floats, places: Floats, colour: theme.Colour
) -> None:
    box = camera.box
    for distance, (x, y) in zip(distances.tolist(), places.tolist(), strict=True):
        words = f"{round(distance, 9) + 0.0:g} m".replace("-", "−")
        half = canvas.measure(words, theme.SMALL) / 2 + 2
        if box.x + half <= x <= box.right - half and box.y + 90 <= y <= box.bottom - 8:
            canvas.text(words, (x, y), theme.SMALL, colour, "centre")


def draw_sky(canvas: Canvas, camera: Camera, horizon: float) -> None:
    """`horizon` is on the canvas. Far hills drift by, so that speed shows even in a leap."""
    box = camera.box
    high, low = box.split_y(0.62 * box.height)
    canvas.gradient(high, *theme.SKY)
    canvas.fill(low._replace(height=horizon - low.y), theme.SKY[1])
    x = np.linspace(box.x, box.right, 97)
    tall = min(box.height, 480)
    for depth, colour in enumerate(theme.HILLS):
        along = (x - box.centre[0] + camera.centre[0] * camera.scale * (0.06 + 0.1 * depth)) / tall
        wave = np.sin(along * (3.1 + depth) + 4 * depth) + 0.45 * np.sin(along * 7.3 + 1 + depth)
        y = horizon - tall * (0.19 - 0.1 * depth + (0.045 - 0.015 * depth) * wave)
        canvas.under(np.column_stack([x, y]), box.bottom if depth else horizon, colour)


def draw_ground(
    canvas: Canvas, camera: Camera, height: Height = level, origin: float | None = 0.0
) -> None:
    """With marks for the distance from `origin`, unless that is None."""
    box = camera.box
    distances, step = marks(camera, 0, origin or 0.0)
    posts = distances + (origin or 0.0)
    pieces = 40  # between two marks
    x = np.linspace(posts[0], posts[-1], pieces * (len(posts) - 1) + 1)
    top = camera.place(np.column_stack([x, height(x)]))
    canvas.under(top, box.bottom, theme.GROUND)
    if origin is not None:
        for index, distance in enumerate(distances[:-1]):
            if round(distance / step) % 2:
                band = top[index * pieces : (index + 1) * pieces + 1]
                canvas.under(band, box.bottom, theme.GROUND_BAND)
        for every, length, opacity in ((pieces // 5, 5, 0.5), (pieces, 12, 1.0)):
            ticks = np.stack([top[::every], top[::every] + length * _DOWN], axis=1)
            canvas.segments(ticks, theme.fade(theme.GROUND_LINE, opacity), 1.2)
        ink = theme.mix(theme.GROUND_LINE, theme.INK, 0.3)
        label_marks(canvas, camera, distances, top[::pieces] + 25 * _DOWN, ink)
    canvas.line(top + _DOWN, theme.GROUND_LINE, 2)


def draw_strip_of_ground(canvas: Canvas, camera: Camera, height: Height) -> None:
    """For a small view: it has bands of half a metre, which show the speed, and no words."""
    box, (left, right), pieces = camera.box, camera.span(0), 8  # in a band
    first, last = math.floor(left), math.ceil(right)
    x = np.linspace(first, last, 2 * pieces * (last - first) + 1)
    top = camera.place(np.column_stack([x, height(x)]))
    canvas.under(top, box.bottom, theme.GROUND)
    for begin in range(0, len(top) - 1, 2 * pieces):
        canvas.under(top[begin : begin + pieces + 1], box.bottom, _DARK_BAND)
    canvas.line(top + 0.5 * _DOWN, theme.GROUND_LINE, 1.5)


def draw_water(canvas: Canvas, camera: Camera, origin: Point | None, drift: float = 0.0) -> None:
    """A still grid, and specks that the current has carried `drift` metres."""
    box, start = camera.box, origin or (0.0, 0.0)
    canvas.gradient(box, *theme.WATER)
    (across, step), (up, _) = marks(camera, 0, start[0]), marks(camera, 1, start[1])
    xs = camera.place(np.column_stack([across + start[0], 0 * across]))[:, 0]
    ys = camera.place(np.column_stack([0 * up, up + start[1]]))[:, 1]
    lines = [((x, box.y), (x, box.bottom)) for x in xs] + [((box.x, y), (box.right, y)) for y in ys]
    canvas.shade(np.array([lines]), np.full(len(lines), 0.5), theme.fade(theme.PAPER, 0.4))
    columns, rows = np.meshgrid(np.round(marks(camera, 0, drift)[0] / step), np.round(up / step))
    for seed, radius in ((1.0, 1.6), (2.0, 2.8)):
        scatter = np.sin(np.stack([columns * 12.9 + rows * 78.2, columns * 39.3 + rows * 11.1], -1))
        cells = np.stack([columns, rows], -1) + (scatter * 437.5 * seed) % 1
        specks = camera.place(cells.reshape(-1, 1, 1, 2) * step + (drift, start[1]))
        canvas.shade(specks.repeat(2, axis=2), np.array([radius]), theme.fade(theme.PAPER, 0.55))
    if origin is not None:
        places = np.column_stack([xs, np.full(len(xs), box.bottom - 16)])
        label_marks(canvas, camera, across, places, theme.mix(theme.ACCENT, theme.INK, 0.6))


def draw_target(canvas: Canvas, at: Point, lit: bool = False) -> None:
    canvas.discs(at, 19 if lit else 15, theme.fade(theme.ALERT, 0.16))
    canvas.discs(at, 9, theme.PAPER, theme.ALERT, 2.2)
    canvas.discs(at, 3.6, theme.ALERT)


def draw_trail(canvas: Canvas, points: Floats, colour: theme.Colour, width: float = 2.0) -> None:
    """A path on the canvas that fades towards its beginning."""
    last = len(points) - 1
    for piece in range(_SHADES):
        part = points[last * piece // _SHADES : last * (piece + 1) // _SHADES + 1]
        if len(part) > 1:
            canvas.line(part, theme.fade(colour, (piece + 1) / _SHADES), width)

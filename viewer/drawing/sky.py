"""Draws what is behind a creature: sky and far hills, and for a flyer clouds and heights."""

import math

import numpy as np

from numerics.records import Floats
from viewer import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas, Point
from viewer.drawing.scenery import draw_ground, draw_water, marks, metres
from viewer.landscape import ground_level
from worlds.ground.surface import Surface


def draw_backdrop(
    canvas: Canvas,
    camera: Camera,
    surface: Surface | None,
    start: Point,
    size: float,
    drift: float,
    flying: bool,
) -> None:
    """Draw the water, or else the sky and the ground, with distance marks from `start`.

    `size` is the creature's, and the wind or the current has moved `drift` metres.
    """
    if surface is None:
        draw_water(canvas, camera, start, drift)
        return
    level = ground_level(surface, camera.centre[0], size)
    if flying:
        draw_high_sky(canvas, camera, level, size, drift)
        draw_heights(canvas, camera, level, camera.box.y + theme.HEADER + 8)
    else:
        _draw_low_sky(canvas, camera, camera.spot((0, level))[1])
    draw_ground(canvas, camera, surface, start[0])


def _draw_low_sky(canvas: Canvas, camera: Camera, horizon: float) -> None:
    """Draw the sky and far hills, down to a `horizon` on the canvas.

    The hills drift by, so that speed shows even in a leap.
    """
    high, low = camera.box.split_y(0.62 * camera.box.height)
    canvas.gradient(high, *theme.SKY)
    canvas.fill(low._replace(height=min(horizon, low.bottom) - low.y), theme.SKY[1])
    _draw_hills(canvas, camera, horizon)


def draw_high_sky(
    canvas: Canvas, camera: Camera, level: float, size: float, drift: float = 0.0
) -> None:
    """Draw the sky around a flyer of this `size`, over ground whose y is `level`.

    Its clouds show speed and climb. The wind has carried them `drift` metres.
    """
    canvas.gradient(camera.box, *theme.HIGH_SKY)
    for parallax, cell, opacity in theme.CLOUD_LAYERS:
        x, y = camera.centre[0] - drift, camera.centre[1] - level
        cells = np.array([x, y]) * parallax / (cell * size)  # the layer's camera counts in cells
        layer = Camera(camera.box, (cells[0], cells[1]), camera.scale * cell * size)
        if layer.scale >= theme.LEAST_CLOUD_CELL:
            _draw_clouds(canvas, layer, theme.fade(theme.PAPER, opacity))
    _draw_hills(canvas, camera, camera.spot((0, level))[1])


def draw_heights(canvas: Canvas, camera: Camera, level: float, top: float) -> None:
    """Draw a scale of heights over `level` at the left edge, from `top` on the canvas down."""
    box, ink, (heights, step) = camera.box, theme.BLUE_INK, marks(camera, 1, level)
    for fifth in range(max(round(5 * heights[0] / step), 1), round(5 * heights[-1] / step) + 1):
        y, whole = camera.spot((0, level + fifth * step / 5))[1], fifth % 5 == 0
        if top <= y <= box.bottom - 8:
            canvas.line([(box.x, y), (box.x + (14 if whole else 6), y)], theme.fade(ink, 0.6), 1.2)
            if whole:
                canvas.text(metres(fifth * step / 5), (box.x + 19, y), theme.SMALL, ink)


def _draw_hills(canvas: Canvas, camera: Camera, horizon: float) -> None:
    """Draw two ranges of hills. Once the ground is out of view, they sink slowly after it."""
    box = camera.box
    x, tall = np.linspace(box.x, box.right, 97), min(box.height, theme.TALLEST_VIEW)
    for near, (parallax, sinking, height, swing, waves) in enumerate(theme.HILL_RANGES):
        along = (x - box.centre[0] + camera.centre[0] * camera.scale * parallax) / tall
        wave = np.sum([size * np.sin(along * rate + phase) for size, rate, phase in waves], axis=0)
        foot = horizon - (1 - sinking) * max(horizon - box.bottom, 0)
        y = foot - tall * (height + swing * wave)
        if y.min() < box.bottom:
            canvas.under(np.column_stack([x, y]), box.bottom if near else foot, theme.HILLS[near])


def _draw_clouds(canvas: Canvas, layer: Camera, colour: theme.Colour) -> None:
    """Draw a cloud in most cells of a grid over the ground. The camera's unit is one cell."""
    (left, right), (low, high) = layer.span(0), layer.span(1)
    for row in range(max(math.floor(low) - 1, 0), math.ceil(high) + 1):
        for column in range(math.floor(left) - 1, math.ceil(right) + 1):
            chance, x, y, bulk = _scatter(column, row)
            if chance < theme.CLOUD_COVER:
                puffs = np.multiply(theme.CLOUD_PUFFS, 0.7 + 0.6 * bulk)
                ends = puffs[:, [[0, 2], [1, 2]]] + (column + 0.6 * x, row + 0.25 + 0.7 * y)
                canvas.shade(layer.place(ends)[None], puffs[:, 3] * layer.scale, colour)


def _scatter(column: int, row: int) -> Floats:
    """Return four numbers from 0 to 1 that look random, and are always the same for a cell."""
    return 437.5 * np.sin((column * 12.9 + row * 78.2 + 1) * np.arange(1, 5)) % 1

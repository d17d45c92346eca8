"""Draws what is behind a creature: sky and far hills, and for a flyer clouds and heights."""

import math

import numpy as np

from numerics.records import Floats
from viewer.drawing import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas
from viewer.drawing.scenery import marks, metres

_SINKING = 0.008, 0.02  # how fast each range of hills leaves the view, beside the ground
_CLOUD_LAYERS = (0.12, 1.3, 0.45), (0.35, 2.2, 0.8)  # parallax, cell in body lengths, opacity
_PUFFS = np.array(  # a cloud's capsules, in cells: from x, to x, y and radius
    [
        (-0.2, 0.2, 0, 0.045),
        (-0.1, -0.1, 0.035, 0.07),
        (0.02, 0.02, 0.06, 0.095),
        (0.13, 0.13, 0.025, 0.06),
    ]
)
_CLOUDY = 0.62  # the share of cells that have a cloud
_LEAST_CELL = 40  # canvas units, under which clouds would be a rash


def draw_sky(canvas: Canvas, camera: Camera, horizon: float) -> None:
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
    for parallax, cell, opacity in _CLOUD_LAYERS:
        x, y = camera.centre[0] - drift, camera.centre[1] - level
        cells = np.array([x, y]) * parallax / (cell * size)
        layer = Camera(camera.box, (cells[0], cells[1]), camera.scale * cell * size)
        if layer.scale >= _LEAST_CELL:
            _draw_clouds(canvas, layer, theme.fade(theme.PAPER, opacity))
    _draw_hills(canvas, camera, camera.spot((0, level))[1])


def draw_heights(canvas: Canvas, camera: Camera, level: float, top: float) -> None:
    """Draw a scale of heights over `level` at the left edge, from `top` on the canvas down."""
    box, (heights, step) = camera.box, marks(camera, 1, level)
    ink = theme.mix(theme.ACCENT, theme.INK, 0.6)
    for fifth in range(max(round(5 * heights[0] / step), 1), round(5 * heights[-1] / step) + 1):
        y, whole = camera.spot((0, level + fifth * step / 5))[1], fifth % 5 == 0
        if top <= y <= box.bottom - 8:
            canvas.line([(box.x, y), (box.x + (14 if whole else 6), y)], theme.fade(ink, 0.6), 1.2)
            if whole:
                canvas.text(metres(fifth * step / 5), (box.x + 19, y), theme.SMALL, ink)


def _draw_hills(canvas: Canvas, camera: Camera, horizon: float) -> None:
    """Draw two ranges of hills. Once the ground is out of view, they sink slowly after it."""
    box = camera.box
    x, tall = np.linspace(box.x, box.right, 97), min(box.height, 480)
    for depth, colour in enumerate(theme.HILLS):
        along = (x - box.centre[0] + camera.centre[0] * camera.scale * (0.06 + 0.1 * depth)) / tall
        wave = np.sin(along * (3.1 + depth) + 4 * depth) + 0.45 * np.sin(along * 7.3 + 1 + depth)
        foot = horizon - (1 - _SINKING[depth]) * max(horizon - box.bottom, 0)
        y = foot - tall * (0.19 - 0.1 * depth + (0.045 - 0.015 * depth) * wave)
        if y.min() < box.bottom:
            canvas.under(np.column_stack([x, y]), box.bottom if depth else foot, colour)


def _draw_clouds(canvas: Canvas, layer: Camera, colour: theme.Colour) -> None:
    """Draw a cloud in most cells over the ground. The camera's unit is one cell."""
    (left, right), (low, high) = layer.span(0), layer.span(1)
    for row in range(max(math.floor(low) - 1, 0), math.ceil(high) + 1):
        for column in range(math.floor(left) - 1, math.ceil(right) + 1):
            chance, x, y, bulk = _scatter(column, row)
            if chance < _CLOUDY:
                puffs = _PUFFS * (0.7 + 0.6 * bulk)
                ends = puffs[:, [[0, 2], [1, 2]]] + (column + 0.6 * x, row + 0.25 + 0.7 * y)
                canvas.shade(layer.place(ends)[None], puffs[:, 3] * layer.scale, colour)


def _scatter(column: int, row: int) -> Floats:
    """Return four numbers from 0 to 1 that look random, and are always the same for a cell."""
    return 437.5 * np.sin((column * 12.9 + row * 78.2 + 1) * np.arange(1, 5)) % 1

"""Draws pushes as arrows: one that the mouse is aiming, or one that the trial has just given."""

import numpy as np

from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas

_HEAD = 14  # canvas units
_PUSH_LENGTH = 70  # canvas units


def draw_arrow(canvas: Canvas, tail: Floats, span: Floats, colour: theme.Colour) -> None:
    """Draw an arrow from `tail` to `span` beyond it on the canvas, if its head has room."""
    if (length := np.hypot(*span)) > _HEAD:
        along, tip = span / length, tail + span
        neck, across = tip - _HEAD * along, _HEAD / 2 * along[::-1] * (1, -1)
        canvas.line([tail, neck], colour, 3)
        canvas.polygon([tip, neck + across, neck - across], colour)


def draw_last_push(canvas: Canvas, camera: Camera, clip: Clip, time: float) -> None:
    """Point an arrow at the body, with the change of speed, if the trial has just pushed it."""
    if not (change := clip.just_added("pushed", time)):
        return
    pose, span = clip.pose(time), np.array([np.sign(change) * _PUSH_LENGTH, 0])
    struck_side = clip.figure.bounds(pose)[int(change < 0), 0]
    tip = camera.place((struck_side, pose.positions[clip.trunk, 1]))
    draw_arrow(canvas, tip - span, span, theme.ALERT)
    x, y = tip - 0.6 * span
    canvas.text(f"{abs(change):.2g} m/s", (x, y - 14), theme.SMALL + 1, theme.ALERT, "centre", True)

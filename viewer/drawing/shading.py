"""Draws see-through capsules in compiled code.

Agg's blending is too slow for twenty ghosts in every frame.
"""

import math
from typing import Any

import numpy as np

from numerics.compiled import Entry, compiled
from numerics.records import Floats
from viewer.theme import Colour

Area = tuple[int, int, int, int]  # left, top, right and bottom, pixels
_F = np.float32
_BLOCK = 8  # pixels: a part of one would take the slow, scalar end of a loop


@compiled
def _between(low: float, high: float, first: int, last: int) -> tuple[int, int]:
    """Return the range of pixels whose centres lie from `low` to `high`, within the bounds."""
    return int(min(max(low + 0.5, first), last)), int(min(max(high + 0.5, first), last))


@compiled
def _sweep(pixels: Any, cover: Any, capsule: Any, clip: Area, colour: Any, blend: bool) -> None:
    """Go over the pixels near a capsule, in whole blocks, to note their cover or to blend it in."""
    ax, ay, edge = capsule[0], capsule[1], capsule[4] + 0.5
    dx, dy = capsule[2] - ax, capsule[3] - ay
    if not math.isfinite(dx + dy + edge):
        return
    top, bottom = _between(ay + min(dy, 0) - edge, ay + max(dy, 0) + edge, clip[1], clip[3])
    for row in range(top, bottom):
        y, first, last = row + 0.5 - ay, 0.0, dx
        if abs(dy) > 1:  # only a part of the axis is near this row
            first = dx * min(max((y - edge) / dy, 0.0), 1.0)
            last = dx * min(max((y + edge) / dy, 0.0), 1.0)
        low, high = ax + min(first, last) - edge, ax + max(first, last) + edge
        left, right = _between(low, high, clip[0], clip[2])
        right = min(right + (left - right) % _BLOCK, clip[2])
        if blend:
            _blend(pixels[row, left:right], cover[row, left:right], colour)
        else:
            _cover(cover[row, left:right], _F(left + 0.5 - ax), _F(y), _F(dx), _F(dy), _F(edge))


@compiled
def _cover(shares: Any, first: Any, y: Any, dx: Any, dy: Any, edge: Any) -> None:
    """Note each pixel's share that is inside a capsule, from its centre's distance to the axis.

    The row begins at (`first`, `y`) from the axis's start. `edge` is the radius plus half a pixel.
    The loops here and in `_blend` have no branches and count from 0, so that they vectorise.
    """
    inverse = _F(1) / (dx * dx + dy * dy + _F(1e-12))
    for column in range(len(shares)):
        x = first + _F(np.int32(column))
        along = min(max((x * dx + y * dy) * inverse, _F(0)), _F(1))
        u, v = x - along * dx, y - along * dy
        shares[column] = max(shares[column], min(edge - np.sqrt(u * u + v * v), _F(1)))


@compiled
def _blend(line: Any, shares: Any, colour: Any) -> None:
    """Blend the colour into a row of pixels, each by its cover.

    It uses the cover up, so that no pixel is shaded twice.
    """
    red, green, blue, opacity = _F(colour[0]), _F(colour[1]), _F(colour[2]), _F(colour[3])
    for column in range(len(line)):
        old, share = np.int32(line[column]), shares[column] * opacity
        low = _mixed(old & 255, red, share) | _mixed(old >> 8 & 255, green, share) << 8
        line[column] = low | _mixed(old >> 16 & 255, blue, share) << 16 | 255 << 24
        shares[column] = 0


@compiled
def _mixed(old: Any, new: Any, share: Any) -> Any:
    """Move one channel's level by `share` of the way from `old` to `new`."""
    level = _F(np.int32(old))
    return np.int32(level + (new - level) * share + _F(0.5))


def _shade(pixels: Any, cover: Any, bodies: Any, clip: Area, colour: Any) -> None:
    """Shade each body in turn: first note the cover of all its capsules, and then blend it in."""
    for body in range(bodies.shape[0]):
        for blend in (False, True):
            for index in range(bodies.shape[1]):
                _sweep(pixels, cover, bodies[body, index], clip, colour, blend)


_native = Entry(_shade, "the drawing of ghosts")


class Shader:
    """Blends see-through bodies into an opaque picture, in place."""

    def __init__(self, rgba: np.ndarray) -> None:
        """Take the picture to draw on, as (height, width, 4) bytes."""
        self._pixels = rgba.view("<u4")[..., 0]
        self._cover = np.zeros(self._pixels.shape, _F)

    def shade(self, bodies: Floats, clip: Area, colour: Colour) -> None:
        """Draw each body in one even tone. Its rows are capsules: ax, ay, bx, by and radius."""
        levels, bodies = np.multiply(colour, (255.0, 255, 255, 1)), np.ascontiguousarray(bodies)
        _native(self._pixels, self._cover, bodies, clip, levels)

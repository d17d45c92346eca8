"""See-through capsules, compiled. Agg's blending is too slow for twenty ghosts in every frame."""

import math
from typing import Any

import numpy as np

from storage.compiled import Entry, compiled
from storage.records import Floats
from viewer.theme import Colour

Area = tuple[int, int, int, int]  # left, top, right and bottom, pixels
_F = np.float32


@compiled
def _around(capsule: Any, clip: Area) -> Area:
    ax, ay, bx, by, reach = capsule[0], capsule[1], capsule[2], capsule[3], capsule[4] + 1
    if not math.isfinite(ax + ay + bx + by + reach):
        return 0, 0, 0, 0
    return (
        int(min(max(min(ax, bx) - reach, clip[0]), clip[2])),
        int(min(max(min(ay, by) - reach, clip[1]), clip[3])),
        int(min(max(max(ax, bx) + reach, clip[0]), clip[2])),
        int(min(max(max(ay, by) + reach, clip[1]), clip[3])),
    )


@compiled
def _cover(cover: Any, capsule: Any, clip: Area) -> None:
    """Each pixel's share that is inside, from its centre's distance to the capsule's axis.

    The inner loops here and in `_blend` have no branches and count from 0, so that they vectorise.
    """
    left, top, right, bottom = _around(capsule, clip)
    dx, dy, edge = _F(capsule[2] - capsule[0]), _F(capsule[3] - capsule[1]), _F(capsule[4] + 0.5)
    inverse, first = _F(1 / (dx * dx + dy * dy + 1e-12)), _F(left + 0.5 - capsule[0])
    for row in range(top, bottom):
        line, y = cover[row, left:right], _F(row + 0.5 - capsule[1])
        for column in range(len(line)):
            x = first + _F(np.int32(column))
            along = min(max((x * dx + y * dy) * inverse, _F(0)), _F(1))
            u, v = x - along * dx, y - along * dy
            line[column] = max(line[column], min(edge - np.sqrt(u * u + v * v), _F(1)))


@compiled
def _blend(pixels: Any, cover: Any, area: Area, colour: Any, opacity: float) -> None:
    """It uses the cover up, so that no pixel is shaded twice."""
    left, top, right, bottom = area
    red, green, blue = _F(colour[0]), _F(colour[1]), _F(colour[2])
    for row in range(top, bottom):
        line, shares = pixels[row, left:right], cover[row, left:right]
        for column in range(len(line)):
            old, share = np.int32(line[column]), shares[column] * _F(opacity)
            low = _mixed(old & 255, red, share) | _mixed(old >> 8 & 255, green, share) << 8
            line[column] = low | _mixed(old >> 16 & 255, blue, share) << 16 | 255 << 24
            shares[column] = 0


@compiled
def _mixed(old: Any, new: Any, share: Any) -> Any:
    level = _F(np.int32(old))
    return np.int32(level + (new - level) * share + _F(0.5))


def _shade(pixels: Any, cover: Any, bodies: Any, clip: Area, colour: Any, opacity: float) -> None:
    for body in range(bodies.shape[0]):
        for index in range(bodies.shape[1]):
            _cover(cover, bodies[body, index], clip)
        for index in range(bodies.shape[1]):
            _blend(pixels, cover, _around(bodies[body, index], clip), colour, opacity)


_native = Entry(_shade, "the drawing of ghosts")


class Shader:
    def __init__(self, rgba: np.ndarray) -> None:
        """Of an opaque picture: (height, width, 4) bytes."""
        self._pixels = rgba.view("<u4")[..., 0]
        self._cover = np.zeros(self._pixels.shape, _F)

    def shade(self, bodies: Floats, clip: Area, colour: Colour) -> None:
        """A body is even in tone. Its rows are capsules: ax, ay, bx, by and radius."""
        levels, bodies = 255.0 * np.array(colour[:3]), np.ascontiguousarray(bodies)
        _native(self._pixels, self._cover, bodies, clip, levels, float(colour[3]))

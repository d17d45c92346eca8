"""Draws a picture at any place, turn and size, smoothly.

pygame would snap it to whole pixels, and Agg takes too long, so this is compiled.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from numerics.compiled import Entry, compiled
from numerics.records import Floats
from viewer.drawing.shading import Area

_EVEN = 0x00FF00FF  # every other byte, so that one multiplication weighs two channels


@compiled
def _blended(first: Any, second: Any, share: Any) -> Any:
    """Blend `share` 256ths of one RGBA pixel into another."""
    rest = 256 - share
    even = ((first & _EVEN) * rest + (second & _EVEN) * share) >> 8
    odd = (first >> 8 & _EVEN) * rest + (second >> 8 & _EVEN) * share
    return even & _EVEN | odd & _EVEN << 8


@compiled
def _over(new: Any, old: Any) -> Any:
    """Lay a pixel with premultiplied alpha over one with straight alpha."""
    alpha = new >> 24
    kept = (old >> 24) * (255 - alpha) // 255
    pixel = (alpha + kept) << 24
    for shift in (0, 8, 16):
        level = (255 * (new >> shift & 255) + kept * (old >> shift & 255)) // (alpha + kept)
        pixel |= min(level, 255) << shift
    return pixel


def _sample(pixels: Any, texels: Any, back: Any, area: Area) -> None:
    """Fill an area by bilinear sampling. `back` maps (column, row, 1) to a place in `texels`."""
    height, width = texels.shape
    for row in range(area[1], area[3]):
        u0, v0 = back[0, 1] * row + back[0, 2], back[1, 1] * row + back[1, 2]
        for column in range(area[0], area[2]):
            u, v = u0 + back[0, 0] * column, v0 + back[1, 0] * column
            if 0 <= u < width - 1 and 0 <= v < height - 1:
                x, y = int(u), int(v)
                a, b = np.int64(texels[y, x]), np.int64(texels[y, x + 1])
                c, d = np.int64(texels[y + 1, x]), np.int64(texels[y + 1, x + 1])
                if a | b | c | d:
                    across, down = int(256 * (u - x)), int(256 * (v - y))
                    new = _blended(_blended(a, b, across), _blended(c, d, across), down)
                    if new >> 24 == 255:
                        pixels[row, column] = new
                    elif new >> 24:
                        pixels[row, column] = _over(new, np.int64(pixels[row, column]))


_native = Entry(_sample, "the drawing of skins")


def paste(rgba: np.ndarray, mipmaps: Sequence[np.ndarray], corners: Floats, clip: Area) -> None:
    """Lay a picture over (height, width, 4) bytes, within `clip`.

    `corners` are the pixels at which its top left, top right and bottom left corners go.
    """
    # Plain numbers are much quicker than small arrays.
    (x, y), (across_x, across_y), (down_x, down_y) = corners.tolist()
    across_x, across_y, down_x, down_y = across_x - x, across_y - y, down_x - x, down_y - y
    covered = across_x * down_y - down_x * across_y  # pixels; below 0 if it is mirrored
    if not 1e-3 < abs(covered) < math.inf:
        return
    halvings = round(math.log2(mipmaps[0].size / abs(covered)) / 2)  # to about a texel a pixel
    texels = mipmaps[min(max(halvings, 0), len(mipmaps) - 1)]
    height, width = ((side - 2) / covered for side in texels.shape)
    inverse = (down_y * width, -down_x * width), (-across_y * height, across_x * height)
    # `back` maps a pixel's centre to texels. The last 0.5 is one of margin, less half a texel.
    back = np.array([(a, b, a * (0.5 - x) + b * (0.5 - y) + 0.5) for a, b in inverse])
    left, right = _span(x, across_x, down_x, clip[0], clip[2])
    top, bottom = _span(y, across_y, down_y, clip[1], clip[3])
    _native(rgba.view("<u4")[..., 0], texels, back, (left, top, right, bottom))


def _span(corner: float, across: float, down: float, first: int, last: int) -> tuple[int, int]:
    """Return the pixels along one axis that a picture with these sides reaches, within bounds."""
    low = corner + min(across, 0) + min(down, 0) - 1
    high = corner + max(across, 0) + max(down, 0) + 2
    return int(min(max(low, first), last)), int(min(max(high, first), last))

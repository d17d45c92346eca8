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
    sides = (corners[1:] - corners[0]).T
    covered = abs(sides[0, 0] * sides[1, 1] - sides[0, 1] * sides[1, 0])  # pixels
    if not 1e-3 < covered < math.inf:
        return
    halvings = round(math.log2(mipmaps[0].size / covered) / 2)
    texels = mipmaps[min(max(halvings, 0), len(mipmaps) - 1)]
    linear = np.linalg.inv(sides) * (np.array(texels.shape[::-1]) - 2)[:, None]
    # Half a pixel leads to its centre. A texel's centre is half a texel in, after one of margin.
    back = np.column_stack([linear, linear @ (0.5 - corners[0]) + 0.5])
    four = np.vstack([corners, corners[1] + sides[:, 1]])
    left, top = (four.min(axis=0) - 1).clip(clip[:2], clip[2:]).astype(int).tolist()
    right, bottom = (four.max(axis=0) + 2).clip(clip[:2], clip[2:]).astype(int).tolist()
    _native(
        rgba.view("<u4")[..., 0], texels, np.ascontiguousarray(back), (left, top, right, bottom)
    )

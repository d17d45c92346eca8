"""A picture to draw on, with or without a window.

Shapes go through matplotlib's Agg, which places smooth edges between pixels where pygame's own
drawing would snap and shimmer. Text and plain fills go through pygame, on the same memory.
"""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path as FilePath
from typing import Any, NamedTuple

import matplotlib
import numpy as np
import pygame
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike
from PIL import Image

from storage.errors import printable
from storage.records import Floats
from viewer import theme
from viewer.theme import Colour

Point = tuple[float, float]

_BULGE = 0.5523  # of a cubic's handles, for a quarter circle
_CAP = np.array([(0, -1), (_BULGE, -1), (1, -_BULGE), (1, 0), (1, _BULGE), (_BULGE, 1), (0, 1)])
_ROUND = [Path.CURVE4] * 6
_CAPSULE = np.array([Path.MOVETO, *_ROUND, Path.LINETO, *_ROUND, Path.CLOSEPOLY], np.uint8)
_DISC = np.vstack([_CAP, -_CAP, _CAP[:1]])
_QUARTER = [Path.CURVE4] * 3
_CORNERS = np.array([Path.MOVETO, *_QUARTER, *[Path.LINETO, *_QUARTER] * 3, Path.CLOSEPOLY])


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.x + left, self.y + top, max(width, 1), max(height, 1))

    def padded(self, gap: float) -> "Box":
        return self.inset(gap, gap, gap, gap)

    def split_x(self, width: float) -> tuple["Box", "Box"]:
        """Left and right. A negative width is that of the right part."""
        left = width if width >= 0 else self.width + width
        return self._replace(width=left), self._replace(x=self.x + left, width=self.width - left)

    def split_y(self, height: float) -> tuple["Box", "Box"]:
        """Top and bottom. A negative height is that of the bottom part."""
        top = height if height >= 0 else self.height + height
        return self._replace(height=top), self._replace(y=self.y + top, height=self.height - top)


def capsule_outline(a: ArrayLike, b: ArrayLike, radius: float) -> Floats:
    """The points that `Canvas.capsules` takes. They may be turned, moved and scaled first."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    length = np.hypot(*(b - a))
    x, y = (b - a) / length if length else (1.0, 0.0)
    cap = radius * _CAP @ np.array([[x, y], [-y, x]])
    return np.vstack([b + cap, a - cap, b + cap[:1]])


class Canvas:
    """Coordinates have y down, in units of `scale` pixels."""

    def __init__(self, size: tuple[int, int], scale: float = 1.0) -> None:
        self.size, self.scale = size, scale
        self.box = Box(0, 0, size[0] / scale, size[1] / scale)
        self._agg = RendererAgg(*size, 72)
        self._pen = self._agg.new_gc()
        self._pen.set_snap(False)
        self._pen.set_capstyle("round")
        self._to_pixels = Affine2D().scale(scale, -scale).translate(0, size[1]).frozen()
        self.surface = pygame.image.frombuffer(self._agg.buffer_rgba(), size, "RGBA")
        self.surface.set_alpha(None)
        self.written: list[tuple[str, Box]] = []  # all text since the last `clear`
        self.clear()

    def clear(self, colour: Colour = theme.PAPER) -> None:
        self.written.clear()
        self.fill(self.box, colour)

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", self.size, self._agg.buffer_rgba(), "raw", "RGBX")

    @contextlib.contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.surface.get_clip()
        self._clip(self._pixels(box).clip(before))
        try:
            yield
        finally:
            self._clip(before)

    def fill(self, box: Box, colour: Colour) -> None:
        """An opaque rectangle of whole pixels."""
        self.surface.fill(_bytes(colour), self._pixels(box))

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        area = self._pixels(box)
        for first, height, colour in _bands(area.height, top, bottom):
            self.surface.fill(colour, (area.x, area.y + first, area.width, height))

    def rect(
        self, box: Box, fill: Colour | None, radius: float = 0, edge: Colour | None = None
    ) -> None:
        radius = min(radius, box.width / 2, box.height / 2)
        x, y, right, bottom = box.x, box.y, box.right, box.bottom
        centres = [(right - radius, y + radius), (right - radius, bottom - radius)]
        centres += [(x + radius, bottom - radius), (x + radius, y + radius)]
        arcs = np.array([_CAP[:4], _CAP[3:], -_CAP[:4], -_CAP[3:]]) * radius
        points = (arcs + np.array(centres)[:, None]).reshape(-1, 2)
        self._draw(Path(np.vstack([points, points[:1]]), _CORNERS), fill, edge, 1)

    def polygon(
        self, points: ArrayLike, fill: Colour | None, edge: Colour | None = None, width: float = 1
    ) -> None:
        corners = np.asarray(points, float)
        self._draw(Path(np.vstack([corners, corners[:1]]), closed=True), fill, edge, width)

    def capsules(
        self, outlines: Floats, fill: Colour | None, edge: Colour | None = None, width: float = 1
    ) -> None:
        """Filled as one shape, so that a see-through colour is even where they overlap."""
        self._repeat(outlines, _CAPSULE, fill, edge, width)

    def discs(
        self,
        centres: ArrayLike,
        radius: float | Point,
        fill: Colour | None,
        edge: Colour | None = None,
        width: float = 1,
    ) -> None:
        """At one point or several. Two radii make ellipses."""
        middles = np.asarray(centres, float).reshape(-1, 1, 2)
        self.capsules(middles + _DISC * radius, fill, edge, width)

    def line(
        self, points: ArrayLike, colour: Colour, width: float = 1, dashed: bool = False
    ) -> None:
        if dashed:
            self._pen.set_dashes(0, [3 * self.scale, (4 + width) * self.scale])
        self._draw(Path(np.asarray(points, float).reshape(-1, 2)), None, colour, width)
        self._pen.set_dashes(0, None)

    def segments(self, pairs: ArrayLike, colour: Colour, width: float = 1) -> None:
        """A separate line between each pair of points."""
        self._repeat(pairs, [Path.MOVETO, Path.LINETO], None, colour, width)

    def curves(self, fours: ArrayLike, colour: Colour, width: float = 1) -> None:
        """A cubic curve for each four points."""
        self._repeat(fours, [Path.MOVETO, *_QUARTER], None, colour, width)

    def text(
        self,
        words: str,
        at: Point,
        size: float = theme.BODY,
        colour: Colour = theme.INK,
        align: str = "left",
        bold: bool = False,
        most: float = 1e4,
    ) -> Box:
        """`at` is at half the text's height. Text wider than `most` is cut, with an ellipsis."""
        pixels, room = round(size * self.scale), int(most * self.scale)
        picture = _lettering(_shortened(words, pixels, bold, room), pixels, bold, _bytes(colour))
        width, height = picture.get_size()
        left = round(at[0] * self.scale - width * {"left": 0, "centre": 0.5, "right": 1}[align])
        top = round(at[1] * self.scale - height / 2)
        self.surface.blit(picture, (left, top))
        box = Box(*(value / self.scale for value in (left, top, width, height)))
        self.written.append((words, box))
        return box

    def measure(self, words: str, size: float = theme.BODY, bold: bool = False) -> float:
        return _width(printable(words), round(size * self.scale), bold) / self.scale

    def wrap(self, words: str, width: float, size: float = theme.BODY) -> list[str]:
        lines: list[str] = []
        for word in words.split():
            if lines and self.measure(f"{lines[-1]} {word}", size) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _repeat(
        self, given: ArrayLike, codes: Any, fill: Colour | None, edge: Colour | None, width: float
    ) -> None:
        points = np.asarray(given, float).reshape(-1, 2)
        if len(points):
            self._draw(Path(points, np.tile(codes, len(points) // len(codes))), fill, edge, width)

    def _draw(self, path: Path, fill: Colour | None, edge: Colour | None, width: float) -> None:
        self._pen.set_linewidth(width * self.scale if edge else 0)
        self._pen.set_foreground(edge or theme.INK, isRGBA=True)
        self._agg.draw_path(self._pen, path, self._to_pixels, fill)

    def _pixels(self, box: Box) -> pygame.Rect:
        x, y, right, bottom = (round(v * self.scale) for v in (*box[:2], box.right, box.bottom))
        return pygame.Rect(x, y, right - x, bottom - y)

    def _clip(self, area: pygame.Rect) -> None:
        self.surface.set_clip(area)
        self._pen.set_clip_rectangle(
            Bbox.from_bounds(area.x, self.size[1] - area.bottom, area.width, area.height)
        )


def _bytes(colour: Colour) -> tuple[int, ...]:
    return round(255 * colour[0]), round(255 * colour[1]), round(255 * colour[2])


@functools.lru_cache(16)
def _bands(height: int, top: Colour, bottom: Colour) -> list[tuple[int, int, tuple[int, ...]]]:
    edges = np.linspace(0, height, 49).round().astype(int).tolist()
    return [
        (edges[band], edges[band + 1] - edges[band], _bytes(theme.mix(top, bottom, band / 47)))
        for band in range(48)
    ]


@functools.cache
def _font(pixels: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return pygame.font.Font(FilePath(matplotlib.get_data_path(), "fonts", "ttf", name), pixels)


@functools.lru_cache(2048)
def _width(words: str, pixels: int, bold: bool) -> int:
    return _font(pixels, bold).size(words)[0]


@functools.lru_cache(1024)
def _shortened(words: str, pixels: int, bold: bool, room: int) -> str:
    words = printable(words)
    if _width(words, pixels, bold) <= room:
        return words
    words = words[:300]
    while words and _font(pixels, bold).size(words + "…")[0] > room:
        words = words[:-1]
    return words.rstrip() + "…"


@functools.lru_cache(1024)
def _lettering(words: str, pixels: int, bold: bool, colour: tuple[int, ...]) -> pygame.Surface:
    visible = words if _width(words, pixels, bold) else " "  # SDL refuses text of no width
    return _font(pixels, bold).render(visible, True, colour)

"""Draws shapes and text on a picture, with or without a window.

Shapes go through matplotlib's Agg, which places smooth edges between pixels where pygame's own
drawing would snap and shimmer. Text and plain fills go through pygame, on the same memory.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pygame
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike
from PIL import Image

from numerics.records import Floats
from storage.errors import printable
from viewer import theme
from viewer.drawing.lettering import lettering, shortened, text_width
from viewer.drawing.shading import Shader
from viewer.drawing.texturing import paste
from viewer.theme import Colour

Point = tuple[float, float]

_BANDS = 48  # of flat colour in a gradient
_BULGE = 0.5523  # of a cubic's handles, for a quarter circle
_CAP = np.array([(0, -1), (_BULGE, -1), (1, -_BULGE), (1, 0), (1, _BULGE), (_BULGE, 1), (0, 1)])
_ROUND = [Path.CURVE4] * 6
_CAPSULE = bytes([Path.MOVETO, *_ROUND, Path.LINETO, *_ROUND, Path.CLOSEPOLY])
_DISC = np.vstack([_CAP, -_CAP, _CAP[:1]])
_QUARTER = [Path.CURVE4] * 3
_CORNERS = bytes([Path.MOVETO, *_QUARTER, *[Path.LINETO, *_QUARTER] * 3, Path.CLOSEPOLY])
_MOVE, _LINE, _CLOSE = (bytes([code]) for code in (Path.MOVETO, Path.LINETO, Path.CLOSEPOLY))


class _Path(NamedTuple):
    """Stands in for matplotlib's `Path`, with only what Agg reads of one.

    The checks of a real one take longer than drawing a small shape.
    """

    vertices: Floats
    codes: np.ndarray | None
    should_simplify: bool
    simplify_threshold: float = 0.1  # pixels


class Box(NamedTuple):
    """Gives a rectangle in canvas units, by its top left corner and its size."""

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
        """Tell whether a point is inside the box, or on its edge."""
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """Move each side inwards by its own amount, leaving at least one unit each way."""
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.x + left, self.y + top, max(width, 1), max(height, 1))

    def padded(self, gap: float) -> "Box":
        """Move all sides inwards by `gap`, or outwards if it is negative."""
        return self.inset(gap, gap, gap, gap)

    def split_x(self, width: float) -> tuple["Box", "Box"]:
        """Split the box into left and right. A negative width is that of the right part."""
        left = width if width >= 0 else self.width + width
        return self._replace(width=left), self._replace(x=self.x + left, width=self.width - left)

    def split_y(self, height: float) -> tuple["Box", "Box"]:
        """Split the box into top and bottom. A negative height is that of the bottom part."""
        top = height if height >= 0 else self.height + height
        return self._replace(height=top), self._replace(y=self.y + top, height=self.height - top)


def capsule_outline(a: ArrayLike, b: ArrayLike, radius: float) -> Floats:
    """Return the outline of a capsule from a to b, as the points that `Canvas.capsules` takes.

    They may be turned, moved and scaled first.
    """
    a, b = np.asarray(a, float), np.asarray(b, float)
    length = np.hypot(*(b - a))
    x, y = (b - a) / length if length else (1.0, 0.0)
    cap = radius * _CAP @ np.array([[x, y], [-y, x]])
    return np.vstack([b + cap, a - cap, b + cap[:1]])


class Canvas:
    """Draws shapes and text on a picture in memory.

    Coordinates have y down, in units of `scale` pixels.
    """

    def __init__(self, size: tuple[int, int], scale: float = 1.0) -> None:
        """Make a blank picture of `size` pixels, whose memory Agg, pygame and numpy all share."""
        self.size, self.scale = size, scale
        self.box = Box(0, 0, size[0] / scale, size[1] / scale)
        self._agg = RendererAgg(*size, 72)  # dpi, at which a point is a pixel
        self._pen = self._agg.new_gc()
        self._pen.set_snap(False)
        self._pen.set_capstyle("round")
        self._to_pixels = Affine2D().scale(scale, -scale).translate(0, size[1]).frozen()
        self.surface = pygame.image.frombuffer(self._agg.buffer_rgba(), size, "RGBA")
        self.rgba = np.asarray(self._agg.buffer_rgba())  # the same memory
        self._shader = Shader(self.rgba)
        self.written: list[tuple[str, Box]] = []  # all text since the last `clear`
        self._cache: dict[
            str, tuple[object, pygame.Surface, pygame.Rect, list[tuple[str, Box]]]
        ] = {}
        self.clear()

    def clear(self, colour: Colour = theme.PAPER) -> None:
        """Fill the picture with one colour, and forget the text that was on it."""
        self.written.clear()
        self.fill(self.box, colour)

    def image(self) -> Image.Image:
        """Return a copy of the picture, as an RGB image."""
        return Image.frombytes("RGB", self.size, self._agg.buffer_rgba(), "raw", "RGBX")

    def copy_to(self, screen: pygame.Surface) -> None:
        """Copy the picture onto a window's surface."""
        self.surface.set_alpha(None)  # a plain copy is faster than a blend
        screen.blit(self.surface, (0, 0))
        self.surface.set_alpha(255)

    @contextlib.contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """Keep all drawing within this block inside a box."""
        before = self.surface.get_clip()
        self._clip(self._pixels(box).clip(before))
        try:
            yield
        finally:
            self._clip(before)

    def cached(self, name: str, state: object, box: Box, draw: Callable[["Canvas"], None]) -> None:
        """Draw as `draw(self)` would within the box, from a copy that is kept under `name`.

        The copy is drawn again, on a transparent layer, only if `state` or the box is new.
        """
        if name not in self._cache or self._cache[name][0] != (state, box):
            layer, area = self._layer, self._pixels(box).clip(self.surface.get_rect())
            layer.written = []
            layer.surface.fill((0, 0, 0, 0), area)
            with layer.clipped(box):
                draw(layer)
            area = layer.surface.subsurface(area).get_bounding_rect().move(area.topleft)
            picture = layer.surface.subsurface(area).copy()
            self._cache[name] = (state, box), picture, area, layer.written
        _, picture, area, written = self._cache[name]
        self.surface.blit(picture, area)
        self.written += written

    @functools.cached_property
    def _layer(self) -> "Canvas":
        """Return the spare canvas, of the same size and scale, on which `cached` draws."""
        return Canvas(self.size, self.scale)

    def fill(self, box: Box, colour: Colour) -> None:
        """Fill a box with an opaque colour, to whole pixels."""
        self.surface.fill(_bytes(colour), self._pixels(box))

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        """Fill a box with a colour that changes from its top to its bottom."""
        area = self._pixels(box)
        for first, height, colour in _bands(area.height, top, bottom):
            self.surface.fill(colour, (area.x, area.y + first, area.width, height))

    def rect(
        self, box: Box, fill: Colour | None, radius: float = 0, edge: Colour | None = None
    ) -> None:
        """Draw a rectangle with smooth edges, whose corners are rounded by `radius`."""
        radius = min(radius, box.width / 2, box.height / 2)
        x, y, right, bottom = box.x, box.y, box.right, box.bottom
        centres = [(right - radius, y + radius), (right - radius, bottom - radius)]
        centres += [(x + radius, bottom - radius), (x + radius, y + radius)]
        arcs = np.array([_CAP[:4], _CAP[3:], -_CAP[:4], -_CAP[3:]]) * radius
        points = (arcs + np.array(centres)[:, None]).reshape(-1, 2)
        self._draw(np.concatenate([points, points[:1]]), _CORNERS, fill, edge, 1)

    def polygon(
        self, points: ArrayLike, fill: Colour | None, edge: Colour | None = None, width: float = 1
    ) -> None:
        """Draw a closed shape through these points."""
        corners = np.asarray(points, float)
        codes = _MOVE + _LINE * (len(corners) - 1) + _CLOSE
        self._draw(np.concatenate([corners, corners[:1]]), codes, fill, edge, width)

    def under(self, edge: Floats, bottom: float, colour: Colour) -> None:
        """Fill opaquely from a line that runs left to right down to `bottom`."""
        left, right, lowest = edge.item(0, 0), edge.item(-1, 0), float(edge[:, 1].max()) + 1
        self.polygon(np.concatenate([edge, [(right, lowest + 2), (left, lowest + 2)]]), colour)
        if lowest < bottom:  # plain fills are much faster
            self.fill(Box(left, lowest, right - left, bottom - lowest), colour)

    def capsules(
        self, outlines: Floats, fill: Colour | None, edge: Colour | None = None, width: float = 1
    ) -> None:
        """Draw capsules from their outlines, as `capsule_outline` makes them.

        They are filled as one shape, so that a see-through colour is even where they overlap.
        """
        self._draw(outlines, _CAPSULE, fill, edge, width)

    def shade(self, ends: Floats, radii: Floats, colour: Colour) -> None:
        """Draw see-through bodies of capsules, each body in one even tone.

        `ends` has a pair of ends for each radius of each body: (bodies, radii, 2, 2).
        """
        clip = self.surface.get_clip()
        bodies = np.empty((len(ends), len(radii), 5))
        bodies[..., :4], bodies[..., 4] = ends.reshape(len(ends), -1, 4), radii
        self._shader.shade(bodies * self.scale, (clip.x, clip.y, clip.right, clip.bottom), colour)

    def picture(self, mipmaps: Sequence[np.ndarray], corners: Floats) -> None:
        """Draw a picture, from what `viewer.skinning.cutouts.mipmaps_of` makes of it.

        `corners` are where its top left, top right and bottom left corners go.
        """
        clip = self.surface.get_clip()
        paste(self.rgba, mipmaps, corners * self.scale, (clip.x, clip.y, clip.right, clip.bottom))

    def discs(
        self,
        centres: ArrayLike,
        radius: float | Point,
        fill: Colour | None,
        edge: Colour | None = None,
        width: float = 1,
    ) -> None:
        """Draw a disc at one point, or at each of several. Two radii make ellipses."""
        middles = np.asarray(centres, float).reshape(-1, 1, 2)
        self.capsules(middles + _DISC * radius, fill, edge, width)

    def line(
        self, points: ArrayLike, colour: Colour, width: float = 1, dashed: bool = False
    ) -> None:
        """Draw a line through these points."""
        if dashed:
            self._pen.set_dashes(0, [3 * self.scale, (4 + width) * self.scale])
        self._draw(points, None, None, colour, width)
        if dashed:
            self._pen.set_dashes(0, None)

    def segments(self, pairs: ArrayLike, colour: Colour, width: float = 1) -> None:
        """Draw a separate line between each pair of points."""
        self._draw(pairs, _MOVE + _LINE, None, colour, width)

    def curves(self, fours: ArrayLike, colour: Colour, width: float = 1) -> None:
        """Draw a cubic Bézier curve for each four points."""
        self._draw(fours, _MOVE + bytes(_QUARTER), None, colour, width)

    def text(
        self,
        words: str,
        at: Point,
        size: float = theme.BODY,
        colour: Colour = theme.INK,
        align: str = "left",
        bold: bool = False,
        max_width: float = 1e4,
    ) -> Box:
        """Draw one line of text, and return the box that it takes.

        `at` is at half the text's height. Text wider than `max_width` is cut, with an ellipsis.
        """
        pixels, room = round(size * self.scale), int(max_width * self.scale)
        picture = lettering(shortened(words, pixels, bold, room), pixels, bold, _bytes(colour))
        width, height = picture.get_size()
        left = round(at[0] * self.scale - width * {"left": 0, "centre": 0.5, "right": 1}[align])
        top = round(at[1] * self.scale - height / 2)
        self.surface.blit(picture, (left, top))
        box = Box(*(value / self.scale for value in (left, top, width, height)))
        self.written.append((words, box))
        return box

    def lines(
        self, lines: Sequence[str], at: Point, step: float, colour: Colour, **style: Any
    ) -> None:
        """Draw lines of text `step` apart, the first at a point. `style` is as for `text`."""
        for row, line in enumerate(lines):
            self.text(line, (at[0], at[1] + row * step), colour=colour, **style)

    def measure(self, words: str, size: float = theme.BODY, bold: bool = False) -> float:
        """Return the width that a line of text would take, in canvas units."""
        return text_width(printable(words), round(size * self.scale), bold) / self.scale

    def wrap(self, words: str, width: float, size: float = theme.BODY) -> list[str]:
        """Break text at its spaces into lines that fit a width."""
        lines: list[str] = []
        for word in words.split():
            if lines and self.measure(f"{lines[-1]} {word}", size) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _draw(
        self,
        given: ArrayLike,
        codes: bytes | None,
        fill: Colour | None,
        edge: Colour | None,
        width: float,
    ) -> None:
        """Fill and outline a path through Agg.

        `codes` are repeated for as many shapes as there are points for. None makes a line.
        """
        points = np.asarray(given, float).reshape(-1, 2)
        if not len(points):
            return
        steps = np.frombuffer(codes * (len(points) // len(codes)), np.uint8) if codes else None
        path: Any = _Path(points, steps, should_simplify=not codes and len(points) > 32)
        self._pen.set_linewidth(width * self.scale if edge else 0)
        if edge:
            self._pen.set_foreground(edge, isRGBA=True)
        self._agg.draw_path(self._pen, path, self._to_pixels, fill)

    def _pixels(self, box: Box) -> pygame.Rect:
        """Convert a box to pixels, without any part above or to the left of the picture.

        pygame would shift a fill that starts outside it.
        """
        x, y = max(round(box.x * self.scale), 0), max(round(box.y * self.scale), 0)
        right, bottom = round(box.right * self.scale), round(box.bottom * self.scale)
        return pygame.Rect(x, y, max(right - x, 0), max(bottom - y, 0))

    def _clip(self, area: pygame.Rect) -> None:
        """Keep both pygame's and Agg's drawing within an area."""
        self.surface.set_clip(area)
        self._pen.set_clip_rectangle(
            Bbox.from_bounds(area.x, self.size[1] - area.bottom, area.width, area.height)
        )


@functools.lru_cache(256)
def _bytes(colour: Colour) -> tuple[int, ...]:
    """Convert a colour to red, green and blue levels from 0 to 255."""
    return round(255 * colour[0]), round(255 * colour[1]), round(255 * colour[2])


@functools.lru_cache(16)
def _bands(height: int, top: Colour, bottom: Colour) -> list[tuple[int, int, tuple[int, ...]]]:
    """Split a gradient into flat bands, each with its first row, its height and its colour."""
    edges = np.linspace(0, height, _BANDS + 1).round().astype(int).tolist()
    return [
        (edges[n], edges[n + 1] - edges[n], _bytes(theme.mix(top, bottom, n / (_BANDS - 1))))
        for n in range(_BANDS)
    ]

"""Draws a body that wears pictures on the editor's board: its cut, and its bones over that."""

import functools

import numpy as np
from PIL import Image

from creatures import skins
from creatures.creature import Creature
from creatures.geometry import Vector
from numerics.records import Floats
from storage.pictures import enlarged, stored_picture
from viewer import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas
from viewer.drawing.creature_art import draw_figure, link_outlines
from viewer.figure import CreatureFigure, layers, own_colour
from viewer.skinning.cutouts import Cutout, corners_of, stacking_order

_LEAST_SIDE = 400  # pixels along a picture, which would be drawn blurred with fewer
_TINT = 90  # out of 255: the opacity of the colour that marks a link's part
_BACKING = theme.fade(theme.BLUE_INK, 0.35)  # the grid shows through it


def draw_backing(canvas: Canvas, camera: Camera, body: Creature) -> None:
    """Darken the board behind each picture, so that any white paper left in it stands out."""
    for skin in body.skins:
        (left, top), (right, bottom) = skins.extent(skin, body, body.links)
        frame = [(left, top), (right, top), (right, bottom), (left, bottom)]
        canvas.polygon(camera.place(frame), _BACKING)


def draw_whole_pictures(canvas: Canvas, camera: Camera, body: Creature) -> None:
    """Draw the pictures as they are, with each link's part of the skin in a tint of its own."""
    for skin in body.skins:
        corners = corners_of(*skins.extent(skin, body, body.links))
        canvas.picture(_whole(skin.image).mipmaps, camera.place(corners))
        if skin is body.skin and body.links:
            tints = _tints(body)
            canvas.picture(tints.mipmaps, camera.place(tints.corners))


def draw_skinned(canvas: Canvas, camera: Camera, figure: CreatureFigure) -> None:
    """Draw the pictures, in parts if the body has been posed, and see-through links over them."""
    body = figure.creature
    if any(link.bind for link in body.links):
        draw_figure(canvas, camera, figure, figure.rest, own_colour(body))
    else:
        draw_whole_pictures(canvas, camera, body)
    for row in range(len(body.links)):
        outlines = camera.place(link_outlines(figure, row))
        canvas.capsules(outlines, theme.fade(theme.PAPER, 0.4), theme.fade(theme.INK, 0.7))


def draw_frame(canvas: Canvas, camera: Camera, corners: list[Vector]) -> None:
    """Draw a picture's frame, with a handle at each corner."""
    if corners:
        canvas.line(camera.place([*corners, corners[0]]), theme.ACCENT, 1.2, dashed=True)
        canvas.discs(camera.place(corners), 6, theme.PAPER, theme.ACCENT, 2.2)


@functools.lru_cache(32)
def _whole(image: str) -> Cutout:
    """Wrap a stored picture in a cutout, only for its cached mipmaps. Its corners are unused."""
    nowhere: Floats = np.zeros((3, 2))
    return Cutout(enlarged(stored_picture(image), _LEAST_SIDE), nowhere)


@functools.lru_cache(2)
def _tints(body: Creature) -> Cutout:
    """Colour the skin's drawing by the link that owns each place."""
    from viewer.skinning.ownership import NOBODY, Ownership  # SciPy is slow to import

    ownership = Ownership(body, stacking_order(body, layers(body)))
    shape, owners = ownership.shape, ownership.owners.copy()
    for link in ownership.overlaid:
        owners[shape.gaps(link, shape.points, to_surface=True) < 0] = link
    palette = np.array([theme.series(link + 1)[:3] for link in range(len(body.links))])
    alpha = _TINT * (shape.solid & (owners != NOBODY))
    pixels = np.dstack([255 * palette[owners], alpha]).astype(np.uint8)
    rows, columns = owners.shape
    return Cutout(Image.fromarray(pixels), shape.in_metres(np.array([0, columns, 1j * rows])))

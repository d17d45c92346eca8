"""Puts a picture on a body or on one of its links, and moves, scales and retouches it.

`link` is the row of the link whose own picture is meant, or None for the creature's.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from creatures import skins
from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.parts import Skin
from storage.documents import Document
from storage.errors import InputError
from storage.pictures import compact_data_url, stored_picture
from storage.text import PICTURE_ENDINGS
from storage.validation import validate

_FIRST_SIZE = 0.8  # m along the longer side of a picture on an empty page
_ALIKE = 40  # out of 255: how far a colour may be from the one that was clicked on
_RIM = 5  # pixels: the widest soft edge of a mark


def names_a_picture(name: str) -> bool:
    return Path(name).suffix.lower() in PICTURE_ENDINGS


def skin_of(body: Creature, link: int | None) -> Skin | None:
    """Return the skin of the link in this row, or the whole body's if `link` is None."""
    return body.skin if link is None else body.links[link].skin


def with_skin(body: Creature, link: int | None, skin: Skin | None) -> Creature:
    """Give the body or a link this skin, or take its skin off."""
    if link is None:
        body = body.replace(skin=skin)
    else:
        links = (k.replace(skin=skin) if row == link else k for row, k in enumerate(body.links))
        body = body.replace(links=tuple(links))
    return body if body.skins else unbound(body)


def unbound(body: Creature) -> Creature:
    """Forget where the links lay on the picture, so that it is cut by where they are now."""
    return body.replace(links=tuple(link.replace(bind=None) for link in body.links))


def dressed(body: Creature, link: int | None, name: str) -> Creature:
    """Put on the picture in the file `name`, sized to its wearer or else to `_FIRST_SIZE`."""
    image, box = skins.read_picture(name.strip(), pictures=len(body.skins) + 1)
    skin = Skin(image=image, box=box)
    if not body.links:
        left, top, right, bottom = box
        scale = float(f"{max(right - left, bottom - top) / _FIRST_SIZE:.3g}")
        skin = skin.replace(origin=((left + right) / 2, float(bottom)), pixels_per_metre=scale)
    return pinned(with_skin(body if link is not None else unbound(body), link, skin))


def pinned(body: Creature) -> Creature:
    """Store each picture's origin and scale, since by default they would follow the links."""
    drawn = skins.as_bound(body)
    for link in (None, *range(len(body.links))):
        if (skin := skin_of(body, link)) and not (skin.origin and skin.pixels_per_metre):
            wearers = drawn.links if link is None else [drawn.links[link]]
            body = _placed_at(body, link, *skins.placed(skin, drawn, wearers))
    return body


def _placed_at(body: Creature, link: int | None, origin: Vector, scale: float) -> Creature:
    """Set the pixel of a picture that lies at (0, 0), and its pixels per metre, both rounded."""
    skin = skin_of(body, link)
    assert skin
    rounded = {"origin": [round(each, 2) for each in origin], "pixels_per_metre": f"{scale:.6g}"}
    return with_skin(body, link, validate(Skin, Document(skin.plain() | rounded)))


def corners(body: Creature, link: int | None) -> list[Vector]:
    """List a picture's corners, clockwise from its top left, m. Empty if there is no picture."""
    if (skin := skin_of(body, link)) is None:
        return []
    (left, top), (right, bottom) = skins.extent(skin, body, body.links)
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def middle(body: Creature, link: int | None) -> Vector:
    """Find the middle of a picture, m."""
    (left, top), _, (right, bottom), _ = corners(body, link)
    return (left + right) / 2, (top + bottom) / 2


def transformed(
    body: Creature, link: int | None, start: Vector, end: Vector, factor: float = 1.0
) -> Creature:
    """Move a picture so that its point at `start` comes to `end`, and scale it about there."""
    skin = skin_of(body, link)
    assert skin
    (x, y), scale = skins.placed(skin, body, body.links)
    column, row, scale = x + start[0] * scale, y - start[1] * scale, scale / factor
    return _placed_at(body, link, (column - end[0] * scale, row + end[1] * scale), scale)


def with_height(body: Creature, link: int | None, metres: float) -> Creature:
    """Scale a picture to this height, about the middle of its bottom edge."""
    if not 0 < metres < 1e4:
        raise InputError("must be above 0, and under 10,000")
    (left, top), _, (right, bottom), _ = corners(body, link)
    foot = (left + right) / 2, bottom
    return transformed(body, link, foot, foot, metres / (top - bottom))


def flipped(body: Creature, link: int | None) -> Creature:
    """Mirror a picture left to right, where it lies."""
    return _retouched(body, link, lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT))


def turned(body: Creature, link: int | None) -> Creature:
    """Turn a picture a quarter turn clockwise, about its middle."""
    before = middle(body, link)
    body = _retouched(body, link, lambda image: image.transpose(Image.Transpose.ROTATE_270))
    skin = skin_of(body, link)
    assert skin and skin.box
    left, top, right, bottom = skin.box
    body = with_skin(body, link, skin.replace(box=(top, left, bottom, right)))
    return transformed(body, link, middle(body, link), before)


def erased(body: Creature, link: int | None, first: Vector, second: Vector | None) -> Creature:
    """Rub out the box between two points, or with only one the patch of like colour there."""
    if not (frame := corners(body, link)):
        raise InputError("there is no picture to erase")

    def rub_out(image: Image.Image) -> Image.Image:
        shares = (np.array([first, second or first]) - frame[0]) / np.subtract(frame[2], frame[0])
        pixels, image = np.sort(shares * image.size, axis=0).astype(int), image.copy()
        if second:
            ImageDraw.Draw(image).rectangle(pixels.ravel().tolist(), (0, 0, 0, 0))
        elif ((shares >= 0) & (shares < 1)).all():
            image.paste((0, 0, 0, 0), mask=_patch(image, *pixels[0].tolist()))
        if image.getbbox() is None:
            raise InputError("that would erase the whole picture")
        return image

    return _retouched(body, link, rub_out)


def _patch(image: Image.Image, column: int, row: int) -> Image.Image:
    """Make a mask of the pixels that hang together with this one, and have about its colour."""
    from scipy import ndimage  # it is slow to import

    pixels = np.asarray(image).astype(np.int16)
    patches, _ = ndimage.label(np.abs(pixels - pixels[row, column]).max(axis=2) < _ALIKE)
    patch = (patches == patches[row, column]) & (pixels[row, column, 3] > 0)
    patch = ndimage.maximum_filter(patch, 3)  # with its pale fringe
    # A photographed mark also has a soft rim, which would stay behind as a ghost of it.
    solid = ndimage.binary_opening((pixels[..., 3] > 250) & ~patch, np.ones((2, 2)))
    rim = ndimage.maximum_filter(patch, 2 * _RIM + 1) & ~ndimage.maximum_filter(solid, 5)
    return Image.fromarray(patch | rim)


def _retouched(
    body: Creature, link: int | None, change: Callable[[Image.Image], Image.Image]
) -> Creature:
    """Change a picture's pixels, and store it again."""
    skin = skin_of(body, link)
    assert skin
    before = stored_picture(skin.image)
    if (after := change(before)) == before:
        return body
    image = compact_data_url(after, skins.picture_budget(len(body.skins)))
    return with_skin(body, link, skin.replace(image=image))

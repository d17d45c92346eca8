"""Bringing a creature's pictures into its data, and finding where they lie on its body."""

import functools
import math
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from creatures import geometry
from creatures.body import Body, SameKind
from creatures.geometry import Vector
from creatures.parts import Bind, Link, Skin
from storage import limits
from storage.documents import Document
from storage.errors import InputError, KeyPath

_ONE_PICTURE, _ALL_PICTURES = 200_000, 600_000  # bytes, as stored
_READ_AT = 1_500  # pixels across a picture, before it is trimmed to its drawing


def include_pictures(document: Document, *section: str) -> dict[str, str]:
    """Put each picture that a creature names into its data, in the place of the file's name.

    The creature is the document, or a section of it. Names count from the document's folder, or
    from the working one if `--set` gave them. Any other fault is left for the schema to find.
    Returns the name that each picture had, by its `data:` URL.
    """
    wearers = list(_wearers(document.get(*section) if section else document.data, section))
    names = {}
    for key, wearer in wearers:
        given = wearer.get("skin")
        skin = Document(dict(given) if isinstance(given, dict) else {"image": given})
        image, key = skin.get("image"), (*key, "skin", "image")
        if not isinstance(image, str) or (image.startswith("data:") and skin.get("box")):
            continue
        folder = document.file.parent if document.file and not document.was_set(key) else Path()
        try:
            keep_paper = TypeAdapter(bool).validate_python(skin.get("keep_paper") or False)
            url, box = read_picture(image, folder, keep_paper, len(wearers))
        except ValidationError:
            raise document.error((*key[:-1], "keep_paper"), "expected true or false") from None
        except InputError as error:
            raise document.error(key, str(error)) from None
        skin.put("image", url)
        skin.put("box", box)
        wearer.put("skin", skin.data)
        names[url] = image
    return names


def _wearers(body: Any, key: KeyPath) -> Iterator[tuple[KeyPath, Document]]:
    """The key and the data of a creature that has a `skin`, and of each such link."""
    if isinstance(body, dict):
        if Document(body).get("skin") is not None:
            yield key, Document(body)
        links = Document(body).get("links")
        for index, link in enumerate(links if isinstance(links, list) else ()):
            yield from _wearers(link, (*key, "links", index))


def read_picture(
    image: str, folder: Path = Path(), keep_paper: bool = False, pictures: int = 1
) -> tuple[str, tuple[int, ...]]:
    """A skin's `image` and `box`, from a file or a `data:` URL. `pictures` share one byte limit."""
    from storage.pictures import data_url_bytes, is_data_url, picture_bytes  # few need Pillow

    path = None if is_data_url(image) else _picture_path(image, folder)
    try:
        content = picture_bytes(path) if path else data_url_bytes(image)
        return _trimmed(content, keep_paper, picture_budget(pictures))
    except InputError as error:
        raise InputError(error.problem, file=path) from None


def picture_budget(pictures: int) -> int:
    """The most bytes in which one of a creature's pictures is stored, if it has so many."""
    return min(_ONE_PICTURE, _ALL_PICTURES // pictures)


def _picture_path(name: str, folder: Path) -> Path:
    """The file that a name stands for. As other paths may, it may have a `~` and backslashes."""
    typed, slashed = (folder / os.path.expanduser(k) for k in (name, name.replace("\\", "/")))  # noqa: PTH111
    return typed if os.path.exists(typed) else slashed  # noqa: PTH110 (these never raise)


@functools.lru_cache(4)  # one command may read its creature several times
def _trimmed(content: bytes, keep_paper: bool, most_bytes: int) -> tuple[str, tuple[int, ...]]:
    """The drawing in a picture's file as a small `data:` URL, and its box in the file's pixels.

    A wholly opaque picture first loses its paper background, unless `keep_paper`. `most_bytes`
    bounds the compressed picture, before base64 makes it a third longer.
    """
    from storage.pictures import compact_data_url, decode_picture

    picture, size = decode_picture(content, _READ_AT)
    if (
        not keep_paper
        and picture.getchannel("A").histogram()[255] == picture.width * picture.height
    ):
        from creatures.paper import without_paper  # SciPy is slow to import

        picture = without_paper(picture)
    if (box := picture.getbbox()) is None:
        raise InputError("the picture is wholly see-through")
    drawing = picture.crop(box)
    drawing.thumbnail((limits.PICTURE_SIDE, limits.PICTURE_SIDE))
    in_file = (round(edge * size[i % 2] / picture.size[i % 2]) for i, edge in enumerate(box))
    return compact_data_url(drawing, most_bytes), tuple(in_file)


def placed(skin: Skin, body: Body, wearers: Sequence[Link]) -> tuple[Vector, float]:
    """A skin's `origin` and `pixels_per_metre`. By default its drawing covers these links."""
    left, top, right, bottom = _box(skin)
    if skin.origin and skin.pixels_per_metre:
        return skin.origin, skin.pixels_per_metre
    ends = [(end, c.radius) for k in wearers for c in geometry.capsules(body, k) for end in c[:2]]
    low = [min(end[axis] - radius for end, radius in ends) for axis in (0, 1)]
    high = [max(end[axis] + radius for end, radius in ends) for axis in (0, 1)]
    covering = min((right - left) / (high[0] - low[0]), (bottom - top) / (high[1] - low[1]))
    scale = skin.pixels_per_metre or covering
    lined_up = (left + right - scale * (low[0] + high[0])) / 2, bottom + scale * low[1]
    return skin.origin or lined_up, scale


def extent(skin: Skin, body: Body, wearers: Sequence[Link]) -> tuple[Vector, Vector]:
    """Where the top left and bottom right corners of a skin's stored picture are, m."""
    (x, y), scale = placed(skin, body, wearers)
    left, top, right, bottom = _box(skin)
    return ((left - x) / scale, (y - top) / scale), ((right - x) / scale, (y - bottom) / scale)


def _box(skin: Skin) -> tuple[int, ...]:
    """The skin's left, top, right and bottom in pixels: its `box`, or else the whole picture."""
    from storage.pictures import stored_picture

    return skin.box or (0, 0, *stored_picture(skin.image).size)


def bound(body: SameKind, names: Collection[str]) -> SameKind:
    """A copy whose named links keep their present ends as a `bind`, so pictures follow them."""

    def fixed(link: Link) -> Link:
        if link.bind or link.name not in names:
            return link
        return link.replace(bind=Bind.model_validate({"from": link.from_, "to": link.to}))

    return body.replace(links=tuple(map(fixed, body.links))) if body.skins else body


def as_bound(body: SameKind) -> SameKind:
    """The body in the pose and the proportions in which it lies on its pictures."""
    if not any(link.bind for link in body.links):
        return body

    # Rounded to about a thousandth of its size, a body comes back the same from any pose.
    digits = 2 - math.floor(math.log10(geometry.mean_link_length(body)))

    def back(name: str, point: Vector) -> Vector:
        link = body.link(name)
        x, y = carried(point, link, link.bind or link)
        return round(x, digits), round(y, digits)

    hinges = (j.replace(at=j.at and back(j.child, j.at), angle=0.0) for j in body.joints)
    links = (link.replace(bind=None) for link in body.redrawn(back).links)
    return body.replace(links=tuple(links), joints=tuple(hinges))


def carried(point: Vector, before: Link | Bind, after: Link | Bind) -> Vector:
    """Where a point goes with a link that is moved, turned and stretched along its length."""
    old, new = (complex(*each.to) - complex(*each.from_) for each in (before, after))
    offset = complex(*point) - complex(*before.from_)
    if old and new:
        along = offset / old
        offset = new * complex(along.real, along.imag * abs(old) / abs(new))
    return after.from_[0] + offset.real, after.from_[1] + offset.imag

"""Assembles a binary glTF 2.0 file: nodes, meshes of capsules, pictures, and animation channels."""

import json
import re
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from numerics.records import Floats
from storage.pictures import png_bytes
from viewer.theme import Colour

_FLOAT, _UNSIGNED_SHORT = 5126, 5123
_VERTICES, _INDICES = 34962, 34963  # what a buffer view is bound as
_CLAMP, _UNLIT = 33071, "KHR_materials_unlit"
_BLEED = 4  # texels beyond a picture's edge that get its colour
_AROUND, _RINGS = 20, 6  # a capsule's facets: round its axis, and from a cap's pole to its rim
# Godot drops or replaces a node whose name ends in one of these words after a `-` or a `_`, or has
# one after a `$`. It takes no notice of digits and signs at the end.
_WORDS = "noimp|(?:conv)?col(?:only)?|occ(?:only)?|navmesh|rigid(?:only)?|vehicle|wheel"
_GODOT_HINT = re.compile(rf"[-_]+(?=(?:{_WORDS})[^a-z]*$)|\$(?={_WORDS})", re.IGNORECASE)


class Solid(NamedTuple):
    """Describes a capsule whose axis lies across z. Points are in its node's frame, m."""

    a: Floats
    b: Floats
    radius: float
    colour: Colour
    z: float = 0.0
    flatness: float = 1.0  # its thickness along z, over its diameter


class Card(NamedTuple):
    """Describes a flat picture that lies across z. Points are in its node's frame, m."""

    image: Image.Image
    corners: Floats  # its top left, top right and bottom left
    z: float


class Glb:
    """Collects the parts of one file. Each method that adds one returns its index."""

    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._binary = bytearray()
        self._materials: dict[Colour, int] = {}

    def node(
        self,
        name: str,
        parent: int | None,
        solids: Sequence[Solid] = (),
        card: Card | None = None,
        **properties: Any,
    ) -> int:
        """Add a node under `parent`, with a mesh of these solids and this card, if any.

        A name such as "back-wheel", which Godot reads as an import hint, becomes "back wheel".
        """
        name = _GODOT_HINT.sub(" ", name)
        colours = dict.fromkeys(solid.colour for solid in solids)
        primitives = [self._primitive([s for s in solids if s.colour == c]) for c in colours]
        if card:
            primitives.append(self._card_primitive(card))
        if primitives:
            properties["mesh"] = self._add("meshes", name=name, primitives=primitives)
        index = self._add("nodes", name=name, **properties)
        if parent is not None:
            self._lists["nodes"][parent].setdefault("children", []).append(index)
        return index

    def keys(self, values: Floats) -> int:
        """Add an accessor of times, translations or rotations, which animations may share."""
        return self._accessor(values.astype("<f4"))

    def animation(
        self,
        name: str,
        times: int,
        channels: Sequence[tuple[int, str, int]],
        extras: dict[str, Any],
    ) -> None:
        """Add an animation. A channel is a node, the property that it moves, and its keys."""
        self._add(
            "animations",
            name=name,
            extras=extras,
            samplers=[{"input": times, "output": keys} for _, _, keys in channels],
            channels=[
                {"sampler": index, "target": {"node": node, "path": path}}
                for index, (node, path, _) in enumerate(channels)
            ],
        )

    def to_bytes(self) -> bytes:
        """Return the whole file. The first node is the scene's root."""
        document = {
            "asset": {"version": "2.0", "generator": "evogait"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "buffers": [{"byteLength": len(self._binary)}],
            **self._lists,
            **({"extensionsUsed": [_UNLIT]} if "textures" in self._lists else {}),
        }
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = (text, b"JSON"), (bytes(self._binary), b"BIN\0")
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for data, kind in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _add(self, kind: str, **properties: Any) -> int:
        """Append an entry to one of the file's lists, such as "nodes", and return its index."""
        self._lists[kind].append(properties)
        return len(self._lists[kind]) - 1

    def _view(self, content: bytes, **properties: int) -> int:
        """Append bytes to the binary chunk, with a buffer view of them."""
        place = {"byteOffset": len(self._binary), "byteLength": len(content)}
        self._binary += content + bytes(-len(content) % 4)
        return self._add("bufferViews", buffer=0, **place, **properties)

    def _accessor(self, values: np.ndarray, **view: int) -> int:
        """Append an array to the binary chunk, with a buffer view and an accessor for it."""
        rows = values.reshape(len(values), -1)
        return self._add(
            "accessors",
            bufferView=self._view(rows.tobytes(), **view),
            componentType=_FLOAT if rows.dtype.kind == "f" else _UNSIGNED_SHORT,
            type="SCALAR" if values.ndim == 1 else f"VEC{rows.shape[1]}",
            count=len(rows),
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def _primitive(self, solids: Sequence[Solid]) -> dict[str, Any]:
        """Make one mesh primitive of solids that have one colour."""
        points, normals = (
            np.concatenate(each) for each in zip(*map(_surface, solids), strict=True)
        )
        firsts = np.arange(len(solids)) * (len(points) // len(solids))
        indices = (firsts[:, None] + _triangles()).ravel()
        return {
            "attributes": {
                "POSITION": self._accessor(points.astype("<f4"), target=_VERTICES),
                "NORMAL": self._accessor(normals.astype("<f4"), target=_VERTICES),
            },
            "indices": self._accessor(indices.astype("<u2"), target=_INDICES),
            "material": self._material(solids[0].colour),
        }

    def _card_primitive(self, card: Card) -> dict[str, Any]:
        """Make a rectangle that shows a picture from both sides, unlit, and cut to its outline."""
        shares = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], "<f4")
        corners = card.corners[0] + shares @ (card.corners[1:] - card.corners[0])
        points = np.column_stack([corners, np.full(4, card.z)])
        picture = self._view(png_bytes(_as_texture(card.image)))
        texture = self._add(
            "textures",
            source=self._add("images", bufferView=picture, mimeType="image/png"),
            sampler=self._add("samplers", wrapS=_CLAMP, wrapT=_CLAMP),
        )
        return {
            "attributes": {
                "POSITION": self._accessor(points.astype("<f4"), target=_VERTICES),
                "TEXCOORD_0": self._accessor(shares, target=_VERTICES),
            },
            "indices": self._accessor(np.array([0, 2, 1, 1, 2, 3], "<u2"), target=_INDICES),
            "material": self._add(
                "materials",
                pbrMetallicRoughness={"baseColorTexture": {"index": texture}, "metallicFactor": 0},
                alphaMode="MASK",  # engines sort blended ones by their middles, in the wrong order
                doubleSided=True,
                extensions={_UNLIT: {}},
            ),
        }

    def _material(self, colour: Colour) -> int:
        """Return the index of a colour's material, which is added on its first use."""
        if colour not in self._materials:
            shown = np.array(colour[:3])  # sRGB, where glTF wants linear light
            linear = np.where(shown > 0.04045, ((shown + 0.055) / 1.055) ** 2.4, shown / 12.92)
            surface = {"baseColorFactor": [*linear.clip(0, 1).tolist(), 1], "metallicFactor": 0}
            self._materials[colour] = self._add(
                "materials", pbrMetallicRoughness=surface | {"roughnessFactor": 0.6}
            )
        return self._materials[colour]


def _as_texture(image: Image.Image) -> Image.Image:
    """Resize a picture to powers of two, and spread its colours out, so its edge is not dark."""
    from scipy import ndimage  # it is slow to import

    width, height = (2 ** round(np.log2(side) + 0.2) for side in image.size)
    pixels = np.array(image.resize((width, height), Image.Resampling.BICUBIC))
    # Each nearly clear texel takes the colour of the nearest visible one, or black if that is far.
    far, nearest = ndimage.distance_transform_edt(pixels[..., 3] < 32, return_indices=True)
    pixels[..., :3] = pixels[(*nearest, slice(3))] * (far <= _BLEED)[..., None]
    return Image.fromarray(pixels)


def _surface(solid: Solid) -> tuple[Floats, Floats]:
    """Return a solid's points and normals, ring by ring from the pole at `a` to that at `b`."""
    length = np.hypot(*(solid.b - solid.a))
    x, y = (solid.b - solid.a) / length if length else (1.0, 0.0)
    quarter = np.linspace(0, np.pi / 2, _RINGS + 1)
    polar = np.concatenate([quarter, quarter + np.pi / 2])[:, None, None]
    turn = np.linspace(0, 2 * np.pi, _AROUND, endpoint=False)[:, None]
    across = np.cos(turn) * (-y, x, 0) + np.sin(turn) * (0, 0, 1)
    outwards = -np.cos(polar) * (x, y, 0) + np.sin(polar) * across
    centres = np.repeat([(*solid.a, solid.z), (*solid.b, solid.z)], _RINGS + 1, axis=0)[:, None]
    squash = np.array([1, 1, solid.flatness])
    normals = (outwards / squash).reshape(-1, 3)
    points = (centres + solid.radius * outwards * squash).reshape(-1, 3)
    return points, normals / np.linalg.norm(normals, axis=1, keepdims=True)


def _triangles() -> np.ndarray:
    """Index one capsule's triangles, counter-clockwise from outside. A polar facet has one."""
    grid = np.arange(2 * (_RINGS + 1) * _AROUND).reshape(-1, _AROUND)
    beside = np.roll(grid, -1, axis=1)
    lower = np.stack([grid[1:-1], beside[1:-1], beside[2:]], axis=-1)
    upper = np.stack([grid[:-2], beside[1:-1], grid[1:-1]], axis=-1)
    return np.concatenate([lower, upper]).ravel()

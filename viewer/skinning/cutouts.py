"""Gives each link of a creature the picture that it wears, and its place. It needs no pygame."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from creatures import geometry, skins
from creatures.body_plans import plan_of
from creatures.creature import Creature
from creatures.link_tree import LinkTree
from creatures.parts import Link
from numerics.records import Floats
from storage.pictures import enlarged, stored_picture

_SHADE = 0.72  # of its brightness, which a far limb keeps
_LEAST_SIDE = 128  # pixels along a link's own picture, which would be drawn blurred with fewer
_COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True, eq=False)
class Cutout:
    """Holds the RGBA picture that moves with a link."""

    image: Image.Image
    corners: Floats  # its top left, top right and bottom left, as the creature is drawn, m

    @functools.cached_property
    def rim(self) -> Floats:
        """Find its outermost visible point in each of 16 directions, as drawn, m."""
        visible = np.asarray(self.image.getchannel("A").reduce(2)) > 0
        shares = (np.argwhere(visible)[:, ::-1] + 0.5) / visible.shape[::-1]
        points = self.corners[0] + shares @ (self.corners[1:] - self.corners[0])
        return points[(points @ [_COMPASS.real, _COMPASS.imag]).argmax(axis=0)]

    @functools.cached_property
    def mipmaps(self) -> list[np.ndarray]:
        return mipmaps_of(self.image)


def mipmaps_of(image: Image.Image) -> list[np.ndarray]:
    """Make ever halved copies of a picture, to draw it small without shimmer.

    Each has a clear margin, and 32 bits to a pixel, with premultiplied alpha.
    """
    copies = [image.convert("RGBa")]
    while min(copies[-1].size) >= 8:
        half = copies[-1].width // 2, copies[-1].height // 2
        copies.append(copies[-1].resize(half, Image.Resampling.HAMMING))
    rows = (np.frombuffer(each.tobytes(), "<u4").reshape(each.size[::-1]) for each in copies)
    return [np.pad(each, 1) for each in rows]


def corners_of(top_left: Sequence[float], bottom_right: Sequence[float]) -> Floats:
    """Return the three corners that place an upright picture."""
    return np.array([top_left, (bottom_right[0], top_left[1]), (top_left[0], bottom_right[1])])


def cutouts_of(creature: Creature, layers: Sequence[int]) -> dict[int, Cutout]:
    """Make the cutout of each link that wears a picture. The keys are the links.

    A link that lies on one drawn limb with a nearer link wears that one's cutout, in shade.
    """
    body = skins.as_bound(creature)
    cut, twins = _cut(body, tuple(layers))
    found = {}
    for index, link in enumerate(creature.links):
        source = index if index in cut else twins.get(index, index)
        if source in cut:
            image, corners = cut[source]
            corners = np.array([skins.carried(each, body.links[source], link) for each in corners])
            in_shade = index in twins and (source != index or _wear_the_same(body, index, twins))
            found[index] = Cutout(_shaded(image) if in_shade else image, corners)
    return found


def _wear_the_same(body: Creature, link: int, twins: dict[int, int]) -> bool:
    """Tell whether a link and its nearer twin both have the same picture of their own."""
    far, near = body.links[link].skin, body.links[twins[link]].skin
    return bool(far and near and far.image == near.image)


@functools.lru_cache(8)
def _cut(
    body: Creature, layers: tuple[int, ...]
) -> tuple[dict[int, tuple[Image.Image, Floats]], dict[int, int]]:
    """Return each link's picture and its corners, and a map from far links to their near twins."""
    from viewer.skinning.cutting import cut_out  # SciPy is slow to import
    from viewer.skinning.ownership import Ownership, nearer_twins

    order = stacking_order(body, layers)
    if body.skin:
        ownership = Ownership(body, order)
        cut = {link: part for link in ownership.links if (part := cut_out(ownership, link))}
        twins = ownership.twins
    else:
        cut, twins = {}, nearer_twins(body, order)
    for index, link in enumerate(body.links):
        if link.skin:
            corners = corners_of(*skins.extent(link.skin, body, [link]))
            cut[index] = enlarged(stored_picture(link.skin.image), _LEAST_SIDE), corners
    return cut, twins


def _is_wheel(body: Creature, link: Link) -> bool:
    """Tell whether a link is a disc that is held by its middle."""
    return not link.length and any(
        geometry.wheel_of(body, joint) is link for joint in body.joints if joint.child == link.name
    )


def _shaded(image: Image.Image) -> Image.Image:
    """Darken an RGBA picture to `_SHADE`, and leave its alpha as it is."""
    return image.point([round(_SHADE * level) for level in range(256)] * 3 + list(range(256)))


def stacking_order(body: Creature, layers: Sequence[int]) -> list[int]:
    """List the links of a creature that wears a skin, from the back to the front.

    Each link tucks under the one that carries it, so that the trunk's picture stays whole. Only
    wheels and near arms lie over the trunk.
    """
    plan = plan_of(body)
    inwards = LinkTree(body, plan.trunk if plan else body.links[0].name).order[::-1]
    legs = {name for leg in plan.legs for name in leg.links} if plan else set()

    def place(index: int) -> tuple[int, int, int]:
        link, layer = body.links[index], layers[index]
        in_front = (layer > 0 and link.name not in legs) or _is_wheel(body, link)
        # From the back: far limbs, the other legs, the trunk, and then wheels and near arms.
        tier = 0 if layer < 0 else 3 if in_front else 1 if link.name in legs else 2
        return tier, layer, inwards.index(link.name) if link.name in inwards else -1

    return sorted(range(len(body.links)), key=place)

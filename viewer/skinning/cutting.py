"""Cuts a link's part out of a creature's skin.

Each part has a sleeve, which carries its limb on under its parent and round the hinge, outline and
all. It is hidden as the creature is drawn, and fills the gap when the joint bends.
"""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from creatures.paper import Mask
from numerics.records import Floats
from viewer.skinning.ownership import Ownership
from viewer.skinning.silhouette import pixel_centres, spread, values_at

_MARGIN = 3  # pixels of the grid around a part
_TIGHT, _LOOSE = 0.3, 0.05  # a part ends at its cut, but tucks under its parent to hide the seam
_CLEAR_OF_THE_BODY = 2  # pixels of the grid down a limb, by which the body's outline is past
_SAMPLED = np.linspace(-0.5, 1.5, 5)  # pixels along a limb, from which its cross-section is taken


class _CrossSection(NamedTuple):
    """Holds the colours across a limb, from one side of its bone to the other."""

    offsets: Floats  # from the bone, in pixels of the grid
    colours: Floats  # RGBA, at each offset


def cut_out(ownership: Ownership, link: int) -> tuple[Image.Image, Floats] | None:
    """Cut out a link's part, with its top left, top right and bottom left corners, m.

    It is None for a link that lies off the drawing.
    """
    shape = ownership.shape
    if link in ownership.overlaid:
        section, wanted = None, shape.gaps(link, shape.points, to_surface=True) < 1
    else:
        section, wanted = _cross_section(ownership, link), shape.solid & (ownership.owners == link)
    if section:
        wanted |= np.abs(_offsets(ownership, link, shape.points)) < np.abs(section.offsets).max()
    if not wanted.any():
        return None
    crop = _Crop(ownership, wanted)
    image = crop.capsules(link) if link in ownership.overlaid else crop.patch(link, section)
    if (box := image.getbbox()) is None:
        return None
    left, top, right, bottom = box
    corners = np.array([complex(left, top), complex(right, top), complex(left, bottom)])
    return image.crop(box), shape.in_metres(crop.corner + corners / shape.fine)


class _Crop:
    """Holds the pixels of the picture that lie around one part."""

    def __init__(self, ownership: Ownership, wanted: Mask) -> None:
        """Crop the picture to the `wanted` cells of the silhouette's grid, with a margin."""
        self._ownership, self._shape, fine = ownership, ownership.shape, ownership.shape.fine
        around = ndimage.maximum_filter(wanted, 2 * _MARGIN + 1)
        self._cells = rows, columns = ndimage.find_objects(around.astype(int))[0]
        box = columns.start * fine, rows.start * fine, columns.stop * fine, rows.stop * fine
        self._pixels = np.array(self._shape.picture.crop(box))
        self.corner = complex(columns.start, rows.start)  # on the grid
        self._points = self.corner + pixel_centres(self._pixels.shape) / fine

    def capsules(self, link: int) -> Image.Image:
        """Keep what lies within a link's capsules."""
        gaps = self._shape.gaps(link, self._points, to_surface=True) * self._shape.fine
        return _faded(self._pixels, (0.5 - gaps).clip(0, 1))

    def patch(self, link: int, section: _CrossSection | None) -> Image.Image:
        """Cut out the pixels that a link owns, over a sleeve that extends it under its parent."""
        self._paint_out_overlaid()
        under = self._share(_carriers(self._ownership, link), _LOOSE)
        tucked = under * self._share([link], _LOOSE)
        own = _faded(self._pixels, np.maximum(self._share([link], _TIGHT), tucked))
        if section is None:
            return own
        hidden = under * (self._pixels[..., 3] / 255)
        offsets = _offsets(self._ownership, link, self._points[hidden > 0])
        sleeve = np.zeros_like(self._pixels)
        for channel, levels in enumerate(section.colours.T):
            sleeve[hidden > 0, channel] = np.interp(offsets, section.offsets, levels, 0, 0)
        return Image.alpha_composite(_faded(sleeve, hidden), own)

    def _share(self, links: list[int], edge: float) -> Floats:
        """Return how much of each pixel these links own. A lower `edge` reaches farther."""
        owned = np.isin(self._ownership.owners[self._cells], links).astype(np.float32)
        smooth = Image.fromarray(ndimage.gaussian_filter(owned, 0.8))
        enlarged = smooth.resize(self._points.shape[::-1], Image.Resampling.BILINEAR)
        return ((np.asarray(enlarged) - edge) * 1.5 * self._shape.fine).clip(0, 1)

    def _paint_out_overlaid(self) -> None:
        """Paint over any arm that was drawn on these pixels, in the colours around it."""
        covered = np.zeros(self._shape.points[self._cells].shape, bool)
        for link in self._ownership.overlaid:
            covered |= (
                self._shape.gaps(link, self._shape.points[self._cells], to_surface=True) < 0.7
            )
        covered = covered.repeat(self._shape.fine, 0).repeat(self._shape.fine, 1)
        showing = ~covered & (self._pixels[..., 3] > 127)
        if covered.any() and showing.any():
            around = ndimage.uniform_filter(spread(self._pixels[..., :3], showing), (9, 9, 1))
            self._pixels[covered, :3] = around[covered]


def _faded(pixels: np.ndarray, shares: Floats) -> Image.Image:
    """Make a picture of RGBA pixels, each with this share of its opacity."""
    alpha = (pixels[..., 3] * shares).round().astype(np.uint8)
    return Image.fromarray(np.dstack([pixels[..., :3] * (alpha[..., None] > 0), alpha]))


def _carriers(ownership: Ownership, link: int) -> list[int]:
    """List the links from this one's parent to the trunk."""
    names = [ownership.shape.body.links[link].name]
    while names[-1] in ownership.tree.inner:
        names.append(ownership.tree.inner[names[-1]])
    return list(map(ownership.wearer, names[1:]))


def _bone(ownership: Ownership, link: int) -> tuple[complex, complex]:
    """Return a link's hinge on the grid, and the vector from there to its tip."""
    shape, tree, name = ownership.shape, ownership.tree, ownership.shape.body.links[link].name
    hinge = shape.on_grid(tree.hinge(name))
    return hinge, (shape.on_grid(tree.tip(name)) - hinge) or 1


def _offsets(ownership: Ownership, link: int, points: Any) -> Floats:
    """Measure each point's distance from a link's bone, with a sign for the side that it is on."""
    hinge, bone = _bone(ownership, link)
    local = (points - hinge) / bone
    return np.copysign(np.abs(local - local.real.clip(0, 1)) * abs(bone), local.imag)


def _cross_section(ownership: Ownership, link: int) -> _CrossSection | None:
    """Sample a limb where it first stands clear of the rest. The trunk has no cross-section.

    A link that lies wholly within the body, as a thigh may, takes that of the link beyond it.
    """
    shape, name = ownership.shape, ownership.shape.body.links[link].name
    if name not in ownership.tree.inner:
        return None
    (hinge, bone), reach = _bone(ownership, link), int(2 * shape.radii.max()) + 2
    way, across = ownership.straight_cuts.get(link, bone / abs(bone)), np.arange(-reach, reach + 1)
    steps = np.arange(min(abs(bone), max(shape.solid.shape)))
    lines = hinge + way * (steps[:, None] + 1j * across)
    solid = values_at(shape.solid, lines)
    own = solid & (values_at(ownership.owners, lines) == link)
    found = []  # for each line across the limb: whether other parts touch it, its step, its ends
    for step in np.flatnonzero(own[:, reach // 2 : -reach // 2].any(axis=1)).tolist():
        runs = [each[0] for each in ndimage.find_objects(ndimage.label(own[step])[0])]
        run = min(runs, key=lambda run: np.abs(across[run]).min())
        is_clear = not solid[step, [max(run.start - 1, 0), min(run.stop, 2 * reach)]].any()
        found.append((not is_clear, step, across[run][0], across[run][-1]))
        if is_clear:
            break
    if not found or min(found)[0]:  # no line stands clear
        beyond = (
            _cross_section(ownership, ownership.wearer(k)) for k in ownership.tree.outer[name]
        )
        if (theirs := next(filter(None, beyond), None)) or not found:
            return theirs
        found = [max(found, key=lambda line: line[3] - line[2])]  # the widest
    _, step, first, last = min(found)
    offsets = np.arange(first - 2, last + 2, 1 / shape.fine)
    step += 0 if link in ownership.straight_cuts else _CLEAR_OF_THE_BODY
    samples = hinge + way * (step + _SAMPLED[:, None] + 1j * offsets)
    colours = values_at(np.asarray(shape.picture), samples * shape.fine)
    return _CrossSection(offsets, np.median(colours, axis=0))

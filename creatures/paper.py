"""Lifting a drawing off the plain paper that it was photographed or scanned on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

Mask = NDArray[np.bool_]
Levels = NDArray[np.float32]
"""Logarithms of red, green and blue, in which a shadow is a shift and not a change of contrast."""

_SURVEY = 384  # pixels across the copy in which the sheet is looked for
_STEEPEST = 0.02  # change of level in a pixel of that copy, on bare paper
_TINT = 0.1  # by which bare paper's hue may stray from its usual one
_LEAST_SHEET = 0.2  # of the picture
_BARE_RIM = 0.6  # of a sheet's rim is bare paper
_BLURS_ACROSS = 1500  # the picture's longer side, in sigmas of the blur that smooths ink and edges
_FAINTEST = 0.1  # difference in level between ink and paper
# Half the widest gap that is bridged in any outline, and in that of a large area such as a body,
# in shares of the picture's longer side. A wide bridge would fill the space between two legs.
_SMALL_GAP, _LARGE_GAP = 0.003, 0.01
_ROOMY = 2.5  # large gaps: the least radius of a large area
_NEAR = 0.02  # of that side: half the farthest that a small mark may lie from the drawing
_PALE = 0.4  # spread of the levels of white paper under a coloured lamp
_DIMMEST = 110  # out of 255: white paper in a poor light
_DARK_LIFT = 16  # added before the logarithm, which would magnify the noise in black


class _Sheet(NamedTuple):
    """Says where a sheet of paper is in a picture."""

    area: Mask  # with what is drawn on it
    bare: Mask


def without_paper(picture: Image.Image) -> Image.Image:
    """The RGBA picture with its paper see-through. It is unchanged if it shows no drawing on any.

    White within an outline stays. A table around the sheet goes, and so do stray marks.
    """
    scale = _SURVEY / max(picture.size)
    size = max(round(picture.width * scale), 8), max(round(picture.height * scale), 8)
    survey = _levels(picture.resize(size, Image.Resampling.BOX))
    if (sheet := _find_sheet(survey)) is None:
        return picture
    paper = _enlarged(_paper_levels(survey, sheet.bare), picture.size)
    on_sheet, bare = np.moveaxis(_enlarged(np.dstack(sheet), picture.size) > 0.5, 2, 0)
    levels, side = _levels(picture), max(picture.size)
    contrast = ndimage.gaussian_filter(np.abs(levels - paper).max(axis=2), side / _BLURS_ACROSS)
    ink = on_sheet & (contrast > max(_FAINTEST, 3 * float(np.median(contrast[bare]))))
    small, large = round(_SMALL_GAP * side), round(_LARGE_GAP * side)
    inside = _enclosed(ink, small, radius=0) | _enclosed(ink, large, round(_ROOMY * large))
    drawing = _main_drawing(without_holes(ink | inside), round(_NEAR * side))
    if not drawing.any():
        return picture
    pixels = np.array(picture)
    usual = np.median(survey[sheet.bare], axis=0)
    if np.ptp(usual) < _PALE and usual.min() > np.log(_DIMMEST + _DARK_LIFT):
        # The paper is white, so undo the lamp's colour and the shadows.
        lit_evenly = (255 + _DARK_LIFT) * np.exp(levels - paper) - _DARK_LIFT
        pixels[..., :3] = lit_evenly.round().clip(0, 255)
    # The outermost pixel of a stroke is mostly paper, and would show as a pale fringe.
    cover = ndimage.gaussian_filter(drawing.astype(np.float32), side / _BLURS_ACROSS)
    pixels[..., 3] = 255 * (2.5 * cover - 1.4).clip(0, 1)
    return Image.fromarray(pixels)


def _levels(picture: Image.Image) -> Levels:
    """The logarithm of each pixel's red, green and blue, each first raised by `_DARK_LIFT`."""
    return np.log(np.asarray(picture, np.float32)[..., :3] + _DARK_LIFT)


def _find_sheet(levels: Levels) -> _Sheet | None:
    """Find the sheet: a large, smooth, convex area that runs all round something else.

    A table under the sheet is such an area too, so the brighter one is preferred.
    """
    slopes = [ndimage.gaussian_gradient_magnitude(levels[..., each], 1.0) for each in range(3)]
    areas, _ = ndimage.label(np.max(slopes, axis=0) < _STEEPEST)
    hues, sheets = levels - levels.mean(axis=2, keepdims=True), []
    for label in np.flatnonzero(np.bincount(areas.ravel())[1:] > areas.size / 20) + 1:  # over 5%
        bare = areas == label
        bare &= np.abs(hues - np.median(hues[bare], axis=0)).max(axis=2) < _TINT
        if bare.mean() < _LEAST_SHEET / 5:
            continue
        area = _convex_hull(bare)
        rim = area & ~ndimage.binary_erosion(area, iterations=2)
        drawn_on = ndimage.binary_erosion(area, iterations=3) & ~bare
        if area.mean() > _LEAST_SHEET and bare[rim].mean() > _BARE_RIM and drawn_on.any():
            sheets.append(_Sheet(area, bare))
    return max(
        sheets, key=lambda s: s.area.mean() * np.exp(4 * levels[s.bare].mean()), default=None
    )


def _convex_hull(mask: Mask) -> Mask:
    """A mask of the smallest convex area that holds all of this one."""
    points = np.argwhere(mask & ~ndimage.binary_erosion(mask))[:, ::-1]
    hull = Image.new("1", mask.shape[::-1])
    corners = points[ConvexHull(points, qhull_options="QJ").vertices]
    ImageDraw.Draw(hull).polygon(corners.ravel().tolist(), 1)
    return np.asarray(hull)


def _paper_levels(levels: Levels, bare: Mask) -> Levels:
    """The paper's colour at each place, as it is lit there, even under the drawing."""
    nearest = ndimage.distance_transform_edt(~bare, return_distances=False, return_indices=True)
    return ndimage.gaussian_filter(levels[tuple(nearest)], (3, 3, 0))


def _enlarged(values: np.ndarray, size: tuple[int, int]) -> Levels:
    """Resize each channel smoothly."""
    channels = (Image.fromarray(each.astype(np.float32)) for each in np.moveaxis(values, 2, 0))
    return np.dstack(
        [np.asarray(each.resize(size, Image.Resampling.BILINEAR)) for each in channels]
    )


def _grown(mask: Mask, pixels: int) -> Mask:
    """The mask widened by this many pixels on every side."""
    return ndimage.maximum_filter(mask, 2 * pixels + 1)


def _enclosed(ink: Mask, gap: int, radius: int) -> Mask:
    """The areas of at least `radius` inside outlines of ink, whose breaks may be 2 × `gap` px."""
    thick = _grown(ink, gap)
    sealed = without_holes(thick)
    rooms, _ = ndimage.label(empty := sealed & ~thick)
    roomy = np.isin(rooms, np.unique(rooms[~_grown(~empty, radius)]))
    return _grown(roomy, 2 * gap) & ~_grown(~sealed, gap)


def without_holes(mask: Mask) -> Mask:
    """As SciPy's `binary_fill_holes`, which takes many times as long on a large picture."""
    spaces, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))
    return spaces[1:-1, 1:-1] != spaces[0, 0]


def _main_drawing(marks: Mask, near: int) -> Mask:
    """The largest group of marks that lie near each other, without any specks."""
    each, _ = ndimage.label(marks)
    marks = marks & (np.bincount(each.ravel()) > near * near / 16)[each]
    groups, _ = ndimage.label(_grown(marks, near))
    return marks & (groups == np.bincount(groups[marks], minlength=1).argmax())

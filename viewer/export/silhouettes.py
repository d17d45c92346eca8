"""Draws portraits of creatures in a matplotlib figure, as shapes that stay sharp at any size."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from numerics.records import Floats
from viewer import theme
from viewer.export.plot_style import new_figure
from viewer.portrait import Portrait, Stroke

_HEADING = 0.7  # inches
_DOTS_PER_INCH = 300  # of a skin
_HALF_TURN = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 11))


def new_sheet(size: tuple[float, float], name: str, note: str) -> tuple[Figure, Axes]:
    """Make a figure with a heading, over bare axes of this size, in inches with y up."""
    width, height = size[0], size[1] + _HEADING
    figure = new_figure((width, height), name)
    figure.set_layout_engine("none")
    figure.texts[0].set_position((0.12 / width, 1 - 0.12 / height))
    figure.text(0.12 / width, 1 - 0.52 / height, note, size=9, color=theme.MUTED)
    axes = figure.add_axes((0, 0, 1, size[1] / height), xlim=(0, width), ylim=(-size[1], 0))
    axes.set_axis_off()
    return figure, axes


def common_scale(portraits: Iterable[Portrait], room: tuple[float, float]) -> float:
    """Return the most inches to the metre at which every portrait fits this width and height."""
    return float(np.min(room / np.array([np.ptp(each.bounds, axis=0) for each in portraits])))


def draw_portrait(axes: Axes, portrait: Portrait, centre: Floats, scale: float) -> None:
    """Draw a portrait around `centre`, at `scale` inches to the metre."""
    strokes, middle = portrait.strokes(), portrait.bounds.mean(axis=0)
    shapes = PolyCollection(
        [(_outline(stroke) - middle) * scale + centre for stroke in strokes],
        facecolors=[stroke.fill for stroke in strokes],
        edgecolors=[stroke.edge or stroke.fill for stroke in strokes],
        linewidths=[min(0.4 * scale, 0.8) * bool(stroke.edge) for stroke in strokes],
        zorder=3,
        label=portrait.figure.creature.name,
    )
    axes.add_collection(shapes, autolim=False)
    if portrait.figure.cutouts:
        (left, bottom), (right, top) = (portrait.bounds - middle) * scale + centre
        picture = portrait.picture(math.ceil(_DOTS_PER_INCH * max(right - left, top - bottom)))
        axes.imshow(picture, extent=(left, right, bottom, top), aspect="auto", zorder=3)


def _outline(stroke: Stroke) -> Floats:
    """Return the rim of a stroke as a polygon, m."""
    a, b = complex(*stroke.a), complex(*stroke.b)
    cap = stroke.radius * np.exp(1j * np.angle(b - a)) * _HALF_TURN
    rim = np.concatenate([b + cap, a - cap])
    return np.column_stack([rim.real, rim.imag])

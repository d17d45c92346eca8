"""Draws a panel of small portraits, in the order in which their creatures came."""

from collections.abc import Sequence

from viewer import theme
from viewer.drawing.camera import Camera, fitting_scale
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.creature_art import draw_figure
from viewer.portrait import Portrait
from viewer.replay.grid import cells
from viewer.view import heading

_SMALLEST = 72, 62  # canvas units, for a portrait and its label
_FEWEST_PLACES = 6  # or a lone portrait would be huge
_LABEL = 17
_HEADING = 34


def capacity(box: Box) -> int:
    """Count how many portraits fit a panel of this size."""
    room = _room(box)
    return max(int(room.width / _SMALLEST[0]) * int(room.height / _SMALLEST[1]), 1)


def draw_portraits(
    canvas: Canvas,
    box: Box,
    title: str,
    note: str,
    portraits: Sequence[tuple[Portrait, str]],
    marked: int | None = None,
) -> list[Box]:
    """Draw labelled portraits, all at one scale, and return their boxes.

    The one at the place `marked` is lit.
    """
    heading(canvas, box, title, note)
    count = max(len(portraits), min(_FEWEST_PLACES, capacity(box)))
    places = cells(_room(box), count, 4, _SMALLEST[0] / _SMALLEST[1])[: len(portraits)]
    frames = [place.inset(4, 4, 4, _LABEL + 2) for place in places]

    def draw(layer: Canvas) -> None:
        """Draw each portrait on its card, over its label."""
        layer.fill(box.inset(1, _HEADING, 0, 0), theme.PAPER)
        scale = min(fitting_scale(frames[0], portrait.bounds) for portrait, _ in portraits)
        for number, (portrait, label) in enumerate(portraits):
            place, frame, (low, high) = places[number], frames[number], portrait.bounds
            lit = number == marked
            fill = theme.mix(theme.ACCENT, theme.PAPER, 0.86) if lit else theme.WELL
            layer.rect(place, fill, 7, theme.ACCENT if lit else None)
            middle = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2
            draw_figure(layer, Camera(frame, middle, scale), *portrait, pins=False)
            at, ink = (place.centre[0], place.bottom - 10), theme.INK if lit else theme.MUTED
            layer.text(label, at, theme.SMALL - 1, ink, "centre", max_width=place.width - 2)

    if portraits:
        state = [(portrait.figure, label) for portrait, label in portraits], marked
        canvas.cached(title, state, box, draw)
    return places


def _room(box: Box) -> Box:
    """Return the part of the panel that is left for portraits."""
    return box.inset(theme.MARGIN - 4, _HEADING, theme.MARGIN - 4, 6)

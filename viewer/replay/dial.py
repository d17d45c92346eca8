"""Draws the rhythm controller at work: its clock, and what it senses."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from numerics.records import Floats
from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.rhythm_diagram import Gauge, RhythmDiagram

GAUGES_HEIGHT = 46
_BESIDE_NAMES = 96  # the width that the key needs for all but its names
_TEXT, _LEAST_LINE = theme.SMALL - 1, 11.5


def draw_clock(
    canvas: Canvas, box: Box, diagram: RhythmDiagram, nodes: Floats, seen: Floats
) -> None:
    """Draw the dial, and beside it a row for each ring.

    `nodes` and `seen` are one row of a trace's nodes, which hold the clock, and its observations.
    """
    names = max((canvas.measure(ring.name, _TEXT) for ring in diagram.rings), default=0)
    spare = max(box.width - names - _BESIDE_NAMES, 0.2 * box.width)
    face, key = box.split_x(min(box.height, 0.42 * box.width, spare))
    face = face.padded(3)
    state = [ring[:4] for ring in diagram.rings]  # name, colour, phase and stance
    canvas.cached("dial", state, face.padded(-3), functools.partial(_draw_rings, face, diagram))
    canvas.line([_on_dial(face, diagram.hand(nodes), share) for share in (0, 1)], theme.INK, 2)
    canvas.discs(face.centre, 3.5, theme.INK)
    _draw_key(canvas, key.inset(12, 0, 0, 0), diagram, seen)


def _on_dial(face: Box, places: ArrayLike, share: float) -> Floats:
    """Return points on the dial. `places` are turns from the top, at `share` of its radius."""
    turns, radius = 2 * np.pi * np.asarray(places), share * min(face.width, face.height) / 2
    return face.centre + radius * np.stack([np.sin(turns), -np.cos(turns)], axis=-1)


def _draw_rings(face: Box, diagram: RhythmDiagram, canvas: Canvas) -> None:
    """Draw each ring, with arcs for its stance and a dot at its phase."""
    radius = min(face.width, face.height) / 2
    step = min(theme.RINGS_DEPTH / max(len(diagram.rings), 1), theme.RING_STEP)
    for index, ring in enumerate(diagram.rings):
        share, width = 1 - step * (index + 0.5), theme.RING_WIDTH * step * radius
        canvas.discs(face.centre, share * radius, None, theme.RULE, 1.5)
        for start, end in ring.stance:
            canvas.line(_on_dial(face, np.linspace(start, end, 49), share), ring.colour, width)
        canvas.discs(_on_dial(face, ring.phase, share), 0.6 * width, theme.PAPER, ring.colour, 1.6)


def _draw_key(canvas: Canvas, box: Box, diagram: RhythmDiagram, seen: Floats) -> None:
    """List each ring's name and phase, with a lamp that is lit while its foot is down."""
    rings = diagram.rings[: max(int(box.height / _LEAST_LINE) - 1, 0)]
    line = min(box.height / (len(rings) + 1), 21)
    size, y = min(_TEXT, line - 2), box.centre[1] - line * len(rings) / 2
    phases, lamps = box.right - 34, box.right - 11
    room = phases - box.x - 38
    canvas.text(f"clock, {diagram.rate:.1f} Hz", (box.x, y), size, theme.MUTED, max_width=room)
    canvas.text("phase", (phases, y), size, theme.MUTED, "right")
    if any(ring.touches for ring in rings):
        canvas.text("foot", (lamps, y), size, theme.MUTED, "centre")
    for ring in rings:
        y += line
        canvas.line([(box.x + 3, y), (box.x + 10, y)], ring.colour, 6)
        canvas.text(ring.name, (box.x + 19, y), size, max_width=room - 10)
        canvas.text(f"{round(ring.phase, 2) % 1:.2f}", (phases, y), size, align="right")
        if ring.touches:
            fill = theme.LIT if seen[ring.touches].any() else theme.PAPER
            canvas.discs((lamps, y), min(5.5, 0.38 * line), fill, theme.FAINT, 1.2)


def draw_gauges(canvas: Canvas, box: Box, gauges: list[Gauge], seen: Floats) -> None:
    """Draw the gauges side by side, each with a bar that grows from its middle."""
    step = (box.width + 12) / max(len(gauges), 1)
    for index, gauge in enumerate(gauges):
        cell = Box(box.x + index * step, box.y, step - 12, box.height)
        reading = float(np.nan_to_num(seen[gauge.column])) * gauge.factor
        words = f"{reading:z.{gauge.digits}f}{gauge.unit}".replace("-", "−")
        x, y, half = cell.centre[0], cell.y + 36, cell.width / 2 - 2
        canvas.text(gauge.name, (x, y - 27), _TEXT, theme.MUTED, "centre", max_width=cell.width)
        canvas.text(words, (x, y - 12), _TEXT, align="centre", max_width=cell.width)
        canvas.line([(x - half, y), (x + half, y)], theme.RULE, 4)
        end = x + half * min(max(reading / gauge.reach, -1), 1)
        canvas.line([(x, y), (end, y)], theme.ACCENT if reading >= 0 else theme.WARM, 4)

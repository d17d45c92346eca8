"""Draws the panel of a zoo's map or front, in which each member can be clicked."""

import numpy as np

from numerics.records import Floats
from viewer import theme
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.view import heading
from viewer.zoo_chart import ZooChart

_REACH = 16  # canvas units around a point, for a click
_SMALL = theme.SMALL - 1


class ZooPanel:
    """Draws a zoo's chart, and finds the member that is under the mouse."""

    def __init__(self, chart: ZooChart) -> None:
        self._chart = chart
        self.places: list[Box] = []  # of each member, as last drawn
        self._plot = Box(0, 0, 1, 1)

    def member_at(self, point: Point) -> int | None:
        """Return the row of the nearest member within reach of a point, if there is one."""
        near = [row for row, place in enumerate(self.places) if place.holds(point)]
        gaps = {row: np.hypot(*np.subtract(self.places[row].centre, point)) for row in near}
        return min(gaps, key=gaps.__getitem__, default=None)

    def draw(self, canvas: Canvas, box: Box, chosen: int | None, mouse: Point) -> None:
        """Draw the chart, and outline the chosen member and the one under the mouse."""
        chart = self._chart
        self._plot = box.inset(theme.MARGIN + 34, 62, theme.MARGIN + 4, 68)
        self.places = list(map(self._place, range(len(chart.zoo))))
        pointed = self.member_at(mouse)
        note = "click one to play it" if pointed is None else chart.zoo[pointed].name
        heading(canvas, box, chart.title, note)
        canvas.cached("zoo", chart, box, lambda layer: self._draw_chart(layer, box))
        for row, colour in ((pointed, theme.MUTED), (chosen, theme.INK)):
            if row is not None and chart.is_map:
                for inset in (0, 1):
                    canvas.rect(self.places[row].padded(inset), None, 2, colour)
            elif row is not None:
                canvas.discs(self.places[row].centre, 8, None, colour, 2)

    def _spot(self, x: float, y: float) -> Point:
        """Convert the values of the chart's first two axes to a point on the canvas."""
        plot, chart = self._plot, self._chart
        return (
            float(np.interp(x, chart.limits(0), (plot.x, plot.right))),
            float(np.interp(y, chart.limits(1), (plot.bottom, plot.y))),
        )

    def _place(self, row: int) -> Box:
        """Return the box in which a member can be clicked: its cell, or a square at its point."""
        if not self._chart.is_map:
            x, y = self._spot(*self._chart.values[row, :2])
            return Box(x - _REACH, y - _REACH, 2 * _REACH, 2 * _REACH)
        left, bottom, right, top = self._chart.cell(row)
        (x, y), (far, low) = self._spot(left, top), self._spot(right, bottom)
        return Box(x, y, far - x, low - y)

    def _draw_chart(self, canvas: Canvas, box: Box) -> None:
        """Draw all that the mouse does not change: the axes, the members and the key of gaits."""
        chart, centres = self._chart, np.array([place.centre for place in self.places])
        self._draw_axes(canvas, box)
        if chart.is_front and len(chart.axes) == 2:
            canvas.line(centres[np.argsort(centres[:, 0])], theme.FAINT, 1.5)
        for row, (member, place) in enumerate(zip(chart.zoo, self.places, strict=True)):
            if not chart.is_map:
                canvas.discs(place.centre, 5.5, chart.colours[member.gait], theme.PAPER, 1.2)
                continue
            canvas.fill(place.padded(1), chart.tint(row))
            score = f"{member.champion.score:.1f}"
            if canvas.measure(score, _SMALL) + 4 < place.width and place.height > _SMALL + 4:
                canvas.text(score, place.centre, _SMALL, align="centre")
        x, y = box.x + theme.MARGIN, box.bottom - 16
        for gait, colour in chart.colours.items():
            if x + 12 + canvas.measure(gait, _SMALL) < box.right - 6:
                canvas.discs((x + 4, y), 4, colour)
                x = canvas.text(gait, (x + 11, y), _SMALL, theme.MUTED).right + 9

    def _draw_axes(self, canvas: Canvas, box: Box) -> None:
        """Draw the plot's background, with a grid, numbers and a label along each axis."""
        plot, (across, up) = self._plot, self._chart.axes[:2]
        canvas.fill(plot, theme.WELL)
        for level in self._levels(0, plot.width / 44):
            x = self._spot(level, 0)[0]
            canvas.line([(x, plot.y), (x, plot.bottom)], theme.PAPER)
            canvas.text(_numeral(level), (x, plot.bottom + 12), _SMALL, theme.MUTED, "centre")
        for level in self._levels(1, plot.height / 26):
            y = self._spot(0, level)[1]
            canvas.line([(plot.x, y), (plot.right, y)], theme.PAPER)
            canvas.text(
                _numeral(level), (plot.x - 6, y), _SMALL, theme.MUTED, "right", max_width=44
            )
        under, over = (plot.centre[0], plot.bottom + 30), (box.x + theme.MARGIN, plot.y - 17)
        canvas.text(across.label, under, _SMALL, theme.MUTED, "centre", max_width=plot.width)
        canvas.text(up.label, over, _SMALL, theme.MUTED, max_width=plot.width)

    def _levels(self, column: int, room: float) -> Floats:
        """Choose the values to mark on an axis, no more than there is room for."""
        (low, high), room = self._chart.limits(column), max(room, 1)
        if edges := self._chart.axes[column].edges:
            return np.array(edges[:: int(np.ceil((len(edges) - 1) / room))])
        step = theme.round_step((high - low) / room)
        return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)


def _numeral(value: float) -> str:
    """Give a number as text, to three digits and with a true minus sign."""
    return f"{round(value, 9) + 0.0:.3g}".replace("-", "−")

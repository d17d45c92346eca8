"""Draws the controller at work: a network lighting up, a clock turning, or waves."""

from functools import partial

import numpy as np

from controllers.agile import Agile
from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.canvas import Box, Canvas
from viewer.network_diagram import STRONG, NetworkDiagram
from viewer.replay import dial
from viewer.rhythm_diagram import GROUND_TITLE, CommandPlot, RhythmDiagram, command_plots
from viewer.view import heading

_LEAST_LINE = 11.5  # canvas units for a row that has a label
_GAUGE_LINE = 28  # and for one that has a gauge under its label
_TITLED_LINE = 44  # and for a wave that has its name above it
_PITCH, _MOST_BESIDE = 12.0, 4  # of sensors that share a row; more of them sit closer
_NOTE_LINE = 18  # the height of a line of small text
_WINDOW = 3.0  # s of a signal


def draw_brain(canvas: Canvas, box: Box, clip: Clip, time: float) -> None:
    """Draw the panel that suits the clip's kind of controller, as it is at this time."""
    inner = heading(canvas, box, "Brain", clip.controller_name)
    if clip.network_diagram:
        _NetworkPanel(inner, clip, clip.network_diagram).draw(canvas, clip.row(time))
        return
    if clip.rhythm_diagram:
        _draw_rhythm(canvas, inner, clip, clip.rhythm_diagram, time)
        return
    if isinstance(clip.simulator.controller, Agile):
        _draw_agile(canvas, inner, clip, clip.simulator.controller, time)
        return
    inputs = _inputs(clip, clip.row(time))
    if len(inputs) and clip.experiment.controller.type != "sine":  # waves read no sensor
        top, inner = inner.split_y(min(84, inner.height / 5))
        _draw_bars(canvas, top, "inputs", inputs)
    plots = [CommandPlot(name, [index]) for index, name in enumerate(clip.trace.actuators)]
    _draw_commands(canvas, inner, clip, time, plots, _WINDOW)


def _inputs(clip: Clip, row: int) -> Floats:
    """Return what the controller reads: its normalised observations, or else its sensors."""
    trace, observations = clip.trace, clip.simulator.controller.observations
    if trace.observations is None or not observations:
        return trace.sensors[row]
    means, spreads = np.array([(each.mean, each.spread) for each in observations]).T
    return np.nan_to_num((trace.observations[row] - means) / spreads)


def _draw_rhythm(canvas: Canvas, box: Box, clip: Clip, diagram: RhythmDiagram, time: float) -> None:
    """Draw a rhythm's clock, senses and motors.

    In a low panel the clock shrinks, so that the motors keep their names.
    """
    trace, row = clip.trace, clip.row(time)
    assert trace.observations is not None
    ground_height = (dial.GAUGES_HEIGHT + _NOTE_LINE) * bool(diagram.ground_gauges)
    note_height = _NOTE_LINE * bool(clip.clock_note)
    spare = (
        box.height
        - dial.GAUGES_HEIGHT
        - ground_height
        - note_height
        - 1.2 * _LEAST_LINE * len(diagram.plots)
    )
    top, box = box.split_y(min(max(spare, 0.25 * box.height), 0.4 * box.height, 150))
    dial.draw_clock(canvas, top, diagram, trace.nodes[row], trace.observations[row])
    if clip.clock_note:
        box = _draw_note(canvas, box, clip.clock_note)
    senses, box = box.split_y(dial.GAUGES_HEIGHT)
    dial.draw_gauges(canvas, senses, diagram.gauges, trace.observations[row])
    if diagram.ground_gauges:
        senses, box = _draw_note(canvas, box, GROUND_TITLE).split_y(dial.GAUGES_HEIGHT)
        dial.draw_gauges(canvas, senses, diagram.ground_gauges, trace.observations[row])
    window = min(theme.PLOTTED_STRIDES / max(diagram.rate, 1e-9), _WINDOW)
    _draw_commands(canvas, box, clip, time, diagram.plots, window)


def _draw_agile(canvas: Canvas, box: Box, clip: Clip, agile: Agile, time: float) -> None:
    """Draw an agile controller: its blend of strides, the layers that fit, and its commands."""
    memory = np.nan_to_num(clip.trace._memory[clip.row(time)])
    shares, box = _draw_note(canvas, box, "strides in use").split_y(_GAUGE_LINE + 4)
    step = (shares.width + 6) / (len(agile.gaits) + 2)
    guides = zip(("back", "stand", *agile.gaits), agile.guide_weights(memory), strict=True)
    for index, (name, weight) in enumerate(guides):
        cell = Box(shares.x + index * step, shares.y + 2, step - 6, _GAUGE_LINE - 6)
        canvas.rect(cell, theme.mix(theme.WELL, theme.LIT, float(weight)), 6)
        canvas.text(name, cell.centre, theme.SMALL, align="centre", max_width=cell.width)
    inputs, *hidden, _ = np.split(memory[agile.first_node :], np.cumsum(agile.widths[:-1]))
    layers = {"inputs": inputs} | {f"hidden layer {n}": each for n, each in enumerate(hidden, 1)}
    height = min(64, 0.4 * box.height / len(layers))
    for title, nodes in layers.items() if height >= _TITLED_LINE else [("inputs", inputs)]:
        layer, box = box.split_y(max(height, _TITLED_LINE))
        _draw_bars(canvas, layer, title, nodes)
    _draw_commands(canvas, box, clip, time, command_plots(agile.motors), _WINDOW)


def _draw_note(canvas: Canvas, box: Box, words: str) -> Box:
    """Write a line of small text at the top of a box, and return the room under it."""
    line, rest = box.split_y(_NOTE_LINE)
    canvas.text(words, (line.x, line.centre[1]), theme.SMALL - 1, theme.MUTED, max_width=line.width)
    return rest


def _column(box: Box, x: float, count: int) -> tuple[Floats, float]:
    """Space points down the middle of a box at x, and return them with their spacing."""
    line = min(box.height / max(count, 1), 64)
    ys = box.centre[1] + line * (np.arange(count) - (count - 1) / 2)
    return np.column_stack([np.full(count, x), ys]), line


def _lettering_size(line: float) -> float:
    """Return the size of text that fits a line of this height, in canvas units."""
    return min(theme.SMALL - 1, line - 2)


class _NetworkPanel:
    """Lays out a network in three columns, sensors, hidden nodes and actuators, and draws it."""

    def __init__(self, box: Box, clip: Clip, network: NetworkDiagram) -> None:
        """Place the nodes in their three columns, with room beside them for labels."""
        self._clip, self._network, self._box = clip, network, box.inset(0, 18, 0, 18)
        self._whole, box, motors = box.padded(-14), self._box, len(clip.trace.actuators)
        beside = max((len(each.sensors) for each in network.rows), default=1)
        pitch, most_rows = _PITCH * min(_MOST_BESIDE / beside, 1), box.height / _LEAST_LINE
        self._spread = pitch * (beside - 1)  # of the sensors that share a row
        # Rows that are too close for labels leave more room for wires.
        labels = box.width * (0.38 if len(network.rows) <= most_rows else 0.18)
        self._left = box.x + self._spread / 2 + labels
        self._right = box.right - box.width * (0.27 if motors <= most_rows else 0.16)
        self._rows, self._row_line = _column(box, self._left, len(network.rows))
        hidden, hidden_line = _column(box, (self._left + self._right) / 2, network.hidden)
        self._motors, self._motor_line = _column(box, self._right, motors)
        sensors = np.zeros((clip.trace.sensors.shape[1], 2))
        for each, at in zip(network.rows, self._rows, strict=True):
            sensors[each.sensors] = at - np.outer(np.arange(len(each.sensors))[::-1], (pitch, 0))
        self._sources, self._sinks = np.vstack([sensors, hidden]), np.vstack([hidden, self._motors])
        radius = min(0.36 * self._row_line, 0.42 * pitch if self._spread else 7.5)
        self._radii = [radius] * len(sensors) + [min(0.36 * hidden_line, 7.5)] * len(hidden)

    def draw(self, canvas: Canvas, row: int) -> None:
        """Draw it at a row of the trace: all unlit, and then each node that is on, lit."""
        trace = self._clip.trace
        active = np.concatenate([trace.sensors[row], trace.nodes[row]]) > 0
        lit = np.flatnonzero(active).tolist()
        state = trace.actuators, self._sources.tobytes(), self._clip.genome.tobytes()
        for source in (None, *lit):
            canvas.cached(f"wires {source}", state, self._whole, partial(self._draw_wires, source))
        canvas.cached("unlit nodes", state, self._whole, self._draw_unlit)
        for source in lit:
            area = Box(self._sources.item(source, 0), self._sources.item(source, 1), 0, 0)
            canvas.cached(f"node {source}", state, area.padded(-14), partial(self._light, source))
        if self._row_line >= _LEAST_LINE:
            self._label_sensors(canvas, active)
        self._draw_motors(canvas, trace.commands[row].tolist())

    def _draw_wires(self, lit: int | None, canvas: Canvas) -> None:
        """Colour the wires from node `lit`. None draws strong wires in grey, and the captions."""
        network = self._network
        a = np.maximum(self._sources[network.sources], (self._left, -np.inf))  # at a row's end
        b, values = self._sinks[network.sinks], network.weights
        sideways = a[:, 0] == b[:, 0]  # between hidden nodes they bow
        bow = np.sign(b[:, 1] - a[:, 1]) * np.minimum(6 + 0.12 * np.abs(b[:, 1] - a[:, 1]), 34)
        reach = np.where(sideways, bow, (b[:, 0] - a[:, 0]) * 0.4)[:, None] * (1, 0)
        # Each wire is a cubic Bézier curve from its source, a, to its sink, b.
        wires = np.stack([a, a + reach, b + np.where(sideways[:, None], reach, -reach), b], axis=1)
        strong, on = np.abs(values) > STRONG, network.sources == lit
        if lit is None:
            canvas.curves(wires[strong], theme.fade(theme.FAINT, 0.3), 0.8)
            self._draw_captions(canvas)
        for sign, colour in ((values > 0, theme.ACCENT), (values < 0, theme.WARM)):
            canvas.curves(wires[on & sign & ~strong], theme.fade(colour, 0.25), 0.9)
            canvas.curves(wires[on & sign & strong], theme.fade(colour, 0.7), 1.4)

    def _draw_unlit(self, canvas: Canvas) -> None:
        for at, radius in zip(self._sources, self._radii, strict=True):
            canvas.discs(at, radius, theme.PAPER, theme.FAINT, min(1.4, radius / 2))

    def _light(self, source: int, canvas: Canvas) -> None:
        """Draw one sensor's or hidden node's disc fully lit, with a halo."""
        at, radius = self._sources[source], self._radii[source]
        canvas.discs(at, 1.7 * radius, theme.fade(theme.LIT, 0.28))
        canvas.discs(at, radius, theme.LIT, theme.mix(theme.LIT, theme.INK, 0.5), radius / 5)

    def _label_sensors(self, canvas: Canvas, active: np.ndarray) -> None:
        """Write each row's part and range to its left, darker while one of its sensors is on."""
        size, edge = _lettering_size(self._row_line), self._box.x
        for each, y in zip(self._network.rows, self._rows[:, 1].tolist(), strict=True):
            x = self._left - self._spread - (9 if self._spread else 13)
            ink = theme.INK if active[each.sensors].any() else theme.MUTED
            if each.reading:
                room = x - edge - 22
                x = canvas.text(each.reading, (x, y), size, ink, "right", max_width=room).x - 3
            canvas.text(each.part, (x, y), size, ink, "right", max_width=x - edge + 10)

    def _draw_motors(self, canvas: Canvas, commands: list[float]) -> None:
        """Tint each actuator by its command, and show that as a bar too if there is room."""
        radius, right = min(0.36 * self._motor_line, 8), self._box.right
        for (x, y), command in zip(self._motors.tolist(), commands, strict=True):
            colour = theme.ACCENT if command >= 0 else theme.WARM
            fill = theme.mix(theme.PAPER, colour, abs(command))
            canvas.discs((x, y), radius, fill, theme.MUTED, 1.2)
            if self._motor_line >= _GAUGE_LINE:
                middle, half = (x + 14 + right) / 2, (right - x - 14) / 2 - 2
                canvas.line([(middle, y + 8), (middle + command * half, y + 8)], colour, 4)

    def _draw_captions(self, canvas: Canvas) -> None:
        """Draw what never changes: the titles, the actuators' names and gauges, and the key."""
        box, line, left, right = self._box, self._motor_line, self._left, self._right
        small, lift = theme.SMALL - 1, 6 if line >= _GAUGE_LINE else 0
        for name, (x, y) in zip(self._clip.trace.actuators, self._motors, strict=True):
            if line >= _LEAST_LINE:
                canvas.text(
                    name, (x + 14, y - lift), _lettering_size(line), max_width=box.right - x - 2
                )
            if lift:
                canvas.line([(x + 16, y + 8), (box.right - 2, y + 8)], theme.RULE, 4)
        y = max(np.vstack([self._rows, self._sinks])[:, 1].min() - 32, box.y - 13)
        canvas.text("sensors", (left + 7, y), small, theme.MUTED, "right")
        if canvas.measure("hidden", small) < right - left - 24:
            canvas.text("hidden", ((left + right) / 2, y), small, theme.MUTED, "centre")
        canvas.text("actuators", (right - 7, y), small, theme.MUTED)
        for place, colour, words in ((-84, theme.ACCENT, "excites"), (8, theme.WARM, "inhibits")):
            x, y = box.centre[0] + place, box.bottom + 14
            canvas.line([(x, y), (x + 16, y)], colour, 2)
            canvas.text(words, (x + 22, y), small, theme.MUTED)


def _draw_bars(canvas: Canvas, box: Box, title: str, values: Floats) -> None:
    """Draw a bar for each of a controller's inputs or nodes, up or down from the middle."""
    canvas.text(title, (box.x, box.y + 6), theme.SMALL, theme.MUTED)
    plot = box.inset(0, 18, 0, 10)
    canvas.rect(plot, theme.WELL, 5)
    step, middle = plot.width / len(values), plot.centre[1]
    for sign, colour in ((values > 0, theme.ACCENT), (values < 0, theme.WARM)):
        x = plot.x + step * (np.flatnonzero(sign) + 0.5)
        y = middle - np.tanh(values[sign]) * (plot.height / 2 - 5)
        bars = np.stack([x, np.full(len(x), middle), x, y], axis=1)
        canvas.segments(bars, colour, min(0.55 * step, 6))


def _draw_commands(
    canvas: Canvas,
    box: Box,
    clip: Clip,
    time: float,
    plots: list[CommandPlot],
    window: float,
) -> None:
    """Plot the actuators' commands in strips, with a cursor that sweeps `window` s at a time."""
    trace, begin = clip.trace, time // window * window
    if clip.live is None and begin + window > trace.time[-1]:  # keep the last window full
        begin = max(trace.time[-1] - window, 0)
    rows, now = slice(max(clip.row(begin), 1), clip.row(begin + window) + 1), clip.row(time)
    line = min(box.height / max(len(plots), 1), 104)
    titled = line >= _TITLED_LINE
    names, box = box.split_x(0.3 * box.width if _LEAST_LINE <= line < _TITLED_LINE else 0)
    x = box.x + (trace.time[rows] - begin) / window * box.width
    commands = trace.commands[rows].clip(-1, 1)  # as the actuators take them
    present = trace.commands[max(now, min(1, len(x)))].clip(-1, 1)
    cursor = box.x + (trace.time[now] - begin) / window * box.width
    for number, (name, (*far, index)) in enumerate(plots):
        strip = Box(box.x, box.y + number * line, box.width, line)
        plot = strip.inset(0, 17 if titled else 0, 0, min(8, 0.12 * line))
        if titled:
            canvas.text(
                name, (strip.x, strip.y + 7), theme.SMALL, theme.MUTED, max_width=strip.width
            )
        elif names.width:
            at = names.x, plot.centre[1]
            canvas.text(name, at, _lettering_size(line), theme.MUTED, max_width=names.width - 6)
        middle, half = plot.centre[1], 0.42 * plot.height
        canvas.rect(plot, theme.WELL, 5)
        canvas.line([(plot.x + 2, middle), (plot.right - 2, middle)], theme.RULE)
        for twin in far:
            wave = np.column_stack([x, middle - half * commands[:, twin]])
            canvas.line(wave, theme.FAINT, 1.4)
        wave = np.column_stack([x, middle - half * commands[:, index]])
        canvas.line(wave[x >= cursor], theme.fade(theme.ACCENT, 0.35), 1.6)
        canvas.line(wave[x <= cursor], theme.ACCENT, 1.8)
        canvas.line([(cursor, plot.y), (cursor, plot.bottom)], theme.fade(theme.INK, 0.5))
        at = cursor, middle - half * present[index]
        canvas.discs(at, min(4, line / 4), theme.WARM, theme.PAPER, 1.2)

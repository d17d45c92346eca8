"""Draws the footfall diagram, the leaderboard, the audit's verdict and the fitness curve."""

from collections.abc import Sequence

import numpy as np

from evolution.search.staged import Generation
from viewer import labels, theme
from viewer.clip import Clip
from viewer.curves import fitness_columns, stages
from viewer.drawing.canvas import Box, Canvas
from viewer.replay.renderer import signed
from viewer.verdict import Verdict
from viewer.view import heading

_FOOT_LINE = 17
_VERDICT_LINES = 4  # at most
RACER_LINE, PANEL_FRAME = 38, 52  # a row of the leaderboard; a panel's heading and margins


def footfalls_height(clips: Sequence[Clip]) -> float:
    """Return the height that the footfall panel needs for any of these clips, in canvas units."""
    return PANEL_FRAME + _FOOT_LINE * max(len(clip.feet) for clip in clips)


def draw_footfalls(canvas: Canvas, box: Box, clip: Clip, time: float) -> None:
    """Draw a bar while each link is on the ground, with the present at the right."""
    trace, begin = clip.trace, time - theme.FOOTFALL_SECONDS
    rows = slice(clip.row(begin), clip.row(time) + 1)
    times, contacts = trace.time[rows], trace.contacts[rows]
    airborne = 1 - contacts.any(axis=1).mean()
    note = f"the last {theme.FOOTFALL_SECONDS:g} s, {airborne:.0%} in the air"
    widest = max((canvas.measure(trace.links[k], theme.SMALL) for k in clip.feet), default=0)
    inner = heading(canvas, box, "Footfalls", note)
    names, plot = inner.split_x(min(max(widest + 10, 100), inner.width / 2))
    x = np.clip(plot.x + (times - begin) / theme.FOOTFALL_SECONDS * plot.width, plot.x, plot.right)
    links = clip.feet
    line = min(plot.height / max(len(links), 1), 1.5 * _FOOT_LINE)
    for index, link in enumerate(links):
        y, ink = plot.y + (index + 0.5) * line, theme.INK if contacts[-1, link] else theme.MUTED
        if line >= 14:
            canvas.text(
                trace.links[link], (names.x, y), theme.SMALL, ink, max_width=names.width - 8
            )
        track = Box(plot.x, y - 0.33 * line, plot.width, 0.66 * line)
        canvas.fill(track, theme.WELL)
        changes = np.flatnonzero(np.diff(contacts[:, link], prepend=False, append=False))
        for left, right in x[np.minimum(changes, len(x) - 1)].reshape(-1, 2):  # down, and up again
            canvas.fill(track._replace(x=left, width=max(right - left, 1.5)), theme.ACCENT)


def draw_leaderboard(
    canvas: Canvas,
    box: Box,
    ranking: Sequence[Clip],
    focus: Clip,
    time: float,
) -> list[tuple[Clip, Box]]:
    """Draw the racers in order, each with a bar for its score, and return each one's row."""
    task = focus.experiment.task
    (measure, unit), way = labels.race_measure(task), task.direction or 1
    inner = heading(canvas, box, "Leaderboard", measure)
    line = float(np.clip(inner.height / len(ranking), 22, RACER_LINE))
    most, rows = max(way * ranking[0].score(time), 1e-9), []
    for place, clip in enumerate(ranking[: int(inner.height / line + 1e-6)]):
        row = Box(inner.x, inner.y + place * line, inner.width, line)
        y, bar, left = row.y + 0.3 * line, row.y + 0.3 * line + min(15, 0.45 * line), row.x + 24
        value = signed(clip.score(time), unit, min(each.size for each in ranking))
        canvas.text(str(place + 1), (row.x, y), theme.SMALL + 1, theme.MUTED)
        number = canvas.text(value, (row.right, y), theme.SMALL + 1, align="right")
        words = clip.name + (" (fell)" if clip.has_fallen(time) else "")
        canvas.text(
            words, (left, y), theme.SMALL + 1, bold=clip is focus, max_width=number.x - left - 8
        )
        reach = left + 2 + (row.right - left - 4) * max(way * clip.score(time), 0) / most
        canvas.line([(left + 2, bar), (row.right - 2, bar)], theme.WELL, line / 7)
        canvas.line([(left + 2, bar), (reach + 0.01, bar)], clip.colour, line / 7)
        rows.append((clip, row))
    return rows


def draw_verdict(canvas: Canvas, box: Box, verdict: Verdict) -> Box:
    """Write the audit's verdict in a band at the foot of a box, and return the room above it."""
    size, width = theme.SMALL + 1, box.width - 2 * theme.MARGIN
    lines = canvas.wrap(verdict.summary, width, size)
    # Any overflow joins the last line, which is then cut with an ellipsis.
    lines[_VERDICT_LINES - 1 :] = filter(None, [" ".join(lines[_VERDICT_LINES - 1 :])])
    rest, band = box.split_y(-10 - _FOOT_LINE * len(lines))
    canvas.fill(band, theme.GOOD if verdict.passed else theme.ALERT)
    at = band.x + theme.MARGIN, band.y + 5 + _FOOT_LINE / 2
    canvas.lines(lines, at, _FOOT_LINE, theme.PAPER, size=size, max_width=width)
    return rest


def draw_fitness(
    canvas: Canvas, box: Box, history: Sequence[Generation], marked: int | None = None
) -> Box:
    """Plot the best and median fitness, with a cursor at row `marked`. Returns the plot's area."""
    plot = box.inset(theme.MARGIN + 42, 56, theme.MARGIN + 4, 28)
    state = len(history), history[-1:], marked
    canvas.cached(
        "fitness", state, box, lambda layer: _draw_curves(layer, box, plot, history, marked)
    )
    return plot


def _draw_curves(
    canvas: Canvas, box: Box, plot: Box, history: Sequence[Generation], marked: int | None
) -> None:
    """Draw the panel in `box`: its key, and in `plot` the stages, the grid and both curves."""
    right, small = heading(canvas, box, "Fitness").right, theme.SMALL - 1
    for words, colour in (("median", theme.ACCENT), ("best", theme.WARM)):
        label = canvas.text(words, (right, box.y + 22), theme.SMALL, theme.MUTED, "right")
        canvas.line([(label.x - 20, box.y + 22), (label.x - 6, box.y + 22)], colour, 2.4)
        right = label.x - 34
    if not history:
        return
    columns = fitness_columns(history)
    known = np.append(columns[np.isfinite(columns)], 0.0)
    step = theme.round_step(max(np.ptp(known), 1e-3) / max(plot.height // 34, 1))
    low = step * np.floor(known.min() / step + 0.25)  # a slight dip below 0 is not worth a band
    high = max(step * np.ceil(known.max() / step), low + step)
    first, last = history[0].generation, max(history[-1].generation, history[0].generation + 1)

    def across(generation: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.interp(generation, (first, last), (plot.x, plot.right)))

    def up(fitness: np.ndarray) -> np.ndarray:
        return np.interp(fitness, (low, high), (plot.bottom, plot.y))

    for index, (method, begin, end) in enumerate(stages(history)):
        left, right = float(across(begin - 0.5)), float(across(end + 0.5))
        if index % 2:
            canvas.fill(Box(left, plot.y, right - left, plot.height), theme.WELL)
        if canvas.measure(method, small) + 6 < right - left:
            canvas.text(method, ((left + right) / 2, plot.y - 9), small, theme.MUTED, "centre")
    for level in np.arange(low, high + step / 2, step):
        y, words = float(up(level)), f"{round(level, 9) + 0.0:g}".replace("-", "−")
        canvas.line([(plot.x, y), (plot.right, y)], theme.RULE)
        canvas.text(words, (plot.x - 7, y), small, theme.MUTED, "right", max_width=50)
    y = plot.bottom + 13
    canvas.text(str(first), (plot.x, y), small, theme.MUTED)
    canvas.text("generation", (plot.centre[0], y), small, theme.MUTED, "centre")
    canvas.text(str(last), (plot.right, y), small, theme.MUTED, "right")
    x = across(np.array([row.generation for row in history]))
    canvas.line(np.column_stack([x, up(columns[1])]), theme.ACCENT, 1.5)
    canvas.line(np.column_stack([x, up(columns[0])]), theme.WARM, 2)
    row = len(history) - 1 if marked is None else min(marked, len(history) - 1)
    if marked is not None:
        canvas.line([(x[row], plot.y), (x[row], plot.bottom)], theme.fade(theme.INK, 0.55), 1.2)
    canvas.discs((x[row], up(np.nan_to_num(columns[0, row]))), 4.5, theme.WARM, theme.PAPER, 1.5)

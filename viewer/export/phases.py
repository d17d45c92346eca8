"""Draws a still figure of one stride: its phases side by side, over a footfall diagram."""

from collections.abc import Sequence

import numpy as np

from creatures.body_plans import body_plan
from evolution.analysis.footsteps import Flags, any_down, spells
from evolution.analysis.gait import Gait
from evolution.analysis.measuring import Analysis
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.lettering import text_width
from viewer.export import strobe

_PHASES = 8
_HEADING, _BAR, _BELOW = 42, 19, 14  # heights, in canvas units
_NAMES, _MEASURES = (84, 330), 130  # widths of the margins beside the diagram
_TEXT = theme.SMALL - 1
_POSE_HEIGHTS = 40, 190
_MOST_BARS = 12
_BEARS = 0.02  # of the time on the ground, for a link that is no foot to get a bar


class StrideRow:
    """Works out the poses, footfall bars and height of one clip's row in the figure.

    The poses are those of its typical stride. If it has none, they are spread over the trial.
    """

    def __init__(self, clip: Clip, title: str) -> None:
        """Choose the poses' times, over a typical stride if there is one, and size the row."""
        self.clip, self.title = clip, title
        gait, strides = clip.gait, Analysis(clip.experiment, clip.recorded).strides
        ends = strides.typical(clip.recorded.contacts)
        self.caption = f"{gait}; {gait.speed:.2f} m/s, lean {gait.lean:.0f}°"
        if ends:
            first, last = (float(clip.recorded.time[row]) for row in ends)
            self.times = np.linspace(first, last, _PHASES, endpoint=False)
            self.labels = [f"{100 * index / _PHASES:g}%" for index in range(_PHASES)]
        else:
            self.caption += "; it has no stride, so these are moments of the whole trial"
            self.times = np.linspace(0, clip.ends_at, _PHASES)
            self.labels = [f"{time:.2f} s" for time in self.times]
        self.bars = _bars(clip, gait)[:_MOST_BARS]
        widest = max((text_width(name, _TEXT, False) for name, _, _ in self.bars), default=0)
        self.names_width = float(np.clip(1.1 * widest + 16, *_NAMES))  # letters widen with scale
        left, top, right, bottom = strobe.FRAME_MARGINS
        room = (strobe.ROW[0] - self.names_width - _MEASURES) / _PHASES - left - right
        wide, tall = strobe.frame_size(clip, self.times)
        poses = float(np.clip(room * tall / wide, *_POSE_HEIGHTS)) + top + bottom
        self.height = _HEADING + poses + self.diagram_height

    @property
    def diagram_height(self) -> float:
        return _BAR * len(self.bars) + _BELOW


def draw_strides(canvas: Canvas, rows: Sequence[StrideRow]) -> None:
    """Draw the rows one above another, sharing the canvas's height in proportion to their own."""
    stretch, top = canvas.box.height / sum(row.height for row in rows), 0.0
    for row in rows:
        box = Box(0, top, canvas.box.width, row.height * stretch)
        strobe.draw_heading(canvas, box, row.title, row.caption)
        inner = box.inset(row.names_width, _HEADING, _MEASURES, 0)
        poses, diagram = inner.split_y(-row.diagram_height)
        strobe.draw_apart(canvas, poses, row.clip, row.times, row.labels)
        _draw_footfalls(canvas, diagram, row)
        top = box.bottom


def _bars(clip: Clip, gait: Gait) -> list[tuple[str, Flags, str]]:
    """List the diagram's bars: one for each foot, and then for other links that touch the ground.

    A bar has a name, the trace's rows on the ground, and a few measures.
    """
    creature, contacts, bars = clip.experiment.creature, clip.recorded.contacts, []
    links = {leg.feet[0]: leg.feet for leg in body_plan(creature).legs}
    for name, foot in gait.feet.items():
        slip = "" if foot.slip is None else f", slip {foot.slip:.2f}"
        down = any_down(contacts, list(map(creature.link_index, links[name])))
        bars.append((name, down, f"duty {foot.duty:.2f}{slip}"))
    for name, share in gait.other_contacts.items():
        if share >= _BEARS:
            down = contacts[:, creature.link_index(name)]
            bars.append((name, down, f"no foot; down {share:.0%}"))
    return bars


def _draw_footfalls(canvas: Canvas, box: Box, row: StrideRow) -> None:
    """Draw the footfall diagram, with each pose's moment under the middle of its frame."""
    clip, step = row.clip, max(row.times[1] - row.times[0], 1e-9)
    start, span = row.times[0] - step / 2, step * _PHASES
    for index, (name, down, measures) in enumerate(row.bars):
        track = Box(box.x + 1, box.y + 6 + index * _BAR, box.width - 2, _BAR - 6)
        canvas.rect(track, theme.WELL)
        times = clip.recorded.time[0] + (np.array(spells(down)).T - 0.5) / clip.rate
        for left, right in track.x + np.clip((times - start) / span, 0, 1) * track.width:
            if right > left:
                canvas.rect(track._replace(x=left, width=right - left), clip.colour)
        y, size = track.centre[1], _TEXT
        canvas.text(name, (box.x - 8, y), size, theme.INK, "right", max_width=row.names_width - 14)
        canvas.text(measures, (box.right + 8, y), size, theme.MUTED, max_width=_MEASURES - 12)
    if row.bars:
        middles = box.x + (np.arange(_PHASES) + 0.5) * box.width / _PHASES
        marks = [((x, box.y + 2), (x, box.bottom - _BELOW + 3)) for x in middles]
        canvas.segments(marks, theme.fade(theme.INK, 0.45), 0.8)

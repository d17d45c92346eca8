"""Draws a still figure of a gait: poses along the way, at even times that show its phases."""

import math
from collections.abc import Sequence

import numpy as np

from evolution.analysis.way import way_height
from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing import scenery, sky
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.creature_art import draw_figure, draw_ghosts
from viewer.landscape import ground_level, obstacle_span

ROW = 1000, 250  # canvas units for each creature
_POSES, _BETWEEN = 7, 3  # solid poses, and steps from one to the next
FRAME_MARGINS = 5, 28, 5, 16  # around a pose in its own frame: left, top, right, bottom
_TITLE, _FOOT = 62, 44
_LOW = 1.0  # body lengths: a flyer that is nearer to the ground is shown with it
_STEEP = 4.0  # body lengths of height, which is the most that a row shows of a flyer's path
_LONGEST = 2.5  # times the usual stretch, which a row may show of a drawn course
_FEATHERS = 0.08  # body lengths of room around a flyer's links


def draw_strobes(canvas: Canvas, rows: Sequence[tuple[Clip, str, str]]) -> None:
    """Draw a row for each clip, with its title and caption."""
    height = canvas.box.height / len(rows)
    for index, (clip, title, caption) in enumerate(rows):
        box = Box(0, index * height, canvas.box.width, height)
        with canvas.clipped(box):
            times = strobe_times(clip)
            steep = _is_steep(clip, times)
            if times is None or steep:
                reason = "its path is steep" if steep else "it moves little"
                caption += f"; {reason}, so each pose has its own frame"
                begin = _start_for_all_phases(clip, 0, clip.ends_at, _POSES)
                times = np.linspace(begin, clip.ends_at, _POSES)
                labels = [f"{time:.2f} s" for time in times]
                draw_apart(canvas, box.inset(0, 40, 0, 0), clip, times, labels)
            else:
                _draw_along(canvas, box, clip, times)
        draw_heading(canvas, box, title, caption)


def draw_heading(canvas: Canvas, box: Box, title: str, caption: str) -> None:
    """Write a row's title, and its caption beside it."""
    at = box.x + theme.MARGIN, box.y + 22
    name = canvas.text(title, at, theme.LARGE - 5, bold=True, max_width=box.width / 3)
    room = box.right - name.right - 14 - theme.MARGIN
    canvas.text(
        caption, (name.right + 14, box.y + 23), theme.SMALL + 1, theme.MUTED, max_width=room
    )


def strobe_times(clip: Clip) -> Floats | None:
    """Pick times over a stretch of the run that is long enough to keep the poses apart.

    That is the last stretch, or one over a hurdle, a gap or drawn ground. Returns None if the
    creature moves too little for it.
    """
    x, times = clip.trace.centre[: clip.row(clip.ends_at) + 1, 0], clip.trace.time
    usual = (_POSES - 1) * max(clip.width, 0.8 * clip.size) * 1.05
    last, wanted = _over_obstacles(clip, x, usual) or (len(x) - 1, usual)
    to_go = np.abs(x[: last + 1] - x[last])  # m from each row to the stretch's end
    if to_go.max() < 0.5 * usual:
        return None
    begin = times[np.flatnonzero(to_go >= min(wanted, to_go.max()))[-1]]
    steps = max(round((_POSES - 1) * min(to_go.max() / usual, 1)), 3)
    begin = _start_for_all_phases(clip, begin, times[last], poses=steps + 1)
    return np.linspace(begin, times[last], steps * _BETWEEN + 1)


def _over_obstacles(clip: Clip, x: Floats, usual: float) -> tuple[int, float] | None:
    """Find the stretch of a path `x` that shows an obstacle: its last row, and its length, m.

    It is from 1 to `_LONGEST` times the `usual` length. Returns None if the path meets none.
    """
    span = clip.surface and obstacle_span(clip.surface, x.min(), x.max())
    met = x[(span[0] - clip.size < x) & (x < span[1] + clip.size)] if span else x[:0]
    if not len(met):
        return None
    way, crossed = np.sign(x[-1] - x[0]) or 1.0, float(np.ptp(met))
    length = min(max(crossed, usual), _LONGEST * usual)
    begin = max((way * met).min() - max(length - crossed, 0) / 2, way * x[0])
    end = min(begin + length, (way * x).max() - 0.1 * clip.size)  # it may stall at a wall
    return int(np.argmax(way * x >= end)), length


def _is_steep(clip: Clip, times: Floats | None) -> bool:
    """Tell whether a flyer gains or loses so much height that one view would make it a speck."""
    first = 0 if times is None else clip.row(times[0])
    heights = clip.trace.centre[first : clip.row(clip.ends_at) + 1, 1]
    return clip.flies and bool(np.ptp(heights) > _STEEP * clip.size)


def _start_for_all_phases(clip: Clip, begin: float, end: float, poses: int) -> float:
    """Find a time near `begin`, from which even steps to `end` meet every part of the stride.

    A step lasts `parts` / `poses` strides. If those two are coprime, no two poses share a phase.
    """
    rate = clip.gait.stride_rate
    if rate is None:
        return begin
    unit = (poses - 1) / poses / rate  # s that all the steps take if `parts` is 1
    least = math.ceil((end - begin) / unit)
    fitting = [
        parts
        for parts in (*range(least, least + poses), *range(least - 1, least - poses, -1))
        if math.gcd(parts, poses) == 1 and 0 < parts * unit <= end
    ]
    return end - fitting[0] * unit if fitting else begin


def _backdrop(canvas: Canvas, camera: Camera, clip: Clip, marked: bool) -> None:
    """Draw the ground, the water or a flyer's sky, with or without marks for distance."""
    if clip.surface:
        if clip.flies:
            level = ground_level(clip.surface, camera.centre[0], clip.size)
            sky.draw_high_sky(canvas, camera, level, clip.size)
            if marked:
                sky.draw_heights(canvas, camera, level, camera.box.y + _TITLE - 16)
        scenery.draw_ground(canvas, camera, clip.surface, clip.start[0] if marked else None)
    else:
        scenery.draw_water(canvas, camera, (clip.start[0], clip.start[1]) if marked else None)


def _extent(clip: Clip, time: float) -> Floats:
    """Return the body's corners, and the ground under it unless it is high in the air."""
    corners = clip.figure.bounds(clip.pose(time))
    if clip.surface is None:
        return corners
    if clip.flies:
        corners = corners + _FEATHERS * clip.size * np.array([[-1], [1]])
        if clip.height(time) > _LOW * clip.size:
            return corners
    ground = np.c_[corners[:, 0], way_height(clip.surface, corners[:, 0], clip.size)]
    if clip.surface.is_course:  # its feet may well be below the line of the way
        return np.vstack([corners, ground])
    # A link that sinks in as it lands must not move the frame.
    return np.vstack([np.maximum(corners, [-np.inf, ground[:, 1].min()]), ground])


def _draw_pose(canvas: Canvas, camera: Camera, clip: Clip, time: float) -> None:
    draw_figure(canvas, camera, clip.figure, clip.pose(time), clip.colour, clip.target(time))


def _draw_along(canvas: Canvas, box: Box, clip: Clip, times: Floats) -> None:
    """Draw the poses where they were, with faint ones between them and the centre's path."""
    inner = box.inset(30, _TITLE + 6, 30, _FOOT)
    if clip.flies:  # the scale of heights is at the left, and no ground is below
        inner = box.inset(64, _TITLE - 8, 30, 16)
    points = np.vstack([_extent(clip, time) for time in times])
    camera = Camera.fitting(box, inner, points)
    if not clip.floats:  # stand on the bottom of the row
        spare = inner.bottom - camera.place(points)[:, 1].max()
        camera = camera._replace(centre=(camera.centre[0], camera.centre[1] + spare / camera.scale))
    _backdrop(canvas, camera, clip, marked=True)
    poses = [clip.pose(time) for time in times]
    draw_ghosts(canvas, camera, clip.figure, poses, theme.fade(clip.colour, 0.13))
    rows = slice(clip.row(times[0]), clip.row(times[-1]) + 1)
    if clip.trace.target is not None:
        with canvas.clipped(box.inset(0, 40, 0, 28)):
            path = camera.place(clip.trace.target[rows])
            canvas.line(path, theme.fade(theme.ALERT, 0.6), 1.3, dashed=True)
    canvas.line(camera.place(clip.trace.centre[rows]), theme.fade(theme.INK, 0.45), 1.1)
    top = camera.place(points)[:, 1].min() - 14
    climbs = clip.flies or bool(
        clip.surface and (clip.surface.ground.rise or clip.experiment.world.terrain.points)
    )
    taken: list[float] = []  # the x of each time label so far; one that would overlap is left out
    for time in times[::_BETWEEN]:
        _draw_pose(canvas, camera, clip, time)
        x = camera.spot(clip.centre(time))[0]
        if climbs:
            top = camera.place(_extent(clip, time))[:, 1].min() - 14
        if all(abs(x - other) > 56 for other in taken):
            canvas.text(f"{time:.2f} s", (x, top), theme.SMALL - 1, theme.MUTED, "centre")
            taken.append(x)


def frame_size(clip: Clip, times: Floats) -> Floats:
    """Return the width and height that hold any one of these poses and the ground under it, m."""
    return np.max([np.ptp(_extent(clip, time), axis=0) for time in times], axis=0)


def draw_apart(canvas: Canvas, box: Box, clip: Clip, times: Floats, labels: Sequence[str]) -> None:
    """Draw each pose in a frame of its own, under its label. All have one scale."""
    width, (wide, tall) = box.width / len(times), frame_size(clip, times)
    for index, (time, label) in enumerate(zip(times, labels, strict=True)):
        cell = Box(box.x + index * width, box.y, width, box.height).inset(1, 0, 1, 0)
        extent = _extent(clip, time)
        low, high = extent.min(axis=0), extent.max(axis=0)
        x, y = (low[0] + high[0]) / 2, (low[1] + high[1] - tall) / 2 if clip.floats else low[1]
        frame = np.array([(x - wide / 2, y), (x + wide / 2, y + tall)])
        camera = Camera.fitting(cell, cell.inset(*FRAME_MARGINS), frame)
        with canvas.clipped(cell):
            _backdrop(canvas, camera, clip, marked=False)
            _draw_pose(canvas, camera, clip, time)
        at = cell.centre[0], cell.y + 13
        canvas.text(label, at, theme.SMALL - 1, theme.MUTED, "centre", max_width=cell.width)

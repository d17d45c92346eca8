"""Draws the world with its creatures in it, through a camera that keeps them in view."""

import math

import numpy as np

from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing import scenery
from viewer.drawing.camera import Camera, fitting_scale
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.creature_art import draw_figure, draw_ghosts
from viewer.drawing.sky import draw_backdrop
from viewer.landscape import ground_level, to_keep_in_view
from viewer.replay.contact_marks import draw_contact_marks, draw_watched_ground
from viewer.replay.playlist import ReplayScene
from viewer.replay.push_marks import draw_last_push

_WINGBEATS = 0.4  # s each way, over which the camera evens out a flyer's path


class SceneRenderer:
    """Draws one scene at any time, and eases its camera from one frame to the next."""

    def __init__(self, scene: ReplayScene) -> None:
        self.scene = scene
        self.chosen: int | None = None  # the clip to follow; by default, the leader
        self.target_in_hand = False
        self.camera = Camera(Box(0, 0, 1, 1), centre=(0.0, 0.0), scale=1.0)
        self._eased: Camera | None = None  # the last frame's camera, before any zoom
        self._time = 0.0  # and its time
        framed = scene.clips[:1] if scene.ghosts else scene.clips
        self._in_the_air = any(clip.flies for clip in framed)
        self._size = max(clip.size for clip in framed)
        _, self._tall, self._across = np.max([clip.framing for clip in framed], axis=0).tolist()

    def ranking(self, time: float) -> list[Clip]:
        """Sort the clips by their scores at this time, the best first."""
        way = self.scene.clips[0].experiment.task.direction or 1
        return sorted(self.scene.clips, key=lambda clip: -way * clip.score(time))

    def focus(self, time: float) -> Clip:
        """Return the clip that the camera and the panels follow."""
        if self.chosen is None and self.scene.is_race:
            # The lead swaps often at the start, so until 2 s it follows whoever leads by then.
            return self.ranking(max(time, min(2.0, self.scene.duration)))[0]
        return self.scene.clips[self.chosen or 0]

    def carry_on_from(self, time: float) -> None:
        """Tell the camera that the clock has jumped to `time`, so that it does not jump too."""
        self._time = time

    def draw(
        self,
        canvas: Canvas,
        box: Box,
        time: float,
        zoom: float = 1.0,
        trails: bool = True,
        senses: bool = False,
    ) -> None:
        """Aim the camera, and draw the scene at this time. `senses` adds the ground sensors."""
        focus, first = self.focus(time), self.scene.clips[0]
        camera = self.camera = self._aim(box, time, focus).zoomed(zoom, focus.centre(time))
        start, drift = (first.start[0], first.start[1]), first.experiment.world.wind * time
        with canvas.clipped(box):
            draw_backdrop(canvas, camera, first.surface, start, self._size, drift, self._in_the_air)
            if senses:
                draw_watched_ground(canvas, camera, focus, time)
            others = [clip for clip in reversed(self.scene.clips) if clip is not focus]
            if others and self.scene.ghosts:
                colour = theme.fade(others[0].colour, min(0.5 / len(others) ** 0.5, 0.22))
                draw_ghosts(canvas, camera, focus.figure, [a.pose(time) for a in others], colour)
            for clip in [*others, focus] if self.scene.is_race else [focus]:
                self._draw_clip(canvas, clip, time, trails)
            if (target := focus.target(time)) is not None:
                scenery.draw_target(canvas, camera.spot(target), self.target_in_hand)
            if self.scene.is_race:
                self._point_at_racers_out_of_view(canvas, time)

    def _draw_clip(self, canvas: Canvas, clip: Clip, time: float, trails: bool) -> None:
        """Draw a creature with its contact marks, and with `trails` its path and its centre."""
        camera, pose, trace, row = self.camera, clip.pose(time), clip.trace, clip.row(time)
        if clip.surface:
            draw_contact_marks(canvas, camera, clip, time)
        if trails:
            seconds = theme.TRAIL_SECONDS * (1 if clip.surface else 2)
            rows = slice(clip.row(time - seconds), row + 1)
            if trace.target is not None and clip is self.scene.clips[0]:
                faint = theme.fade(theme.ALERT, 0.35)
                scenery.draw_trail(canvas, camera.place(trace.target[rows]), faint, 1.5)
            ink = theme.fade(theme.mix(clip.colour, theme.INK, 0.15), theme.TRAIL_OPACITY)
            scenery.draw_trail(canvas, camera.place(trace.centre[rows]), ink)
        draw_figure(canvas, camera, clip.figure, pose, clip.colour, clip.target(time))
        draw_last_push(canvas, camera, clip, time)
        if trails:
            canvas.discs(camera.place(clip.centre(time)), 2.8, theme.INK, theme.PAPER, 1.2)

    def _point_at_racers_out_of_view(self, canvas: Canvas, time: float) -> None:
        """Draw an arrowhead at the edge for each racer that is out of view."""
        box, counts = self.camera.box, {-1: 0, 1: 0}
        for clip in self.ranking(time):
            x, _ = self.camera.spot(clip.centre(time))
            if not box.x < x < box.right:
                side = 1 if x > box.x else -1
                tip = box.centre[0] + side * (box.width / 2 - 8)
                y, back = box.y + theme.HEADER + 24 + 18 * counts[side], tip - side * 11
                canvas.polygon([(tip, y), (back, y - 7), (back, y + 7)], clip.colour)
                counts[side] += 1

    def _aim(self, box: Box, time: float, focus: Clip) -> Camera:
        """Ease the camera on to this time, keeping the clip in focus and its target in view."""
        inner = box.inset(28, theme.HEADER + 4, 28, 44)
        kept, (x, y), scale = self._subject(inner, time, focus)
        if self.target_in_hand and self._eased:  # do not zoom while the target is dragged
            scale = self._eased.scale
        before = self._eased if self._eased and self._eased.box == box else None
        if not focus.flies:  # aim ahead by as much as the easing lags
            x, y = (x, y) + theme.CAMERA_LAG * focus.velocity(time) * (1, focus.floats)
        elif before:  # it is too fast to be chased, so the camera rides with it
            u, v = np.subtract(*(focus.steady_centre(t, _WINGBEATS) for t in (time, self._time)))
            before = before._replace(centre=(before.centre[0] + u, before.centre[1] + v))
        y += (inner.centre[1] - box.centre[1]) / scale  # centre it in `inner`, under the header
        if focus.surface:
            spare = max(inner.height - self._tall * scale, 0)
            depth = box.bottom - inner.bottom + 4 + theme.SPARE_BELOW * spare  # of ground in view
            steepness = abs(math.sin(focus.surface.ground.incline))
            depth = min(depth + 0.5 * box.height * steepness, box.height / 2)
            standing = ground_level(focus.surface, x, self._size) + (box.height / 2 - depth) / scale
            y = max(y, standing) if focus.flies else standing  # the y that shows that depth
        camera = Camera(box, (x, y), scale)
        if before:
            camera = before.towards(camera, abs(time - self._time))
        if focus.flies and camera.centre[1] < standing:  # it has landed
            camera = camera._replace(centre=(camera.centre[0], standing))
        self._eased, self._time = camera.keeping(inner, kept), time
        return self._eased

    def _subject(self, inner: Box, time: float, focus: Clip) -> tuple[Floats, Floats, float]:
        """Return the points that must stay in view, the point to look at, and the scale.

        The camera zooms out for the target and the other creatures, unless they are too far away.
        For that zoom, `* (1, focus.floats)` leaves heights out unless the creature swims or flies.
        """
        usual = min(inner.width / self._across, inner.height / self._tall)
        body = to_keep_in_view(focus.surface, focus.figure.bounds(focus.pose(time)), focus.size)
        target = None if self.target_in_hand else focus.target(time)
        kept = body if target is None else np.vstack([body, target])
        if fitting_scale(inner, kept) < usual / (3 * theme.MOST_ZOOM_OUT):
            kept = body
        wanted, zoom_out = kept, 1.3 if self.scene.ghosts else theme.MOST_ZOOM_OUT
        if len(self.scene.clips) > 1:
            wanted = self._with_nearest(kept, focus, time, np.array(inner[2:]) / usual * zoom_out)
        if wanted is body:
            centre = focus.steady_centre(time, _WINGBEATS) if focus.flies else focus.centre(time)
            return kept, centre, usual
        middle = (wanted.min(axis=0) + wanted.max(axis=0)) / 2
        return kept, middle, min(usual, 0.8 * fitting_scale(inner, wanted * (1, focus.floats)))

    def _with_nearest(self, kept: Floats, focus: Clip, time: float, room: Floats) -> Floats:
        """Box in `kept` and as many other clips, nearest first, as fit `room`, a size in m."""
        others = np.array([(*a.centre(time), a.size) for a in self.scene.clips if a is not focus])
        others = others[np.argsort(np.abs(others[:, 0] - focus.centre(time)[0]), kind="stable")]
        centres, reach = others[:, :2], others[:, 2:] / 2
        low = np.minimum(np.minimum.accumulate(centres - reach), kept.min(axis=0))
        high = np.maximum(np.maximum.accumulate(centres + reach), kept.max(axis=0))
        count = int(((high - low) * (1, focus.floats) <= room).all(axis=1).sum())
        return np.array([low[count - 1], high[count - 1]]) if count else kept


def draw_header(
    canvas: Canvas, box: Box, title: str, caption: str, readings: list[tuple[str, str]]
) -> None:
    """Draw a title and a caption on the left, and named readings on the right."""
    left, right = box.x + theme.MARGIN + 2, box.right - theme.MARGIN - 2
    for name, value in reversed(readings):
        canvas.text(value, (right, box.y + 29), theme.LARGE - 4, align="right")
        canvas.text(name, (right, box.y + 52), theme.SMALL, theme.MUTED, "right")
        right -= max(canvas.measure("0" * len(value), theme.LARGE - 4), 70) + 14
    canvas.text(title, (left, box.y + 28), theme.LARGE, bold=True, max_width=right - left)
    canvas.text(caption, (left, box.y + 53), theme.SMALL + 1, theme.MUTED, max_width=right - left)


def signed(value: float, unit: str, size: float = 1.0) -> str:
    """Write a value with its unit, and with one more digit for a body of a small `size`, m."""
    digits = 2 if size > 0.2 else 3
    return f"{round(value, digits) + 0.0:.{digits}f} {unit}".replace("-", "−").rstrip()


def readings(clip: Clip, time: float) -> list[tuple[str, str]]:
    """List the header's named readings of a clip at this time."""
    velocity, target = clip.velocity(time), clip.target(time)
    speed, progress = velocity[0], ("distance", signed(clip.distance(time), "m", clip.size))
    if target is not None:
        gap = np.hypot(*(target - clip.centre(time)))
        speed, progress = np.hypot(*velocity), ("to target", signed(gap, "m", clip.size))
    found = [("time", f"{time:.1f} s"), progress, ("speed now", signed(speed, "m/s", clip.size))]
    if clip.flies:
        found.insert(2, ("height", signed(clip.height(time), "m", clip.size)))
    if clip.is_commanded:
        asked = signed(clip.trace._tallies["asked_speed"][clip.row(time)], "m/s", clip.size)
        found.insert(
            -1, ("asked for", "a jump!" if clip.just_added("jumps_asked", time) else asked)
        )
    return found

"""Plays a keyframe animation in a window."""

import math

import numpy as np

from kinematics.animation import Animation
from viewer import theme
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.replay.animation_scene import REST, AnimationScene, Orbit
from viewer.replay.playback import BAR, PlaybackView
from viewer.replay.renderer import draw_header
from viewer.view import Action, badge, rule

_SPIN = math.radians(12)  # per second
_DRAG = math.radians(0.4)  # per canvas unit


class AnimationView(PlaybackView):
    """Plays an animation under an orbiting camera, with a timeline that can be dragged."""

    keys = (
        ("Drag", "Move the camera around"),
        ("O", "Stop or start its orbit"),
        ("+ − 0, wheel", "Zoom in, out, or back to the first view"),
        ("Space", "Pause or play"),
        ("← →", "To the key before or after"),
        ("↑ ↓", "Faster or slower, from 0.1× to 8×"),
        ("R", "Back to the start"),
        ("M", "Show or hide the target markers"),
        ("F11", "Full screen"),
        ("Esc, Q", "Close"),
    )

    def __init__(self, animation: Animation) -> None:
        super().__init__()
        self.animation, self.scene, self.orbit = animation, AnimationScene(animation), Orbit()
        self.orbiting = self.markers = True
        self._scrubbing = False
        self._held_at: Point | None = None

    @property
    def title(self) -> str:
        return f"evogait animate: {self.animation.name}"

    def advance(self, seconds: float) -> None:
        """Turn the camera and play on. An animation with no loop starts again after a rest."""
        if self.orbiting:
            self.orbit.azimuth += _SPIN * seconds
        if self.is_playing and not self._scrubbing:
            self.time += seconds * self.speed
            if not self.animation.loops and self.time > self.animation.duration + REST:
                self.time = 0.0

    def shortcuts(self) -> dict[str, Action]:
        return super().shortcuts() | {
            "o": self.toggler("orbiting"),
            "m": self.toggler("markers"),
            "left": lambda: self._go_to_key(-1),
            "right": lambda: self._go_to_key(1),
            "r": lambda: setattr(self, "time", 0.0),
        }

    def reset_camera(self) -> None:
        self.orbit, self.zoom = Orbit(), 1.0

    def on_press(self, point: Point, button: int) -> None:
        """Start a drag: through time if it is on the timeline, or else of the camera."""
        self._scrubbing = self.timeline.padded(-12).holds(point)
        self._held_at = None if self._scrubbing else point
        self.on_move(point)

    def on_move(self, point: Point) -> None:
        """Drag the timeline, or else the camera around the figure."""
        if self._scrubbing:
            share = (point[0] - self.timeline.x) / self.timeline.width
            self.time = min(max(share, 0.0), 1.0) * self.animation.duration
        elif self._held_at and point != self._held_at:
            self.orbit.azimuth -= _DRAG * (point[0] - self._held_at[0])
            tilt = self.orbit.elevation + _DRAG * (point[1] - self._held_at[1])
            self.orbit.elevation = min(max(tilt, 0.0), math.radians(85))
            self._held_at, self.orbiting = point, False

    def on_release(self, point: Point) -> None:
        self._scrubbing, self._held_at = False, None

    def paint(self, canvas: Canvas) -> None:
        """Draw the scene, its header and the controls, with a notice if a target is missed."""
        box, bar = canvas.box.split_y(-BAR)
        self.orbit.zoom = self.zoom
        posture = self.scene.draw(canvas, box, self.orbit, self.time, self.markers)
        skeleton, count = self.animation.skeleton.name, len(self.animation.key_times)
        caption = f"{skeleton}, {count} key{'s' * (count != 1)}"
        readings = [("time", f"{self._clock():.2f} s"), ("speed", f"{self.speed:g}×")]
        draw_header(canvas, box, self.animation.name, caption, readings)
        if not posture.reached:
            badge(canvas, (box.centre[0], box.y + 30), "A target is out of reach.", theme.ALERT)
        self._paint_bar(canvas, bar)

    def _clock(self) -> float:
        """Return the time within the animation, s. It wraps in a loop, or stops at the end."""
        duration = self.animation.duration
        return (self.time + 1e-9) % duration if self.animation.loops else min(self.time, duration)

    def _go_to_key(self, way: int) -> None:
        """Pause at the next keyframe, or at the one before if `way` is −1."""
        times, now = np.array(self.animation.key_times), self._clock()
        if self.animation.loops:
            times = np.concatenate([times + lap * self.animation.duration for lap in (-1, 0, 1)])
        ahead = way * (times - now)
        self.paused = True
        if (ahead > 1e-6).any():
            origin = self.time if self.animation.loops else now
            self.time = origin + way * float(ahead[ahead > 1e-6].min())

    def _paint_bar(self, canvas: Canvas, bar: Box) -> None:
        """Draw the buttons, and the timeline with a dot for each key."""
        rule(canvas, bar, "top")
        y, left, label = bar.centre[1], bar.x + 12, "Play" if self.paused else "Pause"
        self.button(canvas, Box(left, y - 15, 64, 30), label, self.toggler("paused"), True)
        buttons = {
            "Orbit": (self.toggler("orbiting"), self.orbiting),
            "Targets": (self.toggler("markers"), self.markers),
        }
        right = self.paint_buttons(canvas, bar, buttons)
        self.timeline = Box(left + 88, y - 2, right - left - 108, 4)
        duration = self.animation.duration or 1.0
        keys = [time / duration for time in self.animation.key_times if time <= duration]
        self.paint_timeline(canvas, self._clock() / duration, theme.ACCENT, keys)

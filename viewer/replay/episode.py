"""Draws the present moment of a Gymnasium episode, as an array or in a window."""

import contextlib
import logging
from typing import ClassVar

import numpy as np

from viewer import theme
from viewer.drawing import scenery, sky
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas
from viewer.drawing.creature_art import draw_figure
from viewer.figure import CreatureFigure, Pose, own_colour
from viewer.landscape import ground_level, to_keep_in_view
from viewer.replay.renderer import draw_header, signed
from viewer.view import View
from viewer.window import Window, has_display
from worlds.episodes import Episodes

log = logging.getLogger("evogait")
_LENGTHS = 3.2, 1.8  # body lengths across and up the view, at least
_GROUND_DEPTH = 0.18  # of the height
_UNITS = 640, 360  # of the canvas, at least


class EpisodeView(View):
    """Draws the copies of an environment.

    The camera has no memory, so a picture depends only on the state.
    """

    keys = (("Esc", "Close the window; the environment goes on"),)

    def __init__(self, episodes: Episodes, size: tuple[int, int]) -> None:
        super().__init__()
        self._episodes, self._simulator, self._size = episodes, episodes.simulator, size
        self._figure = CreatureFigure(self._simulator.experiment.creature)
        self._canvas = Canvas(size, min(size[0] / _UNITS[0], size[1] / _UNITS[1]))
        self.frame_rate = self._simulator.experiment.controller.rate

    def array(self, index: int) -> np.ndarray:
        """Return a picture of one copy: (height, width, 3)."""
        self._canvas.clear()
        self.paint(self._canvas, index)
        return np.array(self._canvas.image())

    def show(self) -> None:
        """Show the first copy, at the pace of real time, until its window is closed."""
        if self.closed:
            return
        if window := _SharedWindow.for_view(self, self._size):
            window.frame(self)
        else:
            log.warning("There is no display, so render_mode='human' shows nothing.")
            self.closed = True
        if self.closed:
            self.close()

    def close(self) -> None:
        """Give up the shared window, which closes if no other view is using it."""
        _SharedWindow.release(self)

    def on_key(self, key: str) -> None:
        self.closed = key == "escape"

    def paint(self, canvas: Canvas, index: int = 0) -> None:
        """Draw one copy as it is now, in its world and under a header of readings."""
        simulator, box = self._simulator, canvas.box
        now, tally = self._episodes.present(index), self._episodes.tallies[index]
        if tally["blew_up"]:
            canvas.text("The simulation blew up", box.centre, colour=theme.ALERT, align="centre")
            return
        pose, (x, y) = Pose(now.positions[0], now.angles[0]), now.centre[0]
        start = x - tally["x"], y - tally["y"]
        scale = min(box.width / _LENGTHS[0], box.height / _LENGTHS[1]) / simulator.size
        drift = simulator.experiment.world.wind * now.time[0]
        readings = [("time", f"{now.time[0]:.1f} s"), ("distance", signed(tally["x"], "m"))]
        camera, flying = Camera(box, (x, y), scale), bool(self._figure.wings)
        if surface := simulator.surface(self._episodes.trial(index)):
            ground = ground_level(surface, x, simulator.size)
            middle = ground + (0.5 - _GROUND_DEPTH) * box.height / scale
            camera = Camera(box, (x, max(y, middle) if flying else middle), scale)
            body = to_keep_in_view(surface, self._figure.bounds(pose), simulator.size)
            camera = camera.keeping(box.padded(8), body)
            if flying:
                readings.append(("height", signed(y - ground, "m")))
        sky.draw_backdrop(canvas, camera, surface, start, simulator.size, drift, flying)
        draw_figure(canvas, camera, self._figure, pose, own_colour(self._figure.creature))
        if now.target is not None:
            scenery.draw_target(canvas, camera.spot(now.target[0]))
        draw_header(canvas, box, self._figure.creature.name, "fell" * now.fell, readings)


class _SharedWindow:
    """Shares one window among a process's environments, since pygame has one queue of events."""

    _views: ClassVar[set[View]] = set()
    _window: ClassVar[Window | None] = None
    _closing = contextlib.ExitStack()

    @classmethod
    def for_view(cls, view: View, size: tuple[int, int]) -> Window | None:
        """Count a view as a user of the window, which opens if need be. None with no display."""
        if cls._window is None and has_display():
            cls._window = cls._closing.enter_context(Window(size))
        cls._views.add(view)
        return cls._window

    @classmethod
    def release(cls, view: View) -> None:
        """Forget a view, and close the window if it was the last to use it."""
        cls._views.discard(view)
        if not cls._views:
            cls._window = None
            cls._closing.close()

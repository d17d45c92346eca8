"""What to draw of one creature on one trial: its shapes, ground, poses and signals.

The window, the pictures, the page and the glTF file all draw from a clip. It needs no pygame.
"""

import functools
from typing import NamedTuple

import numpy as np

from creatures.geometry import mean_link_length
from numerics.records import Floats
from viewer.clockwork import Clockwork, clockwork
from viewer.drawing.theme import Colour
from viewer.figure import Figure, Pose
from viewer.wiring import Wiring, wiring
from worlds.live import LiveTrial
from worlds.simulator import Simulator
from worlds.trials import TrialSet

_SPEED_WINDOW = 1.0  # s
_MOST_FEET = 6
_WIDTHS_ACROSS = 1.4, 1.8  # of the body in the view's width: with many links, and with few
_CROSSING = 0.45  # s that the ground takes to cross the view, at least, or it would be a blur
_FARTHEST, _MOST_WIDTHS = 1.5, 4  # m and widths of the body: speed widens the view to no more
_CONTROLLERS = {
    "san": "sensor-actuator network",
    "sine": "torque waves",
    "rhythm": "a clock with reflexes",
    "leap": "four poses with reflexes",
}


class Framing(NamedTuple):
    """How much of the world a view must show, for the creature to fill it, m."""

    across: float
    tall: float  # on land, from the ground up
    roomy: float  # across a large view, where a small fast body needs more ground around it


class Clip:
    """Making one runs the trial. After a fall the creature goes limp, and the clip goes on."""

    def __init__(
        self,
        name: str,
        colour: Colour,
        simulator: Simulator,
        genome: Floats,
        trial: TrialSet,
        figure: Figure | None = None,
    ) -> None:
        self.name, self.colour = name, colour
        self.simulator, self.genome, self.trial = simulator, genome, trial
        self.experiment, self.size = simulator.experiment, simulator.size
        self.rate = self.experiment.controller.rate
        self.figure = figure or Figure(self.experiment.creature)
        self.surface = simulator.surface(trial)
        self._fragile = np.array([link.fragile for link in self.experiment.creature.links])
        whole = LiveTrial(simulator, genome, trial, trial.duration)
        whole.advance(round(trial.duration * self.rate))
        self.recorded, self._recorded_blew_up = whole.trace(), whole.blew_up
        self.start: Floats = self.recorded.centre[0]
        self.rewind()

    def rewind(self) -> None:
        """Show the recorded run."""
        self.trace, self.blew_up = self.recorded, self._recorded_blew_up
        self._fall: tuple[float, float] | None = None  # when, and how far it had got
        self._notice_fall()

    @property
    def brain(self) -> str:
        """The kind of controller, in words."""
        kind = self.experiment.controller.type
        return _CONTROLLERS.get(kind, kind)

    @functools.cached_property
    def wiring(self) -> Wiring | None:
        return wiring(self.experiment.creature, self.simulator.controller, self.genome)

    @functools.cached_property
    def clockwork(self) -> Clockwork | None:
        falls = np.flatnonzero(self.recorded.contacts[1:, self._fragile].any(axis=1))
        last_row = int(falls[0]) + 1 if len(falls) else len(self.recorded.time) - 1
        return clockwork(self.simulator.controller, self.recorded, last_row)

    @functools.cached_property
    def feet(self) -> list[int]:
        """The links that spend most time on the ground in the recorded run, in the body's order."""
        ticks = self.recorded.contacts.sum(axis=0)
        busiest = np.argsort(-ticks, kind="stable")[:_MOST_FEET]
        return sorted(int(link) for link in busiest if ticks[link])

    @functools.cached_property
    def framing(self) -> Framing:
        """A body of many short links gets a closer look. A rare great leap moves the camera."""
        links = 0.9 + 4 * mean_link_length(self.experiment.creature) / self.size
        widths = float(np.clip(links, *_WIDTHS_ACROSS))
        if self.surface is None:
            return Framing(widths * self.size, 0.9 * self.size, widths * self.size)
        times, _, high = self._extents
        ground = [self.surface.height(self.centre(time)[:1])[0] for time in times]
        tall = np.clip(np.percentile(high[:, 1] - ground, 93), 0.15 * self.size, 3 * self.size)
        pace = abs(self.distance(self.ends_at)) / max(self.ends_at, 1.0)
        backed_off = min(_CROSSING * pace, _FARTHEST, _MOST_WIDTHS * self.width)
        across = widths * self.width
        return Framing(across, float(1.1 * tall), max(across, backed_off))

    @functools.cached_property
    def width(self) -> float:
        """Of all but its widest poses, m."""
        _, low, high = self._extents
        return float(max(np.percentile((high - low)[:, 0], 90), 0.6 * self.size))

    @functools.cached_property
    def _extents(self) -> tuple[Floats, Floats, Floats]:
        """Even times, and its lower left and upper right corners at each."""
        times = np.linspace(0, self.ends_at, 61)
        low, high = np.stack([self.figure.bounds(self.pose(time)) for time in times], axis=1)
        return times, low, high

    def row(self, time: float) -> int:
        return round(self._place(time))

    def pose(self, time: float) -> Pose:
        return Pose(self._at(self.trace.positions, time), self._at(self.trace.angles, time))

    def centre(self, time: float) -> Floats:
        return self._at(self.trace.centre, time)

    def target(self, time: float) -> Floats | None:
        return None if self.trace.target is None else self._at(self.trace.target, time)

    def velocity(self, time: float) -> Floats:
        """Of the centre of mass, over the last second."""
        window = min(_SPEED_WINDOW, max(time, 0.25))
        return (self.centre(time) - self.centre(time - window)) / window

    def distance(self, time: float) -> float:
        """Towards +x. As in the score, it counts until a fall."""
        if self._fall and self.has_fallen(time):
            return self._fall[1]
        return float(self.centre(time)[0] - self.start[0])

    def score(self, time: float) -> float:
        """The task's own measure so far, as a share of the whole trial's duration."""
        return float(self.scores(np.array([self.row(time)]))[0])

    def scores(self, rows: np.ndarray) -> Floats:
        """As `score`, at these rows of the trace."""
        tallies = self.trace._tallies[np.minimum(rows, self.row(self.ends_at))]
        task = self.experiment.task
        return task.progress(tallies) / task.span(self.trial.duration)

    @property
    def ends_at(self) -> float:
        """When it fell, or else the last time that is known."""
        return self._fall[0] if self._fall else float(self.trace.time[-1])

    def has_fallen(self, time: float) -> bool:
        return self._fall is not None and time >= self._fall[0]

    def mishap(self, time: float) -> str:
        if self.has_fallen(time):
            return f"fell at {self.ends_at:.1f} s"
        return "blew up" if self.blew_up and time >= self.ends_at else ""

    def _notice_fall(self) -> None:
        rows = np.flatnonzero(self.trace.contacts[1:, self._fragile].any(axis=1)) + 1
        if self._fall is None and len(rows):
            distance = self.trace.centre[rows[0], 0] - self.start[0]
            self._fall = float(self.trace.time[rows[0]]), float(distance)

    def _place(self, time: float) -> float:
        times = self.trace.time
        return min(max((float(time) - times.item(0)) * self.rate, 0.0), len(times) - 1.0)

    def _at(self, values: Floats, time: float) -> Floats:
        """Between ticks too, so that slow motion is smooth."""
        row, share = divmod(self._place(time), 1)
        here = values[int(row)]
        return here + share * (values[int(row) + 1] - here) if share else here

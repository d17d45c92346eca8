"""One creature on one trial: its recorded run, or a live one once it has been touched."""

import math

import numpy as np

from numerics.records import Floats
from viewer.drawing.canvas import Point
from viewer.drawing.figure import Figure, Pose
from viewer.drawing.theme import Colour
from worlds.live import LiveTrial
from worlds.simulator import Simulator
from worlds.trials import TrialSet

_LIVE_MEMORY = 8.0  # s: enough for the trail and the panels
_SPEED_WINDOW = 1.0  # s


class Actor:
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
        whole = LiveTrial(simulator, genome, trial, trial.duration)  # it goes limp after a fall
        whole.advance(round(trial.duration * self.rate))
        self.recorded, self._recorded_blew_up = whole.trace(), whole.blew_up
        self.start: Floats = self.recorded.centre[0]
        self.rewind()

    def rewind(self) -> None:
        """Go back to the recorded run."""
        self.live: LiveTrial | None = None
        self.trace, self.blew_up = self.recorded, self._recorded_blew_up
        self._fall: tuple[float, float] | None = None  # when, and how far it had got
        self._notice_fall()

    def go_live(self, time: float) -> LiveTrial:
        """Leave the recorded run at this time."""
        if self.live is None:
            self.live = LiveTrial(self.simulator, self.genome, self.trial, _LIVE_MEMORY)
            self._fall = self._fall if self.has_fallen(time) else None
            self.catch_up(time)
        return self.live

    def catch_up(self, time: float) -> None:
        if self.live:
            self.live.advance(math.ceil(time * self.rate - 1e-6) - self.live.ticks)
            self.trace, self.blew_up = self.live.trace(), self.live.blew_up
            self._notice_fall()

    def push(self, time: float, link: int, drawn_at: Point, change: Floats) -> None:
        """Strike a point of a link, hard enough to change the whole body's velocity by `change`."""
        live = self.go_live(time)
        x, y = self.figure.carry(self.pose(time), link, drawn_at)
        along, up = change * self.simulator.model.scene[0].mass
        live.push(link, (along, up), (x, y))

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
        tallies = self.trace._tallies[self.row(min(time, self.ends_at)) :][:1]
        return float(self.experiment.task.progress(tallies)[0] / self.trial.duration)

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

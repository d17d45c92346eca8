"""Records one creature on one trial, for drawing: its shapes, ground, poses and signals.

The window, the pictures, the page and the glTF file all draw from a clip. It needs no pygame.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from creatures.body_plans import body_plan
from creatures.geometry import Vector, mean_link_length
from evolution.analysis.gait import Gait
from evolution.analysis.measuring import measure_gait
from evolution.analysis.way import way_height
from numerics.records import Floats
from viewer import theme
from viewer.figure import CreatureFigure, Pose
from viewer.network_diagram import NetworkDiagram, network_diagram
from viewer.rhythm_diagram import RhythmDiagram, rhythm_diagram
from viewer.theme import Colour
from worlds.live import LiveTrial
from worlds.simulator import Simulator
from worlds.trace import Trace
from worlds.trials import TrialSet

_LIVE_MEMORY = 8.0  # s of a live trial that are kept: enough for the trail and the panels
_JUST_NOW = 0.6  # s for which a push or a jump's command is shown
_MOST_FEET = 6
_IN_STEP = 0.05  # turns by which a clock may differ from one in a stride
_WIDTHS_ACROSS = 1.4, 1.8  # of the body in the view's width: with many links, and with few
_CROSSING = 0.45  # s that the ground takes to cross the view, at least, or it would be a blur
_FARTHEST, _MOST_WIDTHS = 1.5, 4  # m and widths of the body: speed widens the view to no more
_COURSE_LENGTHS = 2.6  # body lengths across a large view of a course or of wheels, to see ahead
_SKY_LENGTHS = 3.6  # body lengths across a large view of a flyer
_VIEW_HEIGHTS = np.array([0.15, 3])  # body lengths up a view, at least and at most
_ALOFT = 1.5  # body lengths over the ground, to which a winged body must get to count as flying
_STEADYING = np.linspace(-1, 1, 21)  # the times that `steady_centre` averages over
_CONTROLLERS = {
    "san": "sensor-actuator network",
    "sine": "torque waves",
    "rhythm": "a clock with reflexes",
    "leap": "four poses with reflexes",
    "agile": "a network that corrects its strides",
}


class Framing(NamedTuple):
    """Says how much of the world a view must show, for the creature to fill it, m."""

    across: float
    tall: float  # from the ground up, unless it swims or flies
    roomy: float  # across a large view, where a small fast body needs more ground around it


class Clip:
    """Runs one trial, and gives the creature's pose and figures at any time in it.

    After a fall the creature goes limp, and the clip goes on. A push or a dragged target makes it
    `live`: it leaves the recorded run, and is simulated as it is shown.
    """

    def __init__(
        self,
        name: str,
        colour: Colour,
        simulator: Simulator,
        genome: Floats,
        trial: TrialSet,
        figure: CreatureFigure | None = None,
    ) -> None:
        """Run and record the whole of `trial` with this genome, and go back to its start."""
        self.name, self.colour = name, colour
        self.simulator, self.genome, self.trial = simulator, genome, trial
        self.experiment, self.size = simulator.experiment, simulator.size
        self.rate = self.experiment.controller.rate
        self.figure = figure or CreatureFigure(self.experiment.creature)
        self.surface = simulator.surface(trial)
        whole = LiveTrial(simulator, genome, trial, trial.duration)
        whole.advance(round(trial.duration * self.rate))
        self.recorded, self._recorded_blew_up = whole.trace(), whole.blew_up
        self.start: Floats = self.recorded.centre[0]
        self.name_gait: Callable[[], str] | None = None  # if another trial has named the gait
        self.rewind()

    def rewind(self) -> None:
        """Go back to the recorded run."""
        self.live: LiveTrial | None = None
        self.trace, self.blew_up = self.recorded, self._recorded_blew_up
        self._fall: tuple[float, float] | None = None  # when, and how far it had got
        self._notice_fall()

    def go_live(self, time: float) -> LiveTrial:
        """Swap the recording for a live trial run up to this time, unless it is live already."""
        if self.live is None:
            self.live = LiveTrial(self.simulator, self.genome, self.trial, _LIVE_MEMORY)
            self._fall = self._fall if self.has_fallen(time) else None  # a later one may not come
            self.catch_up(time)
        return self.live

    def catch_up(self, time: float) -> None:
        """Simulate up to this time, if it is live."""
        if self.live:
            self.live.advance(math.ceil(time * self.rate - 1e-6) - self.live.ticks)
            self.trace, self.blew_up = self.live.trace(), self.live.blew_up
            self._notice_fall()

    def push(self, time: float, link: int, drawn_at: Vector, change: Floats) -> None:
        """Go live, and strike a link so that the whole body's velocity gains `change`, m/s.

        `drawn_at` is the point that is struck, where it lies in the rest pose.
        """
        live = self.go_live(time)
        x, y = self.figure.carry(self.pose(time), link, drawn_at)
        along, up = change * self.simulator.model.scene[0].mass
        live.push(link, (along, up), (x, y))

    @property
    def controller_name(self) -> str:
        """Name the kind of controller, in words."""
        kind = self.experiment.controller.type
        return _CONTROLLERS.get(kind, kind)

    @property
    def is_commanded(self) -> bool:
        """Tell whether its trial asks it for speeds and jumps."""
        return bool(self.simulator.model.scene[0].gives_commands)

    @functools.cached_property
    def trunk(self) -> int:
        """Find the number of the link that shoves act on."""
        creature = self.experiment.creature
        return creature.link_index(body_plan(creature).trunk)

    def just_added(self, total: str, time: float) -> float:
        """Return the latest change in a running total, such as "pushed". 0 if none is recent."""
        recent = self.trace._tallies[total][self.row(time - _JUST_NOW) : self.row(time) + 1]
        return float(next(filter(None, np.diff(recent)[::-1]), 0))

    @functools.cached_property
    def gait(self) -> Gait:
        """Measure the gait of the recorded run. If `name_gait` is set, that gives its name."""
        measured = measure_gait(self.experiment, self.recorded)
        return replace(measured, name=self.name_gait()) if self.name_gait else measured

    @functools.cached_property
    def network_diagram(self) -> NetworkDiagram | None:
        """Lay out the diagram of its network, if it has one."""
        return network_diagram(self.experiment.creature, self.simulator.controller, self.genome)

    @functools.cached_property
    def rhythm_diagram(self) -> RhythmDiagram | None:
        """Measure the diagram of its rhythm, if it has one."""
        last_row = _fall_row(self.recorded) or len(self.recorded.time) - 1
        return rhythm_diagram(
            self.experiment.creature, self.simulator.controller, self.recorded, last_row
        )

    @functools.cached_property
    def clock_note(self) -> str:
        """Say how a rhythm's clock and the stride compare. It is empty if they keep time."""
        if not (self.rhythm_diagram and (stride_rate := self.gait.stride_rate)):
            return ""
        turns = self.rhythm_diagram.rate / stride_rate
        if abs(turns - 1) < _IN_STEP:
            return ""
        return f"The clock turns {turns:.2g} times in a stride of {stride_rate:.2f} Hz."

    @functools.cached_property
    def feet(self) -> list[int]:
        """List the links that are most on the ground in the recorded run, in the body's order."""
        ticks = self.recorded.contacts.sum(axis=0)
        busiest = np.argsort(-ticks, kind="stable")[:_MOST_FEET]
        return sorted(int(link) for link in busiest if ticks[link])

    @functools.cached_property
    def flies(self) -> bool:
        """Tell whether it has wings and gets well off the ground, so that views must follow it."""
        if self.surface is None or not self.figure.wings:
            return False
        x, y = self.recorded.centre[np.isfinite(self.recorded.centre).all(axis=1)].T
        return bool((y - way_height(self.surface, x, self.size)).max() > _ALOFT * self.size)

    @property
    def floats(self) -> bool:
        """Tell whether it swims or flies, so that no view of it is anchored to the ground."""
        return self.surface is None or self.flies

    @property
    def has_footfalls(self) -> bool:
        """Tell whether a footfall diagram suits it: it is on land, or a flyer that touches down."""
        return not self.floats or bool(self.feet)

    @functools.cached_property
    def framing(self) -> Framing:
        """Work out how much of the world its views show.

        A body of many short links gets a closer look. A rare great leap moves the camera, except
        on a course or on command, where leaps are what there is to see.
        """
        wanted_widths = 0.9 + 4 * mean_link_length(self.experiment.creature) / self.size
        widths = float(np.clip(wanted_widths, *_WIDTHS_ACROSS))
        if self.surface is None:
            return Framing(widths * self.size, tall=0.9 * self.size, roomy=widths * self.size)
        if self.flies:
            return Framing(widths * self.size, tall=1.1 * self.size, roomy=_SKY_LENGTHS * self.size)
        times, _, high = self._extents
        course, x = self.surface.is_course, np.array([self.centre(t)[0] for t in times])
        leaps = course or self.is_commanded
        heights = high[:, 1] - way_height(self.surface, x, self.size)
        tall = np.clip(np.percentile(heights, 100 if leaps else 93), *_VIEW_HEIGHTS * self.size)
        pace = abs(self.distance(self.ends_at)) / max(self.ends_at, 1.0)
        across_at_speed = min(_CROSSING * pace, _FARTHEST, _MOST_WIDTHS * self.width)
        across = widths * self.width
        looks_ahead = leaps or bool(self.figure.wheels)
        roomy = max(across, across_at_speed, _COURSE_LENGTHS * self.size * looks_ahead)
        return Framing(across, float(1.1 * tall), roomy)

    @functools.cached_property
    def width(self) -> float:
        """Measure the width that holds all but its widest poses, m."""
        _, low, high = self._extents
        return float(max(np.percentile((high - low)[:, 0], 90), 0.6 * self.size))

    @functools.cached_property
    def _extents(self) -> tuple[Floats, Floats, Floats]:
        """Return evenly spaced times to `ends_at`, and its box's low and high corners at each."""
        times = np.linspace(0, self.ends_at, 61)
        low, high = np.stack([self.figure.bounds(self.pose(time)) for time in times], axis=1)
        return times, low, high

    def row(self, time: float) -> int:
        """Return the row of the trace that is nearest to this time."""
        return round(self._place(time))

    def pose(self, time: float) -> Pose:
        """Return where its links are at this time."""
        return Pose(self._at(self.trace.positions, time), self._at(self.trace.angles, time))

    def centre(self, time: float) -> Floats:
        """Return where its centre of mass is, m."""
        return self._at(self.trace.centre, time)

    def steady_centre(self, time: float, seconds: float) -> Floats:
        """Average the centre over up to `seconds` each way, for a camera that does not bob."""
        times, centres = self.trace.time, self.trace.centre
        reach = max(min(time - times.item(0), times.item(-1) - time, seconds), 0)
        return np.array([np.interp(time + reach * _STEADYING, times, c).mean() for c in centres.T])

    def height(self, time: float) -> float:
        """Return the height of its centre of mass over the ground, m."""
        assert self.surface
        centre = self.centre(time)
        return float(centre[1] - way_height(self.surface, centre[:1], self.size)[0])

    def target(self, time: float) -> Floats | None:
        """Return where the point to follow is, if there is one."""
        return None if self.trace.target is None else self._at(self.trace.target, time)

    def velocity(self, time: float) -> Floats:
        """Return the mean velocity of the centre of mass over the last second, m/s."""
        window = float(np.clip(time, *theme.SPEED_SECONDS))
        return (self.centre(time) - self.centre(time - window)) / window

    def distance(self, time: float) -> float:
        """Return how far it has got towards +x, m. As in the score, it counts until a fall."""
        if self._fall and self.has_fallen(time):
            return self._fall[1]
        return float(self.centre(time)[0] - self.start[0])

    def score(self, time: float) -> float:
        """Return what it has achieved by this time, as `scores` counts it."""
        return float(self.scores(np.array([self.row(time)]))[0])

    def scores(self, rows: np.ndarray) -> Floats:
        """Return what it has achieved by these rows of the trace. Nothing counts after a fall.

        Where the task's score is a rate, this is its total, such as the metres run or climbed.
        Otherwise it is the score of a trial that ended there, less any unfinished leap.
        """
        task, tallies, last = self.experiment.task, self.trace._tallies, self.row(self.ends_at)
        if task.unit.endswith("/s"):
            return task.progress(tallies[np.minimum(rows, last)])
        times = np.maximum(self.trace.time[rows], 1 / self.rate).round(6).tolist()
        # Before the trial's end, `whole` cuts a jumping task's time back to finished leaps.
        times = [t if t == round(self.trial.duration, 6) else task.whole(t) for t in times]
        progress = task.progress(tallies[np.minimum(list(map(self.row, times)), last)])
        return progress / np.array(list(map(task.span, times)))

    @property
    def ends_at(self) -> float:
        """Return when it fell, or else the last time that is known."""
        return self._fall[0] if self._fall else float(self.trace.time[-1])

    def has_fallen(self, time: float) -> bool:
        """Tell whether it has fallen by this time."""
        return self._fall is not None and time >= self._fall[0]

    def mishap(self, time: float) -> str:
        """Say that it has fallen or blown up by this time. The text is empty if it has not."""
        if self.has_fallen(time):
            return f"fell at {self.ends_at:.1f} s"
        return "blew up" if self.blew_up and time >= self.ends_at else ""

    def _notice_fall(self) -> None:
        """Remember when the creature first fell and how far it had got, if it has fallen."""
        if self._fall is None and (row := _fall_row(self.trace)) is not None:
            distance = self.trace.centre[row, 0] - self.start[0]
            self._fall = float(self.trace.time[row]), float(distance)

    def _place(self, time: float) -> float:
        """Convert a time to a row of the trace, with a fraction between two ticks."""
        times = self.trace.time
        return min(max((float(time) - times.item(0)) * self.rate, 0.0), len(times) - 1.0)

    def _at(self, values: Floats, time: float) -> Floats:
        """Interpolate values between ticks, so that slow motion is smooth."""
        row, share = divmod(self._place(time), 1)
        here = values[int(row)]
        return here + share * (values[int(row) + 1] - here) if share else here


def _fall_row(trace: Trace) -> int | None:
    """Find the row at which it falls: on a fragile link, into a gap or out of the air."""
    rows = np.flatnonzero(trace._tallies["fell"])
    return int(rows[0]) if len(rows) else None

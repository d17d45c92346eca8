"""A trial that stays open, to be stepped a little at a time and interfered with."""

import weakref

import numpy as np

from creatures.body_plans import body_plan
from numerics.records import Floats
from worlds import chipmunk
from worlds.loop.pushes import shove
from worlds.model import new_recording
from worlds.simulator import Simulator
from worlds.solvers.space import free_space
from worlds.tables.state import State
from worlds.trace import Trace
from worlds.trials import TrialSet


class LiveTrial:
    """One trial that stays open, to be stepped a little at a time and interfered with.

    Left alone, it gives the same bits as the trial run whole, and then goes on for ever. After a
    fall the creature goes limp. The last `remember` seconds can be read as a trace.
    """

    def __init__(self, simulator: Simulator, genome: Floats, trial: TrialSet, remember: float = 60):
        """Begin the trial with this genome, and run none of it yet."""
        self._simulator, self._trial = simulator, trial
        self._batch = simulator.new_batch(genome[None], trial)
        self._state = simulator.new_state()
        self._rows = round(remember * simulator.experiment.controller.rate) + 1
        self._recording = new_recording(self._state, self._rows)
        weakref.finalize(self, free_space, self._state.solver)
        self.advance(0)
        self._state.run[0].endless = True

    @property
    def state(self) -> State:
        """The step loop's own tables, as they are now."""
        return self._state

    @property
    def ticks(self) -> int:
        return int(self._state.tally[0].ticks)

    @property
    def blew_up(self) -> bool:
        return bool(self._state.tally[0].blew_up)

    def advance(self, ticks: int) -> None:
        """Run this many more ticks of the controller."""
        self._simulator.work(self._batch, self._state, self._recording, max(int(ticks), 0))

    def push(self, link: int, impulse: tuple[float, float], at: tuple[float, float]) -> None:
        """Strike a link with an impulse in N·s, at a point in the world."""
        chipmunk.body_apply_impulse(self._state.solver.bodies[link], impulse, at)

    def shove(self, dvx: float, dvy: float = 0.0, link: int | None = None) -> None:
        """Change the whole body's velocity by this much, m/s, through a link or else the trunk."""
        if link is None:
            creature = self._simulator.experiment.creature
            link = creature.link_index(body_plan(creature).trunk)
        shove(self._simulator.model, self._state, link, float(dvx), float(dvy))

    def ask_speed(self, speed: float) -> None:
        """Ask for this speed, m/s. From now on the task gives no commands."""
        self._state.run[0].commands_from_outside = True
        self._state.tally[0].asked_speed = speed

    def jump(self) -> None:
        """Ask for a jump. From now on the task gives no commands."""
        self._state.run[0].commands_from_outside = True
        self._state.tally[0].jumps_asked += 1

    def hold_target(self, x: float, y: float) -> None:
        """Take the target off its path, and put it here."""
        tally = self._state.tally[0]
        self._state.run[0].target_from_outside = True
        tally.target_x, tally.target_y = x, y

    def trace(self, ticks: int | None = None) -> Trace:
        """The last `ticks` ticks and the present, or all that is remembered."""
        back = min(self.ticks, self._rows - 1, self.ticks if ticks is None else ticks)
        rows = np.arange(self.ticks - back, self.ticks + 1) % self._rows
        return self._simulator.trace(self._recording, rows, self._trial)

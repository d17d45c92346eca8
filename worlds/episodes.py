"""Many open trials whose actions come from outside: what they offer on either solver."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from numerics.records import Floats
from worlds.rewards import Reward
from worlds.simulator import Simulator
from worlds.tables.state import Recording, State
from worlds.tasks.run import Travel
from worlds.tasks.steer import Steer
from worlds.trace import Trace
from worlds.trials import TrialSet

WAIT, STEP, BEGIN = range(3)


class Turn(Reward):
    """What one copy is to do in a call, and what came of it."""

    order: int
    reward: float  # the sum of its parts
    terminated: bool


class Episodes(ABC):
    """Many copies of one creature, each in an open trial, stepped with actions from outside.

    An episode ends only in a fall or a blow-up, and then stands still until it is restarted. The
    arrays have a row for each copy, and the next call overwrites them. The simulator's controller
    is an `mlp`, which chooses the observations, the kind of action and the rate.
    """

    actions: Any
    observations: Floats
    tallies: Any

    def __init__(self, simulator: Simulator, count: int) -> None:
        self.simulator, self.turns = simulator, Turn.zeros(count)
        self._orders = self.turns["order"]
        task = simulator.experiment.task
        self._task = None if isinstance(task, Travel | Steer) else task  # `rewarded_tick` has those

    @abstractmethod
    def restart(self, index: int, rng: np.random.Generator) -> None:
        """Draw a new trial for this copy. At the next call it begins that, and takes no step."""

    def step(self) -> bool:
        """Every copy takes its action, or restarts. False, with nothing done, if one is NaN."""
        if self._task is None:
            return self._carry_out()
        before = np.array(self._task.progress(self.tallies), float)
        if stepped := self._carry_out():
            self._reward_progress(self._task.progress(self.tallies) - before)
        return stepped

    def _reward_progress(self, gain: Floats) -> None:
        """Replace each turn's `forward` reward with the task's `gain` a second, and re-total."""
        turns, earns = self.turns, (self.tallies["ticks"] > 0) & ~self.tallies["blew_up"]
        turns["forward"] = np.where(earns, gain * self.simulator.experiment.controller.rate, 0.0)
        turns["reward"] = turns["forward"] + turns["control"] + turns["fall"]

    def begin(self, mask: Any = True) -> None:
        """Carry out these copies' restarts now, while the others wait."""
        orders = self._orders.copy()
        self._orders[:] = np.where(mask, BEGIN, WAIT)
        self._carry_out()
        self._orders[:] = np.where(mask, STEP, orders)

    @abstractmethod
    def _carry_out(self) -> bool:
        """Carry out each copy's order. False, with nothing done, if an action is NaN."""

    @abstractmethod
    def trial(self, index: int) -> TrialSet:
        """This copy's trial."""

    @abstractmethod
    def _state(self, index: int) -> State:
        """This copy's state, as ordinary tables in the world's frame."""

    def present(self, index: int) -> Trace:
        """This copy's present state as a trace of one row, for drawing."""
        state = self._state(index)
        forces = np.asarray(state.actuators)["force"]
        signals = np.concatenate([state.inputs, state.memory, state.commands, forces])
        recording = Recording(state.tally, np.asarray(state.links)[None], signals[None])
        return self.simulator.trace(recording, [0], self.trial(index))

    @abstractmethod
    def close(self) -> None:
        """Free what it holds outside Python. A restart takes it up again."""

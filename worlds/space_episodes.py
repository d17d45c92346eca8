"""Episodes on pymunk. All their spaces are stepped by one call of the step loop."""

import weakref
from typing import Any, NamedTuple

import numba
import numpy as np

from controllers.base import Decoded
from numerics.compiled import Entry, compiled
from numerics.records import Floats, Table
from numerics.views import unstacked
from worlds.episodes import BEGIN, STEP, WAIT, Episodes, Turn
from worlds.loop.starts import draw_start_angles
from worlds.loop.ticks import begin, is_over
from worlds.model import new_recording
from worlds.rewards import rewarded_tick
from worlds.simulator import Simulator
from worlds.solvers.space import free_space
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, Recording, State
from worlds.trials import TrialSet

_ENDLESS = 2**62  # ticks


class _Exchange(NamedTuple):
    turns: Table[Turn]
    actions: Floats  # a row for each copy
    body: Decoded  # one row, of the servos and sensors as designed
    paths: Floats  # of the target, for each copy


@compiled
def _obey(
    actions: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """The `act` of a controller that only passes on the actions, clipped to −1 to 1."""
    for index in range(len(commands)):
        commands[index] = min(max(actions[index], -1.0), 1.0)
    return True  # for `Act`: the commands may yet change, so it is never at rest


def _take_turns(model: Model, states: State, exchange: _Exchange, recording: Recording) -> bool:
    """Carry out each copy's order. Returns False, with nothing done, if an action is NaN."""
    for i in range(len(exchange.turns)):
        for action in exchange.actions[i]:
            if exchange.turns[i].order == STEP and action != action:
                return False
    for i in range(len(exchange.turns)):
        state, turn = unstacked(states, i), exchange.turns[i]
        if turn.order == WAIT:
            continue
        phenotype = Phenotype(exchange.actions[i], exchange.body.servos[0], exchange.body.bands[0])
        turn.reward = turn.forward = turn.control = turn.fall = 0.0
        if turn.order == BEGIN:
            draw_start_angles(state.trial[0], state.start_angles)
            begin(model, state, phenotype, exchange.paths, recording)
        elif state.solver.space[0].address and not is_over(state):
            rewarded_tick(model, state, _obey, phenotype, exchange.paths, recording, turn)
            turn.reward = turn.forward + turn.control + turn.fall
        turn.terminated, turn.order = is_over(state), STEP
    return True


take_turns = Entry(_take_turns, "the environments' step", ("worlds", "controllers"))


def _stacked(tables: Any, count: int) -> Any:
    """Blank tables like these, with a further first axis for the copies."""
    if isinstance(tables, np.ndarray):
        return np.zeros((count, *tables.shape), tables.dtype)
    return tables._make(_stacked(each, count) for each in tables)


def _free(states: State) -> None:
    for index in range(len(states.run)):
        free_space(unstacked(states, index).solver)


class SpaceEpisodes(Episodes):
    """Episodes with a pymunk space for each copy, and a physics rate drawn for each episode."""

    def __init__(self, simulator: Simulator, count: int) -> None:
        """Make the states of `count` copies, and compile or load the loop that steps them."""
        super().__init__(simulator, count)
        blank: Any = simulator.new_state()
        self._states = _stacked(blank, count)
        self.actions = np.zeros((count, len(blank.commands)))
        self.observations = self._states.inputs[:, len(simulator.model.sensors) :]
        self.tallies = np.asarray(self._states.tally)[:, 0]
        self._trials: dict[int, TrialSet] = {}
        body = simulator.controller.decode(np.full((1, simulator.controller.genes.size), 0.5))
        self._paths = np.zeros((count, *simulator.trials([0], count=1).paths.shape[1:]))
        exchange = _Exchange(self.turns, self.actions, body, self._paths)
        self._arguments = simulator.model, self._states, exchange, new_recording(blank, 0)
        self._call: Any = _take_turns
        if simulator.engine == "compiled":
            signature = tuple(map(numba.typeof, self._arguments))
            self._call = take_turns.unchecked(lambda: signature, key=signature)
        weakref.finalize(self, _free, self._states)

    def restart(self, index: int, rng: np.random.Generator) -> None:
        """Draw a trial and its physics rate, for this copy to begin at the next call."""
        settings = self.simulator.experiment.trials
        rates, key = settings.rates, int(rng.integers(2**63))
        rate = rates[key % len(rates) if settings.varied else 0]
        self.start_from(index, self.simulator.trials([key], count=1, rates=(rate,)))

    def start_from(self, index: int, trial: TrialSet) -> None:
        """Have this copy begin a set's only trial at the next call."""
        self._trials[index] = trial
        table = np.asarray(self._states.trial)[index]
        table[:] = trial.table
        table["ticks"], table["path"], self._paths[index] = _ENDLESS, index, trial.paths[0]
        self._orders[index] = BEGIN

    def _carry_out(self) -> bool:
        """Step or restart each copy, as ordered. False, with nothing done, if an action is NaN."""
        return self._call(*self._arguments)

    def trial(self, index: int) -> TrialSet:
        return self._trials[index]

    def _state(self, index: int) -> State:
        return unstacked(self._states, index)

    def close(self) -> None:
        _free(self._states)

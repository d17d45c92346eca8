"""Episodes in the lanes, on several threads."""

from typing import Any, Self

import numpy as np
from numpy.lib.recfunctions import repack_fields
from numpy.typing import NDArray

from numerics.lane_types import NATIVE_WIDTH
from numerics.packs import lane_fields
from worlds.episodes import BEGIN, STEP, Episodes
from worlds.experiment import Experiment
from worlds.lane_group import LaneGroup, StartPool
from worlds.lane_simulator import LaneSimulator
from worlds.rewards import Reward
from worlds.simulator import Engine, Simulator
from worlds.tables.state import State
from worlds.tables.tally import Tally
from worlds.trials import TrialSet

STARTS = 1024  # trials in the pool
_LEAST_COPIES = 128  # for each thread: fewer would be stepped before it woke
_USUAL_TALLIES = "ticks", "x", "y", "fell", "blew_up"  # enough, unless a task must read them


class LaneEpisodes(Episodes):
    """Episodes at the lowest of the trials' physics rates, since the lanes of a pack share one.

    A copy or a pickle of it is a simulation of its own, in the same state.
    """

    def __init__(
        self, lanes: LaneSimulator, count: int, threads: int, pool: StartPool | None = None
    ) -> None:
        """Open `count` copies in a group of lanes, whose starts come from `pool` or a new one."""
        super().__init__(simulator := lanes.simulator, count)
        self._lanes, self._threads = lanes, min(threads, max(count // _LEAST_COPIES, 1))
        self._pool = pool or StartPool(lanes, 0, STARTS)
        settings = simulator.experiment.trials
        self._rate = min(settings.rates) if settings.varied else settings.rates[0]
        self._tallied = lane_fields(Tally) if self._task else _USUAL_TALLIES
        watched = "observed", "reward", *(f"tally.{name}" for name in self._tallied)
        genome, rates = simulator.controller.genes.guess, (self._rate,)
        self._group = LaneGroup(lanes, count, genome, rates, self._pool, watched, self._threads)
        self._draws = np.zeros(count)  # of each copy's next start
        self._varied, self.actions = settings.varied, self._group.actions
        # Whole tallies would spread these few fields over many times as much of the cache.
        self.tallies = Tally.zeros(count)
        if not self._task:
            self.tallies = repack_fields(self.tallies[list(_USUAL_TALLIES)], align=True)
        self.observations = np.zeros((count, len(simulator.model.observed)))

    def restart(self, index: int, rng: np.random.Generator) -> None:
        """Draw which of the pool's starts this copy will begin from at the next call."""
        self._draws[index] = rng.random() * self._varied  # always 0 if trials are not varied
        self._orders[index] = BEGIN

    def _carry_out(self) -> bool:
        """Step or restart each copy, as its order says. With a NaN action, return False instead."""
        group, beginning, stepping = self._group, self._orders == BEGIN, self._orders == STEP
        if np.isnan(self.actions.max()) and np.isnan(self.actions[stepping]).any():
            return False
        if stepping.any():
            group.step()
        if len(copies := beginning.nonzero()[0]):
            group.begin(copies, self._pool.starts(self._draws[copies]))
        stepped = stepping & ~self.turns["terminated"]
        self._read(stepped | beginning)
        self._settle(stepped, stepping | beginning)
        return True

    def _read(self, changed: NDArray[np.bool_]) -> None:
        """Take these copies' observations and tallies. A blow-up leaves the last sound ones."""
        seen, columns = self._group.seen, self._group.columns
        blew_up = changed & (seen[:, columns["tally.blew_up"].start] > 0)
        rows = _rows(changed & ~blew_up)
        self.observations[rows] = seen[rows, columns["observed"]]
        for name in self._tallied:
            self.tallies[name][rows] = seen[rows, columns[f"tally.{name}"].start]
        self.tallies["blew_up"][blew_up] = True

    def _settle(self, stepped: NDArray[np.bool_], called: NDArray[np.bool_]) -> None:
        """Store the `called` copies' rewards, 0 unless `stepped`, and order them to step next."""
        turns, rows = self.turns, _rows(called)
        parts = self._group.seen[:, self._group.columns["reward"]].T.copy()
        parts[:, ~stepped] = 0
        for name, part in zip(lane_fields(Reward), parts, strict=True):
            turns[name][rows] = part[rows]
        turns["reward"] = turns["forward"] + turns["control"] + turns["fall"]
        turns["terminated"] = self.tallies["fell"] | self.tallies["blew_up"]
        self._orders[rows] = STEP

    def trial(self, index: int) -> TrialSet:
        """The pool's trial that this copy is running, with the seed and physics rate in use."""
        running = self._group.state(index).trial[0]
        trial = self._pool.trials.only(running.path)
        table = trial.table.copy()
        table["seed"] = running.seed
        table["substeps"] = self._rate // self.simulator.experiment.controller.rate
        return trial._replace(table=table)

    def _state(self, index: int) -> State:
        """This copy's state, with its links and target shifted back into the world's frame."""
        state = self._group.state(index)
        links, tally, run = np.asarray(state.links), np.asarray(state.tally), state.run[0]
        for axis, origin in (("x", run.origin_x), ("y", run.origin_y)):
            links[axis] += origin
            tally[f"target_{axis}"] += origin
        return state

    def close(self) -> None:
        """Does nothing: its memory is numpy's, and its idle threads end with it."""

    def _arrays(self) -> list[Any]:
        """All that changes as it runs."""
        return [self._group.blocks, self.turns, self.tallies, self.observations, self._draws]

    def __setstate__(self, arrays: list[Any]) -> None:
        for ours, theirs in zip(self._arrays(), arrays, strict=True):
            ours[:] = theirs

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = type(self)(self._lanes, len(self.turns), self._threads, self._pool)  # never changed
        twin.__setstate__(self._arrays())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        simulator, sizes = self.simulator, (len(self.turns), self._threads, self._lanes.width)
        return open_in_lanes, (simulator.experiment, simulator.engine, *sizes), self._arrays()


def _rows(mask: NDArray[np.bool_]) -> Any:
    """An index for the rows of a mask: a slice if it has them all, since that is much quicker."""
    return slice(None) if mask.all() else mask


def open_in_lanes(
    experiment: Experiment, engine: Engine, count: int, threads: int, width: int = NATIVE_WIDTH
) -> LaneEpisodes:
    return LaneEpisodes(LaneSimulator(Simulator(experiment, engine), width), count, threads)

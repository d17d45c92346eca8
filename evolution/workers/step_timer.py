"""Timing the physics, so as to cut work into pieces of a known length."""

import math
from typing import get_args

from evolution.workers.raw_results import RawResults
from numerics.lanes import WIDTH
from numerics.records import Floats
from worlds.engines import Physics
from worlds.simulator import Simulator
from worlds.trials import TrialSet

PIECE_SECONDS = 2.0  # the most work between two chances to checkpoint
_LEAST_PIECE = {"pymunk": 4, "lanes": 2 * WIDTH}  # trials for each core, so that few cores idle
_VALUES_AT_ONCE = 2_000_000  # bounds the memory and the time that decoding takes
_GUESS_WEIGHT = 100.0  # the first guess counts as a timing of this many steps
_DECAY = 0.9  # the weight that earlier timings keep at each new one
_GUESSED_STEP = {  # s for each link, until it is measured
    ("compiled", "pymunk"): 1e-6,
    ("compiled", "lanes"): 5e-8,
    ("reference", "pymunk"): 1e-4,
    ("reference", "lanes"): 1e-4,
}


class StepTimer:
    """A running average of how long one core takes for a physics step."""

    def __init__(self, simulator: Simulator, physics: Physics) -> None:
        self._steps, self._least_piece = _GUESS_WEIGHT, _LEAST_PIECE[physics]
        guess = len(simulator.model.links) * _GUESSED_STEP[simulator.engine, physics]
        self._seconds = self._steps * guess

    def note(self, core_seconds: float, scored: RawResults) -> None:
        """Take in a timing: these trials took one core this many seconds."""
        self._seconds = _DECAY * self._seconds + core_seconds
        self._steps = _DECAY * self._steps + max(int(scored.tallies["steps"].sum()), 1)

    def seconds(self, trials: TrialSet) -> float:
        """How long one core should take for these trials of one genome that never falls."""
        steps = int((trials.table["ticks"] * trials.table["substeps"]).sum())
        return self.seconds_for(steps)

    def seconds_for(self, steps: float) -> float:
        """How long one core should take for this many physics steps."""
        return steps * self._seconds / self._steps

    def piece(self, genomes: Floats, trials: TrialSet, cores: int) -> Floats:
        """As many of the first genomes as these cores can score before the next checkpoint."""
        in_time = PIECE_SECONDS * cores / self.seconds(trials)
        rows = max(in_time, self._least_piece * cores / trials.size)
        return genomes[: math.ceil(min(rows, _VALUES_AT_ONCE / max(genomes.shape[1], 1)))]


def new_step_timers(simulator: Simulator) -> dict[Physics, StepTimer]:
    return {physics: StepTimer(simulator, physics) for physics in get_args(Physics)}

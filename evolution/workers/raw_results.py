"""The tallies of trials, with what a user's fitness function makes of their traces."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from numerics.records import Floats
from storage import limits
from storage.errors import InputError
from worlds.engines import Solver
from worlds.simulator import Simulator
from worlds.tables.tally import Tally
from worlds.trace import Trace
from worlds.trials import TrialSet

FitnessFunction = Callable[[Trace], float]


class RawResults(NamedTuple):
    """The tallies of some trials, and any values that a fitness function gave them.

    A row for each genome, and a column for each trial.
    """

    tallies: Any  # of Tally
    custom: Floats  # what the fitness function gave, if there is one

    @classmethod
    def zeros(cls, genomes: int, trials: int) -> "RawResults":
        return cls(Tally.zeros(genomes, trials), np.zeros((genomes, trials)))

    @classmethod
    def of(cls, tallies: Any) -> "RawResults":
        """These tallies, with no fitness function's values."""
        return cls(tallies, np.zeros(tallies.shape))

    def put(self, place: Any, part: "RawResults") -> None:
        """Copy a part of the results into these rows and columns."""
        self.tallies[place], self.custom[place] = part

    def pack(self) -> bytes:
        """The results as bytes, for a checkpoint or the network."""
        return self.tallies.tobytes() + self.custom.tobytes()

    @classmethod
    def unpack(cls, packed: bytes, trials: int) -> "RawResults":
        """Undo `pack`, given the number of trials."""
        count = len(packed) // (Tally.layout.itemsize + 8)  # a tally and a float64 for each trial
        tallies = np.frombuffer(packed, Tally.layout, count)
        custom = np.frombuffer(packed, float, offset=tallies.nbytes)
        return cls(tallies.reshape(-1, trials), custom.reshape(-1, trials))


def score_here(
    solver: Solver, genomes: Floats, trials: TrialSet, fitness: FitnessFunction | None
) -> RawResults:
    """Score every genome on every trial, on this thread. A fitness function needs pymunk."""
    if fitness is None:
        return RawResults.of(solver.run(genomes, trials).tallies)
    assert isinstance(solver, Simulator)
    records = (solver.record(g, trials.only(i)) for g in genomes for i in range(trials.size))
    return judge(records, len(genomes), trials.size, fitness)


def function_name(function: FitnessFunction) -> str:
    """The name by which a run's files and messages know a fitness function."""
    function = getattr(function, "func", function)  # within a functools.partial
    return getattr(function, "__name__", type(function).__name__)[: limits.NAME_LENGTH]


def judge(
    records: Iterator[tuple[Trace, Any]], genomes: int, trials: int, fitness: FitnessFunction
) -> RawResults:
    """Apply a fitness function to each trace. The records come genome by genome."""
    scored = RawResults.zeros(genomes, trials)
    for place, (trace, tally) in zip(np.ndindex(genomes, trials), records, strict=True):
        scored.tallies[place] = tally
        scored.custom[place] = 0.0 if tally.blew_up else _checked(fitness, trace)
    return scored


def _checked(function: FitnessFunction, trace: Trace) -> float:
    """The function's value for a trace. Raises `InputError` unless that is a finite number."""
    value = function(trace)
    real = isinstance(value, int | float | np.integer | np.floating | np.bool_)
    if not real or not math.isfinite(value):
        name = function_name(function)
        raise InputError(f"the fitness function {name} returned {value!r:.60}, not a finite number")
    return float(value)

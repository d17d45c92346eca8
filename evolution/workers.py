"""Running trials on all cores. No result depends on how many there are."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Self

import numpy as np

from storage import limits
from storage.errors import InputError
from storage.records import Floats
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.tables import Tally
from worlds.trace import Trace
from worlds.trials import TrialSet

FitnessFunction = Callable[[Trace], float]
_POLL = 0.05  # s between looks at the deadline
_GENOMES_AT_ONCE = 4096  # bounds the memory that decoding takes


class Stopped(Exception):
    """The work was given up, on request or at the deadline."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Threads are enough: the compiled loop builds and steps its spaces without the GIL."""

    def __init__(
        self, simulator: Simulator, count: int | None = None, fitness: FitnessFunction | None = None
    ) -> None:
        if count is not None and not 1 <= count <= limits.WORKERS:
            raise InputError(f"workers must be from 1 to {limits.WORKERS:,}, got {count}")
        self.simulator, self.fitness, self.count = simulator, fitness, count or all_cores()
        self.deadline = math.inf  # on time.monotonic()
        self.stop_requested = False
        self._threads = ThreadPoolExecutor(self.count, "evogait")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def run(self, genomes: Floats, trials: TrialSet) -> Results:
        """Every genome on every trial."""
        experiment = self.simulator.experiment
        if self.fitness is None:
            return Results(experiment, self.tallies(genomes, trials), trials.duration)
        tallies = Tally.zeros(len(genomes), trials.size)
        fitness = np.zeros(tallies.shape)
        for place, (trace, tally) in zip(
            np.ndindex(tallies.shape), self.record(genomes, trials), strict=True
        ):
            tallies[place] = tally
            fitness[place] = 0.0 if tally.blew_up else _checked(self.fitness, trace)
        return Results(experiment, tallies, trials.duration, fitness)

    def tallies(self, genomes: Floats, trials: TrialSet) -> Any:
        tallies = Tally.zeros(len(genomes), trials.size)
        for first in range(0, len(genomes), _GENOMES_AT_ONCE):
            rows = slice(first, first + _GENOMES_AT_ONCE)
            batch = self.simulator.new_batch(genomes[rows], trials)
            threads = min(self.count, len(genomes[rows]) * trials.size)
            jobs = [self._threads.submit(self.simulator.work, batch) for _ in range(threads)]
            self._finish(jobs, jobs)
            tallies[rows] = batch.tallies
        return tallies

    def record(self, genomes: Floats, trials: TrialSet) -> Iterator[tuple[Trace, Any]]:
        """The trace and closing tally of every genome on every trial, a few at a time."""
        running: deque[Future[Any]] = deque()

        def oldest() -> tuple[Trace, Any]:
            self._finish([running[0]], list(running))
            return running.popleft().result()

        for genome in genomes:
            for index in range(trials.size):
                running.append(
                    self._threads.submit(self.simulator.record, genome, trials.only(index))
                )
                if len(running) > self.count:
                    yield oldest()
        while running:
            yield oldest()

    def check(self) -> None:
        """Raise `Stopped` if it is time to."""
        if self.stop_requested or time.monotonic() > self.deadline:
            raise Stopped

    def _finish(self, wanted: list[Future[Any]], running: list[Future[Any]]) -> None:
        try:
            self.check()
            while wait(wanted, _POLL).not_done:
                self.check()
            for job in wanted:
                job.result()
        except BaseException:
            self.simulator.stop[0] = 1
            wait(running)
            self.simulator.stop[0] = 0
            raise


def function_name(function: FitnessFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)[: limits.NAME_LENGTH]


def _checked(function: FitnessFunction, trace: Trace) -> float:
    value = function(trace)
    if not isinstance(value, int | float | np.number | np.bool_) or not math.isfinite(value):
        name = function_name(function)
        raise InputError(f"the fitness function {name} returned {value!r}, not a finite number")
    return float(value)

"""Running trials on all cores. No result depends on how many there are."""

import contextlib
import functools
import hashlib
import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, Self, TypeVar

from evolution.workers.journal import Journal
from evolution.workers.raw_results import FitnessFunction, RawResults, judge
from evolution.workers.step_timer import new_step_timers
from numerics.records import Floats
from storage import limits
from storage.errors import InputError
from worlds.engines import Physics, open_lanes
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator
from worlds.results import Results
from worlds.simulator import Engine, Simulator
from worlds.tables.tally import Tally
from worlds.trials import TrialSet

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
POLL = 0.05  # s between looks at the deadline
_TALLY_FIELDS = str(Tally.layout.fields)


class Stopped(Exception):
    """The work was given up, on request or at the deadline."""


class TrialRunner(NamedTuple):
    """How to run trials, for a job that brings its own body."""

    engine: Engine
    physics: Physics
    fitness: FitnessFunction | None
    stop: Any  # as `Simulator.stop`


Job = Callable[[TrialRunner], Outcome]
"""Work that gives the same outcome wherever it is done. It and its outcome can be pickled."""


def all_cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Runs trials on a pool of this machine's threads.

    Threads are enough: the compiled loop builds and steps its spaces without the GIL.
    """

    def __init__(
        self,
        simulator: Simulator,
        count: int | None = None,
        fitness: FitnessFunction | None = None,
        physics: str = "pymunk",
    ) -> None:
        """`physics` is a `search.physics`. A `fitness` function needs pymunk."""
        if count is not None and not 1 <= count <= limits.WORKERS:
            raise InputError(f"workers must be from 1 to {limits.WORKERS:,}, got {count}")
        self.simulator, self.fitness, self.count = simulator, fitness, count or all_cores()
        self._deadline = math.inf  # on time.monotonic()
        self.stop_requested = False
        self.lanes = open_lanes(simulator, physics)
        self.physics: Physics = "lanes" if self.lanes else "pymunk"
        self.step_timers = new_step_timers(simulator)
        self._journal: Journal | None = None
        self._threads = ThreadPoolExecutor(self.count, "evogait")
        self._derived: dict[Any, list[Workers]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel the jobs that have not begun, and wait for the threads to end."""
        self._threads.shutdown(cancel_futures=True)

    @property
    def pymunk_ready(self) -> bool:
        """Whether trials on pymunk can begin with no wait for the compiler."""
        return True

    def await_pymunk(self) -> None:
        """Wait until trials on pymunk can begin, which takes time only on a first run."""

    def keep_journal(self, journal: Journal) -> None:
        """From now on, note results in this journal piece by piece, and work none out twice."""
        self._journal = journal

    @contextlib.contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        """Within this block, work raises `Stopped` once `time.monotonic()` passes the deadline."""
        self._deadline = deadline
        try:
            yield
        finally:
            self._deadline = math.inf

    def run(self, genomes: Floats, trials: TrialSet, physics: Physics | None = None) -> Results:
        """Run every genome on every trial, by default with the search's physics."""
        tallies, custom = self._score(genomes, trials, self.fitness, physics or self.physics)
        experiment = self.simulator.experiment
        return Results(experiment, tallies, trials.duration, custom if self.fitness else None)

    def tallies(self, genomes: Floats, trials: TrialSet) -> Any:
        """The tallies of every genome on every trial, on pymunk and with no fitness function."""
        return self._score(genomes, trials, None, "pymunk").tallies

    def _score(
        self, genomes: Floats, trials: TrialSet, fitness: FitnessFunction | None, physics: Physics
    ) -> RawResults:
        """Run every genome on every trial, a piece at a time, and skip what the journal has."""
        if physics == "pymunk":
            self.await_pymunk()
        scored = RawResults.zeros(len(genomes), trials.size)
        key = self._journal and _fingerprint(genomes, trials, bool(fitness), physics)
        done = 0

        def next_piece() -> RawResults:
            return self._next_piece(genomes[done:], trials, fitness, physics)

        while done < len(genomes):
            if self._journal:
                packed = self._journal.recall(f"{key}-{done}", lambda: next_piece().pack())
                piece = RawResults.unpack(packed, trials.size)
            else:
                piece = next_piece()
            scored.put(slice(done, done + len(piece.tallies)), piece)
            done += len(piece.tallies)
        return scored

    def _next_piece(
        self, genomes: Floats, trials: TrialSet, fitness: FitnessFunction | None, physics: Physics
    ) -> RawResults:
        """Score as many of the first genomes as make a piece, and note the time that it took."""
        timer = self.step_timers[physics]
        genomes, began = timer.piece(genomes, trials, self.count), time.perf_counter()
        threads = min(self.count, len(genomes) * trials.size)
        if fitness:
            pairs = ((each, trials.only(index)) for each in genomes for index in range(trials.size))
            records = self.each(lambda pair: self.simulator.record(*pair), pairs)
            scored = judge(records, len(genomes), trials.size, fitness)
        elif physics == "lanes" and self.lanes:
            packed = self.lanes.new_batch(genomes, trials, self.count)
            self._call_all(packed.jobs)
            scored, threads = RawResults.of(packed.tallies()), min(self.count, len(packed.jobs))
        else:
            batch = self.simulator.new_batch(genomes, trials)
            self._call_all([functools.partial(self.simulator.work, batch)] * threads)
            scored = RawResults.of(batch.tallies)
        timer.note(threads * (time.perf_counter() - began), scored)
        return scored

    def _call_all(self, jobs: list[Callable[[], None]]) -> None:
        """Make these calls on the threads, and wait for them all."""
        running = [self._threads.submit(job) for job in jobs]
        self._finish(running, running)

    def each(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
        """Call a function for each item on this machine's threads, a few at a time and in order."""
        self.await_pymunk()
        running: deque[Future[Outcome]] = deque()

        def oldest() -> Outcome:
            self._finish([running[0]], list(running))
            return running.popleft().result()

        for item in items:
            running.append(self._threads.submit(function, item))
            if len(running) > self.count:
                yield oldest()
        while running:
            yield oldest()

    def perform(self, jobs: Sequence[Job[Outcome]]) -> list[Outcome]:
        """Do the jobs side by side, and return their outcomes in order.

        With a fitness function they are done in turn, since it is only ever called on this thread.
        """
        self.await_pymunk()
        runner = TrialRunner(self.simulator.engine, self.physics, self.fitness, self.simulator.stop)
        if self.fitness:
            outcomes = []
            for job in jobs:
                self.check()
                outcomes.append(job(runner))
            return outcomes
        running = [self._threads.submit(job, runner) for job in jobs]
        self._finish(running, running)
        return [future.result() for future in running]

    def for_body(self, experiment: Experiment) -> "Workers":
        """Workers on the same threads, for an experiment that differs in its body alone."""
        self.await_pymunk()
        if experiment.creature == self.simulator.experiment.creature:
            return self
        return _Borrowed(self, experiment)

    def derived(self, experiments: Callable[[Experiment], list[Experiment]]) -> list["Workers"]:
        """Workers on the same threads, for each experiment that a function makes of this one."""
        if experiments not in self._derived:
            made = experiments(self.simulator.experiment)
            self._derived[experiments] = [_Borrowed(self, each, self.physics) for each in made]
        return self._derived[experiments]

    def check(self) -> None:
        """Raise `Stopped` if a stop has been requested, or the deadline has passed."""
        if self.stop_requested or time.monotonic() > self._deadline:
            raise Stopped

    def _finish(self, wanted: list[Future[Any]], running: list[Future[Any]]) -> None:
        """Wait for the wanted jobs. On an error or a stop, end all that are running, and raise."""
        try:
            self.check()
            while wait(wanted, POLL).not_done:
                self.check()
            for job in wanted:
                job.result()
        except BaseException:
            self.simulator.stop[0] = 1
            for job in running:
                job.cancel()
            wait(running)
            self.simulator.stop[0] = 0
            raise


class _Borrowed(Workers):
    """Workers for another experiment.

    It runs on its owner's threads, stops with its owner, and needs no closing.
    """

    def __init__(self, owner: Workers, experiment: Experiment, physics: str = "pymunk") -> None:
        simulator = Simulator(experiment, owner.simulator.engine)
        simulator.stop = owner.simulator.stop
        super().__init__(simulator, owner.count, owner.fitness)
        self._owner, self._threads = owner, owner._threads
        if physics == "lanes":  # which the owner has checked already
            self.lanes, self.physics = LaneSimulator(simulator), "lanes"

    def check(self) -> None:
        self._owner.check()


def _fingerprint(genomes: Floats, trials: TrialSet, custom: bool, physics: Physics) -> str:
    """A name for this work in the journal. Any other work gets another."""
    digest = hashlib.sha256(f"{_TALLY_FIELDS} {genomes.shape} {custom} {physics}".encode())
    for values in (genomes, trials.table, trials.paths):
        digest.update(values.tobytes())
    return digest.hexdigest()[:32]

"""Running trials on a Dask cluster, in batches."""

import contextlib
import json
import logging
import math
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial

from evolution.workers import remote
from evolution.workers.admission import WorkerTest
from evolution.workers.connection import connect
from evolution.workers.dask_pool import DaskPool, WorkersLost
from evolution.workers.raw_results import FitnessFunction, RawResults, function_name
from evolution.workers.step_timer import new_step_timers
from evolution.workers.threads import POLL, Job, Outcome, Workers, all_cores
from numerics.lanes import WIDTH
from numerics.records import Floats
from storage.errors import InputError, first_line
from storage.registry import code_of
from worlds.engines import Physics, open_simulator
from worlds.experiment import Experiment
from worlds.provenance import plugins_in
from worlds.trials import TrialSet

log = logging.getLogger("evogait")

TASK_SECONDS = 0.001  # what a task costs the scheduler and the client, however many cores work
_BATCH_SECONDS = 0.6  # longer batches are split, so that slow workers hold up no fast ones
_MOST_BATCHES_PER_CORE = 4


class ClusterWorkers(Workers):
    """Workers that send their trials to a Dask cluster.

    While the cluster has no worker to offer, this machine's threads do the work.
    """

    def __init__(
        self,
        experiment: Experiment,
        engine: str,
        cluster: object,
        count: int | None = None,
        fitness: FitnessFunction | None = None,
        physics: str = "pymunk",
    ) -> None:
        """Connect to the cluster, and wait until its first workers have been tested."""
        with contextlib.ExitStack() as stack:
            # First, so that a wrong address does not wait for the engine to compile.
            client = stack.enter_context(connect(cluster, count or all_cores()))
            super().__init__(open_simulator(experiment, engine), count, fitness, physics)
            stack.callback(super().close)
            self._cluster_timers, bare = new_step_timers(self.simulator), experiment.bare()
            self._sent = remote.SentRunner(
                json.dumps(bare.plain()),
                code_of(plugins_in(bare)),
                self.simulator.engine,
                _pickled(fitness) if fitness else None,
            )
            self.pool = DaskPool(client, WorkerTest(self, self._sent))
            stack.callback(self.pool.close)
            self.pool.await_first_tests()
            self._connection = stack.pop_all()

    def close(self) -> None:
        """Stop the pool and this machine's threads, and disconnect. A local cluster is ended."""
        self._connection.close()

    def _next_piece(
        self, genomes: Floats, trials: TrialSet, fitness: FitnessFunction | None, physics: Physics
    ) -> RawResults:
        """Score the first few genomes in batches on the cluster, or here if it cannot."""
        timer, cores = self._cluster_timers[physics], self.pool.threads or 1
        piece = timer.piece(genomes, trials, cores)
        batches = batch_count(len(piece) * timer.seconds(trials), cores)
        places = _places(len(piece), trials.size, batches, WIDTH if physics == "lanes" else 1)
        sent = self._sent if fitness else self._sent._replace(fitness=None)
        calls = [
            partial(remote.score, sent, physics, piece[rows], _some_trials(trials, columns))
            for rows, columns in places
        ]
        if (replies := self._on_cluster(calls)) is None:
            return super()._next_piece(genomes, trials, fitness, physics)
        scored = RawResults.zeros(len(piece), trials.size)
        for (rows, columns), (packed, _) in zip(places, replies, strict=True):
            scored.put((rows, columns), RawResults.unpack(packed, len(trials.table[columns])))
        timer.note(sum(seconds for _, seconds in replies), scored)
        return scored

    def perform(self, jobs: Sequence[Job[Outcome]]) -> list[Outcome]:
        """Do each job as one of Dask's tasks, and return their outcomes in order."""
        calls = [partial(remote.perform, self._sent, self.physics, job) for job in jobs]
        return self._on_cluster(calls) or super().perform(jobs)

    def _on_cluster(self, calls: Sequence[Callable[[], Outcome]]) -> list[Outcome] | None:
        """Make the calls on the cluster, and return their outcomes. None if it cannot make them."""
        while self.pool.is_usable():
            outcomes = self.pool.submit_all(calls)
            try:
                self.check()
                while wait([outcomes], POLL).not_done:
                    self.check()
            finally:
                outcomes.cancel()
            if not (error := outcomes.exception()):
                return outcomes.result()
            if not isinstance(error, WorkersLost):
                # If the fault is in the fitness function, it shows here too.
                log.debug("A batch failed on the cluster, so it runs here.")
                break
        return None


def _some_trials(trials: TrialSet, columns: slice) -> TrialSet:
    return trials._replace(table=trials.table[columns], paths=trials.paths[columns])


def batch_count(core_seconds: float, cores: int) -> int:
    """How many batches to split this much work into.

    One for each core: more if they would be long, fewer if sending would cost too much.
    """
    rounds = min(math.ceil(core_seconds / cores / _BATCH_SECONDS), _MOST_BATCHES_PER_CORE)
    # n batches take about n × TASK_SECONDS + core_seconds / n, which is least at this square root.
    return max(min(cores * rounds, math.ceil(math.sqrt(core_seconds / TASK_SECONDS))), 1)


def _places(
    genomes: int, trials: int, batches: int, together: int = 1
) -> list[tuple[slice, slice]]:
    """Cut a table of genomes × trials into at most `batches` parts, as slices of rows and columns.

    A part has about `together` cells or more, to fill its lanes. Rows are dealt in turn, since the
    costly genomes, those that never fall, come first.
    """
    row_sets = min(max(genomes // together, 1), batches)
    cuts = min(trials, batches // row_sets, max(genomes * trials // (row_sets * together), 1))
    return [
        (slice(row, None, row_sets), slice(trials * part // cuts, trials * (part + 1) // cuts))
        for row in range(row_sets)
        for part in range(cuts)
    ]


def _pickled(fitness: FitnessFunction) -> bytes:
    """A fitness function as bytes for the workers. Raises `InputError` if it cannot be pickled."""
    import cloudpickle

    try:
        return cloudpickle.dumps(fitness)
    except Exception as error:
        name = function_name(fitness)
        raise InputError(
            f"the fitness function {name} cannot be sent to a cluster: {first_line(error)}"
        ) from None

"""What a Dask worker runs."""

import ctypes
import functools
import json
import pickle
import platform
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evolution.platforms import this_platform
from evolution.workers.raw_results import FitnessFunction, score_here
from evolution.workers.threads import Job, Outcome, TrialRunner
from numerics.compiled import package_digest
from numerics.records import Floats
from storage import registry
from storage.errors import first_line
from storage.registry import PluginCode
from worlds.engines import Physics, open_simulator
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Engine, Simulator
from worlds.trials import TrialSet

_SOURCES = ("worlds", "controllers", "kinematics", "creatures", "numerics", "evolution")
_TRIM_THRESHOLD, _KEPT_BYTES = -1, 2**24  # the first is M_TRIM_THRESHOLD


class SentRunner(NamedTuple):
    """All that a worker needs in order to run an experiment's trials."""

    experiment: str  # as JSON
    plugins: tuple[PluginCode, ...]
    engine: Engine
    fitness: bytes | None  # a pickled function


def unpickle_and_call(pickled: bytes) -> Any:
    """Make a call that came from the client, whose code a Dask worker runs in any case."""
    with registry.lock:  # an experiment in it loads any plug-ins that it needs
        call = pickle.loads(pickled)
    return call()


def score(
    sent: SentRunner, physics: Physics, genomes: Floats, trials: TrialSet
) -> tuple[bytes, float]:
    """Run every genome on every trial. Returns a packed `RawResults` and the seconds that took."""
    solver = _lanes(sent) if physics == "lanes" else _simulator(sent)
    began = time.perf_counter()
    scored = score_here(solver, genomes, trials, _function(sent.fitness))
    return scored.pack(), time.perf_counter() - began


def perform(sent: SentRunner, physics: Physics, job: Job[Outcome]) -> Outcome:
    """Do a job, which makes its own simulator, with this run's engine, physics and fitness."""
    never_set = np.zeros(1, np.int64)
    return job(TrialRunner(sent.engine, physics, _function(sent.fitness), stop=never_set))


def take_test(
    sent: SentRunner, solvers: Sequence[Physics], genomes: Floats, trials: TrialSet
) -> dict[str, Any]:
    """This worker's platform, and its results on these trials in each solver or why it has none."""
    _keep_freed_memory()
    answer: dict[str, Any] = {"platform": this_platform(), "source": source_digest()}
    try:
        answer["results"] = [score(sent, physics, genomes, trials)[0] for physics in solvers]
        answer["engine"] = _simulator(sent).engine
    except Exception as error:
        answer["fault"] = first_line(error)
    return answer


def _keep_freed_memory() -> None:
    """Have glibc keep freed memory for reuse.

    Dask has glibc return all over 64 kB, so each trial's space would be paged in afresh.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_TRIM_THRESHOLD, _KEPT_BYTES)


def source_digest() -> str:
    """Checksums of the code that decides a trial. Two checkouts differ in this, not in version."""
    return " ".join(map(package_digest, _SOURCES))


@functools.lru_cache(maxsize=8)
def _simulator(sent: SentRunner) -> Simulator:
    """Load an experiment's plug-ins, and open its simulator."""
    with registry.lock:  # another client may have other code under the same names
        registry.load_code(sent.plugins)
        experiment = Experiment.model_validate(json.loads(sent.experiment))
    return open_simulator(experiment, sent.engine)


@functools.lru_cache(maxsize=8)
def _lanes(sent: SentRunner) -> LaneSimulator:
    return LaneSimulator(_simulator(sent))


@functools.lru_cache(maxsize=8)
def _function(pickled: bytes | None) -> FitnessFunction | None:
    return pickle.loads(pickled) if pickled else None

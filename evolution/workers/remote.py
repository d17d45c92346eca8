"""What a Dask worker runs. Only text, bytes and plain arrays go to it and come back."""

import ctypes
import functools
import hashlib
import json
import logging
import pickle
import platform
import time
from pathlib import Path
from typing import Any

import numpy as np

from evolution.runs.champion import this_platform
from evolution.workers.threads import FitnessFunction, score_here
from numerics.records import Floats
from worlds.engines import open_simulator
from worlds.experiment import Experiment
from worlds.loop.tables import Trial
from worlds.simulator import Simulator
from worlds.trials import TrialSet

_SOURCES = ("worlds", "controllers", "creatures")
_TRIM_THRESHOLD, _KEPT_BYTES = -1, 2**24  # the first is M_TRIM_THRESHOLD


def score(
    experiment: str,
    engine: str,
    fitness: bytes | None,
    genomes: Floats,
    table: bytes,
    paths: Floats,
    duration: float,
) -> tuple[bytes, float]:
    """A packed `Scored`, and the seconds that it took."""
    simulator, function = _simulator(experiment, engine), _function(fitness)
    # The compiled loop takes only writable arrays, and those off the wire may not be.
    trials = TrialSet(np.frombuffer(table, Trial.layout).copy(), paths.copy(), duration)
    began = time.perf_counter()
    scored = score_here(simulator, genomes.copy(), trials, function)
    return scored.pack(), time.perf_counter() - began


def introduce(experiment: str, engine: str, *batch: Any) -> dict[str, Any]:
    """This worker's platform, and its results on a test batch or why it has none."""
    _keep_freed_memory()
    logging.getLogger("distributed.worker").addFilter(_is_news)
    about: dict[str, Any] = {"platform": this_platform(), "source": source_digest()}
    try:
        about["results"], _ = score(experiment, engine, *batch)
        about["engine"] = _simulator(experiment, engine).engine
    except Exception as error:
        about["fault"] = first_line(error)
    return about


def _keep_freed_memory() -> None:
    """Dask has glibc return all over 64 kB, so each trial's space would be paged in afresh."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_TRIM_THRESHOLD, _KEPT_BYTES)


def _is_news(record: logging.LogRecord) -> bool:
    """Dask would log a line for each batch that comes by `Client.run`."""
    return record.levelno > logging.INFO or record.args != ("evogait",)


def first_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"


@functools.cache
def source_digest() -> str:
    """Of the code that decides a trial. Releases differ in version, and checkouts only in this."""
    root = Path(__file__).parents[2]
    paths = [path for name in _SOURCES for path in sorted((root / name).rglob("*.py"))]
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()


@functools.lru_cache(maxsize=8)
def _simulator(experiment: str, engine: str) -> Simulator:
    return open_simulator(Experiment.model_validate(json.loads(experiment)), engine)


@functools.lru_cache(maxsize=8)
def _function(pickled: bytes | None) -> FitnessFunction | None:
    """It comes from the client, whose code a Dask worker runs in any case."""
    return pickle.loads(pickled) if pickled else None

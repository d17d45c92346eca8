"""Choosing between the compiled engine and the reference."""

import logging

import numpy as np

from storage.errors import InputError, suggest
from worlds.experiment import Experiment
from worlds.simulator import Engine, Simulator

log = logging.getLogger("evogait")
ENGINES: tuple[Engine, ...] = ("compiled", "reference")
_CHECK_TICKS = 12


def open_simulator(experiment: Experiment, engine: str = "compiled") -> Simulator:
    """A simulator that is ready to run. The compiled one must first match the reference."""
    if engine.casefold() not in ENGINES:
        raise InputError(f"unknown engine '{engine}'; {suggest(engine, ENGINES)}")
    reference = Simulator(experiment, "reference")
    if engine.casefold() == "reference":
        return reference
    fast = Simulator(experiment, "compiled")
    try:
        fault = None if _agree(fast, reference) else "it gives other results than the reference"
    except Exception as error:
        fault = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
    if fault is None:
        return fast
    log.warning("The compiled engine failed its self-check (%s); using the slow reference.", fault)
    return reference


def _agree(first: Simulator, second: Simulator) -> bool:
    rate = first.experiment.controller.rate
    genome = first.controller.genes.random(np.random.default_rng(0), 1)
    trials = first.trials([0], _CHECK_TICKS / rate, count=1, rates=(2 * rate,), drop=0.0)
    ours, theirs = (simulator.run(genome, trials).tallies for simulator in (first, second))
    return all(
        np.array_equal(ours[name], theirs[name], equal_nan=True) for name in ours.dtype.names
    )

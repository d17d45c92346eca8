"""Choosing between the compiled engine and the reference, and between the lanes and pymunk."""

import logging
from typing import Any, Literal, cast, get_args

import numpy as np

from storage.errors import InputError, first_line, suggest
from worlds.experiment import Experiment
from worlds.lane_simulator import MOST_TICKS, LaneSimulator
from worlds.simulator import Engine, Simulator

log = logging.getLogger("evogait")
ENGINES: tuple[Engine, ...] = ("compiled", "reference")
LONGEST_STAGE = 10  # a stage's trials last at most this many times the task's duration
_CHECK_TICKS, _CHECK_TICKS_IN_LANES = 12, 3
_CHECK_ITERATIONS = 2  # further ones run the same code

Physics = Literal["lanes", "pymunk"]
Solver = Simulator | LaneSimulator


def open_simulator(experiment: Experiment, engine: str = "compiled") -> Simulator:
    """Make a simulator that is ready to run.

    If the compiled engine does not match the reference on a short trial, this warns and returns the
    reference.
    """
    if engine_named(engine) == "reference":
        return Simulator(experiment, "reference")
    return self_checked(Simulator(experiment, "compiled"))


def engine_named(engine: str) -> Engine:
    """The engine of this name, in any case. Raises `InputError` if there is none."""
    if engine.casefold() not in ENGINES:
        problem = f"unknown engine '{engine}'; {suggest(engine, ENGINES)}"
        if (physics := engine.casefold()) in get_args(Physics):
            problem += f". To choose the search's solver, use --set search.physics={physics}"
        raise InputError(problem)
    return cast(Engine, engine.casefold())


def self_checked(fast: Simulator) -> Simulator:
    """This compiled simulator if it matches the reference. If not, this warns and returns that."""
    reference = Simulator(fast.experiment, "reference")
    fault = _self_check(fast, reference, fast, _CHECK_TICKS)
    if fault is None:
        return fast
    log.warning("The compiled engine failed its self-check (%s); using the slow reference.", fault)
    reference.stop = fast.stop
    return reference


def open_lanes(simulator: Simulator, physics: str) -> LaneSimulator | None:
    """The lanes that a `search.physics` asks for, ready to run. None means pymunk."""
    if physics == "pymunk":
        return None
    lanes, experiment = LaneSimulator(simulator), simulator.experiment
    fault = None
    if experiment.task.duration * experiment.controller.rate * LONGEST_STAGE > MOST_TICKS:
        fault = "their float32 cannot count the controller's ticks in so long a trial"
    elif simulator.engine == "compiled":
        reference = LaneSimulator(Simulator(experiment, "reference"))
        failure = _self_check(lanes, reference, simulator, _CHECK_TICKS_IN_LANES)
        fault = failure and f"the compiled lanes failed their self-check ({failure})"
    if fault and physics == "lanes":
        raise InputError(f"search.physics is lanes, but {fault}; set it to auto")
    if fault:
        log.warning("Searching with pymunk, not in lanes: %s.", fault)
    return None if fault else lanes


def _self_check(fast: Solver, reference: Solver, simulator: Simulator, ticks: int) -> str | None:
    """What is wrong, if the two do not give the same bits on a short trial."""
    rate = simulator.experiment.controller.rate
    genome = simulator.controller.genes.random(np.random.default_rng(0), 1)
    physics = {"rates": (2 * rate,), "iterations": _CHECK_ITERATIONS}
    trials = simulator.trials([0], ticks / rate, count=1, drop=0.0, **physics)
    try:
        ours, theirs = (solver.run(genome, trials).tallies for solver in (fast, reference))
    except Exception as error:
        return first_line(error)
    return None if same_tallies(ours, theirs) else "it gives other results than the reference"


def same_tallies(first: Any, second: Any) -> bool:
    """Whether two tables of tallies match in every field. Their padding may hold anything."""
    return all(np.array_equal(first[n], second[n], equal_nan=True) for n in first.dtype.names)

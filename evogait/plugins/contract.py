"""The checks that every controller, task, fitness term and optimiser must pass."""

import contextlib
import itertools
import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from controllers import CONTROLLERS
from controllers.base import act_signature
from controllers.genes import Genes, Value
from evogait.loading import load_config
from evogait.plugins.registration import register, registry_for
from evolution.config import Config
from evolution.optimisers import STAGES
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage
from evolution.search.state import SearchState
from numerics.lane_types import NATIVE_WIDTH
from numerics.records import Floats
from storage import registry
from storage.documents import Document
from storage.errors import InputError
from storage.validation import validate
from worlds.engines import open_lanes, open_simulator, same_tallies
from worlds.experiment import Experiment
from worlds.provenance import plugins_in
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.tasks import TASKS
from worlds.tasks.steer import Steer
from worlds.terms import TERMS

Checks = Iterator[str]
"""Yields each claim once it has been found true, and raises InputError at the first that is not."""

_BODIES = ("bounder", "dog", "person", "luxo", "fish")
_WORLDS: tuple[dict[str, Any], ...] = ({}, {"terrain": {"slope": 8}}, {"medium": "water"})
_STILL = 0.02  # the most that doing nothing may score
_SETTLED = 30.0  # s, beside which a limp body's collapse counts for little
_BRIEF = 0.05  # s
_GENES = Genes([Value(f"gene {index // 4}", f"value {index % 4}", 0, 1) for index in range(12)])
_PEAK = np.linspace(0.1, 0.9, _GENES.size)


def check_plugin(plugin: type | str | os.PathLike[str]) -> list[str]:
    """Check a class, or all that a file registers. Returns what was found true, or raises."""
    if isinstance(plugin, str | os.PathLike):
        kinds = [each.kind for each in registry.load_file(Path(plugin))]
    else:
        kinds = [plugin]
    return [claim for kind in kinds for claim in checks_of(kind)]


def checks_of(kind: type) -> Checks:
    """Check one class with its default settings, and yield each claim that is found true."""
    home = registry_for(kind)
    name = home.name_of(kind)
    if home.get(name) is not kind:
        register(kind)
    checks: dict[str, Callable[[str], Checks]] = {
        CONTROLLERS.what: _controller,
        TASKS.what: _task,
        TERMS.what: _term,
        STAGES.what: _optimiser,
    }
    with _naming_the_fault(f"the {home.what} {name}"):
        yield from (f"{home.what} {name}: {claim}" for claim in checks[home.what](name))


def require_runnable(experiment: Experiment, engine: str) -> None:
    """Refuse a plug-in that fails or cannot be compiled, before a search writes anything.

    Compiled code checks no index, so all is first tried as plain Python.
    """
    if not plugins_in(experiment):
        return
    simulator, controller = Simulator(experiment, "reference"), experiment.controller
    genomes = np.full((2, simulator.controller.genes.size), 0.5)
    with _naming_the_fault(f"the controller {controller.type}"):
        _commands(simulator, genomes[0], ticks=2)
        trials = simulator.trials([0], _BRIEF, count=1)
        simulator.run(genomes, trials).merit  # noqa: B018 (it asks the task and every term)
    if engine.casefold() == "compiled" and registry.plugin_of(type(controller)):
        simulator.controller.act.native(act_signature())


def require_same_genes(state: SearchState, folder: Path) -> None:
    """Refuse to resume with a plug-in that has been edited to take genomes of another length."""
    config, pool = state.config, state.found.pool
    size = config.controller.build(config.creature).genes.size
    if pool.shape[1] != size:
        raise InputError(
            f"this run's genomes have {pool.shape[1]} values, and the {config.controller.type}"
            f" controller now has {size} genes; resume it with the code that it began with",
            file=folder,
        )


@contextlib.contextmanager
def _naming_the_fault(subject: str) -> Iterator[None]:
    """Turn a broken contract, or an error in a plug-in's code, into an `InputError`."""
    try:
        with registry.naming_faults():
            yield
    except _Breach as breach:
        raise InputError(f"{subject} {breach}") from None


class _Breach(Exception):
    """The contract is broken. The message goes on from the plug-in's name."""


def _require(holds: object, problem: str) -> None:
    """Raise `_Breach` unless `holds` is true. `problem` goes on from the plug-in's name."""
    if not holds:
        raise _Breach(problem)


def _accepted(candidates: list[dict[str, Any]]) -> list[Config]:
    """The configs among these candidates that load.

    A plug-in may refuse some bodies and worlds, but not all.
    """
    configs, refusals = [], []
    for data in candidates:
        try:
            configs.append(load_config(data))
        except InputError as error:
            refusals.append(error)
    if not configs:
        raise _Breach(f"cannot be used with its default settings: {refusals[0]}")
    return configs


def _stored(config: Config) -> str:
    """Check that a config is the same when saved and loaded, and return that claim."""
    _require(load_config(config.plain()) == config, "has settings that change when stored")
    return "its settings are stored and read back"


def _commands(simulator: Simulator, genome: Floats, ticks: int) -> Floats:
    """Check `act` as plain Python on random 0-or-1 inputs, and return each tick's commands."""
    state: Any = simulator.new_state()
    parameters = simulator.controller.decode(genome[None]).parameters[0]
    act, dt = simulator.controller.act.python, 1 / simulator.experiment.controller.rate
    rng, rows, given = np.random.default_rng(0), [], parameters.copy()
    for tick in range(ticks):
        inputs = rng.integers(2, size=len(state.inputs)).astype(float)
        with np.errstate(all="ignore"):
            going = act(parameters, state.memory, inputs, state.commands, tick * dt, dt)
        _require(isinstance(going, bool | np.bool_), "must end `act` with `return True`")
        _require(np.array_equal(parameters, given), "writes to `parameters`; use `memory`")
        rows.append(state.commands.copy())
    return np.array(rows)


def _some_genomes(simulator: Simulator, count: int) -> Floats:
    """Return `count` genomes: one of all 0s, one of all 1s, and the rest random."""
    genomes = simulator.controller.genes.random(np.random.default_rng(0), count)
    genomes[0], genomes[1] = 0, 1
    return genomes


def _controller(name: str) -> Checks:
    """Check a controller: its commands on several bodies, its compiling, and its independence."""
    configs = _accepted([{"creature": body, "controller": name} for body in _BODIES])
    yield _stored(configs[0])
    for config in configs:
        simulator, body = Simulator(config, "reference"), f"on the {config.creature.name}"
        names = simulator.controller.genes.names
        _require(len(set(names)) == len(names), f"has two genes of one part and name {body}")
        genomes = _some_genomes(simulator, count=4)
        commands = np.array([_commands(simulator, genome, ticks=30) for genome in genomes])
        _require(np.isfinite(commands).all(), f"gives a command that is NaN or infinite {body}")
        _require(np.abs(commands).max() <= 1, f"gives a command outside -1 to 1 {body}; clamp it")
        _require(np.ptp(commands, axis=0).any(), f"gives all genomes the same commands {body}")
    bodies = ", ".join(config.creature.name for config in configs)
    yield f"its genes change its commands, which stay from -1 to 1 ({bodies})"
    for width in (None, NATIVE_WIDTH):  # compile for pymunk, and for the lanes
        Simulator(configs[0]).controller.act.native(act_signature(width))
    simulator = open_simulator(configs[0])
    _require(simulator.engine == "compiled", "gives other results when it is compiled")
    lanes = open_lanes(simulator, "lanes")
    assert lanes
    yield "it compiles for pymunk and for the lanes, and gives the bits of plain Python"
    genomes, trials = _some_genomes(simulator, 8), simulator.trials([1], duration=0.5, count=1)
    for solver in (simulator, lanes):
        alone = np.vstack([solver.run(genome[None], trials).tallies for genome in genomes])
        together = solver.run(genomes, trials).tallies
        _require(same_tallies(together, alone), "lets one trial change another; look at `some`")
    yield "a trial does not depend on the others in its batch"


def _in_any_world(task: dict[str, Any]) -> Config:
    """A config with this task, for the first body and world that the task accepts."""
    common = {"controller": "sine", "task": task}
    settings = itertools.product(("threelink", "bird"), _WORLDS)
    return _accepted([common | {"creature": body, "world": world} for body, world in settings])[0]


def _each_trial_apart(simulator: Simulator, measure: Callable[[Results], Floats]) -> Checks:
    """Check that `measure` gives a trial the same value alone as in a batch."""
    results = simulator.run(_some_genomes(simulator, 8), simulator.trials([1], 2.0, count=2))
    together = measure(results)
    yield "it gives a finite number for each genome and trial"
    for row, column in np.ndindex(together.shape):
        tallies = results.tallies[row : row + 1, column : column + 1]
        alone = measure(Results(results.experiment, tallies, results.duration))[0, 0]
        _require(math.isclose(alone, together[row, column]), "lets one trial change another")
    yield "a trial does not depend on the others in its batch"


def _task(name: str) -> Checks:
    """Check a task: its path is seeded, doing nothing scores 0, and its progress adds up."""
    # Standing still obeys a command to stand, so `steer` is tried on one to move.
    config = _in_any_world({"type": name} | ({"speed": 30} if TASKS[name] is Steer else {}))
    yield _stored(config)
    simulator = open_simulator(config)
    first, second = (simulator.trials([1], duration=2.0, count=2) for _ in range(2))
    _require(np.array_equal(first.paths, second.paths), "must draw its path from `rng` alone")
    yield from _each_trial_apart(simulator, lambda results: results.score)
    no_torque = np.full((1, simulator.controller.genes.size), 0.5)  # each gene's mid-range
    limp = simulator.run(no_torque, simulator.trials([1], _SETTLED, count=2)).score.mean()
    # `release` gives the starting height first: above 0, the body is let go in the air.
    sinks = bool(limp < 0 < config.task.release(simulator.size)[0])
    _require(sinks or abs(limp) < _STILL, f"gives {limp:.3g} for doing nothing, which must score 0")
    yield f"doing nothing scores {'less than ' * sinks}0"
    trace, tally = simulator.record(_some_genomes(simulator, 3)[2], first.only(0))  # a random one
    running = config.task.progress(trace._tallies)
    whole = np.shape(running) == trace.time.shape and running[-1] == config.task.progress(tally)
    _require(whole, "must keep `progress` up to date in every tick, as the audit reads it")
    yield "its progress is a running total, as the audit needs"


def _term(name: str) -> Checks:
    """Check a fitness term: it is finite, a manner is never below 0, and trials stay apart."""
    config = _in_any_world({"fitness": {name: 1}})
    yield _stored(config)
    simulator = open_simulator(config)

    def measure(results: Results) -> Floats:
        values = results.terms[name]
        _require(TERMS[name].role != "manner" or values.min() >= 0, "is a manner, and is below 0")
        return values

    yield from _each_trial_apart(simulator, measure)


def _height(genomes: Floats) -> Floats:
    """The fitness on the test hill: minus the squared distance from its peak."""
    return -((genomes - _PEAK) ** 2).sum(axis=1)


def _step(optimiser: AskTellOptimiser[Any], seed: int, flat: bool = False) -> Floats:
    """Run one generation on the test hill, or on flat ground, and return its genomes."""
    rng = np.random.default_rng(seed)
    genomes = optimiser.ask(rng).genomes
    _require(((genomes >= 0) & (genomes <= 1)).all(), "asks for values outside 0 to 1")
    optimiser.tell(genomes, _height(genomes) * (not flat), rng)
    return genomes


def _optimiser(name: str) -> Checks:
    """Check an optimiser: it resumes exactly, climbs a hill, keeps its start and bears ties."""
    yield _stored(_accepted([{"creature": "luxo", "search": {"stages": [name]}}])[0])

    def new(pool: Floats = np.zeros((0, _GENES.size))) -> AskTellOptimiser[Any]:  # noqa: B008
        stage = validate(STAGES[name], Document({}))
        assert isinstance(stage, GenomeStage)
        return stage.build(_GENES, pool)

    whole, state = new(), dict[str, Any]()
    for number in range(8):
        resumed = new()
        resumed.state = {key: values.copy() for key, values in state.items()}
        resumed.ask(np.random.default_rng(99))  # a generation that was given up
        same = np.array_equal(_step(resumed, number), _step(whole, number))
        _require(same, "differs when resumed; keep all in its state, and draw only from `rng`")
        state = resumed.state
    yield "a resumed search is the same search"
    on_a_hill = new()
    first, *_ = (_step(on_a_hill, number) for number in range(60))
    gained = _height(on_a_hill.leaders())[0] > _height(first).max()
    _require(gained, "does not climb a smooth hill in 60 generations; more fitness is better")
    yield "it climbs a smooth hill"
    _step(heir := new(pool=_PEAK[None]), seed=0)
    _require(np.allclose(heir.leaders()[0], _PEAK), "loses the genome that it starts from")
    yield "it starts from the best of the stages before it"
    wanderer = new()
    for number in range(100):
        _step(wanderer, number, flat=True)
    yield "equal fitnesses do it no harm"

"""The Python API: scoring champions, and genomes in bulk."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from creatures.creature import Creature
from evogait.arguments import check_arguments
from evogait.evolving import open_workers
from evogait.loading import Overrides, load_champion, load_config
from evolution import evaluation
from evolution.analysis.assessment import Assessment, assess
from evolution.analysis.gait import Gait
from evolution.analysis.measures import MEASURES, measures_of
from evolution.analysis.measuring import measure_gait
from evolution.champion import Champion, Selection, crown
from evolution.config import Config
from evolution.evaluation import Changes, Evaluation, typical_trial
from evolution.runs.input_files import Source
from evolution.search.finals import Finals
from evolution.workers.raw_results import FitnessFunction, function_name
from evolution.workers.threads import Workers
from numerics.records import Floats
from storage.errors import ArgumentError, InputError, quoted
from storage.schema import Invalid
from storage.shipped import shipped
from worlds.engines import open_simulator
from worlds.results import Results
from worlds.trace import Trace
from worlds.trials import Purpose


def evaluate(
    champion: Source | Champion,
    *,
    audit: bool = False,
    seed: int | None = None,
    trials: int | None = None,
    duration: float | None = None,
    rate: int | None = None,
    iterations: int | None = None,
    overrides: Overrides = (),
    workers: int | None = None,
    engine: str = "compiled",
    on_trace: Callable[[int, Trace], None] | None = None,
    fitness: FitnessFunction | None = None,
) -> Evaluation:
    """Run a champion's trials, and return its figures and its gait.

    With no other argument, these are the trials behind its reported figures. With `audit`, they are
    the audit's. `on_trace` gets each trial's number and trace. `fitness` is the function that the
    champion was evolved for, so that the audit can judge by it.
    """
    changes = Changes(seed, trials, duration, rate, iterations)
    check_arguments(workers=workers, **changes._asdict())
    loaded = load_champion(champion, overrides=overrides)
    try:
        loaded.check_rate(rate or 0)
    except Invalid as error:
        raise ArgumentError("rate", str(error)) from None
    with Workers(open_simulator(loaded, engine), workers, fitness) as pool:
        return evaluation.evaluate(pool, loaded, changes, audit, on_trace)


def trace(
    champion: Source | Champion, *, overrides: Overrides = (), engine: str = "compiled"
) -> Trace:
    """A recording of the champion's typical trial: the one with the median score."""
    loaded = load_champion(champion, overrides=overrides)
    simulator = open_simulator(loaded, engine)
    trial, _all_results = typical_trial(simulator, loaded)
    recording, _tally = simulator.record(loaded.values, trial)
    return recording


def analyse_gait(
    config: Source | Config | Champion, trace: Trace, *, overrides: Overrides = ()
) -> Gait:
    """Name and measure the gait in a trace. Give the champion or config that it was made with."""
    if not isinstance(trace, Trace):
        raise InputError(f"trace must be a Trace; got a value of type {type(trace).__name__}")
    if isinstance(config, str) and config in shipped("champion") and not Path(config).exists():
        config = load_champion(config)
    loaded = load_config(config, overrides=overrides)
    creature = loaded.creature
    links, joints = [k.name for k in creature.links], [j.label for j in creature.joints]
    if (list(trace.links), list(trace.joints)) != (links, joints):
        raise InputError(f"the trace has other links or joints than {quoted(creature.name)}")
    return measure_gait(loaded, trace)


class Scorer:
    """Scores arrays of genomes on all cores, for an optimiser of your own."""

    def __init__(
        self,
        config: Source | Config | Champion,
        *,
        creature: Source | Creature | None = None,
        overrides: Overrides = (),
        fitness: FitnessFunction | None = None,
        workers: int | None = None,
        cluster: str | None = None,
        engine: str = "compiled",
    ) -> None:
        """Load the config and open its workers. The arguments mean what they do for `evolve`."""
        check_arguments(workers=workers)
        self.config = load_config(config, creature=creature, overrides=overrides)
        self._workers = open_workers(self.config, engine, workers, fitness, cluster)
        self._workers.await_pymunk()
        self._settings: dict[str, Any] = {"fitness": fitness, "workers": workers, "engine": engine}
        self._settings["cluster"] = getattr(cluster, "scheduler_address", cluster)
        self._simulator = self._workers.simulator
        self._genes = self._simulator.controller.genes
        self._closed = False

    def __repr__(self) -> str:
        config, state = self.config, "closed" if self._closed else f"on {self._workers.physics}"
        genomes = f"{config.controller.type}, genomes of {self.size:,} values"
        return f"<Scorer for {config.creature.name!r}: {genomes}, {state}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is a new scorer with the same settings, and threads of its own."""
        return partial(Scorer, **self._settings), (self.config,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End its threads, and leave its cluster."""
        self._closed = True
        self._workers.close()

    @property
    def size(self) -> int:
        """The length of a genome. Its values run from 0 to 1."""
        return self._genes.size

    @property
    def names(self) -> list[str]:
        """What each value of a genome stands for."""
        return self._genes.names

    @cached_property
    def measures(self) -> dict[str, tuple[float, float]]:
        """The gait measures that `assess` gives, each with its usual range for this body."""
        return {name: MEASURES[name].usual_range(self.config) for name in measures_of(self.config)}

    def random(self, count: int, *, seed: int = 0) -> Floats:
        """Draw `count` genomes, as the stage `random` does."""
        return self._genes.random(np.random.default_rng(seed), count)

    def score(self, genomes: ArrayLike, *, seed: int = 0) -> Floats:
        """A fitness for each row. All rows get the same trials; give each generation a new seed."""
        return self._results(genomes, seed).fitness

    def assess(self, genomes: ArrayLike, *, seed: int = 0) -> Assessment:
        """As `score`, on the same trials, with each row's fitness terms and gait measures too."""
        return assess(self._results(genomes, seed), list(self.measures))

    def _results(self, genomes: ArrayLike, seed: int) -> Results:
        """Run these genomes on the training trials that the seed draws."""
        self._require_open()
        check_arguments(seed=seed)
        trials = self._simulator.trials([int(seed), Purpose.TRAINING])
        return self._workers.run(self._checked(genomes), trials)

    def champion(self, genomes: ArrayLike) -> Champion:
        """The best of one or a few genomes, picked and reported on as `evolve` would."""
        self._require_open()
        search, candidates = self.config.search.replace(start=()), self._checked(genomes)
        if not len(candidates):
            raise InputError("give at least one genome")
        finals = Finals(self._workers, search, [search.seed])
        winner = finals.champion(candidates)
        report = finals.reported([winner])[0].results
        champion = crown(winner.genome, search.seed, report, Selection.of(winner.results))
        return champion.replace(
            custom_fitness=self._workers.fitness and function_name(self._workers.fitness)
        )

    def _require_open(self) -> None:
        if self._closed:
            raise InputError("this Scorer is closed; use it inside its with block, or make another")

    def _checked(self, genomes: ArrayLike) -> Floats:
        """The genomes as rows. Raises `InputError` for a wrong shape, or a value outside 0 to 1."""
        try:
            rows = np.atleast_2d(np.ascontiguousarray(genomes, float))
        except (TypeError, ValueError):
            raise InputError(f"expected rows of {self.size} numbers each") from None
        if rows.ndim != 2 or rows.shape[1] != self.size:
            raise InputError(f"expected rows of {self.size} values, got the shape {rows.shape}")
        outside = np.argwhere(~((rows >= 0) & (rows <= 1)))
        if len(outside):
            row, column = outside[0]
            raise InputError(
                f"values run from 0 to 1, and genomes[{row}, {column}] is {rows[row, column]}"
            )
        return rows

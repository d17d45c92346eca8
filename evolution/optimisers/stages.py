"""What every stage of a search offers: its settings, and a way to run one generation."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from evolution.bodies.encodings import Encoding
from evolution.lineage import Individual
from evolution.optimisers.body_archive import Elite, Scores
from evolution.optimisers.findings import Findings
from evolution.workers.threads import Workers
from numerics.records import Floats
from storage import limits
from storage.schema import Integer, Number, Section
from worlds.engines import LONGEST_STAGE
from worlds.experiment import Experiment
from worlds.results import Results
from worlds.settings import Share, TrialCount
from worlds.simulator import Simulator
from worlds.trials import Purpose

Population = Annotated[Integer, Field(ge=4, le=limits.POPULATION)]
Generations = Annotated[Integer, Field(ge=0, le=10**9)]
Step = Annotated[Number, Field(gt=0, le=1)]


class Cost(NamedTuple):
    """How many trials and physics steps some work took, and how many of the trials blew up."""

    trials: int = 0
    steps: int = 0
    blew_up: int = 0

    @classmethod
    def of(cls, results: Results) -> "Cost":
        blew_up = int(results.tallies["blew_up"].sum())
        return cls(trials=results.tallies.size, steps=results.steps, blew_up=blew_up)

    @classmethod
    def total(cls, *costs: "Cost") -> "Cost":
        """The sum of these costs, field by field."""
        return cls(*map(sum, zip(*costs, strict=True)))


class StageContext(NamedTuple):
    """What a search gives a stage to run one generation with."""

    workers: Workers
    key: Sequence[int]  # the seed of all its random numbers, and of its trials
    generation: int  # from 1
    stages: Sequence["Stage"]  # all of the search's
    stage_number: int  # from 1
    encoding: Encoding | None  # of the bodies, if they evolve

    def rng(self) -> np.random.Generator:
        """A new generator for this generation's random choices."""
        return np.random.default_rng([*self.key, Purpose.SEARCH])


class GenerationResult(NamedTuple):
    """What one generation came to, for the run's logs and its progress."""

    genomes: Floats  # best first; none if it was of bodies
    fitness: Floats  # best first
    best: Scores
    median_fitness: float
    diversity: float
    cost: Cost
    births: Sequence[Individual] = ()  # its rows of lineage.csv
    forebears: Sequence[Elite] = ()  # its new bodies that may have children, for bodies.csv


class Stage(Section):
    """Settings that all stages have."""

    opens: ClassVar[bool] = False  # it makes a first genome, and is skipped when there is one

    method: str
    """The optimiser."""
    share: Annotated[Number, Field(gt=0, le=1e6)] = 1.0
    """Its part of the search's time or generations, beside the other stages' shares."""
    generations: Generations | None = None
    """An exact count in place of its share. A finished run records its counts here."""
    population: Population = 32
    """Genomes in a generation."""
    length: Annotated[Number, Field(gt=0, le=LONGEST_STAGE)] = 1.0
    """Its trials last this many times the task's duration."""
    trials: TrialCount | None = None
    """Trials behind one fitness in this stage. Default: `trials.count`."""
    keep: Annotated[Number, Field(gt=0, le=1)] | None = None
    """The share that passes the screening trial; 1 skips that. Default: `trials.keep`."""
    coarse: bool = False
    """Its trials take only the lowest of `trials.rates`, which is the cheapest."""
    fine: bool = False
    """Its trials take the lowest and the highest of `trials.rates`, and the audit's 960 Hz."""
    manners: Share = 1.0
    """The share of the manners' weights by which it ranks. Early on, 1 favours creeping."""
    vary_screen: bool = False
    """Run the screening trial at another of the stage's rates in each generation."""

    def duration(self, experiment: Experiment) -> float:
        """How long its trials last, s. One fixed episode is the same episode in every stage."""
        return experiment.task.duration * (self.length if experiment.trials.varied else 1)

    def rates(self, experiment: Experiment) -> tuple[int, ...]:
        """The physics rates that its trials take in turn, Hz."""
        if self.fine:
            return experiment.fine_rates()
        rates = experiment.trials.rates
        return (min(rates),) if self.coarse and experiment.trials.varied else rates

    def check(self, experiment: Experiment) -> None:
        """Raises `Invalid`, with a key of the config, if it cannot work on this experiment."""

    def prepare(self, simulator: Simulator) -> None:
        """Import and compile what it needs, before the clock starts and anything is written."""

    def for_a_further_pass(self) -> "Stage":
        """This stage, with the settings that it should have when a finished run is extended."""
        return self

    @abstractmethod
    def run_generation(self, found: Findings, context: StageContext) -> GenerationResult:
        """Make and score a generation, and add to `found`. If it is stopped, it changes nothing."""

    def best_genomes(self, found: Findings, workers: Workers) -> Floats:
        """The genomes that it would hand on if it ended now, best first."""
        return found.pool[:0]

    @property
    def zoo_candidates(self) -> int:
        """How many of its best genomes are tried for the run's zoo."""
        return 0

"""What every optimiser offers the search."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from controllers.genes import Genes
from evolution.analysis.assessment import Assessment
from evolution.workers.threads import Workers
from numerics.records import Floats
from storage import limits
from storage.schema import Integer, Number, Section
from worlds.engines import LONGEST_STAGE
from worlds.experiment import Experiment
from worlds.settings import Share, TrialCount
from worlds.simulator import Simulator

Population = Annotated[Integer, Field(ge=4, le=limits.POPULATION)]
Generations = Annotated[Integer, Field(ge=0, le=10**9)]
Step = Annotated[Number, Field(gt=0, le=1)]
NamedArrays = dict[str, NDArray[Any]]
"""What an optimiser or a search remembers, in the form that a checkpoint stores."""


class Cost(NamedTuple):
    """How many trials and physics steps some work took, and how many of the trials blew up."""

    trials: int = 0
    steps: int = 0
    blew_up: int = 0


class Origin(NamedTuple):
    """How a genome came about, for lineage.csv."""

    operator: str
    parents: tuple[int, ...] = ()  # their places in the last generation, from 0 for its fittest


class Proposal(NamedTuple):
    """The genomes that an optimiser asks to have scored in one generation."""

    genomes: Floats
    proven: int = 0  # this many at the front go straight to the full trials
    cost: Cost = Cost()  # of the episodes that the optimiser ran itself
    origins: Sequence[Origin] = ()  # one for each genome, or none


class Optimiser(ABC):
    """A search method: `ask` hands out a generation, and `tell` takes back its fitnesses.

    All that it has learnt is in `state`, as plain arrays, so it can be stored and resumed.
    Fitnesses are noisy: they can be compared within a generation, and only roughly across them.
    """

    workers: Workers
    """Set by the search, for an optimiser that learns from episodes of its own."""

    def __init__(self, genes: Genes, pool: Floats) -> None:
        """`pool` holds the earlier stages' genomes, best first. It may be empty."""
        self.genes, self.pool = genes, pool
        self.state: NamedArrays = {}

    @abstractmethod
    def ask(self, rng: np.random.Generator) -> Proposal:
        """The next generation. Asking changes no state, so a generation can be given up."""

    def observe(self, assessment: Assessment) -> None:  # noqa: B027 (it is optional)
        """Take note of a generation's terms and gait measures, just before `tell` for it."""

    @abstractmethod
    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def leaders(self) -> Floats:
        """The genomes that it would hand on to the next stage, best first. Call `tell` first."""

    def opening(self, rng: np.random.Generator, count: int, most_from_pool: int) -> Proposal:
        """A first generation: the best of the pool, or random genomes if there is none."""
        if not len(self.pool):
            return Proposal(self.genes.random(rng, count))
        return Proposal(self.pool[:most_from_pool], most_from_pool)


class Stage(Section):
    """Settings that all stages have."""

    libraries: ClassVar[tuple[str, ...]] = ()  # extras whose versions decide its bits
    learns: ClassVar[bool] = False  # whether most of its time goes on other work than trials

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
    def build(self, genes: Genes, pool: Floats) -> Optimiser: ...


def best_first(fitness: Floats) -> NDArray[np.intp]:
    """The indices that sort these fitnesses from the highest down. Ties keep their order."""
    return np.argsort(-fitness, kind="stable")


def first_of_each(genomes: Floats) -> list[int]:
    """The rows at which a genome stands for the first time."""
    first = {genome.tobytes(): index for index, genome in reversed(list(enumerate(genomes)))}
    return sorted(first.values())


def distinct(*groups: Floats) -> Floats:
    """The groups' genomes in order, each once."""
    genomes = np.vstack(groups)
    return genomes[first_of_each(genomes)]

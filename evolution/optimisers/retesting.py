"""What MAP-Elites and NSGA-II share: a population of genomes that are tested again and again.

One trial may flatter a genome, and an optimiser that keeps its best for ever would fill with
such flukes. So part of each generation goes on further tests, and a member's figures are means.
"""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from controllers.genes import Genes
from evolution.analysis.assessment import Assessment
from evolution.optimisers.archive import Rows, first_of_each
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.genome_stage import AskTellOptimiser, Proposal
from evolution.optimisers.stages import Population, Step
from evolution.optimisers.zoo_stage import ZooStage
from numerics.records import Floats
from storage.errors import quoted
from storage.schema import Name, Number
from worlds.simulator import Simulator

log = logging.getLogger("evogait")

_MOST_FAULTS = 0.1  # of its tests, for a member to be sound
_LINE = 0.25  # the standard deviation of a child's move along the line to its second parent
_SCALES = 1.0  # how far the size of children's moves varies, in powers of ten
_LEAP_CHANCE, _LEAP_VALUES = 0.15, 1.5  # of a child drawing values afresh, and how many on average
_EXPLORING_CHANCE = 0.5  # of each value in `explore` being among those
_FOUNDERS = 4  # times the population, in a first generation that explores


class RetestingStage(ZooStage):
    """Settings of a stage that keeps a population, and tests its members again."""

    population: Population = 128
    """Genomes in a generation."""
    sigma: Step = 0.04
    """The standard deviation of the boldest children's moves, as a share of each value's range."""
    retest: Annotated[Number, Field(ge=0, le=0.9)] = 0.25
    """The share of a generation that goes on testing earlier genomes again."""
    explore: tuple[Name, ...] = ()
    """Genes whose names begin with these words start anywhere in their ranges, and often leap."""

    @property
    def retests(self) -> int:
        """How many genomes of a generation may be earlier ones that are tested again."""
        return min(round(self.retest * self.population), self.population - 1)

    def explored(self, genes: Genes) -> NDArray[np.bool_]:
        """For each value of a genome, whether `explore` names it."""
        return np.array([name.startswith(self.explore) for name in genes.names], bool)

    def prepare(self, simulator: Simulator) -> None:
        """Warn of each word in `explore` that begins no gene's name."""
        names = simulator.controller.genes.names
        for word in self.explore:
            if not any(name.startswith(word) for name in names):
                log.warning("%s: no gene to explore begins with %s.", self.method, quoted(word))


Retesting = TypeVar("Retesting", bound=RetestingStage)


class RetestingOptimiser(AskTellOptimiser[Retesting]):
    """An optimiser that keeps a population of genomes, tests them again, and makes children.

    The state has a row for each member: its genome, its count of tests, and its means. `values` has
    a column for each of the stage's `traits`.
    """

    def __init__(self, settings: Retesting, genes: Genes, pool: Floats) -> None:
        super().__init__(settings, genes, pool)
        self._explored = settings.explored(genes)
        self._assessment: Assessment | None = None

    @abstractmethod
    def survivors(self, members: NamedArrays) -> NamedArrays:
        """The members worth keeping, the leaders first."""

    @abstractmethod
    def parents(self, count: int, rng: np.random.Generator) -> tuple[Rows, Rows]:
        """The member that each child takes after, and the one that it moves towards or from."""

    @abstractmethod
    def retest_priority(self) -> Floats:
        """For each member, how much it needs another test."""

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Propose the members that most need another test, and then new children."""
        settings = self.settings
        if not self.state:
            if len(self.pool):
                return Proposal(self.pool, unscreened=len(self.pool))
            return Proposal(self._founders(rng))
        genomes = self.state["genomes"]
        again = np.argsort(-self.retest_priority(), kind="stable")[: settings.retests]
        children = self.children(settings.population - len(again), rng)
        return Proposal(np.vstack([genomes[again], children]), unscreened=len(again))

    def _founders(self, rng: np.random.Generator) -> Floats:
        """Draw a first generation at random. The genes to explore may start anywhere in 0 to 1."""
        count = self.settings.population * (_FOUNDERS if self._explored.any() else 1)
        founders = self.genes.random(rng, count)
        return np.where(self._explored, rng.random(founders.shape), founders)

    def children(self, count: int, rng: np.random.Generator) -> Floats:
        """Make `count` new genomes from the population, each from two parents.

        Good genomes tend to lie along lines, so a child moves along one, and a little off it.
        """
        first, second = (self.state["genomes"][rows] for rows in self.parents(count, rng))
        each = count, 1
        sigma = self.settings.sigma * 10 ** -rng.uniform(0, _SCALES, each)
        children = first + sigma * rng.standard_normal(first.shape)
        children += _LINE * rng.standard_normal(each) * (second - first)
        leaps = rng.random(each) < _LEAP_CHANCE
        chances = np.where(self._explored, _EXPLORING_CHANCE, _LEAP_VALUES / first.shape[1])
        redrawn = leaps & (rng.random(first.shape) < chances)
        children[redrawn] = rng.random(redrawn.sum())
        return np.clip(children, 0, 1)

    def observe(self, assessment: Assessment) -> None:
        self._assessment = assessment

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Add new genomes as members, average retests into old ones, and keep the survivors."""
        tested = self._tested(genomes, fitness, self.settings.traits)
        self.state = self.survivors(_merged(self.state, tested) if self.state else tested)

    def _tested(self, genomes: Floats, fitness: Floats, traits: Sequence[str]) -> NamedArrays:
        """A generation as members with one test each. With no assessment, all traits are 0."""
        seen, self._assessment, count = self._assessment, None, len(genomes)
        tested = {
            "genomes": genomes,
            "tests": np.ones(count),
            "fitness": fitness,
            "faults": self.settings.faults(seen) if seen else np.zeros(count),
            "values": seen.columns(traits) if seen else np.zeros((count, len(traits))),
        }
        rows = [row for row in first_of_each(genomes) if seen is None or seen.tested[row]]
        return rows_of(tested, np.array(rows))

    def leaders(self) -> Floats:
        return self.state["genomes"]


def is_sound(members: NamedArrays) -> NDArray[np.bool_]:
    """For each member, whether it falls or risks the audit in few enough of its tests."""
    return members["faults"] <= _MOST_FAULTS


def rows_of(members: NamedArrays, rows: Rows) -> NamedArrays:
    return {name: values[rows] for name, values in members.items()}


def _merged(members: NamedArrays, tested: NamedArrays) -> NamedArrays:
    """The members, with their new tests taken into their means, and the other genomes added."""
    known = {genome.tobytes(): row for row, genome in enumerate(members["genomes"])}
    rows = np.array([known.get(genome.tobytes(), -1) for genome in tested["genomes"]])
    again, old = rows >= 0, rows[rows >= 0]
    merged = {name: np.concatenate([members[name], new[~again]]) for name, new in tested.items()}
    merged["tests"][old] += 1
    for name in ("fitness", "faults", "values"):
        merged[name][old] += ((tested[name][again] - members[name][old]).T / merged["tests"][old]).T
    return merged

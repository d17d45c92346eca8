"""A genetic algorithm, with elitism and whole-gene crossover."""

import random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from controllers.genes import Genes
from evolution.lineage import Origin
from evolution.optimisers.archive import best_first, distinct
from evolution.optimisers.genome_stage import AskTellOptimiser, GenomeStage, Proposal
from evolution.optimisers.stages import Population, Stage, Step
from numerics.records import Floats
from storage.schema import AnyCase, Integer, Invalid, Number
from worlds.settings import Share

_TRIES_KEPT = 64

Mutations = Annotated[Number, Field(ge=0, le=100)]


class GaStage(GenomeStage):
    """Breeds from the best of each generation."""

    method: Literal["ga"] = "ga"
    """Selects this optimiser."""
    population: Population = 96
    """Genomes in a generation."""
    elites: Annotated[Integer, Field(ge=0)] | None = None
    """The best few, which are kept unchanged and tested again. Default: 1 in 24, and at least 1."""
    parents: Annotated[Number, Field(gt=0, le=1)] = 0.25
    """The share of a generation, from the best down, that may breed."""
    selection: Annotated[Literal["tournament", "roulette", "uniform"], AnyCase] = "tournament"
    """How parents are drawn from those: `tournament`, `roulette` (by rank) or `uniform`."""
    tournament: Annotated[Integer, Field(ge=1, le=1000)] = 2
    """How many are drawn for a tournament, whose best becomes a parent."""
    crossover: Share = 0.5
    """The chance that a child takes each whole gene from either of two parents."""
    mutate: Mutations = 2.0
    """How many values of each gene move by up to `step`, on average."""
    step: Step = 0.1
    """The largest such move, as a share of the value's range."""
    hard_mutate: Mutations = 0.1
    """How many values of each gene are drawn afresh, on average."""
    restart: Annotated[Integer, Field(ge=1, le=10**9)] | None = None
    """Begin again from random genomes after this many generations. Each try hands on its best."""
    scatter: bool = False
    """Each try begins with its own extreme tuning of servos and sensors, not the designed one."""

    @model_validator(mode="after")
    def _room_for_children(self) -> Self:
        if self.elites is not None and self.elites >= self.population:
            raise Invalid(f"must be below the population, {self.population}", "elites")
        return self

    def for_a_further_pass(self) -> Stage:
        return self.replace(restart=None)  # a short try would not catch up with the champion

    def build(self, genes: Genes, pool: Floats) -> "GeneticAlgorithm":
        return GeneticAlgorithm(self, genes, pool)


def _origin(donors: list[int], mutated: bool) -> Origin:
    """How a child came about, from the parent of each of its genes and whether it mutated."""
    parents = tuple(sorted(set(donors)))
    if len(parents) > 1:
        return Origin("crossover+mutation" if mutated else "crossover", parents)
    return Origin("mutation" if mutated else "copy", parents)


class GeneticAlgorithm(AskTellOptimiser[GaStage]):
    """Makes each generation from the best of the last, by selection, crossover and mutation.

    The state is the last generation, and the winner of each earlier try; both best first.
    """

    def __init__(self, settings: GaStage, genes: Genes, pool: Floats) -> None:
        """Work out how many elites and parents there are, and which gene each value is in."""
        super().__init__(settings, genes, pool)
        usual = max(settings.population // 24, 1)
        self._elites = usual if settings.elites is None else settings.elites
        self._parents = max(round(settings.parents * settings.population), 2)
        self._gene_of = np.zeros(genes.size, int)
        for number, group in enumerate(genes.groups):
            self._gene_of[group] = number

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Propose the last generation's elites and children, or else a fresh population."""
        settings = self.settings
        if not len(self.state.get("genomes", ())):
            inherited = self.pool[: 0 if self.state else settings.population]
            draw = self.genes.scattered if settings.scatter else self.genes.random
            fresh = draw(rng, settings.population - len(inherited))
            origins = [Origin("inherited")] * len(inherited) + [Origin("random")] * len(fresh)
            unscreened = min(self._elites, len(inherited))
            return Proposal(np.vstack([inherited, fresh]), unscreened, origins=origins)
        ranked = self.state["genomes"]
        draws = random.Random(int(rng.integers(2**63)))  # quicker than numpy's, one at a time
        donors = self._donors(settings.population - self._elites, draws)
        crossed = ranked[np.array(donors)[:, self._gene_of], np.arange(self.genes.size)]
        children = self._mutated(crossed, rng)
        origins = [Origin("elite", (place,)) for place in range(self._elites)]
        origins += map(_origin, donors, (children != crossed).any(axis=1).tolist())
        return Proposal(
            np.vstack([ranked[: self._elites], children]), unscreened=self._elites, origins=origins
        )

    def _select(self, count: int, draws: random.Random) -> list[int]:
        """Draw `count` parents, as their places in the last generation. 0 is the fittest."""
        settings, parents = self.settings, self._parents
        if settings.selection == "roulette":  # by rank, with evenly spaced pointers
            wheel = np.cumsum(np.arange(parents, 0, -1))
            pointers = (draws.random() + np.arange(count)) * (wheel[-1] / count)
            chosen = np.searchsorted(wheel, pointers).tolist()
            draws.shuffle(chosen)
            return chosen
        size = settings.tournament if settings.selection == "tournament" else 1
        return [min(draws.randrange(parents) for _ in range(size)) for _ in range(count)]

    def _donors(self, count: int, draws: random.Random) -> list[list[int]]:
        """For each of `count` children, the place of the parent that gives it each gene."""
        chosen, genes = self._select(2 * count, draws), self.genes.groups
        donors = []
        for mother, father in zip(chosen[::2], chosen[1::2], strict=True):
            crosses = draws.random() < self.settings.crossover
            donors.append([father if crosses and draws.random() < 0.5 else mother for _ in genes])
        return donors

    def _mutated(self, crossed: Floats, rng: np.random.Generator) -> Floats:
        """Mutated copies of these genomes.

        Every value of a gene is as likely to be picked as any other.
        """
        settings, values_in_gene = self.settings, np.bincount(self._gene_of)[self._gene_of]
        children = crossed.copy()
        # Children differ in how much they change, so that some are bold and some careful.
        boldness = rng.exponential(size=(len(children), 1)) / values_in_gene
        moved = rng.random(children.shape) < settings.mutate * boldness
        children[moved] += rng.uniform(-settings.step, settings.step, moved.sum())
        redrawn = rng.random(children.shape) < settings.hard_mutate * boldness
        children[redrawn] = rng.random(redrawn.sum())
        return np.clip(children, 0, 1)

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Keep the generation, best first, and count it towards any restart."""
        order = best_first(fitness)
        self.state = self.state | {"genomes": genomes[order]}
        if self.settings.restart:
            self._count_generation(genomes[order[0]], fitness[order[0]], self.settings.restart)

    def _count_generation(self, best: Floats, fitness: float, restart: int) -> None:
        """Count a generation. Every `restart`-th adds `best` to `winners` and ends the population.

        `ask` then draws a new one, since a population soon settles on one gait, good or not.
        """
        state = self.state
        state["age"] = np.array((state.get("age", 0) + 1) % restart)
        if state["age"] == 0:
            winners = np.vstack([best, *state.get("winners", ())])
            scores = np.append(fitness, state.get("scores", ()))
            kept = best_first(scores)[:_TRIES_KEPT]
            state |= {"genomes": winners[:0], "winners": winners[kept], "scores": scores[kept]}

    def leaders(self) -> Floats:
        """The winners of any earlier tries, and then the latest generation; each best first."""
        latest = self.state["genomes"]
        return distinct(self.state.get("winners", latest[:0]), latest)

"""A stage that evolves genomes for one body: an optimiser asks, trials score, and it is told."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from controllers.genes import Genes
from evolution.analysis.assessment import Assessment, assess
from evolution.lineage import Origin
from evolution.optimisers.archive import Rows, best_first
from evolution.optimisers.body_archive import Scores
from evolution.optimisers.findings import Findings, NamedArrays
from evolution.optimisers.stages import Cost, GenerationResult, Stage, StageContext
from evolution.workers.threads import Workers
from numerics.records import Floats
from worlds.results import Results
from worlds.trials import Purpose, TrialSet


class Proposal(NamedTuple):
    """The genomes that an optimiser asks to have scored in one generation."""

    genomes: Floats
    unscreened: int = 0  # this many at the front go straight to the full trials
    cost: Cost = Cost()  # of the episodes that the optimiser ran itself
    origins: Sequence[Origin] = ()  # one for each genome, or none


Settings = TypeVar("Settings", bound=Stage)


class AskTellOptimiser(ABC, Generic[Settings]):
    """A search method: `ask` hands out a generation, and `tell` takes back its fitnesses.

    All that it has learnt is in `state`, as plain arrays, so it can be stored and resumed.
    Fitnesses are noisy: they can be compared within a generation, and only roughly across them.
    """

    workers: Workers
    """Set by the search, for an optimiser that learns from episodes of its own."""

    def __init__(self, settings: Settings, genes: Genes, pool: Floats) -> None:
        """`pool` holds the earlier stages' genomes, best first. It may be empty."""
        self.settings, self.genes, self.pool = settings, genes, pool
        self.state: NamedArrays = {}

    @abstractmethod
    def ask(self, rng: np.random.Generator) -> Proposal:
        """The next generation. Asking changes no state, so a generation can be given up."""

    def observe(self, assessment: Assessment) -> None:
        """Take note of a generation's terms and gait measures, just before `tell` for it."""

    @abstractmethod
    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Update `state` from the genomes that `ask` gave and their fitnesses. More is better."""

    @abstractmethod
    def leaders(self) -> Floats:
        """The genomes that it would hand on to the next stage, best first. Call `tell` first."""

    def opening(self, rng: np.random.Generator, count: int, most_from_pool: int) -> Proposal:
        """A first generation: the pool's best few, or `count` random genomes if it is empty."""
        if not len(self.pool):
            return Proposal(self.genes.random(rng, count))
        return Proposal(self.pool[:most_from_pool], unscreened=most_from_pool)


class GenomeStage(Stage):
    """A stage whose generations come from an `AskTellOptimiser`."""

    @abstractmethod
    def build(self, genes: Genes, pool: Floats) -> AskTellOptimiser[Any]:
        """Its optimiser, with nothing learnt yet."""

    def run_generation(self, found: Findings, context: StageContext) -> GenerationResult:
        """Ask the optimiser for genomes, score them, tell it their fitnesses, and sum that up."""
        optimiser, rng = self._resumed(found, context.workers), context.rng()
        proposal = optimiser.ask(rng)
        genomes, turn = proposal.genomes, context.generation - 1
        fitness, tested, results, cost = score_generation(
            context.workers, proposal, context.key, turn, self
        )
        # Assessing takes time, so it is done only for an optimiser that overrides `observe`.
        if type(optimiser).observe is not AskTellOptimiser.observe:
            optimiser.observe(assess(results).spread_over(tested, fitness))
        optimiser.tell(genomes, fitness, rng)
        found.optimiser = optimiser.state
        found.keep_gaits(genomes[tested], results)
        order = best_first(fitness)
        return GenerationResult(
            genomes=genomes[order],
            fitness=fitness[order],
            best=Scores.of(results, int(np.argmax(results.merit))),
            median_fitness=float(np.median(results.fitness)),
            diversity=float(genomes.std(axis=0).mean()),
            cost=Cost.total(proposal.cost, cost),
            births=found.births.add_generation(proposal.origins, context.generation, fitness),
        )

    def best_genomes(self, found: Findings, workers: Workers) -> Floats:
        """Its optimiser's leaders, or no genomes if the optimiser has no state yet."""
        return self._resumed(found, workers).leaders() if found.optimiser else found.pool[:0]

    def _resumed(self, found: Findings, workers: Workers) -> AskTellOptimiser[Any]:
        """Its optimiser, as the last generation left it."""
        optimiser = self.build(workers.simulator.controller.genes, found.pool)
        optimiser.state, optimiser.workers = found.optimiser, workers
        return optimiser


class GenerationFitness(NamedTuple):
    """The fitnesses of one generation, and what its trials cost."""

    fitness: Floats  # of every genome, as `Results.merit` gives it
    tested: Rows  # the genomes that had the full trials
    results: Results  # of those
    cost: Cost


def score_generation(
    workers: Workers, proposal: Proposal, key: Sequence[int], turn: int, stage: Stage
) -> GenerationFitness:
    """Score a generation: screen it on a short trial, and give the best the full trials.

    `turn` rotates the physics rates, so that all are used even with fewer trials.
    """
    simulator, genomes = workers.simulator, proposal.genomes
    settings = simulator.experiment.trials
    duration, rates = stage.duration(simulator.experiment), stage.rates(simulator.experiment)

    def rates_from(start: int) -> tuple[int, ...]:
        first = start % len(rates) if settings.varied else 0
        return rates[first:] + rates[:first]

    def run(chosen: Floats, trials: TrialSet) -> Results:
        return replace(workers.run(chosen, trials), strictness=stage.manners)

    unscreened = min(proposal.unscreened, len(genomes))
    screened = len(genomes) - unscreened
    passing = math.ceil((stage.keep or settings.keep) * screened)
    fitness, tested, runs = np.zeros(len(genomes)), np.arange(len(genomes)), []
    if settings.screen and passing < screened:
        screen_rates = rates_from(turn) if stage.vary_screen else settings.rates
        short = simulator.trials(
            [*key, Purpose.SCREEN], settings.screen * duration, count=1, rates=screen_rates
        )
        runs.append(run(genomes[unscreened:], short))
        fitness[unscreened:] = runs[0].merit
        passed = unscreened + np.sort(best_first(runs[0].merit)[:passing])
        tested = np.concatenate([np.arange(unscreened), passed])
    count = stage.trials or settings.count
    trials = simulator.trials(
        [*key, Purpose.TRAINING], duration, count=count, rates=rates_from(turn * count)
    )
    runs.append(run(genomes[tested], trials))
    weeded = np.setdiff1d(np.arange(len(genomes)), tested)
    if len(weeded):  # they rank below all the others, in their own order
        lowest = np.nextafter(runs[-1].merit.min(), -np.inf)
        fitness[weeded] = np.minimum(
            fitness[weeded] - max(fitness[weeded].max() - lowest, 0), lowest
        )
    fitness[tested] = runs[-1].merit
    return GenerationFitness(fitness, tested, runs[-1], Cost.total(*map(Cost.of, runs)))

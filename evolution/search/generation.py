"""Scoring a generation: a cheap trial weeds out the hopeless, and the rest get the full ones."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.optimisers.stages import Proposal, Stage, best_first
from evolution.workers.threads import Workers
from numerics.records import Floats
from worlds.results import Results
from worlds.trials import Purpose, TrialSet


class GenerationFitness(NamedTuple):
    """The fitnesses of one generation, and what its trials cost."""

    fitness: Floats  # of every genome, as `Results.merit` gives it
    tested: NDArray[np.intp]  # the genomes that had the full trials
    results: Results  # of those
    trials: int
    steps: int
    blew_up: int


def score_generation(
    workers: Workers, proposal: Proposal, key: Sequence[int], turn: int, stage: Stage
) -> GenerationFitness:
    """Score a generation: screen the unproven genomes, and give the best the full trials.

    `turn` rotates the physics rates, so that all are used even with fewer trials.
    """
    simulator, genomes = workers.simulator, proposal.genomes
    settings = simulator.experiment.trials
    duration, rates = stage.duration(simulator.experiment), stage.rates(simulator.experiment)

    def rates_from(start: int) -> tuple[int, ...]:
        first = start % len(rates) if settings.varied else 0
        return rates[first:] + rates[:first]

    def run(entrants: Floats, trials: TrialSet) -> Results:
        return replace(workers.run(entrants, trials), strictness=stage.manners)

    proven = min(proposal.proven, len(genomes))
    unproven = len(genomes) - proven
    passing = math.ceil((stage.keep or settings.keep) * unproven)
    fitness, tested, runs = np.zeros(len(genomes)), np.arange(len(genomes)), []
    if settings.screen and passing < unproven:
        screen_rates = rates_from(turn) if stage.vary_screen else settings.rates
        short = simulator.trials(
            [*key, Purpose.SCREEN], settings.screen * duration, count=1, rates=screen_rates
        )
        runs.append(run(genomes[proven:], short))
        fitness[proven:] = runs[0].merit
        passed = proven + np.sort(best_first(runs[0].merit)[:passing])
        tested = np.concatenate([np.arange(proven), passed])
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
    return GenerationFitness(
        fitness,
        tested,
        runs[-1],
        trials=proposal.cost.trials + sum(each.tallies.size for each in runs),
        steps=proposal.cost.steps + sum(each.steps for each in runs),
        blew_up=proposal.cost.blew_up + sum(int(each.tallies["blew_up"].sum()) for each in runs),
    )

"""One body's lesson and test. It is the unit of work that threads and Dask workers are given."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evolution.bodies.breeds import Body, Breed, Heritage
from evolution.bodies.heredity import tidied
from evolution.optimisers.body_stages import BodyStage
from evolution.optimisers.stages import Cost, best_first
from evolution.workers.threads import Bench, score_here
from numerics.lanes import WIDTH
from numerics.records import Floats
from worlds.engines import Solver
from worlds.lane_simulator import LaneSimulator
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.trials import Purpose

# Times the stage's sigma: a tuned gait needs small changes, and a new one large.
_BOLDNESS = 0.4, 1.2
_LAST_SIGMA = 0.35  # of the first round's
_TEST_TRIALS = {"lanes": WIDTH, "pymunk": 4}
_HOPELESS = 0.5  # of the bar: a body whose best learner is under this after two rounds is given up
_UNUSED = Bench("compiled", "pymunk", None, np.zeros(1, np.int64))  # for a body that is only grown


class Mark(NamedTuple):
    """How a body did in its test."""

    worth: float  # what bodies compete by: the merit, but nothing for a trial that fell
    fitness: float
    speed: float  # the median, m/s
    score: float  # the median


class Outcome(NamedTuple):
    """The result of a lesson: the body, its mark in the test, and what the trials cost."""

    body: str  # as JSON, with what it has learnt
    mark: Mark
    trials: int
    steps: int
    blew_up: int

    @classmethod
    def parse(cls, text: str) -> "Outcome":
        body, mark, *costs = json.loads(text)
        return cls(body, Mark(*mark), *costs)


@dataclass(frozen=True)
class Lesson:
    """An errand that tunes one body's controller for a few rounds, and then tests it.

    Its outcome depends on nothing but its fields.
    """

    breed: Breed
    body: Body
    stage: BodyStage
    key: Sequence[int]
    turn: int  # rotates the physics rates
    bar: float = -math.inf  # the worth that a child must beat in order to be kept
    tested: bool = False  # an elite, which keeps its controller unless the new one tests better
    learns: bool = True  # or else it is only tested

    def __call__(self, bench: Bench) -> str:
        """Give the lesson and the test, and return the `Outcome` as JSON."""
        pupil = Pupil(self.breed, self.body, bench)
        rng = np.random.default_rng([*self.key, Purpose.SEARCH])
        stage, genome, rates = self.stage, pupil.genome, self.stage.rates(self.breed.experiment)
        sigma = stage.sigma * rng.uniform(*_BOLDNESS)
        for number in range(stage.rounds * self.learns):
            fade = 1 - (1 - _LAST_SIGMA) * number / max(stage.rounds - 1, 1)
            learners = pupil.learners(genome, sigma * fade, stage.learners, not number, rng)
            rate = rates[(self.turn + number) % len(rates)]
            results = self._run(pupil, learners, number, stage.trials or 1, rate)
            genome = _recombined(learners, results.merit)
            if number == 1 and worth_of(results).max() < _HOPELESS * self.bar:
                mark = _mark(results, int(np.argmax(results.merit)))
                return pupil.outcome(genome, mark._replace(worth=-math.inf))
        entrants = pupil.as_stored(np.array([genome, pupil.genome][: 1 + self.tested]))
        trials = _TEST_TRIALS[bench.physics] // len(entrants)
        test = self._run(pupil, entrants, stage.rounds, trials, self._test_rate(rates))
        best = int(np.argmax(worth_of(test)))
        return pupil.outcome(entrants[best], _mark(test, best))

    def _test_rate(self, rates: tuple[int, ...]) -> int:
        """The physics rate of the test, Hz.

        A child's is the stage's finest. An elite must also bear the finest of the config's.
        """
        return max(*rates, *self.breed.experiment.trials.rates * self.tested, 0)

    def _run(self, pupil: "Pupil", genomes: Floats, number: int, count: int, rate: int) -> Results:
        return pupil.practise(
            genomes, [*self.key, Purpose.TRAINING, number], self.stage, count, rate
        )


class Pupil:
    """A grown body, with the controller that it has inherited."""

    def __init__(self, breed: Breed, body: Body, bench: Bench = _UNUSED) -> None:
        adult = breed.grow(body)
        self._breed, self._fitness = breed, bench.fitness
        self.simulator = simulator = Simulator(adult.experiment, bench.engine)
        simulator.stop = bench.stop
        self._solver: Solver = LaneSimulator(simulator) if bench.physics == "lanes" else simulator
        self.genes = simulator.controller.genes
        self._heritage: Heritage = adult.heritage(simulator.controller)
        self.bounds = self.genes.unscale(np.array([self._heritage.low, self._heritage.high]))
        self._is_new = np.isnan(self._heritage.values)
        self.genome = self._within_bounds(self._heritage.values)
        self._costs = np.zeros(3, int)

    def _within_bounds(self, values: Floats) -> Floats:
        """The genome of these scaled values, with a first guess for each that is NaN."""
        genomes = self.genes.unscale(values)
        return np.where(np.isnan(genomes), self.genes.guess, genomes).clip(*self.bounds)

    @property
    def cost(self) -> Cost:
        """The trials, steps and blow-ups of all that it has run so far."""
        return Cost(*self._costs.tolist())

    def genomes_with(self, names: Sequence[str], values: Floats) -> Floats:
        """A genome for each row of these named values, which are in their own units."""
        columns, missing = dict(zip(names, values.T, strict=True)), np.full(len(values), np.nan)
        return self._within_bounds(np.array([columns.get(n, missing) for n in self.genes.names]).T)

    def as_stored(self, genomes: Floats) -> Floats:
        """These genomes as they will be once the body has stored them, and is grown again."""
        return self._within_bounds(np.array([*map(tidied, self.genes.scale(genomes))]))

    def learners(
        self, centre: Floats, sigma: float, count: int, first: bool, rng: np.random.Generator
    ) -> Floats:
        """Genomes in opposite pairs about a centre. At first, new values are drawn at random."""
        noise = sigma * rng.standard_normal((-(-count // 2), len(centre)))
        genomes = centre + np.vstack([noise, -noise])[:count]
        if first and self._is_new.any():
            genomes = np.where(self._is_new, self.genes.random(rng, count), genomes)
        return genomes.clip(*self.bounds)

    def run(self, genomes: Floats, key: Sequence[int], duration: float, **changes: Any) -> Results:
        """Run trials of these genomes on this thread, with any `trials` settings changed."""
        trials = self.simulator.trials(key, duration, **changes)
        tallies, custom = score_here(self._solver, genomes, trials, self._fitness)
        self._costs += tallies.size, tallies["steps"].sum(), tallies["blew_up"].sum()
        experiment = self.simulator.experiment
        return Results(experiment, tallies, trials.duration, custom if self._fitness else None)

    def practise(
        self, genomes: Floats, key: Sequence[int], stage: BodyStage, count: int, rate: int
    ) -> Results:
        """Run trials of a stage's length and strictness, at one physics rate."""
        duration = stage.duration(self._breed.experiment)
        results = self.run(genomes, key, duration, count=count, rates=(rate,))
        return replace(results, strictness=stage.manners)

    def having_learnt(self, genome: Floats) -> Body:
        """The body, with this controller in the place of the one that it inherited."""
        return self._heritage.having_learnt(self.genes.scale(genome))

    def outcome(self, genome: Floats, mark: Mark) -> str:
        """The `Outcome` of a lesson that ended with this genome and mark, as JSON."""
        body = self._breed.text(self.having_learnt(genome))
        return json.dumps(Outcome(body, mark, *self.cost))


def _recombined(genomes: Floats, merit: Floats) -> Floats:
    """The mean of the best quarter, in which the better weigh more."""
    best = genomes[best_first(merit)[: max(len(genomes) // 4, 1)]]
    weights = np.arange(len(best), 0, -1)[:, None] ** 2
    return (weights * best).sum(axis=0) / weights.sum()


def worth_of(results: Results) -> Floats:
    """Each genome's merit, less the share of it that trials with a fall have earned.

    Lessons rank by this, so that a fall earns nothing.
    """
    return results.merit - np.maximum(results.merit, 0) * results.tallies["fell"].mean(axis=1)


def mean_fitness(results: Results) -> float:
    """One body's mean fitness over its trials, in which a fall earns nothing.

    The finals rank by this and not by `worth_of`, since merit counts the worst trial, and the
    worst of their long trials would rank by luck.
    """
    fitness = results.trial_fitness[0]
    return float(np.where(results.tallies["fell"][0], np.minimum(fitness, 0), fitness).mean())


def _mark(results: Results, row: int) -> Mark:
    medians = (float(np.median(each[row])) for each in (results.speed, results.score))
    return Mark(float(worth_of(results)[row]), float(results.fitness[row]), *medians)

"""Evolving a creature's proportions and its controller together, as samples of one Gaussian.

A change of shape pays only with the right change of gait. The Gaussian learns which those are.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from evolution.bodies.breeds import Body, Breed
from evolution.bodies.lesson import Pupil
from evolution.optimisers.body_stages import ReshapeStage
from evolution.optimisers.cma import MOST_VALUES
from evolution.optimisers.stages import Cost, best_first
from evolution.workers.threads import Bench, Errand
from numerics.records import Floats
from worlds.trials import Purpose

_PARENTS = 0.25  # of a round's samples
_HASTE = 3  # times CMA-ES's usual rate of learning the covariance, since the rounds are few
_FASTEST_LEARNING = 0.2
_LEAST_VARIANCE = 1e-4  # of the mean one, so that the covariance always has a square root


class Gaussian(NamedTuple):
    """The distribution from which shapes and their controllers are sampled.

    A point has a shape's numbers, and then the controller's genome. All run from 0 to 1.
    """

    centre: Floats
    covariance: Floats  # of the numbers that it moves. Its diagonal has a mean of 1.


@dataclass(frozen=True)
class _Fitting:
    """An errand that tries several controllers on one shape."""

    breed: Breed
    body: Body
    names: Sequence[str]
    values: Floats  # a row for each controller, in the values' own units
    stage: ReshapeStage
    key: Sequence[int]
    rate: int

    def __call__(self, bench: Bench) -> str:
        """Each controller's merit, and the cost, as JSON."""
        pupil = Pupil(self.breed, self.body, bench)
        genomes = pupil.genomes_with(self.names, self.values)
        results = pupil.practise(genomes, self.key, self.stage, self.stage.trials or 1, self.rate)
        return json.dumps([results.merit.tolist(), pupil.cost])


class Reshaping:
    """Moves a Gaussian over shapes and controllers towards the best of its samples.

    It keeps no state: each generation takes a Gaussian, and returns the next.
    """

    def __init__(self, breed: Breed, original: Body) -> None:
        self._breed, self._original = breed, original
        pupil, size = Pupil(breed, original), breed.shape_size(original)
        self._genes, self._shape_size = pupil.genes, size
        self._start = np.concatenate([np.full(size, 0.5), pupil.genome])
        self._bounds = np.hstack([[[0.0] * size, [1.0] * size], pupil.bounds])
        may_move = np.flatnonzero(pupil.bounds[0] < pupil.bounds[1])
        tunable_first = np.argsort(~np.isin(may_move, pupil.genes.tunable), kind="stable")
        moved = np.sort(may_move[tunable_first][:MOST_VALUES])
        self._free = np.concatenate([np.arange(size), size + moved])

    def first(self) -> Gaussian:
        """The first Gaussian, around the original body and its controller."""
        return Gaussian(self._start, np.eye(len(self._free)))

    def body_at(self, point: Floats) -> Body:
        """The body and the controller that a point of the Gaussian stands for."""
        shape, genome = np.split(point, [self._shape_size])
        pupil = Pupil(self._breed, self._breed.reshaped(self._original, shape))
        values = self._genes.scale(genome[None])
        return pupil.having_learnt(pupil.genomes_with(self._genes.names, values)[0])

    def generation(
        self,
        gaussian: Gaussian,
        stage: ReshapeStage,
        key: Sequence[int],
        perform: Callable[[Sequence[Errand]], list[str]],
    ) -> tuple[Gaussian, Cost]:
        """The Gaussian after the stage's rounds. `key` ends with the generation's number."""
        rng, cost = np.random.default_rng([*key, Purpose.SEARCH]), np.zeros(len(Cost._fields), int)
        rates, names = stage.rates(self._breed.experiment), self._genes.names
        for number in range(stage.rounds):
            points = self._samples(gaussian, stage, rng)
            shared = stage, [*key, Purpose.TRAINING, number], rates[(key[-1] + number) % len(rates)]
            fittings = []
            for group in np.split(points, stage.population):
                shapes, genomes = np.hsplit(group, [self._shape_size])
                body = self._breed.reshaped(self._original, shapes[0])
                values = self._genes.scale(genomes)
                fittings.append(_Fitting(self._breed, body, names, values, *shared))
            merits, costs = zip(*map(json.loads, perform(fittings)), strict=True)
            gaussian = self._moved(gaussian, points[best_first(np.ravel(merits))], stage.sigma)
            cost += np.sum(costs, axis=0)
        return gaussian, Cost(*cost.tolist())

    def _samples(self, gaussian: Gaussian, stage: ReshapeStage, rng: Generator) -> Floats:
        """Draw a round's points from the Gaussian, in groups that share a shape.

        A body takes as long to build as to try many times. The covariance's root is triangular, so
        a shape depends on the first draws alone.
        """
        draws = rng.standard_normal((stage.population * stage.learners, len(self._free)))
        shapes = rng.standard_normal((math.ceil(stage.population / 2), self._shape_size))
        opposed = np.vstack([shapes, -shapes])[: stage.population]
        draws[:, : self._shape_size] = np.repeat(opposed, stage.learners, axis=0)
        points = np.tile(gaussian.centre, (len(draws), 1))
        points[:, self._free] += stage.sigma * draws @ np.linalg.cholesky(gaussian.covariance).T
        return points.clip(*self._bounds)

    def _moved(self, gaussian: Gaussian, ranked: Floats, sigma: float) -> Gaussian:
        """CMA-ES's rank-μ update, with a fixed step size."""
        parents, size = ranked[: max(round(_PARENTS * len(ranked)), 1)], len(self._free)
        weights = np.log((len(parents) + 0.5) / np.arange(1, len(parents) + 1))
        weights /= weights.sum()
        mass = 1 / (weights @ weights)  # the effective number of parents
        usual = 2 * (mass - 2 + 1 / mass) / ((size + 2) ** 2 + mass)
        rate = min(_HASTE * usual, _FASTEST_LEARNING)
        steps = (parents - gaussian.centre)[:, self._free] / sigma
        covariance = (1 - rate) * gaussian.covariance + rate * (steps.T * weights) @ steps
        covariance += rate * _LEAST_VARIANCE * np.eye(size)
        return Gaussian((weights @ parents).clip(0, 1), covariance / covariance.diagonal().mean())

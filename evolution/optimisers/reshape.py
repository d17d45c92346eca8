"""Evolving a creature's proportions and its controller together, as samples of one Gaussian.

A change of shape pays only with the right change of gait. The Gaussian learns which those are.
"""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, Literal

import numpy as np
from numpy.random import Generator

from evolution.bodies.encodings import Body, Encoding, ProportionEncoding
from evolution.bodies.simulation import GrownBody
from evolution.optimisers.archive import best_first
from evolution.optimisers.body_archive import ReshapeState
from evolution.optimisers.body_stages import (
    BodyCount,
    BodyStage,
    InnerOptimisation,
    LearnerCount,
    ProposedBody,
    RoundCount,
    admit,
)
from evolution.optimisers.cma import MOST_VALUES
from evolution.optimisers.findings import Findings
from evolution.optimisers.gaussians import mirrored_noise, rank_mu_rate, rank_weights, recombined
from evolution.optimisers.stages import Cost, GenerationResult, StageContext, Step
from evolution.workers.threads import TrialRunner
from numerics.lanes import WIDTH
from numerics.records import Floats
from worlds.trials import Purpose

_PARENTS = 0.25  # of a round's samples
_HASTE = 3  # times CMA-ES's usual rate of learning the covariance, since the rounds are few
_FASTEST_LEARNING = 0.2
_LEAST_VARIANCE = 1e-4  # of the mean one, so that the covariance always has a square root


class ReshapeStage(BodyStage):
    """Evolves proportions and controller together: the creature's, or the best evolved body's."""

    encoding: ClassVar[type[Encoding]] = ProportionEncoding

    method: Literal["reshape"] = "reshape"
    """Selects this stage."""
    population: BodyCount = 8
    """Shapes in a round."""
    rounds: RoundCount = 10
    """In a generation. Each moves towards the best of its samples. The result is then tested."""
    learners: LearnerCount = WIDTH
    """Controllers that are tried on each shape."""
    sigma: Step = 0.04
    """The standard deviation of its samples, as a share of each value's range."""

    def evolve(
        self, found: Findings, encoding: Encoding, context: StageContext
    ) -> GenerationResult:
        """Adapt the Gaussian, and test the body at its new centre.

        The first body is the creature as it is drawn, with the earlier stages' best controller.
        """
        if not found.bodies.elites:
            drawn = GrownBody(encoding, encoding.original())
            body = drawn.having_learnt(found.pool[0] if len(found.pool) else drawn.genes.guess)
            return self._test(ProposedBody(body, "start"), found, encoding, context)
        best, before = found.bodies.elites[0], found.bodies.reshaping
        original, parent = (before.original, before.parent) if before else (best.body, best.id)
        gaussian = _ShapeGaussian(encoding, encoding.parse(original))
        if before:
            gaussian.centre, gaussian.covariance = before.centre, before.covariance
        cost = self._adapt(gaussian, encoding, context)
        child = ProposedBody(gaussian.central_body(), "reshape", (parent,))
        result = self._test(child, found, encoding, context)
        found.bodies.reshaping = ReshapeState(
            original, found.births.born, gaussian.centre, gaussian.covariance
        )
        spread = self.sigma * float(np.sqrt(gaussian.covariance.diagonal()).mean())
        return result._replace(diversity=spread, cost=Cost.total(result.cost, cost))

    def _adapt(self, gaussian: "_ShapeGaussian", encoding: Encoding, context: StageContext) -> Cost:
        """Run a generation's rounds, each of which samples the Gaussian and then updates it."""
        rng, rates, cost = context.rng(), self.rates(encoding.experiment), Cost()
        for number in range(self.rounds):
            points = gaussian.samples(self.population, self.learners, self.sigma, rng)
            key = [*context.key, Purpose.TRAINING, number]
            rate = rates[(context.generation - 1 + number) % len(rates)]
            jobs = [
                partial(self._try_shape, encoding, *gaussian.decode(group), key, rate)
                for group in np.split(points, self.population)
            ]
            merits, costs = zip(*context.workers.perform(jobs), strict=True)
            gaussian.update(points[best_first(np.ravel(merits))], self.sigma)
            cost = Cost.total(cost, *costs)
        return cost

    def _try_shape(
        self,
        encoding: Encoding,
        body: Body,
        names: Sequence[str],
        values: Floats,
        key: Sequence[int],
        rate: int,
        runner: TrialRunner,
    ) -> tuple[Floats, Cost]:
        """A job that gives the merit of each row of named controller values on one body."""
        grown = GrownBody(encoding, body, runner)
        genomes = grown.genomes_with(names, values)
        results = self.run_trials(grown, genomes, key, self.trials or 1, rate)
        return results.merit, Cost.of(results)

    def _test(
        self, child: ProposedBody, found: Findings, encoding: Encoding, context: StageContext
    ) -> GenerationResult:
        """Test one body as it is, as the whole of a generation."""
        job = InnerOptimisation(encoding, child.body, self, context.key, learns=False)
        tuned = context.workers.perform([job])
        return admit([child], tuned, found, context.generation, context.stage_number, reshaped=True)


class _ShapeGaussian:
    """A Gaussian over the shapes and controllers of one body, at first around the body itself.

    A point has a shape's numbers, and then the controller's genome. All run from 0 to 1. The
    covariance is of the numbers that may move, and its diagonal has a mean of 1.
    """

    def __init__(self, encoding: Encoding, original: Body) -> None:
        """Centre it on `original`. The shape may move, and some of the controller's values."""
        self._encoding, self._original = encoding, original
        grown, size = GrownBody(encoding, original), encoding.shape_size(original)
        self._genes, self._shape_size = grown.genes, size
        self._bounds = np.hstack([[[0.0] * size, [1.0] * size], grown.bounds])
        may_move = np.flatnonzero(grown.bounds[0] < grown.bounds[1])
        tunable_first = np.argsort(~np.isin(may_move, grown.genes.tunable), kind="stable")
        moved = np.sort(may_move[tunable_first][:MOST_VALUES])  # a full covariance is costly
        self._free = np.concatenate([np.arange(size), size + moved])
        self.centre: Floats = np.concatenate([np.full(size, 0.5), grown.genome])
        self.covariance: Floats = np.eye(len(self._free))

    def decode(self, points: Floats) -> tuple[Body, Sequence[str], Floats]:
        """The body that these points share, and their controllers' names and scaled values."""
        shapes, genomes = np.hsplit(points, [self._shape_size])
        body = self._encoding.reshaped(self._original, shapes[0])
        return body, self._genes.names, self._genes.scale(genomes)

    def central_body(self) -> Body:
        """The body at the centre, with the controller there."""
        body, names, values = self.decode(self.centre[None])
        grown = GrownBody(self._encoding, body)
        return grown.having_learnt(grown.genomes_with(names, values)[0])

    def samples(self, shapes: int, controllers: int, sigma: float, rng: Generator) -> Floats:
        """Draw points in groups that share a shape, since a body is slow to build.

        The covariance's root is triangular, so a shape depends on the first draws alone.
        """
        draws = rng.standard_normal((shapes * controllers, len(self._free)))
        of_shapes = mirrored_noise(rng, shapes, self._shape_size)
        draws[:, : self._shape_size] = np.repeat(of_shapes, controllers, axis=0)
        points = np.tile(self.centre, (len(draws), 1))
        points[:, self._free] += sigma * draws @ np.linalg.cholesky(self.covariance).T
        return points.clip(*self._bounds)

    def update(self, ranked: Floats, sigma: float) -> None:
        """Apply CMA-ES's rank-μ update, with a fixed step size. The samples come best first."""
        parents, size = ranked[: max(round(_PARENTS * len(ranked)), 1)], len(self._free)
        weights = rank_weights(len(parents))
        rate = min(_HASTE * rank_mu_rate(len(parents), size), _FASTEST_LEARNING)
        steps = (parents - self.centre)[:, self._free] / sigma
        covariance = (1 - rate) * self.covariance + rate * (steps.T * weights) @ steps
        covariance += rate * _LEAST_VARIANCE * np.eye(size)
        self.centre = recombined(parents).clip(0, 1)
        self.covariance = covariance / covariance.diagonal().mean()

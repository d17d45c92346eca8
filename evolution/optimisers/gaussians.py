"""What all evolution strategies here share, and the two forms of Gaussian that CMA-ES adapts."""

import math
from typing import Any

import numpy as np
from deap import cma

from evolution.optimisers.archive import best_first
from evolution.optimisers.findings import NamedArrays
from numerics.records import Floats


def mirrored_noise(rng: np.random.Generator, count: int, size: int) -> Floats:
    """`count` rows of standard normal draws, whose second half is the first one's opposite.

    Two opposite moves cancel out unless one of them does better, which halves the noise.
    """
    noise = rng.standard_normal((math.ceil(count / 2), size))
    return np.vstack([noise, -noise])[:count]


def rank_weights(count: int) -> Floats:
    """CMA-ES's weights for this many parents, best first. They add up to 1."""
    weights = np.array([math.log((count + 0.5) / rank) for rank in range(1, count + 1)])
    return weights / weights.sum()


def recombined(parents: Floats) -> Floats:
    """The weighted mean of these parents, which come best first."""
    return (rank_weights(len(parents))[:, None] * parents).sum(axis=0)


def rank_mu_rate(parents: int, size: int) -> float:
    """How fast CMA-ES learns the covariance of `size` values from this many parents."""
    mass = _effective_parents(parents)
    return 2 * (mass - 2 + 1 / mass) / ((size + 2) ** 2 + mass)


def _effective_parents(count: int) -> float:
    """How many parents of equal weight would average out as much noise as these ranked ones."""
    return 1 / math.fsum(rank_weights(count) ** 2)


class _Sample(np.ndarray):
    fitness: float


class FullGaussian:
    """DEAP's CMA-ES. It learns how values go together, at a cost that grows with their cube."""

    _LEARNT = ("centroid", "sigma", "pc", "ps", "C", "B", "diagD", "BD", "update_count")

    def __init__(self, centre: Floats, sigma: float, population: int) -> None:
        self._strategy = cma.Strategy(centre, sigma, lambda_=population)

    @property
    def state(self) -> NamedArrays:
        return {name: np.array(getattr(self._strategy, name), order="C") for name in self._LEARNT}

    def restore(self, state: NamedArrays) -> None:
        for name in self._LEARNT:
            value = state[name]
            setattr(self._strategy, name, value.copy() if value.ndim else value.item())

    def spreads(self) -> Floats:
        """The standard deviation along each of its axes."""
        return self._strategy.sigma * self._strategy.diagD

    def points(self, noise: Floats) -> Floats:
        """Its samples for these draws from the standard normal."""
        strategy = self._strategy
        return strategy.centroid + strategy.sigma * noise @ strategy.BD.T

    def update(self, points: Floats, fitness: Floats) -> None:
        """Adapt the Gaussian to these samples of it and their fitnesses."""
        samples = [np.asarray(point).view(_Sample) for point in points]
        for sample, value in zip(samples, fitness, strict=True):
            sample.fitness = value
        with np.errstate(invalid="ignore"):
            self._strategy.update(samples)


class DiagonalGaussian:
    """Separable CMA-ES (Ros and Hansen, 2008), which DEAP lacks: a variance for each value.

    It costs next to nothing, and with so few numbers to learn it may learn them faster.
    """

    def __init__(self, centre: Floats, sigma: float, population: int) -> None:
        """Start a round Gaussian at `centre`, with CMA-ES's usual learning rates for its size."""
        size, self._parents = len(centre), population // 2
        self._mass = mass = _effective_parents(self._parents)  # μ_eff in the literature
        self._step_rate = (mass + 2) / (size + mass + 3)  # c_σ
        self._step_damping = (
            1 + self._step_rate + 2 * max(math.sqrt((mass - 1) / (size + 1)) - 1, 0)
        )
        self._path_rate = 4 / (size + 4)  # c_c
        faster = (size + 2) / 3  # than a full covariance may be learnt
        self._rank_one = faster * 2 / ((size + 1.3) ** 2 + mass)
        self._rank_mu = min(faster * rank_mu_rate(self._parents, size), 1 - self._rank_one)
        # The expected length of a vector of standard normal draws.
        self._usual_length = math.sqrt(size) * (1 - 1 / (4 * size) + 1 / (21 * size**2))
        self.state: NamedArrays = {
            "centroid": centre.copy(),
            "sigma": np.array(sigma),
            "variances": np.ones(size),
            "step_path": np.zeros(size),
            "variance_path": np.zeros(size),
        }

    def restore(self, state: NamedArrays) -> None:
        self.state = {name: state[name] for name in self.state}

    def spreads(self) -> Floats:
        """The standard deviation of each value."""
        return self.state["sigma"] * np.sqrt(self.state["variances"])

    def points(self, noise: Floats) -> Floats:
        """Its samples for these draws from the standard normal."""
        return self.state["centroid"] + self.spreads() * noise

    def update(self, points: Floats, fitness: Floats) -> None:
        """Adapt the Gaussian to these samples of it and their fitnesses."""
        old = self.state
        steps = (points[best_first(fitness)[: self._parents]] - old["centroid"]) / old["sigma"]
        move = recombined(steps)
        whitened = move / np.sqrt(old["variances"])
        step_path = self._followed(old["step_path"], whitened, self._step_rate)
        variance_path = self._followed(old["variance_path"], move, self._path_rate)
        stretch = math.hypot(*step_path) / self._usual_length - 1
        self.state = {
            "centroid": old["centroid"] + old["sigma"] * move,
            "sigma": np.array(
                old["sigma"] * math.exp(stretch * self._step_rate / self._step_damping)
            ),
            "variances": (1 - self._rank_one - self._rank_mu) * old["variances"]
            + self._rank_one * variance_path**2
            + self._rank_mu * recombined(steps**2),
            "step_path": step_path,
            "variance_path": variance_path,
        }

    def _followed(self, path: Any, move: Floats, rate: float) -> Floats:
        """A fading sum of the centroid's moves, scaled to keep its length if they are random."""
        return (1 - rate) * path + math.sqrt(rate * (2 - rate) * self._mass) * move

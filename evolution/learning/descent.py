"""The two ways in which a network's weights follow their gradient: Adam, and SOAP."""

import math
from typing import Any

import numpy as np

from evolution.learning.networks import DenseNetwork
from numerics.lanes import Singles

_TINY = 1e-20  # added to a moment, which for a node that is never on would fade into slow denormals
_BETWEEN_TURNS = 32  # steps for which SOAP keeps its axes
_AXES_MEMORY = 100  # steps, over which it averages the gradients that give them


class Adam:
    """Gradient descent that scales each weight's step by its recent gradients (Kingma and Ba)."""

    _fading = 0.001  # of the mean square, in each step

    def __init__(self, network: DenseNetwork) -> None:
        self._network, self.weights, self.steps = network, network.weights, 0
        self.mean, self.square = np.zeros((2, len(self.weights)), np.float32)  # of the gradient

    def _arrays(self) -> dict[str, Singles]:
        """The arrays that `state` saves and `restore` fills, by name. They are not copies."""
        return {"weights": self.weights, "mean": self.mean, "square": self.square}

    def state(self) -> dict[str, Any]:
        """Copies of the weights, and of all that it keeps of past gradients."""
        kept = self._arrays() | {"steps": self.steps}
        return {name: np.array(value) for name, value in kept.items()}

    def restore(self, state: dict[str, Any]) -> None:
        """Load what `state` returned."""
        self.steps = int(state["steps"])
        for name, array in self._arrays().items():
            array[:] = state[name]

    def descend(self, gradient: Singles, rate: float) -> None:
        """Move the weights one step against this gradient."""
        self.weights -= self._step(gradient, rate)

    def _step(self, gradient: Singles, rate: float) -> Singles:
        """Update the gradient's running mean (β₁ = 0.9) and mean square. Returns Adam's step."""
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += self._fading * (gradient * gradient - self.square)
        self.mean += _TINY
        self.square += _TINY
        # Adam's bias correction, for moments that began at 0.
        rate *= math.sqrt(1 - (1 - self._fading) ** self.steps) / (1 - 0.9**self.steps)
        return rate * self.mean / (np.sqrt(self.square) + 1e-8)


class Soap(Adam):
    """Adam along the principal axes of each layer's gradients (Vyas and others, 2024).

    A body's senses rise and fall together. Adam alone then learns only from their common swing,
    and hardly from the small differences between them, on which balance turns.
    """

    _fading = 0.01

    def __init__(self, network: DenseNetwork) -> None:
        super().__init__(network)
        # For each layer, the axes of its gradient's rows, and those of its columns.
        self._sides = [tuple(map(_Side, layer.shape)) for layer in network.layers]

    def _arrays(self) -> dict[str, Singles]:
        """Adam's arrays, and the covariance and axes of both sides of each layer."""
        return super()._arrays() | {
            f"{layer} {side} {name}": array
            for layer, pair in enumerate(self._sides)
            for side, each in zip(("inputs", "nodes"), pair, strict=True)
            for name, array in vars(each).items()
        }

    def descend(self, gradient: Singles, rate: float) -> None:
        """Rotate the gradient into each layer's axes, and take Adam's step, rotated back."""
        split, gradient = self._network.split, gradient.copy()
        for block, (inputs, nodes) in zip(split(gradient), self._sides, strict=True):
            inputs.observe(block)
            nodes.observe(block.T)
        if self.steps % _BETWEEN_TURNS == 0 or self.steps.bit_count() == 1:  # often at first
            self._turn_axes()
        for block, (inputs, nodes) in zip(split(gradient), self._sides, strict=True):
            block[:] = inputs.axes.T @ block @ nodes.axes
        step = self._step(gradient, rate)
        for block, (inputs, nodes) in zip(split(step), self._sides, strict=True):
            block[:] = inputs.axes @ block @ nodes.axes.T
        self.weights -= step

    def _turn_axes(self) -> None:
        """Find every layer's axes afresh, and carry the moments over to them."""
        moments = map(self._network.split, (self.mean, self.square))
        for mean, square, (inputs, nodes) in zip(*moments, self._sides, strict=True):
            left, right = inputs.turn(), nodes.turn().T
            mean[:], square[:] = left @ mean @ right, left**2 @ square @ right**2


class _Side:
    """How a layer's gradients vary together across its inputs, or across its nodes."""

    def __init__(self, size: int) -> None:
        self.covariance = np.zeros((size, size), np.float32)
        self.axes = np.eye(size, dtype=np.float32)  # a column for each

    def observe(self, gradient: Singles) -> None:
        """Take in a gradient that has a row for each of these inputs or nodes."""
        self.covariance += (gradient @ gradient.T - self.covariance) / _AXES_MEMORY + _TINY

    def turn(self) -> Singles:
        """Take the covariance's eigenvectors as the axes. Returns the turn from the old ones."""
        old = self.axes
        self.axes = np.linalg.eigh(np.nan_to_num(self.covariance))[1]
        return self.axes.T @ old

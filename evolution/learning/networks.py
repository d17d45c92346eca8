"""A small neural network that can be differentiated, and Adam. A sample is a row of float32."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from numerics.lanes import Singles


class DenseNetwork:
    """Dense layers, of which the last is linear. All their weights are views into one array."""

    def __init__(self, widths: Sequence[int], rectified: bool, weights: Singles) -> None:
        """`weights` is laid out as `first_weights` makes it, and may go on beyond that."""
        self.rectified, self.weights = rectified, weights
        self._shapes = [(inputs + 1, nodes) for inputs, nodes in itertools.pairwise(widths)]
        self.layers = self._split(weights)
        """A matrix for each layer: a column for each node, a row for each input, then the bias."""

    @staticmethod
    def first_weights(widths: Sequence[int], last: float, rng: np.random.Generator) -> Singles:
        """Random weights that keep the signal's size, but for the last layer's, × `last`."""
        layers = [
            np.vstack([rng.normal(0, math.sqrt(1.5 / inputs), (inputs, nodes)), np.zeros(nodes)])
            for inputs, nodes in itertools.pairwise(widths)
        ]
        layers[-1] *= last
        return np.concatenate([layer.ravel() for layer in layers], dtype=np.float32)

    def _split(self, values: Singles) -> list[Singles]:
        ends = np.cumsum([0, *map(math.prod, self._shapes)])
        spans = zip(itertools.pairwise(ends), self._shapes, strict=True)
        return [values[start:end].reshape(shape) for (start, end), shape in spans]

    def __call__(self, rows: Singles) -> Singles:
        return self.forward(rows)[-1]

    def forward(self, rows: Singles) -> list[Singles]:
        """The inputs, and then the nodes of each layer."""
        nodes = [rows]
        for layer in self.layers:
            values = nodes[-1] @ layer[:-1]
            values += layer[-1]
            if layer is not self.layers[-1]:
                np.maximum(values, 0, out=values) if self.rectified else np.tanh(values, out=values)
            nodes.append(values)
        return nodes

    def gradient(self, nodes: Sequence[Singles], slope: Singles) -> Singles:
        """A loss's slope by each weight, from its `slope` by the outputs of a `forward` pass."""
        gradient, ones = np.zeros_like(self.weights), np.ones(len(slope), slope.dtype)
        for index, block in reversed(list(enumerate(self._split(gradient)))):
            below = nodes[index]
            np.matmul(below.T, slope, out=block[:-1])
            np.matmul(ones, slope, out=block[-1])  # a sum, but far quicker than numpy's own
            if index:
                slope = np.dot(slope, self.layers[index][:-1].T)  # `@` is slow for one column
                slope *= below > 0 if self.rectified else 1 - below * below
        return gradient


@dataclass
class Adam:
    """Gradient descent that scales each weight's step by its recent gradients (Kingma and Ba)."""

    weights: Singles
    mean: Singles  # of the gradient
    square: Singles  # its mean square
    steps: int = 0

    @classmethod
    def of(cls, weights: Singles) -> "Adam":
        return cls(weights, np.zeros_like(weights), np.zeros_like(weights))

    def descend(self, gradient: Singles, rate: float) -> None:
        """Move the weights one step against this gradient."""
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        # Without the floor, the moments of a node that is never on would fade into slow denormals.
        self.mean += 1e-20
        self.square += 1e-20
        rate *= math.sqrt(1 - 0.999**self.steps) / (1 - 0.9**self.steps)
        self.weights -= rate * self.mean / (np.sqrt(self.square) + 1e-8)

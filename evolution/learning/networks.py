"""A small neural network that can be differentiated. A sample is a row of float32."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from numerics.compiled import Entry
from numerics.lanes import Singles


def _add_bias(values: Singles, bias: Singles, rectify: bool) -> None:
    """Add each node's bias to its column, and with `rectify` raise what is below 0 to 0."""
    lowest = np.float32(0 if rectify else -np.inf)
    for row in range(len(values)):
        for node in range(len(bias)):
            values[row, node] = max(values[row, node] + bias[node], lowest)


def _back_through_nodes(slope: Singles, nodes: Singles, rectified: bool) -> None:
    """Turn a loss's slope by each hidden node into its slope by the sum that the node was given."""
    one = np.float32(1)
    for index in range(len(slope)):
        node = nodes[index]
        slope[index] *= np.float32(node > 0) if rectified else one - node * node


# In numpy, these would take half as long as the products of matrices.
add_bias = Entry(_add_bias, "the learner", ("numerics",))
back_through_nodes = Entry(_back_through_nodes, "the learner", ("numerics",))


class DenseNetwork:
    """Dense layers, of which the last is linear. All their weights are views into one array."""

    def __init__(self, widths: Sequence[int], rectified: bool, weights: Singles) -> None:
        """`weights` is laid out as `first_weights` makes it, and may go on beyond that."""
        self.rectified, self.weights = rectified, weights
        self._shapes = [(inputs + 1, nodes) for inputs, nodes in itertools.pairwise(widths)]
        self._ends = list(itertools.accumulate(map(math.prod, self._shapes), initial=0))
        self.layers = self.split(weights)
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

    def split(self, values: Singles) -> list[Singles]:
        """An array with a value for each weight, as views that are shaped like the `layers`."""
        spans = zip(itertools.pairwise(self._ends), self._shapes, strict=True)
        return [values[start:end].reshape(shape) for (start, end), shape in spans]

    def __call__(self, rows: Singles) -> Singles:
        """The network's outputs for each row of inputs."""
        return self.forward(rows)[-1]

    def forward(self, rows: Singles) -> list[Singles]:
        """The inputs, and then the nodes of each layer."""
        nodes = [rows.astype(np.float32, copy=False)]
        for layer in self.layers:
            values, is_hidden = nodes[-1] @ layer[:-1], layer is not self.layers[-1]
            add_bias(values, layer[-1], is_hidden and self.rectified)
            if is_hidden and not self.rectified:
                np.tanh(values, out=values)
            nodes.append(values)
        return nodes

    def gradient(self, nodes: Sequence[Singles], slope: Singles) -> Singles:
        """A loss's slope by each weight, from its `slope` by the outputs of a `forward` pass."""
        gradient, ones = np.zeros_like(self.weights), np.ones(len(slope), slope.dtype)
        for index, block in reversed(list(enumerate(self.split(gradient)))):
            below = nodes[index]
            np.matmul(below.T, slope, out=block[:-1])
            np.matmul(ones, slope, out=block[-1])  # a sum, but far quicker than numpy's own
            if index:
                slope = np.dot(slope, self.layers[index][:-1].T)  # `@` is slow for one column
                back_through_nodes(slope.ravel(), below.ravel(), self.rectified)
        return gradient

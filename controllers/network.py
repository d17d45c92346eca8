"""What the controllers with a neural network share, and what a learner needs of them."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from controllers.base import FittedController
from controllers.genes import Value
from numerics.branching import in_lane, maximum
from numerics.compiled import Entry, compiled
from numerics.elementary import tanh
from numerics.records import Floats


@compiled
def feed_forward(widths: Floats, weights: Floats, nodes: Floats, rectified: bool) -> None:
    """Work out each layer's nodes from the layer before. The last layer is linear.

    `widths` has the size of each layer, and `nodes` their values end to end, the inputs first.
    """
    below, width = nodes, int(in_lane(widths[0], 0))
    for layer in range(1, len(widths)):
        count, above = int(in_lane(widths[layer], 0)), below[width:]
        for node in range(count):
            above[node] = weights[width * count + node]
        for source in range(width):
            value, row = below[source], weights[source * count :]
            for node in range(count):
                above[node] += value * row[node]
        if layer < len(widths) - 1:
            for node in range(count):
                above[node] = maximum(above[node], 0.0) if rectified else tanh(above[node])
        below, weights, width = above, weights[(width + 1) * count :], count


def weight_values(
    inputs: Sequence[str], hidden: Sequence[int], outputs: Sequence[str], scales: Sequence[float]
) -> list[Value]:
    """A genome's entries for a network. A gene is one node: its incoming weights and its bias."""
    between = ([f"hidden {n}.{index}" for index in range(width)] for n, width in enumerate(hidden))
    layers = zip(itertools.pairwise([inputs, *between, outputs]), scales, strict=True)
    return [
        Value(node, name, -scale, scale)
        for (sources, nodes), scale in layers
        for name in (*(f"weight of {source}" for source in sources), "bias")
        for node in nodes
    ]


class NetworkController(FittedController):
    """A controller whose genome ends with a network's weights, and its memory with the nodes.

    A learner runs the network itself. `look` and `obey` are the parts of `act` on either side.
    """

    look: Entry
    """Writes the network's inputs into the memory."""
    obey: Entry
    """Turns the network's outputs, in the memory, into commands."""
    widths: list[int]
    """The number of nodes in the input, in each hidden layer and in the output."""
    rectified = False
    """Whether its hidden nodes are rectifiers, and not tanh."""
    ticks = 1
    """Of the controller, for each run of the network."""

    @property
    def first_node(self) -> int:
        """Where the network's inputs begin in the memory."""
        return self.memory_size - sum(self.widths)

    def layers(self, genome: Floats) -> list[Floats]:
        """A matrix for each layer: a column for each node, a row for each input, then the bias."""
        shapes = [(inputs + 1, nodes) for inputs, nodes in itertools.pairwise(self.widths)]
        ends = np.cumsum([rows * columns for rows, columns in shapes])
        blocks = np.split(self.genes.scale(genome)[-ends[-1] :], ends[:-1])
        return [block.reshape(shape) for block, shape in zip(blocks, shapes, strict=True)]

    def genome(self, layers: Sequence[NDArray[np.floating]], rest: Floats | None = None) -> Floats:
        """The genome with these `layers`, and otherwise as `rest`. Too large a weight is cut."""
        weights = np.concatenate([layer.ravel() for layer in layers])
        genome = (self.genes.guess if rest is None else rest).copy()
        low, high = self.genes.low[-len(weights) :], self.genes.high[-len(weights) :]
        genome[-len(weights) :] = np.clip((weights - low) / (high - low), 0, 1)
        return genome

    def node_states(self, memory: Floats) -> Floats:
        """The hidden nodes' columns of the memory, which has a row for each tick."""
        return memory[:, self.first_node + self.widths[0] : self.memory_size - self.widths[-1]]

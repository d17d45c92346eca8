"""Adam and SOAP, on gradients whose answer is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution.learning.descent import Adam, Soap
from evolution.learning.networks import DenseNetwork


def zeros(widths, beyond=0):
    size = len(DenseNetwork.first_weights(widths, 1, np.random.default_rng(0))) + beyond
    return DenseNetwork(widths, True, np.zeros(size, np.float32))


def test_adam_moves_each_weight_by_the_rate_under_a_steady_gradient_of_any_size():
    adam = Adam(zeros([2, 1]))
    for _ in range(20):
        adam.descend(np.array([1e-3, -1, 1e3], np.float32), 0.01)
    assert adam.weights == pytest.approx([-0.2, 0.2, -0.2], rel=1e-3)


def test_soap_learns_from_a_small_difference_between_inputs_where_adam_does_not():
    def error_left(descent):
        rng, network = np.random.default_rng(0), zeros([6, 1])
        optimiser = descent(network)
        for _ in range(400):
            seen = (rng.normal(size=(64, 1)) + 0.01 * rng.normal(size=(64, 6))).astype(np.float32)
            wanted, nodes = seen[:, :1] - seen[:, 1:2], network.forward(seen)
            optimiser.descend(network.gradient(nodes, nodes[-1] - wanted), 0.01)
        return np.abs(network.weights[:2] - [1, -1]).max()

    assert error_left(Soap) < 0.1 and error_left(Adam) > 0.5


@pytest.mark.parametrize("descent", [Adam, Soap])
@settings(max_examples=8)
@given(st.lists(st.integers(1, 5), min_size=2, max_size=4), st.integers(0, 40))
def test_a_restored_optimiser_takes_the_same_steps(descent, widths, stop):
    whole, resumed = (descent(zeros(widths, beyond=2)) for _ in range(2))
    gradients = np.random.default_rng(0).standard_normal((41, len(whole.weights)), np.float32)
    for step, gradient in enumerate(gradients):
        if step == stop:
            resumed.restore(whole.state())
        for each in (whole, resumed)[: 1 + (step >= stop)]:
            each.descend(gradient, 0.01)
    assert whole.weights.all() and (resumed.weights == whole.weights).all()

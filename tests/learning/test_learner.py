"""The learner's mathematics, against finite differences and the textbook's formulas."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evogait
from controllers.mlp import MlpSettings
from evolution.learning.networks import DenseNetwork
from evolution.learning.ppo import Learner, Samples
from evolution.optimisers.ppo import PpoStage
from evolution.runs.checkpoint import read_checkpoint
from tests.learning.support import commands

BIPED = evogait.load_config("ppo").creature
STORED = Path(__file__).parent.parent / "samples"
ROWS = np.arange(200)


def learner_of(hidden=(5, 3), scales=2, **stage):
    mlp = MlpSettings(hidden=hidden, scales=scales).complete(BIPED).build(BIPED)
    return mlp, Learner(mlp, PpoStage(critic=(4, 3), **stage), np.random.default_rng(0))


def slopes(loss, weights, step=1e-6):
    """The loss's central differences by each weight, in float64."""
    weights = weights.astype(float)
    nudges = step * np.eye(len(weights))
    return np.array([loss(weights + each) - loss(weights - each) for each in nudges]) / (2 * step)


def outputs(widths, rectified, weights, rows):
    """What such a network gives, worked out plainly and in float64."""
    *hidden, last = DenseNetwork(widths, rectified, weights).layers
    for layer in hidden:
        sums = rows @ layer[:-1] + layer[-1]
        rows = sums.clip(0) if rectified else np.tanh(sums)
    return rows @ last[:-1] + last[-1]


@settings(max_examples=20)
@given(st.lists(st.integers(1, 5), min_size=2, max_size=5), st.booleans(), st.integers(0, 2**32))
def test_a_networks_gradient_is_its_slope(widths, rectified, seed):
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=len(DenseNetwork.first_weights(widths, 1, rng))).astype(np.float32)
    rows, pull = (rng.normal(size=(7, widths[end])).astype(np.float32) for end in (0, -1))
    network = DenseNetwork(widths, rectified, weights)
    assert network(rows) == pytest.approx(outputs(widths, rectified, weights, rows), 1e-3, 1e-3)
    expected = slopes(lambda each: (outputs(widths, rectified, each, rows) * pull).sum(), weights)
    assert network.gradient(network.forward(rows), pull) == pytest.approx(expected, 1e-3, 1e-3)


def off_policy_samples(learner, rng):
    """Samples of a policy a little unlike the learner's, so that some ratios are clipped."""
    for adam in learner.optimisers.values():
        adam.weights += rng.normal(0, 0.3, len(adam.weights))
    seen, noise = rng.normal(size=(len(ROWS), 16)), rng.normal(size=(len(ROWS), 4))
    actions = learner.policy(seen) + noise * np.exp(learner.log_noise)
    ratios = rng.uniform(0.6, 1.5, len(ROWS))
    surprises = (noise**2).sum(axis=1) / 2 + learner.log_noise.sum() + np.log(ratios)
    columns = seen, actions, surprises, *rng.normal(size=(2, len(ROWS)))
    return Samples._make(each.astype(np.float32) for each in columns)


def test_the_policys_gradient_is_that_of_the_clipped_objective():
    mlp, learner = learner_of(entropy=0.05)
    samples = off_policy_samples(learner, np.random.default_rng(1))

    def loss(weights):
        means, log_noise = outputs(mlp.widths, False, weights, samples.seen), weights[-4:]
        log_density = -(((samples.actions - means) / np.exp(log_noise)) ** 2) / 2 - log_noise
        ratios = np.exp(log_density.sum(axis=1) + samples.surprises)
        gains = np.minimum(ratios * samples.advantages, ratios.clip(0.8, 1.2) * samples.advantages)
        return -(gains + 0.05 * log_noise.sum()).sum()

    expected = slopes(loss, learner.policy.weights)
    assert learner.policy_gradient(samples, ROWS) == pytest.approx(expected, 1e-3, 1e-3)


def test_the_critics_gradient_is_that_of_its_squared_error():
    _, learner = learner_of()
    samples = off_policy_samples(learner, np.random.default_rng(2))

    def loss(weights):
        values = outputs([16, 4, 3, 1], False, weights, samples.seen)[:, 0]
        return ((values - samples.returns) ** 2).sum() / 2

    expected = slopes(loss, learner.critic.weights)
    assert learner.critic_gradient(samples, ROWS) == pytest.approx(expected, 1e-3, 1e-3)


def test_an_advantage_is_the_discounted_sum_of_surprises_until_a_fall():
    _, learner = learner_of(discount=0.9, gae_lambda=0.5)
    rewards, values = np.array([[1.0], [2], [3], [4]]), np.array([[10.0], [20], [30], [40], [50]])
    fell = np.array([[False], [True], [False], [False]])
    errors = 1 + 18 - 10, 2 - 20, 3 + 36 - 30, 4 + 45 - 40
    expected = errors[0] + 0.45 * errors[1], errors[1], errors[2] + 0.45 * errors[3], errors[3]
    assert learner._advantages(rewards, fell, values)[:, 0] == pytest.approx(expected)


def test_a_genome_gives_the_actions_of_the_policy_that_it_was_made_from():
    mlp, learner = learner_of()
    learner.policy.weights += np.random.default_rng(0).normal(0, 0.3, len(learner.policy.weights))
    seen = mlp.mean + mlp.spread * np.random.default_rng(0).normal(0, 4, (100, 16))
    theirs = commands(mlp, mlp.genome(learner.policy.layers), seen)
    assert learner.policy(mlp.normalised(seen)).clip(-1, 1) == pytest.approx(theirs, abs=1e-5)


def restored(path):
    """The controller, the findings and the learner of a stopped run."""
    state = read_checkpoint(STORED / path / "checkpoint.npz").state
    mlp = state.config.controller.build(state.config.creature)
    learner = Learner(mlp, state.config.search.stages[0], np.random.default_rng(0))
    learner.restore(state.found.optimiser)
    return mlp, state.found, learner


@pytest.mark.parametrize("path", ["v1/stopped/ppo", "v1/stopped-0.2.0/ppo", "v2/stopped-ppo"])
def test_a_policy_that_stable_baselines3_stored_is_the_genome_that_it_last_proposed(path):
    mlp, found, learner = restored(path)
    assert mlp.genome(learner.policy.layers) == pytest.approx(found.population[0], abs=1e-6)


def test_its_critic_its_noise_and_its_moments_keep_their_places():
    with np.load(STORED / "v2/stopped-ppo/checkpoint.npz") as archive:
        names = json.loads(archive["heading"].tobytes())["state"]["found"]["optimiser"]
        stored = {name: archive[place["$array"]] for name, place in names.items()}
    mlp, _, learner = restored("v2/stopped-ppo")
    seen = nodes = np.random.default_rng(0).normal(size=(5, mlp.widths[0])).astype(np.float32)
    for layer in ("mlp_extractor.value_net.0", "mlp_extractor.value_net.2", "value_net"):
        values = nodes @ stored[f"policy/{layer}.weight"].T + stored[f"policy/{layer}.bias"]
        nodes = np.tanh(values)
    assert learner.critic(seen) == pytest.approx(values, rel=1e-4)
    assert learner.log_noise == stored["policy/log_std"]
    # PyTorch stored the parameters in the order in which Adam numbered them.
    parameters = [array for name, array in stored.items() if name.startswith("policy/")]
    theirs = [
        zip(*(each.ravel() for each in (weights, *moments)), strict=True)
        for number, weights in enumerate(parameters)
        for moments in [(stored[f"adam/{number}/exp_avg"], stored[f"adam/{number}/exp_avg_sq"])]
    ]
    adams = learner.optimisers.values()
    ours = [zip(adam.weights, adam.mean, adam.square, strict=True) for adam in adams]
    assert set().union(*ours) == set().union(*theirs)
    assert [adam.steps for adam in adams] == [16, 16]

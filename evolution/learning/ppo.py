"""Proximal policy optimisation (Schulman and others, 2017), on copies of a creature in lanes.

Each update first lets the copies act with noise for some steps. It then makes the actions that
turned out better than the critic expected more likely, and teaches the critic what came of them.
Work is cut up by the settings alone, so the result does not depend on the number of threads.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from controllers.network import NetworkController
from evolution.learning.descent import Adam, Soap
from evolution.learning.networks import DenseNetwork
from evolution.learning.practice import Practice
from numerics.lanes import Singles
from numerics.records import Floats
from storage.errors import InputError

_CHUNK_NODES = 2**17  # of all the samples that are worked on together: they fit in a core's cache
_LEAST_CHUNK = 1024  # samples: with fewer, threads would wait long for each other's Python
_MOST_RATIO = 3.0  # an action that has become this much likelier teaches nothing more
_LEAST_NOISE = 0.02
_DIVERGED = "the policy's weights are no longer numbers; lower the stage's learning_rate"


class Hyperparameters(Protocol):
    """What the learner reads of a `ppo` stage, which says what each one means."""

    horizon: int
    epochs: int
    batch: int
    discount: float
    gae_lambda: float
    clip: float
    entropy: float
    noise: float
    critic: tuple[int, ...]
    descent: Literal["adam", "soap"]


class Samples(NamedTuple):
    """Steps that the copies took, with a row for each."""

    seen: Singles
    actions: Singles
    surprises: Singles  # −log of each action's probability when it was taken, but for a constant
    advantages: Singles  # by how much it turned out better than the critic expected
    returns: Singles  # what the critic should have expected

    def rows(self, chosen: NDArray[np.int64]) -> "Samples":
        return Samples._make(each.take(chosen, axis=0) for each in self)


class Learner:
    """A policy and a critic, and their training. The policy's weights end with its log noise."""

    def __init__(
        self, controller: NetworkController, settings: Hyperparameters, rng: np.random.Generator
    ) -> None:
        """Make both networks with random weights, their optimisers, and the policy's bounds."""
        self._controller, self._settings = controller, settings
        widths, rectified = controller.widths, controller.rectified
        critic_widths = [widths[0], *settings.critic, 1]
        noise = np.full(widths[-1], math.log(settings.noise), np.float32)
        weights = np.concatenate([DenseNetwork.first_weights(widths, last=0.01, rng=rng), noise])
        self.policy = DenseNetwork(widths, rectified, weights)
        self.log_noise = weights[-widths[-1] :]  # a view, so it is learnt with the weights
        # The critic's last layer begins at 0, since random values would drown the early rewards.
        self.critic = DenseNetwork(
            critic_widths, rectified, DenseNetwork.first_weights(critic_widths, last=0, rng=rng)
        )
        descent = Soap if settings.descent == "soap" else Adam
        self.optimisers = {"policy": descent(self.policy), "critic": descent(self.critic)}
        largest = controller.genes.high[len(noise) - len(weights) :]  # that a genome can hold
        self._highest = np.concatenate([largest, noise + 1], dtype=np.float32)
        self._lowest = np.concatenate([-largest, 0 * noise + math.log(_LEAST_NOISE)], dtype="f4")
        self._lowest = np.minimum(self._lowest, self._highest - 1e-9)

    def start_from(self, genome: Floats) -> None:
        """Set the policy's weights to those of a genome."""
        for ours, theirs in zip(self.policy.layers, self._controller.layers(genome), strict=True):
            ours[:] = theirs

    def state(self) -> dict[str, Any]:
        """Both networks and their optimisers' moments, as plain arrays."""
        return {
            f"{network} {name}": value
            for network, optimiser in self.optimisers.items()
            for name, value in optimiser.state().items()
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Load what `state` returned."""
        for network, optimiser in self.optimisers.items():
            optimiser.restore({name: state[f"{network} {name}"] for name in optimiser.state()})

    def learn(
        self,
        practices: Sequence[Practice],
        rate: float,
        rng: np.random.Generator,
        threads: int,
    ) -> Generator[None, None, None]:
        """Update the networks again and again at this learning rate, and yield after each time."""
        with ThreadPoolExecutor(threads, "evogait") as pool, np.errstate(all="ignore"):
            # Each network takes one thread, and shares its batches out if there are more.
            share_out = pool.map if threads > 3 else map
            while True:
                gathered = zip(*pool.map(self.explore, practices), strict=True)
                samples = Samples._make(map(np.concatenate, gathered))
                gains = samples.advantages
                samples = samples._replace(advantages=(gains - gains.mean()) / (gains.std() + 1e-8))
                batches = list(self._batches(len(gains), rng))
                jobs = [
                    pool.submit(self._fit, name, samples, batches, rate, share_out)
                    for name in self.optimisers
                ]
                for job in jobs:
                    job.result()
                if not all(np.isfinite(each.weights).all() for each in self.optimisers.values()):
                    raise InputError(_DIVERGED)
                yield

    def explore(self, practice: Practice) -> Samples:
        """Let a group of copies act with noise for `horizon` steps, and judge each step."""
        shape = self._settings.horizon, practice.count, len(self.log_noise)
        noise = practice.rng.standard_normal(shape, np.float32)
        actions = noise * np.exp(self.log_noise)
        seen = np.empty((shape[0] + 1, *practice.inputs.shape), np.float32)
        for step, chosen in enumerate(actions):
            seen[step] = practice.inputs
            chosen += self.policy(seen[step])
            practice.step(chosen)
        seen[-1] = practice.inputs
        rewards, ended = practice.rewards(seen[:-1], actions)
        values = self.critic(seen.reshape(-1, seen.shape[2])).reshape(seen.shape[:2])
        advantages = self._advantages(rewards, ended, values)
        surprises = (noise * noise).sum(axis=2) / 2 + self.log_noise.sum()
        columns = seen[:-1], actions, surprises, advantages, advantages + values[:-1]
        return Samples._make(each.reshape(-1, *each.shape[2:]) for each in columns)

    def _advantages(self, rewards: Singles, ended: NDArray[np.bool_], values: Singles) -> Singles:
        """The generalised advantage estimate of each step. Arrays have a row for each step."""
        goes_on = np.float32(self._settings.discount) * ~ended
        advantages = (rewards + goes_on * values[1:] - values[:-1]).astype(np.float32)
        carried = np.float32(self._settings.gae_lambda) * goes_on
        for step in reversed(range(len(rewards) - 1)):
            advantages[step] += carried[step] * advantages[step + 1]
        return advantages

    def _batches(self, count: int, rng: np.random.Generator) -> Iterator[NDArray[np.int64]]:
        """The samples behind each gradient. Every epoch takes all of them, in a new order."""
        for _ in range(self._settings.epochs):
            yield from rng.permutation(count).reshape(-1, min(self._settings.batch, count))

    def _fit(
        self,
        network: str,
        samples: Samples,
        batches: Iterable[NDArray[np.int64]],
        rate: float,
        share_out: Callable[..., Iterable[Singles]],
    ) -> None:
        """Take a step down the policy's or the critic's gradient on each batch."""
        optimiser, is_policy = self.optimisers[network], network == "policy"
        of_rows = partial(self.policy_gradient if is_policy else self.critic_gradient, samples)
        nodes = sum(map(len, (self.policy if is_policy else self.critic).layers))
        size = max(_CHUNK_NODES // nodes, _LEAST_CHUNK)
        for batch in batches:
            chunks = (batch[start : start + size] for start in range(0, len(batch), size))
            total: Any = sum(share_out(of_rows, chunks))
            optimiser.descend(total / len(batch), rate)
            if is_policy:
                np.clip(optimiser.weights, self._lowest, self._highest, out=optimiser.weights)

    def policy_gradient(self, samples: Samples, rows: NDArray[np.int64]) -> Singles:
        """The gradient of PPO's clipped loss, less the bonus for entropy, summed over some rows."""
        settings, some = self._settings, samples.rows(rows)
        nodes, per_noise = self.policy.forward(some.seen), np.exp(-self.log_noise)
        off = (some.actions - nodes[-1]) * per_noise  # from the policy's mean, in deviations
        squares = off * off
        # Each action's probability now, over its probability when it was taken.
        ratios = np.exp(
            some.surprises - squares @ np.full_like(per_noise, 0.5) - self.log_noise.sum()
        )
        lowest = np.where(some.advantages > 0, 0, 1 - settings.clip)
        highest = np.where(some.advantages > 0, 1 + settings.clip, _MOST_RATIO)
        pull = np.where((lowest <= ratios) & (ratios <= highest), -some.advantages * ratios, 0)
        gradient = self.policy.gradient(nodes, off * per_noise * pull[:, None])
        gradient[-len(per_noise) :] = pull @ squares - pull.sum() - settings.entropy * len(rows)
        return gradient

    def critic_gradient(self, samples: Samples, rows: NDArray[np.int64]) -> Singles:
        """The gradient of half the critic's squared error, summed over some rows."""
        nodes = self.critic.forward(samples.seen.take(rows, axis=0))
        return self.critic.gradient(nodes, nodes[-1] - samples.returns[rows, None])

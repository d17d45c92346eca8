"""Proximal policy optimisation of an `mlp` or an `agile` controller's network, as a stage.

A generation is a few updates of one policy, which the search then tests like any genome.
"""

import contextlib
import itertools
from collections.abc import Sequence
from typing import Literal

import numpy as np

from controllers.genes import Genes
from controllers.network import NetworkController
from evolution.learning.drills import practice_worlds
from evolution.learning.networks import DenseNetwork
from evolution.learning.ppo import Learner
from evolution.learning.practice import Practice, TaskPractice
from evolution.learning.steering import SteeringPractice
from evolution.optimisers.archive import best_first, distinct
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.genome_stage import AskTellOptimiser, Proposal
from evolution.optimisers.ppo_settings import PpoSettings
from evolution.optimisers.stages import Cost
from numerics.records import Floats
from storage.schema import Invalid
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator

_LEADERS = 16
_DIGITS = 6  # of a genome's entries. More would only lengthen a champion's file.


class PpoStage(PpoSettings):
    """Trains a network by PPO, in the lanes: an `mlp` to run, swim or steer, or an `agile`."""

    method: Literal["ppo"] = "ppo"
    """Selects this optimiser."""

    def check(self, experiment: Experiment) -> None:
        """Refuse a controller that has no network, and a task that has no reward for it."""
        kind, task = experiment.controller.type, experiment.task.type
        if kind not in ("mlp", "agile"):
            problem = f"PPO trains an mlp, not a {kind} controller"
            raise Invalid(f"{problem}; try: evogait train ppo --creature CREATURE", "controller")
        if kind == "mlp" and task not in ("run", "swim", "steer"):
            problem = "PPO is rewarded for speed or obedience, so its task is run, swim or steer"
            raise Invalid(problem, "task", "type")
        if kind == "agile" and task != "steer":
            raise Invalid("an agile controller learns in the task steer", "task", "type")

    def prepare(self, simulator: Simulator) -> None:
        """Build a practice of one copy and discard it, so that its code is compiled in advance."""
        genome, rates = simulator.controller.genes.guess, simulator.experiment.trials.rates
        TaskPractice(LaneSimulator(simulator), 1, genome, rates, self, np.random.default_rng(0))

    def build(self, genes: Genes, pool: Floats) -> "Ppo":
        return Ppo(self, genes, pool)


class Ppo(AskTellOptimiser[PpoSettings]):
    """Trains one policy by PPO, and proposes it as each generation's only genome.

    The state is both networks, their optimisers' moments, and the leading policies.
    """

    def __init__(self, settings: PpoSettings, genes: Genes, pool: Floats) -> None:
        super().__init__(settings, genes, pool)
        self._learnt: NamedArrays = {}  # behind the genome that was last asked for

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Train for a generation, on drills if it takes commands, and propose the one policy."""
        simulator = self.workers.simulator
        start = self.pool[0] if len(self.pool) else self.genes.guess
        if not simulator.experiment.controller.takes_commands:
            return self._train(TaskPractice, [simulator], start, rng)
        simulators = [each.simulator for each in self.workers.derived(practice_worlds)]
        return self._train(SteeringPractice, simulators, start, rng)

    def _train(
        self,
        kind: type[Practice],
        simulators: Sequence[Simulator],
        start: Floats,
        rng: np.random.Generator,
    ) -> Proposal:
        """Train for a generation's updates, and propose the mean of the later half's policies.

        Each update leaves its own noise in the weights, which the mean takes out.
        """
        settings, controller = self.settings, simulators[0].controller
        assert isinstance(controller, NetworkController)
        learner = Learner(controller, settings, rng)
        if self.state:
            learner.restore(self.state)
        elif any(layer.any() for layer in controller.layers(start)):
            learner.start_from(start)
        generation = int(self.state.get("generations", 0))
        practices = self._practices(kind, simulators, start, rng)
        rate, policies = settings.learning_rate / (1 + generation / settings.halving), []
        with contextlib.closing(learner.learn(practices, rate, rng, self.workers.count)) as updates:
            for _ in itertools.islice(updates, settings.updates):
                self.workers.check()
                policies.append(learner.policy.weights.copy())
        self._learnt = learner.state() | {"generations": np.array(generation + 1)}
        mean = np.mean(policies[len(policies) // 2 :], axis=0)
        layers = DenseNetwork(controller.widths, rectified=False, weights=mean).layers
        genome = controller.genome(layers, start)
        costs = (Cost(each.episodes, each.steps, each.blew_up) for each in practices)
        return Proposal(genome.round(_DIGITS)[None], unscreened=1, cost=Cost.total(*costs))

    def _practices(
        self,
        kind: type[Practice],
        simulators: Sequence[Simulator],
        genome: Floats,
        rng: np.random.Generator,
    ) -> list[Practice]:
        """The groups of copies for one generation, which take the grounds and rates in turn."""
        rates = self.settings.rates(simulators[0].experiment)
        if simulators[0].experiment.controller.takes_commands:
            rates = (*rates[:1] * 3, *rates[-1:])  # mostly the cheapest
        practices, sizes = [], kind.group_sizes(self.settings.population)
        for number, (size, own) in enumerate(zip(sizes, rng.spawn(len(sizes)), strict=True)):
            lanes, turn = LaneSimulator(simulators[number % len(simulators)]), number % len(rates)
            in_turn = rates[turn:] + rates[:turn]
            practices.append(kind(lanes, size, genome, in_turn, self.settings, own))
        return practices

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Keep what was learnt, and add the policy to the best so far."""
        genomes = np.vstack([genomes, self.state.get("leaders", genomes[:0])])
        fitness = np.concatenate([fitness, self.state.get("fitness", fitness[:0])])
        # Trials of random commands turn on luck more than on the policy, so the newest leads.
        by_age = self.workers.simulator.experiment.controller.takes_commands
        best = (np.arange(len(fitness)) if by_age else best_first(fitness))[:_LEADERS]
        kept = {"latest": genomes[:1], "leaders": genomes[best], "fitness": fitness[best]}
        self.state = self._learnt | kept

    def leaders(self) -> Floats:
        """The leading policies, and the latest, which a few trials may have wronged."""
        leaders = self.state["leaders"]
        return distinct(leaders[:1], self.state.get("latest", leaders[:0]), leaders)

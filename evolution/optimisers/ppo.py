"""Proximal policy optimisation of an `mlp`, as a stage. It learns from the environments' reward.

A generation is a few updates of one policy, which the search then tests like any genome.
"""

from importlib.util import find_spec
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from controllers.genes import Genes
from evolution.optimisers.base import Optimiser, Population, Proposal, Stage, State, best_first
from numerics.records import Floats
from storage import limits
from storage.errors import missing_extra
from storage.schema import Integer, Invalid, Number
from worlds.experiment import Experiment
from worlds.settings import Share
from worlds.simulator import Simulator

Count = Annotated[Integer, Field(ge=1, le=limits.POPULATION)]
Several = Annotated[Integer, Field(ge=2, le=limits.POPULATION)]
_MOST_STEPS = 2_000_000  # in one update, which holds them all in memory
_LEADERS = 16


class PpoStage(Stage):
    """Stable-Baselines3's PPO. It needs an `mlp` controller, and the `train` extra."""

    libraries: ClassVar[tuple[str, ...]] = ("stable-baselines3", "torch")
    learns: ClassVar[bool] = True

    method: Literal["ppo"] = "ppo"
    """Selects this optimiser."""
    population: Population = 64
    """Copies of the creature that learn side by side."""
    horizon: Several = 128
    """Steps that each copy takes between updates."""
    updates: Count = 5
    """In a generation. All copies start afresh in each generation."""
    epochs: Count = 4
    """Passes over the steps in an update."""
    batch: Several = 1024
    """Steps behind each gradient. It must divide population × horizon."""
    learning_rate: Annotated[Number, Field(gt=0, le=1)] = 1e-3
    """Adam's, at the start."""
    halving: Annotated[Number, Field(gt=0, le=1e9)] = 40.0
    """Generations after which the learning rate is a half; after twice as many it is a third."""
    discount: Annotated[Number, Field(ge=0, lt=1)] = 0.995
    """γ, for each step."""
    gae_lambda: Share = 0.95
    """λ of the advantage estimate."""
    clip: Annotated[Number, Field(gt=0, le=1)] = 0.2
    """How far an update may change an action's probability, as a share of it."""
    entropy: Share = 0.0
    """The weight of the bonus for exploring."""
    noise: Annotated[Number, Field(ge=1e-3, le=10)] = 0.8
    """The standard deviation of the actions, at the start."""
    fall_cost: Annotated[Number, Field(ge=0, le=1e6)] = 1.0
    """Taken from the reward at a fall. The environments take 1."""
    critic: Annotated[
        tuple[Annotated[Integer, Field(ge=1, le=limits.HIDDEN_NODES)], ...], Field(max_length=8)
    ] = (64, 64)
    """Nodes in each hidden layer of the value network."""

    @model_validator(mode="after")
    def _batches_fit(self) -> Self:
        steps = self.population * self.horizon
        if steps > _MOST_STEPS:
            raise Invalid(f"population × horizon must be at most {_MOST_STEPS:,}, got {steps:,}")
        if steps > self.batch and steps % self.batch:
            raise Invalid(f"must divide population × horizon, which is {steps:,}", "batch")
        return self

    def check(self, experiment: Experiment) -> None:
        if experiment.controller.type != "mlp":
            problem = f"PPO trains an mlp, not a {experiment.controller.type} controller"
            raise Invalid(f"{problem}; try: evogait train ppo --creature CREATURE", "controller")
        if experiment.task.type not in ("run", "swim"):
            raise Invalid("PPO is rewarded for speed, so its task is run or swim", "task", "type")

    def prepare(self, simulator: Simulator) -> None:
        _learner(simulator, self, np.random.default_rng(0))

    def build(self, genes: Genes, pool: Floats) -> Optimiser:
        return Ppo(self, genes, pool)


def _learner(simulator: Simulator, settings: PpoStage, rng: np.random.Generator) -> Any:
    if find_spec("stable_baselines3") is None:
        raise missing_extra("Training by PPO", "train")
    from evolution.optimisers.ppo_learner import Learner

    return Learner(simulator, settings, rng)


class Ppo(Optimiser):
    """Trains one policy by PPO, and proposes it as each generation's only genome.

    The state is both networks, Adam's moments, and the policies that tested best.
    """

    def __init__(self, settings: PpoStage, genes: Genes, pool: Floats) -> None:
        super().__init__(genes, pool)
        self.settings = settings
        self._learnt: State = {}  # behind the genome that was last asked for

    def ask(self, rng: np.random.Generator) -> Proposal:
        learner = _learner(self.workers.simulator, self.settings, rng)
        if self.state:
            learner.restore(self.state)
        elif len(self.pool):
            learner.start_from(self.pool[0])
        generation = int(self.state.get("generations", 0))
        cost = learner.learn(generation, rng, self.workers.check)
        self._learnt = learner.state() | {"generations": np.array(generation + 1)}
        return Proposal(learner.genome()[None], 1, cost)

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        genomes = np.vstack([genomes, self.state.get("leaders", genomes[:0])])
        fitness = np.concatenate([fitness, self.state.get("fitness", fitness[:0])])
        best = best_first(fitness)[:_LEADERS]
        self.state = self._learnt | {"leaders": genomes[best], "fitness": fitness[best]}

    def leaders(self) -> Floats:
        return self.state["leaders"]

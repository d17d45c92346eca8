"""The settings of proximal policy optimisation, which its stage and its learner share."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evolution.optimisers.genome_stage import GenomeStage
from evolution.optimisers.stages import Population
from storage import limits
from storage.schema import AnyCase, Integer, Invalid, Number
from worlds.settings import Share

Count = Annotated[Integer, Field(ge=1, le=limits.POPULATION)]
Several = Annotated[Integer, Field(ge=2, le=limits.POPULATION)]
_MOST_STEPS = 2_000_000  # in one update, which holds them all in memory


class PpoSettings(GenomeStage):
    """How PPO gathers steps and learns from them."""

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
    """At the start."""
    descent: Annotated[Literal["adam", "soap"], AnyCase] = "adam"
    """How weights follow their gradient. A step of `soap` costs more, and teaches far more."""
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
        """Refuse an update that is too large for memory, or that the batches do not divide."""
        steps = self.population * self.horizon
        if steps > _MOST_STEPS:
            raise Invalid(f"population × horizon must be at most {_MOST_STEPS:,}, got {steps:,}")
        if steps > self.batch and steps % self.batch:
            raise Invalid(f"must divide population × horizon, which is {steps:,}", "batch")
        return self

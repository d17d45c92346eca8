"""The stages that evolve bodies, and the one that polishes their controllers."""

from collections.abc import Sequence
from typing import Annotated, Literal, NoReturn

from pydantic import Field

from controllers.genes import Genes
from evolution.optimisers.stages import Stage, Step
from evolution.optimisers.zoo_stage import ZooStage
from numerics.lanes import WIDTH
from numerics.records import Floats
from storage import limits
from storage.schema import Integer, Invalid
from worlds.settings import Share

Bodies = Annotated[Integer, Field(ge=1, le=limits.POPULATION)]
Learners = Annotated[Integer, Field(ge=4, le=limits.POPULATION)]
Rounds = Annotated[Integer, Field(ge=1, le=10_000)]

UNDERSTUDIES = 6  # bodies that `reshape` keeps for the finals, in case its best one falls there


class BodyStage(Stage):
    """A stage whose generations are of bodies. Each body gets a lesson, and is then tested."""

    population: Bodies = 40
    """Bodies in a generation."""
    rounds: Rounds = 4
    """In a lesson. Each tries some changes to the body's controller, and moves towards the best."""
    learners: Learners = WIDTH
    """Controllers that are tried in a round."""
    sigma: Step = 0.07
    """The standard deviation of a lesson's first changes, as a share of each value's range."""

    def build(self, genes: Genes, pool: Floats) -> NoReturn:
        raise TypeError(f"the stage {self.method} has bodies, and no optimiser of genomes")


class BodiesStage(BodyStage):
    """Evolves the body's plan within `search.budget`, and keeps the best body of each kind."""

    method: Literal["bodies"] = "bodies"
    """Selects this stage."""
    retests: Share = 0.2
    """The share of a generation that is of elites, which learn further and are tested again."""
    immigrants: Share = 0.0
    """The share of new bodies that are made as the first were, with no parent among the elites."""
    crossover: Share = 0.15
    """The chance that a child has two parents."""


class ReshapeStage(BodyStage):
    """Evolves proportions and controller together: the creature's, or the best evolved body's."""

    method: Literal["reshape"] = "reshape"
    """Selects this stage."""
    population: Bodies = 8
    """Shapes in a round."""
    rounds: Rounds = 10
    """In a generation. Each moves towards the best of its samples. The result is then tested."""
    learners: Learners = WIDTH
    """Controllers that are tried on each shape."""
    sigma: Step = 0.04
    """The standard deviation of its samples, as a share of each value's range."""


class PolishStage(BodyStage):
    """Gives the best few bodies further lessons, and leaves their shapes as they are."""

    method: Literal["polish"] = "polish"
    """Selects this stage."""
    population: Bodies = 12
    """How many bodies it polishes. The first such stage's are the candidates for the zoo."""
    rounds: Rounds = 8
    """In a lesson."""
    sigma: Step = 0.03
    """The standard deviation of a lesson's first changes, as a share of each value's range."""


def breeding_stage(stages: Sequence[Stage]) -> BodiesStage | ReshapeStage | None:
    """The first stage that makes new bodies."""
    return next((each for each in stages if isinstance(each, BodiesStage | ReshapeStage)), None)


def bodies_in_zoo(stages: Sequence[Stage]) -> int:
    """How many bodies are candidates for the zoo. 0 if no stage of bodies has any generations."""
    used = [stage for stage in stages if isinstance(stage, BodyStage) and stage.generations != 0]
    polishing = (stage for stage in used if isinstance(stage, PolishStage))
    return next(polishing, PolishStage()).population if used else 0


def check_order(stages: Sequence[Stage]) -> None:
    """Raises `Invalid`, with a key of the config, if stages of bodies are out of place."""
    first = breeding_stage(stages)
    for index, stage in enumerate(stages):
        begun, problem = breeding_stage(stages[:index]), None
        if isinstance(stage, PolishStage) and not begun:
            problem = "polish works on evolved bodies, so it must follow bodies or reshape"
        elif begun and not isinstance(stage, PolishStage | ReshapeStage | type(begun)):
            problem = f"{stage.method} cannot follow {begun.method}, but reshape and polish can"
        elif isinstance(stage, BodiesStage) and index and not begun:
            problem = "bodies must be the first stage, since each body learns for itself"
        elif first and isinstance(stage, ZooStage):
            problem = f"{stage.method} and {first.method} would both fill the zoo; keep one"
        if problem:
            raise Invalid(problem, "search", "stages", index)

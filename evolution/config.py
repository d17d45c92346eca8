"""A run's settings: an experiment, and the search for its champion."""

from collections.abc import Container, Sequence
from typing import Annotated, Any, Literal, NoReturn, Self

from pydantic import Field, SerializeAsAny, model_serializer, model_validator

from controllers.genes import Genes
from controllers.rhythm import RhythmSettings
from evolution.bodies.budget import Budget
from evolution.bodies.encodings import Encoding
from evolution.optimisers import STAGES
from evolution.optimisers.ascent import AscentStage
from evolution.optimisers.bodies import BodiesStage
from evolution.optimisers.body_stages import PolishStage, body_making_stage
from evolution.optimisers.cma import CmaStage
from evolution.optimisers.ga import GaStage
from evolution.optimisers.genome_stage import GenomeStage
from evolution.optimisers.reshape import ReshapeStage
from evolution.optimisers.stages import Stage
from evolution.optimisers.zoo_stage import ZooStage
from numerics.records import Floats
from storage import limits
from storage.errors import MissingPluginError
from storage.registry import HOW_TO_LOAD
from storage.schema import AnyCase, Integer, Invalid, Number, Section, Seed, one_of
from storage.versions import CURRENT
from storage.writing import yaml_text
from worlds.experiment import Experiment
from worlds.settings import Share, TrialCount

USUAL_TIME = 60.0  # s
GENOME_MISFIT = "values, and this body and controller need"  # between the two lengths

AnyStage = Annotated[SerializeAsAny[Stage], one_of(STAGES, key="method")]
Genome = tuple[Share, ...]


class AbsentStage(GenomeStage):
    """A champion's record of a stage whose optimiser is a plug-in that is not loaded."""

    stored: dict[str, Any]

    @model_serializer
    def _as_stored(self) -> dict[str, Any]:
        """Serialise the stage as the settings that were read, unchanged."""
        return self.stored

    def build(self, genes: Genes, pool: Floats) -> NoReturn:
        raise MissingPluginError(f"the optimiser {self.method} is not loaded; {HOW_TO_LOAD}")


def allowing_absent(search: Any, noted: Container[str]) -> Any:
    """Stored settings, with an `AbsentStage` for each noted plug-in that is not loaded."""

    def kept(stage: Any) -> Any:
        method = stage.get("method") if isinstance(stage, dict) else None
        if f"{STAGES.what} {method}" in noted and not STAGES.find(str(method)):
            return AbsentStage(method=str(method), stored=stage)
        return stage

    stages = search.get("stages") if isinstance(search, dict) else None
    return search | {"stages": list(map(kept, stages))} if isinstance(stages, list) else search


class Search(Section):
    """How the champion is found. It ends at whichever of its bounds comes first."""

    seed: Seed = 1
    """Decides every random choice."""
    time: Annotated[Number, Field(gt=0, le=1e9)] | None = None
    """Seconds for all stages and the finals. Default: 60, unless generations bound the search."""
    generations: Annotated[Integer, Field(ge=1, le=10**9)] | None = None
    """For all stages together."""
    physics: Annotated[Literal["auto", "lanes", "pymunk"], AnyCase] = "auto"
    """What the search and a `Scorer` step with. `auto` is `lanes` wherever they can serve."""
    stages: Annotated[tuple[AnyStage, ...], Field(min_length=1, max_length=10_000)] = (
        GaStage(share=5, length=0.5, population=192, restart=12, trials=1, keep=1, coarse=True),
        CmaStage(share=10, length=0.7, population=160, sigma=0.12, trials=1, keep=1, coarse=True),
        CmaStage(share=6, length=1.5, population=64, sigma=0.05, trials=2, keep=1),
        CmaStage(share=7, length=2.5, population=32, sigma=0.03, keep=1, fine=True),
        AscentStage(share=1, length=2, population=32, delta=0.02, keep=1, fine=True),
    )
    """Each starts from the best of those before it."""
    start: Annotated[tuple[Genome, ...], Field(max_length=1000)] = ()
    """Champions to start from, by name or path. The result is no worse than the first of them."""
    finalists: Annotated[Integer, Field(ge=1, le=1000)] = 10
    """How many genomes are tested again, on more and longer trials, to pick the champion."""
    final_trials: TrialCount = 12
    """Trials for each genome in the last round of that."""
    finals: Annotated[Number, Field(gt=0, le=1)] | None = None
    """The share of those trials to run. Default: all, or as many as fit a fifth of `time`."""
    gaits: Annotated[Integer, Field(ge=1, le=20)] = 3
    """Keep up to this many champions that move in clearly different ways."""
    budget: Budget | None = None
    """What evolved bodies may be made of, for the stages `bodies` and `reshape`."""

    def check_genomes(self, size: int) -> None:
        """Raise `Invalid` unless each starting genome has `size` values."""
        for index, genome in enumerate(self.start):
            if len(genome) != size:
                problem = (
                    f"has {len(genome)} {GENOME_MISFIT} {size};"
                    " start from a champion of the same kind"
                )
                raise Invalid(problem, "search", "start", index)


class _ConfigHeading(Section):
    format: Annotated[Integer, Field(ge=1, le=CURRENT["config"])] = CURRENT["config"]
    """The file format's version."""
    description: str | None = None
    """One line, for `evogait list`."""


class Config(Experiment, _ConfigHeading):
    """What to evolve, where, and how."""

    search: Search = Search()
    """How the champion is found."""

    def __repr__(self) -> str:
        return f"<Config for {self.creature.name!r}: {self.controller.type}, task {self.task.type}>"

    @model_validator(mode="after")
    def _bodies_can_evolve(self) -> Self:
        """Check the stages that evolve bodies against the rest, and fill in the budget."""
        search = self.search
        _check_order(search.stages)
        if not (encoding := self.encoding()):
            if search.budget:
                problem = "has no effect without the stage bodies or reshape; use one's config"
                raise Invalid(problem, "search", "budget")
            return self
        if search.start and isinstance(search.stages[0], BodiesStage):
            problem = "bodies starts from a body, and not from its controller; give --creature"
            raise Invalid(problem, "search", "start")
        held = isinstance(self.controller, RhythmSettings) and not self.controller.suits_any_body
        if held and isinstance(search.stages[0], BodiesStage):
            problem = "cannot be held while bodies grow and lose legs; leave it out, or use reshape"
            raise Invalid(problem, "controller", "gait")
        encoding.check()
        vars(self)["search"] = search.replace(budget=encoding.budget)  # a section is frozen
        return self

    @model_validator(mode="after")
    def _search_fits(self) -> Self:
        """Check the starting genomes, each stage, and that no population is too large."""
        size = self.controller.build(self.creature).genes.size
        self.search.check_genomes(size)
        for index, stage in enumerate(self.search.stages):
            stage.check(self)
            if stage.population * size > limits.POPULATION_VALUES:
                most = limits.POPULATION_VALUES // size
                problem = f"must be at most {most:,} for a genome of {size:,} values"
                raise Invalid(problem, "search", "stages", index, "population")
        if all(stage.generations == 0 for stage in self.search.stages):
            raise Invalid("at least one stage needs a generation", "search", "stages")
        return self

    def encoding(self) -> Encoding | None:
        """The encoding of the bodies that the search evolves. None if it evolves no bodies."""
        stage = body_making_stage(self.search.stages)
        if not stage or not stage.encoding:
            return None
        return stage.encoding(self.bare(), self.search.budget or Budget())

    def yaml(self) -> str:
        """The config as YAML text, with every setting written out."""
        return yaml_text(self.plain())


def with_seed(config: Config, seed: int) -> Config:
    return config.replace(search=config.search.replace(seed=seed))


def without_bounds(config: Config) -> Config:
    """The config with none of the settings that say how long its search goes on."""
    stages = tuple(stage.replace(generations=None) for stage in config.search.stages)
    search = config.search.replace(stages=stages, time=None, generations=None, finals=None)
    return config.replace(search=search)


def _check_order(stages: Sequence[Stage]) -> None:
    """Raises `Invalid`, with a key of the config, if stages of bodies are out of place."""
    first = body_making_stage(stages)
    for index, stage in enumerate(stages):
        begun, problem = body_making_stage(stages[:index]), None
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

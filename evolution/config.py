"""A run's settings."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evolution.bodies.breeds import Plans, breed_of
from evolution.bodies.budget import Budget
from evolution.optimisers.body_stages import check_order
from evolution.search.search_settings import Search
from storage import limits
from storage.schema import Integer, Invalid, Section
from storage.versions import CURRENT
from storage.writing import yaml_text
from worlds.experiment import Experiment


class _Heading(Section):
    format: Annotated[Integer, Field(ge=1, le=CURRENT["config"])] = CURRENT["config"]
    """The file format's version."""
    description: str | None = None
    """One line, for `evogait list`."""


class Config(Experiment, _Heading):
    """What to evolve, where, and how."""

    search: Search = Search()
    """How the champion is found."""

    def __repr__(self) -> str:
        return f"<Config for {self.creature.name!r}: {self.controller.type}, task {self.task.type}>"

    @model_validator(mode="after")
    def _bodies_can_evolve(self) -> Self:
        search = self.search
        check_order(search.stages)
        if not (breed := breed_of(self, search)):
            if search.budget:
                problem = "has no effect without the stage bodies or reshape; use one's config"
                raise Invalid(problem, "search", "budget")
            return self
        if isinstance(breed, Plans):
            if search.start:
                problem = "bodies starts from a body, and not from its controller; give --creature"
                raise Invalid(problem, "search", "start")
            breed.check()
        vars(self)["search"] = search.replace(budget=search.budget or Budget())
        return self

    @model_validator(mode="after")
    def _search_fits(self) -> Self:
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

    def yaml(self) -> str:
        """The config as YAML text, with every setting written out."""
        return yaml_text(self.plain())

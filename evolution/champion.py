"""A champion: a genome with all that is needed to run it, and the figures reported for it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from controllers.base import Speeds
from evolution.analysis.signature import GaitSignature
from evolution.config import GENOME_MISFIT, Config, Genome, Search, allowing_absent
from evolution.platforms import this_platform
from numerics.records import Floats
from storage.errors import InputError, quoted
from storage.schema import AnyCase, Integer, Invalid, Name, Number, Section, Seed
from storage.versions import CURRENT
from storage.writing import json_text, write_text
from worlds.experiment import Experiment
from worlds.provenance import PluginNote
from worlds.results import Results
from worlds.settings import Duration


class Selection(Section):
    """What won it the selection. The audit's retention is measured against this."""

    score: Number
    """The median score."""
    duration: Duration
    """Of those trials, s."""

    @classmethod
    def of(cls, results: Results) -> Self:
        """The selection of one genome by these results of its own."""
        return cls(score=float(np.median(results.score)), duration=results.duration)


class _ChampionHeading(Section):
    format: Annotated[Integer, Field(ge=1, le=CURRENT["champion"])]
    """The file format's version."""
    speed: Number
    """The median over trials that took no part in picking it, m/s."""
    fitness: Number
    """Over the same trials, from the built-in terms."""
    score: Number
    """The task's own measure: the median over the same trials."""
    seed: Seed
    """Of the run, and of those trials."""
    gait: str | None = None
    """How it moves, in words."""


class Champion(Experiment, _ChampionHeading):
    """It stands alone: it names no other file."""

    genome: Genome
    """Values from 0 to 1, which the controller decodes."""
    selection: Selection
    """What won it the selection."""
    search: Search | None = None
    """The stages and counts that make it again."""
    custom_fitness: Name | None = None
    """The name of the Python function that it was evolved for, if any."""
    platform: dict[Annotated[str, AnyCase], str] = Field(default_factory=dict)
    """The system and versions on which its figures are exact, and its search's processor."""

    @field_validator("search", mode="before")
    @classmethod
    def _needs_no_optimiser(cls, search: Any, info: ValidationInfo) -> Any:
        """Let a champion load even if the plug-in optimiser that found it is absent."""
        return allowing_absent(search, info.data.get("plugins") or ())

    @model_validator(mode="after")
    def _genome_fits(self) -> Self:
        """Refuse a genome whose length is not the one that this body and controller need."""
        size = self.controller.build(self.creature).genes.size
        if len(self.genome) != size:
            raise Invalid(f"has {len(self.genome)} {GENOME_MISFIT} {size}", "genome")
        return self

    @model_validator(mode="after")
    def _commands_are_in_range(self) -> Self:
        """Refuse a task that asks for a speed that the champion has not learnt."""
        if speeds := self.speeds:
            script = self.task.script(self.creature, self.world) or ()
            asked = [each.speed or 0.0 for each in script]
            asked += getattr(self.task, "speeds", None) or ()
            for index, problem in enumerate(map(speeds.refusal, asked)):
                if problem:
                    keys = "commands", "speeds", "speed", "froude"  # blame the first that is set
                    key = next(each for each in keys if getattr(self.task, each, None))
                    within = (index, "speed") if key == "commands" else ()
                    raise Invalid(problem, "task", key, *within)
        return self

    @property
    def speeds(self) -> Speeds | None:
        """The speeds that it can be asked for. None if it takes no commands."""
        if not self.controller.takes_commands:
            return None
        return self.controller.build(self.creature).speeds(self.values)

    def _plugin_notes(self) -> dict[str, PluginNote]:
        """The notes of its plug-ins. The stored ones win, since its figures belong to that code."""
        return super()._plugin_notes() | (self.plugins or {})

    def __repr__(self) -> str:
        figures = self.task.figures(self.speed, self.fitness, self.score)
        return f"<Champion {self.creature.name!r}, {self.controller.type}: {figures}>"

    __str__ = __repr__

    @property
    def values(self) -> Floats:
        """The genome as an array."""
        return np.array(self.genome)

    def config(self) -> Config:
        """The config that makes it again."""
        sections = {name: getattr(self, name) for name in Experiment.model_fields}
        config = Config(**sections, search=self.search or Search(seed=self.seed))
        if self.plugins:  # the note of an absent optimiser tells where to get it
            return config.replace(plugins=self.plugins | (config.plugins or {}))
        return config

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the champion to a JSON file."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"path must be a path; got {quoted(path)}")
        write_text(Path(path), self.text())

    def text(self) -> str:
        """The JSON text that its file holds."""
        return json_text(self.plain()) + "\n"


def crown(genome: Floats, seed: int, report: Results, selection: Selection) -> Champion:
    """Make a champion of a genome. `report` holds the genome's results on `report_trials`."""
    experiment = report.experiment
    return Champion(
        **{name: getattr(experiment, name) for name in Experiment.model_fields},
        format=CURRENT["champion"],
        speed=float(np.median(report.speed)),
        fitness=float(replace(report, custom_fitness=None).fitness[0]),
        score=float(np.median(report.score)),
        seed=seed,
        gait=GaitSignature.of(report.tallies[0]).describe(experiment.creature),
        genome=tuple(genome.tolist()),
        selection=selection,
        platform=this_platform(),
    )


def search_platform() -> dict[str, str]:
    """This platform, with the processor that it takes to make a search's champion again."""
    # Trials do not depend on it, but numpy rounds a search's algebra by the instructions at hand.
    simd = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return this_platform() | {"processor": " ".join(simd.get("found") or ["baseline"])}

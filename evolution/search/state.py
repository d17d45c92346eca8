"""The state of a search, which a checkpoint stores."""

from dataclasses import dataclass, field

import numpy as np
from pydantic import InstanceOf

from evolution.config import Config
from evolution.optimisers.body_stages import BodyStage
from evolution.optimisers.findings import Findings
from evolution.optimisers.stages import Cost
from evolution.search.schedule import Schedule
from numerics.records import Floats


@dataclass
class SearchState:
    """All that a search needs in order to go on."""

    config: InstanceOf[Config]
    schedule: Schedule
    found: Findings
    cost: Cost = field(default_factory=Cost)  # of all generations
    seconds: float = 0.0  # spent on the stages and the finals

    @classmethod
    def new(cls, config: Config) -> "SearchState":
        found = Findings.starting_from(starting_genomes(config))
        return cls(config, Schedule.of(config.search), found)

    def counted_config(self) -> Config:
        """The config that makes the same generations again, on any number of workers."""
        search = self.config.search
        counts = zip(search.stages, self.schedule.done, strict=True)
        stages = tuple(stage.replace(generations=count) for stage, count in counts)
        bounds = {
            "time": None,
            "generations": None,
            "finals": self.schedule.finals or search.finals,  # their size, if the clock settled it
        }
        return self.config.replace(search=search.replace(stages=stages, **bounds))

    def extend(self, generations: int | None, time: float | None) -> None:
        """Plan this much more search, in the stages that are left.

        A finished search gets the last stage of each method again (those of bodies alone, if it
        has any), without `random` and those that make a first genome, unless that is the only one.
        """
        search, now = self.config.search, self.schedule.stage
        ahead = search.stages[now:]
        if self.schedule.finished:
            of_bodies = [stage for stage in search.stages if isinstance(stage, BodyStage)]
            latest = {stage.method: stage for stage in of_bodies or search.stages}
            ahead = tuple(
                stage.for_a_further_pass()
                for method, stage in latest.items()
                if not (method == "random" or stage.opens) or len(latest) == 1
            )
        stages = search.stages[:now] + tuple(stage.replace(generations=None) for stage in ahead)
        self.config = self.config.replace(search=search.replace(stages=stages))
        self.schedule.plan(stages, generations, time)


def starting_genomes(config: Config) -> Floats:
    """`search.start` as an array, with a row for each genome."""
    size = config.controller.build(config.creature).genes.size
    return np.array(config.search.start, float).reshape(-1, size)

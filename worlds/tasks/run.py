"""Running and swimming: as far as possible towards +x."""

from typing import Any, Literal

from numerics.records import Floats
from storage.schema import Invalid
from worlds.settings import World
from worlds.tasks.base import Task


class Run(Task):
    """The score is speed towards +x, m/s."""

    type: Literal["run"] = "run"
    """Selects this kind. It is the default, and becomes `swim` in water."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["x"]

    def complete(self, world: World) -> Task:
        in_water = world.medium == "water"
        return Swim(duration=self.duration, fitness=self.fitness) if in_water else self


class Swim(Task):
    """The score is speed towards +x through water, m/s."""

    type: Literal["swim"] = "swim"
    """Selects this kind."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["x"]

    def complete(self, world: World) -> Task:
        if world.medium != "water":
            raise Invalid("swimming needs water: set world.medium to water, or choose run", "type")
        return self

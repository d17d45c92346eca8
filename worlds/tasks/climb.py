"""Climbing a slope or stairs."""

from typing import Any, ClassVar, Literal

from numerics.records import Floats
from storage.schema import Invalid
from worlds.settings import World
from worlds.tasks.task import Task


class Climb(Task):
    """The score is height gained, m/s."""

    measure: ClassVar[str] = "rate of climb"

    type: Literal["climb"] = "climb"
    """Selects this kind. It needs a slope, stairs or points that lead up."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["y"]

    def complete(self, world: World) -> Task:
        if world.medium == "water" or not world.terrain.ascends:
            problem = "climbing needs land, and a world.terrain.slope above 0 or stairs that rise"
            raise Invalid(problem, "type")
        return self

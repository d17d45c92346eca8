"""Jumping high, again and again."""

from typing import Any, ClassVar, Literal

from numerics.records import Floats
from storage.schema import Invalid
from worlds.loop.tally import JUMP_WINDOW
from worlds.settings import World
from worlds.tasks.base import Task


class Jump(Task):
    """The score is the greatest gap under the whole body in each 2 s, averaged, m."""

    measure: ClassVar[str] = "jump height"
    unit: ClassVar[str] = "m"

    type: Literal["jump"] = "jump"
    """Selects this kind."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["jump_sum"] * JUMP_WINDOW

    def travel(self, tallies: Any) -> Floats:
        return tallies["jump_sum"]

    def complete(self, world: World) -> Task:
        if world.medium == "water":
            raise Invalid("jumping needs land: set world.medium to air", "type")
        return self

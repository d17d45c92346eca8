"""Jumping high, again and again."""

import math
from typing import Any, ClassVar, Literal

from numerics.records import Floats
from storage.schema import Invalid
from worlds.settings import World
from worlds.tables.tally import JUMP_WINDOW
from worlds.tasks.task import Task


class Jump(Task):
    """The score is the greatest gap under the whole body in each 2 s, averaged, m."""

    measure: ClassVar[str] = "jump height"
    unit: ClassVar[str] = "m"
    goes_one_way: ClassVar[bool] = False

    type: Literal["jump"] = "jump"
    """Selects this kind."""

    def progress(self, tallies: Any) -> Floats:
        """The windows' best gaps, summed and × a window's time, so the score is their mean."""
        return tallies["jump_sum"] * JUMP_WINDOW

    def span(self, duration: float) -> float:
        return JUMP_WINDOW * math.ceil(duration / JUMP_WINDOW)  # a part window has a leap too

    def whole(self, duration: float) -> float:
        """`duration` cut to whole windows, s, or all of it if it is shorter than one."""
        return JUMP_WINDOW * (duration // JUMP_WINDOW) or duration

    def show_travel(self, travel: float) -> str:
        return f"its best leaps add up to {travel:.2g} m"

    def travel(self, tallies: Any) -> Floats:
        return tallies["jump_sum"]

    def complete(self, world: World) -> Task:
        if world.medium == "water":
            raise Invalid("jumping needs land: set world.medium to air", "type")
        return self

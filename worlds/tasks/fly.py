"""Flying: staying off the ground, and gaining height."""

import math
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from creatures.creature import CompleteCreature
from creatures.geometry import GRAVITY
from numerics.records import Floats
from storage.schema import Invalid, Number
from worlds.settings import World
from worlds.tasks.task import Task

_USUAL_HEIGHT = 40.0  # body lengths: high enough for a search to tell poor flyers apart
USUAL_LAUNCH = 2.5  # √(g × body length)


class Fly(Task):
    """The score is height gained, m/s. Once it is in the air, any touch of the ground is a fall."""

    measure: ClassVar[str] = "rate of climb"
    goes_one_way: ClassVar[bool] = False
    can_stand_still: ClassVar[bool] = False

    type: Literal["fly"] = "fly"
    """Selects this kind. It needs a link with `wing: true`."""
    height: Annotated[Number, Field(ge=0, le=1e4)] | None = None
    """It is let go this high, m. At 0 it takes off, and may land. Default: 40 body lengths."""
    launch: Annotated[Number, Field(ge=0, le=100)] | None = None
    """Its speed towards +x at the start, m/s. Default: 2.5 √(g × body length), or 0 at height 0."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["y"]

    def travel(self, tallies: Any) -> Floats:
        return tallies["y"]

    def show_travel(self, travel: float) -> str:
        return f"it {'gains' if travel >= 0 else 'loses'} {abs(travel):.2g} m of height"

    def release(self, size: float) -> tuple[float, float]:
        """The height that it is let go at, m, and its speed along x, m/s, for this body length."""
        height = _USUAL_HEIGHT * size if self.height is None else self.height
        usual_launch = USUAL_LAUNCH * math.sqrt(GRAVITY * size) if height else 0.0
        return height, usual_launch if self.launch is None else self.launch

    def complete(self, world: World) -> Task:
        if world.medium == "water":
            raise Invalid("flying needs air: set world.medium to air", "type")
        return self

    def fitted(self, creature: CompleteCreature, world: World) -> CompleteCreature:
        if not creature.has_wings:
            raise Invalid("flying needs wings: give a link `wing: true`", "type")
        return super().fitted(creature, world)

"""Running and swimming towards +x: as fast as possible, or at a set speed."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field

from creatures.body_plans import gait_length
from creatures.creature import Creature
from creatures.geometry import GRAVITY
from numerics.records import Floats
from storage.schema import Invalid, Number
from worlds.settings import Speed, World
from worlds.tasks.steer import Steer
from worlds.tasks.task import Task


class Travel(Task):
    """What running and swimming share."""

    speed: Speed | None = None
    """A speed to hold, m/s. It takes the place of `froude`. Default: as fast as it can.

    Below 0 it goes backwards. With 0 it stands, and the task becomes `steer`.
    """
    froude: Annotated[Number, Field(gt=0, le=1000)] | None = None
    """A speed to hold that suits any size: speed² / (gravity × hip height)."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["x"]

    def held_speed(self, creature: Creature, world: World) -> float | None:
        """The speed to hold, m/s, without its sign: `speed`, or else from `froude`, or None."""
        if self.speed or not self.froude:
            return self.speed and abs(self.speed)
        return math.sqrt(self.froude * (world.gravity or GRAVITY) * gait_length(creature))

    def complete(self, world: World) -> Task:
        """This task, or `steer` for a speed of 0. Below 0, its distance weight is negative."""
        if self.speed == 0:
            shared: dict[str, Any] = {name: getattr(self, name) for name in Task.model_fields}
            return Steer.model_validate(shared | {"type": "steer", "speed": 0.0})
        if self.speed and self.speed < 0:
            return self.replace(fitness=self.fitness.replace(distance=-abs(self.fitness.distance)))
        return self


class RunTask(Travel):
    """The score is speed towards +x, m/s."""

    type: Literal["run"] = "run"
    """Selects this kind. It is the default, and becomes `swim` in water."""

    def complete(self, world: World) -> Task:
        settings: dict[str, Any] = dict(self) | {"type": "swim"}
        return (
            Swim(**settings).complete(world) if world.medium == "water" else super().complete(world)
        )


class Swim(Travel):
    """The score is speed towards +x through water, m/s."""

    type: Literal["swim"] = "swim"
    """Selects this kind."""

    def complete(self, world: World) -> Task:
        if world.medium != "water":
            raise Invalid("swimming needs water: set world.medium to water, or choose run", "type")
        return super().complete(world)

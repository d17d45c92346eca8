"""Doing as it is told: holding each speed that is asked for, and jumping on request."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from creatures.creature import Creature
from numerics.records import Floats
from storage.schema import Invalid
from worlds.settings import Speed, TimedCommand, World
from worlds.tasks.task import Task


class Steer(Task):
    """The score is obedience, from 0 to 1: the mean closeness of its speed to the one asked for.

    The time of a jump counts by the jump's height instead.
    """

    measure: ClassVar[str] = "obedience"
    unit: ClassVar[str] = ""
    goes_one_way: ClassVar[bool] = False
    can_stand_still: ClassVar[bool] = False
    gives_commands: ClassVar[bool] = True

    type: Literal["steer"] = "steer"
    """Selects this kind."""
    commands: Annotated[tuple[TimedCommand, ...], Field(max_length=1000)] | None = None
    """A script, such as `[{at: 0, speed: 1.3}, {at: 4, jump: true}]`. It stands until the first.

    With neither this nor `speed`, each trial draws its own commands.
    """
    speed: Speed | None = None
    """One speed for the whole trial, m/s."""
    speeds: tuple[Speed, Speed] | None = None
    """The fastest random commands backwards and forwards, m/s, such as `[-0.5, 3]`.

    Default: the controller's own range, or else a slow reverse to a trot for a body of this size.
    """

    @model_validator(mode="after")
    def _has_one_source_of_commands(self) -> Self:
        keys = [key for key in ("commands", "speed", "speeds") if getattr(self, key) is not None]
        if len(keys) > 1:
            raise Invalid(f"cannot be given with '{keys[0]}'; keep one", keys[1])
        if self.speeds and not self.speeds[0] <= 0 <= self.speeds[1]:
            raise Invalid("must be a speed of 0 or less, and then one of 0 or more", "speeds")
        return self

    def script(self, creature: Creature, world: World) -> tuple[TimedCommand, ...] | None:
        """Its one `speed` or its `commands`; an empty list stands. None has trials draw them."""
        if self.speed is not None:
            return (TimedCommand(speed=self.speed),)
        return None if self.commands is None else self.commands or (TimedCommand(speed=0.0),)

    def progress(self, tallies: Any) -> Floats:
        return tallies["obedience_sum"]

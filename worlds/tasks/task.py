"""What every task offers. More is better in any score, and doing nothing scores 0 at most."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from creatures.creature import CompleteCreature, Creature
from creatures.fragility import on_its_feet, singled_out, with_tough_legs
from numerics.records import Floats
from storage.schema import Number, Section
from worlds.settings import Duration, Fitness, TimedCommand, World
from worlds.standards import show_fitness
from worlds.tables.tally import PATH_RATE
from worlds.terms import TERMS


class Task(Section):
    """Settings that all tasks have."""

    measure: ClassVar[str] = "speed"
    unit: ClassVar[str] = "m/s"
    goes_one_way: ClassVar[bool] = True  # the score is headway along x, so it can be turned round
    can_stand_still: ClassVar[bool] = True  # without falling, so `upright` must be earned by moving
    reads_manners: ClassVar[bool] = False  # `progress` needs the tallies behind the manners
    gives_commands: ClassVar[bool] = False  # whatever the controller
    path_rate: ClassVar[int] = PATH_RATE  # rows of a `path` in each second

    type: str
    """The kind of task."""
    duration: Duration = 10.0
    """Of a trial, s."""
    fitness: Fitness = Fitness()
    """What a trial is worth."""
    feet_only: bool = False
    """Makes a body with legs fall if anything but a foot or a heel touches the ground.

    It spares a link that is drawn on the ground, or that has `fragile: false`.
    """
    legs_may_touch: bool | None = None
    """Takes `fragile` off every link of a leg, so that a shin may knock a step or a hurdle.

    Default: true on a course. A body that marks only some links of its legs then keeps those marks.
    """
    duty: Annotated[Number, Field(gt=0, le=1)] = 0.2
    """The share of the time on the ground that `fitness.duty` asks of each foot."""

    @property
    def direction(self) -> int:
        """1 if the weights ask for a high score, −1 for going backwards, and 0 for neither."""
        sign = int(np.sign(self.fitness.distance))
        return sign if self.goes_one_way else max(sign, 0)

    @property
    def counts_manners(self) -> bool:
        """Whether its trials must keep the tallies behind the manners."""
        asked = any(TERMS[name].reads_manners for name in self.fitness.weights)
        return self.reads_manners or asked or any(self.fitness.manners.values())

    @abstractmethod
    def progress(self, tallies: Any) -> Floats:
        """The task's running total in each tally, such as the distance covered.

        The score is its gain, divided by the `span`.
        """

    def held_speed(self, creature: Creature, world: World) -> float | None:
        """The speed that earns most, m/s. None if faster is always better."""
        return None

    def script(self, creature: Creature, world: World) -> tuple[TimedCommand, ...] | None:
        """What it asks of a controller that takes commands.

        An empty script asks for top speed, and with None each trial draws its own.
        """
        speed = self.held_speed(creature, world)
        return () if speed is None else (TimedCommand(speed=(self.direction or 1) * speed),)

    def span(self, duration: float) -> float:
        """The time that a trial of this duration shares its progress over, s."""
        return duration

    def whole(self, duration: float) -> float:
        """`duration` cut to whole scoring windows, s. Most tasks have none, and keep all of it."""
        return duration

    def travel(self, tallies: Any) -> Floats:
        """How far the creature has got, m. The audit asks for a body length."""
        return tallies["x"]

    def path(self, rng: np.random.Generator, duration: float, size: float, world: World) -> Floats:
        """Where the target is, as rows of x and y from the start, m. Most tasks have none."""
        return np.zeros((0, 2))

    def release(self, size: float) -> tuple[float, float]:
        """How high a body of this length starts over the ground, m, and how fast along x, m/s."""
        return 0.0, 0.0

    def fitted(self, creature: CompleteCreature, world: World) -> CompleteCreature:
        """The creature, fragile where this task wants it. Raises `Invalid` if it is unfit."""
        on_land = world.medium != "water"
        marked = on_its_feet(creature) if self.feet_only and on_land else creature
        if self.legs_may_touch is None and on_land and world.terrain.course:
            return with_tough_legs(marked, sparing=singled_out(creature))
        return with_tough_legs(marked) if self.legs_may_touch else marked

    def complete(self, world: World) -> "Task":
        """This task in that world. Raises `Invalid` if it cannot be done there."""
        return self

    def show(self, score: float) -> str:
        """A score as text, with its unit."""
        return f"{score:.3f} {self.unit}".rstrip()

    def show_travel(self, travel: float) -> str:
        """A `travel` in words, for the audit's reasons."""
        return f"it covers {travel:.2g} m"

    def figures(self, speed: float, fitness: float, score: float) -> str:
        """A champion's speed and fitness as a line of text, with its score if that is no speed."""
        own = "" if self.measure == "speed" else f"{self.measure} {self.show(score)}, "
        return f"{own}speed {speed:.3f} m/s, fitness {show_fitness(fitness)}"

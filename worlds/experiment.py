"""Everything that decides what a genome scores."""

import contextlib
import math
from collections.abc import Iterator
from typing import Annotated, Any, Self, SupportsIndex

from pydantic import SerializeAsAny, model_validator

from controllers import CONTROLLERS
from controllers.base import ControllerSettings
from controllers.san import SanSettings
from creatures.advice import why_immobile
from creatures.body_plans import with_anatomy
from creatures.creature import CompleteCreature, Creature
from creatures.defaults import complete, ground_sensors
from creatures.geometry import GRAVITY, total_mass
from storage.registry import PluginCode, code_of, load_code
from storage.schema import Invalid, Section, one_of
from worlds import standards
from worlds.ground.course_layout import check_course
from worlds.provenance import PluginNote, PluginNotes, notes_on, plugins_in
from worlds.settings import CompleteTrialSettings, Terrain, World
from worlds.tasks import TASKS
from worlds.tasks.run import RunTask
from worlds.tasks.task import Task
from worlds.usual_physics import usual_physics

USUAL_STRAY = 40.0  # the weight that holds a search to a gait
AnyController = Annotated[SerializeAsAny[ControllerSettings], one_of(CONTROLLERS, default="san")]
AnyTask = Annotated[SerializeAsAny[Task], one_of(TASKS, default="run")]


class Experiment(Section):
    """All that a trial needs. Validating it writes out each default that depends on the body."""

    creature: CompleteCreature
    """A shipped name, a path from this file's folder, or the creature itself."""
    controller: AnyController = SanSettings()
    """What drives the body."""
    world: World = World()
    """Where it moves."""
    task: AnyTask = RunTask()
    """What it is asked to do."""
    trials: CompleteTrialSettings = CompleteTrialSettings.model_construct()
    """How a genome is tested."""
    plugins: PluginNotes | None = None
    """Written by evogait: where each plug-in that is used came from."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        """Check the sections against each other, and fill in each one's defaults."""
        plugins = self._plugin_notes() or None
        creature = complete(self.creature)
        if problem := why_immobile(creature):
            raise Invalid(problem, "creature")
        usual_medium = "water" if creature.habitat == "water" else "air"
        world = self.world.replace(medium=self.world.medium or usual_medium)
        creature = self._fitted_to_task(creature, world)
        creature = self.controller.fitted(creature)
        if world.terrain.course and world.medium != "water":
            creature = self._fitted_to_course(creature, world.terrain)
        with _blaming("task"):
            task = self.task.complete(world)
        with _blaming("controller"):
            controller = (
                self.controller.given_commands() if task.gives_commands else self.controller
            )
            controller = controller.complete(creature)
        if task.fitness.stray is None and controller.asks_for_a_gait and world.medium != "water":
            task = task.replace(fitness=task.fitness.replace(stray=USUAL_STRAY))
        trials = self._trials_for(creature, world)
        # The section is frozen to its users, and this is still its construction.
        vars(self).update(creature=creature, world=world, controller=controller)
        vars(self).update(task=task, trials=trials, plugins=plugins)
        return self

    def _fitted_to_task(self, creature: CompleteCreature, world: World) -> CompleteCreature:
        """The creature with its limbs named, if anything reads them, and fragile links marked."""
        task = self.task
        by_task = task.feet_only or task.legs_may_touch or task.counts_manners
        if self.controller.reads_anatomy or by_task or getattr(task, "froude", None):
            creature = with_anatomy(creature)
        with _blaming("task"):
            return task.fitted(creature, world)

    def _fitted_to_course(self, creature: CompleteCreature, terrain: Terrain) -> CompleteCreature:
        """Check that the course suits the creature, and add ground sensors if it lists none."""
        with _blaming("world", "terrain"):
            check_course(terrain, creature)
        drawn: Creature = self.creature
        if drawn.sensors is not None or any(each.type == "ground" for each in creature.sensors):
            return creature
        added = ground_sensors(creature, terrain.drops, far=bool(terrain.hurdles or terrain.gaps))
        return creature.replace(sensors=(*creature.sensors, *added))

    def _trials_for(self, creature: CompleteCreature, world: World) -> CompleteTrialSettings:
        """The trials' settings, with the physics rates and iterations that this body needs."""
        usual_rates, usual_iterations = usual_physics(creature, world)
        rates = self.trials.rates or tuple(map(self.rate_at_least, usual_rates))
        with _blaming("trials", "rates"):
            for rate in rates:
                self.check_rate(rate)
        iterations = self.trials.iterations or usual_iterations
        return self.trials.replace(rates=rates, iterations=iterations)

    def _plugin_notes(self) -> dict[str, PluginNote]:
        """A note on each plug-in in use. It warns of any whose code differs from `plugins`."""
        return notes_on(self, self.plugins or {})

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A pickle loads the plug-ins that it needs, so that any process can be sent one."""
        if code := code_of(plugins_in(self)):
            return _after_loading, (code, type(self)), self.__getstate__()
        return super().__reduce_ex__(protocol)

    def bare(self) -> "Experiment":
        """The experiment alone, without the further sections that a config or a champion has."""
        sections = {name: getattr(self, name) for name in Experiment.model_fields}
        return Experiment.model_construct(**sections)

    def with_sections(self, **sections: Any) -> "Experiment":
        """The experiment alone, with these sections in the place of its own, completed afresh."""
        return Experiment(**dict(self.bare()) | sections)

    def with_creature(self, creature: Creature) -> "Experiment":
        """The same controller, world, task and trials for another body."""
        return self.with_sections(creature=creature)

    @property
    def held_speed(self) -> float | None:
        """The speed that the task asks for, m/s. None if faster is always better."""
        return self.task.held_speed(self.creature, self.world)

    @property
    def weight(self) -> float:
        """The creature's weight in its world, N. Where it has none, that is its weight on Earth."""
        gravity = 0.0 if self.world.medium == "water" else self.world.gravity
        return total_mass(self.creature) * (gravity or GRAVITY)

    def rate_at_least(self, rate: int) -> int:
        """The lowest physics rate from `rate` up that suits the controller."""
        return self.controller.rate * math.ceil(rate / self.controller.rate)

    def fine_rates(self) -> tuple[int, ...]:
        """The physics rates of the strictest trials, Hz: its lowest, its highest and the audit's.

        A gait that holds at 240 and at 480 Hz may still fall at the audit's rate. Trials that are
        not varied keep their own rates.
        """
        rates = self.trials.rates
        if not self.trials.varied:
            return rates
        return tuple(sorted({min(rates), max(rates), self.rate_at_least(standards.RATE)}))

    def check_rate(self, rate: int) -> None:
        """Raise `Invalid` unless this physics rate is a multiple of the controller's."""
        if rate % self.controller.rate:
            raise Invalid(
                f"{rate} Hz is not a multiple of the controller's {self.controller.rate} Hz;"
                f" try {self.rate_at_least(rate)}"
            )


def _after_loading(code: tuple[PluginCode, ...], kind: type[Experiment]) -> Experiment:
    """A blank experiment, for pickle to fill with sections whose classes now exist."""
    load_code(code)
    return kind.__new__(kind)


@contextlib.contextmanager
def _blaming(*section: str) -> Iterator[None]:
    """Turn a `ValueError` within this block into an `Invalid` under this key of the config."""
    try:
        yield
    except ValueError as error:  # which is what a plug-in raises in the place of `Invalid`
        raise Invalid(str(error), *section, *getattr(error, "key", ())) from None

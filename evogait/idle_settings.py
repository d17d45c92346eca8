"""Finding the settings that are valid, and that the rest of a config leaves with nothing to do.

Each rule below gives a reason, and the keys that have no effect while that reason holds. A key
counts only if it is set to something other than its default.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from creatures.body_plans import body_plan
from evolution.config import Config
from storage.schema import Section
from worlds.experiment import Experiment
from worlds.ground.course_layout import has_walls
from worlds.settings import Terrain

Rule = tuple[str, Iterable[str]]
"""A reason, and the dotted keys that it makes idle."""

_OF_FEET = ("slip", "lift", "crouch", "symmetry", "duty", "stride_error")
_OF_VARIED_TRIALS = ("count", "tilt", "drop", "heading", "bend", "worst", "report")
_OF_GROWN_BODIES = ("links", "shortest", "trunk_mass", "density", "torque", "stiffness")


class IdleSetting(NamedTuple):
    key: str
    value: Any
    reason: str


def idle_settings(experiment: Experiment) -> list[IdleSetting]:
    """The settings of an experiment or a config that have no effect, each with its first reason."""
    rules = [*_world(experiment), *_task(experiment), *_trials(experiment)]
    if isinstance(experiment, Config):
        rules += _search(experiment)
    if not grows_bodies(experiment):
        rules += [*_body(experiment), *_controller(experiment)]
    found: dict[str, IdleSetting] = {}
    for reason, keys in rules:
        for key in keys:
            if (value := value_set(experiment, key)) is not None:
                found.setdefault(key, IdleSetting(key, value, reason))
    return list(found.values())


def describe_idle(settings: Sequence[IdleSetting]) -> list[str]:
    """A warning for each reason, which names the settings that it makes idle."""
    warnings = []
    for reason in dict.fromkeys(setting.reason for setting in settings):
        *others, last = [setting.key for setting in settings if setting.reason == reason]
        subject = f"{', '.join(others)} and {last} have" if others else f"{last} has"
        warnings.append(f"{subject} no effect, since {reason}")
    return warnings


def value_set(section: Section, key: str) -> Any:
    """The value under a dotted key. None if it is the default, or if there is no such key."""
    *path, name = key.split(".")
    holder: Any = section
    for part in path:
        holder = holder[int(part)] if isinstance(holder, tuple) else getattr(holder, part, None)
    field = getattr(type(holder), "model_fields", {}).get(name)
    value = getattr(holder, name, None)
    return None if field and value == field.default else value


def grows_bodies(experiment: Experiment) -> bool:
    """Whether it is a search for new bodies, which need not be like its `creature`."""
    stages = experiment.search.stages if isinstance(experiment, Config) else ()
    return any(stage.method == "bodies" for stage in stages)


def _under(section: str, names: Iterable[str]) -> list[str]:
    """The dotted keys of these names within a section."""
    return [f"{section}.{name}" for name in names]


def _world(experiment: Experiment) -> Iterator[Rule]:
    """The settings that the medium, the ground or the lack of air makes idle."""
    world, terrain = experiment.world, experiment.world.terrain
    if world.medium == "water":
        reason = "there is no ground and no weight in water"
        yield reason, ["world.friction", *_under("world.terrain", Terrain.model_fields)]
        yield reason, _under("task", ("feet_only", "legs_may_touch"))
        yield reason, _under("task.fitness", (*_OF_FEET, "steady_hop", "flight", "knock", "stray"))
        yield reason, ["trials.tilt", "trials.drop"]
        if not getattr(experiment.task, "froude", None):
            yield reason, ["world.gravity"]
    else:
        yield "the creature is not in water", ["trials.heading", "trials.bend"]
    if not has_walls(terrain):
        yield "the ground has no stairs, hurdles, gaps or other walls", ["task.fitness.knock"]
    if not terrain.hill_height:
        yield "world.terrain.hill_height is 0", ["world.terrain.hill_length"]
    if not terrain.roughness:
        yield "world.terrain.roughness is 0", ["world.terrain.bump_length", "world.terrain.seed"]
    if world.density == 0 and not world.viscosity and world.medium != "water":
        yield "world.density is 0", ["world.wind"]


def _task(experiment: Experiment) -> Iterator[Rule]:
    """The settings of the task that its other settings make idle."""
    task = experiment.task
    if experiment.held_speed is None:
        yield "no task.speed or task.froude sets a speed to hold", ["task.fitness.dawdle"]
    elif getattr(task, "speed", None):
        yield "task.speed takes its place", ["task.froude"]
    for index, command in enumerate(getattr(task, "commands", None) or ()):
        if command.at >= task.duration:
            yield f"a trial ends after {task.duration:g} s", [f"task.commands.{index}.at"]
    if not task.fitness.duty:
        yield "task.fitness.duty is 0", ["task.duty"]
    if not task.fitness.distance:
        reason = "manners divide the score, and task.fitness.distance is 0"
        yield reason, _under("task.fitness", task.fitness.manners)


def _trials(experiment: Experiment) -> Iterator[Rule]:
    """The settings of the trials that their other settings make idle."""
    if not experiment.trials.varied:
        yield "trials.varied is false", _under("trials", _OF_VARIED_TRIALS)
    if not experiment.trials.screen:
        yield "trials.screen is 0", ["trials.keep"]


def _body(experiment: Experiment) -> Iterator[Rule]:
    """The settings that a body without legs or without pairs makes idle."""
    plan = body_plan(experiment.creature)
    if not plan.legs:
        reason = "the body has no legs"
        yield reason, ["task.feet_only", "task.legs_may_touch", *_under("task.fitness", _OF_FEET)]
    if not any(far.feet and near.feet for far, near in plan.pairs):
        yield "the body has no pair of legs", ["task.fitness.symmetry"]
    if not plan.pairs:
        yield "the body has no pair of limbs", ["controller.alternate"]


def _controller(experiment: Experiment) -> Iterator[Rule]:
    """The settings that the kind of controller, or its other settings, make idle."""
    settings = experiment.controller.plain()
    pattern = experiment.controller.footfall_pattern(experiment.creature)
    if not pattern:
        yield "only the controller rhythm has a gait to keep to", ["task.fitness.stray"]
    elif pattern.phases and experiment.controller.asks_for_a_gait:
        yield "the gait sets the timing of each pair", ["controller.alternate"]
    if settings["type"] == "keyframes" and not settings["poses"]:
        yield "there are no poses or feet to start from", ["controller.period", "controller.spread"]
    if settings["type"] == "san" and not settings["hidden"]:
        yield "the network has no hidden node", ["controller.delays"]


def _search(config: Config) -> Iterator[Rule]:
    """The settings that the search's stages make idle."""
    stages, trials = config.search.stages, config.trials
    if all(stage.trials for stage in stages):
        yield "every stage sets its own `trials`", ["trials.count"]
    if all(stage.keep for stage in stages):
        yield "every stage sets its own `keep`", ["trials.keep"]
    if trials.screen and all((stage.keep or trials.keep) == 1 for stage in stages):
        yield "every stage has a `keep` of 1, which skips the screening trial", ["trials.screen"]
    if not grows_bodies(config):
        yield "there is no stage `bodies`", _under("search.budget", _OF_GROWN_BODIES)
    if not any(stage.method == "reshape" for stage in stages):
        yield "there is no stage `reshape`", ["search.budget.stretch", "search.budget.slide"]
    for index, stage in enumerate(stages):
        key, settings = f"search.stages.{index}", stage.plain()
        if stage.fine:
            yield "`fine` takes its place", [f"{key}.coarse"]
        if not any(config.task.fitness.manners.values()):
            yield "no manner has a weight in task.fitness", [f"{key}.manners"]
        if not trials.screen or (stage.keep or trials.keep) == 1:
            yield "the stage runs no screening trial", [f"{key}.vary_screen"]
        if stage.method == "ga" and settings["selection"] != "tournament":
            yield f"its selection is {settings['selection']}", [f"{key}.tournament"]
        if stage.method == "ga" and not settings["mutate"]:
            yield "its `mutate` is 0", [f"{key}.step"]

"""Checking an environment's arguments, and making its episodes from them."""

import logging
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from creatures.creature import Creature
from creatures.files import read_creature
from evogait.config_warnings import warn_of_unread
from evogait.environments.replayable import open_replayable
from evogait.idle_settings import describe_idle, idle_settings
from evogait.loading import Overrides, as_settings
from evolution.runs.input_files import Source
from evolution.workers.threads import all_cores
from storage import limits
from storage.documents import Document
from storage.errors import OVERRIDES, InputError, KeyPath, quoted, suggest
from storage.validation import validate
from storage.yaml_reader import fold
from worlds.engines import Physics, engine_named
from worlds.episodes import Episodes
from worlds.experiment import Experiment
from worlds.lane_episodes import open_in_lanes
from worlds.settings import Fitness
from worlds.tasks.run import Travel
from worlds.tasks.task import Task

log = logging.getLogger("evogait")
CONTROL_RATE = 60  # Hz
_ARGUMENTS: dict[KeyPath, str] = {
    ("controller", "observation"): "observation",
    ("controller", "action"): "action",
    ("controller", "rate"): "control_rate",
}
_OF_WHOLE_TRIALS = tuple(f"trials.{key}" for key in ("count", "worst", "screen", "keep", "report"))
_PATH_SECONDS = 60.0  # for which a target moves, unless the task's `duration` says otherwise


def open_episodes(
    count: int,
    creature: Source | Creature | None = None,
    observation: str = "compact",
    control_rate: int = CONTROL_RATE,
    overrides: Overrides = (),
    engine: str = "compiled",
    task: str | Mapping[str, Any] = "run",
    action: str = "torque",
    physics: str = "pymunk",
    workers: int | None = None,
) -> Episodes:
    """Check an environment's settings, and make the episodes of `count` copies of its creature.

    The arguments after `count` are those that both environments take.
    """
    if creature is None:
        raise InputError("give creature=, a shipped name or a path")
    in_lanes = _is_in_lanes(physics, engine, workers)
    body = creature if isinstance(creature, Creature) else read_creature(creature)
    controller = {"type": "mlp", "hidden": [], "rate": control_rate}
    controller |= {"observation": observation, "action": action}
    document = Document({"creature": body.plain(), "controller": controller, "task": _task(task)})
    document.override(settings := as_settings(overrides))
    for key in document.overridden:
        if key[0] in ("controller", "task"):
            problem = "has no effect here; change creature, world or trials, or give task="
            raise InputError(problem, file=OVERRIDES, key=key)
    try:
        experiment = validate(Experiment, document)
    except InputError as error:
        if error.key in _ARGUMENTS:
            raise InputError(error.problem, key=(_ARGUMENTS[error.key],)) from None
        raise
    _require_only_progress(experiment.task)
    warn_of_unread(settings, _OF_WHOLE_TRIALS, "an environment runs one episode at a time")
    for warning in describe_idle(idle_settings(experiment)):
        log.warning("%s.", warning)
    if in_lanes:
        return open_in_lanes(experiment, engine_named(engine), count, workers or all_cores())
    return open_replayable(experiment, engine, count)


def _is_in_lanes(physics: object, engine: object, workers: int | None) -> bool:
    """Check the arguments that choose how it is stepped, and tell whether that is in lanes."""
    solvers, name = get_args(Physics), str(physics).casefold()
    if name not in solvers:
        raise InputError(f"unknown physics {quoted(physics)}; {suggest(name, solvers)}")
    if engine in solvers:
        raise InputError(f"unknown engine {quoted(engine)}; give physics={engine!r}")
    if workers is not None:
        require_count("workers", workers, 1, limits.WORKERS)
        if name != "lanes" and workers > 1:
            raise InputError("pymunk steps on one core; for more workers, give physics='lanes'")
    return name == "lanes"


def _task(given: object) -> dict[str, Any]:
    """The settings of the task whose progress is the reward."""
    if not isinstance(given, str | Mapping):
        raise InputError(f"expected a name or a dict, got {quoted(given)}", key=("task",))
    settings = {"type": given} if isinstance(given, str) else dict(given)
    return {"duration": _PATH_SECONDS} | {fold(str(key)): each for key, each in settings.items()}


def _require_only_progress(task: Task) -> None:
    """Refuse a task that sets fitness weights or a speed to hold.

    A step's reward has no place for what is measured over a whole trial.
    """
    held = ("speed", "froude") if isinstance(task, Travel) else ()
    for key in task.model_fields_set.intersection(("fitness", *held)):
        if getattr(task, key) not in (None, Fitness()):
            raise InputError("has no effect on an environment's reward", key=("task", key))


def require_count(name: str, value: object, lowest: int, highest: int) -> None:
    """Raise `InputError` unless the argument is a whole number from `lowest` to `highest`."""
    if not isinstance(value, int | np.integer) or not lowest <= int(value) <= highest:
        raise InputError(
            f"{name} must be a whole number from {lowest} to {highest:,}, got {value!r}"
        )

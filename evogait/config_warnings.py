"""Warnings about a config or a champion that is valid, and unlikely to be what was meant."""

import logging
from collections.abc import Sequence

from creatures.advice import advice, why_sprint_fails
from evogait.idle_settings import describe_idle, idle_settings, value_set
from evolution.config import Config
from evolution.runs.input_files import read_config
from storage.documents import read_document
from storage.shipped import shipped
from storage.yaml_reader import fold
from worlds.experiment import Experiment
from worlds.ground.course_layout import why_out_of_reach
from worlds.settings import Fitness

log = logging.getLogger("evogait")
_BLIND = ("rhythm", "sine", "keyframes")


def warnings_about(experiment: Experiment) -> list[str]:
    """What looks like a mistake in a valid config or champion, in words.

    A champion's idle settings are left out, since they are only a record.
    """
    idle = idle_settings(experiment) if isinstance(experiment, Config) else []
    if idle and (origin := _shipped_origin(experiment)):
        idle = [each for each in idle if each.value != value_set(origin, each.key)]
    return _likely_mistakes(experiment) + describe_idle(idle)


def warn_of_unread(settings: Sequence[str], unread: Sequence[str], reason: str) -> None:
    """Warn of each `a.b=VALUE` setting of one of the `unread` keys, or of a key within one."""
    for setting in settings:
        key = ".".join(map(fold, setting.partition("=")[0].split(".")))
        if any(f"{key}.".startswith(f"{each}.") for each in unread):
            log.warning("%s has no effect, since %s.", key, reason)


def warn_of_changes(before: Experiment, after: Experiment) -> None:
    """Warn of the likely mistakes and the idle settings that overrides have brought in."""
    mistakes = _likely_mistakes(before)
    changed = [each for each in idle_settings(after) if each.value != value_set(before, each.key)]
    for warning in _likely_mistakes(after) + describe_idle(changed):
        if warning not in mistakes:
            log.warning("%s.", warning)


def _shipped_origin(config: Experiment) -> Config | None:
    """Find the shipped config that this one was copied from, among those that set no `world`.

    It matches by description or, if there is none, by fitness weights. Such a config sets what
    only some bodies have a use for, and that is no mistake of the user's.
    """
    description = getattr(config, "description", None)
    for path in shipped("config").values():
        data = read_document(path).data
        weights = data.get("task", {}).get("fitness")
        stray = {"stray": config.task.fitness.stray}  # which the gait fills in
        alike = weights and Fitness.model_validate(weights | stray) == config.task.fitness
        if "world" not in data and (data["description"] == description if description else alike):
            return read_config(path)
    return None


def _spared_by_old_marks(experiment: Experiment) -> list[str]:
    """The links that `fragile: false` exempts from `feet_only`, if every link sets `fragile`."""
    creature = experiment.creature
    if not experiment.task.feet_only or any(link.fragile is None for link in creature.links):
        return []
    unmarked = tuple(link.replace(fragile=link.fragile or None) for link in creature.links)
    fitted = experiment.task.fitted(creature.replace(links=unmarked), experiment.world)
    both = zip(creature.links, fitted.links, strict=True)
    return [before.name for before, after in both if after.fragile and not before.fragile]


def _likely_mistakes(experiment: Experiment) -> list[str]:
    """The advice about its body, and where its controller, course or task does not suit that."""
    creature = experiment.creature
    found = advice(creature, min(experiment.trials.rates))
    kind, follows = experiment.controller.type, experiment.task.type == "follow"
    if kind == "rhythm" and (unfit := why_sprint_fails(creature)):
        found.append(f"{unfit}. Try: evogait evolve san --creature CREATURE")
    if far := why_out_of_reach(experiment.world.terrain, creature):
        found.append(far)
    if spared := _spared_by_old_marks(experiment):
        found.append(
            f"task.feet_only has no effect on {', '.join(spared)}, which have 'fragile: false'."
            " Earlier releases wrote that on every link; delete it where it is not meant"
        )
    sees = any(sensor.type == "eye" for sensor in creature.sensors)
    if follows and kind in _BLIND:
        found.append(f"a {kind} controller reads no eye, so it cannot see the target; use san")
    elif follows and not sees:
        found.append("the creature has no eye sensor, so it cannot see the target; add some")
    return found

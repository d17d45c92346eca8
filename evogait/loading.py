"""The Python API: reading creatures, configs and champions."""

import json
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from creatures.advice import advice
from creatures.creature import Creature
from creatures.files import read_creature
from evolution.config import Config
from evolution.runs.champion import Champion
from evolution.runs.files import Source, read_champion, read_config
from worlds.experiment import Experiment

log = logging.getLogger("evogait")

Overrides = Mapping[str, Any] | Sequence[str]
"""`{"world.gravity": 1.6}`, or `["world.gravity=1.6"]` as for `--set`."""


def load_creature(creature: Source) -> Creature:
    """By path or shipped name."""
    return read_creature(creature)


def load_config(
    config: Source | Config | Champion,
    *,
    creature: Source | Creature | None = None,
    overrides: Overrides = (),
) -> Config:
    """By path, run folder or shipped name. A champion gives the config that makes it again."""
    return read_config(config, as_settings(overrides), creature)


def load_champion(champion: Source | Champion, *, overrides: Overrides = ()) -> Champion:
    """By path, run folder or shipped name."""
    return read_champion(champion, as_settings(overrides))


def as_settings(overrides: Overrides) -> list[str]:
    if not isinstance(overrides, Mapping):
        return [overrides] if isinstance(overrides, str) else list(overrides)
    return [
        f"{key}={json.dumps(value, ensure_ascii=False, default=_plain)}"
        for key, value in overrides.items()
    ]


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def warnings_about(experiment: Experiment) -> list[str]:
    creature = experiment.creature
    found = advice(creature, min(experiment.trials.rates or ()))
    sees = any(sensor.type == "eye" for sensor in creature.sensors or ())
    if experiment.task.type == "follow" and experiment.controller.type != "sine" and not sees:
        found.append("the creature has no eye sensor, so it cannot see the target; add some")
    return found

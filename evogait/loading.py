"""The Python API: reading creatures, configs and champions."""

import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from creatures.creature import Creature
from creatures.files import creature_from, read_creature
from evogait.arguments import check_types, checks_types
from evogait.config_warnings import warn_of_changes
from evolution.champion import Champion
from evolution.config import Config
from evolution.runs.input_files import FOR_ANY_BODY, Source, read_champion, read_config
from evolution.runs.outcomes import Run
from storage.documents import Document
from storage.errors import InputError, missing_extra, quoted
from storage.schema import Section

Overrides = Mapping[str, Any] | Sequence[str]
"""`{"world.gravity": 1.6}`, or `["world.gravity=1.6"]` as for `--set`."""
AnyCreature = Source | Creature | Mapping[str, Any]
AnyChampion = Source | Champion | Run | Mapping[str, Any]
AnyConfig = AnyChampion | Config | Creature


@checks_types
def load_creature(creature: AnyCreature) -> Creature:
    """Read a creature by path or shipped name, or make one from a dict of a file's keys."""
    if isinstance(creature, Mapping):
        return creature_from(_document(creature))
    return creature if isinstance(creature, Creature) else read_creature(creature)


@checks_types
def load_config(
    config: AnyConfig, *, creature: AnyCreature | None = None, overrides: Overrides = ()
) -> Config:
    """Read a config by path, run folder or shipped name, or make one from a dict of its keys.

    A champion gives the config that makes it again. A creature gives `sprint`, with that creature
    in it.
    """
    return config_starting_from((), config, creature, overrides)


@checks_types
def load_champion(champion: AnyChampion, *, overrides: Overrides = ()) -> Champion:
    """Read a champion by path, run folder or shipped name. A run stands for its champion."""
    settings = as_settings(overrides)
    loaded = read_champion(_readable(champion), settings)
    if settings:
        with contextlib.suppress(InputError):  # the overrides may be what mends the file
            warn_of_changes(read_champion(_readable(champion)), loaded)
    return loaded


def import_mjcf(model: str | os.PathLike[str]) -> tuple[Creature, tuple[str, ...]]:
    """A planar MJCF file as a creature, and notes of what was dropped or approximated."""
    if find_spec("mujoco") is None:
        raise missing_extra("Importing a MuJoCo model", "mujoco")
    from creatures.mjcf.convert import read_mjcf

    return read_mjcf(Path(model))


def config_starting_from(
    start: AnyChampion | Sequence[AnyChampion],
    config: AnyConfig,
    creature: AnyCreature | None,
    overrides: Overrides,
    for_a_body: str = FOR_ANY_BODY,
) -> Config:
    """Load a config that starts from these champions. A creature gets the config `for_a_body`."""
    champions = (
        [start] if isinstance(start, str | os.PathLike | Champion | Run | Mapping) else start
    )
    starts = []
    for champion in champions:
        check_types(champion=champion)
        starts.append(_readable(champion))
    body = load_creature(creature) if isinstance(creature, Mapping) else creature
    given = config if isinstance(config, Config | Creature) else _readable(config)
    return read_config(given, as_settings(overrides), body, starts, for_a_body)


def _readable(given: AnyChampion) -> Source | Champion | Document:
    """The argument in a form that the readers take: a dict as a document, a run as its champion."""
    if isinstance(given, Mapping):
        return _document(given)
    return given.champion if isinstance(given, Run) else given


def _document(data: Mapping[str, Any]) -> Document:
    """A dict as a document: a deep copy, in the types that a file would give."""
    return Document(json.loads(_as_json(dict(data))))


def as_settings(overrides: Overrides) -> list[str]:
    """Overrides as a list of "a.b=VALUE" texts, which is the form that `--set` takes."""
    if isinstance(overrides, Mapping):
        return [f"{key}={_as_json(value)}" for key, value in overrides.items()]
    settings = [overrides] if isinstance(overrides, str) else list(overrides)
    for setting in settings:
        if not isinstance(setting, str):
            raise InputError(f'each of overrides must be like "a.b=VALUE"; got {quoted(setting)}')
    return settings


def _as_json(value: Any) -> str:
    """A value as JSON text. Raises `InputError` if a file could not hold it."""
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain)
    except (TypeError, ValueError) as error:
        raise InputError(f"a file could not hold {quoted(value)}: {error}") from None


def _plain(value: Any) -> Any:
    """A section, a mapping, an array or a path as something that JSON can hold."""
    if isinstance(value, Section):
        return value.plain()
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)

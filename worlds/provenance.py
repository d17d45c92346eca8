"""Which plug-ins a config uses, and the note of them that its file keeps."""

import functools
import logging
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from controllers.digests import code_digest
from creatures.creature import Creature
from storage.registry import HOW_TO_LOAD, Plugin, origin, plugin_of
from storage.schema import Invalid, Name, Section
from worlds.settings import Fitness
from worlds.terms import TERMS

log = logging.getLogger("evogait")
_session_checksum = functools.cache(code_digest)  # of a class that has no file, as in a notebook


class PluginNote(Section):
    """Where a plug-in came from. It is for messages alone: nothing is ever loaded by it."""

    source: str
    """The name of its file or its package."""
    checksum: Name | None = None
    """Of its file, to tell whether that has been edited."""


def _only_notes(given: Any) -> Any:
    """Return `given` if it is a mapping of notes. Raises `Invalid` for anything else."""
    notes = given.values() if isinstance(given, Mapping) else [None]
    if not all(isinstance(note, Mapping | PluginNote) for note in notes):
        raise Invalid(f"is evogait's own note, and loads nothing. To use a plug-in, {HOW_TO_LOAD}")
    return given


PluginNotes = Annotated[dict[str, PluginNote], BeforeValidator(_only_notes)]


def plugins_in(section: Section) -> list[Plugin]:
    """The plug-ins that a section and those within it name, each once."""
    return [plugin for kind in dict.fromkeys(_kinds(section)) if (plugin := plugin_of(kind))]


def _kinds(value: object) -> Iterator[type]:
    """Yield the class of a section and of each within it, and those of any plug-ins' terms."""
    if isinstance(value, Fitness):
        yield from (TERMS[name] for name in value.model_extra or ())
    elif isinstance(value, Section) and not isinstance(value, Creature):
        yield type(value)
        for part in vars(value).values():
            yield from _kinds(part)
    elif isinstance(value, tuple) and value and isinstance(value[0], Section):
        for part in value:
            yield from _kinds(part)


def notes_on(section: Section, recorded: Mapping[str, PluginNote]) -> dict[str, PluginNote]:
    """A note on each plug-in in use. It warns of those that differ from the recorded ones."""
    notes = {}
    for plugin in plugins_in(section):
        source, checksum = origin(plugin.kind)
        checksum = checksum or _session_checksum(plugin.kind)
        notes[plugin.label] = now = PluginNote(source=source, checksum=checksum)
        if (then := recorded.get(plugin.label, now)).checksum != checksum:
            _warn_once(plugin.label, then, now)
    return notes


@functools.cache
def _warn_once(label: str, then: PluginNote, now: PluginNote) -> None:
    log.warning(
        "The code of the %s has changed since this file was written (%s, %s then; %s, %s now),"
        " so its figures may not hold.",
        label,
        then.source,
        then.checksum,
        now.source,
        now.checksum,
    )

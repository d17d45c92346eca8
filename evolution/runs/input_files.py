"""Reading configs and champions, with the changes that flags ask for."""

import contextlib
import copy
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from controllers.rhythm import RhythmSettings
from creatures.creature import Creature
from creatures.files import creature_from, read_creature
from creatures.footfalls import fastest_gait
from creatures.skins import include_pictures
from evolution.champion import Champion
from evolution.config import GENOME_MISFIT, Config
from storage.documents import Document, read_document
from storage.errors import OVERRIDES, InputError, KeyPath, quoted
from storage.manifest import latest_path
from storage.run_layout import A_STUDY, CHAMPION, CONFIG, is_study
from storage.shipped import locate, shipped
from storage.validation import validate
from storage.versions import check_version
from storage.yaml_reader import fold
from worlds.tasks.run import RunTask

log = logging.getLogger("evogait")
Source = str | os.PathLike[str]
FOR_ANY_BODY = "sprint"
_GALLOPING_FROUDE = 2.0  # from about which four-legged animals gallop
Read = TypeVar("Read")


def read_champion(
    given: Source | Champion | Document, settings: Iterable[str] = (), beside: Path | None = None
) -> Champion:
    """Read a champion by path, run folder or shipped name. `settings` are `a.b=VALUE` changes."""
    if isinstance(given, Champion):
        document = Document(given.plain())
    elif isinstance(given, Document):
        document = given
    else:
        path = locate(given, "champion", beside)
        if is_study(path):
            raise InputError(f"not a champion: {A_STUDY}", file=path)
        document = read_document(latest_path(path, CHAMPION) if path.is_dir() else path)
    if document.get("genome") is None:
        problem = "has no genome, so it is not a champion; `evogait evolve` makes one from a config"
        if document.get("links") is not None:
            problem = (
                "is a body, and not yet a champion; `evogait evolve FILE` finds it a gait, and"
                " `evogait evolve agile --creature FILE` teaches it commands"
            )
        raise InputError(problem, file=document.file)
    check_version(document, "champion")

    def changed(settings: Sequence[str]) -> Champion:
        draft = copy.deepcopy(document) if settings else document
        draft.override(settings)
        include_pictures(draft, "creature")
        return validate(Champion, draft)

    return _naming_the_setting(changed, list(settings))


def read_config(
    given: Source | Config | Champion | Creature | Document,
    settings: Iterable[str] = (),
    creature: Source | Creature | None = None,
    start: Sequence[Source | Champion | Document] = (),
    for_a_body: str = FOR_ANY_BODY,
) -> Config:
    """Read a config by path, run folder or shipped name. `settings` are `a.b=VALUE` changes.

    A champion gives the config that makes it again. A creature gives the shipped config
    `for_a_body`, with that creature in it.
    """
    document, own_file = _config_document(given), None
    if document.get("links") is not None:
        if creature is not None:
            problem = "this is a creature, and so is --creature; name a config here, such as"
            raise InputError(f"{problem} {for_a_body}", file=document.file)
        creature, own_file = creature_from(document), document.file
        document = read_document(shipped("config")[for_a_body])

    def changed(settings: Sequence[str]) -> Config:
        return _changed_config(copy.deepcopy(document), settings, creature, start, own_file)

    return _naming_the_setting(changed, list(settings))


def _naming_the_setting(read: Callable[[Sequence[str]], Read], settings: list[str]) -> Read:
    """Call `read` with the settings. If one makes a valid file invalid, the error names it."""
    try:
        return read(settings)
    except InputError as error:
        misfit = GENOME_MISFIT in error.problem
        key = (error.key or misfit) and error.file != OVERRIDES and _first_to_spoil(read, settings)
        if not key:
            raise
        if not misfit:
            problem = f"{error.problem} (after the change to {quoted(key)})"
            raise type(error)(problem, file=error.file, line=error.line, key=error.key) from None
        sizes = error.problem.partition(";")[0]
        raise InputError(
            f"{quoted(key)} changes the genome's length: the champion {sizes}. Leave it out, or"
            " evolve a new champion with it",
            file=OVERRIDES,
        ) from None


def _first_to_spoil(read: Callable[[Sequence[str]], object], settings: list[str]) -> str | None:
    """The key of the setting from which on `read` fails. None if it fails with none of them."""
    for count in reversed(range(len(settings))):
        with contextlib.suppress(InputError):
            read(settings[:count])
            return settings[count].partition("=")[0].strip()
    return None


def _changed_config(
    document: Document,
    settings: Sequence[str],
    creature: Source | Creature | None,
    start: Sequence[Source | Champion | Document],
    own_file: Path | None,
) -> Config:
    """Write the body, settings and starting champions into the document, and validate it.

    `own_file` is the creature's file, for errors, if one was given in the place of a config.
    """
    # A new body comes first, so that other settings can reach into it.
    new_body = [s for s in settings if fold(s.partition("=")[0]) == "creature"]
    document.override(new_body)
    body_file = _include_creature(document, creature, None if new_body else document.file)
    document.override((s for s in settings if s not in new_body), partial(_default, document))
    include_pictures(document, "creature")
    _include_start(document, start)
    try:
        config = validate(Config, document)
    except InputError as error:
        if error.key == ("creature",) and (body_file or creature is not None):
            # Not the config's fault.
            raise InputError(error.problem, file=body_file or own_file) from None
        for index, champion in enumerate(start):
            if error.key == ("search", "start", index):
                name = "" if isinstance(champion, Champion | Document) else f" {champion}"
                raise InputError(error.problem, file=f"--start{name}") from None
        raise
    if _needs_a_free_run(config):
        document.override(["controller.gait=run"])
        return validate(Config, document)
    return config


def _needs_a_free_run(config: Config) -> bool:
    """Whether gait `auto` should become `run`, since no animal would hold its fastest gait here.

    That is among obstacles, in any task but running, and at a set speed too low for a gallop.
    """
    if getattr(config.controller, "gait", None) != "auto" or config.search.start:
        return False
    if config.world.terrain.course or config.task.type != "run":
        return True
    if not config.held_speed or fastest_gait(config.creature) != "gallop":
        return False
    slowest = RunTask(froude=_GALLOPING_FROUDE).held_speed(config.creature, config.world)
    assert slowest
    return config.held_speed < slowest


def _default(document: Document, key: KeyPath) -> Any:
    """What a key comes to once the config is complete. None if it cannot be completed yet."""
    draft = copy.deepcopy(document)
    try:
        include_pictures(draft, "creature")
        _include_start(draft, ())
        value: Any = validate(Config, draft).plain()
        for part in key:
            value = value[part]
    except (InputError, LookupError):
        return None
    return value


def locate_config(given: Source) -> Path:
    """Find the config, creature or champion that a path or a name stands for, in that order."""
    try:
        return locate(given, "config", or_else="creature")
    except InputError:
        if os.fspath(given).casefold() not in shipped("champion"):
            raise
        return locate(given, "champion")


def _config_document(given: Source | Config | Champion | Creature | Document) -> Document:
    """The document of the config or the creature that is given. A champion gives its config."""
    if isinstance(given, Config | Champion | Creature):
        return Document((given.config() if isinstance(given, Champion) else given).plain())
    if isinstance(given, Document):
        document, path = given, None
    else:
        path = locate_config(given)
        document = read_document(path / CONFIG if path.is_dir() else path)
    if document.get("genome") is not None:
        return Document(read_champion(path or document).config().plain(), path)
    if document.get("links") is None:
        check_version(document, "config")
    return document


def _include_creature(
    document: Document, given: Source | Creature | None, beside: Path | None
) -> Path | None:
    """Write the body into the config, and return its own file if it has one."""
    named = document.get("creature")
    if isinstance(given, Creature):
        document.put("creature", given.plain())
        return None
    if given is not None:
        path = locate(given, "creature")
    elif isinstance(named, str):
        try:
            path = locate(named, "creature", beside)
        except InputError as error:
            raise document.error(("creature",), str(error)) from None
    elif named is None:
        raise document.error(("creature",), "is missing; name one here, or give --creature FILE")
    else:
        return None
    document.put("creature", read_creature(path).plain())
    return path


def _include_start(document: Document, start: Sequence[Source | Champion | Document]) -> None:
    """Write the genomes of the starting champions into `search.start`, in the place of names."""
    search = document.get("search") or {}
    if not isinstance(search, dict):
        return
    section = Document(dict(search))
    named = section.get("start") or []
    if not isinstance(named, str | list):
        return
    beside = None if ("search", "start") in document.overridden else document.file
    given: list[Any] = [read_champion(each) for each in start] + [
        read_champion(each, beside=beside) if isinstance(each, str) else each
        for each in ([named] if isinstance(named, str) else named)
    ]
    section.put("start", [each.genome if isinstance(each, Champion) else each for each in given])
    document.put("search", section.data)
    if given and isinstance(given[0], Champion):
        _adopt_gait(document, given[0])


def _adopt_gait(document: Document, champion: Champion) -> None:
    """Give a rhythm that names no gait the starting champion's, on which its genome rests."""
    theirs, given = champion.controller, document.get("controller")
    ours = Document(dict(given) if isinstance(given, dict) else {"type": given})
    if not isinstance(theirs, RhythmSettings) or str(ours.get("type")).casefold() != "rhythm":
        return
    asked = str(ours.get("gait") or "auto").casefold()
    if asked == "auto":
        ours.put("gait", theirs.gait)
        ours.put("phases", ours.get("phases") or theirs.plain().get("phases"))
        document.put("controller", ours.data)
    elif asked != (gait := theirs.gait_for(champion.creature)):
        _warn_of_other_gait(gait, asked)


@cache
def _warn_of_other_gait(theirs: str, ours: str) -> None:
    """Warn that the starting champion's gait is not the config's. The cache stops repeats."""
    log.warning(
        "The starting champion was evolved to %s, so it may be no help to %s.", theirs, ours
    )

"""`evogait check`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from evogait.commands.output import figures, say

if TYPE_CHECKING:
    from creatures.creature import Creature

log = logging.getLogger("evogait")


def check(
    file: Annotated[str, Argument(metavar="FILE", help="A creature, config or champion.")],
) -> None:
    """Check a file, and say what it describes."""
    from creatures.advice import advice
    from creatures.defaults import complete
    from creatures.files import creature_from
    from evogait.loading import warnings_about
    from evolution.champion import Champion
    from evolution.files import read_champion, read_config
    from storage.documents import read_document

    path = _find(file)
    document = None if path.is_dir() else read_document(path)
    if document and any(document.get(key) is not None for key in ("links", "joints")):
        creature = complete(creature_from(document))
        say(f"{file} is a valid creature.")
        warnings = advice(creature)
        say(_describe(creature))
    else:
        is_champion = document is None or document.get("genome") is not None
        loaded = read_champion(path) if is_champion else read_config(path)
        say(f"{file} is a valid {'champion' if is_champion else 'config'}.")
        say(_describe(loaded.creature))
        size = loaded.controller.build(loaded.creature).genes.size
        task = f"{loaded.task.type} for {loaded.task.duration:g} s"
        say(f"Controller: {loaded.controller.type}, a genome of {size} values. Task: {task}.")
        if isinstance(loaded, Champion):
            say(f"Reported: {figures(loaded, loaded.speed, loaded.fitness, loaded.score)}.")
        warnings = warnings_about(loaded)
    for warning in warnings:
        log.warning("%s.", warning)


def _find(file: str) -> Path:
    from storage.shipped import locate, shipped

    kinds = [
        kind for kind in ("config", "creature", "champion") if file.casefold() in shipped(kind)
    ]
    return locate(file, kinds[0] if kinds else "config")


def _describe(creature: "Creature") -> str:
    from creatures.geometry import body_length, total_mass

    parts = {
        "link": creature.links,
        "joint": creature.joints,
        "actuator": creature.actuators or (),
        "sensor": creature.sensors or (),
    }
    counts = ", ".join(f"{len(v)} {k}{'s' * (len(v) != 1)}" for k, v in parts.items())
    size = f"{total_mass(creature):.3g} kg, {body_length(creature):.3g} m long"
    return f"{creature.name}: {counts}; {size}."

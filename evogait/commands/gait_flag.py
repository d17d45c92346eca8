"""Turns `--gait NAME` into the config and the settings that it stands for."""

from typing import NamedTuple, get_args

from controllers.rhythm import GaitName, check_gait
from evolution.runs.input_files import locate_config, read_config
from storage.documents import read_document
from storage.errors import InputError, quoted, suggest
from storage.schema import Invalid
from storage.shipped import shipped
from worlds.experiment import USUAL_STRAY

_NO_PHASES = "controller.phases=null"  # a config's own would take the gait's place
_STROLLED = ("walk", "wave")


class Request(NamedTuple):
    """What a command was asked to evolve: its CONFIG, its `--creature` and its `--set` values."""

    config: str
    creature: str | None
    settings: list[str]


def with_gait(request: Request, gait: str | None) -> Request:
    """Add the settings that ask for this gait, and that penalise straying from it.

    If CONFIG is a creature and the gait a walk or a wave, the config is `stroll`, not `sprint`.
    Raises an `InputError` if the body or the controller cannot have the gait.
    """
    if gait is None:
        return request
    (config, creature, settings), name = request, gait.casefold()
    if name not in (names := get_args(GaitName)):
        raise InputError(f"unknown gait {quoted(gait)}; {suggest(name, names)}", file="--gait")
    loaded = read_config(config, settings, creature)
    try:
        if name != "auto":
            check_gait(loaded.creature, name)
    except Invalid as error:
        raise InputError(str(error), file="--gait") from None
    if loaded.controller.type != "rhythm":
        problem = f"needs the controller rhythm, and this config has {loaded.controller.type}"
        raise InputError(f"{problem}; use sprint or stroll, with --creature", file="--gait")
    path = locate_config(config)
    if name in _STROLLED and path.is_file() and read_document(path).get("links") is not None:
        config, creature = str(shipped("config")["stroll"]), str(path)
    weight = f"task.fitness.stray={loaded.task.fitness.stray or USUAL_STRAY}"
    own_order = [] if any("phases" in each.casefold() for each in settings) else [_NO_PHASES]
    return Request(config, creature, [weight, *settings, f"controller.gait={name}", *own_order])

"""Checking flags and arguments: numbers by the rules of a file's keys, and the rest by type."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import Field

from creatures.creature import Creature
from evolution.champion import Champion
from evolution.config import Config, Search
from evolution.runs.outcomes import Run
from storage import limits
from storage.documents import Document
from storage.errors import ArgumentError, InputError
from storage.schema import Integer, S
from storage.validation import validate
from worlds.settings import Duration, Iterations, Rate, TrialCount

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_PATH = (str, os.PathLike)
_CHAMPION = (*_PATH, Champion, Run, Mapping), "a champion, a run, a path or a shipped name"
_RUN = (*_PATH, Run), "a run or its folder"
_TYPES: dict[str, tuple[Any, str]] = {
    "champion": _CHAMPION,
    "champions": _CHAMPION,
    "start": ((*_CHAMPION[0], Iterable), "a champion, or a list of them"),
    "config": (
        (*_CHAMPION[0], Config, Creature),
        "a config or a creature, a dict of its keys, a path or a shipped name",
    ),
    "creature": ((*_PATH, Creature, Mapping), "a creature, a path or a shipped name"),
    "folder": _RUN,
    "runs": _RUN,
    "overrides": (Iterable, 'a dict such as {"world.gravity": 1.6}, or a list of "a.b=VALUE"'),
    "size": (Iterable, 'pixels, such as (1280, 720) or "1280x720"'),
    **dict.fromkeys(("out", "export", "keyframes", "model"), (_PATH, "a path")),
    **dict.fromkeys(("engine", "method", "by", "show", "ground"), (str, "a name")),
    **dict.fromkeys(("fitness", "progress", "report", "on_trace"), (Callable, "a function")),
}
"""An argument's name means the same in every public function."""


class _Arguments(Search):
    steps: Annotated[Integer, Field(ge=1, le=10**9)] | None = None
    workers: Annotated[Integer, Field(ge=1, le=limits.WORKERS)] | None = None
    trials: TrialCount | None = None
    duration: Duration | None = None
    rate: Rate | None = None
    iterations: Iterations | None = None


def check_arguments(**arguments: Any) -> None:
    """Raise `ArgumentError` for a number that breaks its rules. None counts as not given."""
    validate_arguments(_Arguments, arguments)


def validate_arguments(schema: type[S], arguments: dict[str, Any]) -> S:
    """Check arguments as a file's keys would be, and raise `ArgumentError` for the first fault."""
    try:
        return validate(schema, Document(arguments))
    except InputError as error:
        raise ArgumentError(str(error.key[0]), error.problem) from None


def check_types(**arguments: object) -> None:
    """Raise `InputError` for an argument whose type does not suit its name."""
    for name, value in arguments.items():
        kinds, expected = _TYPES[name]
        if isinstance(value, bytes) or not isinstance(value, kinds):
            given = "None" if value is None else f"a value of type {type(value).__name__}"
            raise InputError(f"{name} must be {expected}; got {given}")


def checks_types(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a public function raise InputError for an argument of the wrong type."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checked(*given: Parameters.args, **named: Parameters.kwargs) -> Result:
        for name, value in signature.bind(*given, **named).arguments.items():
            parameter = signature.parameters[name]
            values = value if parameter.kind is parameter.VAR_POSITIONAL else [value]
            for each in values if name in _TYPES and value is not parameter.default else ():
                check_types(**{name: each})
        return function(*given, **named)

    return checked

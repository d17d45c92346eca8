"""The Python API: registering plug-ins, and loading them from files or from another process."""

import inspect
import os
from pathlib import Path
from typing import Any, TypeVar, get_args

from controllers import CONTROLLERS
from evogait.plugins.controller import Controller
from evolution.optimisers import STAGES
from storage import registry
from storage.errors import InputError, quoted
from storage.registry import PluginCode, Registry
from worlds.tasks import TASKS
from worlds.terms import TERMS, FitnessTerm, Role

Kind = TypeVar("Kind", bound=type)
_ACT = "act(parameters, memory, inputs, commands, time, dt)"


def register(kind: Kind) -> Kind:
    """Let files name this controller, task, fitness term or optimiser. Use it as a decorator."""
    home = registry_for(kind)
    if issubclass(kind, Controller):
        _require_choice(kind, "drive", ("position", "torque"))
        act = inspect.getattr_static(kind, "act")
        if not isinstance(act, staticmethod) or len(inspect.signature(kind.act).parameters) != 6:
            raise InputError(f"{kind.__name__} needs a @staticmethod {_ACT}")
    elif issubclass(kind, FitnessTerm):
        _require_choice(kind, "role", get_args(Role))
    home.add(kind)
    return kind


def registry_for(kind: object) -> Registry[Any]:
    """The registry that this class belongs in. Raises `InputError` if it is no plug-in's class."""
    for each in (CONTROLLERS, TASKS, TERMS, STAGES):
        if isinstance(kind, type) and issubclass(kind, each.base):
            return each
    raise InputError(
        "a plug-in is a subclass of evogait.Controller, Task, FitnessTerm or Optimiser;"
        f" got {quoted(kind)}"
    )


def _require_choice(kind: type, name: str, choices: tuple[str, ...]) -> None:
    """Raise `InputError` unless the class's attribute `name` is one of the choices."""
    if (given := getattr(kind, name, None)) not in choices:
        listed = ", ".join(choices)
        raise InputError(f"{kind.__name__}.{name} must be one of {listed}; got {quoted(given)}")


def load_plugins(*plugins: str | os.PathLike[str] | PluginCode) -> None:
    """Load plug-in files, as `--plugin` does, or what `loaded_plugins` gave in another process.

    Loading a file again does nothing unless it has been edited.
    """
    for plugin in plugins:
        if isinstance(plugin, PluginCode):
            registry.load_code([plugin])
        elif isinstance(plugin, str | os.PathLike):
            registry.load_file(Path(plugin))
        else:
            raise InputError(f"each plug-in must be the path of a .py file; got {quoted(plugin)}")


def loaded_plugins() -> tuple[PluginCode, ...]:
    """This process's plug-ins, as the `initargs` of a pool with `initializer=load_plugins`."""
    return registry.code_of(registry.plugins())

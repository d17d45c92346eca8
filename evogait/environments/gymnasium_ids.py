"""Registering the environments without importing Gymnasium.

`gymnasium.make("evogait:Biped-v0")` imports evogait and expects it to register them. That import
does nothing if evogait came first, so then they are registered as soon as Gymnasium is imported.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from storage.shipped import shipped

EPISODE_STEPS = 1000


def environment_id(creature: str) -> str:
    """The Gymnasium id of a shipped creature, such as "Biped-v0"."""
    return f"{creature.title().replace('-', '')}-v0"


def _register(gymnasium: Any) -> None:
    """Register an environment for each shipped creature, and `Creature-v0` for any other."""
    bodies = {environment_id(name): str(path) for name, path in shipped("creature").items()}
    for name, body in [("Creature-v0", None), *bodies.items()]:
        if name not in gymnasium.registry:
            gymnasium.register(
                name,
                entry_point="evogait.environments.single:CreatureEnv",
                vector_entry_point="evogait.environments.vector:CreatureVectorEnv",
                max_episode_steps=EPISODE_STEPS,
                kwargs={"creature": body},
            )


class _Watcher:
    """An import hook that lets Gymnasium load as usual, and then registers."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Find Gymnasium as Python would, with a loader that registers after the import."""
        if name != "gymnasium":
            return None
        finders: list[Any] = [each for each in sys.meta_path if not isinstance(each, _Watcher)]
        found = (
            each.find_spec(name, path, target) for each in finders if hasattr(each, "find_spec")
        )
        spec = next(filter(None, found), None)
        if spec and spec.loader:
            spec.loader = _ThenRegister(spec.loader)
        return spec


class _ThenRegister:
    """Stands in for Gymnasium's loader, to register the environments once it has loaded."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        """Give Gymnasium its own loader back, load it, and register the environments."""
        assert module.__spec__
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)


def register_environments() -> None:
    """Register the environments now if Gymnasium is loaded, and otherwise when it is imported."""
    if hasattr(sys.modules.get("gymnasium"), "register"):
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _Watcher())

"""The Python API: importing MuJoCo models."""

import os
from importlib.util import find_spec
from pathlib import Path

from creatures.creature import Creature
from storage.errors import missing_extra


def import_mjcf(model: str | os.PathLike[str]) -> tuple[Creature, tuple[str, ...]]:
    """A planar MJCF file as a creature, and notes of what was dropped or approximated."""
    if find_spec("mujoco") is None:
        raise missing_extra("Importing a MuJoCo model", "mujoco")
    from creatures.mjcf.convert import read_mjcf

    return read_mjcf(Path(model))

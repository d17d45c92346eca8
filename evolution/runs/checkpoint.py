"""A run's state as one file: a numpy archive, whose JSON heading refers to its arrays by name."""

import json
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, with_config

from evolution.config import Config
from evolution.platforms import this_platform
from evolution.runs import checkpoint_v1, checkpoint_v2
from evolution.search.state import SearchState
from storage.documents import Document
from storage.errors import MissingPluginError
from storage.validation import validate
from storage.versions import CURRENT, check_version
from storage.writing import atomic_file

_ARRAY, _BYTES = "$array", "$bytes"  # in the heading, {"$array": NAME} stands for that array


class Damaged(Exception):
    """The checkpoint is missing, cut short or corrupt."""


@with_config(ConfigDict(arbitrary_types_allowed=True))
@dataclass
class Checkpoint:
    """All that is saved so that a run can be resumed."""

    state: SearchState
    custom_fitness: str | None = None  # the function's name
    notes: dict[str, bytes] = field(default_factory=dict)  # of a generation or finals under way
    platform: dict[str, str] = field(default_factory=this_platform)


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    """Store a checkpoint. Its state may be any tree of dataclasses, tuples, arrays and numbers."""
    arrays: dict[str, Any] = {}

    def as_json(value: object) -> object:
        """What JSON should hold for a value. An array or bytes go into `arrays`, under a name."""
        name = str(len(arrays))
        if isinstance(value, np.ndarray):
            arrays[name] = value
            return {_ARRAY: name}
        if isinstance(value, bytes):
            arrays[name] = np.frombuffer(value, np.uint8)
            return {_BYTES: name}
        return value.plain() if isinstance(value, Config) else vars(value)

    data = {"format": CURRENT["checkpoint"], **vars(checkpoint), "platform": this_platform()}
    heading = json.dumps(data, default=as_json).encode()
    with atomic_file(path) as file:
        np.savez(file, heading=np.frombuffer(heading, np.uint8), **arrays)


def read_checkpoint(path: Path) -> Checkpoint:
    """Read a checkpoint of any format so far. Raises `Damaged` unless it is whole."""

    def from_json(value: dict[str, Any]) -> Any:
        if _BYTES in value:
            return arrays[value[_BYTES]].tobytes()
        return arrays[value[_ARRAY]] if _ARRAY in value else value

    try:
        with path.open("rb") as file:
            if zipfile.ZipFile(file).testzip():
                raise zipfile.BadZipFile("a checksum is wrong")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
        data = dict(json.loads(arrays["heading"].tobytes(), object_hook=from_json))
    except Exception as error:  # a broken archive fails in many ways
        raise Damaged(getattr(error, "strerror", None) or str(error)[:80] or "cut short") from None
    check_version(Document({"format": data.get("format")}, path), "checkpoint")
    try:
        if data["format"] == 1:
            data = checkpoint_v1.migrated(data, arrays)
        if data["format"] <= 2:
            data = checkpoint_v2.migrated(data)
        config = validate(Config, Document(data["state"]["config"]))
        return _schema().validate_python(data | {"state": data["state"] | {"config": config}})
    except MissingPluginError as error:
        raise MissingPluginError(error.problem, file=path.parent) from None
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise Damaged(f"a part is missing or wrong: {error}") from None


@cache
def _schema() -> TypeAdapter[Checkpoint]:
    return TypeAdapter(Checkpoint)

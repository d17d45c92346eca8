"""A search's state as one file: a numpy archive of plain arrays, and a JSON heading."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from evolution.config import Config
from evolution.schedule import Schedule
from evolution.search import SearchState
from storage.documents import Document
from storage.schema import validate
from storage.versions import CURRENT, check_version
from storage.writing import atomic_file

_GROUPS = ("memory", "optimiser", "archive")


class Damaged(Exception):
    """The checkpoint is missing, cut short or corrupt."""


def write_checkpoint(path: Path, state: SearchState, log_sizes: dict[str, int]) -> None:
    """`log_sizes` says how many bytes of each growing file belong to this state."""
    heading = {
        "format": CURRENT["checkpoint"],
        "config": state.config.plain(),
        "schedule": asdict(state.schedule),
        "totals": state.totals,
        "log_sizes": log_sizes,
    }
    arrays: dict[str, Any] = {
        f"{group}.{name}": values
        for group in _GROUPS
        for name, values in getattr(state, group).items()
    }
    with atomic_file(path) as file:
        np.savez(file, heading=np.frombuffer(json.dumps(heading).encode(), np.uint8), **arrays)


def read_checkpoint(path: Path) -> tuple[SearchState, dict[str, int]]:
    try:
        with path.open("rb") as file:
            if zipfile.ZipFile(file).testzip():
                raise zipfile.BadZipFile("a checksum is wrong")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
        heading = json.loads(arrays.pop("heading").tobytes())
    except Exception as error:  # a broken archive fails in many ways
        raise Damaged(getattr(error, "strerror", None) or str(error)) from None
    check_version(Document(heading, path), "checkpoint")
    config = validate(Config, Document(heading["config"], path))
    state = SearchState(config, Schedule(**heading["schedule"]), totals=heading["totals"])
    for key, values in arrays.items():
        group, _, name = key.partition(".")
        getattr(state, group)[name] = values
    return state, heading["log_sizes"]

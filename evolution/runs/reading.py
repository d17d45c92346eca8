"""Reads a run's settings, report and logs from its folder, which takes no lock."""

import contextlib
import os
from collections.abc import Container
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from evolution.config import Config
from evolution.lineage import Individual
from evolution.optimisers.body_archive import Elite, Scores
from evolution.runs.checkpoint import Damaged, read_checkpoint
from evolution.runs.input_files import read_config
from evolution.runs.logs import read_log
from evolution.search.staged import Generation
from numerics.records import Floats
from storage.documents import read_document
from storage.errors import InputError
from storage.manifest import latest_path
from storage.run_layout import (
    A_STUDY,
    BEST_GENOMES,
    BODIES,
    CHECKPOINTS,
    CONFIG,
    HISTORY,
    LINEAGE,
    REPORT,
    is_run,
    is_study,
)
from storage.versions import check_version

SCORE_COLUMNS = "worth", "fitness", "speed", "score"  # of bodies.csv, in the order of `Scores`


def genome_columns(size: int) -> list[str]:
    return [f"g{index}" for index in range(size)]


def require_run(path: Path) -> None:
    """Raise `InputError` unless this is a run's folder, in a format that can be read."""
    if not is_run(path):
        if is_study(path):
            cause = A_STUDY
        elif os.path.isdir(path):  # noqa: PTH112 (never raises)
            cause = f"it has no checkpoint, and no {CONFIG} with a {HISTORY}"
        else:
            cause = "it is a file" if os.path.lexists(path) else "there is no such folder"
        raise InputError(f"not a run folder: {cause}", file=path)
    read_report(path)


def stored_config(path: Path) -> Config:
    """A run's settings, even if its config.yaml is damaged."""
    require_run(path)
    for name in CHECKPOINTS:
        with contextlib.suppress(Damaged):
            return read_checkpoint(path / name).state.config
    return read_config(latest_path(path, CONFIG))


def read_report(path: Path) -> dict[str, Any]:
    """The data in a run's report.

    Empty if the report is missing or damaged: a resumed run writes it again.
    """
    try:
        document = read_document(latest_path(path, REPORT))
    except InputError:
        return {}
    check_version(document, "run")
    if isinstance(audit := document.data.get("audit"), dict):
        for key in ("failed_checks", "advice", "unchecked", "notes"):  # 0.1 stored none of these
            audit.setdefault(key, [])
    return document.data


def read_history(folder: Path) -> list[Generation]:
    """The rows of a run's history.csv."""
    require_run(folder)
    kinds = get_type_hints(Generation)

    def parse(row: dict[str, str]) -> Generation:
        return Generation(*(kind(row[name]) for name, kind in kinds.items()))

    return list(read_log(latest_path(folder, HISTORY), parse))


def read_best_genomes(folder: Path, size: int) -> dict[int, Floats]:
    """The best genome of each generation, by its number. Each must have `size` values."""
    require_run(folder)
    columns = genome_columns(size)

    def parse(row: dict[str, str]) -> tuple[int, Floats]:
        genome = np.array([row[column] for column in columns], float)
        if f"g{size}" in row or not ((genome >= 0) & (genome <= 1)).all():
            raise ValueError
        return int(row["generation"]), genome

    return dict(read_log(latest_path(folder, BEST_GENOMES), parse))


def read_lineage(folder: Path) -> list[Individual]:
    """The rows of a run's lineage.csv. Empty if no stage has recorded any."""
    require_run(folder)

    def parse(row: dict[str, str]) -> Individual:
        parents = tuple(map(int, row["parents"].split()))
        rest = int(row["generation"]), row["operator"], float(row["fitness"])
        return Individual(int(row["id"]), parents, *rest)

    path = latest_path(folder, LINEAGE)
    return list(read_log(path, parse)) if path.exists() else []


def read_bodies(folder: Path, ids: Container[int]) -> list[Elite]:
    """The rows of bodies.csv that have these ids, as elites whose niche is left empty."""

    def parse(row: dict[str, str]) -> Elite:
        scores = Scores(*(float(row[name]) for name in SCORE_COLUMNS))
        return Elite(int(row["id"]), niche=(), body=row["genome"], scores=scores)

    path = latest_path(folder, BODIES)
    return [each for each in read_log(path, parse) if each.id in ids] if path.exists() else []

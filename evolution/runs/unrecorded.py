"""Telling which files are evogait's own in a run's folder that has no manifest.

Releases up to 0.2.0 kept none. A file counts if it has a name that the run writes, and is laid out
exactly as evogait writes it. An edit may escape that, so the manifest keeps a copy of such a file.
"""

import contextlib
import csv
import json
import re
from collections.abc import Callable
from pathlib import Path

import yaml

from evolution.config import Config
from evolution.runs.input_files import read_champion
from evolution.runs.zoo import is_zoo_column, member_names
from storage import run_layout as layout
from storage.errors import InputError
from storage.manifest import Manifest
from storage.writing import json_text, yaml_text

_TABLES = (
    *(layout.HISTORY, layout.BEST_GENOMES, layout.POPULATION),
    *(layout.LINEAGE, layout.BODIES, layout.ZOO_TABLE),
)
_LOG_COLUMN = re.compile(
    r"generation|stage|method|(best|median)_(fitness|speed|score)|diversity|trials|steps|blew_up"
    r"|g\d+|id|parents|operator|worth|genome"
)


def presume_own_files(manifest: Manifest, config: Config, same_settings: bool) -> None:
    """Enter in a blank manifest the files that look as the run with this config wrote them.

    `same_settings` tells whether config.yaml still has the run's settings.
    """
    folder = manifest.folder
    gaits = [path.name for path in folder.glob("gait-*.json")]
    champions = [
        layout.CHAMPION,
        *(name for name in gaits if re.fullmatch(r"gait-\d+\.json", name)),
    ]
    with contextlib.suppress(InputError):
        champions += [f"{layout.ZOO}/{name}.json" for name in member_names(folder)]
    for name in (*champions, *_TABLES, layout.REPORT, *[layout.CONFIG] * same_settings):
        with contextlib.suppress(InputError):
            path = folder / name
            as_written = is_laid_out_as_written(path, _is_runs_column)
            if as_written and (name not in champions or _is_of(path, config)):
                manifest.presume(name)


def is_laid_out_as_written(path: Path, is_own_column: Callable[[str], bool]) -> bool:
    """Whether this JSON, YAML or CSV file is there, and has exactly evogait's own layout."""
    try:
        text = path.read_bytes().decode()
        if path.suffix == ".json":
            return text == json_text(json.loads(text)) + "\n"
        if path.suffix == ".yaml":
            return text == yaml_text(yaml.safe_load(text))
        whole_lines = text.split("\n")[:-1]  # a crash may have cut the last one short
        heading, *rows = list(csv.reader(whole_lines)) or [[]]
    except (OSError, ValueError, csv.Error, yaml.YAMLError):
        return False
    known = all(map(is_own_column, heading))
    return known and "\r" not in text and all(len(row) == len(heading) for row in rows)


def _is_runs_column(name: str) -> bool:
    """Whether evogait writes a column of this name in one of a run's tables."""
    return bool(_LOG_COLUMN.fullmatch(name) or is_zoo_column(name))


def _is_of(path: Path, config: Config) -> bool:
    """Whether the champion in this file has the run's world, and its body unless that evolves."""
    champion = read_champion(path)
    same_body = champion.creature == config.creature or config.search.budget is not None
    return same_body and champion.world == config.world

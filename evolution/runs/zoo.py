"""A run's zoo: `zoo/` holds ordinary champions, and zoo.csv has a row of figures for each.

Each member has its own body, so a zoo may hold one creature's gaits or many creatures.
"""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evolution.analysis.measures import MEASURES
from evolution.champion import Champion
from evolution.optimisers.zoo_stage import COST, ZooAxis, zoo_stage
from evolution.runs.input_files import read_champion
from storage import limits
from storage.errors import InputError, quoted
from storage.manifest import latest_path
from storage.run_layout import ZOO, ZOO_TABLE
from storage.tables import CsvTable, table_text
from storage.text import read_text
from storage.writing import csv_text
from worlds.terms import TERMS

AUDITED = "passed_audit"  # a column that a zoo of bodies has
_WORDS = ("name", "creature", "gait")  # the columns before the figures
_FIGURES = ("fitness", "score", COST, "links", "mass", "id", "falls", AUDITED)


@dataclass(frozen=True)
class ZooMember:
    """One of the champions of a run's zoo."""

    name: str
    """Of its file in zoo/, without `.json`."""
    gait: str
    """Its gait's name, as `evaluate` gives it."""
    figures: Mapping[str, float]
    """The numbers in its row of zoo.csv."""
    champion: Champion = field(repr=False)


def axes_of(zoo: Sequence[ZooMember]) -> tuple[ZooAxis, ...]:
    """The columns by which its search told the members apart, or else its first two."""
    champion, columns = zoo[0].champion, list(zoo[0].figures)
    stage = champion.search and zoo_stage(champion.search.stages)
    axes = stage.axes(champion) if stage else ()
    if axes and all(axis.column in columns for axis in axes):
        return axes
    return tuple(map(ZooAxis, columns[:2]))


def zoo_table(zoo: Sequence[ZooMember]) -> str:
    """The text of zoo.csv. The members must have the same figures."""
    columns = list(zoo[0].figures) if zoo else []
    rows: list[list[object]] = [[*_WORDS, *map(csv_text, columns)]]
    for member in zoo:
        words = member.name, member.champion.creature.name, member.gait
        rows.append([*map(csv_text, words), *(member.figures[name] for name in columns)])
    return table_text(rows)


def is_zoo_column(name: str) -> bool:
    """Whether evogait writes such a column in zoo.csv."""
    return name in (*_WORDS, *_FIGURES, *MEASURES, *TERMS)


def read_zoo(folder: Path) -> tuple[ZooMember, ...]:
    """The members of a run's zoo. Empty if the run has no zoo.csv."""
    return tuple(
        ZooMember(name, gait, figures, read_champion(folder / ZOO / f"{name}.json"))
        for name, gait, figures in _read_rows(folder)
    )


def member_names(folder: Path) -> list[str]:
    """The names in a run's zoo.csv, whether or not their files are there."""
    return [name for name, _, _ in _read_rows(folder)]


def _read_rows(folder: Path) -> list[tuple[str, str, dict[str, float]]]:
    """Each member's name, gait and figures. Columns that the user has added are passed over."""
    path = latest_path(folder, ZOO_TABLE)
    if not path.exists():
        return []
    text, table = read_text(path, limits.JSON_BYTES), None
    try:
        table = CsvTable(io.StringIO(text))
        if not set(_WORDS) <= set(table.columns):
            raise ValueError(f"it must have the columns {','.join(_WORDS)}")
        columns = [name for name in table.columns if is_zoo_column(name)]
        return [_parsed(columns, row) for row in table]
    except (csv.Error, ValueError) as error:
        line = table.line if table else 1
        raise InputError(f"this table is damaged: {error}", file=path, line=line) from None


def _parsed(columns: Sequence[str], row: Mapping[str, str]) -> tuple[str, str, dict[str, float]]:
    """A row's name, gait and figures. Raises `ValueError` if the row is damaged."""
    if lacking := [column for column in columns if column not in row]:
        raise ValueError(f"the row has {len(row)} cells, and none for {quoted(lacking[0])}")
    name = row["name"]
    if name != Path(name).name:
        raise ValueError(f"{quoted(name)} is not the name of a file in {ZOO}")
    figures = {column: float(row[column]) for column in columns if column not in _WORDS}
    if len(figures) < 2 or not all(map(math.isfinite, figures.values())):
        raise ValueError("a row needs two figures or more, all finite")
    return name, row["gait"], figures

"""A run's zoo: `zoo/` holds ordinary champions, and zoo.csv has a row of figures for each.

Each member has its own body, so a zoo may hold one creature's gaits or many creatures.
"""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evolution.optimisers.zoo_stage import ZooAxis, zoo_stage
from evolution.runs.champion import Champion
from evolution.runs.input_files import read_champion
from storage import limits
from storage.errors import InputError, quoted
from storage.run_layout import ZOO, ZOO_TABLE
from storage.text import read_text
from storage.writing import csv_text, file_stem, write_error, write_text

_WORDS = ("name", "creature", "gait")  # the columns before the figures
_OWN_NAME = re.compile(r"\d{2,}-.*")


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


def numbered(members: Iterable[tuple[str, Mapping[str, float], Champion]]) -> tuple[ZooMember, ...]:
    """Members from each one's gait, figures and champion, named in order: 01-walk, 02-trot."""
    rows = list(members)
    digits = max(len(str(len(rows))), 2)
    return tuple(
        ZooMember(f"{number:0{digits}}-{file_stem(row[0])}", *row)
        for number, row in enumerate(rows, 1)
    )


def axes_of(zoo: Sequence[ZooMember]) -> tuple[ZooAxis, ...]:
    """The columns by which its search told the members apart, or else its first two."""
    champion, columns = zoo[0].champion, list(zoo[0].figures)
    stage = champion.search and zoo_stage(champion.search.stages)
    axes = stage.axes(champion) if stage else ()
    if axes and all(axis.column in columns for axis in axes):
        return axes
    return tuple(map(ZooAxis, columns[:2]))


def write_zoo(folder: Path, zoo: Sequence[ZooMember]) -> None:
    """Write each member's champion to zoo/, and the table to zoo.csv.

    The members must have the same figures. The files of an attempt that was cut off are removed.
    """
    try:
        (folder / ZOO).mkdir(exist_ok=True)
        for path in [*(folder / ZOO).glob("*.json"), *(folder / ZOO).glob(".*.partial")]:
            if _OWN_NAME.fullmatch(path.stem) or path.suffix == ".partial":
                path.unlink()
    except OSError as error:
        raise write_error(folder / ZOO, error) from None
    for member in zoo:
        member.champion.save(folder / ZOO / f"{member.name}.json")
    write_zoo_table(folder, zoo)


def write_zoo_table(folder: Path, zoo: Sequence[ZooMember]) -> None:
    columns = list(zoo[0].figures) if zoo else []
    writer = csv.writer(table := io.StringIO(), lineterminator="\n")
    writer.writerow([*_WORDS, *map(csv_text, columns)])
    for member in zoo:
        words = member.name, member.champion.creature.name, member.gait
        writer.writerow([*map(csv_text, words), *(member.figures[name] for name in columns)])
    write_text(folder / ZOO_TABLE, table.getvalue())


def read_zoo(folder: Path) -> tuple[ZooMember, ...]:
    """The members of a run's zoo. Empty if the run has no zoo.csv."""
    path = folder / ZOO_TABLE
    if not path.exists():
        return ()
    rows = csv.reader(io.StringIO(read_text(path, limits.JSON_BYTES)))
    try:
        columns = [name.strip() for name in next(rows, [])]
        if tuple(columns[: len(_WORDS)]) != _WORDS:
            raise ValueError(f"its first columns must be {','.join(_WORDS)}")
        cells = [_parsed(columns, row) for row in rows if "".join(row).strip()]
    except (csv.Error, ValueError) as error:
        raise InputError(f"this table is damaged: {error}", file=path, line=rows.line_num) from None
    return tuple(
        ZooMember(name, gait, figures, read_champion(folder / ZOO / f"{name}.json"))
        for name, gait, figures in cells
    )


def _parsed(columns: Sequence[str], row: Sequence[str]) -> tuple[str, str, dict[str, float]]:
    if len(row) != len(columns):
        raise ValueError(f"the row has {len(row)} cells, and the heading {len(columns)}")
    name, _, gait = (cell.strip() for cell in row[: len(_WORDS)])
    if name != Path(name).name:
        raise ValueError(f"{quoted(name)} is not the name of a file in {ZOO}")
    figures = dict(zip(columns[len(_WORDS) :], map(float, row[len(_WORDS) :]), strict=True))
    if len(figures) < 2 or not all(map(math.isfinite, figures.values())):
        raise ValueError("a row needs two figures or more, all finite")
    return name, gait, figures

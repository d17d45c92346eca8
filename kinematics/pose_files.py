"""Reads targets from CSV as spreadsheets save it, and writes solutions back to CSV."""

import csv
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numerics.records import Floats
from storage.errors import InputError, quoted, suggest
from storage.schema import Invalid, parse_number
from storage.tables import table_text
from storage.text import read_text, unfenced
from storage.writing import csv_text, write_text

log = logging.getLogger("evogait")
POSITION = ("x", "y", "z")
ORIENTATION = ("qw", "qx", "qy", "qz")
_EULER = ("roll", "pitch", "yaw", "rx", "ry", "rz")  # ignoring these would drop half the goal
_MOST_BYTES = 500_000_000
_LARGEST = 1e11
_HEADER_WITHIN = 30  # lines; titles and notes may come before it
_LONGEST_LINE = 50_000  # characters of a header or a title that are looked at
_DELIMITERS = ",;\t| "
_UNIT = re.compile(r"(.*?)\s*[(\[]\s*(.*?)\s*[)\]]")
_COMMENT = re.compile(r"#($|[\s\d.+-])")  # but not a spreadsheet's #N/A, which must not lose a row
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*")
_SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|average|mean)\s*:?", re.IGNORECASE)
_LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_TIMES = {"s": 1.0, "ms": 0.001}
_FORMS = "x,y,z,qw,qx,qy,qz, or x,y,z, or qw,qx,qy,qz"


class Targets(NamedTuple):
    """The targets that a CSV file holds, in m and s."""

    goals: dict[str, Floats]  # for each tip, rows of 3, 4 or 7 numbers
    times: Floats | None  # a path has them
    lines: list[int]  # where each row is in the file


class _PoseColumn(NamedTuple):
    """A column's place and title in the header, and the factor that turns it into m or s."""

    place: int
    title: str
    scale: float


def read_targets(path: Path, tips: Sequence[str]) -> Targets:
    """Read the targets for these tips from a CSV file.

    With several tips, the columns go by TIP.x, TIP.qw and so on.
    """
    lines = unfenced(read_text(path, _MOST_BYTES)).split("\n")
    above, delimiter = _find_header(lines, path)
    lines[above] = lines[above].lstrip("# ")  # as numpy.savetxt writes it
    rows = _rows(lines, above, delimiter, path)
    header_line, header = next(rows)
    columns = _columns(header, tips, path, header_line)
    layouts = {tip: _layout(columns, tip, len(tips) > 1, path, header_line) for tip in tips}
    places = sorted(column.place for column in columns.values())
    below = [(line, cells) for line, cells in rows if cells != header]
    numbered = [row for row in below if not _is_comment(row[1], places, len(header))]
    skipped = [(line, _cells(text, delimiter)) for line, text in enumerate(lines[:above], 1)]
    skipped += [row for row in below if _is_comment(row[1], places, len(header))]
    _warn_of_skipped(skipped, len(places), path)
    if not numbered:
        raise InputError("has a header, and no targets below it", file=path, line=header_line)
    width = len(header)
    for line, cells in numbered:
        if any(cells[width:]):
            problem = f"has {len(cells)} values, and the header has {width}"
            hint = "; with decimal commas, separate by semicolons" if delimiter == "," else ""
            raise InputError(problem + hint, file=path, line=line)
    _check_ends(numbered, places, path)
    values = {key: _numbers(numbered, column, path) for key, column in columns.items()}
    targets = Targets(
        {tip: np.column_stack([values[tip, part] for part in layouts[tip]]) for tip in tips},
        values.get(("", "t")),
        [line for line, _ in numbered],
    )
    _check_values(targets, path)
    return targets


def _split(lines: Sequence[str], delimiter: str) -> Any:
    """Return a CSV reader over these lines. If spaces delimit, a run of them counts as one."""
    return csv.reader(
        map(str.strip, lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
    )


def _cells(line: str, delimiter: str) -> list[str]:
    return next(_split([line[:_LONGEST_LINE]], delimiter))


def _count_numbers(cells: Sequence[str]) -> int:
    """Count the cells that look like a number, ignoring any `#` or `'` before it."""
    return sum(bool(_NUMBER.fullmatch(cell.lstrip("#' "))) for cell in cells)


def _is_comment(cells: list[str], places: list[int], width: int) -> bool:
    """Tell whether a row is a comment, which begins with `#`.

    If column 0 is not among `places`, the columns that are read, `#1` there may be a label. It is
    one if the row fits the header's `width` and has a number in one of those columns.
    """
    if not _COMMENT.match(cells[0]):
        return False
    fits = 0 not in places and places[-1] < len(cells) and not any(cells[width:])
    return not (fits and _count_numbers([cells[place] for place in places]))


def _warn_of_skipped(rows: list[tuple[int, list[str]]], needed: int, path: Path) -> None:
    """Warn if a skipped row has enough numbers to be a target. Titles and notes pass in silence."""
    if lines := [line for line, cells in rows if _count_numbers(cells) >= needed]:
        which = f"this row of numbers{f' and {len(lines) - 1:,} more' * (len(lines) > 1)}"
        problem = f"skipping {which}: a target comes below the header, with no # before it"
        log.warning("%s", InputError(problem, file=path, line=lines[0]))


def _check_ends(rows: list[tuple[int, list[str]]], places: list[int], path: Path) -> None:
    """Refuse a first row of units, and warn of a last row of sums, as spreadsheets may have."""
    line, cells = rows[0]
    words = {cells[place].strip("()[]") for place in places if place < len(cells)}
    if words and words <= {*_LENGTHS, *_TIMES, "-", ""} and any(words):
        problem = "this looks like a row of units; remove it, and put any in the header: x (mm)"
        raise InputError(problem, file=path, line=line)
    line, cells = rows[-1]
    if label := next(filter(_SUMMARY.fullmatch, cells), None):
        problem = f"the row {quoted(label)} is taken as a target; remove it if it sums up the rest"
        log.warning("%s", InputError(problem, file=path, line=line))


def _title(cell: str) -> tuple[str, str, str]:
    """Split a title into tip, part and unit: `Left_Hand.X (mm)` is (left_hand, x, mm)."""
    text = (
        unicodedata.normalize("NFKC", cell)
        .replace("\u200b", "")
        .strip("#'\" \t\n\ufeff")
        .casefold()
    )
    with_unit = _UNIT.fullmatch(text)
    name, unit = with_unit.groups() if with_unit else (text, "")
    tip, _, part = name.rpartition(".")
    return tip, "t" if part == "time" else part, unit


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """Return the index of the first line that names two or more pose columns, and its delimiter."""
    filled = [index for index, line in enumerate(lines) if line.strip(_DELIMITERS)]
    if not filled:
        raise InputError("the file is empty", file=path)
    for index in filled[:_HEADER_WITHIN]:
        known = {}
        for delimiter in _DELIMITERS:
            parts = [_title(cell)[1] for cell in _cells(lines[index], delimiter)]
            count = sum(part in POSITION + ORIENTATION for part in parts)
            # Split at spaces, a sentence may name x and y too; so only one other word is allowed.
            known[delimiter] = count if delimiter != " " or count >= len(parts) - 1 else 0
        delimiter = max(known, key=known.__getitem__)
        if known[delimiter] >= 2:
            return index, delimiter
    raise InputError(f"expected a header: {_FORMS}", file=path, line=filled[0] + 1)


def _rows(
    lines: list[str], above: int, delimiter: str, path: Path
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row that is not blank, from the header on."""
    reader = _split(lines[above:], delimiter)
    last = above  # the line on which the row before ended
    try:
        for row in reader:
            first, last = last + 1, above + reader.line_num
            if last > first and _swallows_rows(lines[first - 1 : last], delimiter):
                problem = 'a quote (") opens here and takes in the rows below; close it'
                raise InputError(problem, file=path, line=first)
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield last, cells
    except csv.Error as error:
        raise InputError(
            f"not valid CSV: {error}", file=path, line=above + reader.line_num
        ) from None


def _swallows_rows(lines: list[str], delimiter: str) -> bool:
    """Tell whether a quoted cell that runs over these lines has taken in rows of targets.

    A note may run over several lines, but only one of them holds a target.
    """
    targets = sum(_count_numbers(line.split(delimiter)) >= len(POSITION) for line in lines)
    return targets > (0 if _COMMENT.match(lines[0].strip()) else 1)


def _columns(
    header: list[str], tips: Sequence[str], path: Path, line: int
) -> dict[tuple[str, str], _PoseColumn]:
    """Map each (tip, part) to its column of the header, and warn of columns that are ignored."""
    owners = {tip.casefold(): tip for tip in tips} | ({"": tips[0]} if len(tips) == 1 else {})
    columns, ignored = {}, []
    for place, title in enumerate(header):
        tip, part, unit = _title(title)
        if (tip, part) == ("", "t"):
            key, scales = ("", "t"), _TIMES
        elif tip in owners and part in POSITION + ORIENTATION:
            key, scales = (owners[tip], part), _LENGTHS if part in POSITION else {}
        elif part in _EULER:
            problem = f"{quoted(title)} is not read; give a quaternion as qw,qx,qy,qz"
            raise InputError(problem, file=path, line=line)
        else:
            ignored += [title] if title else []
            continue
        if key in columns:
            raise InputError(f"the column {quoted(title)} is given twice", file=path, line=line)
        if unit and unit not in scales:
            hint = suggest("", scales) if scales else "remove it"
            raise InputError(f"{quoted(title)} has an unknown unit; {hint}", file=path, line=line)
        columns[key] = _PoseColumn(place, title, scales.get(unit, 1.0))
    if ignored and columns:
        problem = f"ignoring the columns {quoted(', '.join(ignored))}; poses go by {_FORMS}"
        log.warning("%s", InputError(problem, file=path, line=line))
    return columns


def _layout(
    columns: dict[tuple[str, str], _PoseColumn], tip: str, several: bool, path: Path, line: int
) -> list[str]:
    """Return the parts that make up a tip's goal, and refuse a header that lacks any of them."""
    groups = [g for g in (POSITION, ORIENTATION) if any((tip, part) in columns for part in g)]
    parts = [part for group in groups or [POSITION] for part in group]
    missing = [f"{tip}.{part}" if several else part for part in parts if (tip, part) not in columns]
    if missing:
        problem = f"the header lacks {', '.join(missing)}; a tip takes {_FORMS}"
        raise InputError(problem, file=path, line=line)
    return parts


def _numbers(rows: list[tuple[int, list[str]]], column: _PoseColumn, path: Path) -> Floats:
    """Read one column as numbers, in m or s where it has a unit.

    A comma within a cell is a decimal comma, since poses are too small for thousands.
    """
    numbers = []
    for line, cells in rows:
        cell = cells[column.place].lstrip("'") if column.place < len(cells) else ""
        try:
            if column.scale != 1 and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
                raise Invalid(f"{quoted(cell)} could be thousands or a decimal; write it plainly")
            plain = cell.replace(",", ".") if "." not in cell and cell.count(",") == 1 else cell
            numbers.append(parse_number(plain or None))
            if abs(numbers[-1]) > _LARGEST:
                raise Invalid(f"must be within ±{_LARGEST:g}")
        except Invalid as error:
            raise InputError(str(error), file=path, line=line, key=(column.title,)) from None
    return column.scale * np.array(numbers)


def _check_values(targets: Targets, path: Path) -> None:
    """Refuse a zero quaternion, or a time that is no later than the one before it."""
    for goal in targets.goals.values():
        zero = np.linalg.norm(goal[:, -4:], axis=1) <= 1e-9
        if goal.shape[1] > 3 and zero.any():
            problem = "a zero quaternion is no rotation; for none, write qw = 1 and the rest 0"
            raise InputError(problem, file=path, line=targets.lines[zero.argmax()])
    if targets.times is not None and (early := np.diff(targets.times) <= 0).any():
        row = int(early.argmax())
        problem = f"must be later than the {targets.times[row]:g} s of the row before"
        raise InputError(problem, file=path, line=targets.lines[row + 1], key=("t",))


def write_solutions(
    path: Path, joints: Sequence[str], values: Floats, solved: NDArray[np.bool_]
) -> None:
    """Write a CSV file with a row of joint values for each target, in order.

    No value is rounded, so none leaves its limits.
    """
    rows = ([*row, int(flag)] for row, flag in zip(values.tolist(), solved, strict=True))
    write_text(path, table_text([[*map(csv_text, joints), "solved"], *rows]))

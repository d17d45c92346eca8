"""A run's logs: the tables that grow with each generation, such as history.csv."""

import contextlib
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from storage.errors import InputError
from storage.manifest import Manifest
from storage.tables import CsvTable, table_text

Row = TypeVar("Row")


class Log:
    """Writes one log. Its first column holds a number that rises, such as the generation's.

    A log that the user has changed stays as it is, and its rows are carried on in a new file.
    """

    def __init__(self, manifest: Manifest, name: str, columns: Sequence[str]) -> None:
        self._manifest, self._name, self._columns = manifest, name, columns
        self._queued: list[Sequence[object]] = []
        self._last = 0  # the number of the last row to keep
        self._size = 0  # bytes, as far as the end of that row

    @property
    def path(self) -> Path:
        return self._manifest.path_of(self._name)

    @property
    def is_begun(self) -> bool:
        """Whether it has a file, or rows for one."""
        return bool(self._queued) or self.path.exists()

    def rewind(self, number: int) -> int:
        """Go back to the row of this number, and return the last number that it has up to there.

        Later rows are from before a crash, and are made again. The next `save` drops them.
        """
        self._last = number
        if self._manifest.is_unchanged(self._name):
            self._size, last = _extent(self.path, number)
            return last
        return max((int(row[0]) for row in self._readable_rows()), default=0)

    def add(self, rows: Iterable[Sequence[object]]) -> None:
        """Queue rows for the next `save`."""
        self._queued += rows

    def save(self) -> None:
        """Append the queued rows, or write the log anew with them if it is new or was edited."""
        if self._size and self._manifest.is_unchanged(self._name):
            data = table_text(self._queued).encode()
            self._manifest.append(self._name, data, keep=self._size)
            self._size += len(data)
        else:
            data = table_text([self._columns, *self._readable_rows(), *self._queued]).encode()
            self._manifest.write(self._name, data)
            self._size = len(data)
        if self._queued:
            self._last = int(str(self._queued[-1][0]))
        self._queued = []

    def _readable_rows(self) -> list[list[str]]:
        """The file's rows that are whole and are to be kept, with only evogait's columns."""
        rows = []
        with contextlib.suppress(InputError), _opened(self.path) as table:
            for row in table:
                cells = [row.get(column) for column in self._columns]
                number = row.get(self._columns[0], "")
                if None not in cells and number.isdecimal() and int(number) <= self._last:
                    rows.append([cell or "" for cell in cells])
        return sorted(rows, key=lambda row: int(row[0]))


def read_log(path: Path, parse: Callable[[dict[str, str]], Row]) -> Iterator[Row]:
    """Parse each row of a log. `parse` gets the cells by their columns' names."""
    with _opened(path) as table:
        for row in table:
            try:
                yield parse(row)
            except (KeyError, ValueError):
                raise InputError("this row is damaged", file=path, line=table.line) from None


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[CsvTable]:
    """A log as a table, without a last line that a crash has cut short."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            yield CsvTable(line for line in file if line.endswith("\n"))
    except (OSError, csv.Error) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot be read: {cause}", file=path) from None


def _extent(path: Path, last_row: int) -> tuple[int, int]:
    """How many bytes a log has up to the end of `last_row`, and the last number in them."""
    size = last = 0
    with path.open("rb") as file:
        for line in file:
            cell = line[:20].partition(b",")[0]  # the row's number, or the heading's first word
            number = int(cell) if cell.isdigit() else last
            if number > last_row or not line.endswith(b"\n"):
                break
            size, last = size + len(line), number
    return size, last

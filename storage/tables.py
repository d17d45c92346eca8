"""CSV tables: writing them, and reading them again after a spreadsheet has saved them."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator

_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")


def table_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV, with commas between the cells."""
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


class CsvTable:
    """Reads rows by their columns' names, so that columns may be added and moved.

    Commas, semicolons or tabs may part the cells. With the last two, a number may have a decimal
    comma. Reading raises `csv.Error` if the text is no table.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        """Read the heading. The delimiter is whichever of the three it holds most often."""
        lines = iter(lines)
        heading = next(lines, "")
        self._delimiter = max(",;\t", key=heading.count)
        self._reader = csv.reader(itertools.chain([heading], lines), delimiter=self._delimiter)
        self.columns = [name.strip() for name in next(self._reader, [])]

    @property
    def line(self) -> int:
        """The number of the line that was read last."""
        return self._reader.line_num

    def __iter__(self) -> Iterator[dict[str, str]]:
        """Each row that is not blank. A short row lacks the last columns."""
        for cells in self._reader:
            if "".join(cells).strip():
                yield dict(zip(self.columns, map(self._plain, cells), strict=False))

    def _plain(self, cell: str) -> str:
        """Strip a cell, and turn a decimal comma into a point unless commas part the cells."""
        cell = cell.strip()
        if self._delimiter != "," and _DECIMAL_COMMA.fullmatch(cell):
            return cell.replace(",", ".")
        return cell

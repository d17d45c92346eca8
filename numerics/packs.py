"""Laying ordinary tables out as a pack: one block of float32 with a column for each lane.

Moving a trial into or out of a lane is then only the copying of a column.
"""

import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from numerics.lane_types import LaneRecordType, LanesType, MaskType
from numerics.lanes import LaneArray, Lanes, Mask, Singles, raw
from numerics.records import FORMATS, Count, Flag, Real, column
from numerics.references import tuple_type

_SHARED_BYTES = 8  # that each field takes which all lanes share


class Shared(NamedTuple):
    """Marks an array that all lanes read, so that it stays outside the pack."""

    array: Any


@functools.cache
def lane_fields(record: Any) -> tuple[str, ...]:
    """The fields of a `Record` class of which each lane has its own value."""
    return tuple(name for name, kind in record.columns.items() if kind in (Real, Count, Flag))


@functools.cache
def shared_fields(record: Any) -> tuple[str, ...]:
    """The fields of a `Record` class of which all lanes share one value."""
    return tuple(name for name in record.columns if name not in lane_fields(record))


def _lane_column(name: str, kind: Any) -> property:
    """A property that reads a row's field as a `Mask` or a copy in `Lanes`, and sets it."""

    def read(row: Any) -> Lanes | Mask:
        return Mask(row[name] != 0) if kind == Flag else Lanes(row[name].copy())

    return property(read, lambda row, value: row.__setitem__(name, raw(value)))


@functools.cache
def _layout(record: Any, width: int) -> tuple[np.dtype[Any], Any]:
    """A record with its lanes first and its shared fields after them, for numpy and for numba."""
    own, shared, line = lane_fields(record), shared_fields(record), 4 * width
    offsets = [line * index for index in range(len(own))]
    offsets += [line * len(own) + _SHARED_BYTES * index for index in range(len(shared))]
    size = line * (len(own) + math.ceil(_SHARED_BYTES * len(shared) / line))
    formats: list[Any] = [("f4", (width,))] * len(own) + [
        FORMATS[record.columns[n]] for n in shared
    ]
    names = [*own, *shared]
    fields = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})
    attributes = {name: _lane_column(name, record.columns[name]) for name in own}
    row = type(f"{record.__name__}InLanes", (np.void,), attributes | {n: column(n) for n in shared})
    kinds = [(MaskType if record.columns[name] == Flag else LanesType)(width) for name in own]
    kinds += [numba.from_dtype(fields[name]) for name in shared]
    described = zip(names, kinds, offsets, strict=True)
    members = [(name, {"type": kind, "offset": offset}) for name, kind, offset in described]
    return np.dtype((row, fields)), LaneRecordType(members, size, False)


def tables_in(tree: Any) -> Iterator[Any]:
    """The arrays in some nested tuples that belong in a pack."""
    if isinstance(tree, np.ndarray):
        yield tree
    elif not isinstance(tree, Shared):
        for branch in tree:
            yield from tables_in(branch)


def lane_values(tree: Any, count: int = 1) -> Singles:
    """What a lane holds of these tables, as a row in the order of `Pack.lines`.

    With a `count`, the tables have a further first axis of that length, and each gets a row.
    """
    parts = []
    for table in tables_in(tree):
        if not table.dtype.names:
            parts.append(table.reshape(count, table.size // count))
        elif names := lane_fields(table.dtype.type):
            parts.append(np.stack([table[name] for name in names], -1).reshape(count, -1))
    return np.concatenate(parts, axis=1, dtype=np.float32)


class Pack:
    """The lane form of some nested tuples of tables. Shared fields are copied, and the rest is 0.

    `plain` and `native` are tuples of the same shape over the same memory, for plain Python and
    for compiled code, and `types` is what numba should take `native` for.
    """

    def __init__(self, tree: tuple[Any, ...], width: int) -> None:
        """Allocate aligned memory, with a line of `width` lanes for each number in the tables."""
        self._width, line = width, 4 * width
        lines = sum(table.size * self._lines_in_row(table) for table in tables_in(tree))
        memory = np.zeros((lines + 1) * line, np.uint8)
        start = -memory.ctypes.data % line  # vectors are loaded whole, from aligned addresses
        self.values: Singles = memory[start : start + lines * line].view("f4").reshape(lines, width)
        self._used = 0
        self._lines: dict[int, NDArray[np.int64]] = {}
        self.tree = tree  # keeps the tables alive, since they are known by their `id`
        self.plain, self.native, self.types = self._place(tree)

    def lines(self, tree: Any) -> NDArray[np.int64]:
        """The numbers of the rows in `values` where the tables in `tree` are stored."""
        return np.concatenate([self._lines[id(table)] for table in tables_in(tree)])

    def _lines_in_row(self, table: Any) -> int:
        """How many lines of `values` one row of this table takes. A plain number takes one."""
        if not table.dtype.names:
            return 1
        return _layout(table.dtype.type, self._width)[0].itemsize // (4 * self._width)

    def _place(self, tree: Any) -> tuple[Any, Any, Any]:
        """Give each table in `tree` its lines. Returns the plain form, native form and type."""
        if isinstance(tree, Shared):
            return tree.array, tree.array, numba.typeof(tree.array)
        if isinstance(tree, np.ndarray):
            return self._place_table(tree)
        plain, native, kinds = zip(*map(self._place, tree), strict=True)
        if type(tree) is tuple:
            return plain, native, kinds
        return tree._make(plain), tree._make(native), tuple_type(kinds, type(tree))

    def _place_table(self, table: Any) -> tuple[Any, Any, Any]:
        """Give a table the next free lines. Returns its plain form, native form and numba type."""
        width, first, each = self._width, self._used, self._lines_in_row(table)
        self._used += table.size * each
        block = self.values[first : self._used].reshape(*table.shape, each * width)
        lines = np.arange(first, self._used).reshape(table.size, each)
        if not table.dtype.names:
            self._lines[id(table)] = lines.ravel()
            kind = types.Array(LanesType(width), table.ndim, "C")
            return LaneArray(block), block.view(f"V{4 * width}")[..., 0], kind
        record = table.dtype.type
        layout, row_type = _layout(record, width)
        packed = block.view(layout)[..., 0]
        for name in shared_fields(record):
            packed[name] = table[name]
        self._lines[id(table)] = lines[:, : len(lane_fields(record))].ravel()
        return packed, packed, types.Array(row_type, table.ndim, "C")

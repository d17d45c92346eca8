"""Rows of named numbers that Python and compiled code read alike: `links[i].mass`."""

import inspect
from collections.abc import Iterator
from typing import Any, ClassVar, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
R_co = TypeVar("R_co", covariant=True)
_KINDS = {float: "f8", int: "i8", bool: "?"}


class Table(Protocol[R_co]):
    """A numpy structured array, as the type checker should see one of its axes."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[R_co]: ...
    def __getitem__(self, row: int, /) -> R_co: ...


class Record(np.void):
    """Subclass with `float`, `int` and `bool` annotations to declare a table's columns."""

    layout: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        columns = inspect.get_annotations(cls)
        fields = np.dtype([(name, _KINDS[kind]) for name, kind in columns.items()], align=True)
        cls.layout = np.dtype((cls, fields))
        for name in columns:
            setattr(cls, name, _column(name))

    @classmethod
    def zeros(cls, *shape: int) -> Any:
        """A table of this shape. `table["name"]` is a whole column."""
        return np.zeros(shape, cls.layout)

    @classmethod
    def table(cls, rows: list[dict[str, float]]) -> Table[Self]:
        table = cls.zeros(len(rows))
        for index, row in enumerate(rows):
            for name, value in row.items():
                table[name][index] = value
        return table


def _column(name: str) -> property:
    return property(lambda row: row[name], lambda row, value: row.__setitem__(name, value))

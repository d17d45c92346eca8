"""Rows of named numbers that Python and compiled code read alike: `links[i].mass`."""

import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar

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
    def __setitem__(self, row: int, value: Any, /) -> None: ...


if TYPE_CHECKING:  # numpy allows subclasses of its row type, and its type stubs do not
    _Row = object
else:
    _Row = np.void


class Record(_Row):
    """Subclass with `float`, `int` and `bool` annotations to declare a table's columns."""

    layout: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        lineage = reversed(cls.__mro__[: cls.__mro__.index(Record)])
        columns = {k: v for base in lineage for k, v in inspect.get_annotations(base).items()}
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

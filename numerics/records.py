"""Rows of named numbers that Python and compiled code read alike: `links[i].mass`."""

import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
R_co = TypeVar("R_co", covariant=True)

# In a pack of lanes, each lane has its own value of these. All share a `float`, `int` or `bool`.
Real = Annotated[float, "in each lane"]
Count = Annotated[int, "in each lane"]
Flag = Annotated[bool, "in each lane"]
# A row of another table. Compiled code checks a signed index for counting from the end.
Index = Annotated[int, "unsigned"]
FORMATS: dict[Any, str] = {float: "f8", int: "i8", bool: "?", Index: "u4"}
FORMATS |= {Real: "f8", Count: "i8", Flag: "?"}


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
    """One row of a table. Subclass it with annotations from `FORMATS` to declare the columns."""

    columns: ClassVar[dict[str, Any]]
    layout: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        lineage = reversed(cls.__mro__[: cls.__mro__.index(Record)])
        cls.columns = {k: v for base in lineage for k, v in inspect.get_annotations(base).items()}
        fields = np.dtype([(name, FORMATS[kind]) for name, kind in cls.columns.items()], align=True)
        cls.layout = np.dtype((cls, fields))
        for name in cls.columns:
            setattr(cls, name, column(name))

    @classmethod
    def zeros(cls, *shape: int) -> Any:
        """A table of this shape. `table["name"]` is a whole column."""
        return np.zeros(shape, cls.layout)

    @classmethod
    def table(cls, rows: list[dict[str, float]]) -> Table[Self]:
        """A table that holds these rows. A field that a row leaves out is 0."""
        table = cls.zeros(len(rows))
        for index, row in enumerate(rows):
            for name, value in row.items():
                table[name][index] = value
        return table


def column(name: str) -> property:
    """The attribute through which plain Python reads and writes a row's field."""
    return property(lambda row: row[name], lambda row, value: row.__setitem__(name, value))

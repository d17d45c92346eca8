"""Numbers that hold one float32 for each of many trials, as plain Python runs them.

`numerics.lane_types` gives compiled code the same numbers as SIMD vectors. Both round every
operation to float32, and round an ordinary number to float32 before they use it, so they give
the same bits.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH = 32  # lanes in the widest pack. Searches size their batches by it, on every processor.
Singles = NDArray[np.float32]


def raw(number: Any) -> Any:
    """What numpy should work on: the array of all lanes, or an ordinary number as a float32."""
    return number.values if isinstance(number, Lanes | Mask) else np.float32(number)


class Mask:
    """The outcome of a comparison in each lane. Use `where` or `any_lane` in place of `if`."""

    __slots__ = ("values",)
    __array_ufunc__ = None  # so that numpy's scalars leave mixed operations to this class

    def __init__(self, values: NDArray[np.bool_]) -> None:
        self.values = values

    def __and__(self, other: Any) -> "Mask":
        return Mask(np.logical_and(self.values, raw(other)))

    def __or__(self, other: Any) -> "Mask":
        return Mask(np.logical_or(self.values, raw(other)))

    __rand__, __ror__ = __and__, __or__

    def __bool__(self) -> bool:
        raise TypeError("lanes may differ, so `if` cannot test them; use `where` or `some`")


def _arithmetic(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """The method for an operator, and the one for its operands swapped."""
    return (
        lambda self, other: Lanes(operation(self.values, raw(other))),
        lambda self, other: Lanes(operation(raw(other), self.values)),
    )


def _comparison(operation: Callable[[Any, Any], Any]) -> Any:
    return lambda self, other: Mask(operation(self.values, raw(other)))


class Lanes:
    """A number for each lane. Like a float, it never changes."""

    __slots__ = ("values",)
    __array_ufunc__ = None

    def __init__(self, values: Singles) -> None:
        self.values = values

    __add__, __radd__ = _arithmetic(np.add)
    __sub__, __rsub__ = _arithmetic(np.subtract)
    __mul__, __rmul__ = _arithmetic(np.multiply)
    __truediv__, __rtruediv__ = _arithmetic(np.divide)
    __mod__, __rmod__ = _arithmetic(lambda a, b: a - np.floor(a / b) * b)
    __lt__, __le__ = _comparison(np.less), _comparison(np.less_equal)
    __gt__, __ge__ = _comparison(np.greater), _comparison(np.greater_equal)
    __eq__, __ne__ = _comparison(np.equal), _comparison(np.not_equal)
    __bool__ = Mask.__bool__

    def __neg__(self) -> "Lanes":
        return Lanes(-self.values)

    def __abs__(self) -> "Lanes":
        return Lanes(np.abs(self.values))


class LaneArray:
    """An array of `Lanes`, over an array of float32 whose last axis is the lanes."""

    __slots__ = ("values",)

    def __init__(self, values: Singles) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        part = self.values[index]
        return Lanes(part.copy()) if part.ndim == 1 else LaneArray(part)

    def __setitem__(self, index: Any, number: Any) -> None:
        self.values[index] = raw(number)

"""Pointing a pack's tables at other memory, so that many states are stepped where they lie."""

from typing import Any, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils

from numerics.branching import emitted
from numerics.lanes import LaneArray

T = TypeVar("T")


def _emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The instructions for `relocated`: add one offset to the address of each table."""

    def array(kind: Any, value: Any) -> Any:
        return context.make_array(kind)(context, builder, value)

    starts = map(array, signature.args[1:], values[1:])
    old, new = (builder.ptrtoint(each.data, cgutils.intp_t) for each in starts)

    def moved(kind: Any, value: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            parts = map(moved, kind, cgutils.unpack_tuple(builder, value))
            return context.make_tuple(builder, kind, list(parts))
        table = array(kind, value)
        table.data = cgutils.pointer_add(builder, table.data, builder.sub(new, old))
        return table._getvalue()

    return moved(signature.args[0], values[0])


@emitted(lambda context, tables, old, new: tables(tables, old, new), _emit)
def relocated(tables: T, old: Any, new: Any) -> T:
    """Views like these nested tables, which lie as far into the array `new` as they do past `old`.

    Compiled code checks nothing, so `new` must be large enough and aligned as a pack is.
    """
    given: Any = tables
    if isinstance(given, tuple):
        given = type(tables)(*(relocated(each, old, new) for each in given))
    elif isinstance(given, LaneArray):
        given = LaneArray(relocated(given.values, old, new))
    elif given.size:
        offset = given.ctypes.data - old.ctypes.data
        given = np.ndarray(given.shape, given.dtype, new, offset, given.strides)
    return given

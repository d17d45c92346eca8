"""Views of nested tuples of tables, so that many states are stepped where they lie."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import getitem_arraynd_intp

from numerics.branching import emitted
from numerics.lanes import LaneArray
from numerics.references import make_tuple, read_field, tuple_type

T = TypeVar("T")


def _emit_views(
    context: Any, builder: Any, kind: Any, view_kind: Any, value: Any, view: Callable[..., Any]
) -> Any:
    """The instructions that put `view(kind, view_kind, table)` in the place of each table."""
    if not isinstance(kind, types.BaseTuple):
        return view(kind, view_kind, value)
    fields = [read_field(context, builder, kind, value, index) for index in range(len(kind))]
    views = [
        _emit_views(context, builder, *each, view)
        for each in zip(kind, view_kind, fields, strict=True)
    ]
    return make_tuple(context, builder, view_kind, views)


def _emit_relocated(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The instructions for `relocated`: add one offset to the address of each table."""

    def array(kind: Any, value: Any) -> Any:
        return context.make_array(kind)(context, builder, value)

    starts = map(array, signature.args[1:], values[1:])
    old, new = (builder.ptrtoint(each.data, cgutils.intp_t) for each in starts)

    def moved(kind: Any, _: Any, value: Any) -> Any:
        table = array(kind, value)
        table.data = cgutils.pointer_add(builder, table.data, builder.sub(new, old))
        return table._getvalue()

    return _emit_views(context, builder, signature.args[0], signature.args[0], values[0], moved)


@emitted(lambda context, tables, old, new: tables(tables, old, new), _emit_relocated)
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


def _unstacked_type(kind: Any) -> Any:
    """numba's type for what `unstacked` returns: the same tables, each with one axis fewer."""
    if isinstance(kind, types.BaseTuple):
        return tuple_type([_unstacked_type(each) for each in kind], kind.instance_class)
    return kind.copy(ndim=kind.ndim - 1)


def _emit_unstacked(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The instructions for `unstacked`: index each table."""

    def row(kind: Any, row_kind: Any, value: Any) -> Any:
        indexing = row_kind(kind, types.intp)
        return getitem_arraynd_intp(context, builder, indexing, (value, values[1]))

    return _emit_views(context, builder, signature.args[0], signature.return_type, values[0], row)


@emitted(lambda context, tables, _: _unstacked_type(tables)(tables, types.intp), _emit_unstacked)
def unstacked(tables: T, index: int) -> T:
    """Views of one copy's tables, from nested tables that have a first axis for the copies."""
    given: Any = tables
    if isinstance(given, tuple):
        return type(tables)(*(unstacked(each, index) for each in given))
    return given[index]

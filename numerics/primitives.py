"""Two operations that compiled code lacks, each beside its plain Python twin."""

import threading
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from numerics.pipeline import PART_OPTIONS

_counting = threading.Lock()


def zero(table: Any) -> None:
    """Set every field of a contiguous array to 0."""
    table[...] = 0


def take_number(counter: NDArray[np.int64]) -> int:
    """Return `counter[0]` and add 1 to it. No two threads get the same number."""
    with _counting:
        counter[0] += 1
        return int(counter[0]) - 1


@intrinsic
def _zero(_: Any, table: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, inputs: Any) -> Any:
        array = context.make_array(table)(context, builder, inputs[0])
        cgutils.memset(builder, array.data, builder.mul(array.nitems, array.itemsize), 0)
        return context.get_dummy_value()

    return types.void(table), emit


@intrinsic
def _take_number(_: Any, counter: Any) -> Any:
    """`take_number` in compiled code: one atomic addition, which gives the old value."""

    def emit(context: Any, builder: Any, __: Any, inputs: Any) -> Any:
        array = context.make_array(counter)(context, builder, inputs[0])
        return builder.atomic_rmw(
            "add", array.data, context.get_constant(types.int64, 1), "seq_cst"
        )

    return types.int64(counter), emit


@overload(zero, PART_OPTIONS, strict=False)
def _compile_zero(table: Any) -> Any:
    return lambda table: _zero(table)


@overload(take_number, PART_OPTIONS, strict=False)
def _compile_take_number(counter: Any) -> Any:
    return lambda counter: _take_number(counter)

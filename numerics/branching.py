"""What takes the place of `if`, `min`, `max` and indexing in code that serves floats and lanes.

Each function stands beside the instructions that compiled code gets for it.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin

from numerics.lane_types import (
    INDEX,
    LaneRecordType,
    LanesType,
    MaskType,
    constant,
    declare,
    spread,
)
from numerics.lanes import LaneArray, Lanes, Mask, raw

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def emitted(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[F], F]:
    """A decorator that gives a function its own instructions in compiled code.

    In compiled code, `emit(context, builder, signature, values)` replaces the function.
    """

    def register(function: F) -> F:
        declare(function, typer)
        lower_builtin(function, types.VarArg(types.Any))(emit)
        return function

    return register


def _has_lanes(kind: Any) -> bool:
    """Whether this numba type has lanes in it, at any depth of tuples or in an array."""
    if isinstance(kind, types.BaseTuple):
        return any(map(_has_lanes, kind))
    element = kind.dtype if isinstance(kind, types.Array) else kind
    return isinstance(element, LanesType | MaskType | LaneRecordType)


def _holds_lanes(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_holds_lanes, value))
    return isinstance(value, Lanes | Mask | LaneArray)


def by_number(for_floats: F, for_lanes: Callable[..., Any]) -> F:
    """A function that calls `for_lanes` if any argument holds lanes, and else `for_floats`."""
    return by_type(for_floats, for_lanes, _holds_lanes, _has_lanes)


def by_type(
    usual: F,
    special: Callable[..., Any],
    is_special: Callable[[Any], bool],
    is_special_type: Callable[[Any], bool],
) -> F:
    """A function that calls `special` if any argument is special, and else `usual`.

    Plain Python tests each argument. Compiled code tests its numba type, and holds only the choice.
    """

    def chosen(context: Any, given: Any) -> Any:
        return context.resolve_value_type(special if any(map(is_special_type, given)) else usual)

    def typer(context: Any, *given: Any) -> Any:
        return context.resolve_function_type(chosen(context, given), given, {})

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = chosen(context.typing_context, signature.args)
        return context.get_function(function, signature)(builder, values)

    @emitted(typer, emit)
    def either(*arguments: Any) -> Any:
        return (special if any(map(is_special, arguments)) else usual)(*arguments)

    return either  # type: ignore[return-value]


def _type_where(context: Any, test: Any, a: Any, b: Any) -> Any:
    """numba's signature for `where`. Its result has lanes if the test has."""
    result = context.unify_types(types.unliteral(a), types.unliteral(b))
    if isinstance(test, MaskType):
        result = (MaskType if isinstance(result, MaskType | types.Boolean) else LanesType)(
            test.width
        )
    return result and result(types.unliteral(test), result, result)


@emitted(_type_where, lambda context, builder, signature, values: builder.select(*values))
def where(test: bool, a: T, b: T) -> T:
    """`a if test else b`, lane by lane. Both are worked out first."""
    given: Any = test
    if not isinstance(given, Mask):
        return a if test else b
    chosen: Any = np.where(given.values, raw(a), raw(b))
    return Mask(chosen != 0) if isinstance(a, Mask | bool) else Lanes(chosen)  # type: ignore[return-value]


def _emit_any_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The instructions for `any_lane`: whether any bit of a mask is set. A bool passes through."""
    if not isinstance(signature.args[0], MaskType):
        return values[0]
    bits = ir.IntType(signature.args[0].width)
    return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))


@emitted(lambda context, test: types.boolean(types.unliteral(test)), _emit_any_lane)
def any_lane(test: Any) -> bool:
    """Whether the test holds in any lane. Skip work on this only if it changes no other lane."""
    return bool(test.values.any() if isinstance(test, Mask) else test)


@emitted(
    lambda context, test: types.unliteral(test)(types.unliteral(test)),
    lambda context, builder, signature, values: builder.not_(values[0]),
)
def negated(test: Any) -> bool:
    """`not test`, lane by lane."""
    return Mask(~test.values) if isinstance(test, Mask) else not test  # type: ignore[return-value]


def _type_extreme(context: Any, a: Any, b: Any) -> Any:
    result = context.unify_types(types.unliteral(a), types.unliteral(b))
    return result and result(result, result)


def _emit_extreme(beats: Any) -> Callable[..., Any]:
    """The instructions for `maximum` or `minimum`: the second number if it `beats` the first."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = values
        test = context.typing_context.resolve_function_type(beats, signature.args, {})
        return builder.select(context.get_function(beats, test)(builder, (b, a)), b, a)

    return emit


@emitted(_type_extreme, _emit_extreme(operator.gt))
def maximum(a: Any, b: Any) -> Any:
    """`max(a, b)`, lane by lane."""
    return where(b > a, b, a)


@emitted(_type_extreme, _emit_extreme(operator.lt))
def minimum(a: Any, b: Any) -> Any:
    """`min(a, b)`, lane by lane."""
    return where(b < a, b, a)


def _type_in_lane(context: Any, number: Any, lane: Any) -> Any:
    ordinary = types.float64 if isinstance(number, LanesType) else types.boolean
    return (ordinary if _has_lanes(number) else number)(number, types.int64)


def _emit_in_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The instructions for `in_lane`: take one element of a vector, and widen it."""
    if not _has_lanes(signature.args[0]):
        return values[0]
    value = builder.extract_element(*values)
    return (
        value if signature.return_type == types.boolean else builder.fpext(value, ir.DoubleType())
    )


@emitted(_type_in_lane, _emit_in_lane)
def in_lane(number: T, lane: int) -> T:
    """One lane's value, as an ordinary one. An ordinary value is the same in every lane."""
    given: Any = number
    return given.values[lane].item() if isinstance(given, Lanes | Mask) else number


def _type_gather(context: Any, array: Any, *index: Any) -> Any:
    """numba's signature for `gather`. If any index has lanes, so do the rest and the result."""
    vector = next((each for each in index if isinstance(each, LanesType)), None)
    return (vector or array.dtype)(array, *[vector or types.int64] * len(index))


def _emit_gather(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The instructions for `gather`: one load, or a load for each lane at its checked index."""
    kind, result = signature.args[0], signature.return_type
    array = context.make_array(kind)(context, builder, values[0])

    def load(index: list[Any]) -> Any:
        return builder.load(cgutils.get_item_pointer(context, builder, kind, array, index))

    if not isinstance(result, LanesType):
        return load(list(values[1:]))
    places = []
    for place, length in zip(values[1:], cgutils.unpack_tuple(builder, array.shape), strict=True):
        end = spread(builder, builder.sitofp(length, ir.FloatType()), result.width)
        zero = constant(place.type, 0.0)
        within = builder.and_(
            builder.fcmp_ordered(">=", place, zero), builder.fcmp_ordered("<", place, end)
        )
        whole = builder.fptosi(
            builder.select(within, place, zero), ir.VectorType(INDEX, result.width)
        )
        places.append(cgutils.alloca_once_value(builder, whole))
    found = cgutils.alloca_once(builder, context.get_value_type(result))
    with cgutils.for_range(builder, cgutils.intp_t(result.width)) as loop:

        def cell(vector: Any, element: Any) -> Any:
            return builder.gep(builder.bitcast(vector, element.as_pointer()), [loop.index])

        index = [builder.sext(builder.load(cell(each, INDEX)), cgutils.intp_t) for each in places]
        builder.store(load(index), cell(found, ir.FloatType()))
    return builder.load(found)


@emitted(_type_gather, _emit_gather)
def gather(array: Any, *index: Any) -> float:
    """`array[index]`, where each lane has its own index. The lanes' array is of float32.

    An index that is out of range, as in a lane that has blown up, counts as 0.
    """
    if not _holds_lanes(index):
        return array[index]
    places = zip(map(raw, index), array.shape, strict=True)
    safe = tuple(np.where((i >= 0) & (i < length), i, 0).astype(int) for i, length in places)
    return Lanes(array[safe])  # type: ignore[return-value]

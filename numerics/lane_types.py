"""Teaches numba the numbers of `numerics.lanes`, as LLVM vectors.

No multiply is fused with an add, so the bits are the same on every instruction set.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

from numerics.lanes import WIDTH

FLOAT, BIT, INDEX = ir.FloatType(), ir.IntType(1), ir.IntType(32)
# Two registers to a number, so that one's arithmetic hides the other's latency. More would spill.
NATIVE_WIDTH = WIDTH if "+avx512f" in get_host_cpu_features() else WIDTH // 2


class _Vector(types.Type):
    """An ordinary value converts to one by standing in every lane."""

    ordinary: Any

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"{type(self).__name__}{width}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, self.ordinary) else None

    def unify(self, context: Any, other: Any) -> Any:
        """For numba: the type of a variable that may hold this or `other`. None if none fits."""
        return self if isinstance(other, self.ordinary) else None


class LanesType(_Vector):
    """numba's type for `Lanes`: a vector with a float32 for each lane."""

    ordinary = types.Integer, types.Float


class MaskType(_Vector):
    """numba's type for `Mask`: a vector with a truth value for each lane."""

    ordinary = types.Boolean


class LaneRecordType(types.Record):
    """A row of a table that has lanes in it."""

    @property
    def dtype(self) -> Any:
        return np.dtype(f"V{self.size}")  # numpy has no name for a vector


register_model(LaneRecordType)(models.RecordModel)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(FLOAT, kind.width))


@register_model(MaskType)
class _MaskModel(models.PrimitiveModel):
    """Bits in registers, and 0.0 or 1.0 in tables, so that a whole pack is float32."""

    def __init__(self, manager: Any, kind: MaskType) -> None:
        super().__init__(manager, kind, ir.VectorType(BIT, kind.width))
        self._stored = ir.VectorType(FLOAT, kind.width)

    def get_data_type(self) -> Any:
        return self._stored

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.select(value, constant(self._stored, 1.0), constant(self._stored, 0.0))

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.fcmp_ordered("!=", value, constant(self._stored, 0.0))

    as_argument = as_return = as_data  # vectors of bits have no settled calling convention
    from_argument = from_return = from_data
    get_argument_type = get_return_type = get_data_type


def constant(vector: Any, value: float) -> Any:
    """An LLVM constant of this vector type, with the value in every lane."""
    return ir.Constant(vector, [value] * vector.count)


def spread(builder: Any, value: Any, width: int) -> Any:
    """A vector with this value in every lane."""
    blank = ir.Constant(ir.VectorType(value.type, width), ir.Undefined)
    first = builder.insert_element(blank, value, INDEX(0))
    return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(INDEX, width), None))


@lower_cast(types.Number, LanesType)
@lower_cast(types.IntegerLiteral, LanesType)
def _number_to_lanes(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return spread(builder, context.cast(builder, value, given, types.float32), wanted.width)


@lower_cast(types.Boolean, MaskType)
@lower_cast(types.BooleanLiteral, MaskType)
def _bool_to_mask(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return spread(builder, context.cast(builder, value, given, types.boolean), wanted.width)


def llvm_function(builder: Any, name: str, value: Any) -> Any:
    """Apply one of LLVM's own exactly rounded functions, such as `sqrt`, to every lane."""
    shape = ir.FunctionType(value.type, [value.type])
    name = f"llvm.{name}.v{value.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [value])


def declare(function: Any, typer: Callable[..., Any]) -> None:
    """Tell numba that `typer(context, *argument types)` gives this function's signature.

    With `lower_builtin`, this emits code in place. numba's `overload` would compile a function
    for each operator and each mix of types, which adds many seconds to the first run.
    """

    class Declaration(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return None if keywords else typer(self.context, *arguments)

    infer_global(function, types.Function(Declaration))


def _operator(
    names: str, count: int, kind: Any, emit: Callable[..., Any], result: Any = None
) -> None:
    """Teach numba the operators in `names`, each of `count` operands, for vectors of `kind`.

    `emit` writes the instructions. The result is of `kind`, unless `result` is another.
    """

    def typer(context: Any, *given: Any) -> Any:
        vectors = [each for each in given if isinstance(each, kind)]
        if vectors and all(context.can_convert(each, vectors[0]) for each in given):
            return (result or kind)(vectors[0].width)(*[vectors[0]] * count)
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *values)

    for name in names.split():
        function = abs if name == "abs" else getattr(operator, name)
        declare(function, typer)
        lower_builtin(function, *[kind] * count)(lower)


def _remainder(builder: Any, a: Any, b: Any) -> Any:
    """The instructions for `a % b`, as a − floor(a / b) × b, so with the sign of `b`."""
    return builder.fsub(a, builder.fmul(llvm_function(builder, "floor", builder.fdiv(a, b)), b))


_operator("add iadd", 2, LanesType, ir.IRBuilder.fadd)
_operator("sub isub", 2, LanesType, ir.IRBuilder.fsub)
_operator("mul imul", 2, LanesType, ir.IRBuilder.fmul)
_operator("truediv itruediv", 2, LanesType, ir.IRBuilder.fdiv)
_operator("mod imod", 2, LanesType, _remainder)
_operator("neg", 1, LanesType, ir.IRBuilder.fneg)
_operator("abs", 1, LanesType, lambda builder, a: llvm_function(builder, "fabs", a))
_operator("and_ iand", 2, MaskType, ir.IRBuilder.and_)
_operator("or_ ior", 2, MaskType, ir.IRBuilder.or_)
_operator("ne", 2, LanesType, lambda builder, a, b: builder.fcmp_unordered("!=", a, b), MaskType)
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _operator(
        _name, 2, LanesType, lambda builder, a, b, s=_sign: builder.fcmp_ordered(s, a, b), MaskType
    )

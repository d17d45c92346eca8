"""A short way for numba to index a row, which is most of what the step loop's source does."""

from typing import Any

from numba import types
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


class _Lower(Lower):
    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        """Emit `table[index]` in a few instructions. numba's many would all have to be undone."""
        kind, index_kind = self.typeof(value.name), self.typeof(index.name)
        is_row = isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (1, "C")
        is_plain = is_row and isinstance(index_kind, types.Integer) and resty == kind.dtype
        if not is_plain or self.context.enable_boundscheck:
            return super().lower_getitem(resty, expr, value, index, signature)
        context, builder, table = self.context, self.builder, self.loadvar(value.name)
        model = context.data_model_manager[kind]
        place = context.cast(builder, self.loadvar(index.name), index_kind, types.intp)
        if index_kind.signed:
            from_end = builder.add(place, model.get(builder, table, "nitems"))
            place = builder.select(builder.icmp_signed("<", place, place.type(0)), from_end, place)
        address = builder.gep(model.get(builder, table, "data"), [place], inbounds=True)
        return context.unpack_value(builder, resty, address, None if kind.aligned else 1)


@register_pass(mutates_CFG=True, analysis_only=False)
class QuickLowering(NativeLowering):
    """numba's pass that emits LLVM's instructions, with that short way."""

    _name = "evogait_lowering"
    lowering_class = _Lower

"""Named tuples of tables that compiled code passes by their address.

numba passes a tuple by value, at seven words for each array. Copying the step loop's at every call
would slow both the loop and its compiling.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from numba import types
from numba.core import boxing, cgutils
from numba.core.typing.typeof import typeof_impl
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, unbox

T = TypeVar("T", bound=type)
_marked: set[type] = set()


class ReferenceType(types.NamedTuple):
    """numba's type for a tuple that is marked `by_reference`."""

    @property
    def key(self) -> Any:
        return self.instance_class, self.name  # quicker to hash than the fields' types


def by_reference(named_tuple: T) -> T:
    """Have compiled code hold this class by its address. It can then only read fields by name."""
    _marked.add(named_tuple)

    @typeof_impl.register(named_tuple)
    def type_of(value: Any, purpose: Any) -> Any:
        return tuple_type([typeof_impl(each, purpose) for each in value], named_tuple)

    return named_tuple


def tuple_type(kinds: Sequence[Any], named_tuple: type) -> Any:
    """numba's type for this class of tuple, when its fields have these types."""
    if named_tuple in _marked:
        return ReferenceType(kinds, named_tuple)
    return types.BaseTuple.from_types(kinds, named_tuple)


@register_model(ReferenceType)
class _ReferenceModel(models.PrimitiveModel):
    """An address, as for a record. One that is nested in another lies within that one's memory."""

    def __init__(self, manager: Any, kind: ReferenceType) -> None:
        self._fields = manager[types.Tuple.from_types(kind.types)].get_data_type()
        super().__init__(manager, kind, self._fields.as_pointer())

    def get_data_type(self) -> Any:
        return self._fields

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.load(value)

    def load_from_data_pointer(self, builder: Any, address: Any, align: Any = None) -> Any:
        return address

    def from_argument(self, builder: Any, value: Any) -> Any:
        """Tell LLVM that no store changes the fields, unless the caller will take this code in."""
        if "alwaysinline" not in builder.function.attributes:
            value.add_attribute("noalias")
        return value


def make_tuple(context: Any, builder: Any, kind: Any, fields: Sequence[Any]) -> Any:
    """The instructions that make a tuple. A reference lasts until this function returns."""
    if not isinstance(kind, ReferenceType):
        return context.make_tuple(builder, kind, fields)
    address = cgutils.alloca_once(builder, context.get_data_type(kind))
    for index, value in enumerate(fields):
        place = cgutils.gep_inbounds(builder, address, 0, index)
        context.pack_value(builder, kind[index], value, place)
    return address


def read_field(context: Any, builder: Any, kind: Any, value: Any, index: int) -> Any:
    """The instructions that read one field of a tuple."""
    if not isinstance(kind, ReferenceType):
        return builder.extract_value(value, index)
    place = cgutils.gep_inbounds(builder, value, 0, index)
    return context.unpack_value(builder, kind[index], place)


@lower_getattr_generic(ReferenceType)
def _read_named_field(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return read_field(context, builder, kind, value, kind.fields.index(name))


@unbox(ReferenceType)
def _from_python(kind: Any, value: Any, unboxing: Any) -> Any:
    """Read a Python tuple as numba always does, and put the fields on the stack."""
    plain = boxing.unbox_tuple(types.Tuple.from_types(kind.types), value, unboxing)
    fields = cgutils.unpack_tuple(unboxing.builder, plain.value)
    address = make_tuple(unboxing.context, unboxing.builder, kind, fields)
    return NativeValue(address, plain.is_error, plain.cleanup)

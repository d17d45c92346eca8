"""pymunk's C engine, callable from plain Python and from compiled code alike.

This is the one module that knows pymunk's private interface. Pointers are integers here, and a
struct is a pair: `(x, y)` for a vector, and `(group, categories and mask)` for a shape filter.
"""

import sysconfig
from collections.abc import Callable, Iterable
from typing import Any

import llvmlite.binding
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin
from pymunk import Shape, Space
from pymunk._chipmunk import ffi, lib

BASELINE_SOLVER = int(lib.CP_CONTACT_SOLVER_BASELINE)  # the others' results vary by processor
ALL_CATEGORIES = -1

# A 16-byte struct travels in two registers, except on x86-64 Windows, where it is behind a pointer.
# The interpreter's build decides, not the processor: Windows on ARM runs x86-64 Python too.
STRUCTS_BY_POINTER = sysconfig.get_platform() == "win-amd64"
_SCALARS = {
    "double": types.float64,
    "int": types.int32,
    "unsigned char": types.uint8,
    "void": types.void,
}
_STRUCTS = {
    "struct cpVect": types.UniTuple(types.float64, 2),
    "struct cpShapeFilter": types.UniTuple(types.int64, 2),
}


def _numba_type(c_type: Any) -> Any:
    """numba's type for one of cffi's C types. A pointer is an int64, and a struct a pair."""
    if c_type.kind in ("pointer", "function"):
        return types.int64
    return types.int32 if c_type.kind == "enum" else (_SCALARS | _STRUCTS)[c_type.cname]


def _to_c(c_type: Any) -> Callable[[Any], Any]:
    """A function that turns our number or pair into what cffi takes for this C type."""
    if c_type.kind in ("pointer", "function"):
        return lambda address: ffi.cast(c_type, int(address))
    if c_type.cname == "struct cpShapeFilter":
        return lambda pair: (pair[0], pair[1] & 0xFFFFFFFF, pair[1] >> 32 & 0xFFFFFFFF)
    return lambda value: value


def _from_c(c_type: Any) -> Callable[[Any], Any]:
    """A function that turns what cffi gives for this C type into our number or pair."""
    if c_type.kind == "pointer":
        return _address
    if c_type.cname == "struct cpVect":
        return lambda vector: (vector.x, vector.y)
    if c_type.cname == "struct cpShapeFilter":
        return lambda bits: (bits.group, bits.categories | bits.mask << 32)
    return lambda value: value


def _address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def _emit_call(context: Any, builder: Any, symbol: str, result: Any, kinds: Any, given: Any) -> Any:
    """Emit a call of the C function `symbol`, passing structs as this platform expects."""
    values = []
    for kind, value in zip(kinds, given, strict=True):
        if not isinstance(kind, types.UniTuple):
            values.append(value)
        elif STRUCTS_BY_POINTER:
            values.append(cgutils.alloca_once_value(builder, value))
        else:
            values += cgutils.unpack_tuple(builder, value, 2)

    def call(returns: Any, arguments: list[Any]) -> Any:
        shape = ir.FunctionType(returns, [argument.type for argument in arguments])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, shape, symbol), arguments
        )

    if result == types.void:
        call(ir.VoidType(), values)
        return context.get_dummy_value()
    if not isinstance(result, types.UniTuple):
        return call(context.get_value_type(result), values)
    if STRUCTS_BY_POINTER:
        slot = cgutils.alloca_once(builder, context.get_value_type(result))
        call(ir.VoidType(), [slot, *values])
        return builder.load(slot)
    pair = call(ir.LiteralStructType([context.get_value_type(result.dtype)] * 2), values)
    return cgutils.pack_array(builder, cgutils.unpack_tuple(builder, pair, 2))


def _bind(name: str, returns: bool = True) -> Callable[..., Any]:
    """Wrap the C function of this name, so that both Python and compiled code can call it."""
    pointer = ffi.addressof(lib, name)
    declared, function = ffi.typeof(pointer), getattr(lib, name)
    converters, convert_result = [_to_c(a) for a in declared.args], _from_c(declared.result)
    kinds = [_numba_type(argument) for argument in declared.args]
    result = _numba_type(declared.result) if returns else types.void
    # Cached code holds the symbol, not the address, which changes with every process.
    symbol = f"evogait_{name}"
    llvmlite.binding.add_symbol(symbol, _address(pointer))

    def plain(*arguments: Any) -> Any:
        converted = [convert(value) for convert, value in zip(converters, arguments, strict=True)]
        return convert_result(function(*converted))

    # Calls are emitted in place: a compiled wrapper for each would add seconds to the first run.
    @lower_builtin(plain, *kinds)
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _emit_call(context, builder, symbol, result, kinds, arguments)

    class Declaration(ConcreteTemplate):
        key, cases = plain, (result(*kinds),)

    infer_global(plain, types.Function(Declaration))
    return plain


space_new = _bind("cpSpaceNew")
space_free = _bind("cpSpaceFree")
space_step = _bind("cpSpaceStep")
space_set_gravity = _bind("cpSpaceSetGravity")
space_set_iterations = _bind("cpSpaceSetIterations")
space_set_slop = _bind("cpSpaceSetCollisionSlop")
space_set_solver = _bind("cpSpaceSetContactSolver", returns=False)
space_static_body = _bind("cpSpaceGetStaticBody")
space_add_body = _bind("cpSpaceAddBody")
space_add_shape = _bind("cpSpaceAddShape")
space_add_constraint = _bind("cpSpaceAddConstraint")
space_remove_shape = _bind("cpSpaceRemoveShape")
space_point_query = _bind("cpSpacePointQuery")
space_segment_query = _bind("cpSpaceSegmentQuery")

body_new = _bind("cpBodyNew")
body_free = _bind("cpBodyFree")
body_position = _bind("cpBodyGetPosition")
body_velocity = _bind("cpBodyGetVelocity")
body_rotation = _bind("cpBodyGetRotation")
body_angle = _bind("cpBodyGetAngle")
body_angular_velocity = _bind("cpBodyGetAngularVelocity")
body_velocity_at = _bind("cpBodyGetVelocityAtWorldPoint")
body_mass = _bind("cpBodyGetMass")
body_force = _bind("cpBodyGetForce")
body_torque = _bind("cpBodyGetTorque")
body_set_position = _bind("cpBodySetPosition")
body_set_velocity = _bind("cpBodySetVelocity")
body_set_angle = _bind("cpBodySetAngle")
body_set_angular_velocity = _bind("cpBodySetAngularVelocity")
body_set_force = _bind("cpBodySetForce")
body_set_torque = _bind("cpBodySetTorque")
body_apply_impulse = _bind("cpBodyApplyImpulseAtWorldPoint")

disc_new = _bind("cpCircleShapeNew")
capsule_new = _bind("cpSegmentShapeNew")
polygon_new = _bind("cpPolyShapeNewRaw")
capsule_set_ends = _bind("cpSegmentShapeSetEndpoints")
shape_free = _bind("cpShapeFree")
shape_body = _bind("cpShapeGetBody")
shape_filter = _bind("cpShapeGetFilter")
shape_friction = _bind("cpShapeGetFriction")
shape_is_sensor = _bind("cpShapeGetSensor")
shape_surface_velocity = _bind("cpShapeGetSurfaceVelocity")
shape_point_query = _bind("cpShapePointQuery")
shape_segment_query = _bind("cpShapeSegmentQuery")
shape_set_friction = _bind("cpShapeSetFriction")
shape_set_filter = _bind("cpShapeSetFilter")

pivot_new = _bind("cpPivotJointNew2")
limit_new = _bind("cpRotaryLimitJointNew")
gear_new = _bind("cpGearJointNew")
rotary_spring_new = _bind("cpDampedRotarySpringNew")
rotary_spring_set_rest = _bind("cpDampedRotarySpringSetRestAngle")
rotary_spring_set_stiffness = _bind("cpDampedRotarySpringSetStiffness")
spring_new = _bind("cpDampedSpringNew")
spring_set_stiffness = _bind("cpDampedSpringSetStiffness")
spring_set_rest = _bind("cpDampedSpringSetRestLength")
spring_set_damping = _bind("cpDampedSpringSetDamping")
motor_new = _bind("cpSimpleMotorNew")
motor_set_rate = _bind("cpSimpleMotorSetRate")
constraint_free = _bind("cpConstraintFree")
constraint_impulse = _bind("cpConstraintGetImpulse")
constraint_set_error_bias = _bind("cpConstraintSetErrorBias")
constraint_set_max_force = _bind("cpConstraintSetMaxForce")


def address_of(thing: Any) -> int:
    """Where the engine keeps one of pymunk's Python objects: a space, body, shape or constraint."""
    name = next(n for n in ("_constraint", "_shape", "_body", "_space") if hasattr(thing, n))
    return _address(getattr(thing, name))


def is_stepping(space: Space) -> bool:
    """Whether the space is in the middle of a step, as it is in a collision's callback."""
    return space._locked


def release(space: Space, removed: Iterable[Shape]) -> None:
    """Let go of shapes that were removed between steps, which the space keeps until the next."""
    for shape in removed:
        space._removed_shapes.pop(shape, None)


def double_at(address: int) -> float:
    """The float64 at this address."""
    return float(ffi.cast("double *", int(address))[0])


@lower_builtin(double_at, types.int64)
def _emit_double_at(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
    return builder.load(builder.inttoptr(arguments[0], ir.DoubleType().as_pointer()))


class _DoubleAt(ConcreteTemplate):
    key, cases = double_at, (types.float64(types.int64),)


infer_global(double_at, types.Function(_DoubleAt))


def _motor_impulse_offset() -> int:
    """Where a motor keeps its last impulse, whose sign `constraint_impulse` drops, in bytes.

    The struct ends with the rate, an inertia and that impulse, so a known rate shows the place.
    """
    bodies, rate = [body_new(1.0, 1.0) for _ in range(2)], 1234.5678
    motor = motor_new(*bodies, rate)
    double, most_bytes = 8, 256
    offset = next(at for at in range(0, most_bytes, double) if double_at(motor + at) == rate)
    constraint_free(motor)
    for body in bodies:
        body_free(body)
    return offset + 2 * double


MOTOR_IMPULSE = _motor_impulse_offset()

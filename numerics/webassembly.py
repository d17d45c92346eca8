"""Compiling for a browser: numba's LLVM code, emitted as WebAssembly with no other tool.

The result is an object file, which runs as it is. It imports its memory, its stack pointer and a
few functions of the maths library, and keeps its constants at the start of the memory.

An exported function takes numbers and returns one. Its first number is the address of a
*directory* of its tables: 32-bit integers, with each array's address and then its shape.
"""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.np.arrayobj import populate_array

from numerics.branching import emitted
from numerics.pipeline import PART_OPTIONS, link_parts
from numerics.references import make_tuple

# What browsers have had since 2021. There is no SIMD among them, so LLVM splits up any vector.
_FEATURES = "+bulk-memory,+bulk-memory-opt,+nontrapping-fptoint,+sign-ext,+mutable-globals"
_MATHS = {  # that it may import, of doubles or with an "f" of floats
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "hypot"),
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "fmod"),
    *("sqrt", "cbrt", "floor", "ceil", "trunc", "asinh", "acosh", "atanh"),
}
_EXPORT = "wasm-export-name"
_DOUBLE, _WORD = ir.DoubleType(), ir.IntType(32)


def arrays_in(tree: Any) -> Iterator[Any]:
    """The arrays in some nested tuples, in the order of their directory."""
    if isinstance(tree, np.ndarray):
        yield tree
    else:
        for branch in tree:
            yield from arrays_in(branch)


def compile_exports(functions: Sequence[Callable[..., Any]], tables: Any) -> bytes:
    """Compile functions to LLVM's bitcode, each to be exported under its name.

    Each takes nested tuples of arrays of the type `tables`, and then `int`s and `float`s.
    """
    wrappers, parts = cpu_target.target_context.create_module("exports"), []
    for function in functions:
        _, *others = inspect.signature(function).parameters.values()
        numbers = [types.int64 if each.annotation is int else types.float64 for each in others]
        parts.append(_compile_part(function, (tables, *numbers)))
        _add_wrapper(wrappers, function.__name__, parts[-1])
    module = link_parts([part.library for part in parts], llvm.parse_assembly)
    whole = llvm.parse_assembly(str(wrappers))
    whole.link_in(module)
    return _optimised(whole, [function.__name__ for function in functions])


def linked_later(name: str, signature: Any) -> Callable[..., Any]:
    """A function that compiled code may call, and that `compile_callee` gives a body later."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        convention, result = context.call_conv, signature.return_type
        shape = convention.get_function_type(result, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, shape, name)
        # numba gives the call's status, and then its result.
        return convention.call_function(builder, callee, result, signature.args, values)[1]

    @emitted(lambda *_: signature, emit)
    def function(*_: Any) -> Any:
        raise TypeError(f"{name} exists only in WebAssembly")

    return function


def compile_callee(function: Callable[..., Any], name: str, signature: Any) -> bytes:
    """Compile a function to LLVM's bitcode, as the body of one that is `linked_later`."""
    part = _compile_part(function, signature)
    module = link_parts([part.library], llvm.parse_assembly)
    callee = module.get_function(part.fndesc.llvm_func_name)
    callee.name, callee.linkage = name, "external"
    return _optimised(module, [name])


def assemble(exports: bytes, callee: bytes) -> bytes:
    """Link two pieces of bitcode, and emit them as WebAssembly."""
    module = llvm.parse_bitcode(exports)
    module.link_in(llvm.parse_bitcode(callee))
    for name in (each.name for each in module.functions if each.is_declaration):
        if not name.startswith("llvm.") and name.removesuffix("f") not in _MATHS:
            raise ValueError(f"it calls {name}, which a browser does not have")
    return _machine().emit_object(module)


def _compile_part(function: Callable[..., Any], signature: Any) -> Any:
    """numba's result for a function, with LLVM's text and no machine code."""
    dispatcher = numba.njit(**PART_OPTIONS, no_cpython_wrapper=True)(function)
    dispatcher.compile(signature)
    (part,) = dispatcher.overloads.values()
    return part


def _add_wrapper(module: Any, name: str, part: Any) -> None:
    """Add an exported function of doubles, which finds the tables and calls a part."""
    context, signature = part.target_context, part.signature
    tables, *numbers = signature.args
    wrapper = ir.Function(
        module, ir.FunctionType(_DOUBLE, [_WORD, *[_DOUBLE] * len(numbers)]), name
    )
    set.add(wrapper.attributes, f'"{_EXPORT}"="{name}"')  # its own `add` knows no such attribute
    builder = ir.IRBuilder(wrapper.append_basic_block())
    directory = builder.inttoptr(wrapper.args[0], _WORD.as_pointer())
    words = (builder.load(builder.gep(directory, [_WORD(index)])) for index in itertools.count())
    values = [_find_tables(context, builder, tables, words)]
    for value, kind in zip(wrapper.args[1:], numbers, strict=True):
        values.append(context.cast(builder, value, types.float64, kind))
    callee, returned = context.declare_function(module, part.fndesc), signature.return_type
    _, result = context.call_conv.call_function(builder, callee, returned, signature.args, values)
    if returned == types.none:
        builder.ret(_DOUBLE(0))
    else:
        builder.ret(context.cast(builder, result, returned, types.float64))


def _find_tables(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """The instructions that make an array, or nested tuples of them, from a directory's words."""
    if isinstance(kind, types.BaseTuple):
        branches = [_find_tables(context, builder, each, words) for each in kind]
        return make_tuple(context, builder, kind, branches)
    array, element = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
    data = builder.inttoptr(next(words), element.as_pointer())
    shape = [builder.zext(next(words), cgutils.intp_t) for _ in range(kind.ndim)]
    strides = [cgutils.intp_t(context.get_abi_sizeof(element))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(array, data, shape, strides, strides[-1], None)
    return array._getvalue()


def _optimised(module: Any, public: Sequence[str]) -> bytes:
    """Optimise a module for WebAssembly, keep what `public` needs of it, and return its bitcode."""
    machine = _machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in public:
            each.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    builder.getModulePassManager().run(module, builder)
    return module.as_bitcode()


@functools.cache
def _machine() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple("wasm32-unknown-unknown")
    return target.create_target_machine(cpu="mvp", features=_FEATURES, opt=1)

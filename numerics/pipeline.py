"""Shortcuts through numba's compiler, which together more than halve the time that it takes.

For each function, numba links in all that it calls, optimises that, and makes machine code of it.
The step loop has over a hundred functions, so most of that work is repeated and thrown away. Here
a function that only compiled code calls is a *part*, and stays as LLVM's text. The *entry* that
Python calls then links all its parts, and optimises them together.

This leans on numba's internals, so pyproject.toml bounds numba's version.
"""

import contextlib
import gc
import hashlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, itanium_mangler
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typed_passes import NativeLowering, NopythonRewrites
from numba.core.types.functions import BaseFunction
from numba.core.untyped_passes import InlineClosureLikes

from numerics.indexing import QuickLowering


class _PartLibrary(JITCodeLibrary):
    """The code of one part, as text. No machine code is made of it."""

    def __init__(self, codegen: Any) -> None:
        super().__init__(codegen, "part")
        self.texts: list[str] = []

    def add_ir_module(self, module: Any) -> None:
        self.texts.append(cgutils.normalize_ir_text(str(module)))

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        """A null address, since a part has no machine code."""
        return 0

    @property
    def codegen(self) -> Any:
        """numba asks this only for `set_env`."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Do nothing, since there is no machine code to point at Python objects."""

    def _get_module_for_linking(self) -> Any:
        return link_parts([self], self._parse)

    def _parse(self, text: str) -> Any:
        """Make a module of LLVM's text, and shrink it with a few cheap passes."""
        module, passes = llvm.parse_assembly(text), llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, self._codegen._pass_builder())
        return module


def link_parts(parts: Sequence[Any], parse: Callable[[str], Any]) -> Any:
    """Make one module of these parts and all that they call. A caller keeps only what it uses."""
    modules, seen = list[Any](), set[Any]()
    for library in (each for part in parts for each in _needed_by(part, seen)):
        if isinstance(library, _PartLibrary):
            modules += map(parse, library.texts)
        else:
            modules.append(library._get_module_for_linking().clone())
    for module in modules:  # keeps each definition, and lets two modules have the same one
        _change_linkage(module, ("external", "linkonce_odr"), "weak_odr")
    whole = _link(modules)
    _change_linkage(whole, ("weak_odr",), "linkonce_odr")
    return whole


def _needed_by(library: Any, seen: set[Any]) -> Iterator[Any]:
    """This library, and once each those that it calls, directly or through other parts."""
    if library in seen:
        return
    seen.add(library)
    yield library
    if isinstance(library, _PartLibrary):  # any other has its callees linked in already
        for callee in library._linking_libraries:
            yield from _needed_by(callee, seen)


def _change_linkage(module: Any, old: tuple[str, ...], new: str) -> None:
    """Give a new linkage to each function of the module that has one of the old ones."""
    for function in module.functions:
        if not function.is_declaration and function.linkage.name in old:
            function.linkage = new


def _link(modules: list[Any]) -> Any:
    """Link the modules into one. It goes by halves, since linking into a large one is slow."""
    if len(modules) == 1:
        return modules[0]
    half = len(modules) // 2
    whole = _link(modules[:half])
    whole.link_in(_link(modules[half:]))
    return whole


class _EntryLibrary(JITCodeLibrary):
    """The code of an entry. It takes in each part once, however many functions call that part."""

    _linking_libraries: list[Any]

    def finalize(self) -> None:
        """Gather all callees under one empty part, so that each is linked once, and finish."""
        callees = _PartLibrary(self._codegen)
        callees.add_ir_module(self.create_ir_module("callees"))
        callees._linking_libraries, self._linking_libraries = self._linking_libraries, [callees]
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Optimise once. numba would do so twice, to prune reference counts that are not there."""
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)


class _Compiler(CompilerBase):
    """numba's usual passes, with a quicker lowering, and less two that would do nothing."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        needless = {NopythonRewrites}  # of array arithmetic, which needs to allocate
        if not any(map(inspect.iscode, self.state.func_id.code.co_consts)):
            needless.add(InlineClosureLikes)
        pipeline.passes = [
            (QuickLowering if each is NativeLowering else each, name)
            for each, name in pipeline.passes
            if each not in needless
        ]
        pipeline.finalize()
        return [pipeline]


class _PartCompiler(_Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        """Compile into a new `_PartLibrary`, in place of the `library` that numba gives."""
        super().__init__(typing, target, _PartLibrary(target.codegen()), *rest)


class _EntryCompiler(_Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        library = _EntryLibrary(target.codegen(), "entry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


# Reference counting is off: it costs more than the arithmetic. Compiled code cannot allocate.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": False}
ENTRY_OPTIONS = OPTIONS | {"pipeline_class": _EntryCompiler, "nogil": True}
PART_OPTIONS = OPTIONS | {"pipeline_class": _PartCompiler, "no_cfunc_wrapper": True}


@contextlib.contextmanager
def shortcuts() -> Iterator[None]:
    """Within this block, only this thread compiles, and numba skips some needless work."""
    with (
        global_compiler_lock,
        _without_collecting_garbage(),
        _patched(BaseFunction, "get_call_type", _memoised(BaseFunction.get_call_type)),
        _patched(itanium_mangler, "mangle_args", _short_name),
    ):
        yield


@contextlib.contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """Turn the garbage collector off. Compiling makes millions of objects that stay in use."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            if not gc.get_freeze_count():  # marks all as old, or the next collection scans them
                gc.freeze()
                gc.unfreeze()
            gc.enable()


@contextlib.contextmanager
def _patched(owner: Any, name: str, replacement: Any) -> Iterator[None]:
    """Replace an attribute for as long as this block lasts."""
    usual = getattr(owner, name)
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        setattr(owner, name, usual)


def _memoised(get_call_type: Callable[..., Any]) -> Callable[..., Any]:
    """Type each kind of call once. numba tries every meaning of `+` for each `+` in the source."""
    known: dict[Any, Any] = {}

    def remembered(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        call = function, tuple(arguments), tuple(dict(keywords).items())
        if known.get(call) is None:
            known[call] = get_call_type(function, context, arguments, keywords)
        return known[call]

    return remembered


def _short_name(argument_types: Any) -> str:
    """The part of a symbol that stands for its arguments. In full, it would list every field."""
    return "16" + hashlib.sha256(repr(list(map(str, argument_types))).encode()).hexdigest()[:16]

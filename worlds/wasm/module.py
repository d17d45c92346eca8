"""Builds the WebAssembly module for a kind of controller, and keeps it with other compiled code.

One module serves every body and world. The loop is compiled once, and linked with each controller.
"""

import functools
from collections.abc import Callable
from typing import Any

from controllers.base import act_signature
from numerics.code_cache import CodeFile
from numerics.compiled import Entry, compiling
from numerics.webassembly import assemble, compile_callee, compile_exports
from worlds.wasm import exports
from worlds.wasm.image import BASE, Image

_LOOP = "the step loop for web pages"
_LOOP_SOURCE = Entry(exports.tick, _LOOP, ("worlds", "controllers")).source


def module_for(image: Image) -> bytes:
    """The module that runs this image. It raises whatever numba or LLVM does, if they fail."""
    return _module(image.simulator.controller.act, image.tables_type)


@functools.cache
def _module(act: Entry, tables: Any) -> bytes:
    """The WebAssembly of the step loop and the controller `act`, from the cache if it is there."""
    file = CodeFile("page", f"{_LOOP_SOURCE} {act.source}", tables) if act.cached else None
    if stored := file and file.read():
        return stored
    loop = _loop(tables)

    def link() -> bytes:
        module = assemble(
            loop, compile_callee(act.python, exports.ACT, act_signature(exports.WIDTH))
        )
        if len(module) > BASE // 2:
            raise ValueError("its constants are too large")
        return module

    return _kept(link, "the controller for web pages", file)


@functools.cache
def _loop(tables: Any) -> bytes:
    """The step loop's code for this numba type of tables, before a controller is linked in."""
    file = CodeFile("page_loop", _LOOP_SOURCE, tables)
    return _kept(lambda: compile_exports(exports.EXPORTS, tables), _LOOP, file)


def _kept(build: Callable[[], bytes], what: str, file: CodeFile | None) -> bytes:
    """Read code from its file, or else build it and store it there."""
    with compiling(what, file):
        code = file and file.read()
        if not code:
            code = build()
            if file:
                file.write(code)
    return code

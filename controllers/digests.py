"""Checksums of a controller's code, for naming its machine code in a cache."""

import functools
import hashlib
import linecache
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def act_digest(act: Callable[..., Any]) -> str:
    """A checksum of the function and all that it reads, as they are now, down to `numerics`."""
    return _digest(*_contents(act, set()))


def source_digest(act: Callable[..., Any]) -> str:
    """A checksum of `act_digest`, the function's file, and all of `controllers` and `numerics`."""
    return _digest(act_digest(act), _packages(), *linecache.getlines(act.__code__.co_filename))


@functools.cache
def _packages() -> str:
    folders = (Path(__file__).parents[1] / name for name in ("controllers", "numerics"))
    paths = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return _digest(*(path.read_text("utf-8") for path in paths))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:16]


def _contents(value: Any, seen: set[int]) -> Iterator[str]:
    """All that numba freezes into the machine code: code, helpers in any file, and constants."""
    if isinstance(value, FunctionType) and id(value) not in seen:
        seen.add(id(value))
        if value.__module__.partition(".")[0] != "numerics":  # the cache knows those already
            cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
            yield from _contents((value.__code__, value.__defaults__, cells), seen)
            yield from _read_from(value.__globals__, sorted(_names(value.__code__)), seen, set())
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names}"
        yield from _contents(value.co_consts, seen)
    elif isinstance(value, tuple):
        for part in value:
            yield from _contents(part, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, int | float | complex | str | np.generic):
        yield repr(value)
    elif hasattr(value, "py_func"):  # a helper under numba's own `njit`
        yield from _contents(value.py_func, seen)
    else:
        yield getattr(value, "__qualname__", "")


def _read_from(
    scope: dict[str, Any], names: list[str], seen: set[int], modules: set[ModuleType]
) -> Iterator[str]:
    for value in (scope[name] for name in names if name in scope):
        if not isinstance(value, ModuleType):
            yield from _contents(value, seen)
        elif value not in modules and value is not np:
            modules.add(value)
            yield from _read_from(vars(value), names, seen, modules)


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)

"""Compiling a plug-in's `act`: afresh after any edit, and with numba's complaints cut short."""

import functools
import hashlib
import linecache
import re
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from numerics.compiled import Entry
from storage.errors import InputError

_MATHS = "evogait.maths"
_ADVICE = {  # by what numba's message holds; the first that matches is given
    r"Untyped global name.*class 'function'": f"Mark a helper with @{_MATHS}.compiled",
    r"Untyped global name|Unknown attribute": "act can read only its arguments and numbers",
    r"NRT required|Only accept returning of array": (
        "act cannot make arrays or lists; keep what it needs in `memory`"
    ),
    r"from none to|none to (bool|Mask)": "End act with `return True`",
    r"(bool|not_|truth)\((Mask|Lanes)Type": (
        f"Lanes may differ, so write `where` from {_MATHS} for `if`, and & and | for `and` and `or`"
    ),
    r"LanesType|MaskType": f"In lanes, use + - * / %, abs and the functions of {_MATHS}",
}


class _PluginEntry(Entry):
    def _compile(self, signature: Any) -> Any:
        try:
            return super()._compile(signature)
        except Exception as error:  # numba's own have no one base
            raise _explained(error, self.python, self._what) from None


def plugin_entry(act: Callable[..., Any], what: str) -> Entry:
    """The entry for this function, as it and all that it reads are now."""
    parts = "\n".join(_contents(act, set()))
    return _entry(act, what, hashlib.sha256(parts.encode(errors="replace")).hexdigest()[:16])


@functools.cache
def _entry(act: Callable[..., Any], what: str, digest: str) -> Entry:
    return _PluginEntry(act, what, [f"plugin-{digest}"])  # which names its folder in the cache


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


def _explained(error: Exception, act: Callable[..., Any], what: str) -> InputError:
    """The line at fault, numba's innermost reason, and the usual cure."""
    said = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    file, line = act.__code__.co_filename, act.__code__.co_firstlineno
    name = re.escape(file.replace("\\", "/").rpartition("/")[2])
    if place := re.search(rf'{name}(?:", line | \()(\d+)', said):
        line = int(place[1])
    innermost = re.split(r"Failed in nopython mode pipeline.*\n", said)[-1]
    call = re.search(r">>> (.*)", innermost)
    reason = f"there is no {call[1]}" if call else innermost.strip().partition("\n")[0]
    advice = next((f" {cure}." for sign, cure in _ADVICE.items() if re.search(sign, said)), "")
    reason = re.sub(r"LanesType\d+", "lanes", re.sub(r"MaskType\d+", "a test of lanes", reason))
    source = linecache.getline(file, line).strip()
    problem = f"numba cannot compile {what} at `{source}`: {reason[:160].rstrip('.')}.{advice}"
    return InputError(problem.removesuffix("."), file=file, line=line)

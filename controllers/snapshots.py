"""Copies of a plug-in's functions that later edits cannot reach.

numba compiles a helper only once, with the constants that it read at that time. So an `act` that
is compiled again gets new copies of its helpers too.
"""

from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted, register_jitable

from controllers.digests import is_filled, is_library, names_in, values_read
from numerics.compiled import is_jitable
from numerics.pipeline import OPTIONS


def snapshot(act: Callable[..., Any], version: str) -> Callable[..., Any]:
    """A copy of `act`, with copies of the helpers, modules and arrays that it reads.

    `version` goes into the copies' names, so that no two versions' machine code share a symbol.
    """
    return _Copier(version).function(act)


def uncopiable_code(act: Callable[..., Any]) -> tuple[Any, ...]:
    """The user's code that `act` reads and `snapshot` cannot copy, as under `numba.vectorize`."""
    values = list(values_read(act))
    copied = [act, *(each.py_func for each in values if is_jitted(each))]
    return tuple(each for each in values if _is_uncopiable(each) and each not in copied)


def _is_uncopiable(value: Any) -> bool:
    """Whether this is a user's function that is marked with neither `compiled` nor `njit`."""
    if not callable(value) or isinstance(value, type) or is_jitted(value):
        return False
    if isinstance(value, FunctionType):
        return not (is_library(value) or is_jitable(value))
    return hasattr(value, "__wrapped__") and not is_library(value.__wrapped__)


class _Copier:
    """Copies each function once, so that helpers that call each other still do."""

    def __init__(self, version: str) -> None:
        self._version = version
        self._copies: dict[Any, Any] = {}

    def function(self, original: Any) -> Any:
        """A copy of a function, with globals of its own."""
        names, scope = names_in(original.__code__), dict(original.__globals__)
        cells = tuple(CellType() for _ in original.__closure__ or ())
        copy = FunctionType(original.__code__, scope, original.__name__, closure=cells)
        copy.__qualname__ = f"{original.__qualname__}_{self._version}"
        self._copies[original] = copy
        self._fill(scope, names)
        copy.__defaults__ = self._value(original.__defaults__, names)
        copy.__kwdefaults__ = original.__kwdefaults__
        for cell, given in zip(cells, original.__closure__ or (), strict=True):
            if is_filled(given):
                cell.cell_contents = self._value(given.cell_contents, names)
        return copy

    def _fill(self, scope: dict[str, Any], names: frozenset[str]) -> None:
        """Replace what these names stand for with copies."""
        for name in names & scope.keys():
            scope[name] = self._value(scope[name], names)

    def _value(self, value: Any, names: frozenset[str]) -> Any:
        """A copy of a value that compiled code reads, which later edits cannot change."""
        if isinstance(value, np.ndarray):
            return value.copy()
        if isinstance(value, tuple):
            parts = [self._value(part, names) for part in value]
            return getattr(value, "_make", tuple)(parts)
        if isinstance(value, ModuleType):
            return self._module(value, names)
        if is_jitted(value) and not is_library(value):
            return self._copies.get(value) or self._jitted(value)
        if isinstance(value, FunctionType) and not is_library(value) and is_jitable(value):
            jitable = register_jitable(**OPTIONS, forceinline=True)
            return self._copies.get(value) or jitable(self.function(value))
        return value

    def _jitted(self, original: Any) -> Any:
        """A copy of a function that numba has wrapped, wrapped anew with the same options."""
        python = self._copies.get(original.py_func) or self.function(original.py_func)
        copy = numba.jit(locals=original.locals, **original.targetoptions)(python)
        self._copies[original] = copy
        return copy

    def _module(self, original: ModuleType, names: frozenset[str]) -> ModuleType:
        """A module with copies under these names."""
        if (original, names) not in self._copies:
            copy = self._copies[original, names] = ModuleType(original.__name__)
            vars(copy).update(vars(original))
            self._fill(vars(copy), names)
        return self._copies[original, names]

"""Checksums of a plug-in's code as it is now, with every helper and constant that it reads."""

import enum
import functools
import hashlib
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from numba.extending import is_jitted

from numerics.compiled import is_jitable, package_digest

_EVOGAIT = {
    *("evogait", "viewer", "evolution", "worlds", "controllers", "kinematics", "creatures"),
    *("storage", "numerics"),
}
_PLAIN = (type(None), int, float, complex, str, bytes, range, slice, np.generic, np.dtype)


def code_digest(code: Callable[..., Any]) -> str:
    """A checksum of a function or class, and of all that it reads. Other processes get the same."""
    return _digest(map(_description, values_read(code)))


def source_digest(act: Callable[..., Any]) -> str:
    """A checksum of `code_digest`, the function's file, and all of `controllers` and `numerics`."""
    packages = map(package_digest, ("controllers", "numerics"))
    return _digest([code_digest(act), *packages, *linecache.getlines(act.__code__.co_filename)])


def values_read(code: Callable[..., Any]) -> Iterator[Any]:
    """A function or class, and then each value that it reads, directly or through its helpers.

    The code of libraries is not entered.
    """
    home, entered = _package_of(code), dict[Any, Any]()

    def walk(value: Any, names: frozenset[str]) -> Iterator[Any]:
        """Yield a value, and then all that it reads under these names, each once."""
        yield value
        place = id(value), names if isinstance(value, ModuleType) else None
        if place in entered or (isinstance(value, _PLAIN) and not isinstance(value, enum.Enum)):
            return
        entered[place] = value  # which keeps its id from being used again
        if isinstance(value, FunctionType):
            names = names_in(value.__code__)
        own = _package_of(value) == home or not is_library(value)
        for part in _parts(value, names, own):
            yield from walk(part, names)

    return walk(code, frozenset())


def names_in(code: CodeType) -> frozenset[str]:
    """The global names and attributes that some code uses, with those of the code within it."""
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)


def is_library(value: Any) -> bool:
    """Whether this belongs to evogait, to Python or to an installed package, and not to a user.

    Another package's compiled helper counts as the user's, since it goes into their machine code.
    """
    package = _package_of(value)
    if package in _EVOGAIT or package in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = "site-packages" in file or "dist-packages" in file
    return installed and not (is_jitable(value) or is_jitted(value))


def _package_of(value: Any) -> str:
    """The name of the top-level package that defines a value, or else its type."""
    module = getattr(value, "__module__", type(value).__module__)
    return str(module).partition(".")[0]


def _parts(value: Any, names: frozenset[str], own: bool) -> Iterable[Any]:
    """The values that this one holds or reads. Of a module, only those with these `names` count.

    `own` is false for a library's value, whose classes and uncompiled code are not entered.
    """
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or () if is_filled(cell)]
        if not (own or is_jitable(value)):
            return filter(callable, cells)  # all that tells `maths.sin` from `maths.tanh`
        defaults = value.__defaults__, value.__kwdefaults__
        return value.__code__, defaults, cells, _named(value.__globals__, names)
    if is_jitted(value):
        return value.py_func, value.targetoptions, repr(value.locals)
    if isinstance(value, CodeType):
        return value.co_consts
    if isinstance(value, ModuleType):
        return [_named(vars(value), names)]
    if isinstance(value, enum.Enum):
        return type(value), value.name, value.value
    if isinstance(value, dict):
        return [each for item in value.items() for each in item]
    if isinstance(value, tuple | list):
        return type(value), *value
    if isinstance(value, set | frozenset):
        return sorted(value, key=_description)
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    if isinstance(value, type):
        return (_members(value), *value.__bases__) if own else ()
    if hasattr(value, "__wrapped__"):  # such as a function under `functools.cache`
        return [value.__wrapped__]
    if own or isinstance(value, SimpleNamespace):
        return type(value), getattr(value, "__dict__", None)
    return ()


def is_filled(cell: Any) -> bool:
    """Whether a closure's variable has been given a value yet."""
    try:
        cell.cell_contents  # noqa: B018
    except ValueError:
        return False
    return True


def _named(scope: dict[str, Any], names: frozenset[str]) -> dict[str, Any]:
    return {name: scope[name] for name in sorted(names) if name in scope}


def _members(kind: type) -> dict[str, Any]:
    """What a class defines, without the notes that Python and pydantic keep in it."""
    if issubclass(kind, enum.Enum):
        return dict(kind.__members__)
    return {
        name: member
        for name, member in vars(kind).items()
        if not name.startswith("__") or isinstance(member, FunctionType)
    }


def _description(value: Any) -> str:
    """What a value is, apart from its parts."""
    if isinstance(value, _PLAIN):
        return repr(value)
    if isinstance(value, np.ndarray):
        contents = repr(value.tolist()).encode() if value.dtype.hasobject else value.tobytes()
        return f"{value.dtype} {value.shape} {hashlib.sha256(contents).hexdigest()}"
    if isinstance(value, CodeType):
        return f"{value.co_code.hex()} {value.co_names} {value.co_varnames} {value.co_argcount}"
    if isinstance(value, tuple | list | dict | set | frozenset):
        return f"{len(value)} items"
    name = getattr(value, "__name__", type(value).__name__)
    if isinstance(value, ModuleType) or not is_library(value):
        return f"{name}"  # the module of a plug-in's file is named after its path
    return f"{_package_of(value)}.{name}"


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:16]

"""The controllers, tasks, fitness terms and optimisers that a file can name, and their loading.

A file only ever holds names. Code comes from installed packages, or from files that the user gives.
"""

import contextlib
import functools
import hashlib
import importlib
import linecache
import logging
import re
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from storage import limits
from storage.errors import InputError, quoted
from storage.text import read_text

Kind = TypeVar("Kind")
log = logging.getLogger("evogait")

ENTRY_POINTS = "evogait.plugins"
HOW_TO_LOAD = "install its package, or give --plugin FILE.py (in Python, evogait.load_plugins)"
REGISTRIES: list["Registry[Any]"] = []
lock = threading.RLock()


class PluginCode(NamedTuple):
    """What another process needs in order to load one module of plug-ins."""

    module: str
    file: str | None = None  # and its text, unless the module can be imported
    text: str = ""


class Plugin(NamedTuple):
    """A registered class that is not built in."""

    what: str  # such as "controller"
    name: str
    kind: type

    @property
    def label(self) -> str:
        return f"{self.what} {self.name}"

    @property
    def code(self) -> PluginCode:
        return _code_of(self.kind)

    @property
    def travels(self) -> bool:
        """Whether another process can load it from its `code`.

        A class that was defined in a script, a notebook or a function cannot be loaded so, unless
        it came from a plug-in file.
        """
        in_a_function = "<locals>" in self.kind.__qualname__
        return bool(self.code.file) or not (self.code.module == "__main__" or in_a_function)


_files: dict[str, PluginCode] = {}  # by the name of the module
_plugins: dict[type, Plugin] = {}  # with those whose names have been taken over since
_by_module: dict[str, list[tuple["Registry[Any]", type]]] = defaultdict(list)
_taking_over = False


class Registry(dict[str, type[Kind]]):
    """The classes of one base, by the name that each has as its attribute `key`."""

    def __init__(self, what: str, base: Any, key: str, built_in: Iterable[type[Kind]] = ()) -> None:
        """Join `REGISTRIES`, with the built-in classes. `what` is a noun, such as "task"."""
        self.what, self.base, self.key = what, base, key
        REGISTRIES.append(self)
        for kind in built_in:
            self.add(kind, built_in=True)

    def name_of(self, kind: type) -> str:
        """The name that this class gives itself. Raises `InputError` if it has no valid one."""
        field = getattr(kind, "model_fields", {}).get(self.key)
        name = field.default if field else getattr(kind, self.key, None)
        if not isinstance(name, str):
            raise InputError(f'{kind.__name__} needs a name: write {self.key}: str = "my_name"')
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            rule = "up to 40 small letters, digits and underscores, with a letter first"
            raise InputError(f"the {self.key} of {kind.__name__}, {quoted(name)}, must be {rule}")
        return name

    def add(self, kind: type[Kind], built_in: bool = False) -> None:
        """Register a class under its name.

        A name may be given again only by a new version of the file or module that has it.
        """
        name = self.name_of(kind)
        if missing := sorted(getattr(kind, "__abstractmethods__", ())):
            raise InputError(f"the {self.what} {kind.__name__} must define {', '.join(missing)}")
        for key in getattr(kind, "model_fields", ()):
            if key != key.casefold():
                raise InputError(f"write the setting {kind.__name__}.{key} in small letters")
        with lock:
            if holder := self.get(name):
                self._require_replaceable(name, holder, kind)
            self[name] = kind
            if not built_in and kind not in _plugins:
                _plugins[kind] = Plugin(self.what, name, kind)
                _by_module[kind.__module__].append((self, kind))

    def _require_replaceable(self, name: str, holder: type, kind: type) -> None:
        """Refuse a taken name, unless `kind` is a new version of the class that holds it."""
        if holder not in _plugins:
            raise InputError(f"the {self.what} '{name}' is built in; choose another name")
        old, new = _code_of(holder), _code_of(kind)
        same_file = (old.file or old.module) == (new.file or new.module)
        if not (_taking_over or (same_file and holder.__qualname__ == kind.__qualname__)):
            owner = f"{holder.__name__} in {old.file or old.module}"
            raise InputError(f"the {self.what} '{name}' is already {owner}; choose another name")

    def find(self, name: str) -> type[Kind] | None:
        """The class of this name, or None.

        Installed plug-ins are imported only once a name is asked for that is not known.
        """
        if name not in self:
            load_installed()
        return self.get(name)


def plugin_of(kind: type) -> Plugin | None:
    """The plug-in that this class was registered as. None for any other, such as a built-in."""
    return _plugins.get(kind)


def plugins() -> list[Plugin]:
    """The plug-ins that files can name now."""
    kinds = (kind for registry in REGISTRIES for kind in registry.values())
    return [_plugins[kind] for kind in kinds if kind in _plugins]


def code_of(used: Iterable[Plugin]) -> tuple[PluginCode, ...]:
    """What another process needs in order to load these plug-ins, with each module once."""
    return tuple(dict.fromkeys(plugin.code for plugin in used))


def _code_of(kind: type) -> PluginCode:
    """How to load a class's module: by its plug-in file's text, or else by importing it."""
    return _files.get(kind.__module__) or PluginCode(kind.__module__)


def load_file(path: Path) -> list[Plugin]:
    """Run a Python file, unless this version of it has been run, and return what it registers."""
    if path.suffix.lower() != ".py":
        raise InputError("a plug-in is a Python file, whose name ends in .py", file=path)
    text = read_text(path, limits.JSON_BYTES)
    module = f"evogait_plugin_{_checksum(f'{path.resolve()} {text}', 16)}"
    with lock:
        _load(PluginCode(module, file=str(path.resolve()), text=text))
        if not _by_module[module]:
            raise InputError("it registers nothing; put @evogait.register over a class", file=path)
        return [_plugins[kind] for _, kind in _by_module[module]]


def load_code(modules: Iterable[PluginCode]) -> None:
    """Load another process's plug-ins. They take their names over from any that are here."""
    global _taking_over
    with lock:
        _taking_over = True
        try:
            for code in modules:
                _load(code)
        finally:
            _taking_over = False


def _load(code: PluginCode) -> None:
    """Run or import one module of plug-ins, and register its classes."""
    with _all_or_nothing():
        if code.file and code.module not in sys.modules:
            _run_file(code, code.file)
        try:
            module = importlib.import_module(code.module)
        except (ImportError, SystemExit) as error:
            said = error if isinstance(error, ImportError) else "it calls sys.exit()"
            raise InputError(f"the plug-in {code.module} cannot be imported: {said}") from None
        for registry, kind in _by_module[module.__name__]:
            registry.add(kind)


def _run_file(code: PluginCode, file: str) -> None:
    """Run a plug-in file's text as a new module. An error in it becomes an `InputError`."""
    module = sys.modules[code.module] = ModuleType(code.module)
    module.__file__, _files[code.module] = file, code
    # Messages quote these lines, even on a machine that lacks the file.
    linecache.cache[file] = len(code.text), None, code.text.splitlines(keepends=True), file
    try:
        exec(compile(code.text, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[code.module]
        _by_module.pop(code.module, None)
        raise fault_in(file, error) from None


@contextlib.contextmanager
def _all_or_nothing() -> Iterator[None]:
    """Undo all registering within this block if it fails."""
    before = {registry.what: dict(registry) for registry in REGISTRIES}
    try:
        yield
    except BaseException:
        for registry in REGISTRIES:
            for name in [name for name, kind in registry.items() if kind in _plugins]:
                del registry[name]
            registry.update(before.get(registry.what, {}))
        raise


def fault_in(file: str, error: BaseException) -> InputError:
    """An exception from a plug-in's code, as one message that names the line in this file."""
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)
    said = " ".join(str(error).partition("\n")[0].split())
    if isinstance(error, SyntaxError) and error.filename == file:
        line, said = error.lineno, error.msg
    problem = said if isinstance(error, InputError) else f"{type(error).__name__}: {said}"
    return InputError(problem, file=file, line=line)


@contextlib.contextmanager
def naming_faults() -> Iterator[None]:
    """Turn an exception from a plug-in's code into an `InputError` that names its line."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        files = {_file_of(kind) for kind in _plugins}
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename in files:
                raise fault_in(frame.filename, error) from error
        raise


def _file_of(kind: type) -> str:
    """The path of the file that defines this class. Empty if there is none."""
    return getattr(sys.modules.get(kind.__module__), "__file__", None) or ""


def load_installed() -> None:
    """Import the packages that offer plug-ins. One that fails costs only a warning."""
    with lock:
        while _untried():
            entry = _untried().pop(0)
            try:
                with _all_or_nothing():
                    _register_offered(entry.load())
            except (Exception, SystemExit) as error:
                said = str(error).partition("\n")[0]
                if isinstance(error, SystemExit):
                    said = f"it calls sys.exit({error.code!r}) as it is imported"
                log.warning("The installed plug-in %s cannot be loaded: %s.", entry.value, said)


def _register_offered(offered: object) -> None:
    """Register what an entry point names, if that is a class. A module registers its own."""
    for registry in REGISTRIES:
        if isinstance(offered, type) and issubclass(offered, registry.base):
            registry.add(offered)


@functools.cache
def _entry_points() -> list[metadata.EntryPoint]:
    return sorted(metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.value)


@functools.cache
def _untried() -> list[metadata.EntryPoint]:
    """The entry points not yet imported: one shared list, which `load_installed` empties."""
    return list(_entry_points())


@functools.cache
def origin(kind: type) -> tuple[str, str | None]:
    """Where a user gets this class from, and a checksum of its file. Neither holds a path."""
    code = _code_of(kind)
    if code.file:
        return Path(code.file).name, _checksum(code.text)
    file = Path(_file_of(kind))
    checksum = _checksum(file.read_text("utf-8", "replace")) if file.is_file() else None
    for entry in _entry_points():
        if entry.dist and entry.module.partition(".")[0] == code.module.partition(".")[0]:
            return f"the package {entry.dist.name} {entry.dist.version}", checksum
    return file.name or "an interactive session", checksum


def _checksum(text: str, digits: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]

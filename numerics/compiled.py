"""Compiling with numba, and keeping the result on disk.

A function marked `@compiled` stays plain Python when Python calls it, and is compiled into any
`Entry` that reaches it. So one source serves as both the compiled and the reference engine.
"""

import contextlib
import functools
import hashlib
import logging
import os
import shutil
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("evogait")
_SOURCE_ROOT = Path(__file__).parent.parent
# Reference counting is off: it costs more than the arithmetic. Compiled code cannot allocate.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_lock = threading.RLock()


class _Unemitted(JITCodeLibrary):
    """The code of a function that only ever becomes part of an `Entry`.

    numba would optimise it and make machine code of it, and again for each caller up to the
    entry. Leaving that to the entry takes a third off the time of the first run.
    """

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()  # what callers link in
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),  # LLVM emits no code for these
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class _PartCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unemitted(target.codegen(), "part"), *rest)


def compiled(function: F) -> F:
    """Let compiled code call this function."""
    # Inlined, since a call would copy every array of a tuple such as `State`.
    return register_jitable(**_OPTIONS, pipeline_class=_PartCompiler, forceinline=True)(function)


def compiled_apart(function: F) -> F:
    """As `compiled`, but not inlined: a long function with several callers compiles only once."""
    return register_jitable(**_OPTIONS, pipeline_class=_PartCompiler)(function)


def expanded(function: F) -> F:
    """As `compiled`, for a function that returns a tuple of records, which numba cannot call."""
    return register_jitable(**_OPTIONS, inline="always")(function)


class Entry:
    """A function through which Python enters compiled code, which runs without the GIL.

    It is compiled on first use. numba's cache does not notice an edit to a function in another
    file, so the cache folder is named after all the source of `packages`, by default the function's
    own package.
    """

    def __init__(self, function: Callable[..., Any], what: str, packages: Sequence[str] = ()):
        self.python = function
        self._what = what
        self._packages = tuple(packages) or (function.__module__.partition(".")[0],)
        self._natives: dict[Any, Any] = {}

    def native(self, signature: Any) -> Any:
        """The numba dispatcher, compiled for `signature` alone."""
        with _lock:
            if signature not in self._natives:
                self._natives[signature] = self._compile(signature)
        return self._natives[signature]

    def awaits_caching(self) -> bool:
        """Whether there is a cache, and it holds no code of this function yet."""
        root = _cache_folder(self._packages)
        return root is not None and not any(root.glob(f"{self.python.__name__}-*/*/*.nbc"))

    def __call__(self, *arguments: Any) -> Any:
        """Run compiled. The first call fixes the arguments' types."""
        native = next(iter(self._natives.values()), None) or self.native(
            tuple(map(numba.typeof, arguments))
        )
        return native(*arguments)

    def _compile(self, signature: Any) -> Any:
        root = _cache_folder(self._packages)
        name = f"{self.python.__module__} {signature}"
        folder = root and root / f"{self.python.__name__}-{_digest(name.encode())}"
        if not folder or not _keep_whole_code(folder):
            _announce(self._what)
        try:
            dispatcher = self._dispatcher(signature, folder)
            for code in folder.glob("*/*.nbc") if folder else ():
                _seal(code).touch()
            return dispatcher
        except Exception:
            if not folder:
                raise
        # A damaged index or a full disk must not stop the work. A real fault fails again here.
        shutil.rmtree(folder, ignore_errors=True)
        return self._dispatcher(signature, None)

    def _dispatcher(self, signature: Any, folder: Path | None) -> Any:
        options = _OPTIONS | {"no_cfunc_wrapper": False, "nogil": True, "cache": bool(folder)}
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
        try:
            dispatcher = numba.njit(**options)(self.python)
        finally:
            numba.config.CACHE_DIR = usual
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _seal(code: Path) -> Path:
    """An empty file whose name holds the checksum of a file of machine code."""
    return code.with_name(f"{_digest(code.read_bytes())}.whole")


def _keep_whole_code(folder: Path) -> bool:
    """Delete cached code that is damaged, which would crash. Returns whether any is left."""
    for code in folder.glob("*/*.nbc"):
        with contextlib.suppress(OSError):  # another process may be doing the same
            if not _seal(code).exists():
                code.unlink()
    return any(folder.glob("*/*.nbc"))


@functools.cache
def _announce(what: str) -> None:
    log.info("Compiling %s. This happens only once.", what)


@functools.cache
def _cache_folder(packages: tuple[str, ...]) -> Path | None:
    digest = hashlib.sha256(f"{numba.__version__} {_SOURCE_ROOT}".encode(errors="replace"))
    for name in (*packages, "numerics"):
        for source in sorted((_SOURCE_ROOT / name).rglob("*.py")):
            digest.update(source.read_bytes())
    root = os.environ.get("EVOGAIT_CACHE") or platformdirs.user_cache_dir("evogait")
    folder = Path(root) / f"{packages[0]}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / f".probe-{os.getpid()}"  # on Windows, `tempfile` would try for hours
        probe.touch()
        probe.unlink(missing_ok=True)
    except OSError:
        log.warning("Cannot keep compiled code in %s; set EVOGAIT_CACHE to another folder.", root)
        return None
    return folder

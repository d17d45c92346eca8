"""Compiling with numba.

A function marked `@compiled` stays plain Python when Python calls it, and is compiled into any
`Entry` that reaches it. So one source serves as both the compiled and the reference engine.
"""

import contextlib
import functools
import hashlib
import linecache
import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.extending import register_jitable

from numerics.code_cache import CodeFile
from numerics.pipeline import ENTRY_OPTIONS, PART_OPTIONS, shortcuts

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("evogait")
_SOURCE_ROOT = Path(__file__).parent.parent
_NEWS_SECONDS = 3.0  # between lines that tell how far a compile has come


def compiled(function: F) -> F:
    """Let compiled code call this function. It is inlined there."""
    return register_jitable(**PART_OPTIONS, forceinline=True)(function)


def compiled_apart(function: F) -> F:
    """Let compiled code call this function, without inlining it.

    A long function with several callers then compiles once, and a hot one gets all registers.
    """
    # Left unsaid, `forceinline` would be inherited from the caller.
    return register_jitable(**PART_OPTIONS, forceinline=False)(function)


def expanded(function: F) -> F:
    """Let compiled code use this function, by pasting its body into each caller.

    A function that returns a tuple of records needs this, since numba cannot compile it by itself.
    """
    return register_jitable(**PART_OPTIONS, inline="always")(function)


def is_jitable(value: object) -> bool:
    """Whether this is a function that is marked with `compiled`, or with `register_jitable`."""
    if not isinstance(value, FunctionType):
        return False
    with global_compiler_lock:
        cpu_target.typing_context.refresh()
        try:
            (template,) = cpu_target.typing_context.resolve_value_type(value).templates
            return template._overload_func() is value
        except (ValueError, TypeError, AttributeError, NumbaError):
            return False


class Entry:
    """A function through which Python enters compiled code, which runs without the GIL.

    It is compiled on first use, and cached until there is an edit to its own file, to `numerics`
    or to one of `packages`, which is by default the function's own package.
    """

    cached = True
    """Whether its machine code is kept on disk."""

    def __init__(
        self, function: Callable[..., Any], what: str, packages: Sequence[str] = ()
    ) -> None:
        """Wrap `function`, and compile nothing yet. `what` names it while it is compiled."""
        self.python = function
        self._what = what
        packages = packages or [function.__module__.partition(".")[0]]
        # Read now: by the first use, the files may no longer hold the code that was imported.
        own_file = "".join(linecache.getlines(function.__code__.co_filename))
        name = f"{function.__module__}.{function.__qualname__}"
        self.source = " ".join([name, own_file, *map(package_digest, [*packages, "numerics"])])
        """A text that changes whenever its code would."""
        self._natives: dict[Any, Any] = {}
        self._unchecked: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def native(self, signature: Any) -> Any:
        """The numba dispatcher, compiled for `signature` alone."""
        with self._lock:
            if signature not in self._natives:
                self._natives[signature] = self._compile(signature)
        return self._natives[signature]

    def unchecked(self, signature_of: Callable[[], tuple[Any, ...]], key: Hashable = None) -> Any:
        """The machine code, to be called with no check of its arguments' types.

        numba can take longer to work out the types than a call takes. So `signature_of` is asked
        only once for each `key`, and every later call under that key must have those same types.
        """
        if key not in self._unchecked:
            signature = signature_of()
            self._unchecked[key] = self.native(signature).get_overload(signature)
        return self._unchecked[key]

    def as_argument(self, signature: Any) -> Any:
        """The machine code, as a value that other compiled code can take without a look-up."""
        return numba.types.CompileResultWAP(self.native(signature).overloads[signature.args])

    @property
    def loaded(self) -> Any:
        """The dispatcher that `native` gave first, or None. It spares working out the types."""
        return next(iter(self._natives.values()), None)

    def awaits_caching(self) -> bool:
        """Whether the cache has no code of this function yet, and would take some."""
        file = CodeFile(self.python.__name__, self.source)
        return not file.has_any_signature() and file.can_be_written()

    def __call__(self, *arguments: Any) -> Any:
        """Run compiled. The first call fixes the arguments' types."""
        native = self.loaded or self.native(tuple(map(numba.typeof, arguments)))
        return native(*arguments)

    def _compile(self, signature: Any) -> Any:
        """Load the function's machine code for this signature from the cache, or compile it."""
        # Only a function with a whole signature is handed to other compiled code as a value.
        never_a_value = isinstance(signature, tuple)
        dispatcher = numba.njit(**ENTRY_OPTIONS, no_cfunc_wrapper=never_a_value)(self.python)
        file = CodeFile(self.python.__name__, self.source, signature)
        if self.cached:
            dispatcher._cache = file
        with compiling(self._what, file if self.cached else None):
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher


@contextlib.contextmanager
def compiling(what: str, file: CodeFile | None) -> Iterator[None]:
    """Surround a compile whose result this file will keep, or none will.

    Unless the file has it already, this says what is compiled, waits for any other process that is
    doing the same, and takes the shortcuts through numba.
    """
    with contextlib.ExitStack() as stack:
        if file is None or file.read() is None:
            kept = file is not None and file.can_be_written()
            stack.enter_context(_showing_progress(what, kept))
            if file and kept:
                stack.enter_context(file.sole_compiler())
            stack.enter_context(shortcuts())
        yield


@functools.cache
def package_digest(package: str) -> str:
    """A checksum of all the source of one of evogait's packages."""
    digest = hashlib.sha256()
    for source in sorted((_SOURCE_ROOT / package).rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class _FunctionCounter(event.Listener):
    """Counts the functions that numba has compiled."""

    count = 0

    def on_start(self, _: Any) -> None:
        pass

    def on_end(self, _: Any) -> None:
        self.count += 1


@contextlib.contextmanager
def _showing_progress(what: str, kept: bool) -> Iterator[None]:
    """Log what is being compiled, and then every few seconds how far that has come."""
    _announce(what, kept)
    began, done, functions = time.monotonic(), threading.Event(), _FunctionCounter()

    def report() -> None:
        while not done.wait(_NEWS_SECONDS):
            counted = f", {functions.count} functions done" if functions.count else ""
            log.info("  still compiling: %.0f s%s", time.monotonic() - began, counted)

    threading.Thread(target=report, daemon=True).start()
    try:
        with event.install_listener("numba:compile", functions):
            yield
    finally:
        done.set()


@functools.cache
def _announce(what: str, kept: bool) -> None:
    log.info("Compiling %s.%s", what, " This happens only once." if kept else "")

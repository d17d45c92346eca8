"""Machine code on disk: one file for each entry, named after all that went into it.

numba's own cache does not notice an edit to a function in another file, keeps a notebook's code
in a folder of its own choosing, and cannot read from a folder that it cannot write to.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import llvmlite
import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

log = logging.getLogger("evogait")
_LONGEST_COMPILE = 300.0  # s. A lock that is held for longer was left by a crash.
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CodeFile(NullCache):
    """The file for one function and signature, as the cache of a numba dispatcher.

    It holds a checksum and then the code, since damaged machine code would crash.
    """

    def __init__(self, name: str, source: str, signature: Any = None) -> None:
        """`source` is any text that changes whenever the function's code would."""
        processor = cpu_target.target_context.codegen().magic_tuple()
        tools = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        self._stem = f"{name.strip('_<>')}-{_digest(f'{processor} {tools} {source}')}"
        folder = os.environ.get("EVOGAIT_CACHE") or platformdirs.user_cache_dir("evogait")
        self.path = Path(folder, f"{self._stem}-{_digest(str(signature))}.nbc")

    def has_any_signature(self) -> bool:
        """Whether the cache has code of this function, for whichever types."""
        with contextlib.suppress(OSError):
            return any(self.path.parent.glob(f"{self._stem}-*.nbc"))
        return False

    def read(self) -> bytes | None:
        """The stored code, or None if it is missing or damaged."""
        try:
            stored = self.path.read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return code if hashlib.sha256(code).digest() == checksum else None

    def can_be_written(self) -> bool:
        """Whether the cache takes new files. If it does not, this warns once."""
        probe = self._partial()
        try:
            probe.parent.mkdir(parents=True, exist_ok=True)
            probe.touch()  # on Windows, `tempfile` would try for hours
            probe.unlink(missing_ok=True)
        except OSError:
            _warn_of_unwritable(self.path.parent)
            return False
        return True

    @contextlib.contextmanager
    def sole_compiler(self) -> Iterator[None]:
        """Wait for any other process that is compiling this code, and then keep others waiting."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):  # without the lock, the work is only done twice
                lock = filelock.FileLock(self.path.with_suffix(".lock"), _LONGEST_COMPILE)
                stack.enter_context(lock)
            yield

    def load_overload(self, signature: Any, context: Any) -> Any:
        """For numba: the function as it was stored, or None if it must be compiled."""
        if (code := self.read()) is None:
            return None
        context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses that hold only in this process
            self.write(serialize.dumps(result._reduce()))

    def write(self, code: bytes) -> None:
        """Store newly compiled code with its checksum. The file appears whole or not at all."""
        partial = self._partial()
        try:
            partial.write_bytes(hashlib.sha256(code).digest() + code)
            partial.replace(self.path)
        except OSError:
            _warn_of_unwritable(self.path.parent)
            with contextlib.suppress(OSError):
                partial.unlink()

    def _partial(self) -> Path:
        """The temporary file that this process writes, before renaming it to `path`."""
        return self.path.with_suffix(f".{os.getpid()}.partial")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


@functools.cache
def _warn_of_unwritable(folder: Path) -> None:
    log.warning("Cannot keep compiled code in %s; set EVOGAIT_CACHE to another folder.", folder)

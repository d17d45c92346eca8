"""Exit statuses, and standard output and error that may fail without ending the work."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO

from storage.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130

# Windows reports a pipe that has lost its reader as an invalid argument.
_READER_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Steady:
    """A stream that remembers its first failure, and drops all text from then on."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream  # None if the program was started with it closed
        self.failure: OSError | None = None
        if stream and hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # for a name in any script

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def isatty(self) -> bool:
        return bool(self._stream and self._stream.isatty())

    def write(self, text: str) -> int:
        """Write the text if the stream takes it. Returns its length even if it was dropped."""
        if self._stream:
            with self._surviving(self._stream):
                self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        if self._stream:
            with self._surviving(self._stream):
                self._stream.flush()

    @contextlib.contextmanager
    def _surviving(self, stream: TextIO) -> Iterator[None]:
        """Catch a failed write, remember it, and point the stream at the null device."""
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())  # Python flushes again as it exits


@contextlib.contextmanager
def steady_stderr() -> Iterator[None]:
    """Within this, a failure of standard error ends nothing: what cannot be shown is dropped."""
    stream: Any = _Steady(sys.stderr)
    with contextlib.redirect_stderr(stream):
        yield


@contextlib.contextmanager
def steady_stdout() -> Iterator[None]:
    """Within this, a failure of standard output raises `InputError` only once the work is done.

    A reader that leaves early, as `head` does, has had all that it wanted, so that is no error.
    """
    stream: Any = _Steady(sys.stdout)
    try:
        with contextlib.redirect_stdout(stream):
            yield
    finally:
        stream.flush()
        ended_well = sys.exception() is None or isinstance(sys.exception(), SystemExit)
        if ended_well and stream.failure and stream.failure.errno not in _READER_LEFT:
            raise InputError(f"standard output cannot be written: {stream.failure.strerror}")

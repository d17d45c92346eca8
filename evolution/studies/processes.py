"""Making whole runs side by side, each in a process of its own.

Threads would wait for each other's breeding, which holds the GIL. `multiprocessing` would run the
user's script again in each process, and leave them all working if the study were killed.
"""

import contextlib
import functools
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from storage.errors import InputError

log = logging.getLogger("evogait")

Job = Callable[..., None]
"""Finishes the run in a folder, and may be given a `progress` function. It can be pickled."""

# A terminal sends Ctrl-C to these processes too, and the study stops them itself.
_SERVE = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    " from evolution.studies.processes import serve; serve()"
)


class RunsHere:
    """Makes one run at a time, in the caller's own thread."""

    room = 1

    def __init__(self, job: Job) -> None:
        self._job = job

    def submit(self, folder: Path) -> Future[list[str]]:
        """Finish a run now. The result is its warnings."""
        done: Future[list[str]] = Future()
        done.set_result(warnings_of(self._job, folder))
        return done


class RunsInProcesses:
    """Makes `room` runs at a time. Each process starts when it is first needed, and is kept."""

    def __init__(self, job: Job, room: int) -> None:
        self.room, self._job = room, job
        self._threads, self._own = ThreadPoolExecutor(room, "study"), threading.local()
        self._children: list[subprocess.Popen[bytes]] = []
        self._lock, self._closed = threading.Lock(), False

    def submit(self, folder: Path) -> Future[list[str]]:
        """Finish a run. The result is its warnings."""
        return self._threads.submit(self._ask, folder)

    def close(self) -> None:
        """End the processes at once. A run that is cut off resumes from its last checkpoint."""
        with self._lock:
            self._closed = True
        for child in self._children:
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children:
            with contextlib.suppress(OSError), child:  # closes its pipes, and waits for it
                pass

    def _child(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if not hasattr(self._own, "child") and not self._closed:
                self._own.child = subprocess.Popen(
                    [sys.executable, "-P", "-c", _SERVE],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ
                    | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                )
                self._children.append(self._own.child)
        return self._own.child

    def _ask(self, folder: Path) -> list[str]:
        child = self._child()
        assert child.stdin and child.stdout
        try:
            _send(functools.partial(warnings_of, self._job, folder), child.stdin)
            reply = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            problem = f"the process that made this run died, with status {child.wait()}"
            raise InputError(
                f"{problem}; if memory ran out, lower --workers", file=folder
            ) from None
        if isinstance(reply, Exception):
            raise reply
        return reply


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """Do the tasks that come on standard input, and end as soon as that closes."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a run prints must not get among the replies
    signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def work(task: Callable[[], Any]) -> None:
        try:
            reply = task()
        except (InputError, MemoryError) as error:
            reply = error
        except BaseException:
            reply = RuntimeError(f"a run of the study failed:\n{traceback.format_exc()}")
        _send(reply, replies)

    worker = ThreadPoolExecutor(1)
    try:
        while True:
            worker.submit(work, pickle.load(sys.stdin.buffer))
    except EOFError:
        pass
    except Exception:
        traceback.print_exc()
    os._exit(1)


def warnings_of(job: Job, folder: Path, **more: Any) -> list[str]:
    """Do a job, and return its warnings in place of logging them."""
    with _holding_back_the_log() as held:
        job(folder, **more)
    return [record.getMessage() for record in held if record.levelno >= logging.WARNING]


@contextlib.contextmanager
def _holding_back_the_log() -> Iterator[list[logging.LogRecord]]:
    """Only this thread's records are held, since a Dask worker's threads make other runs."""
    held, thread = list[logging.LogRecord](), threading.get_ident()

    def hold(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            held.append(record)
        return record.thread != thread

    log.addFilter(hold)
    try:
        yield held
    finally:
        log.removeFilter(hold)

"""Making a study's runs on this machine: in this thread, or side by side in processes."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from pathlib import Path
from typing import Any

from evolution.workers.processes import child_process

log = logging.getLogger("evogait")

FinishRun = Callable[..., None]
"""Finishes the run in a folder, and may be given a `progress` function. It can be pickled."""


class RunsHere:
    """Makes one run at a time, in the caller's own thread."""

    room = 1

    def __init__(self, finish: FinishRun) -> None:
        self._finish = finish

    def submit(self, folder: Path) -> Future[list[str]]:
        """Finish a run now. The result is its warnings."""
        done: Future[list[str]] = Future()
        try:
            done.set_result(warnings_of(self._finish, folder))
        except Exception as error:
            done.set_exception(error)
        return done


class RunsInProcesses:
    """Makes `room` runs at a time, each in a process.

    Threads would wait for each other's optimisers, which hold the GIL. Each process is a pool of
    its own, so that one that dies takes no other run with it.
    """

    def __init__(self, finish: FinishRun, room: int) -> None:
        self.room, self._finish = room, finish
        self._latest_run: dict[Executor, Future[list[str]]] = {}
        self._pools = contextlib.ExitStack()

    def submit(self, folder: Path) -> Future[list[str]]:
        """Finish a run in an idle process, or else in a new one. The result is its warnings."""
        idle = (
            pool
            for pool, run in self._latest_run.items()
            if run.done() and not isinstance(run.exception(), BrokenExecutor)
        )
        pool = next(idle, None) or self._pools.enter_context(child_process())
        self._latest_run[pool] = pool.submit(warnings_of, self._finish, folder)
        return self._latest_run[pool]

    def close(self) -> None:
        """End the processes at once. A run that is cut off resumes from its last checkpoint."""
        self._pools.close()


def warnings_of(finish: FinishRun, folder: Path, **options: Any) -> list[str]:
    """Finish a run, and return its warnings in place of logging them."""
    with _holding_back_the_log() as held:
        finish(folder, **options)
    return [record.getMessage() for record in held if record.levelno >= logging.WARNING]


@contextlib.contextmanager
def _holding_back_the_log() -> Iterator[list[logging.LogRecord]]:
    """Collect this thread's log records, unshown. A Dask worker's other threads make other runs."""
    held, thread = list[logging.LogRecord](), threading.get_ident()

    def hold(record: logging.LogRecord) -> bool:
        """Keep a record if it is this thread's. Returns True to let another thread's be shown."""
        if record.thread == thread:
            held.append(record)
        return record.thread != thread

    log.addFilter(hold)
    try:
        yield held
    finally:
        log.removeFilter(hold)

"""Making a study's runs on a Dask cluster, one on each of its threads.

A worker needs no shared disk. It gets a copy of a run's folder, works on it for a turn, and sends
the files back. So the study's own folder is never far behind, whoever is killed.
"""

import contextlib
import functools
import sys
import tempfile
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from threadpoolctl import threadpool_limits

from evolution.platforms import this_platform
from evolution.runs.folder import RunFolder
from evolution.runs.outcomes import Interrupted, Progress
from evolution.studies.dispatch import RunMaker
from evolution.studies.local_runs import FinishRun, warnings_of
from evolution.workers.dask_pool import DaskPool, WorkersLost
from evolution.workers.threads import POLL, Stopped
from storage.errors import InputError, first_line
from storage.run_layout import CHECKPOINTS, LOCK, MANIFEST, REPORT
from storage.writing import atomic_file, is_partial, naming_write_errors

TURN_SECONDS = 30.0  # of work on a run, after which its files come back

Files = dict[str, bytes]
"""The contents of a run's files, by their paths within its folder."""


class RunsOnCluster:
    """Makes runs on a Dask cluster. While that has no usable worker, `here` makes them."""

    def __init__(self, pool: DaskPool, finish: FinishRun, here: RunMaker) -> None:
        self._pool, self._finish, self._here = pool, finish, here
        self._failed_there: set[Path] = set()
        self._threads = ThreadPoolExecutor(sys.maxsize, "study")  # one waits for each turn
        self._closed = threading.Event()

    @property
    def room(self) -> int:
        """How many runs it can work on at once: the cluster's threads, or else `here`'s room."""
        return self._pool.threads or self._here.room

    def submit(self, folder: Path) -> Future[list[str]]:
        """Give a run a turn, which may not finish it. The result is its warnings."""
        if not self._pool.is_usable() or folder in self._failed_there:
            return self._here.submit(folder)
        return self._threads.submit(self._send_for_a_turn, folder)

    def close(self) -> None:
        """Give up the turns that are under way."""
        self._closed.set()
        self._threads.shutdown()

    def _send_for_a_turn(self, folder: Path) -> list[str]:
        """Have a worker go on with a copy of this run, store what changed, and return warnings."""
        with RunFolder.reopen(folder):
            sent, version = _read_files(folder), this_platform()["evogait"]
            task = functools.partial(take_turn, self._finish, sent, TURN_SECONDS, version)
            turn = self._pool.submit_all([task])
            while wait([turn], POLL).not_done:
                if self._closed.is_set():
                    turn.cancel()
                    return []
            try:
                ((returned, warnings),) = turn.result()
            except WorkersLost:
                return []
            except Exception as error:  # if the fault is the run's own, it shows here too
                self._failed_there.add(folder)
                return [f"It failed on the cluster ({first_line(error)}), so it is made here."]
            _store_changes(folder, sent, returned)
        return warnings


def take_turn(
    finish: FinishRun, files: Files, seconds: float, version: str
) -> tuple[Files, list[str]]:
    """On a worker: go on with a run for about this long, and return its files and warnings."""
    if (own := this_platform()["evogait"]) != version and "unknown" not in (own, version):
        raise InputError(f"a worker has evogait {own}, whose search is not that of {version}")
    # Never undone, or a run that ends would lift the limit from those on the other threads.
    threadpool_limits(1, "blas")
    end = time.monotonic() + seconds

    def stop_when_due(progress: Progress) -> None:
        if progress.generation and time.monotonic() > end:
            raise Stopped

    def work_until_due(folder: Path) -> None:
        with contextlib.suppress(Interrupted):
            finish(folder, progress=stop_when_due)

    with tempfile.TemporaryDirectory(prefix="evogait-") as scratch:
        _store_changes(Path(scratch), {}, files)
        warnings = warnings_of(work_until_due, Path(scratch))
        return _read_files(Path(scratch)), warnings


def _read_files(folder: Path) -> Files:
    """A run's files, but for its lock and any half-written ones."""
    try:
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file() and path.name != LOCK and not is_partial(path)
        }
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=folder) from None


def _store_changes(folder: Path, before: Files, after: Files) -> None:
    """Write and remove the files that a turn has changed.

    If the user has meanwhile changed one of those, nothing is stored, and the turn is taken again.
    """
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    now = _read_files(folder)
    if any(now.get(name) != before.get(name) for name in changed):
        return
    # The manifest goes first, and the checkpoint and report last, so that a crash can be resumed.
    order = {MANIFEST: -1, CHECKPOINTS[0]: 1, REPORT: 2}
    for name in sorted(changed, key=lambda name: order.get(name, 0)):
        with naming_write_errors(path := folder / name):
            if name in after:
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_file(path) as file:
                    file.write(after[name])
            else:
                path.unlink()

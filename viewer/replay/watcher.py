"""Opens the `--watch` window in a process of its own, so that it cannot hold up the search.

The search's process writes news to the window's standard input, and reads nothing back. When that
pipe closes, for whatever reason, so does the window.
"""

import contextlib
import dataclasses
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Self

from evolution.runs.outcomes import Progress
from evolution.runs.reading import read_history
from evolution.search.staged import Generation
from storage.errors import InputError
from viewer.replay.feed import Feed
from viewer.replay.watch import GHOSTS, WatchView
from viewer.window import require_display, show
from worlds.experiment import Experiment

log = logging.getLogger("evogait")
_NEWS_SECONDS = 0.2  # between messages, at least


class WatchWindow:
    """Sends a search's news to the window, as its `progress` function.

    As a context, it opens the window and closes it again.
    """

    def __init__(self, experiment: Experiment, folder: Path) -> None:
        require_display(
            "--watch", "leave it out, and afterwards use `evogait replay DIR --export FILE.gif`"
        )
        self._feed = Feed(experiment, folder.absolute())
        with contextlib.suppress(InputError):  # only a resumed run has a history
            self._feed.add(read_history(folder))
        self._latest: Progress | None = None
        self._rows: queue.SimpleQueue[Generation] = queue.SimpleQueue()
        self._finished = self._closing = False

    def __enter__(self) -> Self:
        """Start the window's process, and the thread that sends it the news."""
        self._window = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Ctrl-C is for the search. Windows has groups where others have sessions.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._sender = threading.Thread(target=self._send, args=[self._window.stdin], daemon=True)
        self._sender.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._window.kill()
        self._window.wait()
        self._sender.join()

    def __call__(self, progress: Progress) -> None:
        """Leave the news for the sending thread, with no more genomes than the window shows."""
        if self._sender.is_alive():
            if progress.generation:
                self._rows.put(progress.generation)
            self._latest = dataclasses.replace(progress, genomes=progress.genomes[: GHOSTS[-1] + 1])

    def show_champion(self) -> None:
        """Tell the window that the run is over, and wait until it is closed."""
        self._finished = True
        if self._window.poll() is None:
            log.info("The window now shows the champion. Close it to finish.")
        while self._window.poll() is None:  # on Windows, Ctrl-C does not end `wait`
            time.sleep(_NEWS_SECONDS)

    def _send(self, pipe: IO[bytes]) -> None:
        """Write the news to the window's pipe a few times a second, until either side closes.

        It runs on a thread of its own, so that the search never waits for the window.
        """
        with contextlib.suppress(OSError), pipe:
            pickle.dump(self._feed, pipe)
            sent = None
            while not self._closing:
                latest = self._latest
                rows = [self._rows.get() for _ in range(self._rows.qsize())]
                pickle.dump((rows, None if latest is sent else latest, self._finished), pipe)
                pipe.flush()
                sent = latest
                time.sleep(_NEWS_SECONDS)
        if not (self._closing or self._finished):
            log.info("The window has closed. The run goes on; Ctrl-C stops it.")


def _listen(pipe: IO[bytes], view: WatchView) -> None:
    """Pass the news from the pipe to the view's feed, and close the view when the pipe closes."""
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            rows, latest, view.feed.finished = pickle.load(pipe)
            view.feed.add(rows)
            view.feed.latest = latest or view.feed.latest
    view.closed = True


def _open_window() -> None:
    """Show the search whose news comes on standard input. The window's process starts here."""
    pipe = os.fdopen(os.dup(0), "rb")  # Python cannot exit while a thread is reading sys.stdin
    with contextlib.suppress(EOFError):
        view = WatchView(pickle.load(pipe))
        threading.Thread(target=_listen, args=(pipe, view), daemon=True).start()
        show(view)


if __name__ == "__main__":
    _open_window()

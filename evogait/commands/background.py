"""The editor's searches, which run on a thread behind its window."""

import contextlib
import logging
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self

from evogait.commands.output import command, say
from evogait.commands.summary import say_result
from evogait.evolving import evolve
from evolution.config import Config
from evolution.runs.new_folders import claimed_folder
from evolution.runs.outcomes import Interrupted, Progress
from evolution.workers.threads import Stopped
from storage.errors import InputError
from storage.waiting import finish
from viewer.replay.feed import Feed

log = logging.getLogger("evogait")


class BackgroundRuns:
    """Runs the editor's searches on a thread.

    One at a time: a new run stops the one before it, which can be resumed.
    """

    def __init__(self) -> None:
        self._thread, self._stop = ThreadPoolExecutor(1, "search"), threading.Event()
        self._folders = contextlib.ExitStack()
        self._jobs = [self._thread.submit(lambda: None)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, *_: object) -> None:
        """Wait for the running search to finish, or stop it if the editor has failed."""
        with self._folders, self._thread:
            try:
                if kind is None and wait(self._jobs, 0).not_done:
                    log.info("The window has closed. The run goes on; Ctrl-C stops it.")
                finish(self._jobs if kind is None else ())
            finally:
                self._stop.set()

    def start(self, config: Config) -> Feed:
        """Begin a search in a new run folder, and return the feed of its progress."""
        feed = Feed(config, self._folders.enter_context(claimed_folder(config.creature.name)))
        self._stop.set()
        self._stop = threading.Event()
        self._jobs.append(self._thread.submit(_search, config, feed, self._stop))
        return feed


def _search(config: Config, feed: Feed, stop: threading.Event) -> None:
    """Run one search, send its progress to `feed`, and print how it ended."""

    def progress(news: Progress) -> None:
        feed(news)
        if stop.is_set():
            raise Stopped

    try:
        say_result(evolve(config, out=feed.folder, progress=progress), feed.folder)
        feed.finished = True
    except Interrupted:
        say(f"Stopped. To go on: {command('resume', feed.folder)}")
    except InputError as error:
        feed.problem = str(error)
        log.warning("%s", error)
    except Exception as error:
        feed.problem = f"The search failed: {error}"
        raise

"""Waiting for other threads in a way that Ctrl-C can end."""

from collections.abc import Iterable
from concurrent.futures import Future, wait

_PAUSE = 0.05  # s


def finish(jobs: Iterable[Future[None]]) -> None:
    """Wait for each job in turn, and raise what it raised.

    On Windows, Ctrl-C does not end a wait that has no timeout.
    """
    for job in jobs:
        while wait([job], _PAUSE).not_done:
            pass
        job.result()

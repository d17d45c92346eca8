"""The workers of a Dask cluster that have passed a test, as a pool that gives ordinary futures.

Dask schedules the calls, and repeats those that a dead worker held. All talk with the scheduler
happens on Dask's own event loop, so that a silent one can never keep the main thread from stopping.
`Client.get_executor` is of no use for that: its `cancel` waits for the scheduler's answer.
"""

import asyncio
import logging
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from evolution.workers.admission import WorkerTest
from evolution.workers.threads import POLL
from storage.errors import first_line, quoted

log = logging.getLogger("evogait")

Outcome = TypeVar("Outcome")
SILENCE_SECONDS = 30.0  # after which a scheduler counts as gone, until it answers again
_ROLL_CALL_SECONDS = 0.5
_FIRST_TEST_SECONDS = 90.0  # the longest wait for a first worker, which may have to compile
_STRAGGLER_SECONDS = 5.0  # the longest wait for the others, which can also join later


class WorkersLost(Exception):
    """Every worker that some calls were meant for has left."""


class DaskPool:
    """Sends calls to those workers of a Dask cluster that pass a test as they join."""

    def __init__(self, client: Any, test: WorkerTest) -> None:
        """Start calling the roll of `client`'s workers in the background, to test each new one."""
        self._client, self._test = client, test
        self._names: dict[str, str] = {}  # of every worker present, by its address
        self._tests: dict[str, asyncio.Task[None]] = {}  # likewise
        self._admitted: dict[str, int] = {}  # the threads of each worker that passed
        self._answering: bool | None = None  # the scheduler; None until the first roll call
        self._started = self._warned = False
        self._last_tasks: list[Any] = []
        self._waiting_task: Any = None
        self._loop = client.loop.asyncio_loop
        self._roll = asyncio.run_coroutine_threadsafe(self._keep_roll(), self._loop)

    def close(self) -> None:
        """Stop calling the roll. The client and its workers are left running."""
        self._roll.cancel()

    @property
    def threads(self) -> int:
        """How many threads the admitted workers have."""
        return sum(self._admitted.copy().values())

    def is_usable(self) -> bool:
        """Whether any worker has passed its test and is still there. Logs when that changes."""
        usable = bool(self._admitted)
        if usable and self._warned:
            log.info("The cluster has a usable worker now, and takes over.")
        elif not usable and not self._warned:
            cause = "has no usable worker" if self._answering else "does not answer"
            log.warning("The Dask scheduler %s; until that changes, trials run here.", cause)
        self._warned = not usable
        return usable

    def submit_all(self, calls: Sequence[Callable[[], Outcome]]) -> Future[list[Outcome]]:
        """Make each call on an admitted worker. The result is their outcomes, or `WorkersLost`."""
        pickles = list(map(pickle.dumps, calls))
        return asyncio.run_coroutine_threadsafe(self._gather(pickles), self._loop)

    async def _gather(self, pickles: list[bytes]) -> list[Any]:
        """Send pickled calls to the admitted workers, and wait as long as one of those is left."""
        if not (workers := list(self._admitted)):
            raise WorkersLost
        tasks = self._client.map(_remote_caller(), pickles, workers=workers, pure=False)
        # Dask spaces its messages 10 ms apart, so freeing these sooner would hold up the new ones.
        self._last_tasks = []
        outcomes = asyncio.ensure_future(self._client.gather(tasks, asynchronous=True))
        try:
            while not outcomes.done() and self._admitted.keys() & workers:
                await asyncio.wait([outcomes], timeout=_ROLL_CALL_SECONDS)
        finally:
            unfinished = outcomes.cancel()
        if unfinished or outcomes.cancelled():
            raise WorkersLost
        self._last_tasks = tasks
        return outcomes.result()

    def await_first_tests(self) -> None:
        """Wait for the first workers' tests, so that a timed run spends no time on their start."""
        give_up = time.monotonic() + _FIRST_TEST_SECONDS
        while time.monotonic() < give_up and (
            self._answering is None or not all(test.done() for test in list(self._tests.values()))
        ):
            time.sleep(POLL)
            if self._admitted:
                give_up = min(give_up, time.monotonic() + _STRAGGLER_SECONDS)
        self._started = True
        if self._admitted:
            log.info("%s", self._size())

    async def _keep_roll(self) -> None:
        """Test each worker that joins, and forget each that leaves."""
        while True:
            try:
                present = await asyncio.wait_for(self._roll_call(), SILENCE_SECONDS)
            except Exception:
                present = None
            answering, present = present is not None, present or {}
            for address in self._tests.keys() - present.keys():
                self._tests.pop(address).cancel()
                name = self._names.pop(address)
                if self._admitted.pop(address, None) and answering:
                    log.info("Worker %s has left; its trials are run again.", name)
            for address in present.keys() - self._tests.keys():
                self._tests[address] = asyncio.create_task(self._admit(address, present[address]))
            self._answering = answering
            await asyncio.sleep(_ROLL_CALL_SECONDS)

    async def _roll_call(self) -> dict[str, int]:
        """Ask the scheduler for each worker's threads, by address, and note any new one's name."""
        if self._client.status != "running":
            raise ConnectionError
        present = await self._client.scheduler.ncores()
        if not present and (self._waiting_task is None or self._waiting_task.done()):
            # An adaptive cluster starts a worker only for a task that is waiting.
            self._waiting_task = self._client.submit(int, pure=False)
        if present.keys() - self._names.keys():
            described = (await self._client.scheduler.identity(n_workers=-1))["workers"]
            for address in present:
                name = described.get(address, {}).get("name", address)
                self._names[address] = address if name == address else f"{quoted(name)} ({address})"
        return present

    async def _admit(self, address: str, threads: int) -> None:
        """Test a new worker, and admit it or warn of why not."""
        call = pickle.dumps(self._test.call)
        answer = self._client.submit(_remote_caller(), call, workers=[address], pure=False)
        try:
            reason = self._test.objection(await answer)
        except ImportError as error:
            reason = f"it cannot import evogait ({error}); install the same version there"
        except Exception as error:
            reason = f"its test trial failed with {first_line(error)}"
        if reason:
            log.warning("Worker %s is left out: %s.", self._names[address], reason)
        else:
            self._admitted[address] = threads
            if self._started:
                log.info("Worker %s joins. %s", self._names[address], self._size())

    def _size(self) -> str:
        """A line for the log that counts the admitted workers and their threads."""
        return f"Workers in use: {len(self._admitted)}. Their threads: {self.threads}."


def _remote_caller() -> Callable[[bytes], Any]:
    """A function that makes a pickled call on a worker.

    A closure travels by value, so the scheduler needs no evogait of its own.
    """

    def evogait(pickled: bytes) -> Any:
        from evolution.workers.remote import unpickle_and_call

        return unpickle_and_call(pickled)

    return evogait

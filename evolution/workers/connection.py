"""Reaching a Dask scheduler, or starting one on this machine."""

import contextlib
import logging
import multiprocessing
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storage.errors import ArgumentError, InputError, missing_extra, quoted

if TYPE_CHECKING:
    from distributed import Client

LOCAL = "local"
CONNECT_SECONDS = 6.0
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?(\[[0-9a-f:.]+\]|[\w.-]+):([0-9]{1,5})/?", re.IGNORECASE)
_LOOPBACK = "127.0.0.1"
# Monitoring feeds a dashboard that nobody sees, and it shares the cores with the trials.
_LOCAL_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.scheduler.active-memory-manager.start": False,
}
_RERUN_SIGN = "EVOGAIT_RERUN_SIGN"  # the file that a worker makes if it runs the script again
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"


def cluster_address(given: object) -> str:
    """Check a cluster's address, and return `local` or the scheduler's address in full.

    A Dask cluster object stands for its own address.
    """
    text = str(getattr(given, "scheduler_address", given)).strip()
    if text.casefold() == LOCAL:
        return LOCAL
    match = _ADDRESS.fullmatch(text)
    if not match or not 0 < int(match[3]) < 2**16:
        raise ArgumentError("cluster", f"takes 'local' or tcp://HOST:PORT, got {quoted(text)}")
    return f"{(match[1] or 'tcp').lower()}://{match[2]}:{match[3]}"


@contextlib.contextmanager
def connect(cluster: object, cores: int) -> Iterator["Client"]:
    """Connect to a scheduler by address or Dask cluster object, and yield the client.

    The address `local` starts a cluster on this machine, with this many `cores`.
    """
    address = cluster_address(cluster)
    settings = {"timeout": CONNECT_SECONDS, "security": getattr(cluster, "security", None)}
    try:
        import distributed
    except ImportError:
        raise missing_extra("--cluster", "cluster") from None

    class ImpatientClient(distributed.Client):
        def start(self, **settings: Any) -> None:
            """Connect with a timeout that also covers a port that accepts, and says nothing."""
            super().start(**settings, callback_timeout=CONNECT_SECONDS + 0.5)

    with contextlib.ExitStack() as stack:
        stack.enter_context(_quietly())
        if address == LOCAL:
            address = stack.enter_context(_local_scheduler(cores))
        try:
            client = ImpatientClient(address, set_as_default=False, **settings)
        except Exception as error:  # whatever answers on the port decides what is raised
            cause = error.__cause__ or error
            timed_out = isinstance(cause, TimeoutError)
            said = f"no answer in {CONNECT_SECONDS:g} s" if timed_out else _last_words(cause)
            raise InputError(
                f"cannot reach a Dask scheduler at {address} ({said}); check that"
                " `dask scheduler` runs there, and printed this address"
            ) from None
        stack.callback(_hang_up, client)
        # The loop is this client's own. Dask leaves failed tasks on it when a batch is given up.
        client.loop.asyncio_loop.set_exception_handler(lambda *_: None)
        yield client


def _last_words(error: BaseException) -> str:
    """An error's text after its last ": ", cut to 100 characters, or else its type's name."""
    return str(error).rpartition(": ")[2][:100] or type(error).__name__


def _hang_up(client: "Client") -> None:
    with contextlib.suppress(Exception):  # a scheduler that is gone must not delay the exit
        client.close(timeout=0.5)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Silence Dask's logs within this block.

    Dask logs a traceback for each lost connection. We report those in a line.
    """
    logs = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    with contextlib.ExitStack() as stack:
        for log in logs:
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        yield


@contextlib.contextmanager
def _guarding_against_reruns() -> Iterator[None]:
    """Name the cause if the workers fail because they ran the user's whole script again.

    Each new process imports the main script. Without a guard it comes back here, and leaves a sign.
    """
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        Path(os.environ.get(_RERUN_SIGN, os.devnull)).touch()
        os._exit(1)
    with tempfile.TemporaryDirectory() as folder:
        sign = os.environ[_RERUN_SIGN] = str(Path(folder, "rerun"))
        try:
            yield
        except RuntimeError:
            if not Path(sign).exists():
                raise
            raise InputError(
                "a local cluster's workers import your script, and it starts the cluster again;"
                ' put the call under `if __name__ == "__main__":`'
            ) from None
        finally:
            os.environ.pop(_RERUN_SIGN, None)


@contextlib.contextmanager
def _local_scheduler(cores: int) -> Iterator[str]:
    """Start a Dask cluster on this machine, yield its address, and then kill its workers."""
    import dask
    from distributed import LocalCluster
    from distributed.deploy.utils import nprocesses_nthreads

    processes, threads = nprocesses_nthreads(cores)
    with _guarding_against_reruns(), dask.config.set(_LOCAL_SETTINGS):
        cluster = LocalCluster(
            n_workers=processes,
            threads_per_worker=threads,
            host=_LOOPBACK,
            protocol="tcp://",
            # Even with no dashboard, Dask opens a port for health checks. Keep it on loopback.
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            dashboard_address=None,
            worker_dashboard_address=None,
            memory_limit=0,
            silence_logs=logging.CRITICAL,
            preload=[_IGNORE_CTRL_C],  # a terminal sends it to them too, and the run stops them
        )
        try:
            yield cluster.scheduler_address
        finally:
            # They hold nothing of value, and a polite close would wait for their trials.
            for nanny in cluster.workers.values():
                nanny.status = type(nanny.status).closing_gracefully  # so that it is not restarted
                with contextlib.suppress(Exception):
                    cluster.sync(nanny.process.process.kill)
            cluster.close()

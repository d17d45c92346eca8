"""Real Dask schedulers and workers, all on loopback."""

import asyncio
import gc
import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading

import distributed
import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from evolution.workers import cluster, connection, remote
from evolution.workers.threads import Workers
from tests.runs.support import CONFIG, PATIENCE, evolve, results, wait_until
from tests.support import QUICK_BODIES, ROOT

LOOPBACK = "127.0.0.1"
NOT_ON_A_SCHEDULER = ("numpy", "evogait", "evolution", "worlds")
PRIVATE = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]


def dask(folder, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "dask", *map(str, arguments), *PRIVATE],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def address_in(file):
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return json.loads(file.read_text())["address"]


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """A client of `dask scheduler`, for looking on."""
    folder = tmp_path_factory.mktemp("dask")
    with dask(folder, "scheduler", "--port", 0, "--scheduler-file", "at.json") as process:
        try:
            address = address_in(folder / "at.json")
            with distributed.Client(address, timeout=PATIENCE, set_as_default=False) as client:
                yield client
        finally:
            process.kill()


@pytest.fixture
def address(scheduler):
    wait_until(lambda: not scheduler.nthreads())  # the last test's workers are gone
    return scheduler.scheduler.address


@pytest.fixture
def only_on_the_cluster(monkeypatch):
    monkeypatch.setattr(Workers, "_next_piece", lambda *_: pytest.fail("trials ran here"))


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "evogait")
    return caplog


def serve(kind, *arguments, **settings):
    async def until_killed():
        private = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
        async with kind(*arguments, **private, **settings) as server:
            await server.finished()

    asyncio.run(until_killed())


def work(address, name, fault=None):
    if fault == "rounding":
        exact = remote.score_here

        def one_bit_off(*arguments):
            scored = exact(*arguments)
            scored.tallies["x"] = np.nextafter(scored.tallies["x"], np.inf)
            return scored

        remote.score_here = one_bit_off
        remote.this_platform()["pymunk"] = "7.4.99"
    if fault == "missing":
        sys.modules["evolution.workers.remote"] = None
    serve(distributed.Worker, address, name=name, nthreads=1)


def schedule(file):
    serve(distributed.Scheduler, port=0, scheduler_file=str(file))


def batches_done(scheduler):
    """By worker, without the task that tested it."""

    def count(dask_worker):
        return dask_worker.name, dask_worker.state.executed_count - 1

    return dict(scheduler.run(count).values())


def test_a_worker_killed_in_mid_run_changes_no_bit(
    scheduler, address, whole, tmp_path, only_on_the_cluster, log, monkeypatch
):
    monkeypatch.setattr(cluster, "batch_count", lambda _, cores: 2 * cores)
    monkeypatch.setattr(cluster, "WIDTH", 1)  # so that a small generation is split
    flags = ["--no-nanny", "--nthreads", 1, "--name"]
    doomed, spared = (dask(tmp_path, "worker", address, *flags, n) for n in ("doomed", "spared"))

    def kill_when_it_holds_a_batch():
        def holds_one(dask_scheduler):
            (worker,) = (w for w in dask_scheduler.workers.values() if w.name == "doomed")
            return bool(worker.processing)

        wait_until(lambda: scheduler.run_on_scheduler(holds_one))
        doomed.kill()

    def progress(now):
        if now.generation and now.generation.generation == 1:
            wait_until(lambda: "Workers in use: 2" in log.text)
        if now.generation and now.generation.generation == 5:
            assert min(batches_done(scheduler).values()) > 0
            doomed.send_signal(signal.SIGSTOP)
            threading.Thread(target=kill_when_it_holds_a_batch, daemon=True).start()
        if now.activity == "finals":
            wait_until(lambda: "has left" in log.text)

    with doomed, spared:
        try:
            scheduler.wait_for_workers(2, PATIENCE)
            evolve(tmp_path / "run", cluster=address, progress=progress)
            assert doomed.poll() == -signal.SIGKILL
        finally:
            doomed.kill()
            spared.kill()
    assert "Worker 'doomed'" in log.text
    assert results(tmp_path / "run") == results(whole.folder)


def test_bodies_evolve_to_the_same_bits_on_a_cluster(spawn, scheduler, address, log, monkeypatch):
    settings = {"overrides": QUICK_BODIES, "audit": False}
    here = evogait.evolve("bodies", **settings)
    spawn(work, address, "nursery")
    scheduler.wait_for_workers(1, PATIENCE)

    def progress(now):
        wait_until(lambda: "Workers in use: 1" in log.text)
        monkeypatch.setattr(Workers, "perform", lambda *_: pytest.fail("lessons ran here"))

    there = evogait.evolve("bodies", cluster=address, progress=progress, **settings)
    assert (there.zoo, there.history) == (here.zoo, here.history)


def test_a_run_goes_on_here_until_a_worker_joins_and_after_it_dies(
    spawn, scheduler, address, whole, log
):
    workers = []

    def progress(now):
        generation = now.generation and now.generation.generation
        if generation == 2:
            workers.append(spawn(work, address, "late"))
            wait_until(lambda: "joins" in log.text)
        if generation == 8:
            assert batches_done(scheduler)["late"] > 5
            workers[0].kill()

    assert evolve(cluster=address, progress=progress).champion == whole.champion
    assert log.text.count("has no usable worker") == 2


def test_unfit_workers_are_left_out_by_name_with_the_reason(
    spawn, scheduler, address, whole, only_on_the_cluster, log
):
    for name, fault in {"sound": None, "odd": "rounding", "bare": "missing"}.items():
        spawn(work, address, name, fault)
    scheduler.wait_for_workers(3, PATIENCE)
    run = evolve(
        cluster=address, progress=lambda _: wait_until(lambda: log.text.count("left out") == 2)
    )
    bare, odd = sorted(message for message in log.messages if "left out" in message)
    assert "'odd'" in odd and "bit for bit. The likely reason: pymunk 7.4.99 there" in odd
    assert "'bare'" in bare and "cannot import evogait" in bare
    assert batches_done(scheduler)["odd"] <= 1 < batches_done(scheduler)["sound"]
    assert run.champion == whole.champion


def test_a_fitness_function_travels_and_its_faults_come_back(spawn, scheduler, address):
    spawn(work, address, "one")
    scheduler.wait_for_workers(1, PATIENCE)
    here = os.getpid()
    with evogait.Scorer(CONFIG, cluster=address, fitness=lambda _: os.getpid() != here) as scorer:
        assert scorer.score(scorer.random(3)).tolist() == [1, 1, 1]

    def faulty(trace):
        return 1 / (trace.duration < 3)  # it passes the workers' test, which is shorter

    longer = {"overrides": ["task.duration=3"], "fitness": faulty, "cluster": address}
    with evogait.Scorer(CONFIG, **longer) as scorer, pytest.raises(ZeroDivisionError):
        scorer.score(scorer.random(3))

    lock = threading.Lock()
    with pytest.raises(evogait.InputError, match="cannot be sent to a cluster"):
        evogait.Scorer(CONFIG, cluster=address, fitness=lambda _: lock.locked())


def test_a_run_outlives_its_scheduler(spawn, whole, tmp_path, log):
    head = spawn(schedule, tmp_path / "at.json")
    address = address_in(tmp_path / "at.json")
    spawn(work, address, "one")

    def progress(now):
        if now.generation and now.generation.generation == 2:
            wait_until(lambda: "Workers in use: 1" in log.text)
        if now.generation and now.generation.generation == 5:
            head.kill()
        if now.activity == "finals":
            gc.collect()  # asyncio complains of a failed task only as it is freed

    assert evolve(cluster=address, progress=progress).champion == whole.champion
    assert "trials run here" in log.text.partition("Workers in use")[2]
    assert "Traceback" not in log.text


def test_a_local_cluster_listens_on_loopback_only_and_leaves_nothing(whole, only_on_the_cluster):
    me, hosts = psutil.Process(), set()
    before, started = set(me.children(recursive=True)), set()

    def progress(now):
        if now.activity == "finals":
            started.update(set(me.children(recursive=True)) - before)
            sockets = [each for process in (me, *started) for each in process.net_connections()]
            hosts.update(each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN)

    assert evolve(cluster="LOCAL", workers=1, progress=progress).champion == whole.champion
    assert hosts == {LOOPBACK}
    left = [each.cmdline() for each in started if each.is_running()]
    assert started and all("resource_tracker" in words[-1] for words in left)


def schedule_with_dask_alone(file):
    for name in [name for name in sys.modules if name.partition(".")[0] in NOT_ON_A_SCHEDULER]:
        sys.modules[name] = None
    schedule(file)


def test_a_scheduler_needs_only_dask(spawn, tmp_path, only_on_the_cluster):
    spawn(schedule_with_dask_alone, tmp_path / "at.json")
    address = address_in(tmp_path / "at.json")
    spawn(work, address, "one")
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(1, PATIENCE)
    with evogait.Scorer(CONFIG, cluster=address) as scorer:
        assert np.isfinite(scorer.score(scorer.random(3))).all()


def in_this_process(**settings):
    private = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "processes": False}
    return distributed.LocalCluster(threads_per_worker=1, **private, **settings)


def test_an_adaptive_cluster_is_made_to_start_a_worker(log):
    with in_this_process(n_workers=0, protocol="tcp://") as empty:
        empty.adapt(minimum=0, maximum=1, interval="50ms", wait_count=1000)
        with evogait.Scorer(CONFIG, cluster=empty):
            wait_until(lambda: "Workers in use: 1" in log.text)


def test_a_cluster_object_keeps_its_tls(only_on_the_cluster):
    with in_this_process(n_workers=1, protocol="tls://", security=True) as secured:
        assert secured.scheduler_address.startswith("tls://")
        with evogait.Scorer(CONFIG, cluster=secured) as scorer:
            assert np.isfinite(scorer.score(scorer.random(3))).all()


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text("import evogait\nevogait.evolve('luxo', cluster='local', workers=1)\n")
    settings = {"env": os.environ | {"PYTHONPATH": str(ROOT)}, "timeout": PATIENCE}
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, **settings)
    assert ended.stderr.count("Traceback") == 1
    assert '`if __name__ == "__main__":`' in ended.stderr.splitlines()[-1]


@pytest.mark.parametrize("kind", ["refusing", "silent", "web server"])
def test_an_unreachable_scheduler_is_an_error_before_anything_else(
    cli, monkeypatch, tmp_path, kind
):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.5)
    monkeypatch.setattr(cluster, "open_simulator", lambda *_: pytest.fail("compiled first"))
    with socket.socket() as port:
        port.bind((LOOPBACK, 0))
        if kind != "refusing":
            port.listen()
        if kind == "web server":
            threading.Thread(target=say_bad_request, args=[port], daemon=True).start()
        address = f"tcp://{LOOPBACK}:{port.getsockname()[1]}"
        status, _, err = cli("evolve", "luxo", "--cluster", address)
    assert status == 2 and f"cannot reach a Dask scheduler at {address}" in err
    assert not list(tmp_path.iterdir())


def say_bad_request(port):
    with port.accept()[0] as caller:
        caller.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


@pytest.mark.parametrize("text", ["", "8786", "tcp://head", "http://head:8787", "head:99999"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(evogait.InputError, match="takes 'local' or tcp://HOST:PORT"):
        connection.cluster_address(text)


def test_without_dask_the_error_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli("evolve", "luxo", "--cluster", "local")
    assert status == 2 and 'pip install ".[cluster]"' in err


@given(st.integers(1, 200), st.integers(1, 30), st.integers(1, 2000), st.sampled_from([1, 32]))
def test_batches_hold_each_trial_of_each_genome_once(genomes, trials, batches, together):
    times = np.zeros((genomes, trials), int)
    for place in cluster._places(genomes, trials, batches, together):
        assert times[place].size
        times[place] += 1
    assert (times == 1).all()

"""Ctrl-C and SIGTERM. How soon they act is measured by benchmarks/stopping.py."""

import os
import shlex
import signal
import time

import pytest

import evogait
from evolution.runs import runner
from tests.runs.support import (
    GENERATIONS,
    PATIENCE,
    command_line,
    evolve,
    results,
    resume,
    wait_until,
)
from tests.support import QUICK_FLAGS


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_best_so_far_and_prints_how_to_go_on(spawn, cli, tmp_path, number):
    folder = tmp_path / "my run"
    child = spawn(
        command_line, tmp_path, "evolve", "bounder", *QUICK_FLAGS, "--time", 9999, "--out", folder
    )
    wait_until((folder / "champion.json").exists)
    os.kill(child.pid, number)
    child.join(PATIENCE)
    assert child.exitcode == 130
    assert f"The best so far is {folder / 'champion.json'}" in (tmp_path / "err").read_text()
    program, *printed = shlex.split((tmp_path / "out").read_text())
    assert (program, printed) == ("evogait", ["resume", str(folder)])
    assert cli("evaluate", folder).status == 0
    assert cli(*printed, "--generations", 1, "--no-audit").status == 0


def test_a_signal_does_not_wait_for_the_trials_under_way(spawn, tmp_path):
    hours = ["task.duration=3600", "trials.rates=[96000]", "trials.iterations=1000"]
    flags = [word for setting in hours for word in ("--set", setting)]
    child = spawn(
        command_line, tmp_path, "evolve", "sine", "--creature", "fish", *flags, "--out",
        tmp_path / "run",
    )  # fmt: skip
    wait_until((tmp_path / "run" / "checkpoint.npz").exists)
    time.sleep(0.1)
    child.terminate()
    child.join(PATIENCE)
    assert child.exitcode == 130
    assert "evogait resume" in (tmp_path / "out").read_text()


@pytest.mark.parametrize("moment", [1, 5, 8, 11, GENERATIONS, "finals", "audit"])
def test_a_stopped_run_ends_like_one_that_never_stopped(whole, tmp_path, moment):
    def progress(now):
        if moment in (now.activity, now.generation and now.generation.generation):
            signal.raise_signal(signal.SIGINT)

    usual = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    with pytest.raises(evogait.Interrupted) as stop:
        evolve(tmp_path, progress=progress, audit=True)
    assert (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)) == usual
    assert stop.value.champion == evogait.load_champion(stop.value.folder)
    resume(tmp_path)
    assert results(tmp_path) == results(whole.folder)


def test_a_later_second_signal_breaks_out_of_a_stuck_fitness_function(monkeypatch):
    def stuck(trace):
        for _ in range(100):
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.02)
        pytest.fail("still running")

    monkeypatch.setattr(runner, "_STOPPING_SECONDS", 0.01)
    with pytest.raises(KeyboardInterrupt):
        evolve(fitness=stuck)

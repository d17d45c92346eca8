import multiprocessing
import os
import shutil

import pytest

from tests.runs.support import PATIENCE, Crash, crash_after, evolve, save_at_every_chance
from tests.support import ROOT


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell the difference."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def spawn(monkeypatch):
    """Runs a function in a process of its own, which costs no second start-up."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs POSIX signals")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    context, children = multiprocessing.get_context("forkserver"), []
    context.set_forkserver_preload(["tests.runs.warm"])

    def start(function, *arguments):
        children.append(context.Process(target=function, args=arguments))
        children[-1].start()
        return children[-1]

    yield start
    for child in children:
        child.kill()
        child.join(PATIENCE)


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    """The run that nothing disturbed. Tests must not change its folder."""
    return evolve(tmp_path_factory.mktemp("whole") / "run")


@pytest.fixture
def finished(whole, tmp_path):
    return shutil.copytree(whole.folder, tmp_path / "finished")


@pytest.fixture(scope="session")
def _crashed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crashed") / "run"
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Crash):
        save_at_every_chance(patch.setattr)
        evolve(folder, progress=crash_after(8))
    return folder


@pytest.fixture
def unfinished(_crashed, tmp_path):
    """The same run, cut off in its CMA stage."""
    return shutil.copytree(_crashed, tmp_path / "unfinished")

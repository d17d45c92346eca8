import gc
import logging
import signal
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import evogait
from evogait.cli import main
from tests import self_checks
from tests.support import QUICK, QUICK_FRONT, QUICK_MAP
from worlds import engines

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
engines._self_check = self_checks.sparingly


@pytest.fixture(scope="session", autouse=True)
def heeding_ctrl_c():
    """A shell's background job ignores SIGINT, and so would every process that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure():
    """Collect garbage less often. The usual threshold is 700 new objects."""
    gc.set_threshold(20_000)


def pytest_collection_finish():
    """All that is imported by now stays, so the garbage collector need not search it again."""
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--whole-audits", action="store_true", help="audit champions on all trials")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    log = logging.getLogger("evogait")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def whole_self_check(monkeypatch):
    monkeypatch.setattr(engines, "_self_check", self_checks.self_check)


@pytest.fixture(scope="session")
def quick_run(tmp_path_factory):
    """A finished run of the bounder. Tests must not change its folder."""
    folder = tmp_path_factory.mktemp("quick") / "run"
    return evogait.evolve("bounder", out=folder, generations=8, overrides=QUICK, audit=False)


@pytest.fixture(scope="session")
def map_run(tmp_path_factory):
    """A small map of the bounder's gaits, with a lineage. Tests must not change its folder."""
    folder = tmp_path_factory.mktemp("map") / "run"
    return evogait.evolve("bounder", out=folder, overrides=QUICK_MAP, audit=False)


@pytest.fixture(scope="session")
def front_run(tmp_path_factory):
    """A small front of the bounder's gaits. Tests must not change its folder."""
    folder = tmp_path_factory.mktemp("front") / "run"
    return evogait.evolve("bounder", out=folder, overrides=QUICK_FRONT, audit=False)

"""The real program, with a standard output that fails and with Ctrl-C at a bad moment."""

import json
import os
import subprocess
import sys

import pytest

from tests.runs.support import PATIENCE
from tests.support import PROGRAM, QUICK_FLAGS, ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")


def program(*words, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([*PROGRAM, *map(str, words)], text=True, timeout=PATIENCE, **streams)


def no_room():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("words", [["list"], ["--help"]])
def test_results_that_cannot_be_printed_are_an_error_of_one_line(tmp_path, words):
    with (tmp_path / "out").open("w") as out:
        done = program(*words, stdout=out, preexec_fn=no_room)
    assert done.returncode == 2
    assert done.stderr == "Error: standard output cannot be written: File too large\n"


def test_a_run_finishes_though_nobody_reads_its_output(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    words = ["evolve", "bounder", *QUICK_FLAGS, "--generations", 5, "--no-audit", "--out", tmp_path]
    with os.fdopen(writing, "w") as pipe:
        assert program(*words, stdout=pipe, stderr=pipe).returncode == 0
    assert json.loads((tmp_path / "run.json").read_text())["status"] == "finished"


def test_a_table_on_standard_output_is_not_mixed_with_other_lines():
    done = program("evaluate", "luxo", "--trials", 1, "--duration", 0.1, "--csv", "/dev/stdout")
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == ["champion", "luxo"]
    assert done.returncode == 0 and "1 trials of 0.1 s" in done.stderr


LOADING = {
    "plainly": "signal.raise_signal(signal.SIGINT)",
    "into another error": "try: signal.raise_signal(signal.SIGINT)\nfinally: raise ImportError",
    "in a destructor": "class A:\n def __del__(_): signal.raise_signal(signal.SIGINT)\nA()\n"
    "for _ in range(1000): time.sleep(0.01)",
}


@pytest.mark.parametrize("how", LOADING)
def test_ctrl_c_while_a_library_loads_ends_quietly(tmp_path, how):
    (tmp_path / "typer.py").write_text("import signal, time\n" + LOADING[how])
    done = program("list", env=os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"})
    assert (done.returncode, done.stderr) == (130, "")

"""How long a cold `evogait evolve dog` waits before its search moves, beside another checkout.

    git worktree add ../baseline d63ef62
    python benchmarks/first_run.py ../baseline

The two take turns. Each run gets an empty cache, and is timed from the start of its process to the
line of its first generation.
"""

import argparse
import compileall
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from baseline import in_turns
from gaits import ROOT


def cold_wait(checkout):
    """The seconds until this checkout, with an empty cache, prints its first generation."""
    with tempfile.TemporaryDirectory() as folder:
        places = {"PYTHONPATH": str(checkout), "EVOGAIT_CACHE": str(Path(folder, "cache"))}
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "evogait", "evolve", "dog"],
            cwd=folder,
            env=os.environ | places,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            moved = any(" gen 1 " in line for line in process.stderr)
            seconds = time.perf_counter() - began
            process.terminate()
            process.stderr.read()
    if not moved:
        sys.exit(f"The search in {checkout} never began.")
    return seconds


def commit_of(checkout):
    command = ["git", "-C", checkout, "rev-parse", "--short", "HEAD"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "no commit"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    checkouts = {"baseline": arguments.baseline.resolve(), "this checkout": ROOT}
    for checkout in checkouts.values():  # as an installer would
        compileall.compile_dir(checkout, rx=re.compile(r"[/\\](\.venv|tests)[/\\]"), quiet=2)
    waits = in_turns(checkouts, range(arguments.turns), lambda name, _: cold_wait(checkouts[name]))
    for name, seconds in zip(checkouts, waits, strict=True):
        each = ", ".join(f"{value:.1f}" for value in seconds)
        print(f"{name} ({commit_of(checkouts[name])}): {each} s")
    before, now = map(statistics.median, waits)
    print(f"Ratio of the medians: {now / before:.2f}")


if __name__ == "__main__":
    main()

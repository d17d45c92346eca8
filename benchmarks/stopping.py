"""Seconds from Ctrl-C or SIGTERM until `evogait evolve` has saved its run and exited.

python benchmarks/stopping.py [--repeats 2]
"""

import argparse
import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "evogait", "evolve", "bounder", "--workers", "1"]
LONG = ["--time", "600"]
CASES = {  # the flags, and the file whose arrival shows that the run has got that far
    "the stages": (LONG, "champion.json"),
    "the finals or the audit": (["--generations", "1"], "champion.json"),
    "a generation of 20,000": (
        [*LONG, "--set", "search.stages=[{method: ga, population: 20000}]"],
        "checkpoint.npz",
    ),
    "trials of an hour": ([*LONG, "--set", "task.duration=3600"], "checkpoint.npz"),
    "--cluster local": ([*LONG, "--cluster", "local"], "champion.json"),
}


def seconds_to_stop(flags, sign, number, delay):
    with (
        tempfile.TemporaryDirectory() as out,
        subprocess.Popen(
            [*COMMAND, *flags, "--out", out],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process,
    ):
        while not (Path(out) / sign).exists() and process.poll() is None:
            time.sleep(0.02)
        time.sleep(delay)
        began = time.perf_counter()
        # A terminal sends Ctrl-C to the whole group, and `kill` reaches one process.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        printed = process.communicate()[0]
        assert process.returncode == 130 and b"evogait resume" in printed
        return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=2)
    repeats, rng = parser.parse_args().repeats, random.Random(1)
    signals = itertools.cycle((signal.SIGINT, signal.SIGTERM))
    for name, case in CASES.items():
        times = [seconds_to_stop(*case, next(signals), rng.random()) for _ in range(repeats)]
        print(f"{name}: {min(times):.2f} to {max(times):.2f} s", flush=True)


if __name__ == "__main__":
    main()

"""Check a study's verdicts on real runs, and time it beside a plain loop.

python benchmarks/studies.py [chance] [selection] [speed] [lab]
"""

import itertools
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from command_line import run_parts
from scipy.stats import binomtest

import evogait
from evolution.studies.statistics import LEVEL, compare

GA = "search.stages.ga"
SMALL = {f"{GA}.population": 32, "task.duration": 2}
STUDIES, SEEDS = 40, 8


def rate(found, tries):
    low, high = binomtest(found, tries).proportion_ci()
    return f"{found} of {tries} ({found / tries:.1%}; 95% interval {low:.1%} to {high:.1%})"


def chance():
    """How often a difference is found where there is none. The test allows 5%."""

    def champions(step):
        """A row for each condition, and a column for each seed."""
        study = evogait.study(
            "textbook",
            vary={f"{GA}.step": step},
            seeds=STUDIES * SEEDS,
            generations=8,
            overrides=SMALL,
        )
        return np.reshape([row["fitness"] for row in study.results], (len(step), -1))

    def false_findings(runs):
        """Each block of seeds is a study of its own."""
        pairs = list(itertools.combinations(range(len(runs)), 2))
        return sum(
            any(test.significant for test in compare(dict(enumerate(block)), pairs))
            for block in np.split(runs, runs.shape[1] // SEEDS, axis=1)
        )

    runs = champions([0.1, 0.1, 0.101])  # a repeated condition gets seeds of its own
    print(f"Studies of {SEEDS} seeds that find a difference, where {LEVEL:.0%} may:")
    print(f"  a condition against itself: {rate(false_findings(runs[:2]), STUDIES)}")
    print(
        f"  against a 1% larger step, on the same seeds: {rate(false_findings(runs[::2]), STUDIES)}"
    )
    pool, rng = runs[:2].ravel(), np.random.default_rng(1)
    for conditions in (2, 6):
        draws = (rng.choice(pool, (conditions, SEEDS), replace=False) for _ in range(2000))
        found = sum(map(false_findings, draws))
        print(f"  {conditions} conditions dealt from those {len(pool)} runs: {rate(found, 2000)}")


def selection():
    """Selection against none, in the GA alone."""
    study = evogait.study(
        "textbook",
        vary={f"{GA}.selection": ["tournament", "uniform"]},
        overrides={f"{GA}.elites": 0, "search.stages.ascent.generations": 0},
        seeds=10,
    )
    for row in study.summary:
        spread = "median {median:.3f}, from {min:.3f} to {max:.3f}".format_map(row)
        print(f"{row[f'{GA}.selection']}: {spread}")
    print(f"p = {study.comparisons[0]['p_holm']:.2g}")


def speed():
    """The same 60 runs as a loop of `evolve` on all threads, and as a study."""
    evogait.evolve("textbook", generations=2, audit=False)

    def loop(out):
        for seed in range(1, 61):
            evogait.evolve("textbook", seed=seed, out=Path(out, str(seed)), audit=False)

    ways = {
        "a loop of evolve": loop,
        "study, one core": lambda out: evogait.study("textbook", seeds=60, out=out, workers=1),
        "study, all cores": lambda out: evogait.study("textbook", seeds=60, out=out),
        "study, local Dask": lambda out: evogait.study(
            "textbook", seeds=60, out=out, cluster="local"
        ),
    }
    seconds = []
    for name, way in ways.items():
        with tempfile.TemporaryDirectory() as out:
            began = time.perf_counter()
            way(out)
            seconds.append(time.perf_counter() - began)
        print(f"{name}: {seconds[-1]:.1f} s, {seconds[0] / seconds[-1]:.2f} times the loop's pace")


def lab():
    """Every command of docs/lab.md, with nothing compiled beforehand. Replays become GIFs."""
    page = (Path(__file__).parent.parent / "docs" / "lab.md").read_text("utf-8")
    began, before = time.perf_counter(), os.times()
    with tempfile.TemporaryDirectory() as folder:
        for line in re.findall(r"^evogait (.*)", page, re.M):
            words, start = shlex.split(line, comments=True), time.perf_counter()
            export = ["--export", "replay.gif"] * (words[0] == "replay")
            done = subprocess.run(
                [sys.executable, "-m", "evogait", *words, *export],
                cwd=folder,
                env=os.environ | {"EVOGAIT_CACHE": str(Path(folder, "cache"))},
                capture_output=True,
                text=True,
            )
            if done.returncode not in (0, 1):  # an audit may say no
                sys.exit(done.stderr)
            print(f"{time.perf_counter() - start:.0f} s: evogait {line}\n{done.stdout}", flush=True)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"In all {time.perf_counter() - began:.0f} s, and {cpu:.0f} s of processor time.")


if __name__ == "__main__":
    run_parts(__doc__, chance, selection, speed, lab)

"""This checkout beside another's, in turns, with the same seeds and time.

    git worktree add ../baseline d63ef62
    python benchmarks/baseline.py ../baseline published [--seeds 1 2 3] [--only luxo] [--keep DIR]

The other searches are `natural`, `drawn` and `bodies`. A figure is the audit's score, and a failed
audit counts as 0. The part `lanes` gives millions of steps a second, with a turn for each seed.
"""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from gaits import PUBLISHED, ROOT, print_head, print_row
from natural_gaits import ANIMALS

FREE_RUN = ["sprint", "--set", "controller.gait=run", "--creature"]
PARTS = {  # seconds for each search, and each case's words for `evolve`
    "published": (10, {name: [name] for name in PUBLISHED}),
    "natural": (30, {name: [*FREE_RUN, name] for name in ("person", "dog", "horse")}),
    "drawn": (10, {path.stem: [*FREE_RUN, path] for path in ANIMALS.glob("*.yaml")}),
    "bodies": (60, {name: [name] for name in ("bodies", "reshape", "swimmers", "jumpers")}),
}
LANES = """
import json, lanes
for label, (name, world) in lanes.CASES.items():
    with lanes.scorer(name, "lanes", **world) as scorer:
        job = lanes.scoring(scorer, lanes.near_champion(name, 96))
        print(json.dumps([label, 1e3 / lanes.nanoseconds(job, rounds=3)[0]]))
"""


def python(checkout, *words):
    """What Python prints when it runs with this checkout's code."""
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=checkout / "benchmarks",
        env=os.environ | {"PYTHONPATH": str(checkout)},
        capture_output=True,
        text=True,
    )
    if "Traceback" in done.stderr or done.returncode > 1:  # 1 is a failed audit
        sys.exit(done.stderr)
    return done.stdout


def in_turns(checkouts, seeds, measure):
    """Each checkout's list of `measure(label, seed)`. They swap places after each seed."""
    figures, order = {label: [] for label in checkouts}, list(checkouts)
    for seed in seeds:
        for label in order:
            figures[label].append(measure(label, seed))
        order.reverse()
    return figures.values()


def lanes(checkouts, arguments):
    """Yield each case of `lanes.py`, with each checkout's speeds."""

    def speeds(label, _):
        return dict(map(json.loads, python(checkouts[label], "-c", LANES).splitlines()))

    before, now = in_turns(checkouts, arguments.seeds, speeds)
    for case in before[0]:
        yield case, [each[case] for each in before], [each[case] for each in now]


def searches(checkouts, arguments):
    """Yield each case of a part, with each checkout's scores. A kept run is not made again."""
    seconds, cases = PARTS[arguments.part]

    def score(name, label, seed):
        if not (out := arguments.keep / f"{name}-{seed}-{label}").exists():
            flags = "--time", seconds, "--seed", seed, "--out", out
            python(checkouts[label], "-m", "evogait", "evolve", *cases[name], *flags)
        audit = json.loads((out / "run.json").read_bytes())["audit"]
        return audit["score"] * audit["passed"]

    for name in arguments.only or sorted(cases):
        yield name, *in_turns(checkouts, arguments.seeds, functools.partial(score, name))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("part", choices=[*PARTS, "lanes"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--keep", type=Path, help="keep the run folders here, and reuse any")
    arguments = parser.parse_args()
    checkouts = {"baseline": arguments.baseline.resolve(), "ours": ROOT}
    part, ratios = lanes if arguments.part == "lanes" else searches, []
    print_head("Case", "Baseline", "This checkout", "Ratio of the medians")
    with tempfile.TemporaryDirectory() as scratch:
        arguments.keep = (arguments.keep or Path(scratch)).resolve()
        for name, before, now in part(checkouts, arguments):
            ratios.append(statistics.median(now) / statistics.median(before))
            each = (", ".join(f"{figure:.2f}" for figure in figures) for figures in (before, now))
            print_row(name, *each, f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()

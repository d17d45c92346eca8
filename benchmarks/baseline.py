"""The searches of this checkout beside another's, in turns, with the same seeds and time.

    git worktree add ../baseline d63ef62
    python benchmarks/baseline.py ../baseline published [--seeds 1 2 3] [--only luxo] [--keep DIR]

The other parts are `natural`, `drawn` and `bodies`. A figure is the audit's score, and a failed
audit counts as 0. For the lanes, run each checkout's own `lanes.py speed`.
"""

import argparse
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


def audited_score(checkout, words, folder):
    """Evolve with this checkout's code, unless the folder holds the run already."""
    if not (folder / "run.json").exists():
        done = subprocess.run(
            [sys.executable, "-m", "evogait", "evolve", *map(str, words), "--out", folder],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout)},
            capture_output=True,
        )
        if done.returncode not in (0, 1):  # 1 is a failed audit
            sys.exit(done.stderr.decode())
    audit = json.loads((folder / "run.json").read_bytes())["audit"]
    return audit["score"] * audit["passed"]


def take_turns(checkouts, name, words, seeds, keep):
    """Each checkout's scores. They swap places after each seed."""
    scores, order = {label: [] for label in checkouts}, list(checkouts)
    for seed in seeds:
        for label in order:
            folder = keep / f"{name}-{seed}-{label}"
            scores[label].append(audited_score(checkouts[label], [*words, "--seed", seed], folder))
        order.reverse()
    return scores.values()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--keep", type=Path, help="keep the run folders here, and reuse any")
    arguments = parser.parse_args()
    checkouts = {"baseline": arguments.baseline.resolve(), "ours": ROOT}
    seconds, cases = PARTS[arguments.part]
    print_head("Case", "Baseline", "This checkout", "Ratio of the medians")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        keep = (arguments.keep or Path(scratch)).resolve()
        for name in arguments.only or sorted(cases):
            words = [*cases[name], "--time", seconds]
            before, now = take_turns(checkouts, name, words, arguments.seeds, keep)
            ratios.append(statistics.median(now) / statistics.median(before))
            each = (", ".join(f"{score:.2f}" for score in scores) for scores in (before, now))
            print_row(name, *each, f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()

"""Evolve creatures from several seeds with the `evolve` command, and print their audited speeds.

python benchmarks/gaits.py published [--time 10] [--seeds 1 2 3 4 5] [--only luxo walker]
python benchmarks/gaits.py any-body [--time 60]
python benchmarks/gaits.py shipped

`any-body` runs `san` on bodies with no config of their own. It needs the gym and mujoco extras.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import evogait
from creatures.geometry import body_length
from evolution.workers.threads import all_cores

PUBLISHED = {  # m/s: van de Panne and Fiume, "Sensor-Actuator Networks", SIGGRAPH 1993
    "crawler": 0.11,
    "fish": 0.19,
    "bounder": 1.15,
    "luxo": 0.79,
    "cart": 0.23,
    "walker": 1.01,
    "twolink": 0.12,
    "threelink": 0.33,
    "fourlink": 0.55,
    "star": 0.09,
}
ROOT = Path(__file__).resolve().parent.parent
GOOD_PACE = 0.5  # body lengths a second


class Outcome(NamedTuple):
    speed: float  # in the audit, m/s
    passed: bool
    seconds: float  # of the whole command


def command(*words):
    done = subprocess.run([sys.executable, "-m", "evogait", *map(str, words)], capture_output=True)
    if done.returncode not in (0, 1):  # 1 is a failed audit
        raise SystemExit(done.stderr.decode())


def runs(name, words, arguments):
    """Each seed's run folder, and the seconds that it took to make. A kept one takes none."""
    for seed in arguments.seeds:
        out, began = arguments.keep / f"{name}-{seed}", time.perf_counter()
        if not out.exists():
            command("evolve", *words, "--workers", arguments.workers, "--seed", seed, "--out", out)
        yield out, time.perf_counter() - began


def evolve(name, words, seconds, arguments):
    budget = "--time", arguments.time or seconds
    if arguments.generations:  # the result is then the same on any number of cores
        budget = "--generations", arguments.generations
    outcomes = []
    for out, taken in runs(name, [*words, *budget], arguments):
        audit = json.loads((out / "run.json").read_bytes())["audit"]
        outcomes.append(Outcome(audit["speed"], audit["passed"], taken))
    return outcomes


def listed(outcomes, unit=1.0):
    return ", ".join(f"{o.speed / unit:.2f}{'' if o.passed else ' (failed)'}" for o in outcomes)


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def published(arguments):
    print_head("Creature", "Published", "Audited, by seed", "Median", "Ratio", "Longest command")
    evogait.Scorer("bounder").close()  # compiles
    passes = []
    for name in arguments.only or PUBLISHED:
        outcomes = evolve(name, [name], 10, arguments)
        passes += [each.passed for each in outcomes]
        median = statistics.median(each.speed * each.passed for each in outcomes)
        speeds = f"{PUBLISHED[name]:.2f}", listed(outcomes), f"{median:.2f}"
        longest = max(each.seconds for each in outcomes)
        print_row(name, *speeds, f"{median / PUBLISHED[name]:.1f}×", f"{longest:.1f} s")
    print(f"\n{sum(passes)} of {len(passes)} pass the audit. In a median, a failure counts as 0.")


def bodies(folder):
    import gymnasium

    yield from sorted((ROOT / "examples" / "bodies").glob("*.yaml"))
    yield from sorted((ROOT / "benchmarks" / "bodies").glob("*.yaml"))
    for name in ("hopper", "walker2d"):
        model = Path(gymnasium.__file__).parent / "envs" / "mujoco" / "assets" / f"{name}.xml"
        command("import", model, "--out", folder / f"{name}.yaml", "--force")
        yield folder / f"{name}.yaml"


def any_body(arguments):
    print_head("Body", "Length, m", "Body lengths a second, by seed", f"Pass at {GOOD_PACE}")
    for body in bodies(arguments.keep):
        if body.stem in (arguments.only or [body.stem]):
            size = body_length(evogait.load_creature(body))
            outcomes = evolve(body.stem, ["san", "--creature", body], 60, arguments)
            good = sum(each.passed and each.speed >= GOOD_PACE * size for each in outcomes)
            print_row(
                body.stem, f"{size:.2f}", listed(outcomes, size), f"{good} of {len(outcomes)}"
            )


def shipped(arguments):
    print_head("Champion", "Audited", "Over published", "Retention")
    for name in arguments.only or PUBLISHED:
        verdict = evogait.evaluate(name, audit=True)
        speed = listed([Outcome(verdict.speed, verdict.audit.passed, 0.0)])
        ratio = verdict.speed / PUBLISHED[name]
        print_row(name, speed, f"{ratio:.1f}×", f"{verdict.audit.retention:.2f}")


def main(parts, description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--time", type=float, help="s for each search")
    parser.add_argument("--generations", type=int, help="for each search, in the place of a time")
    parser.add_argument("--workers", type=int, default=all_cores())
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--keep", type=Path, help="keep the run folders here, and reuse any")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.keep = arguments.keep or Path(scratch)
        arguments.keep.mkdir(parents=True, exist_ok=True)
        parts[arguments.part](arguments)


if __name__ == "__main__":
    main({"published": published, "any-body": any_body, "shipped": shipped}, __doc__)

"""Evolved bodies, beside random ones, shipped ones, and a body that keeps its shape.

python benchmarks/evolved_bodies.py [runners] [swimmers] [jumpers] [reshape] [rivals] [memory]

Every figure is from the whole audit. Runs are kept in build/bodies, and one that is there is not
made again. `rivals` shows which shipped bodies are the best at swimming and at jumping.
"""

import json
import resource
import statistics
import sys

from command_line import run_parts
from gaits import ROOT, command

import evogait
from evolution.bodies.budget import Budget
from evolution.runs.zoo import read_zoo
from storage.shipped import shipped

SECONDS, SCREENING_SECONDS = 120, 5
SEEDS, RIVAL_SEEDS = (1, 2, 3, 4, 5), (1, 2)
RUNNER_SEEDS = 6, 7, 8, 9, 10  # the finals were studied on the first five
KEPT = ROOT / "build" / "bodies"
UNRELATED = (  # no body has a parent, and the time for reshaping goes on tuning
    "[{method: bodies, share: 12, length: 0.4, population: 24, immigrants: 1, coarse: true},"
    " {method: polish, share: 3, length: 0.5, population: 12, rounds: 8, sigma: 0.05},"
    " {method: polish, share: 3, population: 3, rounds: 6, sigma: 0.04, fine: true}]"
)
RIVALS = {  # shipped bodies, and their controllers
    "swimmers": {"fish": "san", "fourlink": "san"},
    "jumpers": {"bounder": "leap", "luxo": "san"},
}


def run(name, seed, *words, seconds=SECONDS):
    """The folder of a finished run."""
    folder = KEPT / f"{name}-{seed}"
    if not (folder / "run.json").exists():
        command("evolve", *words, "--time", seconds, "--seed", seed, "--out", folder)
    return folder


def row(label, folders):
    """Print the champions' audited scores, and return their median."""
    audits = [json.loads((each / "run.json").read_bytes())["audit"] for each in folders]
    each = [f"{a['score']:.2f}{'' if a['passed'] else ' (failed)'}" for a in audits]
    median = statistics.median(audit["score"] for audit in audits)
    print(f"| {label} | {', '.join(each)} | {median:.2f} |", flush=True)
    return median


def compare(heading, ours, *others):
    print(f"\n| {heading} | Each seed | Median |\n|{' --- |' * 3}")
    median = row(*ours)
    ratios = [median / row(*each) for each in others]
    print("Ratio:", *(f"{ratio:.2f}" for ratio in ratios), flush=True)


def plans_that_pass(folder):
    """How many members pass the whole audit at half the champion's speed. No two share a plan."""
    audits = [evogait.evaluate(member.champion, audit=True) for member in read_zoo(folder)]
    return sum(each.audit.passed and each.speed >= audits[0].speed / 2 for each in audits)


def runners():
    evolved = [run("bodies", seed, "bodies") for seed in RUNNER_SEEDS]
    unrelated = "bodies", "--set", f"search.stages={UNRELATED}"
    random = [run("random", seed, *unrelated) for seed in RUNNER_SEEDS]
    compare("Running, m/s", ("Evolved", evolved), ("Unrelated random bodies", random))
    print("Different plans that pass at half the speed:", *map(plans_that_pass, evolved))


def at_task(config, creature, controller):
    """The words that evolve a shipped body's controller for the task of a config of bodies."""
    like = evogait.load_config(config)
    settings = {
        "task": like.task.plain(),
        "world.medium": like.world.medium,
        "controller": controller,
    }
    flags = [word for k, v in settings.items() for word in ("--set", f"{k}={json.dumps(v)}")]
    return "san", "--creature", creature, *flags


def against_rivals(config, heading):
    evolved, drawn = [run(config, seed, config) for seed in SEEDS], []
    for name, controller in RIVALS[config].items():
        words = at_task(config, name, controller)
        drawn.append((f"The {name}", [run(f"{config}-{name}", n, *words) for n in RIVAL_SEEDS]))
    compare(heading, ("Evolved", evolved), *drawn)


def swimmers():
    against_rivals("swimmers", "Swimming, m/s")


def jumpers():
    against_rivals("jumpers", "Jumping, m")


def reshape():
    reshaped = [run("reshape", seed, "reshape") for seed in SEEDS]
    alike = "bounder", "--set", "controller=rhythm", "--set", "trials.tilt=1.5"
    drawn = [run("bounder-rhythm", seed, *alike) for seed in SEEDS]
    compare("The bounder, m/s", ("Reshaped", reshaped), ("As drawn", drawn))


def rivals():
    budget = Budget()
    for name in shipped("creature"):
        lengths = [link.length for link in evogait.load_creature(name).links]
        if len(lengths) <= budget.links and sum(lengths) <= budget.length:
            for config in RIVALS:
                for controller in ("san", evogait.load_config(config).controller.type):
                    words = at_task(config, name, controller)
                    label = f"{config}-{name}-{controller}"
                    row(label, [run(f"screen-{label}", 101, *words, seconds=SCREENING_SECONDS)])


def memory():
    """The peak, as more and more bodies are tried in one process."""
    unit = 1 if sys.platform == "darwin" else 1024

    def report(progress):
        if progress.generation and progress.generation.generation in (25, 100, 200):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
            print(
                f"Peak memory after {40 * progress.generation.generation:,} bodies: {peak:.0f} MB"
            )

    stage = "search.stages=[{method: bodies, population: 40, rounds: 1, length: 0.02}]"
    overrides = [stage, "search.finals=0.01"]
    evogait.evolve("bodies", generations=200, overrides=overrides, audit=False, progress=report)


if __name__ == "__main__":
    run_parts(__doc__, runners, swimmers, jumpers, reshape, rivals, memory)

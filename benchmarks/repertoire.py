"""What `repertoire` and `pareto` find on the dog, and the map beside pyribs' MAP-Elites.

python benchmarks/repertoire.py all|map|front|pyribs|scorer [--seeds 1 2 3 4 5] [--keep DIR]

`pyribs` needs the bench extra. A run that is already in DIR is not made again.
"""

import statistics
import time

import numpy as np
from gaits import main, print_head, print_row

import evogait
from evolution.optimisers.map_elites import cells_of
from evolution.runs.zoo import axes_of

KINDS = (("walk",), ("trot", "pace"), ("bound", "gallop"))
KEPT = 0.85
AUDITED = 10  # of a front's gaits, evenly spaced, since audits take longer than the search
FRESH_SEED, FRESH_TRIALS = 987_654, 8


def runs(config, arguments):
    for seed in arguments.seeds:
        out = arguments.keep / f"{config}-{seed}"
        if not out.exists():
            evogait.evolve(config, out=out, seed=seed, time=arguments.time, audit=False)
        yield seed, evogait.resume(out, audit=False)


def on_fresh_trials(genomes):
    """In pymunk, on trials that no search has met."""
    settings = {"search.physics": "pymunk", "trials.count": FRESH_TRIALS}
    with evogait.Scorer("repertoire", overrides=settings) as scorer:
        return scorer.assess(genomes, seed=FRESH_SEED)


def keeping(fresh, scores):
    """By the mean of the fresh trials, so that a fall counts against an elite."""
    return f"{(fresh.measures['speed'] >= KEPT * np.array(scores)).sum()} of {len(scores)}"


def first_to_pass(zoo, names):
    """The fittest member that passes the audit, and has one of these names there too."""
    for tried, member in enumerate((each for each in zoo if each.gait in names), 1):
        verdict = evogait.evaluate(member.champion, audit=True)
        if verdict.audit.passed and verdict.gait.name in names:
            return f"{member.name}, {verdict.speed:.1f} m/s" + f" (try {tried})" * (tried > 1)
    return "none"


def gait_map(arguments):
    kinds = [f"Audited {' or '.join(names)}" for names in KINDS]
    print_head("Seed", "Seconds", "Trials", f"Keep {KEPT:.0%}", *kinds)
    for seed, run in runs("repertoire", arguments):
        fresh = on_fresh_trials([member.champion.genome for member in run.zoo])
        kept = keeping(fresh, [member.champion.score for member in run.zoo])
        passed = [first_to_pass(run.zoo, names) for names in KINDS]
        print_row(str(seed), f"{run.seconds:.0f}", f"{run.trials:,}", kept, *passed)


def pyribs_elites(axes, trials, seed):
    """The genomes and speeds in its archive. Each genome gets one trial, of the full length."""
    from ribs.archives import GridArchive
    from ribs.emitters import IsoLineEmitter
    from ribs.schedulers import Scheduler

    with evogait.Scorer("repertoire", overrides={"trials.count": 1}) as scorer:
        batch = scorer.config.search.stages[0].population
        archive = GridArchive(
            solution_dim=scorer.size,
            dims=[len(axis.edges) - 1 for axis in axes],
            ranges=[(axis.edges[0], axis.edges[-1]) for axis in axes],
            extra_fields={"speed": ((), np.float64)},
            seed=seed,
        )
        first, bounds = scorer.random(batch, seed=seed), [(0, 1)] * scorer.size
        emitter = IsoLineEmitter(
            archive, initial_solutions=first, bounds=bounds, batch_size=batch, seed=seed
        )
        scheduler = Scheduler(archive, [emitter])
        for generation in range(-(-trials // batch)):
            seen = scorer.assess(scheduler.ask(), seed=100_000 * seed + generation)
            measures = seen.columns([axis.column for axis in axes])
            scheduler.tell(seen.fitness, measures, speed=seen.measures["speed"])
    return archive.data("solution"), archive.data("speed")


def fresh_map(axes, genomes, scores):
    """Each elite is put in the cell that fresh trials show it to be in. Returns the QD score."""
    fresh = on_fresh_trials(genomes)
    cells = cells_of(axes, fresh.columns([axis.column for axis in axes]))
    total = sum(max(fresh.fitness[cells == cell].max(), 0) for cell in set(cells))
    standing = fresh.falls == 0
    counts = keeping(fresh, scores), str(standing.sum()), str(len(set(cells[standing])))
    return total, (*counts, f"{total:.1f}")


def pyribs(arguments):
    columns = f"Keep {KEPT:.0%}", "Never fall", "Cells that those fill", "QD score"
    print_head("Seed", "Trials", "Search", *columns)
    ratios = []
    for seed, run in runs("repertoire", arguments):
        axes, champions = axes_of(run.zoo), [member.champion for member in run.zoo]
        elites = {
            "evogait": ([each.genome for each in champions], [each.score for each in champions]),
            "pyribs": pyribs_elites(axes, run.trials, seed),
        }
        totals = {}
        for name, found in elites.items():
            totals[name], cells = fresh_map(axes, *found)
            print_row(str(seed), f"{run.trials:,}", name, *cells)
        ratios.append(totals["evogait"] / totals["pyribs"])
    print(f"\nThe median QD score is {statistics.median(ratios):.2f} times pyribs'.")


def front(arguments):
    """All figures are the audit's, and so is the front: audited gaits that no other beats."""
    columns = "Gaits", "Pass the audit", "On the audited front", "m/s", "Span", "Cost of transport"
    print_head("Seed", "Seconds", "Trials", *columns)
    for seed, run in runs("pareto", arguments):
        rows = np.linspace(0, len(run.zoo) - 1, min(AUDITED, len(run.zoo))).round().astype(int)
        verdicts = [evogait.evaluate(run.zoo[row].champion, audit=True) for row in rows]
        passed = sorted((v.speed, v.cost_of_transport) for v in verdicts if v.audit.passed)
        best = [a for a in passed if not any(b[0] > a[0] and b[1] < a[1] for b in passed)]
        (slow, cheap), (fast, dear) = (best[0], best[-1]) if best else [(np.nan, np.nan)] * 2
        counts = str(len(run.zoo)), f"{len(passed)} of {len(verdicts)}", str(len(best))
        ends = f"{slow:.2f} to {fast:.2f}", f"{fast / slow:.1f}×", f"{cheap:.2f} to {dear:.2f}"
        print_row(str(seed), f"{run.seconds:.0f}", f"{run.trials:,}", *counts, *ends)


def scoring(arguments):
    seconds = {"score": 0.0, "assess": 0.0}
    with evogait.Scorer("repertoire", overrides={"trials.count": 1}) as scorer:
        genomes = scorer.random(512)
        scorer.assess(genomes)
        for seed in range(8):
            for name in seconds:
                began = time.process_time()
                getattr(scorer, name)(genomes, seed=seed)
                seconds[name] += time.process_time() - began
    print(f"assess takes {seconds['assess'] / seconds['score']:.2f} times the CPU time of score.")


def everything(arguments):
    for part in PARTS.values():
        part(arguments)
        print()


PARTS = {"map": gait_map, "front": front, "pyribs": pyribs, "scorer": scoring}

if __name__ == "__main__":
    main(PARTS | {"all": everything}, __doc__)

"""Evolve the dog on stairs and hurdles, and the bird, and say how each does in the audit.

python benchmarks/obstacles.py stairs|hurdles|blind|bird [--time 120] [--seeds 1 2 3 4 5]

`blind` is `hurdles` for a dog that is evolved with no ground sensors.
"""

import json

import numpy as np
from gaits import evolve, main, print_head, print_row

import evogait
from worlds import standards
from worlds.audit import audit_trials
from worlds.simulator import Simulator
from worlds.trials import Purpose

SECONDS = 120
CLEAR = 0.6  # m of the centre of mass beyond a hurdle, at which the hind legs are over it
STUCK_TIME = 5.0  # s at the end of a trial, in which a dog that is not stuck passes a hurdle
LOOK_AHEAD = 20.0  # m, within which there is always another hurdle
FIGURES = "m/s", "Hurdles passed", "Untouched", "Trials stopped"


def audited(name, words, arguments):
    """Each seed, with its champion and its audit."""
    evolve(name, words, SECONDS, arguments)
    for seed in arguments.seeds:
        folder = arguments.keep / f"{name}-{seed}"
        audit = json.loads((folder / "run.json").read_bytes())["audit"]
        yield str(seed), evogait.load_champion(folder), audit


def verdict(audit):
    return str(audit["falls"]), "passed" if audit["passed"] else "failed"


def stairs(arguments):
    print_head("Seed", "m/s", "Steps a second", "Falls", "Audit")
    for seed, champion, audit in audited("stairs", ["dog-stairs"], arguments):
        steps = audit["speed"] / champion.world.terrain.stairs.run
        print_row(seed, f"{audit['speed']:.2f}", f"{steps:.1f}", *verdict(audit))


def hurdles_in(trace):
    """How many hurdles a trial passes, how many of those untouched, and whether it is stopped."""
    x = trace.centre[:, 0]
    far_sides = trace._surface.edges(0, x.max() + LOOK_AHEAD)[1::2, 0]
    late = np.interp([trace.duration - STUCK_TIME, trace.duration], trace.time, x)
    before, passed = np.searchsorted(far_sides + CLEAR, late)
    knocks = x[1:][np.diff(trace._tallies["knock_time"]) > 0]
    knocked = np.abs(knocks[:, None] - far_sides).argmin(axis=1)
    return passed, len(np.setdiff1d(range(passed), knocked)), trace.fell or passed <= before


def over_the_audits_hurdles(champion, blinded):
    """The `FIGURES` of its audit's trials. A trial that is stopped has missed one hurdle.

    Blinded, its weights for the ground sensors are 0, as if they always saw level ground.
    """
    simulator = Simulator(champion)
    weights = [value.name.startswith("ground") for value in simulator.controller.genes.values]
    genome = np.where(weights, 0.5, champion.values) if blinded else champion.values
    trials = audit_trials(simulator, [champion.seed, Purpose.AUDIT], standards.DURATION)
    traces = (simulator.record(genome, trial)[0] for trial in trials)
    rows = np.array([(trace.speed, *hurdles_in(trace)) for trace in traces])
    passed, untouched, stopped = rows[:, 1:].sum(axis=0).astype(int)
    shares = (
        f"{n} of {passed + stopped} ({n / (passed + stopped):.1%})" for n in (passed, untouched)
    )
    return f"{np.median(rows[:, 0]):.2f}", *shares, str(stopped)


def hurdles(arguments):
    print_head("Seed", "Audit", *FIGURES, *(f"Blinded: {each}" for each in FIGURES))
    for seed, champion, audit in audited("hurdles", ["dog-hurdles"], arguments):
        seeing, blinded = (over_the_audits_hurdles(champion, each) for each in (False, True))
        print_row(seed, verdict(audit)[1], *seeing, *blinded)


def blind(arguments):
    print_head("Seed", "Audit", *FIGURES)
    words = ["dog-hurdles", "--set", "creature.sensors=[]"]
    for seed, champion, audit in audited("blind", words, arguments):
        print_row(seed, verdict(audit)[1], *over_the_audits_hurdles(champion, False))


def bird(arguments):
    print_head("Seed", "m/s", "Height gained in 30 s, m", "Falls", "Audit")
    for seed, _, audit in audited("bird", ["bird"], arguments):
        gained = audit["score"] * audit["duration"]
        print_row(seed, f"{audit['speed']:.2f}", f"{gained:.0f}", *verdict(audit))


if __name__ == "__main__":
    main({"stairs": stairs, "hurdles": hurdles, "blind": blind, "bird": bird}, __doc__)

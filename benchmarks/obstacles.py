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


def over_the_audits_hurdles(champion, blinded):
    """Its median speed, the hurdles that it passes, and the trials that end in a fall or stuck.

    Blinded, its weights for the ground sensors are 0, as if they always saw level ground.
    """
    simulator, speeds, passed, stopped = Simulator(champion), [], 0, 0
    weights = [value.name.startswith("ground") for value in simulator.controller.genes.values]
    genome = np.where(weights, 0.5, champion.values) if blinded else champion.values
    for trial in audit_trials(simulator, [champion.seed, Purpose.AUDIT], standards.DURATION):
        trace = simulator.record(genome, trial)[0]
        speeds.append(trace.speed)
        x = np.interp([trace.duration - STUCK_TIME, trace.duration], trace.time, trace.centre[:, 0])
        far_sides = trace._surface.edges(0, max(x))[1::2, 0]
        before, in_all = np.searchsorted(far_sides + CLEAR, x)
        passed, stopped = passed + in_all, stopped + (trace.fell or in_all <= before)
    share = f"{passed} of {passed + stopped} ({passed / (passed + stopped):.1%})"
    return f"{np.median(speeds):.2f}", share, str(stopped)


def hurdles(arguments):
    figures = "m/s", "Hurdles passed", "Trials stopped"
    print_head("Seed", "Audit", *figures, *(f"Blinded: {each}" for each in figures))
    for seed, champion, audit in audited("hurdles", ["dog-hurdles"], arguments):
        seeing, blinded = (over_the_audits_hurdles(champion, each) for each in (False, True))
        print_row(seed, verdict(audit)[1], *seeing, *blinded)


def blind(arguments):
    print_head("Seed", "Audit", "m/s", "Hurdles passed", "Trials stopped")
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

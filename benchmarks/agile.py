"""Teach bodies with the config `agile`, and hold each champion to what a game's character must do.

python benchmarks/agile.py animals [--time 290] [--seeds 1 2 3 4 5] [--only dog] [--keep DIR]
python benchmarks/agile.py drawn [--generations 20] [--workers 1]
python benchmarks/agile.py shipped

All is judged on pymunk at the audit's rate, on level ground, and on starts that no run has seen.
After at most 5 minutes of teaching, and on 4 of 5 seeds, each of the four animals should:

speeds   hold each speed from a slow reverse to 70% of its sprint, within 0.1 m/s plus 5%;
drift    drift under 5 cm in 10 s of standing;
falls    fall in at most 1 of 32 trials of 30 s of random commands and jumps;
shoves   survive 95% of shoves of 1 m/s, standing, walking and running;
jump     lift its lowest foot 0.4 hip heights, in the median jump at each of those three paces;
delay    leave the ground within 0.4 s of the command, likewise;
walk     walk at its own speed with slip under 0.1, and with no trembling.

Five of the six `drawn` bodies, and the kangaroo, should do all but the last with twice those
allowances, scaled to their size. That is 2 falls, 90% of shoves, and a jump of 0.2 hip heights.
`shipped` judges the four shipped champions, and teaches nothing.

`--generations` are PPO's, after 40 of strides and 10 of getting up. The result is then the same
however busy the machine is, and on any number of `--workers`.

A sprint is the shipped sprinter's speed, or else that of a minute of `sprint`. Trembling is the
joints' motion above 8 times the stride's rate, as a root mean square: under 1° counts as none.
The last two columns have no target. One counts falls in 8 trials of 30 s on three of `play`'s
grounds. The other drops it with its trunk 45° to 80° down or up, and counts how often it then
stumbles, and how often it gets up from that and walks on.
"""

import json
from argparse import Namespace
from pathlib import Path

import numpy as np
from gaits import evolve, main, print_head, print_row, runs

import evogait
from evolution.analysis.measuring import measure_gait
from evolution.command_trials import CommandTrials
from viewer.play.rules import on_ground
from worlds.audit import audit_trials
from worlds.live import LiveTrial
from worlds.simulator import Simulator
from worlds.trials import Purpose, recovery_time_in_play

ANIMALS = "person", "dog", "horse", "raptor"
DRAWN = [*sorted((Path(__file__).resolve().parent / "animals").glob("*.yaml")), "kangaroo"]
SPRINTERS = {"person": "person-run", "dog": "dog-run", "horse": "horse-run"}
SPRINTERS |= {"raptor": "raptor", "kangaroo": "kangaroo"}
KEY = [2**31 - 1, Purpose.AUDIT]
SHOVES, JUMPS = 20, 9  # at each pace
MOST_SECONDS = 300
OPENING = 40, 10  # generations of the stages before PPO
COLUMNS = (
    *("Champion", "Taught, s", "Speeds asked, m/s", "Worst miss, of that allowed", "Drift, cm"),
    *("Falls of 32", f"Shoves survived of {3 * SHOVES}", "Jumps, hip heights", "Delays, s"),
    *("Walk: gait, slip, trembling", "Misses", "Falls on slopes, rough, steps"),
    "Gets up from stumbles",
)


def falls(champion, ground, count):
    """How many trials of 30 s of random commands and jumps end in a fall."""
    simulator = Simulator(on_ground(champion, ground))
    trials = audit_trials(simulator, KEY, 30, count=count, pushes=None).all()
    tallies = simulator.run(champion.values[None], trials).tallies
    return int((tallies["fell"] | tallies["blew_up"]).sum())


def gets_up(champion, simulator, plan):
    """In how many of some drops it stumbles and then walks on, and in how many it stumbles."""
    outcomes, rate = [], champion.controller.rate
    for number, tilt in enumerate(np.outer([-1, 1], np.linspace(45, 80, 8)).ravel()):
        trial = plan.only(number)
        trial.table["tilt"] = np.radians(tilt)
        trial.table["recovery_time"] = recovery_time_in_play(champion)
        live, stumbled = LiveTrial(simulator, champion.values, trial), False
        live.ask_speed(champion.speeds.walk)
        for _ in range(80):
            live.advance(rate // 10)
            stumbled |= live.state.run[0].stumble_time > 0
        way = np.ptp(live.trace(2 * rate).centre[:, 0])
        outcomes += [not live.state.tally[0].fell and way > champion.speeds.walk] * int(stumbled)
    return sum(outcomes), len(outcomes)


def miss(held, allowances):
    """How far a speed is from the one asked for, over what is allowed. Any fall is a miss."""
    return (
        np.inf if held.falls else abs(held.held - held.asked) / allowances.speed_error(held.asked)
    )


def walk_of(champion, simulator, plan):
    """The name of its gait at its own walking speed, its worst slip, and its trembling in °."""
    rate = champion.controller.rate
    live = LiveTrial(simulator, champion.values, plan.only(0))
    live.ask_speed(champion.speeds.walk)
    live.advance(20 * rate)
    gait, angles = measure_gait(champion, live.trace()), live.trace(10 * rate).joint_angles
    if not gait.stride_rate:
        return gait.name, np.inf, np.inf
    window = np.hanning(len(angles))[:, None]
    spectrum = np.fft.rfft((angles - angles.mean(axis=0)) * window, axis=0)
    spectrum[np.fft.rfftfreq(len(angles), 1 / rate) < 8.5 * gait.stride_rate] = 0
    fast = np.fft.irfft(spectrum, len(angles), axis=0)
    slip = max(np.inf if foot.slip is None else foot.slip for foot in gait.feet.values())
    return gait.name, slip, np.sqrt((fast**2).mean() / (window**2).mean())


def judge(name, champion, sprint, seconds, lenient):
    """Print a champion's row, and return whether it does all that it should."""
    simulator = Simulator(on_ground(champion, "flat"))
    plan = audit_trials(simulator, KEY, 20, pushes=None)
    trials, (back, walk, _) = CommandTrials(simulator, champion.values, plan), champion.speeds
    allowed, times = (trials.allowances.doubled(), 2) if lenient else (trials.allowances, 1)
    top = 0.7 * sprint
    asked, paces = [back, back / 2, 0, walk / 2, *np.linspace(walk, top, 8)], (0, walk, top)
    worst = max(miss(trials.hold(speed), allowed) for speed in asked)
    drift, fell = trials.drift(), falls(champion, "flat", 32)
    survived = sum(sum(trials.survivals(pace, allowed.shove, SHOVES)) for pace in paces)
    jumps = [trials.jump(pace, JUMPS) for pace in paces]
    delays = [np.inf if each.delay is None else each.delay for each in jumps]
    gait, slip, trembling = walk_of(champion, simulator, plan)
    marks = {
        "time": seconds is None or seconds <= MOST_SECONDS,
        "speeds": worst <= 1 and back < 0,
        "drift": drift is not None and drift < allowed.drift,
        "falls": fell <= times,
        "shoves": 3 * SHOVES - survived <= times * 3 * SHOVES // 20,
        "jump": min(each.height for each in jumps) >= allowed.jump_height,
        "delay": max(delays) <= allowed.jump_delay,
        "walk": lenient or (gait == "walk" and slip < 0.1 and trembling < 1),
    }
    print_row(
        name,
        "" if seconds is None else f"{seconds:.0f}",
        f"{back:.2f} to {top:.2f}",
        f"{worst:.0%}" if worst < np.inf else "fell",
        "fell" if drift is None else f"{100 * drift:.1f}",
        str(fell),
        str(survived),
        ", ".join(f"{each.height:.2f}" for each in jumps),
        ", ".join(f"{delay:.2f}" for delay in delays),
        f"{gait}, {slip:.2f}, {trembling:.2f}°",
        ", ".join(mark for mark, good in marks.items() if not good),
        ", ".join(str(falls(champion, ground, 8)) for ground in ("slopes", "rough", "steps")),
        "{} of {}".format(*gets_up(champion, simulator, plan)),
    )
    return all(marks.values())


def sprint_of(body, arguments):
    """The speed of a body's sprint, m/s."""
    if body in SPRINTERS:
        return evogait.load_champion(SPRINTERS[body]).speed
    once = Namespace(**vars(arguments) | {"seeds": [1], "time": None, "generations": None})
    return evolve(f"{body.stem}-sprint", ["sprint", "--creature", body], 60, once)[0].speed


def budget(arguments):
    """The flags that bound a run. With none, it takes the config's time."""
    if not arguments.generations:
        return ["--time", arguments.time] if arguments.time else []
    counts = enumerate([*OPENING, arguments.generations])
    settings = ["search.time=null", *(f"search.stages.{n}.generations={c}" for n, c in counts)]
    return [f"--set={each}" for each in settings]


def teach(bodies, arguments, lenient):
    print_head(*COLUMNS)
    good = {}
    for body in bodies:
        name = Path(body).stem
        if name not in (arguments.only or [name]):
            continue
        sprint, good[name] = sprint_of(body, arguments), 0
        words = "agile", "--creature", body, *budget(arguments)
        for run, _ in runs(f"{name}-agile", words, arguments):
            seconds = json.loads((run / "run.json").read_bytes())["seconds"]
            champion = evogait.load_champion(run)
            good[name] += judge(run.name, champion, sprint, seconds, lenient)
    counts = ", ".join(f"{name} {count}" for name, count in good.items())
    print(f"\nSeeds of {len(arguments.seeds)} on which it does everything: {counts}.")


def shipped(arguments):
    print_head(*COLUMNS)
    for body in arguments.only or ANIMALS:
        name = f"{body}-agile"
        judge(name, evogait.load_champion(name), sprint_of(body, arguments), None, lenient=False)


if __name__ == "__main__":
    parts = {
        "animals": lambda arguments: teach(ANIMALS, arguments, lenient=False),
        "drawn": lambda arguments: teach(DRAWN, arguments, lenient=True),
        "shipped": shipped,
    }
    main(parts, __doc__)

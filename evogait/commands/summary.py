"""Prints the closing summary of a search."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from evogait.commands.output import command, say, say_verdict
from storage.errors import counted
from storage.run_layout import CHAMPION

if TYPE_CHECKING:
    from evolution.champion import Champion
    from evolution.runs.outcomes import Run

_SEARCH_CAN_MEND = {"falls", "stance", "headway", "fading", "retention"}
_SEARCH_CAN_MEND |= {"speeds", "drift", "jumps"}
_TRIALS_FOR_FALLS = 8
_NEAR_ENOUGH = 0.8  # of a set speed, since a trial starts from rest
_LONGER = 60  # s
_OFTEN = 0.1  # of the trials


def say_result(run: "Run", folder: Path, engine: str = "compiled") -> None:
    """Print a finished run's totals, its champion, the audit's verdict and what to do next."""
    from creatures.advice import must_hop, why_unstable
    from evolution.runs.ancestry import is_of_bodies
    from storage.manifest import latest_path
    from worlds.standards import LEAST_MEASURED_FITNESS

    champion, of_bodies = run.champion, is_of_bodies(run.zoo)
    say(f"{counted(run.generations, 'generation')}, {run.trials:,} trials, {run.seconds:.1f} s.")
    if run.blew_up:
        say(f"{counted(run.blew_up, 'trial')} blew up, and got the worst fitness.")
    # If many trials blow up, or the champion's do, only mending the body can help.
    unstable = run.blew_up > _OFTEN * run.trials or champion.fitness < LEAST_MEASURED_FITNESS
    if champion.search and champion.genome in champion.search.start[:1]:
        say("Nothing was surely better on fresh trials, so the starting champion is kept.")
    _say_gaits(run, of_bodies)
    if run.audit and run.audit.audit:
        say_verdict(champion, run.audit, advise=not unstable)
        unfit = not _SEARCH_CAN_MEND.isdisjoint(run.audit.audit.failed_checks)
    else:
        unfit = not unstable and _say_if_it_cannot_stand(champion, run.falls[0], engine)
    if not unstable and not run.zoo:
        _say_if_in_another_gait(run, engine)
    if unstable:
        say(f"Trials blow up, so more searching will not help: {why_unstable(champion.creature)}.")
    elif unfit and must_hop(champion.creature) and not champion.task.fitness.steady_hop:
        hop = command("evolve", "hop", "--creature", "FILE")
        say(f"A body with one leg balances best with the config for that: {hop}")
    elif unfit:
        say(f"To search for longer: {command('resume', folder, '--time', _LONGER)}")
    if run.zoo:
        (_say_creatures if of_bodies else _say_zoo)(run, folder)
        return
    if champion.speeds:
        say("Drive it:")
        say(f"  {command('play', latest_path(folder, CHAMPION))}")
    say("Watch it:")
    say(f"  {command('replay', latest_path(folder, CHAMPION))}")


def _zoo_in_brief(run: "Run", noun: str) -> str:
    """One sentence with the zoo's size, its gaits and the range of its scores."""
    task, scores = run.champion.task, [member.champion.score for member in run.zoo]
    gaits = Counter(member.gait for member in run.zoo).most_common()
    span = " to ".join(dict.fromkeys(map(task.show, (min(scores), max(scores)))))
    kinds = ", ".join(f"{count} {gait}" for gait, count in gaits)
    return f"The zoo has {counted(len(run.zoo), noun)} ({kinds}), with a {task.measure} of {span}."


def _say_creatures(run: "Run", folder: Path) -> None:
    """Print the summary of a zoo of evolved bodies, and the commands that show it."""
    from evolution.runs.zoo import AUDITED

    say(_zoo_in_brief(run, "creature"))
    if AUDITED in run.zoo[0].figures:
        passed = sum(bool(member.figures[AUDITED]) for member in run.zoo)
        say(f"{passed} of {len(run.zoo)} passed the audit (a short one, for all but the champion).")
    else:
        say(f"They are not audited. To audit them: {command('resume', folder)}")
    say(f"Their files are in {folder / 'zoo'}. Watch or draw them, and their ancestors:")
    say(f"  {command('replay', folder)}")
    say(f"  {command('plot', folder)}")


def _say_zoo(run: "Run", folder: Path) -> None:
    """Print the summary of a zoo of gaits, and the commands that audit and show it."""
    say(_zoo_in_brief(run, "gait"))
    say(f"They are not audited. To audit one: {command('evaluate', 'FILE', '--audit')}")
    say(f"Their files are in {folder / 'zoo'}. Draw them, or click on one to watch it:")
    say(f"  {command('plot', folder)}")
    say(f"  {command('replay', folder)}")


def _say_gaits(run: "Run", of_bodies: bool) -> None:
    """Print the figures, falls and gait of the champion, and of each other gait that was kept."""
    champion = run.champion
    trials = counted(_reported_trials(champion), "trial")
    body = f"{champion.creature.name}, of {len(champion.creature.links)} links, " * of_bodies
    say(f"Champion: {body}{_figures(champion)}.")
    if run.falls[0]:  # the champion's count comes first, and then each other gait's
        say(f"It falls in {run.falls[0]} of {trials}.")
    if run.other_gaits or not run.audit:  # otherwise the audit's verdict names the gait
        say(f"Gait: {champion.gait}.")
    if (wanted := champion.held_speed) and abs(champion.speed) < _NEAR_ENOUGH * wanted:
        say(f"That is well short of the set speed of {wanted:.3g} m/s.")
    for number, (other, falls) in enumerate(zip(run.other_gaits, run.falls[1:], strict=True), 2):
        fell = f", falls in {falls} of {trials}" if falls else ""
        say(f"Also gait-{number}.json, {_figures(other)}{fell}: {other.gait}.")
    if any(other.fitness > champion.fitness for other in run.other_gaits):
        say("The champion was picked on the finals' trials. These figures come from fresh ones.")


def _figures(champion: "Champion") -> str:
    return champion.task.figures(champion.speed, champion.fitness, champion.score)


def _reported_trials(champion: "Champion") -> int:
    """How many trials stand behind a champion's stored figures."""
    return champion.trials.report if champion.trials.varied else 1


def _say_if_in_another_gait(run: "Run", engine: str) -> None:
    """Say so if the champion does not have the gait that was asked for."""
    from creatures.footfalls import LEAPING
    from evogait.scoring import evaluate
    from evolution.analysis.asked_gait import is_held_to_a_gait, why_another_gait

    champion = run.champion
    if not is_held_to_a_gait(champion):
        return
    gait = (run.audit or evaluate(champion, trials=1, workers=1, engine=engine)).gait
    if gait and (reason := why_another_gait(champion, gait)):
        say(reason)
        pattern = champion.controller.footfall_pattern(champion.creature)
        wanted = champion.held_speed
        at_speed = wanted and abs(champion.speed) >= _NEAR_ENOUGH * wanted
        leaps = pattern and pattern.name in LEAPING
        slow = " The set speed may be too low for it." if at_speed and leaps else ""
        say(f"  Try another --seed, or raise task.fitness.stray.{slow}")


def _say_if_it_cannot_stand(champion: "Champion", falls: int, engine: str) -> bool:
    """Tell whether it falls in nearly all its trials. If so, name the link that it falls on."""
    from evogait.scoring import evaluate
    from worlds.audit import fragile_advice, nearly_all

    if not nearly_all(falls, _reported_trials(champion)):
        return False
    few = champion.trials.replace(report=min(champion.trials.report, _TRIALS_FOR_FALLS))
    if fell_on := evaluate(champion.replace(trials=few), workers=1, engine=engine).fell_on:
        say(fragile_advice(next(iter(fell_on))))
    return True

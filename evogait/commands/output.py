"""Wording that several commands share."""

import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from storage.errors import counted, printable

if TYPE_CHECKING:
    from evolution.champion import Champion
    from evolution.evaluation import Evaluation
    from worlds.obedience import Obedience

plugin_files: list[Path] = []  # this command's, which those that it suggests will need too


def say(text: str = "") -> None:
    """Print a line, with its control characters spelt out."""
    print(printable(text))


def command(*words: object) -> str:
    """A command line that can be pasted into this system's shell."""
    plugins = (word for path in plugin_files for word in ("--plugin", path))
    parts = ["evogait", *map(str, (*words, *plugins))]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def say_verdict(
    champion: "Champion", evaluation: "Evaluation", gait: bool = True, advise: bool = True
) -> None:
    """Say whether the audit passed; with `gait`, how it moved; with `advise`, what to try."""
    from worlds.audit import mostly_stands

    audit, task = evaluation.audit, champion.task
    assert audit is not None
    if audit.commands:
        _say_obedience(audit.commands)
    elif gait and evaluation.gait:
        say(f"Measured in the audit: {evaluation.gait}.")
    trials = f"{len(evaluation.trials)} unseen starts of {evaluation.duration:g} s"
    result = f"{task.measure} {task.show(evaluation.score)}"
    if mostly_stands(evaluation.falls, len(evaluation.trials)):
        result += f", retention {audit.retention:.2f}"
    if audit.passed:
        falls = counted(evaluation.falls, "fall")
        passed = (
            "Audit passed the checks that it could make, on"
            if audit.unchecked
            else "Audit passed: the gait holds on"
        )
        say(f"{passed} {trials} ({result}, {falls}).")
    else:
        say(f"Audit failed on {trials} ({result}):")
    for reason, advice in zip(audit.reasons, audit.advice, strict=True):
        say(f"  - {reason}")
        if advise:
            say(f"    {advice}")
    for note in audit.notes:
        say(f"  {note}")


def _say_obedience(obedience: "Obedience") -> None:
    """Print a steered champion's figures on each command, in a table for each kind."""

    def row(title: str, values: Iterable[float | None], digits: int = 2) -> None:
        cells = (  # adding 0 turns −0.0 into 0.0
            "-" if each is None else f"{round(each, digits) + 0:.{digits}f}" for each in values
        )
        say(f"  {title:<32}" + "".join(f"{cell:>7}" for cell in cells))

    say("Each command by itself:")
    row("asked for, m/s", (each.asked for each in obedience.speeds))
    row("  held in the worst trial", (each.held for each in obedience.speeds))
    if any(each.falls for each in obedience.speeds):
        row(f"  falls of {obedience.speeds[0].trials}", (a.falls for a in obedience.speeds), 0)
    row("at a speed of, m/s", (each.speed for each in obedience.shoves))
    row("  largest shove survived, m/s", (each.survived for each in obedience.shoves))
    if jumps := obedience.jumps:
        row("  jump, hip heights", (each.height for each in jumps))
        row("  its delay, s", (each.delay for each in jumps))
        row(f"  its falls of {jumps[0].trials}", (each.falls for each in jumps), 0)
    if obedience.drift is not None:
        row("drift in 10 s of standing, cm", [100 * obedience.drift], 1)

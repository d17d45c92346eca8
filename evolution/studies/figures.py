"""The figures of a champion by which a study can compare: its own, its terms and gait measures."""

import numpy as np

from creatures.body_plans import with_anatomy
from evolution.analysis.assessment import assess
from evolution.analysis.measures import MEASURES, why_unmeasured
from evolution.champion import Champion
from evolution.evaluation import report_trials
from storage.errors import quoted, suggest
from storage.registry import HOW_TO_LOAD, load_installed
from worlds.engines import open_simulator
from worlds.experiment import Experiment
from worlds.terms import TERMS

STORED = ("fitness", "score", "speed")  # in a champion's file
TOTALS = ("generations", "trials", "steps", "blew_up", "seconds")  # in a run's report
_TAKEN = {*STORED, *TOTALS, *MEASURES, "condition", "seed", "audit_passed", "folder"}


def champion_figures(champion: Champion, measure: str, engine: str) -> dict[str, float]:
    """The means of a champion's terms and gait measures over its reported trials, by column.

    A plug-in's term is among them if the fitness names it, or if it is the study's `measure`.
    """
    simulator = open_simulator(_counting_manners(champion), engine)
    results = simulator.run(champion.values[None], report_trials(simulator, champion.seed))
    terms = {
        column: float(np.mean(results.term(name)))
        for column, name in _term_columns().items()
        if name in champion.task.fitness.weights or column == measure
    }
    measures = {name: float(values[0]) for name, values in assess(results).measures.items()}
    return terms | measures | {name: getattr(champion, name) for name in STORED}


def why_incomparable(measure: str, experiment: Experiment) -> str | None:
    """Say why this experiment's champions will have no such figure, or return None if they will."""
    if measure in MEASURES:
        reason = why_unmeasured(measure, _counting_manners(experiment))
        return reason and f"{quoted(measure)} cannot be measured, since {reason}"
    if measure not in (*STORED, *_term_columns()):
        load_installed()
    if measure in (known := list(dict.fromkeys([*STORED, *MEASURES, *_term_columns()]))):
        return None
    hint = f"for a term of your own, {HOW_TO_LOAD}"
    return f"unknown choice {quoted(measure)}; {hint}; or {suggest(measure, known)}"


def _term_columns() -> dict[str, str]:
    """Each term's name, by its column. That ends in `_term` where another column has the name."""
    return {f"{name}_term" if name in _TAKEN else name: name for name in TERMS}


def _counting_manners(experiment: Experiment) -> Experiment:
    """An experiment with the same motion, whose trials count the manners and time the legs."""
    task = experiment.task
    return experiment.replace(
        creature=with_anatomy(experiment.creature),
        task=task.replace(fitness=task.fitness.replace(slip=1.0)),  # any weight turns that on
    )

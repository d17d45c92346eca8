"""Scoring one champion headless, and auditing it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from evolution.analysis.gait import Gait
from evolution.analysis.measuring import measure_gait
from evolution.auditing import Auditor, audit_duration
from evolution.champion import Champion
from evolution.workers.threads import Workers
from numerics.records import Floats
from worlds.audit import Audit, audit_trials
from worlds.inspection import Inspection
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.standards import show_fitness
from worlds.tables.tally import Tally
from worlds.trace import Trace, falling_contacts
from worlds.trials import Purpose, TrialPlan, TrialSet

TraceSink = Callable[[int, Trace], None]
_GAIT_TIME, _GAIT_TICKS = 20.0, 10_000  # s and ticks of a trial that its gait is measured on
_LEAST_TRAVEL = 1e-3  # body lengths in a trial, under which there is no cost of transport


@dataclass(frozen=True)
class TrialResult:
    speed: float
    fitness: float
    fell: bool
    score: float


@dataclass(frozen=True)
class Evaluation:
    """A champion's figures on a set of trials, with its gait and any audit."""

    fitness: float
    """A blend of the mean and the worst trial, as in training."""
    speed: float
    """The median over the trials, m/s."""
    score: float
    """The task's own measure: the median over the trials."""
    falls: int
    blew_up: int
    steps: int
    """Physics steps actually run."""
    duration: float
    """Of each trial, s."""
    terms: dict[str, float]
    """The mean of each fitness term, before its weight."""
    cost_of_transport: float | None
    """Positive actuator work over weight × distance. None if it gets nowhere."""
    target_distance: float | None
    """The mean distance to the target, in body lengths, where there is one."""
    trials: tuple[TrialResult, ...]
    audit: Audit | None = None
    fell_on: dict[str, int] = field(default_factory=dict)
    """How many trials each fragile link ended by touching the ground, the most first."""
    gait: Gait | None = None
    """Of the trial with the median score. None if every trial blew up."""

    def __repr__(self) -> str:
        fitness = show_fitness(self.fitness)
        figures = f"speed {self.speed:.3f} m/s, fitness {fitness}, {self.falls} fell"
        verdict = f", audit {'passed' if self.audit.passed else 'failed'}" if self.audit else ""
        return f"<Evaluation on {len(self.trials):,} trials: {figures}{verdict}>"

    def as_json(self) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        data = asdict(self)
        return data | (data.pop("audit") or {})


class Changes(NamedTuple):
    """Changes to an evaluation's trials. None keeps the champion's own setting, or the audit's."""

    seed: int | None = None
    trials: int | None = None
    duration: float | None = None
    rate: int | None = None
    iterations: int | None = None

    def settings(self) -> dict[str, Any]:
        """The `trials` settings that these changes replace, by name."""
        asked = {
            "count": self.trials,
            "rates": self.rate and (self.rate,),
            "iterations": self.iterations,
            "varied": True if self.seed is not None or self.trials else None,
        }
        return {name: value for name, value in asked.items() if value is not None}


class _Outcome(NamedTuple):
    tally: Any
    fell_on: list[str]
    inspection: Inspection | None
    trace: Trace | None


def _report_plan(simulator: Simulator, seed: int, changes: Changes) -> TrialPlan:
    """The plan of the trials behind a champion's reported figures, with these changes."""
    settings = {"count": simulator.experiment.trials.report} | changes.settings()
    key = [seed if changes.seed is None else changes.seed, Purpose.REPORT]
    return simulator.plan(key, changes.duration, **settings)


def report_trials(simulator: Simulator, seed: int, changes: Changes | None = None) -> TrialSet:
    """The trials behind a champion's reported figures."""
    return _report_plan(simulator, seed, changes or Changes()).all()


def evaluate(
    workers: Workers,
    champion: Champion,
    changes: Changes | None = None,
    audit: bool = False,
    on_trace: TraceSink | None = None,
) -> Evaluation:
    """Run a champion's reported trials, or with `audit` the audit's, and sum up the results.

    `on_trace` gets each trial's number and trace. Without it, memory does not grow with the length
    of the trials.
    """
    simulator, changes, genome = workers.simulator, changes or Changes(), champion.values
    trials, auditor = _report_plan(simulator, champion.seed, changes), None
    if audit:
        key = [champion.seed if changes.seed is None else changes.seed, Purpose.AUDIT]
        duration = changes.duration or audit_duration(champion)
        trials = audit_trials(simulator, key, duration, **changes.settings())
        report = _report_plan(simulator, champion.seed, Changes())
        auditor = Auditor(workers, champion, trials, report)

    def run(trial: TrialSet) -> _Outcome:
        return _run_trial(simulator, genome, trial, auditor, on_trace is not None)

    tallies, inspections, links = Tally.zeros(1, trials.size), [], Counter[str]()
    for index, outcome in enumerate(workers.each(run, trials)):
        tallies[0, index] = outcome.tally
        links.update(outcome.fell_on)
        if outcome.inspection:
            inspections.append(outcome.inspection)
        if on_trace and outcome.trace:
            on_trace(index, outcome.trace)
    fell_on = dict(links.most_common())
    verdict = auditor.verdict(inspections, fell_on) if auditor else None
    results = Results(champion, tallies, trials.duration)
    gait = _typical_gait(simulator, genome, trials, results)
    return _summary(simulator, results, verdict, fell_on, gait)


def reported_gait(simulator: Simulator, champion: Champion, report: Results) -> Gait | None:
    """The gait that `evaluate` finds, given the results of the champion's reported trials."""
    trials = _report_plan(simulator, champion.seed, Changes())
    return _typical_gait(simulator, champion.values, trials, report)


def _typical_gait(
    simulator: Simulator, genome: Floats, trials: TrialPlan, results: Results
) -> Gait | None:
    """The gait in the median trial. None if every trial blew up, or if its commands vary.

    That trial is run once more, cut short so that a long one costs no more memory.
    """
    task = simulator.experiment.task
    if task.gives_commands and getattr(task, "speed", None) is None:
        return None
    order = np.argsort(results.score[0], kind="stable")
    sound = order[~results.tallies[0]["blew_up"][order]]
    if not len(sound):
        return None
    trial = trials.only(int(sound[len(sound) // 2]))
    most = round(_GAIT_TIME * simulator.experiment.controller.rate)
    trial.table["ticks"] = min(trials.ticks, most, _GAIT_TICKS)
    trace = simulator.record(genome, trial)[0]
    return measure_gait(simulator.experiment, trace)


def _run_trial(
    simulator: Simulator, genome: Floats, trial: TrialSet, auditor: Auditor | None, traced: bool
) -> _Outcome:
    """Run one trial, and collect its tally, the links it fell on, and any inspection and trace."""
    inspector, fell_on = auditor.inspector() if auditor else None, list[str]()

    def read(piece: Trace) -> None:
        """Pass a piece of the trace to the inspector, and note the links of any fall."""
        if inspector:
            inspector.read(piece)
        if piece.fell:
            creature = simulator.experiment.creature
            links = zip(creature.links, falling_contacts(creature, piece)[-1], strict=True)
            fell_on.extend(link.name for link, down in links if down)

    if traced:
        trace, tally = simulator.record(genome, trial)
        read(trace)
    else:
        trace, tally = None, simulator.stream(genome, trial, read)
    inspection = auditor.inspection(inspector, trial, tally) if auditor and inspector else None
    return _Outcome(tally, fell_on, inspection, trace)


def _summary(
    simulator: Simulator,
    results: Results,
    audit: Audit | None,
    fell_on: dict[str, int],
    gait: Gait | None,
) -> Evaluation:
    """Sum up one genome's results as an `Evaluation`."""
    tallies = results.tallies[0]
    sound = tallies[~tallies["blew_up"]]
    distance, time = np.abs(sound["x"]).sum(), sound["time"].sum()
    weight = simulator.experiment.weight
    moved = distance > _LEAST_TRAVEL * simulator.size * len(tallies)
    has_target = sound["target_distance_sum"].any()
    columns = results.speed[0], results.trial_fitness[0], tallies["fell"], results.score[0]
    return Evaluation(
        fitness=float(results.fitness[0]),
        speed=float(np.median(results.speed)),
        score=float(np.median(results.score)),
        falls=int(tallies["fell"].sum()),
        blew_up=len(tallies) - len(sound),
        steps=results.steps,
        duration=results.duration,
        terms={name: float(values.mean()) for name, values in results.terms.items()},
        cost_of_transport=float(sound["work_sum"].sum() / weight / distance) if moved else None,
        target_distance=float(sound["target_distance_sum"].sum() / time / simulator.size)
        if has_target
        else None,
        trials=tuple(map(TrialResult, *(column.tolist() for column in columns))),
        audit=audit,
        fell_on=fell_on,
        gait=gait,
    )


def typical_trial(
    simulator: Simulator, champion: Champion, duration: float | None = None
) -> tuple[TrialSet, Results]:
    """The reported trial with the median score, and the results of them all.

    `duration` cuts that one trial short, or lets it go on.
    """
    trials = report_trials(simulator, champion.seed)
    results = simulator.run(champion.values[None], trials)
    if duration:
        trials = report_trials(simulator, champion.seed, Changes(duration=duration))
    return trials.only(int(np.argsort(results.score[0], kind="stable")[trials.size // 2])), results

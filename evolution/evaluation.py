"""Scoring one champion headless, and auditing it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from creatures.geometry import GRAVITY
from evolution.runs.champion import Champion
from evolution.workers.threads import Workers
from worlds import audit as auditing
from worlds import standards
from worlds.audit import Audit
from worlds.loop.tables import Tally
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.trace import Trace
from worlds.trials import Purpose, TrialSet

TraceSink = Callable[[int, Trace], None]


@dataclass(frozen=True)
class TrialResult:
    speed: float
    fitness: float
    fell: bool
    score: float


@dataclass(frozen=True)
class Evaluation:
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

    def as_json(self) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        data = asdict(self)
        return data | (data.pop("audit") or {})


class Changes(NamedTuple):
    """To the trials. None keeps the champion's own, or the audit's."""

    seed: int | None = None
    trials: int | None = None
    duration: float | None = None
    rate: int | None = None
    iterations: int | None = None

    def settings(self) -> dict[str, Any]:
        asked = {
            "count": self.trials,
            "rates": self.rate and (self.rate,),
            "iterations": self.iterations,
            "varied": True if self.seed is not None or self.trials else None,
        }
        return {name: value for name, value in asked.items() if value is not None}


def report_trials(simulator: Simulator, seed: int, changes: Changes | None = None) -> TrialSet:
    """The trials behind a champion's reported figures."""
    changes = changes or Changes()
    settings = {"count": simulator.experiment.trials.report} | changes.settings()
    key = [seed if changes.seed is None else changes.seed, Purpose.REPORT]
    return simulator.trials(key, changes.duration, **settings)


def evaluate(
    workers: Workers,
    champion: Champion,
    changes: Changes | None = None,
    audit: bool = False,
    on_trace: TraceSink | None = None,
) -> Evaluation:
    """With `audit`, all figures are those of the audit's trials."""
    simulator, changes, selection = workers.simulator, changes or Changes(), champion.selection
    if audit:
        key = [champion.seed if changes.seed is None else changes.seed, Purpose.AUDIT]
        duration = changes.duration or max(standards.DURATION, selection.duration)
        trials = auditing.audit_trials(simulator, key, duration, **changes.settings())
    else:
        trials = report_trials(simulator, champion.seed, changes)
    tallies, inspections = Tally.zeros(1, trials.size), []
    for index, (trace, tally) in enumerate(workers.record(champion.values[None], trials)):
        tallies[0, index] = tally
        if audit:
            inspections.append(
                auditing.inspect(simulator, trace, bool(tally.blew_up), selection.duration)
            )
        if on_trace:
            on_trace(index, trace)
    verdict = auditing.judge(inspections, selection.score, simulator.size) if audit else None
    return _summary(simulator, Results(champion, tallies, trials.duration), trials, verdict)


def _summary(
    simulator: Simulator, results: Results, trials: TrialSet, audit: Audit | None
) -> Evaluation:
    tallies = results.tallies[0]
    sound = tallies[~tallies["blew_up"]]
    distance, time = np.abs(sound["x"]).sum(), sound["time"].sum()
    weight = simulator.model.scene[0].mass * GRAVITY
    moved, follows = distance > 1e-3 * simulator.size * len(tallies), trials.paths.size and time > 0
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
        cost_of_transport=float(sound["spent"].sum() / weight / distance) if moved else None,
        target_distance=float(sound["target_distance_sum"].sum() / time / simulator.size)
        if follows
        else None,
        trials=tuple(map(TrialResult, *(column.tolist() for column in columns))),
        audit=audit,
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

"""Running the audit: its own trials, and the trials that they are compared with."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from creatures.body_plans import body_plan
from evolution.champion import Champion
from evolution.command_trials import CommandTrials
from evolution.workers.raw_results import function_name, score_here
from evolution.workers.threads import Workers
from numerics.records import Floats
from worlds import standards
from worlds.audit import Audit, AuditContext, judge
from worlds.coasting import limp, score_held_still
from worlds.inspection import Inspection, Inspector
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.tables.model import COURSE, HEIGHTFIELD
from worlds.trials import TrialPlan, TrialSet

_LIMP_TRIALS = _HELD_TRIALS = 4
_FITNESS_TRIALS = 16


class Auditor:
    """Audits one champion on these trials. `report` is the trials behind its stored figures."""

    def __init__(
        self, workers: Workers, champion: Champion, trials: TrialPlan, report: TrialPlan
    ) -> None:
        self._workers, self._simulator = workers, workers.simulator
        self._champion, self._genome = champion, champion.values
        self._trials, self._report = trials, report
        self._way = champion.task.direction or 1  # the sign of a good score
        self._window = min(champion.selection.duration, trials.duration)  # s that retention is over
        ground = self._simulator.model.ground[0].kind
        self._rough, self._on_course = ground == HEIGHTFIELD, ground == COURSE
        self._steered = champion.task.gives_commands

    def inspector(self) -> Inspector:
        """A new inspector, to read one of the audit's trials."""
        return Inspector(self._simulator, self._trials.duration, self._window)

    def inspection(self, inspector: Inspector, trial: TrialSet, tally: Any) -> Inspection:
        """What the audit keeps of a trial that `inspector` has read.

        On hills or bumps, its early score is replaced by that of a fresh start where its late
        stretch began, so that harder ground is not taken for a gait that fades.
        """
        found = inspector.inspection(bool(tally.blew_up))
        if not self._rough or self._steered or found.fell or found.blew_up:
            return found
        fresh = self._simulator.started_at(trial, inspector.late_x, inspector.stretches.seconds)
        score = self._simulator.run(self._genome[None], fresh).score[0, 0]
        return found._replace(early_score=self._way * float(score))

    def verdict(self, inspections: Sequence[Inspection], fell_on: Mapping[str, int]) -> Audit:
        """Judge the inspected trials, after running any that they must be compared with."""
        champion, workers = self._champion, self._workers
        by_function = bool(workers.fitness or champion.custom_fitness)
        context = AuditContext(
            size=self._simulator.size,
            baseline=self._way * champion.selection.score,
            task=champion.task,
            duration=self._trials.duration,
            bred_for_score=bool(champion.task.direction) and not by_function,
            fell_on=fell_on,
            fragile=[link.name for link in champion.creature.links if link.fragile],
            trunk=body_plan(champion.creature).trunk,
            uneven_ground=self._rough,
            on_course=self._on_course,
        )
        if context.bred_for_score and self._steered:
            commands = CommandTrials(self._simulator, self._genome, self._trials)
            obedience = commands.measure(workers.each)
            context = dataclasses.replace(self._like_with_like(context), obedience=obedience)
        elif context.bred_for_score:
            context = dataclasses.replace(
                self._like_with_like(context),
                limp_travel=self._limp_travel(),
                kept_when_held=self._kept_when_held(inspections),
            )
        else:
            context = self._by_fitness(context)
        return judge(inspections, context)

    def _as_in_search(self) -> TrialPlan:
        """Trials in the physics that the champion evolved in, to set the audit's against.

        They have the audit's starts, as far as the champion's own trials share them.
        """
        rates, count = self._champion.fine_rates(), self._trials.size
        return self._simulator.plan(self._trials.key, self._window, rates=rates, count=count)

    def _median(
        self, simulator: Simulator, trials: TrialPlan, figure: Callable[[Results], Floats]
    ) -> float:
        """The median of a figure over these trials of the champion's genome."""

        def one(trial: TrialSet) -> float:
            return float(figure(simulator.run(self._genome[None], trial))[0, 0])

        return float(np.median(list(self._workers.each(one, trials))))

    def _like_with_like(self, context: AuditContext) -> AuditContext:
        """The context, with a baseline for retention from trials that are like the audit's.

        The stored baseline is measured again if ground or commands vary by trial, if the finals
        were longer than the audit, or if the reported trials no longer give the stored score.
        """
        champion, simulator = self._champion, self._simulator
        differ = self._rough or self._on_course or self._steered or self._trials.only(0).paths.size
        depends_on_luck = champion.trials.varied and differ
        afresh = (
            "Retention is against its score on these starts, in the physics that it was bred in"
        )
        if depends_on_luck:  # the finals may have drawn easy or hard ground or commands
            notes: tuple[str, ...] = ()
        elif not math.isclose(self._window, champion.selection.duration, rel_tol=0.01):
            notes = (f"{afresh}, since its finals were longer.",)
        elif self._median(simulator, self._report, _score) != champion.score:
            notes = (f"{afresh}, since its stored figures are from other settings or elsewhere.",)
        else:
            return context
        baseline = self._way * self._median(simulator, self._as_in_search(), _score)
        return dataclasses.replace(context, baseline=baseline, measured_afresh=True, notes=notes)

    def _limp_travel(self) -> float | None:
        """How far a wind or a downhill slope takes the body when its actuators are off."""
        champion, world = self._champion, self._champion.world
        incline = self._simulator.model.ground[0].incline
        downhill = world.medium != "water" and self._way * incline < 0
        if not champion.task.goes_one_way or not (downhill or self._way * world.wind > 0):
            return None
        passive = Simulator(limp(champion), self._simulator.engine)
        passive.stop = self._simulator.stop
        trials = self._trials.first(_LIMP_TRIALS)
        return self._way * self._median(passive, trials, lambda r: champion.task.travel(r.tallies))

    def _kept_when_held(self, inspections: Sequence[Inspection]) -> float:
        """The share of its late score that it keeps with its motors held still after the start.

        It is the median over a few trials that ended well, each set against itself.
        """
        stretches = self.inspector().stretches

        def kept(number: int) -> float:
            trial = self._trials.only(number)
            held = score_held_still(self._simulator, self._genome, trial, stretches)
            return self._way * held / inspections[number].late_score

        going = [n for n, each in enumerate(inspections) if each.late_score > 0 and not each.fell]
        shares = list(self._workers.each(kept, going[:_HELD_TRIALS]))
        return float(np.median(shares)) if shares else 0.0

    def _by_fitness(self, context: AuditContext) -> AuditContext:
        """The context for a champion whose aim was not its score, with its fitness's retention.

        A fitness has no natural zero, so it counts from what random genomes get.
        """
        function, stored_name = self._workers.fitness, self._champion.custom_fitness
        name = function_name(function) if function else stored_name
        aim = f"the function {name}" if name else f"other terms than {context.task.measure}"
        unchecked = f"It was bred for {aim}, so headway, fading and coasting were not checked."
        if name and not function:
            how = "Nor was retention, which needs the function: evogait.evaluate(..., fitness=...)."
            return dataclasses.replace(context, notes=(unchecked, how))
        searched = self._as_in_search().first(_FITNESS_TRIALS)
        audited = self._trials.first(_FITNESS_TRIALS)
        rng = np.random.default_rng(self._trials.key)
        random_genomes = self._simulator.controller.genes.random(rng, _FITNESS_TRIALS)
        zero = np.median(self._fitness((genome, searched.only(0)) for genome in random_genomes))
        before = self._fitness((self._genome, trial) for trial in searched) - zero
        if np.quantile(before, 0.25) <= 0:  # a quarter of its trials do no better than chance
            how = "Nor was retention, since its fitness is not clearly above random genomes'."
            return dataclasses.replace(context, notes=(unchecked, how))
        now = self._fitness((self._genome, trial) for trial in audited.cut(self._window)) - zero
        how = "Retention is that of its fitness, counted from what random genomes get."
        retention = float(np.median(now) / np.median(before))
        return dataclasses.replace(context, fitness_retention=retention, notes=(unchecked, how))

    def _fitness(self, runs: Iterable[tuple[Floats, TrialSet]]) -> Floats:
        """The fitness of each genome on the trial that it is paired with.

        They run on this thread, which is the one that a user's function is always called on.
        """
        function, values = self._workers.fitness, []
        for genome, trial in runs:
            self._workers.check()
            tallies, custom = score_here(self._simulator, genome[None], trial, function)
            results = Results(self._champion, tallies, trial.duration, custom if function else None)
            values.append(results.trial_fitness[0, 0])
        return np.array(values)


def _score(results: Results) -> Floats:
    return results.score


def audit_duration(champion: Champion) -> float:
    """How long the audit's trials last, s: the standard time, or the finals' if that is longer."""
    return max(standards.DURATION, champion.selection.duration)

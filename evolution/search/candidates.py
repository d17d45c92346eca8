"""The candidates of the finals, and the rules for which of them go on after a round."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evolution.analysis.assessment import assess
from evolution.analysis.signature import GaitSignature
from evolution.bodies.encodings import Encoding
from evolution.bodies.simulation import GrownBody
from evolution.optimisers.archive import Archive
from evolution.optimisers.body_archive import Elite
from evolution.optimisers.zoo_stage import COST, ZooStage, column_of
from numerics.records import Floats
from worlds import standards
from worlds.experiment import Experiment
from worlds.results import Results

_CLOSE = 0.1  # the share of a fitness by which another may differ and not clearly be better
_AT_STAKE = 0.75  # of a gait's gains: one that is sure to fail the audit still keeps a quarter
_FAIR_CHANCE = 0.8  # of passing the audit, which a gait has if about 7% of its trials fall
_SAFE_FALLS = standards.MOST_FALLS / standards.TRIALS / 2  # half the share that the audit allows
_MOST_STRAIN = 0.9  # of what the audit allows


class Candidate(NamedTuple):
    """A genome in the finals, with the body that it drives and its results so far."""

    genome: Floats
    experiment: Experiment
    elite: Elite | None = None  # if its body is an evolved one
    rounds: tuple[Results, ...] = ()

    @classmethod
    def of(cls, elite: Elite, encoding: Encoding) -> "Candidate":
        """Grow an evolved body, and put its id at the end of its name."""
        grown = GrownBody(encoding, encoding.parse(elite.body))
        experiment = grown.simulator.experiment
        name = f"{encoding.experiment.creature.name[:40]}-{elite.id}"
        creature = experiment.creature.replace(name=name, description=None)
        return cls(grown.genome, experiment.replace(creature=creature), elite)

    @property
    def results(self) -> Results:
        """Those of its latest round."""
        return self.rounds[-1]

    @property
    def merit(self) -> float:
        """Its `Results.merit` in its latest round."""
        return float(self.results.merit[0])

    @property
    def score(self) -> float:
        """The median in its latest round."""
        return float(np.median(self.results.score))

    @property
    def gait(self) -> GaitSignature:
        return GaitSignature.of(self.results.tallies[0])

    def falls(self) -> list[bool]:
        """For each of its trials in all rounds so far, whether it fell."""
        return [fell for results in self.rounds for fell in results.tallies["fell"][0].tolist()]

    def risks_the_audit(self) -> bool:
        """Whether it has fallen, and so often that the audit may well fail it."""
        return any(self.falls()) and chance_of_passing(self.falls()) < _FAIR_CHANCE

    def expected_merit(self) -> float:
        """Its merit, lessened by the chance that it falls too often for the audit.

        So a slower gait that holds beats a faster one that does not. What it earns by merely
        staying upright is not at stake, or any creep would beat it.
        """
        upright = self.experiment.task.fitness.upright if self.results.custom_fitness is None else 0
        gains = max(self.merit - upright, 0)
        return self.merit - _AT_STAKE * gains * (1 - chance_of_passing(self.falls()))

    def mean_fitness(self) -> float:
        """Its mean fitness in its latest round, in which a trial with a fall earns nothing.

        Bodies are ranked by this, since the worst of their long trials would rank them by luck.
        """
        fitness, fell = self.results.trial_fitness[0], self.results.tallies["fell"][0]
        return float(np.where(fell, np.minimum(fitness, 0), fitness).mean())

    def figures(self, traits: Sequence[str] = ()) -> dict[str, float]:
        """Its latest round as the columns of zoo.csv, with these terms among them."""
        results = replace(self.results, custom_fitness=None)
        work, distance = results.tallies["work_sum"].sum(), np.abs(results.tallies["x"]).sum()
        figures = {
            "speed": float(np.median(results.speed)),
            "fitness": float(results.fitness[0]),
            "score": self.score,
            COST: float(work / self.experiment.weight / max(distance, 1e-9)),
        }
        seen = assess(results)
        for name in (*seen.measures, *traits):
            figures.setdefault(column_of(name), float(seen.columns([name])[0, 0]))
        return figures


def chance_of_passing(falls: Sequence[bool]) -> float:
    """The binomial chance that a gait with these falls has no more in the audit than allowed."""
    # Half a fall is added, so that a few trials without one do not give a rate of 0.
    rate, trials = (sum(falls) + 0.5) / (len(falls) + 1), standards.TRIALS
    return sum(
        math.comb(trials, count) * rate**count * (1 - rate) ** (trials - count)
        for count in range(standards.MOST_FALLS + 1)
    )


def clearly_above(merit: float, other: float) -> bool:
    """Whether `merit` beats `other` by more than the share `_CLOSE` of `other`'s size."""
    return merit > other + _CLOSE * abs(other)


Rule = Callable[[list[Candidate]], list[Candidate]]
"""Given the candidates that have just run a round, it returns those that go on, in order."""


def best(count: int, by: Callable[[Candidate], float] = Candidate.expected_merit) -> Rule:
    """The rule that the best few go on."""
    return lambda candidates: sorted(candidates, key=by, reverse=True)[:count]


def close_to_the_best(count: int) -> Rule:
    """The rule that the best few go on, but for any that the first clearly beats."""

    def rule(candidates: list[Candidate]) -> list[Candidate]:
        ranked = best(count)(candidates)
        top = ranked[0].expected_merit()
        return [each for each in ranked if not clearly_above(top, each.expected_merit())]

    return rule


def members_of(stage: ZooStage) -> Rule:
    """The rule that those go on that hold up and belong in this stage's map or front."""

    def rule(candidates: list[Candidate]) -> list[Candidate]:
        first, tallies = candidates[0], np.vstack([each.results.tallies for each in candidates])
        faults = stage.faults(assess(Results(first.experiment, tallies, first.results.duration)))
        sound = [each for each, fault in zip(candidates, faults, strict=True) if not fault]
        if not sound:
            return []
        rows = [each.figures(stage.traits) for each in sound]
        values = np.array([[row[column_of(trait)] for trait in stage.traits] for row in rows])
        merits = np.array([each.merit for each in sound])
        return [sound[row] for row in stage.members(first.experiment, values, merits)]

    return rule


def best_body_of_each_niche(count: int) -> Rule:
    """The rule that the best sound body of each niche goes on, or else the best of all."""

    def rule(candidates: list[Candidate]) -> list[Candidate]:
        sound = list(filter(_is_sound, candidates)) or best(1, Candidate.mean_fitness)(candidates)
        archive = Archive(
            sound, lambda each: each.elite and each.elite.niche, Candidate.mean_fitness
        )
        return archive.elites()[:count]

    return rule


def _is_sound(candidate: Candidate) -> bool:
    """Whether its latest round shows none of the falls, strain or fading that fail an audit."""
    results = candidate.results
    usual_score = np.median(np.abs(results.earned))
    fades = np.median(results.term("fade")) > standards.SAFE_FADE * usual_score
    faults = (
        results.tallies["fell"].mean() > _SAFE_FALLS,
        results.tallies["blew_up"].any(),
        results.tallies["strain"].max() > _MOST_STRAIN,
        candidate.experiment.task.goes_one_way and fades,
    )
    return not any(faults)

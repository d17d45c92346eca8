"""What the stages of bodies share: each body's controller is tuned, and the body is then tested."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from evolution.bodies.encodings import Body, Encoding
from evolution.bodies.simulation import GrownBody
from evolution.optimisers.archive import best_first
from evolution.optimisers.body_archive import Elite, Scores, merit_less_falls
from evolution.optimisers.findings import Findings
from evolution.optimisers.gaussians import mirrored_noise, recombined
from evolution.optimisers.stages import Cost, GenerationResult, Stage, StageContext, Step
from evolution.workers.threads import TrialRunner
from numerics.lanes import WIDTH
from numerics.records import Floats
from storage import limits
from storage.schema import Integer
from worlds.results import Results
from worlds.trials import Purpose

BodyCount = Annotated[Integer, Field(ge=1, le=limits.POPULATION)]
LearnerCount = Annotated[Integer, Field(ge=4, le=limits.POPULATION)]
RoundCount = Annotated[Integer, Field(ge=1, le=10_000)]

# Times the stage's sigma: a tuned gait needs small changes, and a new one large.
_BOLDNESS = 0.4, 1.2
_LAST_SIGMA = 0.35  # the last round's sigma, as a share of the first round's
_TEST_TRIALS = {"lanes": WIDTH, "pymunk": 4}
_HOPELESS = 0.5  # of the merit to beat: a body that is under this after two rounds is given up


class ProposedBody(NamedTuple):
    """A body that takes part in a generation: an offspring, or an elite that is tested again."""

    body: Body
    operator: str = "random"
    parents: tuple[int, ...] = ()
    elite: Elite | None = None


class TunedBody(NamedTuple):
    """A body after its inner optimisation, with its scores in the test."""

    body: str  # as JSON, with the controller that it has learnt
    niche: tuple[int, ...]
    scores: Scores
    cost: Cost


class BodyStage(Stage):
    """A stage whose generations are of bodies. Each one's controller is tuned, and then tested."""

    encoding: ClassVar[type[Encoding] | None] = None  # of its new bodies, if it makes any

    population: BodyCount = 40
    """Bodies in a generation."""
    rounds: RoundCount = 4
    """Of tuning. Each tries some changes to the body's controller, and moves towards the best."""
    learners: LearnerCount = WIDTH
    """Controllers that are tried in a round."""
    sigma: Step = 0.07
    """The standard deviation of the first round's changes, as a share of each value's range."""

    def run_generation(self, found: Findings, context: StageContext) -> GenerationResult:
        """Run a generation of this stage, or of the one that makes bodies if there are none yet."""
        # With no elites yet, there is nothing to polish or to reshape.
        stage = self if found.bodies.elites else body_making_stage(context.stages)
        assert stage and context.encoding
        return stage.evolve(found, context.encoding, context)

    @abstractmethod
    def evolve(
        self, found: Findings, encoding: Encoding, context: StageContext
    ) -> GenerationResult:
        """Run a generation of bodies in this encoding."""

    def tune(
        self,
        proposed: Sequence[ProposedBody],
        found: Findings,
        encoding: Encoding,
        context: StageContext,
    ) -> list[TunedBody]:
        """Tune each body's controller and then test it. The bodies run in parallel."""
        merits = {elite.niche: elite.scores.merit for elite in found.bodies.elites}
        jobs = []
        for place, (body, _, _, elite) in enumerate(proposed):
            to_beat = -math.inf if elite else merits.get(encoding.niche(body), -math.inf)
            key, turn = [*context.key, place], context.generation - 1 + place
            jobs.append(InnerOptimisation(encoding, body, self, key, turn, to_beat, bool(elite)))
        return context.workers.perform(jobs)

    def run_trials(
        self, grown: GrownBody, genomes: Floats, key: Sequence[int], count: int, rate: int
    ) -> Results:
        """Run `count` trials of this stage's length and strictness, at one physics rate."""
        duration = self.duration(grown.simulator.experiment)
        trials = grown.simulator.trials(key, duration, count=count, rates=(rate,))
        return replace(grown.run(genomes, trials), strictness=self.manners)


class PolishStage(BodyStage):
    """Tunes the controllers of the best few bodies further, and leaves their shapes as they are."""

    method: Literal["polish"] = "polish"
    """Selects this stage."""
    population: BodyCount = 12
    """How many bodies it polishes. The first such stage's are the candidates for the zoo."""
    rounds: RoundCount = 8
    """Of tuning, for each body."""
    sigma: Step = 0.03
    """The standard deviation of the first round's changes, as a share of each value's range."""

    def evolve(
        self, found: Findings, encoding: Encoding, context: StageContext
    ) -> GenerationResult:
        """Tune the best elites' controllers further, and test them again."""
        elites = found.bodies.elites[: self.population]
        proposed = [ProposedBody(encoding.parse(elite.body), elite=elite) for elite in elites]
        tuned = self.tune(proposed, found, encoding, context)
        return admit(proposed, tuned, found, context.generation, tier=context.stage_number)


def body_making_stage(stages: Sequence[Stage]) -> BodyStage | None:
    """The first stage that makes new bodies."""
    return next((each for each in stages if isinstance(each, BodyStage) and each.encoding), None)


def admit(
    proposed: Sequence[ProposedBody],
    tuned: Sequence[TunedBody],
    found: Findings,
    generation: int,
    tier: int,
    reshaped: bool = False,
) -> GenerationResult:
    """Give a generation's new bodies ids, offer all its bodies to the archive, and sum it up.

    The result's `forebears` are the new bodies that may have children: those that became elites,
    or all if they were `reshaped`, as each is then the next one's parent. `tier` is an `Elite`'s.
    """
    archive, born_before = found.bodies, found.births.born
    births, tested = [], []
    for (_, operator, parents, elite), (body, niche, scores, _) in zip(
        proposed, tuned, strict=True
    ):
        if elite:
            tested.append(Elite(elite.id, niche, body, scores, elite.tests + 1, tier))
        else:
            births.append(found.births.add(parents, generation, operator, scores.fitness))
            tested.append(Elite(births[-1].id, niche, body, scores, tier=tier))
    archive.admit(tested, keep_losers=reshaped)
    fertile = tested if reshaped else archive.elites
    forebears = sorted(each for each in fertile if each.id > born_before)
    if forebears:
        archive.last_logged = forebears[-1].id
    fitness = np.sort([each.scores.fitness for each in tuned])[::-1]
    return GenerationResult(
        genomes=found.pool[:0],
        fitness=fitness,
        best=archive.elites[0].scores,
        median_fitness=float(np.median(fitness)),
        diversity=len({each.niche for each in tuned}) / len(tuned),
        cost=Cost.total(*(each.cost for each in tuned)),
        births=births,
        forebears=forebears,
    )


@dataclass(frozen=True)
class InnerOptimisation:
    """A job that tunes one body's controller by an evolution strategy, and then tests the body."""

    encoding: Encoding
    body: Body
    stage: BodyStage
    key: Sequence[int]
    turn: int = 0  # rotates the physics rates
    to_beat: float = -math.inf  # the merit of the elite in its niche
    is_elite: bool = False  # if so, it keeps its controller unless the new one tests better
    learns: bool = True  # or else it is only tested

    def __call__(self, runner: TrialRunner) -> TunedBody:
        """Tune the controller for a few rounds and test it. A hopeless body is given up early."""
        grown = GrownBody(self.encoding, self.body, runner)
        genome, runs = grown.genome, list[Results]()
        rng = np.random.default_rng([*self.key, Purpose.SEARCH])
        stage, rates = self.stage, self.stage.rates(self.encoding.experiment)
        sigma = stage.sigma * rng.uniform(*_BOLDNESS)
        for number in range(stage.rounds if self.learns else 0):
            narrowing = 1 - (1 - _LAST_SIGMA) * number / max(stage.rounds - 1, 1)
            learners = genome + sigma * narrowing * mirrored_noise(rng, stage.learners, len(genome))
            if number == 0 and grown.is_new.any():
                guesses = grown.genes.random(rng, stage.learners)
                learners = np.where(grown.is_new, guesses, learners)
            learners = learners.clip(*grown.bounds)
            key = [*self.key, Purpose.TRAINING, number]
            rate = rates[(self.turn + number) % len(rates)]
            runs.append(stage.run_trials(grown, learners, key, stage.trials or 1, rate))
            order = best_first(runs[-1].merit)
            genome = recombined(learners[order[: len(order) // 4]])
            if number == 1 and merit_less_falls(runs[-1]).max() < _HOPELESS * self.to_beat:
                scores = Scores.of(runs[-1], order[0])._replace(merit=-math.inf)
                return self._outcome(grown, genome, scores, runs)
        rivals = grown.as_stored(np.array([genome, grown.genome][: 1 + self.is_elite]))
        test = self._test(grown, rivals, _TEST_TRIALS[runner.physics] // len(rivals))
        best = int(np.argmax(merit_less_falls(test)))
        return self._outcome(grown, rivals[best], Scores.of(test, best), [*runs, test])

    def _test(self, grown: GrownBody, genomes: Floats, trials: int) -> Results:
        """Run the test at the stage's finest rate. An elite must also bear the config's finest."""
        experiment, key = self.encoding.experiment, [*self.key, Purpose.TRAINING, self.stage.rounds]
        rates = self.stage.rates(experiment) + (experiment.trials.rates if self.is_elite else ())
        return self.stage.run_trials(grown, genomes, key, trials, max(rates))

    def _outcome(
        self, grown: GrownBody, genome: Floats, scores: Scores, runs: Sequence[Results]
    ) -> TunedBody:
        """The body with this genome stored in it, with its scores and the cost of these runs."""
        body = self.encoding.text(grown.having_learnt(genome))
        niche = self.encoding.niche(self.body)
        return TunedBody(body, niche, scores, Cost.total(*map(Cost.of, runs)))

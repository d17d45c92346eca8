"""The rounds of the finals: how many trials each has, how long they last, and what they cost."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.config import Search
from evolution.evaluation import report_trials
from evolution.optimisers.body_archive import RUNNERS_UP
from evolution.optimisers.body_stages import BodyStage, PolishStage
from evolution.optimisers.stages import Stage
from evolution.optimisers.zoo_stage import zoo_stage
from numerics.lanes import WIDTH
from worlds import standards
from worlds.engines import Physics
from worlds.experiment import Experiment
from worlds.simulator import Simulator
from worlds.trials import Purpose, TrialSet

SHORTLIST = 4  # genomes that go on from the first round
IN_THE_FINAL = 2  # candidates that go on from the lanes to pymunk
RIVALS = 4  # genomes tried for each further gait
_MORE_IN_LANES = 4  # times the final's trials, in the semi-final
_ZOO_TRIALS = 4  # for each candidate for a zoo of gaits, in the lanes
_LONGER = 3  # times the training duration, up to the audit's
_LONGER_IN_LANES = 10  # likewise in the semi-final, which is the audit's from 3 s of training on
_LANE_STEPS = 20  # that take as long as one step of pymunk
_SMALLEST_SIZE = 0.01


class Round(NamedTuple):
    """The trials that each candidate in a round gets."""

    number: int | None  # keeps its trials apart from other rounds'; None for the reported trials
    trials: int
    duration: float  # s
    rates: tuple[int, ...]  # Hz, taken in turn
    iterations: int
    physics: Physics

    def trial_set(self, simulator: Simulator, key: Sequence[int]) -> TrialSet:
        """Its trials for one body. `key` is the search's, and begins with the seed."""
        if self.number is None:
            return report_trials(simulator, key[0])
        settings = {"count": self.trials, "rates": self.rates, "iterations": self.iterations}
        return simulator.trials([*key, Purpose.FINALS, self.number], self.duration, **settings)


class Rounds:
    """The rounds of the finals. A `search.finals` below 1 gives them fewer trials.

    Below 1/16 they get shorter too, but for the semi-final, which must find any late fall.
    """

    def __init__(self, experiment: Experiment, search: Search, physics: Physics) -> None:
        """Work out the number, length and rates of each round's trials."""
        self._experiment, self._search, self._physics = experiment, search, physics
        size, settings, usual = search.finals or 1.0, experiment.trials, experiment.task.duration
        longest = min(_LONGER * usual, standards.DURATION) if settings.varied else usual
        duration = max(longest * min(4 * math.sqrt(size), 1), usual)
        in_final = max(math.ceil(search.final_trials * size), min(search.final_trials, 3))  # trials
        few, rates = math.ceil(in_final / 4), experiment.fine_rates()
        self.bodies = math.ceil(bodies_in_zoo(search.stages) * min(2 * math.sqrt(size), 1))
        self.first = Round(0, few, duration, rates, settings.iterations, physics)
        self.semi_final: Round | None = None
        self.final = self.first._replace(number=1, trials=in_final, physics="pymunk")
        self.paired = self.final._replace(number=2, trials=2 * in_final)
        self.gait_first = self.first._replace(number=3)
        self.gait_final = self.final._replace(number=4, trials=2 * few)
        self.gait_zoo = self.first._replace(number=6, trials=1, rates=rates[-1:])
        self.body_zoo = self.first._replace(number=7)
        self.reported = Round(
            None, settings.report, usual, settings.rates, settings.iterations, "pymunk"
        )
        if physics == "lanes" and settings.varied:
            # One rate fills the packs best. The finest is the one that the audit will use.
            # Trials are cheap here, and many are needed to show up a rare fall.
            many = math.ceil(_MORE_IN_LANES * search.final_trials * math.sqrt(size))
            self.first = self.first._replace(trials=math.ceil(many / 3), rates=rates[-1:])
            self.gait_first = self.gait_first._replace(
                trials=WIDTH // 8, rates=rates[-2:-1] or rates
            )
            iterations = max(standards.ITERATIONS, settings.iterations)
            audit_like = Round(5, many, duration, rates[-1:], iterations, physics)
            whole = max(min(_LONGER_IN_LANES * usual, standards.DURATION), usual)
            self.semi_final = audit_like._replace(duration=whole)
            each = max(math.ceil(_ZOO_TRIALS * math.sqrt(size)), 2)
            self.gait_zoo = audit_like._replace(number=6, trials=each)
            self.body_zoo = audit_like._replace(number=7, trials=WIDTH)

    def cost(self) -> float:
        """About how long they take if nobody falls, in steps of the search's physics."""
        search = self._search
        candidates = [
            (self.first, search.finalists),
            (self.semi_final, SHORTLIST),
            (self.final, IN_THE_FINAL if self.semi_final else SHORTLIST),
            (self.paired, 2 * bool(search.start)),
            (self.gait_first, RIVALS * (search.gaits - 1)),
            (self.gait_final, search.gaits - 1),
            (self.reported, search.gaits),
        ]
        named = self.reported._replace(trials=self.reported.trials + 1)  # one names the gait
        if self.bodies:
            tried = self.bodies + min(self.bodies, RUNNERS_UP)
            candidates = [(self.body_zoo, tried), (self.final, IN_THE_FINAL), (named, self.bodies)]
        if zoo := zoo_stage(search.stages):
            candidates += [(self.gait_zoo, zoo.zoo_candidates), (named, zoo.most_members)]
        return sum(self._steps(round_, count) for round_, count in candidates if round_)

    def _steps(self, round_: Round, genomes: int) -> float:
        """About how long a round takes for this many genomes, in steps of the search's physics."""
        settings = self._experiment.trials
        trials = genomes * (round_.trials if settings.varied else 1)
        if round_.physics == "lanes":
            trials = WIDTH * math.ceil(trials / WIDTH)
        elif self._physics == "lanes":
            trials *= _LANE_STEPS
        # The rest of a step takes about as long as 5 of the solver's iterations.
        effort = (round_.iterations + 5) / (settings.iterations + 5)
        return trials * round_.duration * float(np.mean(round_.rates)) * effort


def finals_that_fit(experiment: Experiment, search: Search, physics: Physics, cost: float) -> float:
    """The largest `search.finals` whose rounds cost no more than this, or else the smallest."""
    size = 1.0
    while size > _SMALLEST_SIZE:
        if Rounds(experiment, search.replace(finals=size), physics).cost() <= cost:
            break
        size = round(0.7 * size, 3)
    return size


def bodies_in_zoo(stages: Sequence[Stage]) -> int:
    """How many bodies are candidates for the zoo. 0 if no stage of bodies has any generations."""
    used = [stage for stage in stages if isinstance(stage, BodyStage) and stage.generations != 0]
    polishing = (stage for stage in used if isinstance(stage, PolishStage))
    return next(polishing, PolishStage()).population if used else 0


def fills_a_zoo(search: Search) -> bool:
    """Whether the finals also pick a zoo, of gaits or of bodies."""
    return bool(zoo_stage(search.stages) or bodies_in_zoo(search.stages))

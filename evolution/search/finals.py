"""Picking the champion among finalists, on more and longer trials than the search could afford."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.optimisers.base import best_first
from evolution.search.gaits import Gait, gaits_of
from evolution.search.settings import Search
from evolution.workers.threads import Workers
from numerics.records import Floats
from worlds import standards
from worlds.experiment import Experiment
from worlds.results import Results
from worlds.trials import Purpose, TrialSet

_LAST_ROUND = 4  # genomes
_RIVALS = 4  # genomes tried for each further gait
_LONGER = 3  # times the training duration, up to the audit's
_SURE = 2.0  # standard errors by which a result must beat the champion that it started from
_OTHER_GAIT_SHARE = 0.25  # of the champion's score, at least


class Winner(NamedTuple):
    genome: Floats
    score: float  # the median that won it the selection
    duration: float  # s, of those trials
    gait: Gait

    @classmethod
    def of(cls, genomes: Floats, results: Results, index: int) -> "Winner":
        score = float(np.median(results.score[index]))
        return cls(genomes[index], score, results.duration, Gait.of(results.tallies[index]))


def _long_duration(experiment: Experiment) -> float:
    duration = experiment.task.duration
    longer = max(min(_LONGER * duration, standards.DURATION), duration)
    return longer if experiment.trials.varied else duration


def _heat_trials(search: Search) -> int:
    return math.ceil(search.final_trials / 4)


def finals_steps(experiment: Experiment, search: Search) -> float:
    """About how many physics steps the finals take, if nobody falls."""
    rates, duration = experiment.fine_rates(), experiment.task.duration
    heats = (search.finalists + _RIVALS * (search.gaits - 1)) * _heat_trials(search)
    rounds = _LAST_ROUND + 4 * bool(search.start) + (search.gaits - 1) / 2
    seconds = (heats + rounds * search.final_trials) * _long_duration(experiment)
    reports = search.gaits * experiment.trials.report * duration
    steps = float(seconds * np.mean(rates) + reports * np.mean(experiment.trials.rates or ()))
    return steps if experiment.trials.varied else steps / search.final_trials


class Finals:
    def __init__(self, workers: Workers, search: Search, key: Sequence[int]) -> None:
        self._workers, self._search, self._key = workers, search, key

    def _trials(self, round_number: int, count: int) -> TrialSet:
        simulator = self._workers.simulator
        key = [*self._key, Purpose.FINALS, round_number]
        duration, rates = _long_duration(simulator.experiment), simulator.experiment.fine_rates()
        return simulator.trials(key, duration, count=count, rates=rates)

    def champion(self, candidates: Floats) -> Winner:
        search, run = self._search, self._workers.run
        heat = run(candidates, self._trials(0, _heat_trials(search)))
        best = candidates[best_first(heat.fitness)[:_LAST_ROUND]]
        final = run(best, self._trials(1, search.final_trials))
        winner = Winner.of(best, final, int(np.argmax(final.fitness)))
        return self._against_the_start(winner) if search.start else winner

    def _against_the_start(self, winner: Winner) -> Winner:
        """On trials that picked neither. A doubtful gain may be noise, so the start is kept."""
        pair = np.array([self._search.start[0], winner.genome])
        duel = self._workers.run(pair, self._trials(2, 2 * self._search.final_trials))
        gains = duel.trial_fitness[1] - duel.trial_fitness[0]
        doubt = _SURE * gains.std() / math.sqrt(max(len(gains) - 1, 1))
        return Winner.of(
            pair, duel, int(gains.mean() > doubt and duel.fitness[1] > duel.fitness[0])
        )

    def other_gaits(self, champion: Winner, archive: Floats) -> list[Winner]:
        """The best genomes that move unlike the champion, and unlike each other."""
        search, run, chosen = self._search, self._workers.run, [champion]
        candidates = archive[: _RIVALS * (search.gaits - 1)]
        if not len(candidates):
            return []
        heat = run(candidates, self._trials(3, _heat_trials(search)))
        gaits = gaits_of(heat.tallies)

        def is_new(gait: Gait, score: float) -> bool:
            worthwhile = score > max(_OTHER_GAIT_SHARE * champion.score, 0)
            return worthwhile and all(gait.differs_from(other.gait) for other in chosen)

        for index in best_first(heat.fitness):
            if len(chosen) < search.gaits and is_new(gaits[index], heat.score[index].min()):
                entrant = candidates[[index]]
                winner = Winner.of(
                    entrant, run(entrant, self._trials(4, 2 * _heat_trials(search))), 0
                )
                chosen += [winner] * is_new(winner.gait, winner.score)
        return chosen[1:]

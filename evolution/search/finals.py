"""Picking the champion among finalists, on more and longer trials than the search could afford.

The early rounds use the search's physics. The last is always pymunk's.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evolution.optimisers.body_stages import UNDERSTUDIES, bodies_in_zoo
from evolution.optimisers.stages import best_first
from evolution.optimisers.zoo_stage import zoo_stage
from evolution.search.gaits import Gait, is_another_gait
from evolution.search.search_settings import Search
from evolution.workers.threads import Workers
from numerics.lanes import WIDTH
from numerics.records import Floats
from worlds import standards
from worlds.engines import Physics
from worlds.experiment import Experiment
from worlds.results import Results
from worlds.trials import Purpose

_SHORTLIST = 4  # genomes that go on from the heat
_AFTER_LANES = 2  # genomes that go on from the lanes' semi-final
_MORE_IN_LANES = 4  # times the final's trials, in the semi-final
_CLOSE = 0.1  # the share of a fitness by which another may differ and not clearly be better
_RIVALS = 4  # genomes tried for each further gait
_ZOO_TRIALS = 4  # for each candidate for a zoo, in the lanes
_LONGER = 3  # times the training duration, up to the audit's
_SURE = 2.0  # standard errors by which a result must beat the champion that it started from
_LANE_STEPS = 20  # that take as long as one step of pymunk
_SMALLEST_SIZE = 0.01


class Winner(NamedTuple):
    """A genome that has come through the finals, with its results there."""

    genome: Floats
    results: Results  # its own, in its last round on pymunk
    semi_final: Results | None = None  # its own, if it ran in one

    @property
    def score(self) -> float:
        """The median score that won it the selection."""
        return float(np.median(self.results.score))

    @property
    def duration(self) -> float:
        """How long the trials behind `score` lasted, s."""
        return self.results.duration

    @property
    def gait(self) -> Gait:
        return Gait.of(self.results.tallies[0])

    @property
    def merit(self) -> float:
        return float(self.results.merit[0])

    @property
    def least_merit(self) -> float:
        """The lower of its merits on pymunk and in the semi-final."""
        return min(self.merit, float((self.semi_final or self.results).merit[0]))

    @property
    def merit_to_beat(self) -> float:
        """Its merit on pymunk, unless the semi-final showed more falls than the audit allows."""
        fell = self.semi_final.tallies["fell"].mean() if self.semi_final else 0
        return self.least_merit if fell > standards.MOST_FALLS / standards.TRIALS else self.merit


def _row(results: Results, index: int) -> Results:
    """One genome's part of a round's results."""
    custom = results.custom_fitness
    return replace(
        results,
        tallies=results.tallies[index : index + 1],
        custom_fitness=None if custom is None else custom[index : index + 1],
    )


def _clearly_above(merit: float, other: float) -> bool:
    return merit > other + _CLOSE * abs(other)


class Round(NamedTuple):
    """The trials that each entrant of a round gets."""

    number: int  # keeps its trials apart from the other rounds'
    trials: int
    duration: float  # s
    rates: tuple[int, ...]  # Hz, taken in turn
    iterations: int
    physics: Physics


class Rounds:
    """The rounds of the finals. A `search.finals` below 1 gives them fewer and shorter trials."""

    def __init__(self, experiment: Experiment, search: Search, physics: Physics) -> None:
        self._experiment, self._search, self._physics = experiment, search, physics
        size, settings, usual = search.finals or 1.0, experiment.trials, experiment.task.duration
        longest = max(min(_LONGER * usual, standards.DURATION), usual) if settings.varied else usual
        duration = max(longest * min(4 * math.sqrt(size), 1), usual)
        last = max(math.ceil(search.final_trials * size), min(search.final_trials, 3))
        few, rates = math.ceil(last / 4), experiment.fine_rates()
        self.heat = Round(0, few, duration, rates, settings.iterations, physics)
        self.semi_final: Round | None = None
        self.final = self.heat._replace(number=1, trials=last, physics="pymunk")
        self.duel = self.final._replace(number=2, trials=2 * last)
        self.gait_heat = self.heat._replace(number=3)
        self.gait_final = self.final._replace(number=4, trials=2 * few)
        self.zoo_heat = self.heat._replace(number=6, trials=1, rates=rates[-1:])
        self.body_heat = self.heat._replace(number=7)
        self.bodies = math.ceil(bodies_in_zoo(search.stages) * min(2 * math.sqrt(size), 1))
        if physics == "lanes" and settings.varied:
            # One rate fills the packs best. The finest is the one that the audit will use.
            # Trials are cheap here, and many are needed to show up a rare fall.
            many = math.ceil(_MORE_IN_LANES * search.final_trials * math.sqrt(size))
            self.heat = self.heat._replace(trials=math.ceil(many / 3), rates=rates[-1:])
            self.gait_heat = self.gait_heat._replace(trials=WIDTH // 8, rates=rates[-2:-1] or rates)
            iterations = max(standards.ITERATIONS, settings.iterations)
            self.semi_final = Round(5, many, duration, rates[-1:], iterations, physics)
            each = max(math.ceil(_ZOO_TRIALS * math.sqrt(size)), 2)
            self.zoo_heat = self.semi_final._replace(number=6, trials=each)
            self.body_heat = self.semi_final._replace(number=7, trials=WIDTH)

    def cost(self) -> float:
        """About how long they take if nobody falls, in steps of the search's physics."""
        search, settings = self._search, self._experiment.trials
        report = self.final._replace(
            trials=settings.report,
            duration=self._experiment.task.duration,
            rates=settings.rates,
        )
        entrants = [
            (self.heat, search.finalists),
            (self.semi_final, _SHORTLIST),
            (self.final, _AFTER_LANES if self.semi_final else _SHORTLIST),
            (self.duel, 2 * bool(search.start)),
            (self.gait_heat, _RIVALS * (search.gaits - 1)),
            (self.gait_final, search.gaits - 1),
            (report, search.gaits),
        ]
        recorded = report._replace(trials=report.trials + 1)
        if self.bodies:
            in_heat = self.bodies + min(self.bodies, UNDERSTUDIES)
            entrants = [(self.body_heat, in_heat), (self.final, 2), (recorded, self.bodies)]
        if zoo := zoo_stage(search.stages):
            entrants += [(self.zoo_heat, zoo.most_candidates), (recorded, zoo.most_members)]
        return sum(self._steps(round_, genomes) for round_, genomes in entrants if round_)

    def _steps(self, round_: Round, genomes: int) -> float:
        settings = self._experiment.trials
        trials = genomes * (round_.trials if settings.varied else 1)
        if round_.physics == "lanes":
            trials = WIDTH * math.ceil(trials / WIDTH)
        elif self._physics == "lanes":
            trials *= _LANE_STEPS
        effort = (round_.iterations + 5) / (settings.iterations + 5)  # the rest is worth about 5
        return trials * round_.duration * float(np.mean(round_.rates)) * effort


def finals_that_fit(experiment: Experiment, search: Search, physics: Physics, cost: float) -> float:
    """The largest `search.finals` whose rounds cost no more than this, or else the smallest."""
    size = 1.0
    while size > _SMALLEST_SIZE:
        if Rounds(experiment, search.replace(finals=size), physics).cost() <= cost:
            break
        size = round(0.7 * size, 3)
    return size


def run_round(workers: Workers, key: Sequence[int], genomes: Floats, round_: Round) -> Results:
    """Run every one of these genomes on the trials of one round of the finals."""
    trials = workers.simulator.trials(
        [*key, Purpose.FINALS, round_.number],
        round_.duration,
        count=round_.trials,
        rates=round_.rates,
        iterations=round_.iterations,
    )
    return workers.run(genomes, trials, round_.physics)


class Finals:
    """Runs the rounds that pick the champion, and the best of other gaits."""

    def __init__(self, workers: Workers, search: Search, key: Sequence[int]) -> None:
        self._workers, self._search, self._key = workers, search, key
        self._rounds = Rounds(workers.simulator.experiment, search, workers.physics)

    def _run(self, genomes: Floats, round_: Round) -> Results:
        return run_round(self._workers, self._key, genomes, round_)

    def winners(self, candidates: Floats, archive: Floats) -> list[Winner]:
        """The champion, then the best of other gaits. One of those may yet take the title."""
        champion = self.champion(candidates)
        others = self._other_gaits(champion, archive)
        rival = max(others, key=lambda other: other.merit, default=None)
        usurper = rival and self._challenge(rival, champion)
        if not usurper:
            return [champion, *others]
        chosen = [usurper]
        rest = [champion, *(other for other in others if other is not rival)]
        for other in sorted(rest, key=lambda other: -other.merit):
            if is_another_gait(other.results, 0, usurper.score, [each.gait for each in chosen]):
                chosen.append(other)
        return chosen

    def champion(self, candidates: Floats) -> Winner:
        """The best of the candidates, by a heat and then further rounds for the best few."""
        heat = self._run(candidates, self._rounds.heat)
        return self._best_of(candidates[best_first(heat.merit)[:_SHORTLIST]])

    def _best_of(self, shortlist: Floats) -> Winner:
        """Run the rounds after the heat, and return their winner."""
        rounds, order, semi_final = self._rounds, np.arange(len(shortlist)), None
        if rounds.semi_final:
            # pymunk's few trials could miss a rare fall that these many have shown.
            semi_final = self._run(shortlist, rounds.semi_final)
            order, bar = best_first(semi_final.merit)[:_AFTER_LANES], semi_final.merit.max()
            order = order[semi_final.merit[order] >= bar - _CLOSE * abs(bar)]
        final = self._run(shortlist[order], rounds.final)
        place = int(np.argmax(final.merit))
        best = int(order[place])
        winner = Winner(shortlist[best], _row(final, place), semi_final and _row(semi_final, best))
        return self._against_the_start(winner) if self._search.start else winner

    def _against_the_start(self, winner: Winner) -> Winner:
        """The winner, if it surely beats the starting champion on fresh trials, or else that."""
        pair = np.array([self._search.start[0], winner.genome])
        duel = self._run(pair, self._rounds.duel)
        gains = duel.trial_fitness[1] - duel.trial_fitness[0]
        doubt = _SURE * gains.std() / math.sqrt(max(len(gains) - 1, 1))
        if gains.mean() > doubt and duel.fitness[1] > duel.fitness[0]:
            return winner._replace(results=_row(duel, 1))
        return Winner(pair[0], _row(duel, 0))

    def _challenge(self, rival: Winner, champion: Winner) -> Winner | None:
        """The rival, if it clearly beats the champion on the champion's own trials.

        Those are run only for a rival that already looks that good, so they are seldom paid for.
        """
        if not _clearly_above(rival.merit, champion.merit_to_beat):
            return None
        tried = self._best_of(rival.genome[None])
        wins = (
            np.array_equal(tried.genome, rival.genome)  # or it lost to the starting champion
            and _clearly_above(tried.merit, champion.merit_to_beat)
            and tried.least_merit > champion.least_merit
        )
        return tried if wins else None

    def _other_gaits(self, champion: Winner, archive: Floats) -> list[Winner]:
        """The best genomes that move unlike the champion, and unlike each other."""
        search, chosen = self._search, [champion]
        candidates = archive[: _RIVALS * (search.gaits - 1)]
        if not len(candidates):
            return []
        heat = self._run(candidates, self._rounds.gait_heat)

        def is_new(results: Results, index: int) -> bool:
            return is_another_gait(results, index, champion.score, [each.gait for each in chosen])

        for index in best_first(heat.merit):
            if len(chosen) < search.gaits and is_new(heat, index):
                entrant = candidates[[index]]
                final = self._run(entrant, self._rounds.gait_final)
                chosen += [Winner(entrant[0], final)] * is_new(final, 0)
        return chosen[1:]

"""The finals: a tournament on more and longer trials than the search could afford.

Each round's trials are followed by a rule for which candidates go on. The early rounds use the
search's physics, and the last is always pymunk's.
"""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evolution.analysis.signature import is_another_gait
from evolution.bodies.encodings import Encoding
from evolution.bodies.simulation import BodySimulation
from evolution.config import Search
from evolution.optimisers.archive import distinct
from evolution.optimisers.findings import Findings
from evolution.optimisers.zoo_stage import zoo_stage
from evolution.search.candidates import (
    Candidate,
    Rule,
    best,
    best_body_of_each_niche,
    clearly_above,
    close_to_the_best,
    members_of,
)
from evolution.search.rounds import IN_THE_FINAL, RIVALS, SHORTLIST, Round, Rounds
from evolution.workers.threads import TrialRunner, Workers
from numerics.records import Floats
from worlds.results import Results

_SURE = 2.0  # standard errors by which a result must beat the champion that it started from


class Winners(NamedTuple):
    """The outcome of the finals. Each candidate's latest round is its reported trials."""

    champions: list[Candidate]  # the champion, and then the best of other gaits
    zoo: list[Candidate] | None  # None if no stage fills one


class Finals:
    """Picks the champion, the best of other gaits and the zoo, each by a few rounds and rules."""

    def __init__(self, workers: Workers, search: Search, key: Sequence[int]) -> None:
        self._workers, self._search, self._key = workers, search, key
        self._rounds = Rounds(workers.simulator.experiment, search, workers.physics)

    def winners(self, found: Findings, encoding: Encoding | None) -> Winners:
        """Run all the finals of a search. `encoding` is that of its bodies, if they evolve."""
        if encoding and found.bodies.elites:
            bodies = self._zoo_of_bodies(found, encoding)
            return Winners(champions=bodies[:1], zoo=bodies)
        count, rounds = self._search.finalists, self._rounds
        archive = np.vstack([found.pool[:0], *(elite.genome for elite in found.gaits)])
        finalists = distinct(found.finalists, archive[:2], found.pool)[:count]
        reserves = distinct(finalists, archive, found.pool)[count : 2 * count]
        champions: list[Candidate] = []
        for each in self.reported(self.gaits(finalists, reserves, archive)):
            if each.gait.looks_new([kept.gait for kept in champions], each.experiment.creature):
                champions.append(each)
        if not (stage := zoo_stage(self._search.stages)):
            return Winners(champions, zoo=None)
        rule = members_of(stage)
        zoo = self._tournament(
            self._enter(found.zoo), (rounds.gait_zoo, rule), (rounds.reported, rule)
        )
        return Winners(champions, zoo)

    def champion(self, finalists: Floats, reserves: Iterable[Floats] = ()) -> Candidate:
        """The best of these genomes. The reserves are tried too if it often falls."""
        rounds, contenders = self._rounds, close_to_the_best(IN_THE_FINAL)
        qualifying = (rounds.first, best(SHORTLIST)), (rounds.semi_final, contenders)
        qualified = self._tournament(self._enter(finalists), *qualifying)
        if qualified[0].risks_the_audit():  # the best comes first
            qualified += self._tournament(self._enter(reserves), *qualifying)
            qualified = (contenders if rounds.semi_final else best(SHORTLIST))(qualified)
        return self._final(qualified)

    def gaits(self, finalists: Floats, reserves: Floats, archive: Floats) -> list[Candidate]:
        """The champion, then the archive's best other gaits. A clearly better one replaces it."""
        champion = self.champion(finalists, reserves)
        others = self._other_gaits(champion, archive)
        challenger = max(others, key=lambda other: other.merit, default=None)
        if not challenger or not (winner := self._challenge(challenger, champion)):
            return [champion, *others]
        chosen = [winner]
        rest = [champion, *(other for other in others if other is not challenger)]
        for other in sorted(rest, key=lambda other: -other.merit):
            if _moves_unlike(other, chosen):
                chosen.append(other)
        return chosen

    def reported(self, winners: list[Candidate]) -> list[Candidate]:
        """The winners after their reported trials, which took no part in picking them."""
        return self._play(winners, self._rounds.reported)

    def _final(self, qualified: list[Candidate]) -> Candidate:
        """Play the final on pymunk, and return its winner.

        If the run began from a champion, that is returned instead, unless the winner is fitter on
        the same further trials, with a mean gain of more than `_SURE` standard errors.
        """
        (winner,) = self._tournament(qualified, (self._rounds.final, best(1)))
        if not self._search.start:
            return winner
        pair = [*self._enter(np.array(self._search.start[:1])), winner]
        start, winner = self._play(pair, self._rounds.paired)
        gains = winner.results.trial_fitness[0] - start.results.trial_fitness[0]
        doubt = _SURE * gains.std() / math.sqrt(max(len(gains) - 1, 1))
        is_better = gains.mean() > doubt and winner.results.fitness[0] > start.results.fitness[0]
        return winner if is_better else start

    def _other_gaits(self, champion: Candidate, archive: Floats) -> list[Candidate]:
        """The best genomes that move unlike the champion, and unlike each other."""
        wanted, chosen = self._search.gaits, [champion]
        rivals = self._enter(archive[: RIVALS * (wanted - 1)])
        for rival in self._tournament(rivals, (self._rounds.gait_first, best(len(rivals)))):
            if len(chosen) < wanted and _moves_unlike(rival, chosen):
                (on_pymunk,) = self._play([rival], self._rounds.gait_final)
                if _moves_unlike(on_pymunk, chosen):
                    chosen.append(on_pymunk)
        return chosen[1:]

    def _challenge(self, challenger: Candidate, champion: Candidate) -> Candidate | None:
        """The challenger, if it clearly beats the champion in the champion's own rounds.

        Those are run only for one that already looks that good, so they are seldom paid for.
        """
        to_beat = champion.expected_merit()
        if not clearly_above(challenger.merit, to_beat):
            return None
        tried = self._final(self._tournament([challenger], (self._rounds.semi_final, best(1))))
        beat_the_start = np.array_equal(tried.genome, challenger.genome)
        return tried if beat_the_start and clearly_above(tried.expected_merit(), to_beat) else None

    def _zoo_of_bodies(self, found: Findings, encoding: Encoding) -> list[Candidate]:
        """The best body of each niche that holds up, with the champion first."""
        rounds, count = self._rounds, self._rounds.bodies
        elites = [*found.bodies.elites[:count], *found.bodies.runners_up[:count]]
        candidates = [Candidate.of(elite, encoding) for elite in elites]
        zoo = self._tournament(candidates, (rounds.body_zoo, best_body_of_each_niche(count)))
        final = rounds.final, best(IN_THE_FINAL, by=Candidate.mean_fitness)
        return self.reported(self._tournament(zoo[:IN_THE_FINAL], final) + zoo[IN_THE_FINAL:])

    def _enter(self, genomes: Iterable[Floats]) -> list[Candidate]:
        """A candidate for each of these genomes of the search's own body."""
        return [Candidate(genome, self._workers.simulator.experiment) for genome in genomes]

    def _tournament(
        self, candidates: list[Candidate], *rounds: tuple[Round | None, Rule]
    ) -> list[Candidate]:
        """Play each round that is not None, and let its rule say who goes on."""
        for round_, rule in rounds:
            if round_ and candidates:
                candidates = rule(self._play(candidates, round_))
        return candidates

    def _play(self, candidates: list[Candidate], round_: Round) -> list[Candidate]:
        """The candidates with the results of one more round.

        Genomes of the search's own body run as one batch. Each evolved body is a job of its own.
        """
        workers = self._workers
        if candidates[0].elite:
            unplayed = [each._replace(rounds=()) for each in candidates]  # less to send
            rows = workers.perform([partial(_run, each, round_, self._key) for each in unplayed])
        else:
            genomes = np.array([each.genome for each in candidates])
            trials = round_.trial_set(workers.simulator, self._key)
            batch = workers.run(genomes, trials, round_.physics)
            rows = [_row(batch, index) for index in range(len(candidates))]
        return [
            each._replace(rounds=(*each.rounds, Results(each.experiment, *row)))
            for each, row in zip(candidates, rows, strict=True)
        ]


_Row = tuple[Any, float, Floats | None]
"""One genome's tallies, their trials' duration and any fitness function's values."""


def _row(results: Results, index: int) -> _Row:
    """The part of these results that belongs to the genome at `index`, as a batch of one."""
    custom = results.custom_fitness
    return results.tallies[[index]], results.duration, None if custom is None else custom[[index]]


def _run(candidate: Candidate, round_: Round, key: Sequence[int], runner: TrialRunner) -> _Row:
    """A job that runs one round for a candidate with a body of its own."""
    simulation = BodySimulation(candidate.experiment, runner._replace(physics=round_.physics))
    trials = round_.trial_set(simulation.simulator, key)
    return _row(simulation.run(candidate.genome[None], trials), 0)


def _moves_unlike(candidate: Candidate, chosen: Sequence[Candidate]) -> bool:
    """Whether its gait is worth keeping beside these, of which the first is the champion."""
    return is_another_gait(candidate.results, chosen[0].score, [each.gait for each in chosen])

"""What a search of bodies keeps from one generation to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evolution.optimisers.archive import Archive
from numerics.records import Floats
from worlds.results import Results

RUNNERS_UP = 6  # bodies that `reshape` keeps for the finals, in case its best one falls there


class Scores(NamedTuple):
    """How one genome or body did in a set of trials."""

    merit: float  # as `merit_less_falls` gives it
    fitness: float
    speed: float  # the median, m/s
    score: float  # the median

    @classmethod
    def of(cls, results: Results, row: int) -> "Scores":
        """The scores of the genome in this row of the results."""
        return cls(
            merit=float(merit_less_falls(results)[row]),
            fitness=float(results.fitness[row]),
            speed=float(np.median(results.speed[row])),
            score=float(np.median(results.score[row])),
        )


def merit_less_falls(results: Results) -> Floats:
    """Each genome's merit, less the share of its trials that fell. Bodies compete by this."""
    return results.merit - np.maximum(results.merit, 0) * results.tallies["fell"].mean(axis=1)


class Elite(NamedTuple):
    """A tested body that is, or may become, the best of its niche."""

    id: int  # in lineage.csv
    niche: tuple[int, ...]
    body: str  # as JSON
    scores: Scores  # in its latest test
    tests: int = 1
    tier: int = 0  # 0 in `bodies`, and else the number of the stage that tested it

    def rank(self) -> tuple[int, float]:
        """The key that elites are sorted by. A later stage's harder test outranks any earlier."""
        return self.tier, self.scores.merit


class ReshapeState(NamedTuple):
    """How far the stages `reshape` have taken one body."""

    original: str  # the body that they began from, as JSON
    parent: int  # the id of their latest body
    centre: Floats  # of their Gaussian
    covariance: Floats


@dataclass
class BodyArchive:
    """The best body of each niche, best first, and a few that lost their place to a new shape.

    `runners_up` has the first body that lost it, which may be the one that was reshaped, and then
    the best of the others.
    """

    elites: list[Elite] = field(default_factory=list)
    runners_up: list[Elite] = field(default_factory=list)
    last_logged: int = 0  # the id in the last row of bodies.csv
    reshaping: ReshapeState | None = None

    def admit(self, tested: Sequence[Elite], keep_losers: bool = False) -> None:
        """Let a generation's bodies compete with the elites, each in its niche.

        An elite that was tested again keeps only its new scores, so a fluke soon loses its place.
        With `keep_losers`, a body that loses in its niche is offered to `runners_up`.
        """
        archive = Archive(self.elites, lambda elite: elite.niche, Elite.rank)
        for body in tested:
            if body.tests > 1:
                archive.put(body)
            elif (loser := archive.add(body)) and keep_losers:
                first, *others = *self.runners_up, loser
                others.sort(key=Elite.rank, reverse=True)
                self.runners_up = [first, *others][:RUNNERS_UP]
        self.elites = archive.elites()

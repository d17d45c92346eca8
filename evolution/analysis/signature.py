"""Telling gaits apart, by which parts touch the ground and in what rhythm."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from creatures.creature import Creature
from creatures.geometry import body_length
from creatures.parts import Link
from worlds.results import Results
from worlds.standards import least_travel
from worlds.tables.tally import SUPPORT_BITS

_OTHER_CADENCE = 1.5  # times as many footfalls
_CADENCE_MARGIN = 0.2  # footfalls a second on top of that, so that two slow gaits are alike
_BAND_OFFSET = 0.5  # footfalls a second, added so that a cadence of 0 has a logarithm
_OTHER_FLIGHT = 0.2  # more of the time in the air
_ROLLING = 0.1  # turns a second
_OTHER_GAIT_SHARE = 0.25  # of the champion's score, at least
_WHEEL = 0.1  # a link no longer than this share of its radius


class GaitSignature(NamedTuple):
    """Which link ends bear on the ground, and in what rhythm."""

    supports: int  # a bit for each link end that bears on the ground
    cadence: float  # footfalls a second, of the busiest end
    flight: float  # the share of the time in the air
    rolling: bool  # the whole body turns over and over

    @classmethod
    def of(cls, tallies: Any) -> "GaitSignature":
        """What most of these trials of one genome have in common."""
        return signatures_of(tallies[None])[0]

    def differs_from(self, other: "GaitSignature") -> bool:
        """Whether two gaits clearly differ in their supports, rolling, cadence or flight."""
        slow, fast = sorted((self.cadence, other.cadence))
        return (
            (self.supports, self.rolling) != (other.supports, other.rolling)
            or fast > _OTHER_CADENCE * slow + _CADENCE_MARGIN
            or abs(self.flight - other.flight) > _OTHER_FLIGHT
        )

    def looks_new(self, kept: Sequence["GaitSignature"], creature: Creature) -> bool:
        """Whether it differs from each of these, in its figures and in its description."""
        words = self.describe(creature)
        return all(self.differs_from(other) and words != other.describe(creature) for other in kept)

    def niche(self) -> tuple[int, ...]:
        """The gait's key in the archive: which link ends bear it, and its bands of motion."""
        cadence = math.floor(math.log(self.cadence + _BAND_OFFSET, _OTHER_CADENCE))
        return self.supports, cadence, int(self.flight / _OTHER_FLIGHT), int(self.rolling)

    def _ends_down(self, creature: Creature) -> list[tuple[Link, str]]:
        """The link ends whose bits are set in `supports`. Ends `SUPPORT_BITS` apart share one."""
        ends = [(link, end) for link in creature.links for end in ("from", "to")]
        return [end for index, end in enumerate(ends) if self.supports >> index % SUPPORT_BITS & 1]

    def wheels(self, creature: Creature) -> list[str]:
        """The wheels that it rolls on. Empty if it hops, or if anything else bears it."""
        links = {link.name: link for link, _ in self._ends_down(creature)}
        round_ = all(link.length <= _WHEEL * (link.radius or 0) for link in links.values())
        return list(links) if round_ and self.flight < _OTHER_FLIGHT else []

    def describe(self, creature: Creature) -> str:
        """The gait in a line of words, with this creature's names for its links."""
        if wheels := self.wheels(creature):
            return f"rolling on {', '.join(wheels)}"
        down = [f"{link.name}.{end}" for link, end in self._ends_down(creature)]
        if not down and not self.cadence:
            return "never on the ground"
        return (
            f"{'rolls ' if self.rolling else ''}on {', '.join(down) or 'brief touches'};"
            f" {self.cadence:.1f} footfalls a second; {self.flight:.0%} in the air"
        )


def signatures_of(tallies: Any) -> list[GaitSignature]:
    """Each genome's signature: its commonest supports, and the median of each rate.

    `tallies` has a row for each genome, and a column for each trial.
    """
    time = np.maximum(tallies["time"], 1e-9)
    rates = np.array([tallies["footfalls"], tallies["air_time"], np.abs(tallies["turn"])]) / time
    cadence, flight, turning = np.sort(rates, axis=2)[:, :, tallies.shape[1] // 2].tolist()
    supports = [max(row, key=row.count) for row in tallies["supports"].tolist()]
    rolling = [speed > 2 * math.pi * _ROLLING for speed in turning]
    return list(map(GaitSignature, supports, cadence, flight, rolling))


def is_another_gait(results: Results, champion_score: float, kept: Sequence[GaitSignature]) -> bool:
    """Whether the gait in one genome's results is worth saving beside those that are kept.

    It must look unlike them, get somewhere in every trial, and score a fair share of the
    champion's, counted the way that it is meant to go.
    """
    task, creature = results.experiment.task, results.experiment.creature
    tallies, way = results.tallies[0], task.direction or (-1 if champion_score < 0 else 1)
    least = least_travel(body_length(creature), results.duration)
    moves = (way * task.travel(tallies) if task.goes_one_way else task.travel(tallies)) >= least
    scores = way * results.score[0] > max(_OTHER_GAIT_SHARE * way * champion_score, 0)
    return bool((moves & scores).all()) and GaitSignature.of(tallies).looks_new(kept, creature)

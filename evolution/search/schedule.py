"""Sharing a search's generations or time among its stages."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evolution.config import USUAL_TIME, Search
from evolution.optimisers.stages import Stage


@dataclass
class Schedule:
    """How many generations or seconds each stage gets, and how far the search has come.

    Lists have an entry for each stage. Time decides the counts, and they decide the result.
    """

    done: list[int] = field(default_factory=list)  # generations
    caps: list[int | None] = field(default_factory=list)  # generations
    ends: list[float] = field(default_factory=list)  # share of the time by which it ends
    stage: int = 0
    time: float | None = None  # s
    elapsed: float = 0.0  # s of that
    finals: float | None = None  # their size, once the time has decided it

    @classmethod
    def of(cls, search: Search) -> "Schedule":
        """A search's first schedule. A `start` skips each stage that `opens`, unless all do."""
        schedule, stages = cls(), search.stages
        if search.start and not all(stage.opens for stage in stages):
            stages = tuple(each.replace(generations=0) if each.opens else each for each in stages)
        schedule.plan(stages, search.generations, search.time)
        return schedule

    def plan(self, stages: Sequence[Stage], generations: int | None, time: float | None) -> None:
        """Share these further generations or seconds among the stages, from the present one on."""
        self.done += [0] * (len(stages) - len(self.done))
        left = stages[self.stage :]
        counts = [stage.generations for stage in left]
        if generations is not None:
            counts = list(_share_out(generations, left))
        done = self.done[self.stage :]
        caps = [None if c is None else d + c for d, c in zip(done, counts, strict=True)]
        self.caps = [*self.done[: self.stage], *caps]
        shares = list(itertools.accumulate(stage.share for stage in left))
        self.ends = [0.0] * self.stage + [share / shares[-1] for share in shares]
        self.time = USUAL_TIME if time is None and None in counts else time
        self.elapsed, self.finals = 0.0, None

    @property
    def finished(self) -> bool:
        return self.stage >= len(self.done)

    @property
    def generation(self) -> int:
        """How many generations have run, in all stages together."""
        return sum(self.done)

    def search_time(self, reserve: float) -> float:
        """Seconds for the stages, after `reserve` for the finals."""
        return float("inf") if self.time is None else max(self.time - reserve, self.time / 2)

    def stage_is_over(self, reserve: float) -> bool:
        """Whether this stage has had its generations or time. `reserve` s are for the finals."""
        if self.done[self.stage] == self.caps[self.stage]:
            return True
        return self.generation > 0 and self.elapsed >= self.ends[self.stage] * self.search_time(
            reserve
        )

    def fraction(self) -> float:
        """How much of the search is over."""
        by_time = self.elapsed / self.time if self.time else 0.0
        total = 0 if None in self.caps else sum(cap or 0 for cap in self.caps)
        return min(max(by_time, self.generation / total if total else 0.0), 1.0)


def _share_out(total: int, stages: Sequence[Stage]) -> Iterator[int]:
    """How many of `total` generations each stage gets.

    Stages with a count of their own get it, as far as the total goes. The others share.
    """
    spare = max(total - sum(stage.generations or 0 for stage in stages), 0)
    shares = iter(_split(spare, [stage.share for stage in stages if stage.generations is None]))
    for stage in stages:
        count = min(next(shares) if stage.generations is None else stage.generations, total)
        total -= count
        yield count


def _split(total: int, shares: list[float]) -> list[int]:
    """Whole numbers in about these proportions. Each gets one, as far as they go round."""
    rest, sums = max(total - len(shares), 0), list(itertools.accumulate(shares))
    marks = [0, *(round(rest * (part / sums[-1])) for part in sums)]
    return [(index < total) + marks[index + 1] - marks[index] for index in range(len(shares))]

"""Budgeting the time that a timed run keeps for its finals."""

import math
from collections.abc import Callable

from evolution.config import Config
from evolution.optimisers.body_stages import bodies_in_zoo
from evolution.optimisers.zoo_stage import zoo_stage
from evolution.search.finals import Rounds, finals_that_fit
from evolution.search.staged import SearchState
from evolution.workers.threads import Workers

_FINALS_SHARE = 0.2  # of a timed search, at most
_SHARE_WITH_A_ZOO = 0.3
_RECKONING_SECONDS = 0.25  # between estimates


class FinalsBudget:
    """Estimates how large the finals may be, and how long they will take, from the search's pace.

    `evolving_bodies` tells whether a generation of bodies has run yet.
    """

    def __init__(
        self, state: SearchState, workers: Workers, evolving_bodies: Callable[[], bool]
    ) -> None:
        self._state, self._workers, self._evolving_bodies = state, workers, evolving_bodies
        self._reserve = 0.0  # s
        self._reckon_at = -math.inf  # s, on the run's clock

    def size(self) -> float | None:
        """The `search.finals` that fits the time. None if there is no need to shrink them."""
        config, schedule = self._state.config, self._state.schedule
        if config.search.finals or not schedule.time:
            return config.search.finals
        share = _SHARE_WITH_A_ZOO if fills_a_zoo(config) else _FINALS_SHARE
        cost = share * schedule.time / max(self._step_seconds(), 1e-12)
        size = finals_that_fit(config, config.search, self._workers.physics, cost)
        return size if size < 1 else None

    def seconds(self, now: float) -> float:
        """The time to keep for the finals. `now` is the run's clock, s.

        It is worked out afresh only a few times a second.
        """
        if now >= self._reckon_at and self._state.totals["steps"]:
            config = self._state.config
            search = config.search.replace(finals=self.size())
            steps = Rounds(config, search, self._workers.physics).cost()
            self._reserve = steps * self._step_seconds()
            self._reckon_at = now + _RECKONING_SECONDS
        return self._reserve

    def _step_seconds(self) -> float:
        """How long a step of the search's physics takes, on all workers together."""
        totals, workers = self._state.totals, self._workers
        lately = workers.paces[workers.physics].seconds_for(1) / workers.count
        # The totals know of a cluster, but also hold breeding, learning and early falls.
        if self._evolving_bodies():  # lessons are not timed one by one
            lately = math.inf
        return min(lately, totals["seconds"] / max(totals["steps"], 1))


def fills_a_zoo(config: Config) -> bool:
    """Whether the finals also pick a zoo, of gaits or of bodies."""
    return bool(zoo_stage(config.search.stages) or bodies_in_zoo(config.search.stages))

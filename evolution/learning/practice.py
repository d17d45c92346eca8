"""Groups of copies of a creature for a learner to practise with."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from numerics.lanes import WIDTH, Singles
from numerics.records import Floats
from worlds.lane_group import LaneGroup, StartPool
from worlds.lane_simulator import LaneSimulator

_GROUPS = 8  # or more, if they would be larger than `_LARGEST_GROUP`
_LARGEST_GROUP = 128
_STARTS = 32  # trials that are drawn for a group, from which its copies take their starts
_ENDS = "tally.fell", "tally.blew_up", "tally.steps"


class Practice(ABC):
    """A group of copies in endless episodes. A copy that falls begins again at once."""

    watched: ClassVar[tuple[str, ...]]
    """What the reward reads besides the network's inputs, as `LaneGroup.lines` names it."""

    least_group: ClassVar[int] = WIDTH

    @classmethod
    def group_sizes(cls, copies: int) -> list[int]:
        """How many copies each group has. One thread steps a group at a time."""
        size = min(WIDTH * math.ceil(copies / (_GROUPS * WIDTH)), _LARGEST_GROUP)
        size = max(size, cls.least_group)
        return [min(size, copies - first) for first in range(0, copies, size)]

    def __init__(
        self,
        lanes: LaneSimulator,
        count: int,
        genome: Floats,
        rates: tuple[int, ...],
        settings: Any,
        rng: np.random.Generator,
    ) -> None:
        """`genome` gives all but the network, and `settings` are a `ppo` stage's."""
        self.simulator, self.count, self.settings, self.rng = lanes.simulator, count, settings, rng
        self._pool = StartPool(lanes, int(rng.integers(2**63)), _STARTS)
        names = "network", *_ENDS, *self.watched
        self._group = LaneGroup(lanes, count, genome, rates, self._pool, names)
        self.inputs = self._group.seen[:, self._group.columns["network"]]
        """What the network is to act on next, with a row for each copy."""
        self._before: list[Singles] = []
        self._after: list[Singles] = []
        self.episodes = self.blew_up = self._ended_steps = 0
        self._restart(np.ones(count, bool))

    def step(self, actions: Singles) -> None:
        """Step every copy, and note what came of it."""
        group = self._group
        self._before.append(group.seen.copy())
        group.actions[:] = actions
        group.step()
        self._after.append(seen := group.seen.copy())
        if (ended := self.has_ended(seen)).any():
            self.blew_up += int(self.column(seen, "tally.blew_up").sum())
            self._ended_steps += int(self.column(seen, "tally.steps")[ended].sum())
            self._restart(ended)

    def rewards(self, seen: Singles, actions: Singles) -> tuple[Singles, NDArray[np.bool_]]:
        """For each step since the last call and each copy: its reward, and if its episode ended."""
        before, after = np.array(self._before), np.array(self._after)
        self._before, self._after = [], []
        ended = self.has_ended(after)
        with np.errstate(all="ignore"):  # a copy that blew up may show anything
            return self.reward(before, actions, after, ended), ended

    @abstractmethod
    def reward(
        self, before: Singles, actions: Singles, after: Singles, ended: NDArray[np.bool_]
    ) -> Singles:
        """The reward of each step, on a scale on which the returns are near 1."""

    @property
    def steps(self) -> int:
        """How many physics steps its copies have taken."""
        return self._ended_steps + int(self.column(self._group.seen, "tally.steps").sum())

    def column(self, seen: Singles, name: str, row: int = 0) -> Singles:
        """One watched value in what was seen. `row` is that of its table, such as a link's."""
        return seen[..., self._group.columns[name].start + row]

    def has_ended(self, seen: Singles) -> NDArray[np.bool_]:
        """Whether each copy's episode is over."""
        return self.column(seen, "tally.fell") + self.column(seen, "tally.blew_up") > 0

    def _restart(self, mask: NDArray[np.bool_]) -> None:
        """Begin a new episode for each copy that is True in `mask`, and count those episodes."""
        copies = np.flatnonzero(mask)
        self._group.begin(copies, self.new_starts(len(copies)))
        self.episodes += len(copies)

    def new_starts(self, count: int) -> Singles:
        """Starts for so many new episodes, each with commands and pushes of its own."""
        return self._pool.starts(self.rng.random(count))


class TaskPractice(Practice):
    """The environments' reward: for speed or steering, less the costs of action and of a fall."""

    watched = ("reward.forward", "reward.control")
    least_group = 256  # threads with smaller ones would mostly wait for each other's Python

    def reward(
        self, before: Singles, actions: Singles, after: Singles, ended: NDArray[np.bool_]
    ) -> Singles:
        """Each step's reward, less `fall_cost` if it ended an episode, × √(1 − discount)."""
        rewards = self.column(after, "reward.forward") + self.column(after, "reward.control")
        return (rewards - self.settings.fall_cost * ended) * math.sqrt(1 - self.settings.discount)

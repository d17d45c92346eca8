"""Groups of copies of a creature for a learner to practise with, and the reward for running."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from controllers.network import NetworkController
from numerics.lanes import WIDTH, Singles
from numerics.packs import lane_fields
from numerics.records import Floats
from worlds.episodes import ACTION_COST
from worlds.lane_episodes import LaneEpisodes
from worlds.lane_simulator import LaneSimulator
from worlds.loop.chance import SEEDS
from worlds.tables.state import Trial

_GROUPS = 8  # or more, if they would be larger than `_LARGEST_GROUP`
_LARGEST_GROUP = 128
_STARTS = 32  # trials that are drawn for a group, from which its copies take their starts
_ENDS = "tally.fell", "tally.blew_up", "tally.steps"


def group_sizes(copies: int) -> list[int]:
    """How many copies each group has. One thread steps a group at a time."""
    size = min(WIDTH * math.ceil(copies / (_GROUPS * WIDTH)), _LARGEST_GROUP)
    return [min(size, copies - first) for first in range(0, copies, size)]


class Practice(ABC):
    """A group of copies in endless episodes. A copy that falls begins again at once."""

    watched: ClassVar[tuple[str, ...]]
    """What the reward reads besides the network's inputs, as `LaneEpisodes.lines` names it."""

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
        simulator, names = lanes.simulator, (*_ENDS, *self.watched)
        assert isinstance(simulator.controller, NetworkController)
        self.simulator, self.count, self.settings, self.rng = simulator, count, settings, rng
        self._episodes = episodes = LaneEpisodes(lanes, count, genome, rates, names)
        width = simulator.controller.widths[0]
        self.inputs = episodes.seen[:, :width]
        """What the network is to act on next, with a row for each copy."""
        ends = width + np.cumsum([0, *(len(episodes.lines(name)) for name in names)])
        self._columns = {name: slice(*ends[n : n + 2]) for n, name in enumerate(names)}
        self._before: list[Singles] = []
        self._after: list[Singles] = []
        self.episodes = self.blew_up = self._ended_steps = 0
        trials = simulator.trials([int(rng.integers(2**63))], count=_STARTS)
        self._starts = lanes.start_values(trials)
        self._restart(np.ones(count, bool))

    def step(self, actions: Singles) -> None:
        """Step every copy, and note what came of it."""
        episodes = self._episodes
        self._before.append(episodes.seen.copy())
        episodes.actions[:] = actions
        episodes.step()
        self._after.append(seen := episodes.seen.copy())
        if (ended := self._ended(seen)).any():
            self.blew_up += int(self.column(seen, "tally.blew_up").sum())
            self._ended_steps += int(self.column(seen, "tally.steps")[ended].sum())
            self._restart(ended)

    def rewards(self, seen: Singles, actions: Singles) -> tuple[Singles, NDArray[np.bool_]]:
        """For each step since the last call and each copy: its reward, and whether it fell."""
        before, after = np.array(self._before), np.array(self._after)
        self._before, self._after = [], []
        ended = self._ended(after)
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
        return self._ended_steps + int(self.column(self._episodes.seen, "tally.steps").sum())

    def column(self, seen: Singles, name: str, row: int = 0) -> Singles:
        """One watched value in what was seen. `row` is that of its table, such as a link's."""
        return seen[..., self._columns[name].start + row]

    def _ended(self, seen: Singles) -> NDArray[np.bool_]:
        return self.column(seen, "tally.fell") + self.column(seen, "tally.blew_up") > 0

    def _restart(self, mask: NDArray[np.bool_]) -> None:
        count = int(mask.sum())
        self._episodes.starts[mask] = self.new_starts(count)
        self._episodes.begin(mask)
        self.episodes += count

    def new_starts(self, count: int) -> Singles:
        """Starts for so many new episodes, each with commands and pushes of its own."""
        starts = self._starts[self.rng.integers(len(self._starts), size=count)]
        starts[:, trial_column("seed")] = self.rng.integers(SEEDS, size=count)
        return starts


def trial_column(name: str) -> int:
    """Where a row of starts has this field of its `Trial`."""
    return lane_fields(Trial).index(name)


class RunningPractice(Practice):
    """The environments' reward: the root link's speed, less the costs of action and of a fall."""

    watched = ("links.vx",)

    def reward(
        self, before: Singles, actions: Singles, after: Singles, ended: NDArray[np.bool_]
    ) -> Singles:
        speed = self.column(after, "links.vx", self.simulator.model.scene[0].root)
        speed = np.where(self.column(after, "tally.blew_up"), 0, speed)
        effort = ACTION_COST * np.square(actions.clip(-1, 1)).sum(axis=2)
        rewards = speed - effort - self.settings.fall_cost * ended
        return rewards * math.sqrt(1 - self.settings.discount)

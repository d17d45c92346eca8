"""Many copies of a creature as one Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from evogait.environments.base import CreatureEnvBase, Info, require_known_options
from evogait.environments.settings import require_count
from storage import limits
from storage.errors import InputError


class CreatureVectorEnv(CreatureEnvBase, VectorEnv):
    """Many copies of one creature as a Gymnasium vector environment.

    With the seed s, copy i gives the same bits as a single environment with the seed s + i.
    """

    metadata = CreatureEnvBase.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        width: int = 640,
        height: int = 360,
        **settings: Any,
    ) -> None:
        self.closed = True  # Gymnasium 1.1 would close it when collected, though only half made
        require_count("num_envs", num_envs, 1, limits.POPULATION)
        unlimited = max_episode_steps is None or max_episode_steps == -1  # as in `gymnasium.make`
        if not unlimited:
            require_count("max_episode_steps", max_episode_steps, 1, 2**62)
        self._mode = AutoresetMode(autoreset_mode)
        super().__init__(num_envs, render_mode, (width, height), settings)
        self.num_envs = int(num_envs)
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        self._most_steps: Any = np.inf if unlimited else max_episode_steps
        self._generators: dict[int, np.random.Generator] = {}
        self._all = np.ones(self.num_envs, bool)
        self.closed = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """Begin a new episode in every copy, or with `options={"reset_mask": mask}` in some."""
        require_known_options(options, ["reset_mask"])
        mask = np.asarray((options or {}).get("reset_mask", self._all), bool)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs or mask.shape != self._all.shape:
            raise InputError(
                f"seeds and reset_mask need a value for each of {self.num_envs} copies"
            )
        if not mask.all():
            self._require_running()
        for index in np.flatnonzero(mask).tolist():
            if seeds[index] is not None or index not in self._generators:
                self._generators[index], _seed = seeding.np_random(seeds[index])
        self._restart(mask)
        self._episodes.begin(mask)
        self._running = True
        return self._observe(), self._infos(mask)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        """Step every copy, and restart those whose episodes end, as `autoreset_mode` says."""
        episodes = self._episodes
        self._act(actions, episodes.actions)
        rewards, terminated = episodes.turns["reward"].copy(), episodes.turns["terminated"].copy()
        truncated = episodes.tallies["ticks"] >= self._most_steps
        ended = terminated | truncated
        final: Info = {}
        if self._mode != AutoresetMode.DISABLED and ended.any():
            self._restart(ended)
            if self._mode == AutoresetMode.SAME_STEP:
                final = self._final(ended)
                episodes.begin(ended)
        return self._observe(), rewards, terminated, truncated, self._infos(self._all) | final

    def _restart(self, mask: np.ndarray) -> None:
        """Draw a new trial for these copies, which they start at the next `begin` or step."""
        for index in np.flatnonzero(mask).tolist():
            self._episodes.restart(index, self._generators[index])

    def _final(self, ended: np.ndarray) -> Info:
        """The last observations and infos of these copies, which are about to be reset."""
        last = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            last[index] = self._episodes.observations[index].copy()
        final = {"final_obs": last, "final_info": self._infos(ended)}
        return final | {f"_{name}": ended.copy() for name in final}

    def _infos(self, mask: np.ndarray) -> Info:
        """Each column of `info`, and under `_NAME` the copies for which it counts."""
        info = {name: column.copy() for name, column in self._info.items()}
        return info | {f"_{name}": mask.copy() for name in info}

    def render(self) -> Any:
        """A picture of each copy. The `human` window shows the first."""
        self._require_running()
        if self.render_mode != "rgb_array":
            return None
        return tuple(self._view.array(index) for index in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        """Drop the random generators, and close the view and the episodes. `close` calls this."""
        self._generators.clear()
        self._shut_down()

"""One creature as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from evogait.environments.base import CreatureEnvBase, Info, require_known_options


class CreatureEnv(CreatureEnvBase, gymnasium.Env[np.ndarray, np.ndarray]):
    """One creature as a Gymnasium environment. An action has a value for each actuator."""

    def __init__(
        self, render_mode: str | None = None, width: int = 640, height: int = 360, **settings: Any
    ) -> None:
        super().__init__(1, render_mode, (width, height), settings)
        self.observation_space, self.action_space = self._spaces()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """Begin a new episode, and return its first observation and info."""
        require_known_options(options)
        super().reset(seed=seed)
        self._episodes.restart(0, self.np_random)
        self._episodes.begin()
        self._running = True
        return self._observe()[0], self._step_info()

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, Info]:
        """Take one action, and return the observation, reward, terminated, truncated and info.

        Terminated means a fall or a blow-up. Truncated is always False: the time limit is a
        wrapper's, which `gymnasium.make` adds.
        """
        self._act(action, self._episodes.actions[0])
        turns = self._episodes.turns
        reward, terminated = turns["reward"].item(), turns["terminated"].item()
        return self._observe()[0], reward, terminated, False, self._step_info()

    def _step_info(self) -> Info:
        """The `info` dict, with a plain Python value for each of its one-row columns."""
        return {name: column.item() for name, column in self._info.items()}

    def render(self) -> Any:
        """A picture as an array for `rgb_array`, or else None: `human` draws at each step."""
        self._require_running()
        return self._view.array(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._shut_down()

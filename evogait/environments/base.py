"""What the single and the vector environment share."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from evogait.environments.settings import CONTROL_RATE, open_episodes, require_count
from storage.errors import InputError, quoted, suggest

Info = dict[str, Any]
_RENDER_MODES = ["human", "rgb_array"]
_PIXELS = 16, 8192


class CreatureEnvBase:
    """Steps and draws some copies of one creature. `open_episodes` takes the `settings`.

    A copy or a pickle of it is a simulation of its own, in the same state.
    """

    metadata: dict[str, Any] = {"render_modes": _RENDER_MODES, "render_fps": CONTROL_RATE}  # noqa: RUF012

    def __init__(
        self, count: int, render_mode: str | None, size: tuple[int, int], settings: Info
    ) -> None:
        """Check the arguments, and open `count` copies. `size` is of a frame, in pixels."""
        if render_mode is not None:
            if render_mode not in _RENDER_MODES:
                advice = suggest(render_mode, _RENDER_MODES)
                raise InputError(f"unknown render_mode {quoted(render_mode)}; {advice}")
            require_count("width", size[0], *_PIXELS)
            require_count("height", size[1], *_PIXELS)
        self._episodes = episodes = open_episodes(count, **settings)
        self.observation_names = [each.name for each in episodes.simulator.controller.observations]
        rate = episodes.simulator.experiment.controller.rate
        self.render_mode, self.dt = render_mode, 1 / rate
        self.metadata = self.metadata | {"render_fps": rate}
        self._size, self._running = size, False
        self._attach()

    def _spaces(self) -> tuple[Box, Box]:
        """The spaces of one copy's observations and of its actions."""
        observations, actions = self._episodes.observations[0], self._episodes.actions[0]
        return Box(-np.inf, np.inf, observations.shape, np.float64), Box(
            -1, 1, actions.shape, np.float32
        )

    def _attach(self) -> None:
        """Make `_view` and `_info`, which point into the episodes' memory and cannot be copied."""
        self._view: Any = None
        if self.render_mode:
            from viewer.replay.episode import EpisodeView  # only then is pygame needed

            self._view = EpisodeView(self._episodes, (int(self._size[0]), int(self._size[1])))
        turns, tallies = self._episodes.turns, self._episodes.tallies
        self._info = {
            "x_position": tallies["x"],
            "reward_forward": turns["forward"],
            "reward_ctrl": turns["control"],
            "reward_fall": turns["fall"],
            "blew_up": tallies["blew_up"],
        }

    def __getstate__(self) -> Info:
        """Its attributes, with None for `_view` and `_info`, which `__setstate__` makes anew."""
        return vars(self) | {"_view": None, "_info": None}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._attach()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _act(self, actions: Any, slots: np.ndarray) -> None:
        """Copy actions into `slots`, the episodes' own array, and step. Bad ones raise instead."""
        self._require_running()
        try:
            actions = np.asarray(actions, float)
        except (TypeError, ValueError):
            raise InputError(
                f"actions must be an array of numbers, got {quoted(actions)}"
            ) from None
        if actions.shape != slots.shape:
            raise InputError(f"expected actions of the shape {slots.shape}, got {actions.shape}")
        slots[...] = actions
        if not self._episodes.step():
            raise InputError("an action is NaN")

    def _observe(self) -> np.ndarray:
        """Return a row of observations for each copy, and update the `human` window."""
        if self.render_mode == "human":
            self._view.show()
        return self._episodes.observations.copy()

    def _require_running(self) -> None:
        if not self._running:
            raise gymnasium.error.ResetNeeded("call reset() first")

    def _shut_down(self) -> None:
        """Close any view, and free the episodes. Stepping then needs a `reset` first."""
        self._running = False
        if self._view:
            self._view.close()
        self._episodes.close()


def require_known_options(options: object, known: Sequence[str] = ()) -> None:
    """Raise `InputError` for an option of `reset` that the environment does not have."""
    if options is not None and not isinstance(options, Mapping):
        raise InputError(f"options must be a dict, got {quoted(options)}")
    for name in options or ():
        if name not in known:
            raise InputError(f"reset has no option {quoted(name)}; {suggest(name, known)}")

"""What an `agile` creature practises in order to get up: tumbles, from which it must stand."""

import numpy as np
from numpy.typing import NDArray

from controllers.agile_act import FEATURES, OF_MOTOR, PER_HEIGHT, PER_LEAN, PER_RADIAN, PER_SPEED
from evolution.learning.drills import practice_worlds
from evolution.learning.steering import AgilePractice
from numerics.lanes import Singles
from numerics.packs import lane_fields
from worlds.experiment import Experiment
from worlds.lane_group import trial_column
from worlds.tables.state import Trial

_TILT, _BEND = 1.4, 1.5  # rad at most, of the trunk and of a joint
_THROW = 0.8  # × √(g × hip height), at most
_EPISODE = 5.0, 11.0  # × √(hip height / g): the shortest and the longest


def rising_worlds(experiment: Experiment) -> list[Experiment]:
    """The `practice_worlds`, for a creature that stands by its network for rising alone."""
    hidden = getattr(experiment.controller, "rising", None)
    controller = experiment.controller.replace(hidden=hidden, rising=None)
    return [
        each.with_sections(task=each.task.replace(speed=0.0, speeds=None, commands=None))
        for each in practice_worlds(experiment.with_sections(controller=controller))
    ]


class RisingPractice(AgilePractice):
    """Rewards a trunk that is high and level, and most of all standing still in the drawn pose."""

    watched = ("run.effort", "run.fragile_clear_time", "tally.time")

    def new_starts(self, count: int) -> Singles:
        """It begins tilted and crumpled, and thrown the way that it leans."""
        starts, rng = super().new_starts(count), self.rng
        tilts, angles = rng.uniform(-_TILT, _TILT, count), starts[:, len(lane_fields(Trial)) :]
        angles[:] = rng.uniform(-_BEND, _BEND, angles.shape) * np.sqrt(rng.random((count, 1)))
        throws = _THROW * self._agile.unit * rng.random(count) ** 2
        starts[:, trial_column("tilt")] = tilts
        starts[:, trial_column("start_speed")] = -np.sign(tilts) * throws
        starts[:, trial_column("recovery_time")] = np.inf
        return starts

    def has_ended(self, seen: Singles) -> NDArray[np.bool_]:
        """Episodes are short, or it would mostly stand. Each copy has its own length."""
        lengths = np.linspace(*_EPISODE, self.count) * self._agile.time
        return super().has_ended(seen) | (self.column(seen, "tally.time") > lengths)

    def reward(
        self, before: Singles, actions: Singles, after: Singles, ended: NDArray[np.bool_]
    ) -> Singles:
        """Each copy's reward for a step, from its values `after` it. A fall earns nothing."""
        high = (1 + after[..., FEATURES.height] / PER_HEIGHT).clip(0, 1)
        level = 1 - np.abs(after[..., FEATURES.lean]) / PER_LEAN
        bent = np.square(self._of_motors(after, OF_MOTOR.angle) / PER_RADIAN).mean(axis=2)
        flailing = np.square(self._of_motors(after, OF_MOTOR.speed)).mean(axis=2)
        speed = after[..., FEATURES.excess_speed] / PER_SPEED
        on_its_feet = self.column(after, "run.fragile_clear_time") > 0
        standing = on_its_feet * (high * level) ** 2 / (1 + 4 * bent + 10 * speed * speed)
        costs = 0.2 * self.column(after, "run.effort") + 0.03 * flailing
        rewards = (0.4 * high + 0.2 * level + 0.6 * standing - costs).clip(0)
        # An episode that runs out of time is worth as much as if it went on like this.
        rewards = np.where(ended, rewards, rewards * (1 - self.settings.discount))
        return np.where(super().has_ended(after), 0, rewards)

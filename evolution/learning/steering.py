"""How an `agile` creature is shoved as it practises its commands, and what it is paid for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from controllers.agile import Agile
from controllers.agile_act import FEATURES, OF_MOTOR, OUTPUTS, PER_LEAN, PER_RADIAN, PER_SPEED
from evolution.learning.practice import Practice
from numerics.lanes import Singles
from worlds.lane_group import trial_column
from worlds.loop.commands import JUMP_TIME
from worlds.tables.model import COURSE

# Lengths are in hip heights, times in √(hip height / g), and speeds in their ratio.
_STARTS = 150.0  # along the steps, within which an episode begins
_SHOVE, _BETWEEN_SHOVES = 0.47, 9.0
_BETWEEN_COMMANDS = 8.0
_CALM = 0.3  # of the episodes have no shove
_TAKE_OFF = 0.95, 1.3  # after the command, at the latest: between these, and else `_PROMPTLY`
_PROMPTLY = 0.3  # s
_FULL_HEIGHT = 0.55
_WALKING = 0.2, 0.55  # the speeds at which it should keep close to its guide, with a foot down
_FAR_FROM_GUIDE = 0.2  # rad: the mean error of the joints at which a walk is charged in full
_SOFT_JOLT = 4.0  # × g: the body may be slowed or thrown upwards so hard, at no cost
_JOLT_COST = 0.15  # for each g beyond that, on the scale of `fall_cost`
FULL_RISE = 0.7  # the upward speed at take-off from which a jump is paid in full
WEIGHTS = {
    **{"speed": 2.0, "headway": 4.0, "style": 0.9},
    **{"effort": -0.5, "jerk": -0.1, "slip": -0.5, "scuff": -0.3, "knock": -2.0},
    **{"hurry": -1.0, "bounce": -2.0, "straying": -1.5, "shuffle": -6.0},  # in a walk
    **{"rising": 6.0, "flying": 9.0, "clearing": 15.0},  # in a jump
}


def take_off_time(agile: Agile) -> float:
    """By when a jump should have left the ground, in √(hip height / g) from the command."""
    return float(np.clip(_PROMPTLY / agile.time, *_TAKE_OFF))


class AgilePractice(Practice):
    """Practice for an `agile` creature, whose rewards read its network's inputs."""

    @property
    def _agile(self) -> Agile:
        assert isinstance(self.simulator.controller, Agile)
        return self.simulator.controller

    @property
    def _seconds(self) -> float:
        """How long a step lasts."""
        return self._agile.ticks / self.simulator.experiment.controller.rate

    def _of_motors(self, seen: Singles, place: int) -> Singles:
        """One of the features `OF_MOTOR`, for every motor."""
        of_motors = seen[..., len(FEATURES) :][..., : len(OF_MOTOR) * len(self._agile.motors)]
        return of_motors[..., place :: len(OF_MOTOR)]


class SteeringPractice(AgilePractice):
    """Rewards the speed asked for, in the guides' style and with little effort, and high jumps."""

    watched = (
        *("run.effort", "run.smoothed_speed", "run.jump_countdown", "run.least_gap"),
        *("tally.slip_sum", "tally.scuff_sum", "tally.knock_time", "tally.air_time"),
    )

    def new_starts(self, count: int) -> Singles:
        """Most episodes have shoves, each of its own size."""
        starts, rate = super().new_starts(count), self.simulator.experiment.controller.rate
        sizes = np.sqrt(self.rng.random(count)) * (self.rng.random(count) > _CALM)
        starts[:, trial_column("push_speed")] = _SHOVE * self._agile.unit * sizes
        starts[:, trial_column("push_ticks")] = _BETWEEN_SHOVES * self._agile.time * rate
        starts[:, trial_column("command_ticks")] = _BETWEEN_COMMANDS * self._agile.time * rate
        if self.simulator.model.ground[0].kind == COURSE:  # or all would meet the same few steps
            starts[:, trial_column("start_x")] = self.rng.random(count) * _STARTS * self._agile.hip
        return starts

    def reward(
        self, before: Singles, actions: Singles, after: Singles, ended: NDArray[np.bool_]
    ) -> Singles:
        """Each step's terms summed by `WEIGHTS`, less any jolt. A fall gets −`fall_cost` alone."""
        terms = self._manners(before, actions, after) | {"speed": self._speed(after)}
        # Without this, it may give up on a gallop, and amble in style when it is asked for one.
        shortfall = self._shortfall(after)
        terms |= {"headway": 0.35 - shortfall, "style": terms["style"] * (1 - shortfall) ** 2}
        usual: Any = sum(WEIGHTS[name] * term for name, term in terms.items())
        terms = self._jump(before, after)
        for_jump: Any = sum(WEIGHTS[name] * term for name, term in terms.items())
        jumping = self.column(after, "run.jump_countdown") > 0
        # A jump at a gallop costs speed, so it would be skimped if speed counted in full then.
        # Without the clip, a creature in trouble would gain by falling at once.
        rewards = np.where(jumping, 0.35 * usual + 1.0 + for_jump, usual).clip(-0.2)
        rewards = rewards * (1 - self.settings.discount) - self._jolt(before, after)
        return np.where(ended, -self.settings.fall_cost, rewards)

    def _jolt(self, before: Singles, after: Singles) -> Singles:
        """The cost of upward acceleration beyond `_SOFT_JOLT` g, up to a third of a fall's."""
        # Legs that are rammed straight make pymunk rebound.
        time = self._seconds / self._agile.time
        upwards = (after[..., FEATURES.vy] - before[..., FEATURES.vy]) / PER_SPEED / time
        return (_JOLT_COST * (upwards - _SOFT_JOLT)).clip(0, self.settings.fall_cost / 3)

    def _speed(self, seen: Singles) -> Singles:
        """The reward for speed: 0.8 at the wanted speed, and falling towards 0 away from it."""
        wanted, now = seen[..., FEATURES.wanted], seen[..., FEATURES.excess_speed] / PER_SPEED
        # The usual speed trails the wanted one while that changes.
        trailing = 0.3 * (5 * seen[..., FEATURES.gaining]).clip(-1, 1)
        usual = self.column(seen, "run.smoothed_speed") / self._agile.unit - wanted + trailing
        miss = np.abs(now + usual) / (0.13 + 0.23 * np.abs(wanted))  # more leeway at speed
        far_off = np.maximum(1 - miss / 5, 0)  # a slope far from the peak, or it would mark time
        return 0.25 / (1 + miss * miss) + 0.55 * far_off

    def _shortfall(self, seen: Singles) -> Singles:
        """The share of the wanted speed that it lacks, beyond the ebb and flow of a stride."""
        wanted, excess = seen[..., FEATURES.wanted], seen[..., FEATURES.excess_speed] / PER_SPEED
        return (-excess * np.sign(wanted) / (0.3 + np.abs(wanted)) - 0.05).clip(0, 1)

    def _manners(self, before: Singles, actions: Singles, after: Singles) -> dict[str, Singles]:
        """How like its guide the creature moves, and how hard, jerkily and sloppily."""
        angles, guides = (self._of_motors(after, n) for n in (OF_MOTOR.angle, OF_MOTOR.guide))
        off = np.abs(angles - guides) / PER_RADIAN
        lean = (after[..., FEATURES.lean] - after[..., FEATURES.guide_lean]) / PER_LEAN
        incline = self.simulator.model.ground[0].incline
        lean -= lean.clip(min(incline, 0), max(incline, 0))  # it may lean with the slope, or not
        changes = actions[..., : angles.shape[2]] - self._of_motors(before, OF_MOTOR.correction)
        pace = self._agile.unit * (0.5 + np.abs(after[..., FEATURES.wanted]))
        slip, scuff, knock, flight = (
            self._rate(before, after, f"tally.{name}")
            for name in ("slip_sum", "scuff_sum", "knock_time", "air_time")
        )
        # Left to itself, it would turn a walk into quick little hops, or a shuffling trot.
        wanted, jumping = after[..., FEATURES.wanted], after[..., FEATURES.jumping] > 0
        walks = (wanted > _WALKING[0]) & (wanted < _WALKING[1]) & ~jumping
        return {
            "knock": knock,
            "hurry": np.square(actions[..., angles.shape[2] + OUTPUTS.hurry]) * walks,
            "bounce": flight * walks,
            "straying": (off.mean(axis=2) / _FAR_FROM_GUIDE).clip(0, 1) * walks,
            "shuffle": slip / pace * walks,
            "style": 1 / (1 + 25 * np.square(off).mean(axis=2) + 15 * lean * lean),
            "effort": self.column(after, "run.effort"),
            "jerk": np.square(changes).mean(axis=2),
            "slip": slip / pace,
            "scuff": scuff / pace,
        }

    def _rate(self, before: Singles, after: Singles, name: str) -> Singles:
        """By how much a tally grew in each step, for each second."""
        return (self.column(after, name) - self.column(before, name)) / self._seconds

    def _jump(self, before: Singles, seen: Singles) -> dict[str, Singles]:
        """How fast it rises when it should take off, whether it is then off, and how high it peaks.

        Each counts only in a short window of `since`, the time after take-off is due, in
        √(hip height / g). So a second hop earns nothing.
        """
        since_asked = JUMP_TIME * (1 - self.column(seen, "run.jump_countdown"))
        since = since_asked - take_off_time(self._agile)
        rise = seen[..., FEATURES.vy] / PER_SPEED / FULL_RISE
        height = self.column(seen, "run.least_gap") / (_FULL_HEIGHT * self._agile.hip)
        return {
            "rising": rise.clip(-0.3, 1) * ((since > -0.3) & (since < 0.05)),
            "flying": self._rate(before, seen, "tally.air_time") * ((since > 0) & (since < 0.4)),
            "clearing": (height.clip(0, 1) - (height - 1.1).clip(0, 1))
            * ((since > 0.45) & (since < 0.95)),
        }

"""How well a steered creature obeys each command, and how well the audit asks it to."""

import math
from dataclasses import dataclass
from typing import Self

_USUAL_HIPS = 0.45, 1.25  # m: from a dog's hip height to a horse's, the allowances are not scaled


@dataclass(frozen=True)
class Allowances:
    """How far a steered creature may be from doing just as it is told."""

    speed: float = 0.1
    """m/s from the speed asked for, besides `speed_share` of that."""
    speed_share: float = 0.05
    drift: float = 0.05
    """m, in 10 s of standing."""
    jump_height: float = 0.4
    """The least under its lowest foot, in hip heights."""
    jump_delay: float = 0.4
    """s from the command until it leaves the ground."""
    shove: float = 1.0
    """The change of speed that it should survive, m/s."""

    @classmethod
    def for_hip_height(cls, hip_height: float) -> Self:
        """The allowances for a body. A larger or smaller one gets those of the same motion."""
        usual, scale = cls(), hip_height / min(max(hip_height, _USUAL_HIPS[0]), _USUAL_HIPS[1])
        root = math.sqrt(scale)  # speeds and times go as the root of lengths
        return cls(
            speed=root * usual.speed,
            drift=scale * usual.drift,
            jump_delay=root * usual.jump_delay,
            shove=root * usual.shove,
        )

    def doubled(self) -> "Allowances":
        """Twice the errors and the delay, and half the height of a jump."""
        errors = 2 * self.speed, 2 * self.speed_share, 2 * self.drift
        return Allowances(*errors, self.jump_height / 2, 2 * self.jump_delay, self.shove)

    def speed_error(self, asked: float) -> float:
        """How far it may be from this speed, m/s."""
        return self.speed + self.speed_share * abs(asked)


@dataclass(frozen=True)
class HeldSpeed:
    """What came of asking for one speed, m/s."""

    asked: float
    held: float | None
    """The farthest from that of any trial that stayed up. None if none did."""
    falls: int
    trials: int

    def is_within(self, allowances: Allowances) -> bool:
        """Whether most trials stayed up, and all of those kept near enough to the speed."""
        if self.held is None or 2 * self.falls > self.trials:
            return False
        return abs(self.held - self.asked) <= allowances.speed_error(self.asked)


@dataclass(frozen=True)
class Jumps:
    """What came of asking for a jump at one speed. The figures are medians over the trials."""

    speed: float
    """m/s."""
    height: float
    """Of the lowest foot over the ground, in hip heights. A trial with a fall counts as 0."""
    delay: float | None
    """s from the command until it left the ground. None if it never both did so and stayed up."""
    falls: int
    trials: int

    def is_within(self, allowances: Allowances) -> bool:
        """Whether it jumps high enough, and soon enough."""
        soon = self.delay is not None and self.delay <= allowances.jump_delay
        return soon and self.height >= allowances.jump_height


@dataclass(frozen=True)
class LargestShove:
    """The largest shove that it survived at one speed, in every trial, forwards and backwards."""

    speed: float
    """m/s."""
    survived: float
    """The change in the whole body's speed, m/s. It is 0 if the least that was tried fells it."""


@dataclass(frozen=True)
class Obedience:
    """A steered creature's figures on each command by itself."""

    speeds: tuple[HeldSpeed, ...]
    drift: float | None
    """The farthest that it moved in 10 s of standing, m. None if it fell, or never has to stand."""
    jumps: tuple[Jumps, ...]
    """Standing, walking and running. There are none if it never has to jump."""
    shoves: tuple[LargestShove, ...]
    """Standing, walking and running."""
    allowances: Allowances
    """For a body of its size."""

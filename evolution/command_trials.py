"""Trying a steered creature on one command at a time: a speed, a halt, a jump or a shove."""

import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from controllers.base import Speeds
from creatures.body_plans import body_plan, gait_length, gait_time
from creatures.geometry import GRAVITY
from evolution.analysis.soles import Sole
from numerics.records import Floats
from worlds.audit import audit_trials
from worlds.live import LiveTrial
from worlds.loop.commands import JUMP_TIME
from worlds.obedience import Allowances, HeldSpeed, Jumps, LargestShove, Obedience
from worlds.simulator import Simulator
from worlds.trace import Trace
from worlds.trials import Purpose, TrialPlan

STANDING = 10.0  # s over which drift is measured
# These times are in units of √(hip height / g), which is 0.3 s for a person.
_SETTLING, _HOLDING, _RECOVERY, _STRIDE = 6.0, 16.0, 10.0, 4.0
_ACCELERATION = 0.2 * GRAVITY  # at which it has time to reach a speed, before it settles
_SHOVES = [0.25 * n for n in range(1, 16)]  # × the shove of its allowances
_MOST_SPEEDS = 8  # of a script's
_WALKING_FROUDE = 0.2  # speed² / (g × hip height) of an easy walk
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def speed_range(simulator: Simulator, genome: Floats) -> Speeds:
    """The speeds that a steered genome can be asked for: its own, or else those of its task."""
    if own := simulator.controller.speeds(genome):
        return own
    scene = simulator.model.scene[0]
    scripted = [float(line.speed) for line in simulator.model.script]
    asked = scripted or [float(scene.slowest_command), float(scene.fastest_command)]
    walk, run = float(np.sqrt(_WALKING_FROUDE * GRAVITY * scene.gait_length)), max(0.0, *asked)
    return Speeds(min(0.0, *asked), min(walk, run), run)


class CommandTrials:
    """Measures how one genome obeys each command, on pymunk.

    Each trial starts from rest, and has no commands or pushes but those that are being tried.
    """

    def __init__(self, simulator: Simulator, genome: Floats, plan: TrialPlan | None = None) -> None:
        """`plan` gives the starts and the physics, which by default are the audit's."""
        plan = plan or audit_trials(simulator, [0, Purpose.AUDIT], STANDING)
        self._simulator, self._genome, self._plan = simulator, genome, plan
        self._creature = simulator.experiment.creature
        self._rate, self._unit = simulator.experiment.controller.rate, gait_time(self._creature)
        self.speeds = speed_range(simulator, genome)
        self.allowances = Allowances.for_hip_height(gait_length(self._creature))

    def measure(self, each: Mapper = map) -> Obedience:
        """Try it on held speeds, standing, jumps and shoves. `each` may map over threads.

        A controller with no range of its own that was bred on a script gets only that script's
        speeds, and jumps only if the script has one.
        """
        script, (back, walk, run) = self._simulator.model.script, self.speeds
        asked = sorted({back, back / 2, 0.0, walk / 2, *np.linspace(walk, run, 4).tolist()})
        paces, jumps = sorted({0.0, walk, run}), True  # paces: the speeds to jump and shove at
        if len(script) and not self._simulator.experiment.controller.takes_commands:
            asked = sorted({float(line.speed) for line in script if not line.jump} or {0.0})
            asked = asked[:: -(-len(asked) // _MOST_SPEEDS)]  # every nth, with n rounded up
            paces, jumps = sorted({asked[0], asked[-1]}), any(line.jump for line in script)
        return Obedience(
            speeds=tuple(each(self.hold, asked)),
            drift=self.drift() if 0 in asked else None,
            jumps=tuple(each(self.jump, paces if jumps else ())),
            shoves=tuple(each(self.largest_shove, paces)),
            allowances=self.allowances,
        )

    def hold(self, speed: float, trials: int = 3) -> HeldSpeed:
        """Ask for a speed, and give the settled mean speed that is farthest off, and the falls."""
        held = []
        for live in self._moving_at(speed, trials):
            trace = self._go_on(live, _HOLDING * self._unit)
            if trace is not None:
                distance, time = trace.centre[-1, 0] - trace.centre[0, 0], np.ptp(trace.time)
                held.append(float(distance / time))
        worst = max(held, key=lambda each: abs(each - speed), default=None)
        return HeldSpeed(speed, worst, trials - len(held), trials)

    def drift(self, trials: int = 4) -> float | None:
        """The farthest that its centre strays in `STANDING` s of any trial, m. None after a fall.

        Every other trial comes to a halt from a walk.
        """
        farthest = 0.0
        for number in range(trials):
            walk = self.speeds.walk * (number % 2)
            live = self._start(number)
            self._settle(live, walk, walk, number / trials)
            self._settle(live, 0.0, walk)
            if (trace := self._go_on(live, STANDING)) is None:
                return None
            farthest = max(farthest, float(np.abs(trace.centre[:, 0] - trace.centre[0, 0]).max()))
        return farthest

    def jump(self, speed: float, trials: int = 5) -> Jumps:
        """Ask for a jump at a steady speed, at even points of the stride, and give the medians.

        The height is the lowest foot's at its peak, over `gait_length`, and 0 after a fall. The
        delay is the seconds from the command to the last touch of the ground before that peak.
        """
        feet = body_plan(self._creature).feet or [link.name for link in self._creature.links]
        jumping = slice(self._ticks(2 * JUMP_TIME * self._unit))
        heights, delays = [], []
        for live in self._moving_at(speed, trials):
            live.jump()
            if (trace := self._go_on(live, (JUMP_TIME + _RECOVERY) * self._unit)) is None:
                continue
            soles = Sole(self._creature, feet, trace, jumping)
            peak = int(soles.height.argmax())
            heights.append(soles.height[peak] / gait_length(self._creature))
            if not soles.down[peak]:
                touches = np.flatnonzero(soles.down[:peak])
                delays.append((touches[-1] + 1) / self._rate if len(touches) else 0.0)
        falls = trials - len(heights)
        height = float(np.median(heights + [0.0] * falls))
        return Jumps(speed, height, float(np.median(delays)) if delays else None, falls, trials)

    def survivals(self, speed: float, shove: float, trials: int = 6) -> Iterator[bool]:
        """Shove its trunk once in each trial, and yield whether it stays up.

        The shoves change its speed by `shove` m/s, each way in turn, at even points of the stride.
        """
        for number, live in enumerate(self._moving_at(speed, trials)):
            live.shove((-1) ** number * shove)
            yield self._go_on(live, _RECOVERY * self._unit) is not None

    def largest_shove(self, speed: float, trials: int = 6) -> LargestShove:
        """Find by halving the largest shove that it survives in every trial at a steady speed."""
        shoves: Sequence[float] = [self.allowances.shove * each for each in _SHOVES]
        survived = bisect.bisect_left(
            shoves, True, key=lambda shove: not all(self.survivals(speed, shove, trials))
        )
        return LargestShove(speed, shoves[survived - 1] if survived else 0.0)

    def _moving_at(self, speed: float, trials: int) -> Iterator[LiveTrial]:
        """Yield trials that have settled at a speed, each at a later point of the stride."""
        for number in range(trials):
            live = self._start(number)
            self._settle(live, speed, speed, number / trials)
            yield live

    def _start(self, number: int) -> LiveTrial:
        """Open the plan's trial of this number, without its pushes."""
        trial = self._plan.only(number)
        trial.table["push_speed"] = 0.0
        longest = max(STANDING, _HOLDING * self._unit)
        return LiveTrial(self._simulator, self._genome, trial, longest)

    def _settle(self, live: LiveTrial, speed: float, change: float, strides: float = 0.0) -> None:
        """Ask for a speed, and run on: to change speed by `change` m/s, settle, then `strides`."""
        live.ask_speed(speed)
        seconds = abs(change) / _ACCELERATION + (_SETTLING + strides * _STRIDE) * self._unit
        live.advance(self._ticks(seconds))

    def _go_on(self, live: LiveTrial, seconds: float) -> Trace | None:
        """Run on for this long, and return that stretch. None if it has fallen or blown up."""
        live.advance(self._ticks(seconds))
        trace = live.trace(self._ticks(seconds))
        return None if trace.fell or live.blew_up or self._simulator.stop[0] else trace

    def _ticks(self, seconds: float) -> int:
        """How many of the controller's ticks last this long, and at least one."""
        return max(round(seconds * self._rate), 1)

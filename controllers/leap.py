"""Four poses for jumping: it crouches, pushes, tucks its legs in, and reaches for the ground.

All joints push at nearly the same moment, and the two limbs of a pair move alike.
"""

import cmath
import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers import observations as kinds
from controllers.base import ControllerSettings, Decoded, FittedController, places
from controllers.genes import Genes, SketchedGenes, Value
from controllers.motors import Motor, motors
from controllers.tuning import GAINS, Tuning
from creatures.body_plans import body_plan, gait_time
from creatures.creature import CompleteCreature
from creatures.geometry import GRAVITY
from creatures.link_tree import LinkTree
from numerics.branching import in_lane, maximum, where
from numerics.compiled import Entry
from numerics.elementary import clamp, floor
from numerics.records import Floats
from storage.schema import Number

# Times are in √(hip height / g), and angles in radians from the drawn pose.
_TIMING = {"push": (0.3, 3.0), "settle": (0.1, 3.0)}
_POSES = {"crouch": (-1.2, 1.2), "push": (-2.0, 2.0), "tuck": (-1.2, 1.2), "reach": (-1.2, 1.2)}
_LEAN = {"air lean": (-2.0, 2.0), "ground lean": (-2.0, 2.0)}
_SPIN = {"air spin": (-1.0, 1.0), "ground spin": (-1.0, 1.0)}
_MOTOR = {"delay": (0.0, 1.0)} | _POSES | _LEAN | _SPIN | GAINS
_TRUNK = (("lean", kinds.ANGLE), ("spin", kinds.ANGULAR_VELOCITY), ("rise", kinds.VY))
_OF_TRUNK = places(*(name for name, _ in _TRUNK))
_HEADER = places("feet", "period", "landing speed", *_TIMING)
_OWN = places("drawn", "delay", *_POSES, *_LEAN, *_SPIN)  # each motor's parameters
_ALOFT = 0  # the memory's only place
_FIRST_PUSH = 0.2  # of a period
_FIRST_TIMING = {"push": 1.2, "settle": 1.0}
_FIRST_GAINS = {"damping": -0.7}  # a third of the drawn damping, which would slow the push
_FIRST_POSES = {"crouch": -0.5, "push": 1.2, "tuck": 0.0, "reach": 0.3}  # of the way to straight


class LeapSettings(ControllerSettings):
    """For the task `jump`: it crouches, pushes with all its joints, and balances as it lands."""

    reads_anatomy = True

    type: Literal["leap"] = "leap"
    """Selects this kind."""
    period: Annotated[Number, Field(ge=0.1, le=100)] = 2.0
    """From one push to the next, s. The task counts the best leap in each 2 s."""
    spread: Annotated[Number, Field(ge=0, le=1)] = 0.08
    """How far the first generation scatters about the first guess, as a share of each range."""

    def build(self, creature: CompleteCreature) -> "Leap":
        return Leap(self, creature)


def act(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Command each motor's pose for this moment, and add its reflexes.

    `memory` is 1 from the push until a foot lands, and then fades to 0 as the body crouches.
    """
    feet, period = int(in_lane(parameters[_HEADER.feet], 0)), parameters[_HEADER.period]
    trunk, down = inputs[len(inputs) - feet - len(_OF_TRUNK) :], 0.0 * time
    for foot in range(feet):
        down = maximum(down, trunk[len(_OF_TRUNK) + foot])
    lean, spin = trunk[_OF_TRUNK.lean], trunk[_OF_TRUNK.spin]
    turns = time / period + (1 - _FIRST_PUSH)
    since = (turns - floor(turns)) * period  # s since the last push began
    is_pushing = since < parameters[_HEADER.push]
    settling = maximum(memory[_ALOFT] - down * dt / parameters[_HEADER.settle], 0.0)
    aloft = where(is_pushing, 1.0, settling)
    falling = clamp(-trunk[_OF_TRUNK.rise] / parameters[_HEADER.landing_speed], 0.0, 1.0)
    falling = where((down > 0) | (aloft < 1), 1.0, falling)
    for motor in range(len(commands)):
        own = parameters[len(_HEADER) + len(_OWN) * motor :]
        crouch, tuck = own[_OWN.crouch], own[_OWN.tuck]
        in_air = tuck + falling * (own[_OWN.reach] - tuck)
        in_air = in_air + own[_OWN.air_lean] * lean + own[_OWN.air_spin] * spin
        reflex = own[_OWN.ground_lean] * lean + own[_OWN.ground_spin] * spin
        pushing = where(since < own[_OWN.delay], crouch, own[_OWN.push]) + reflex
        landing = crouch + reflex + aloft * (in_air - crouch - reflex)
        commands[motor] = clamp(own[_OWN.drawn] + where(is_pushing, pushing, landing), -1.0, 1.0)
    memory[_ALOFT] = aloft
    return True  # as an `Act`: the commands may change even if the inputs do not


class Leap(FittedController):
    """The `leap` controller on one body.

    A gene is the timing, or all that drives one joint of a limb or a pair.
    """

    act = Entry(act, "the leap controller")
    drive = "position"
    memory_size = 1

    def __init__(self, settings: LeapSettings, creature: CompleteCreature) -> None:
        """List the genes, with a first guess for each that follows how its joint straightens."""
        plan, self._tuning = body_plan(creature), Tuning(creature, self.drive)
        self._motors, self._time = motors(creature, plan), gait_time(creature)
        self._constants = len(plan.feet), settings.period, GRAVITY * self._time
        self.observations = kinds.trunk_and_feet(creature, plan, _TRUNK)
        values = [Value("timing", name, *ends) for name, ends in _TIMING.items()]
        guesses, firsts = list(_FIRST_TIMING.values()), dict[str, int]()
        tree = LinkTree(creature, plan.trunk)
        for motor in self._motors:
            if firsts.setdefault(motor.role, len(values)) == len(values):  # twins share one gene
                turn = _straightening(motor, tree)
                values += [Value(f"actuator {motor.role}", n, *ends) for n, ends in _MOTOR.items()]
                first = {name: turn * share for name, share in _FIRST_POSES.items()} | _FIRST_GAINS
                guesses += [first.get(name, 0.0) for name in _MOTOR]
        self._places = np.add.outer([firsts[m.role] for m in self._motors], range(len(_MOTOR)))
        sketch = np.clip(Genes(values).unscale(np.array(guesses)), 0, 1)
        self.genes = SketchedGenes(values, sketch, settings.spread)

    def decode(self, genomes: Floats) -> Decoded:
        """Lay each genome out as a `_HEADER` and each motor's `_OWN`, in seconds and commands."""
        count, scaled = len(genomes), self.genes.scale(genomes)
        own, gains = np.split(scaled[:, self._places], [-len(GAINS)], axis=2)
        columns = [(motor.drawn, motor.per_radian, motor.evened) for motor in self._motors]
        drawn, per_radian, evened = np.array(columns).T[..., None]
        delay, poses, lean, spin = np.split(own, np.cumsum([1, len(_POSES), len(_LEAN)]), axis=2)
        angles = np.concatenate([poses + evened, lean, self._time * spin], axis=2)
        rows = np.broadcast_to(drawn, delay.shape), self._time * delay, per_radian * angles
        head = np.tile(self._constants, (count, 1)), self._time * scaled[:, : len(_TIMING)]
        parameters = np.hstack([*head, np.concatenate(rows, axis=2).reshape(count, -1)])
        return Decoded(parameters, self._tuning.scaled_servos(gains), self._tuning.bands(count))

    def bounds(self, hertz: float) -> tuple[Floats, Floats]:
        """The genes' ranges, cut so that no servo gets stiffer than drawn. `hertz` is not used."""
        is_stiffness = [value.name == "stiffness" for value in self.genes.values]
        return self.genes.low, np.where(is_stiffness, 0.0, self.genes.high)


def _straightening(motor: Motor, tree: LinkTree) -> float:
    """How far a leg's joint turns in order that the whole leg points straight down, rad."""
    if (leg := motor.limb) is None or not leg.feet:
        return 0.0

    def to_vertical(link: str) -> float:
        return cmath.phase(-1j * tree.bone(link).conjugate()) if link in leg.links else 0.0

    return math.remainder(to_vertical(motor.link) - to_vertical(tree.inner[motor.link]), math.tau)

"""A rhythm's first guess: legs that swing like pendulums, and wings that beat.

Only a search's first genomes depend on it, and not what a genome means.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from controllers.motors import Motor
from controllers.rhythm_ranges import crawls_by_a_wave, pace_of, travelling_wave
from creatures import geometry
from creatures.body_plans import gait_length
from creatures.creature import Creature
from creatures.footfalls import LEAPING, girdles
from creatures.limbs import BodyPlan, Limb
from creatures.link_tree import LinkTree
from creatures.parts import AngularActuator

Values = dict[str, float]
_ROLL = -0.5  # of a motor's top speed: clockwise, which rolls a wheel towards +x
_FLYERS_CLOCK = {"rate": 0.7, "speed": 3.0, "run-up": 1.0, "opening": 0.7, "phase": 0.25}
_BEAT, _FEATHER = 0.7, 0.35  # rad each way, of a wing's stroke and of its pitch
_WING_DAMPING = -0.5  # as a gene: the air damps a wing already
_ARCH = 0.25  # rad each way, of a joint in the back
_BENT = math.radians(8)  # a joint drawn with more bend folds that way


class _Pace(NamedTuple):
    clock: float  # strides in √(hip height / g)
    speed: float  # in √(g × hip height)
    sweep: float  # rad that a leg swings each way
    tuck: float  # the share by which it shortens in mid-swing
    run_up: float = 2.0  # strides


_PACES = {
    "walk": _Pace(clock=0.3, speed=0.45, sweep=0.3, tuck=0.1),
    "run": _Pace(clock=0.45, speed=0.8, sweep=0.35, tuck=0.18),
}
_HOP = _Pace(clock=0.49, speed=0.6, sweep=0.2, tuck=0.35, run_up=0.6)  # with no other leg to use
_PUSH = 1.4  # × its tuck, by which a hopper's leg straightens on the ground
# A biped rights its trunk on the standing leg, and steps further out when too fast.
_BALANCE = {"stance lean": 1.0, "swing lean": -1.0, "swing speed": 0.3}
_HOPPING_BALANCE = {
    **{"stance lean": 1.8, "stance spin": 0.8, "stance speed": -0.8},
    **{"swing lean": -1.0, "swing speed": 0.45},
}


class FirstGait:
    """Guesses a rhythm's genes from the body, so that a search starts near a gait.

    Values are given by name, in the units of `controllers.rhythm_ranges`.
    """

    def __init__(self, creature: Creature, plan: BodyPlan, motors: list[Motor], gait: str) -> None:
        """Read off the body and the gait's name what the guesses depend on, such as its pace."""
        self._creature, self._plan = creature, plan
        self._balances = len(girdles(plan)) == 1  # on one leg, or on one pair
        self._pace = _HOP if gait == "hop" and self._balances else _PACES[pace_of(gait)]
        self._leaps, self._crawls = gait in LEAPING, crawls_by_a_wave(plan, motors, gait)
        self._tree, self._length = LinkTree(creature, plan.trunk), gait_length(creature)
        self._tucks = {k: v for leg in plan.legs for k, v in self._tuck(leg).items()}
        self._wing_areas = {motor.link: motor.wing_area for motor in motors if motor.wing_area}

    def clock(self) -> Values:
        """The starting values of the clock's gene."""
        if self._wing_areas:
            return _FLYERS_CLOCK
        pace = self._pace
        return {
            "rate": pace.clock,  # strides in √(hip height / g)
            "speed": pace.speed,
            "run-up": pace.run_up,  # strides
            "opening": 0.5,  # the share of their full size at which the waves begin
            "phase": 0.6,
        }

    def motor(self, motor: Motor) -> Values:
        """The starting values of one motor's gene: its gains, its wave and its reflexes."""
        values = self._gains(motor)
        if motor.actuator.type == "speed":
            return {"rest": _ROLL}
        if not isinstance(motor.actuator, AngularActuator):
            return values
        if motor.wing_area and not (motor.limb and motor.limb.feet):
            return self._wingbeat(motor.link) | {"damping": _WING_DAMPING}
        if not self._plan.legs and not self._wing_areas:
            # A crawl's ranges are centred on its wave already. Any other wave runs backward.
            return values if self._crawls else values | travelling_wave(motor, waves=-1)
        limb = motor.limb
        if limb is None and self._leaps:  # the back arches as the hind legs come forward
            return values | {"cos": -_ARCH if motor.points_forward else _ARCH}
        if limb is None or not limb.feet:
            return values
        is_hip, tuck = motor.link == limb.name, self._tucks.get(motor.link, 0.0)
        # The leg is foremost at phase 0. These Fourier terms tuck it in the second half-stride.
        values |= {"rest": tuck / 4, "sin": -0.424 * tuck, "cos 2": -tuck / 4}
        values["cos"] = self._pace.sweep * is_hip
        if self._pace is _HOP:  # it reaches for the ground, and pushes off when it feels it
            values |= {"cos": values["cos"] - tuck, "stance rest": 0.25 * is_hip - _PUSH * tuck}
            return values | (_HOPPING_BALANCE if is_hip else {})
        return values | (_BALANCE if is_hip and self._balances else {})

    def _wingbeat(self, link: str) -> Values:
        """The first wave of a wing's joint: a shoulder beats, and the next joint pitches the wing.

        Any further joint is held still, as is a wing of under half the largest's area: a tail, say.
        """
        chain = [name for name in self._wing_areas if link in self._tree.beyond(name)]
        shoulder = min(chain, key=self._tree.order.index)
        if len(chain) > 2 or 2 * self._wing_areas[shoulder] < max(self._wing_areas.values()):
            return {}
        if link == shoulder:
            return {"cos": _BEAT}
        return {"cos": -_BEAT, "sin": -math.copysign(_FEATHER, self._tree.bone(shoulder).real)}

    def _gains(self, motor: Motor) -> Values:
        """Servo genes that are stiff enough to bear the weight, and damped to suit the size."""
        actuator, legs = motor.actuator, len(self._plan.legs)
        if not (isinstance(actuator, AngularActuator) and actuator.ks and actuator.kd and legs):
            return {}
        load = geometry.total_mass(self._creature) * geometry.GRAVITY * self._length
        bears = motor.limb is None or bool(motor.limb.feet)
        stiffness = math.radians(load) / max(legs / 2, 1) / actuator.ks if bears else 1.0
        damping = 0.1 * math.sqrt(self._length / geometry.GRAVITY) * actuator.ks / actuator.kd
        return {"stiffness": _as_gene(stiffness), "damping": _as_gene(damping)}

    def _tuck(self, leg: Limb) -> Values:
        """Joint angles, by outer link, that shorten the leg and keep it pointing the same way."""
        tree, chain = self._tree, [leg.feet[0]]
        while chain[0] != leg.name:
            chain.insert(0, tree.inner[chain[0]])
        points = [complex(*point) for point in (*map(tree.hinge, chain), tree.tip(chain[-1]))]
        bones = np.diff(points)
        if len(bones) > 2 and abs(bones[-1].real) > abs(bones[-1].imag):
            bones = bones[:-1]  # a flat foot adds no length
        ways = [0.0]
        for name, upper, lower in zip(chain[1:], bones, bones[1:], strict=False):
            ways.append(self._fold(name, cmath.phase(lower * upper.conjugate()), ways[-1]))
        # Try folds of 0 to 1.1 rad, keep the nearest in length, and turn the hip to aim as drawn.
        folds = np.outer(np.linspace(0, 1.1, 23), ways)
        reaches = (bones * np.exp(1j * folds.cumsum(axis=1))).sum(axis=1)
        best = np.abs(np.abs(reaches) - (1 - self._pace.tuck) * abs(reaches[0])).argmin()
        folds[best, 0] = cmath.phase(reaches[0] * reaches[best].conjugate())
        return dict(zip(chain, folds[best].tolist(), strict=False))

    def _fold(self, link: str, drawn_bend: float, way_above: float) -> float:
        """The way that `link` folds at its hinge: 1 anticlockwise, −1 clockwise, 0 if rigid.

        It folds to the side with far more room, else as it is bent, else against the joint above.
        """
        joint = self._tree.joint[link]
        if joint.rigid:
            return 0.0
        low, high = joint.limits or (joint.angle, joint.angle)
        room = (high + low - 2 * joint.angle) * (1 if joint.child == link else -1)
        if abs(room) > 0.3 * (high - low):
            return math.copysign(1, room)
        return math.copysign(1, drawn_bend) if abs(drawn_bend) > _BENT else -(way_above or 1.0)


def _as_gene(factor: float) -> float:
    """The gene that scales a gain by this factor in `Tuning.scaled_servos`, short of its ends."""
    return math.copysign(min(math.sqrt(max(factor, 1 / factor)) - 1, 0.7), factor - 1)

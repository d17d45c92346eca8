"""The values in a rhythm's genes, and the range of each. Stored genomes rest on these.

They have no units but radians and strides: times are in √(hip height / g) and speeds in
√(g × hip height), so one range suits any size of body.
"""

import math
from collections.abc import Mapping, Sequence

from controllers.motors import Motor
from controllers.tuning import GAINS
from creatures.footfalls import GROUNDED, LEAPING, apart, girdles
from creatures.limbs import BodyPlan, Limb

Ranges = dict[str, tuple[float, float]]


def _each_way(share: float = 1.0, **limits: float) -> Ranges:
    """A range of ± `share` × its value for each keyword, named with spaces for underscores."""
    return {name.replace("_", " "): (-share * each, share * each) for name, each in limits.items()}


CLOCK: Ranges = {
    "rate": (0.15, 0.8),  # strides in a unit of time
    "speed": (0.0, 2.0),  # that the reflexes hold
    "run-up": (0.5, 6.5),  # strides in which the waves and that speed grow to their full size
    "opening": (0.0, 1.0),  # the share of that size at which the waves begin
    "phase": (0.0, 1.0),  # of the clock at the start
}
_WINGBEAT: Ranges = {"rate": (0.15, 1.0), "speed": (0.0, 5.0)}
_WAVE_SIZES = {"rest": 1.0, "cos": 0.9, "sin": 0.9, "cos_2": 0.5, "sin_2": 0.5}
WAVE = _each_way(**_WAVE_SIZES)
SWING = _each_way(swing_lean=3.0, swing_spin=1.0, swing_speed=1.5)
STANCE = _each_way(stance_lean=4.0, stance_spin=1.0, stance_speed=1.5, stance_rest=0.7)
TOUCH = _each_way(touch_cos=0.6, touch_sin=0.6)  # how a foot on the ground hurries the clock
# For each ground sensor: what a rise does to the clock, and to each motor that has reflexes.
CLOCK_VIEW = _each_way(hurry=0.6, hurry_cos=0.6, hurry_sin=0.6, size=0.6)
MOTOR_VIEW = _each_way(rest=0.7, lift=1.0)
_CARRIED = _each_way(0.2, **_WAVE_SIZES)  # the neck, tail and spine of a body with legs
_FLEXING = _each_way(0.6, **_WAVE_SIZES)  # its spine, in a gait that leaps
_BEND, _WAVE_REACH = 0.5, 0.2  # rad each way, of a joint in a travelling wave, and its leeway
_JOINTS_IN_A_WAVE = 5
_PHASE_REACH, _OFFSET_REACH = 0.1, 0.06  # strides: a leg need not land just when it is swung

# In side view an arm does little, and a search would leave it anywhere. These keep it swinging.
_SHOULDER: dict[str, Ranges] = {
    "walk": {"rest": (-0.15, 0.1), "cos": (0.2, 0.45), "sin": (-0.15, 0.15)},
    "run": {"rest": (-0.35, 0.0), "cos": (0.45, 0.9), "sin": (-0.3, 0.3)},
}
_ARM_PHASE = {"walk": 0.62, "run": 0.8}  # against the leg on its side, and early: a soft arm lags
_ELBOW_BEND = {"walk": (0.0, 0.3), "run": (0.9, 1.4)}  # × the way to the middle of its range


def pace_of(gait: str) -> str:
    """Whether a gait is a `walk` or a `run`, for its clock, its first guess and its arms."""
    return "walk" if gait in GROUNDED else "run"


def clock_ranges(plan: BodyPlan, gait: str, winged: bool) -> Ranges:
    """The range of each of the clock's values, for this body and gait.

    A walk gets going soon, and keeps near a pendulum's pace: mincing would be cheaper. A hop
    keeps to long leaps, for the same reason.
    """
    if winged:
        return CLOCK | _WINGBEAT
    if gait == "hop":
        return CLOCK | {"rate": (0.15, 0.5)}
    walks = gait in GROUNDED and plan.legs
    return CLOCK | ({"rate": (0.25, 0.34), "run-up": (0.5, 2.5)} if walks else {})


def timing_ranges(plan: BodyPlan, limb: Limb, gait: str, alternate: bool) -> Ranges:
    """The ranges of a limb's `phase` on the clock, and of its twin's `offset` from that.

    A range with equal ends is a fixed value, and no gene.
    """
    legs, paired = girdles(plan), limb in plan.paired
    offset = (0.5, 0.5) if alternate or not paired else (-0.1, 0.6)
    if not legs:
        return {"phase": (0.0, 1.0 * paired), "offset": offset}
    if limb not in legs:  # an arm, or an unpaired neck or tail, has a fixed timing
        return {"phase": (_ARM_PHASE[pace_of(gait)] * paired,) * 2, "offset": (0.5, 0.5)}
    middle, reach = -0.5 * legs.index(limb), 0.5
    if paired and alternate:
        reach = 0.25  # half a stride only swaps the sides
        if len(legs) == 2:  # four legs keep near a four-beat walk, or a trot
            middle, reach = middle / 2 if gait == "walk" else middle, 0.06
    reach *= limb != legs[0]  # the hindmost leg is fixed, and the others count from it
    return {"phase": (middle - reach, middle + reach), "offset": offset}


def held_timing_ranges(
    plan: BodyPlan, limb: Limb, gait: str, phases: Mapping[Limb, float]
) -> Ranges:
    """As `timing_ranges`, but near the phases at which each leg should land.

    A greater value on the clock is an earlier landing. Arms keep the lag of the hind legs.
    """
    hind = girdles(plan)[0]  # girdles run from the back to the front
    leg = limb if limb in phases else hind
    lag = phases[leg] - phases.get(plan.twin(leg) or leg, phases[leg])
    is_uneven = leg == limb and 0 < round(apart(lag, 0), 6) < 0.5  # neither together nor in turn
    offset = (lag - _OFFSET_REACH * is_uneven, lag + _OFFSET_REACH * is_uneven)
    if limb not in phases:
        return timing_ranges(plan, limb, gait, True) | {"offset": offset}
    middle, reach = phases[hind] - phases[limb], _PHASE_REACH * (limb != hind)
    return {"phase": (middle - reach, middle + reach), "offset": offset}


def travelling_wave(motor: Motor, waves: float) -> dict[str, float]:
    """A motor's `cos` and `sin` for `waves` waves in a body length. Below 0 they run backward."""
    bend, phase = _BEND if motor.points_forward else -_BEND, 2 * math.pi * waves * motor.along
    return {"cos": bend * math.cos(phase), "sin": bend * math.sin(phase)}


def crawls_by_a_wave(plan: BodyPlan, motors: Sequence[Motor], gait: str) -> bool:
    """Whether this is a crawl of a legless body that has joints enough for a wave."""
    joints = sum(motor.actuator.type == "angular" for motor in motors)
    return gait == "crawl" and not plan.legs and joints == len(motors) >= _JOINTS_IN_A_WAVE - 1


def crawling_ranges(motor: Motor, joints: int) -> Ranges:
    """The ranges that keep a motor near its part in the humps that run forward in a crawl."""
    wave = travelling_wave(motor, min(max(joints / _JOINTS_IN_A_WAVE, 1), 2))
    near_it = {name: (value - _WAVE_REACH, value + _WAVE_REACH) for name, value in wave.items()}
    return _each_way(0.15, **_WAVE_SIZES) | near_it | GAINS


def of_views(ranges: Ranges, views: int) -> Ranges:
    """A copy of the ranges for each of `views` ground sensors, named `ground 0 NAME` and so on."""
    return {f"ground {view} {n}": ends for view in range(views) for n, ends in ranges.items()}


def motor_ranges(plan: BodyPlan, motor: Motor, gait: str) -> Ranges:
    """The values in one motor's gene, each with its range.

    Legs and wings have waves and reflexes, and what legs carry has only small waves.
    """
    limb = motor.limb
    if motor.actuator.type == "speed":
        return WAVE | SWING | GAINS
    if limb and limb.feet:
        return WAVE | SWING | STANCE | (TOUCH if motor.link == limb.name else {}) | GAINS
    if motor.wing_area or not plan.legs:
        return WAVE | SWING | GAINS
    if limb is None and gait in LEAPING:
        return _FLEXING | GAINS
    if limb is None or limb not in plan.paired:
        return _CARRIED | GAINS
    if motor.link == limb.name:  # the first joint of an arm; any other counts as an elbow
        return _SHOULDER[pace_of(gait)] | GAINS
    to_middle = -motor.drawn / motor.per_radian if motor.per_radian else 0.0
    low, high = sorted(share * to_middle for share in _ELBOW_BEND[pace_of(gait)])
    return {"rest": (low - 0.05, high + 0.05)} | _each_way(cos=0.2, sin=0.2) | GAINS
